"""Copying, moving and storing the rows of a batch."""

import copy
import pickle
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nova_luna as nl
from helpers import DATA, made_up_deck, played, python, seeds, setups
from nova_luna import encoding


def records(batch):
    return [batch.game(row).to_json() for row in range(len(batch))]


def advanced(batch, steps, bot="random"):
    for _ in range(steps):
        batch.step(batch.bot_actions(bot))
        batch.reset(batch.is_over)
    return batch


def mixed(**options):
    """A batch with rows that were dealt, reset, given, resumed and determinized."""
    batch = advanced(nl.Batch(5, seed=1, discs=2, **options), 25)
    game = played(nl.Game(seed=2, discs=3, **options), 3)
    batch.put(
        [1, 2],
        nl.Batch.from_games(
            [game, nl.Game.from_position(game.position(), seed=3, **options)], seed=4
        ),
    )
    batch.put([3], batch.take([2]).determinize([9]))
    return advanced(batch, 2)


@pytest.mark.parametrize(
    "duplicate", [nl.Batch.copy, copy.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_a_copy_continues_exactly_like_the_original(backend, duplicate):
    batch = mixed()
    twin, before = duplicate(batch), records(batch)
    assert records(twin) == before
    advanced(twin, 70)
    assert records(batch) == before
    assert records(advanced(batch, 70)) == records(twin)


def test_a_checkpoint_repeats_no_deal(backend):
    batch, dealt = nl.Batch(4, seed=0), []
    for _ in range(5):
        dealt += [batch.game(row).seed for row in range(4)]
        batch = pickle.loads(pickle.dumps(batch))
        batch.reset()
    results = nl.simulate(20, seed=0)
    assert dealt == [results.game(row).seed for row in range(20)]


def test_a_stored_batch(backend):
    found = pickle.loads((DATA / "stored" / "runs-v1.pickle").read_bytes())
    assert records(found["batch"]) == found["rows"]
    found["batch"].reset()
    assert records(found["batch"]) == found["rows after a reset"]


def test_take_and_put_carry_games_and_bots_but_not_later_deals(backend):
    batch, other = mixed(), nl.Batch(3, seed=8, discs=2)
    taken, rows = batch.take([4, 1, 1, 3]), records(batch)
    assert records(taken) == [rows[4], rows[1], rows[1], rows[3]]
    assert (taken.bot_actions("random") == batch.bot_actions("random")[[4, 1, 1, 3]]).all()
    other.put([2, 0], batch.take(np.array([False, True, True, False, False])))
    assert records(other)[::2] == [rows[2], rows[1]]
    assert (other.bot_actions("random")[[2, 0]] == batch.bot_actions("random")[1:3]).all()
    other.reset([2])
    assert other.game(2).seed == nl.simulate(1, first=3 + 2, seed=8).game(0).seed
    fewer = nl.Batch(5, seed=8).take([4, 4])
    fewer.reset([1])
    assert fewer.game(1).seed == nl.simulate(1, first=2 + 1, seed=8).game(0).seed
    batch.put([4, 3, 2, 1, 0], batch)
    assert records(batch) == rows[::-1]


def ruled():
    """A batch whose rows differ in their handicaps, and in who has resigned."""
    games = [played(nl.Game(seed=seed, handicap=[3 * seed, 0]), 5) for seed in range(3)]
    games.append(nl.Game.from_position(games[1].position(), seed=4))
    games[2].resign(1)
    games[3].resign(0)
    return games, nl.Batch.from_games(games, seed=5)


def test_rows_keep_their_handicaps_and_resignations(backend):
    games, batch = ruled()
    stored = pickle.loads((DATA / "stored" / "batch-v2.pickle").read_bytes())
    for each in batch, pickle.loads(pickle.dumps(batch)), stored:
        assert records(each) == [game.to_json() for game in games]
        assert each.winner.tolist() == [-1, -1, 0, 1]
        each.reset()
        assert each.discs_left.tolist() == [[20, 20], [17, 20], [14, 20], [17, 20]]
        assert each.game(2).handicap == (6, 0)


@pytest.mark.parametrize(
    "change",
    [
        lambda batch: batch.step(batch.bot_actions("random")),
        lambda batch: batch.reset([1]),
        lambda batch: batch.put([1], nl.Batch(1, seed=0)),
        lambda batch: batch.put(range(len(batch)), batch.determinize(range(len(batch)))),
    ],
)
@pytest.mark.parametrize("is_determinized", [False, True])
def test_taken_rows_are_copies_whichever_batch_changes(backend, change, is_determinized):
    def family():
        first = mixed()
        second = first.take([1, 1, 3])
        second = second.determinize([4, 5, 6]) if is_determinized else second
        return [first, second, first.take([0, 1])]

    before = [records(batch) for batch in family()]
    for index in range(3):
        batches, alone = family(), pickle.loads(pickle.dumps(family()[index]))
        change(batches[index])
        change(alone)
        expected = [*before[:index], records(alone), *before[index + 1 :]]
        assert [records(batch) for batch in batches] == expected != before


def test_determinized_clones_play_different_games(backend):
    batch = mixed().take([1, 1, 2, 0])
    shuffled = batch.determinize([1, 2, 2**64 - 1, 1])
    expected = [batch.game(row).determinize(seed) for row, seed in enumerate([1, 2, 2**64 - 1, 1])]
    assert records(shuffled) == [game.to_json() for game in expected]
    advanced(shuffled, 4)
    assert shuffled.game(0).history != shuffled.game(1).history


def test_where_and_players_and_out(backend):
    batch = advanced(nl.Batch(3, num_players=3, seed=1), 20)
    before, actions = records(batch), batch.bot_actions("greedy")
    batch.step([10**30, actions[1], 409], where=np.array([0, 7, 0], np.uint8).view(bool))
    assert [now != then for now, then in zip(records(batch), before, strict=True)] == [
        False,
        True,
        False,
    ]
    games = [batch.game(row) for row in range(3)]
    seen, masks, gains = (
        np.ones((2, 3, 1704), "i1")[1],
        np.ones((3, 410), bool),
        np.ones((3, 410), "i1"),
    )
    assert batch.observe(np.array([2, 0, 1], "u1"), out=seen) is seen
    assert (batch.action_mask(out=masks) is masks, batch.action_gains(out=gains) is gains) == (
        True,
        True,
    )
    assert (
        seen == [encoding.observe(game, seat) for game, seat in zip(games, [2, 0, 1], strict=True)]
    ).all()
    assert (batch.observe(1) == [encoding.observe(game, 1) for game in games]).all()
    assert (masks == [encoding.action_mask(game) for game in games]).all()
    for game, row in zip(games, gains, strict=True):
        expected = {
            encoding.encode(game, move): len(game.preview(move)) for move in game.legal_moves()
        }
        assert (
            row.tolist()
            == encoding.action_gains(game).tolist()
            == [expected.get(a, 0) for a in range(410)]
        )
    assert gains.any()


@pytest.mark.rust
@settings(max_examples=15)
@given(setups(), seeds, st.lists(st.integers(0, 4), min_size=5, max_size=25))
def test_the_backends_agree(setup, seed, calls):
    def run(backend):
        batch, rng, seen = nl.Batch(4, **setup, backend=backend), np.random.default_rng(seed), []
        for call in calls:
            for _ in range(4):
                batch.step(batch.bot_actions("greedy"), where=rng.random(4) < 0.8)
            if call == 0:
                batch = batch.take(rng.integers(4, size=4))
            elif call == 1:
                batch.put(rng.permutation(4)[:2], batch.take(rng.integers(4, size=2)))
            elif call == 2:
                batch = batch.determinize(rng.integers(2**64, size=4, dtype=np.uint64))
            elif call == 3:
                batch.reset(rng.random(4) < 0.3)
            players = rng.integers(setup["num_players"], size=4)
            shown = (
                batch.key(),
                batch.ranking,
                batch.time,
                batch.action_gains(),
                batch.observe(players),
            )
            seen.append([array.tolist() for array in shown])
        return seen, records(batch), pickle.dumps(batch)

    assert run("rust") == run("python")


def read_only():
    array = np.zeros((2, 410), bool)
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda b: b.take([]), nl.SetupError, "at least one"),
        (lambda b: b.take([0, 2]), nl.SetupError, "row must be from 0 to 1, not 2"),
        (lambda b: b.take([-1]), nl.SetupError, "not -1"),
        (lambda b: b.take([0.0]), TypeError, "integer"),
        (lambda b: b.take(0), nl.SetupError, "shape"),
        (lambda b: b.put([0], b), nl.SetupError, "must name 2 rows"),
        (lambda b: b.put([1, 1], nl.Batch(2)), nl.SetupError, "twice"),
        (lambda b: b.put([0, 2], nl.Batch(2)), nl.SetupError, "row must be from"),
        (lambda b: b.put([0], nl.Batch(1, deck=made_up_deck(68))), nl.SetupError, "same deck"),
        (lambda b: b.put([0], nl.Batch(1, num_players=3)), nl.SetupError, "same num_players"),
        (lambda b: b.put([0], nl.Game()), TypeError, "must be a Batch"),
        (lambda b: b.determinize([1]), nl.SetupError, "shape"),
        (lambda b: b.determinize([1, 2**64]), nl.SetupError, "seed must be from 0"),
        (lambda b: b.step([0, 0], where=[1, 0]), TypeError, "where must be booleans"),
        (lambda b: b.step([0, 0], where=[True]), nl.SetupError, "where must have the shape"),
        (lambda b: b.step([0, 1], where=[True, True]), nl.IllegalMoveError, "row 1"),
        (lambda b: b.observe([0, 2]), nl.SetupError, "player must be from 0 to 1"),
        (lambda b: b.observe([0, 10**30]), nl.SetupError, "player must be from 0 to 1"),
        (lambda b: b.observe([0]), nl.SetupError, "players must have the shape"),
        (lambda b: b.observe(out=np.zeros((2, 1704))), TypeError, "int8, not float64"),
        (lambda b: b.observe(out=np.zeros(2 * 1704, "i1")), nl.SetupError, r"shape \(2, 1704\)"),
        (lambda b: b.observe(out=np.zeros((1704, 2), "i1").T), nl.SetupError, "contiguous"),
        (lambda b: b.action_mask(out=read_only()), nl.SetupError, "writeable"),
        (lambda b: b.action_mask(out=[]), TypeError, "numpy array"),
        (lambda b: nl.Batch(1, workers=0), nl.SetupError, "workers"),
    ],
)
def test_a_bad_call_changes_nothing(backend, call, error, words):
    batch = nl.Batch(2)
    before = records(batch)
    with pytest.raises(error, match=words):
        call(batch)
    assert records(batch) == before


OUT_OF_MEMORY = """
import resource, nova_luna as nl
nl.Batch
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
limits = resource.getrlimit(resource.RLIMIT_AS)
resource.setrlimit(resource.RLIMIT_AS, (size + 150 * 2**20, limits[1]))

# The last batch might fit so exactly that no room is left for anything else.
room = bytes(2**24)
# A helper thread would reserve address space at an unpredictable moment.
kept = [first := nl.Batch(10_000, workers=1)]
try:
    for _ in range(10):
        kept.append({make})
except MemoryError:
    del room
    print("no room for a batch")

# Random games have large displays, so the rows must grow.
def finish():
    while not first.is_over.all():
        first.step(first.bot_actions("random"))
    print("finished")

try:
    finish()
except MemoryError:
    print("no room to grow")
resource.setrlimit(resource.RLIMIT_AS, limits)
finish()
"""


@pytest.mark.rust
@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
@pytest.mark.parametrize("make", ["nl.Batch(10_000)", "first.copy()"])
def test_running_out_of_memory_is_an_error(make):
    done = python(OUT_OF_MEMORY.format(make=make), NOVA_LUNA_BACKEND="rust")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == "no room for a batch\nno room to grow\nfinished\n"


@pytest.mark.rust
@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_child_continues_after_a_fork_between_two_calls():
    done = python(
        "import os, warnings, nova_luna as nl; warnings.simplefilter('ignore')\n"
        "batch = nl.Batch(2000, seed=0)\n"
        "for _ in range(10):\n"
        "    seen = batch.observe()\n"
        "    if not os.fork(): os._exit(int((batch.observe() != seen).any()))\n"
        "    print(os.wait()[1], end='')",
        NOVA_LUNA_BACKEND="rust",
    )
    assert done.stdout == "0" * 10
