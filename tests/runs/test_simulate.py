"""Runs: what their games depend on, and what they never depend on."""

import multiprocessing
import pickle
import random
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nova_luna as nl
import user_bots
from helpers import DECK, arrays, games, interrupted, pile_of, played, python, seeds, setups

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and POSIX signals")
names = st.sampled_from(["random", "greedy"])


@pytest.mark.rust
@settings(max_examples=40)
@given(setups(), st.lists(names, min_size=4, max_size=4), st.integers(0, 2**63 - 4))
def test_the_backends_give_equal_arrays(setup, bots, first):
    options = {**setup, "bots": bots[: setup["num_players"]], "first": first, "owners": True}
    rust, twin = (nl.simulate(3, **options, backend=backend) for backend in ("rust", "python"))
    assert arrays(rust) == arrays(twin)
    assert rust.ranking.tolist() == twin.ranking.tolist()
    assert rust.game(2).to_json() == twin.game(2).to_json()


@pytest.mark.rust
@settings(max_examples=30)
@given(games(), names, seeds, st.booleans())
def test_the_backends_agree_from_a_start(game, bot, seed, as_position):
    options = {"start": game.position() if as_position else game, "bots": bot, "seed": seed}
    rust, twin = (nl.simulate(3, **options, owners=True, backend=b) for b in ("rust", "python"))
    assert arrays(rust) == arrays(twin)
    assert rust.game(1).to_json() == twin.game(1).to_json()


@pytest.mark.rust
def test_random_games_have_the_known_averages():
    results = nl.simulate(200_000, seed=0)
    assert results.num_moves.mean() == pytest.approx(67.65, abs=0.05)
    assert (20 - results.discs_left).sum(axis=1).mean() == pytest.approx(29.07, abs=0.06)
    assert (results.discs_left == 0).any(axis=1).mean() == pytest.approx(0.170, abs=0.003)


def test_a_game_depends_on_its_number_alone(backend):
    whole = arrays(nl.simulate(40, seed=1, owners=True, workers=1))
    assert arrays(nl.simulate(40, seed=1, owners=True, workers=3)) == whole
    tail = nl.simulate(15, seed=1, owners=True, first=25)
    assert arrays(tail) == {name: rows and rows[25:] for name, rows in whole.items()}


def test_a_run_draws_its_seeds_from_splitmix(backend):
    # The published first outputs of SplitMix64 from state 1234567.
    results = nl.simulate(2, seed=1234567)
    assert [results.game(i).seed for i in (0, 1)] == [6457827717110365317, 3203168211198807973]


def test_the_deals_do_not_depend_on_the_bots(backend):
    bots = ["random", "greedy", user_bots.dice]
    assert len({tuple(pile_of(nl.simulate(2, bots=bot, seed=4).game(1))) for bot in bots}) == 1


@pytest.mark.parametrize("bot", [nl.bots.Random(), nl.bots.Greedy()])
@pytest.mark.parametrize("players", [1, 3])
def test_a_wrapped_bot_plays_the_same_games(backend, bot, players):
    options = {"num_players": players, "seed": 2, "owners": True}
    wrapped = nl.simulate(4, bots=lambda game, rng: bot(game, rng), **options)
    assert arrays(wrapped) == arrays(nl.simulate(4, bots=bot, **options))


def test_rows_say_what_their_games_did(backend):
    results = nl.simulate(
        5, num_players=3, bots=["greedy", user_bots.dice, "random"], owners=True, discs=9
    )
    for row in range(5):
        game = results.game(row)
        taker = {t.id: seat for seat, p in enumerate(game.players) for t in p.display.values()}
        assert (results.winner[row], results.num_moves[row]) == (game.winner, len(game.history))
        assert results.time[row].tolist() == [player.time for player in game.players]
        assert results.discs_left[row].tolist() == [player.discs_left for player in game.players]
        assert results.owner[row].tolist() == [taker.get(id, -1) for id in DECK]
    assert results.score is None
    assert results.win_rates().tolist() == (np.bincount(results.winner, minlength=3) / 5).tolist()


def test_solo_results(backend):
    results = nl.simulate(3, num_players=1, seed=0)
    assert (results.winner.tolist(), results.score[2]) == ([-1] * 3, results.game(2).score)
    assert results.owner is None
    with pytest.raises(nl.SetupError, match="no winner"):
        results.win_rates()


def test_a_bot_can_neither_see_the_pile_nor_damage_the_game(backend):
    piles = []

    def vandal(game, rng):
        piles.append((game.seed, pile_of(game)))
        move = game.legal_moves()[0]
        played(game)
        return move

    results = nl.simulate(1, bots=vandal, seed=0)
    assert arrays(results) == arrays(nl.simulate(1, bots=user_bots.first_move, seed=0))
    seed, guessed = piles[0]
    true = pile_of(results.game(0))
    assert (seed, guessed[:11]) == (None, true[:11])
    assert guessed[11:] != true[11:]


def test_a_bots_rng_is_a_whole_random_generator():
    draws = []

    def sampler(game, rng):
        assert isinstance(rng, random.Random)
        copy = pickle.loads(pickle.dumps(rng))
        draws.append([rng.random(), rng.getrandbits(100) / 2**100, rng.randrange(1000) / 1000])
        assert copy.random() == draws[-1][0]
        return rng.sample(game.legal_moves(), 1)[0]

    nl.simulate(20, bots=sampler, seed=0)
    assert np.mean(draws, axis=0) == pytest.approx(0.5, abs=0.03)


def test_a_start_is_reshuffled_and_left_alone(backend):
    game = played(nl.Game(3, seed=1), 10)
    before, results = game.to_json(), nl.simulate(6, start=game, seed=0)
    assert game.to_json() == before
    for start in game.determinize(9), game.position():
        assert arrays(nl.simulate(6, start=start, seed=0, num_players=3)) == arrays(results)
    history = game.history
    played(game)
    assert results.game(0).history[:10] == history
    assert len(results.game(0).history) == 10 + results.num_moves[0]
    assert pile_of(results.game(0)) != pile_of(results.game(1))


def test_no_games_and_a_finished_start(backend):
    nothing, game = nl.simulate(0, num_players=3, owners=True), played(nl.Game(seed=1))
    assert (nothing.time.shape, nothing.owner.shape, len(nothing)) == ((0, 3), (0, 68), 0)
    assert np.isnan(nothing.win_rates()).all()
    results = nl.simulate(2, start=game)
    assert (results.winner.tolist(), results.num_moves.tolist()) == ([game.winner] * 2, [0, 0])


@pytest.mark.parametrize("players", [1, 2])
def test_a_row_gives_the_game_that_was_played_by_a_bot_that_never_repeats(backend, players):
    own, moves = random.Random(0), []

    def bot(game, rng):
        moves.append(own.choice(game.legal_moves()))
        return moves[-1]

    results = nl.simulate(6, num_players=players, bots=bot, first=4, discs=21)
    assert (results.moves, results.completed) == (None, None)
    for each in results, pickle.loads(pickle.dumps(results)):
        assert [move for row in range(6) for move in each.game(row).history] == moves


def test_a_row_that_was_edited_gives_no_game():
    results = nl.simulate(1, seed=0)
    results.time[0] += 1
    with pytest.raises(nl.NovaLunaError, match="gives a different result"):
        results.game(0)


def as_release_01_stored_it(results, *bots):
    load, (name, start, fresh, _, seed, first, kept) = results.__reduce__()
    return load(name, start, fresh, bots, seed, first, kept | {"moves": None})


def test_an_older_run_without_moves_replays_or_says_why_not():
    results = nl.simulate(2, num_players=1, bots=user_bots.dice, seed=0)
    assert (
        as_release_01_stored_it(results, user_bots.dice).game(1).history == results.game(1).history
    )
    own = random.Random(0)
    for bot, words in [
        (lambda game, rng: own.choice(game.legal_moves()), "play a different game each time"),
        ("level-5", "level-5 has changed since"),
        (user_bots.first_move, "a bot has changed since"),
    ]:
        older = as_release_01_stored_it(results, bot)
        assert arrays(older) == arrays(results)
        with pytest.raises(nl.NovaLunaError, match=words):
            older.game(1)


def test_numbers_do_not_overflow(backend):
    results = nl.simulate(30, num_players=1, seed=0, owners=True)
    assert (results.score**2).tolist() == [score**2 for score in results.score.tolist()]
    for name in "winner", "num_moves", "score", "discs_left", "time", "ranking":
        assert getattr(results, name).dtype == np.int64
        assert getattr(results, name) is getattr(results, name)
    assert results.owner.dtype == np.int8


@pytest.mark.rust
def test_a_run_holds_16_bytes_a_game_until_it_is_read():
    nl.simulate(1)
    tracemalloc.start()
    results = nl.simulate(50_000, workers=1)
    assert (len(results), results.win_rates().sum()) == (50_000, 1)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 16 <= held / 50_000 < 17


START = nl.Game(3, discs=10)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"games": -1}, nl.SetupError, "games must be from 0"),
        ({"games": 10**12}, nl.SetupError, "games must be from 0 to 1000000000,"),
        ({"games": 10**8, "record": True}, nl.SetupError, "games must be from 0 to 20000000,"),
        ({"games": 1e3}, TypeError, "games must be an integer"),
        ({"first": 2**63 - 3}, nl.SetupError, "first"),
        ({"workers": 0}, nl.SetupError, "workers"),
        ({"bots": "clever"}, nl.SetupError, "random, greedy, search"),
        ({"bots": ["random"] * 3}, nl.SetupError, "each of the 2 seats"),
        ({"bots": nl.bots.Greedy}, TypeError, r"Greedy\(\)"),
        ({"bots": [1, 2]}, TypeError, "callable"),
        ({"executor": 4}, TypeError, "Executor"),
        ({"pile": [1]}, TypeError, "unexpected keyword argument 'pile'"),
        ({"start": "game.json"}, TypeError, "a Game or a Position"),
        (
            {"start": START, "num_players": 2},
            nl.SetupError,
            "num_players is 2 in the set-up, but 3",
        ),
        ({"start": START, "first_game": True}, nl.SetupError, "discs is 17 in the set-up, but 10"),
        ({"start": START, "deck": nl.Deck([DECK[1]])}, nl.SetupError, "deck is"),
        (
            {"bots": user_bots.cheat},
            nl.IllegalMoveError,
            "bot cheat .*game 0.* played 'refill': you can only refill",
        ),
        ({"bots": user_bots.broken, "workers": 2}, KeyError, "raised by bot broken"),
    ],
)
def test_bad_arguments_and_bad_bots(backend, options, error, words):
    with pytest.raises(error, match=words):
        nl.simulate(**{"games": 5} | options)


def test_the_progress_bar_goes_to_standard_error(capsys):
    nl.simulate(7, progress=True)
    out, error = capsys.readouterr()
    assert (out, "/7" in error) == ("", True)


def test_progress_may_be_a_function():
    calls = []
    nl.simulate(50, progress=lambda done, total: calls.append((done, total)))
    assert (calls[-1], calls) == ((50, 50), sorted(set(calls)))


def run_in_parallel(seed):
    return arrays(nl.simulate(60, seed=seed, workers=2)), nl.Batch(1000, seed=seed).observe().sum()


@pytest.mark.rust
def test_several_threads_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run_in_parallel, range(8))) == list(map(run_in_parallel, range(8)))


@pytest.mark.parametrize("start", ["wait()", "nl.simulate(1); wait()", "pass"])
def test_in_a_thread_that_outlives_the_main_one(start):
    done = python(
        "import threading, nova_luna as nl\n"
        "began = threading.Event()\n"
        "def wait(*_): began.set(); threading.main_thread().join()\n"
        f"def late(): {start}; print(len(nl.simulate(99, workers=2, progress=wait)))\n"
        "threading.Thread(target=late).start(); began.wait()"
    )
    assert (done.stdout, done.stderr) == ("99\n", "")


@posix
@pytest.mark.rust
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_in_a_child_after_fork():
    expected = run_in_parallel(0)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(run_in_parallel, [0]).get(timeout=120) == expected


@posix
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("bot", ["'greedy'", "lambda game, rng: game.legal_moves()[0]"])
def test_ctrl_c_stops_a_run(backend, workers, bot):
    assert interrupted(f"nl.simulate(10**7, bots={bot}, workers={workers})") == "KeyboardInterrupt"
