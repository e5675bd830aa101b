"""A batch behaves like single games."""

import numpy as np
import pytest
from hypothesis import given, settings

import nova_luna as nl
import user_bots
from helpers import DECK, played, setups
from nova_luna import encoding

pytestmark = pytest.mark.usefixtures("backend")


def check(batch, games):
    def column(value):
        return [-1 if value(game) is None else value(game) for game in games]

    assert (batch.action_mask() == [encoding.action_mask(game) for game in games]).all()
    assert (
        batch.observe() == [encoding.observe(game, game.current_player) for game in games]
    ).all()
    assert batch.current_player.dtype == batch.discs_left.dtype == np.int64
    assert batch.current_player.tolist() == column(lambda game: game.current_player)
    assert batch.is_over.tolist() == column(lambda game: game.is_over)
    assert batch.pile_size.tolist() == column(lambda game: game.pile_size)
    assert batch.winner.tolist() == column(lambda game: game.winner)
    assert batch.discs_left.tolist() == column(lambda game: [p.discs_left for p in game.players])
    assert batch.time.tolist() == column(lambda game: [p.time for p in game.players])
    assert batch.ranking.tolist() == column(lambda game: list(game.ranking))
    assert (batch.key().dtype, batch.key().tolist()) == (np.uint64, column(nl.Game.key))
    if games[0].num_players == 1:
        assert batch.score.tolist() == column(lambda game: game.score)
    else:
        assert batch.score is None


def records(batch):
    return [batch.game(row).to_json() for row in range(len(batch))]


@settings(max_examples=15)
@given(setups())
def test_a_batch_plays_like_single_games(setup):
    batch, rng = nl.Batch(3, **setup), np.random.default_rng(0)
    games = [nl.Game(**setup | {"seed": batch.game(row).seed}) for row in range(3)]
    while not batch.is_over.all():
        actions = (rng.random((3, batch.num_actions)) * batch.action_mask()).argmax(axis=1)
        draws = batch.num_draws(actions)
        batch.step(actions)
        for game, action, count in zip(games, actions, draws, strict=True):
            before = game.pile_size
            if not game.is_over:
                game.play(encoding.decode(game, action))
            assert count == before - game.pile_size
        check(batch, games)
    assert records(batch) == [game.to_json() for game in games]


@pytest.mark.rust
def test_a_batch_large_enough_for_threads():
    batch = nl.Batch(2500, seed=1, backend="rust")
    for _ in range(30):
        batch.step(batch.bot_actions("greedy"))
    check(batch, [batch.game(row) for row in range(len(batch))])
    while not batch.is_over.all():
        batch.step(batch.bot_actions("greedy"))
    assert (
        batch.discs_left == nl.simulate(2500, seed=1, bots="greedy", backend="rust").discs_left
    ).all()


@pytest.mark.parametrize("bot", ["random", "greedy", "level-2", user_bots.dice])
def test_bots_and_resets_play_the_games_of_a_run(bot):
    batch, results = (
        nl.Batch(2, num_players=3, seed=9),
        nl.simulate(4, num_players=3, seed=9, bots=bot),
    )
    for first in 0, 2:
        while not batch.is_over.all():
            batch.step(batch.bot_actions(bot))
        assert batch.bot_actions(bot).tolist() == [-1, -1]
        assert records(batch) == [results.game(first + row).to_json() for row in (0, 1)]
        batch.reset([1])
        batch.reset([True, False])


def test_reset_takes_any_seeds_and_leaves_other_rows_alone():
    batch = nl.Batch(3)
    batch.step([0, 0, 0])
    before = records(batch)
    batch.reset([])
    batch.reset([2, 0], seeds=[2**64 - 1, 5])
    assert records(batch) == [
        nl.Game(seed=5).to_json(),
        before[1],
        nl.Game(seed=2**64 - 1).to_json(),
    ]
    batch.reset()
    assert [batch.game(row).history for row in range(3)] == [()] * 3


def test_from_games_copies_them_whole():
    middle = played(nl.Game(seed=1, discs=7), 12)
    games = [middle, played(nl.Game.from_position(middle.position()), 2), played(nl.Game(seed=2))]
    batch, before = nl.Batch.from_games(games), [game.to_json() for game in games]
    check(batch, games)
    played(batch.game(0))
    assert records(batch) == before
    batch.step(batch.bot_actions("random"))
    batch.reset([1], seeds=[4])
    assert [game.to_json() for game in games] == before
    assert records(batch)[1] == nl.Game(seed=4, discs=7).to_json()


@pytest.mark.parametrize("dtype", ["u1", "i2", ">i4", "i8", "u8", object])
def test_any_integer_dtype_and_any_strides(dtype):
    batch = nl.Batch(2, seed=0)
    expected = [batch.game(0).legal_moves()[1], batch.game(1).legal_moves()[0]]
    batch.step(np.array([[0, 9], [136, 9]], dtype)[::-1, 0])
    assert [batch.game(row).history[0] for row in (0, 1)] == expected


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda b: b.step([0, 1]), nl.IllegalMoveError, "row 1: action 1 is illegal"),
        (lambda b: b.step([0, -1]), nl.IllegalMoveError, "row 1: action -1"),
        (lambda b: b.step([0, 10**30]), nl.IllegalMoveError, "row 1"),
        (lambda b: b.step(np.array([0, 2**63], "u8")), nl.IllegalMoveError, f"action {2**63}"),
        (lambda b: b.step([0]), nl.SetupError, r"shape \(2,\), not \(1,\)"),
        (lambda b: b.step([[0, 0]]), nl.SetupError, "shape"),
        (lambda b: b.step([0, [0]]), nl.SetupError, "ragged"),
        (lambda b: b.step(np.zeros(2)), TypeError, "integers, not float64"),
        (lambda b: b.step([False, False]), TypeError, "integer"),
        (lambda b: b.step(None), TypeError, "array"),
        (lambda b: b.num_draws([0, 1]), nl.IllegalMoveError, "row 1: action 1 is illegal"),
        (lambda b: b.num_draws([0]), nl.SetupError, "shape"),
        (lambda b: b.features(version=3), nl.SetupError, "version must be from 1 to 2"),
        (lambda b: b.reset([0, 2]), nl.SetupError, "row must be from 0 to 1"),
        (lambda b: b.reset([True]), nl.SetupError, "shape"),
        (lambda b: b.reset(seeds=[1, -1]), nl.SetupError, "seed must be from 0"),
        (lambda b: b.reset([0], seeds=[1, 2]), nl.SetupError, "shape"),
        (lambda b: b.game(2), nl.SetupError, "row"),
        (lambda b: b.bot_actions(user_bots.cheat), nl.IllegalMoveError, "row 0"),
        (lambda b: nl.Batch(0), nl.SetupError, "size"),
        (lambda b: nl.Batch(10**10), nl.SetupError, "size must be from 1 to 1,?000,?000"),
        (lambda b: nl.Batch.from_games([]), nl.SetupError, "at least one"),
        (lambda b: nl.Batch.from_games([nl.Game(2), nl.Game(3)]), nl.SetupError, "num_players"),
        (
            lambda b: nl.Batch.from_games([b.game(0), nl.Game(deck=nl.Deck([DECK[1]]))]),
            nl.SetupError,
            "deck",
        ),
    ],
)
def test_a_bad_call_changes_nothing(call, error, words):
    batch = nl.Batch(2)
    before = records(batch)
    with pytest.raises(error, match=words):
        call(batch)
    assert records(batch) == before
