"""The built-in bots, through Python."""

import collections
import math
import os
import pickle
import random
import subprocess
import sys

import pytest
from hypothesis import assume, given, settings

import nova_luna as nl
from helpers import arrays, games, interrupted, played, releases_the_gil, seeds
from nova_luna.bots import Greedy, Random, Search

rust = pytest.mark.rust
MAKERS = [Random, Greedy, pytest.param(lambda: Search(iterations=200), marks=rust, id="Search")]


@given(games(), seeds)
def test_greedy_takes_the_most_tasks_and_then_the_lowest_cost(backend, game, seed):
    assume(not game.is_over)
    moves, rng = game.legal_moves(), random.Random(seed)
    places = [move for move in moves if isinstance(move, nl.Place)]
    merits = {move: (len(game.preview(move)), -game.deck[move.tile_id].cost) for move in places}
    best = [move for move in places if merits[move] == max(merits.values())]
    expected = best[random.Random(seed).getrandbits(64) * len(best) >> 64]
    assert Greedy()(game, rng) == (nl.END_PHASE if nl.END_PHASE in moves else expected)


def test_random_is_uniform(backend):
    game, rng = played(nl.Game(seed=0), 9), random.Random(0)
    moves = game.legal_moves()
    counts = collections.Counter(Random()(game, rng) for _ in range(200 * len(moves)))
    assert nl.REFILL in moves
    assert all(140 < counts[move] < 260 for move in moves)


@pytest.mark.parametrize("make", MAKERS)
@given(games(), seeds, seeds)
def test_no_move_depends_on_the_order_of_the_pile(backend, make, game, order, seed):
    assume(not game.is_over)
    typed = nl.Position.from_json(game.position().to_json())
    moves = {make()(view, random.Random(seed)) for view in (game, game.determinize(order), typed)}
    assert len(moves) == 1
    assert game.is_legal(moves.pop())


@pytest.mark.parametrize("make", MAKERS)
def test_bad_calls(make):
    bot = pickle.loads(pickle.dumps(make()))
    assert bot == make()
    with pytest.raises(nl.IllegalMoveError, match="the game is over"):
        bot(played(nl.Game()))
    with pytest.raises(TypeError, match="a Game or a Position"):
        bot("game.json")
    with pytest.raises(TypeError, match="rng must be a Random"):
        bot(nl.Game(), 7)


@rust
@settings(max_examples=25)
@given(games(), seeds)
def test_an_analysis_is_sorted_legal_and_the_same_on_any_threads(game, seed):
    assume(not game.is_over)
    one, three = (
        Search(iterations=1500, workers=n).analyze(game, random.Random(seed)) for n in (1, 3)
    )
    moves, values = zip(*one, strict=True)
    assert one == three
    assert len(set(moves)) == len(moves)
    assert set(moves) <= set(game.legal_moves())
    assert list(values) == sorted(values, reverse=True)
    assert all(-math.inf < v < 0 if game.num_players == 1 else 0 <= v <= 1 for v in values)


@rust
@pytest.mark.parametrize("players", [1, 2])
def test_search_does_without_the_threads_that_the_system_refuses(players):
    analysis = f"nl.bots.Search(workers=3).analyze(nl.Game({players}, seed=7), random.Random(0))"
    program = [sys.executable, "-c", f"import random, nova_luna as nl; print({analysis})"]
    no_room = {**os.environ, "RUST_MIN_STACK": str(2**60)}
    printed = subprocess.check_output(program, env=no_room, text=True)
    assert printed == f"{Search().analyze(nl.Game(players, seed=7), random.Random(0))}\n"


@rust
@pytest.mark.parametrize("players", [1, 2, 4])
def test_search_beats_greedy(players):
    bots = [Search(iterations=300), *["greedy"] * max(1, players - 1)]
    result = nl.match(bots, 12, num_players=players, seed=1)
    if players == 1:
        assert result.mean_scores()[0] < result.mean_scores()[1] - 15
    else:
        assert result.intervals()[0, 0] > 1 / players


@rust
def test_search_plays_the_same_games_on_any_workers_and_backend():
    options = {"bots": [Search(iterations=50), "greedy"], "seed": 0}
    twin = nl.simulate(3, **options, backend="python", workers=1)
    assert arrays(nl.simulate(3, **options, workers=2)) == arrays(twin)


@rust
@pytest.mark.parametrize("budget", [{"seconds": 1e-12}, {"iterations": 1}])
def test_the_smallest_budgets_still_give_moves(budget):
    assert played(nl.Game(), bot=Search(**budget)).is_over
    assert played(nl.Game(1), bot=Search(**budget)).is_over


@pytest.mark.parametrize(
    ("budget", "error"),
    [
        *(({"seconds": value}, nl.SetupError) for value in (0, -1, math.nan, math.inf, 10**400)),
        *(({"iterations": value}, nl.SetupError) for value in (0, -1, 2**64)),
        ({"iterations": 1, "seconds": 1}, nl.SetupError),
        ({"workers": 0}, nl.SetupError),
        ({"seconds": "1"}, TypeError),
        ({"iterations": 1.5}, TypeError),
    ],
)
def test_bad_budgets(budget, error):
    with pytest.raises(error, match=next(iter(budget))):
        Search(**budget)


@rust
def test_search_lets_other_threads_run():
    game = played(nl.Game(seed=1), 12)
    assert releases_the_gil(lambda: Search(seconds=0.1)(game, random.Random(0)), 100)


@rust
@pytest.mark.parametrize(
    "statement",
    [
        "nl.bots.Search(seconds=9999)(nl.Game())",
        "nl.bots.Search(iterations=2**60, workers=2)(nl.Game(1))",
        "nl.simulate(9, bots=nl.bots.Search(seconds=9999), workers=2)",
    ],
)
def test_ctrl_c_stops_a_search(statement):
    assert interrupted(statement) == "KeyboardInterrupt"
