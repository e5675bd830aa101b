"""The levels. `benchmarks/levels.py` measures how far apart they are."""

import pickle
import random

import numpy as np
import pytest

import nova_luna as nl
from helpers import arrays, command, interrupted, made_up_deck, played, python
from nova_luna.bots import Greedy, Level, Search

WITHOUT_RUST = "import sys; sys.modules['nova_luna._native'] = None; import nova_luna as nl\n"
LEVELS = [pytest.param(n, marks=[pytest.mark.rust] * (n > 3)) for n in range(1, 11)]


@pytest.mark.parametrize("n", LEVELS)
def test_a_level_is_a_value_that_plays_as_its_name_and_never_sees_the_pile(n):
    level = Level(np.int8(n))
    assert {pickle.loads(pickle.dumps(level)), Level(n=n)} == {level}
    assert repr(level) == f"Level(n={n})"
    by_name, by_class = (nl.Game(2, seed=n, discs=2) for _ in range(2))
    by_name.play_out(f"level-{n}", seed=1)
    by_class.play_out(level, seed=1)
    assert by_name.history == by_class.history
    game = played(nl.Game(1 + n % 4, seed=n), 9)
    views = game, game.position(), game.determinize(1)
    [move] = {level(view, random.Random(0)) for view in views}
    assert game.is_legal(move)
    with pytest.raises(nl.IllegalMoveError, match="the game is over"):
        level(by_name)


@pytest.mark.parametrize(
    ("n", "bot"), [(3, Greedy), pytest.param(10, Search, marks=pytest.mark.rust)]
)
def test_two_levels_are_other_bots(n, bot):
    for seed in range(8):
        game = played(nl.Game(seed=seed), 10 + seed)
        assert Level(n)(game, random.Random(seed)) == bot()(game, random.Random(seed))


@pytest.mark.rust
@pytest.mark.parametrize("players", [1, 2, 4])
def test_both_backends_play_the_same_games(players):
    bots = ["level-8", "level-2", "level-1", "level-5"][:players]
    rust, twin = (
        nl.simulate(3, num_players=players, bots=bots, seed=0, owners=True, backend=backend)
        for backend in ("rust", "python")
    )
    assert arrays(rust) == arrays(twin)


@pytest.mark.rust
@pytest.mark.parametrize("n", range(1, 7))
def test_a_level_beats_the_one_two_below(n):
    other = "random" if n <= 2 else f"level-{n - 2}"
    result = nl.match([Level(n), other], 30, seed=0, backend="rust")
    assert result.names == (f"level-{n}", other)
    assert result.intervals()[0, 0] > 0.6


@pytest.mark.rust
@pytest.mark.parametrize(
    "setup",
    [
        {},
        {"discs": 60},
        {"deck": made_up_deck(68, costs=(1, 99))},
        {"deck": made_up_deck(128, colors=2)},
    ],
)
def test_level_8_beats_greedy_with_any_players_and_deck(setup):
    for players in 2, 3, 4:
        result = nl.match(["level-8", *["greedy"] * (players - 1)], 10, seed=0, **setup)
        assert result.intervals()[0, 0] > 1 / players
    if "discs" not in setup:
        strong, greedy = nl.match(
            ["level-8", "greedy"], 30, num_players=1, seed=0, **setup
        ).mean_scores()
        assert strong < 0.95 * greedy


@pytest.mark.rust
def test_level_8_avoids_a_tile_that_costs_more_than_any_it_knows():
    def taken(cost):
        deck = nl.Deck({**nl.STANDARD_DECK, 63: nl.Tile(63, 3, cost, ["RR", "BB", "YY"])}.values())
        games = [nl.Game(seed=seed, deck=deck, pile=[63]) for seed in range(20)]
        return sum(Level(8)(game).tile_id == 63 for game in games)

    assert taken(3) > 15
    assert taken(20) == 0


@pytest.mark.rust
def test_level_8_plays_a_lost_game_for_discs():
    results, short = nl.simulate(100, bots="level-8", seed=0), 0
    for game in map(results.game, range(len(results))):
        winner, last = game.winner, game.undo()
        while game.current_player == winner:
            last = game.undo()
        others = [
            move
            for move in game.legal_moves()
            if str(move).split("@")[0] == str(last).split("@")[0]
        ]
        short += len(game.preview(last)) < max(len(game.preview(move)) for move in others)
    # Some last moves were still made in the hope of winning.
    assert short <= 3


@pytest.mark.rust
@pytest.mark.parametrize("handicap", [[0, 0], [19, 0]])
def test_level_8_places_its_last_disc(handicap):
    results = nl.simulate(10, bots="level-8", seed=0, handicap=handicap)
    for game in map(results.game, range(len(results))):
        for position in game.positions()[-6:-2]:
            left = position.players[position.current_player].discs_left
            assert all(len(position.preview(move)) < left for move in position.legal_moves())


@pytest.mark.rust
def test_level_8_plays_a_crowded_display_the_same_however_it_was_built():
    for seed in range(6):
        game = played(nl.Game(seed=seed, discs=99), 54)
        assert sum(not task.completed for task in game.players[0].display.tasks()) > 25
        typed = nl.Position.from_code(game.position().to_code())
        assert Level(8)(game) == Level(8)(typed)


@pytest.mark.parametrize("n", [LEVELS[1], LEVELS[5], LEVELS[8]])
def test_a_level_plays_the_same_game_in_the_engine_and_move_by_move(backend, n):
    batch, options = nl.Batch(2, seed=4, discs=6), {"seed": 4, "discs": 6}
    while not batch.is_over.all():
        batch.step(batch.bot_actions(f"level-{n}"))
    for bot in Level(n), lambda game, rng: Level(n)(game, rng):
        assert batch.game(1).history == nl.simulate(2, bots=bot, **options).game(1).history


@pytest.mark.rust
@pytest.mark.parametrize(
    "statement",
    [
        "nl.Game().play_out(nl.bots.Search(seconds=9999))",
        "nl.Batch(9).bot_actions(nl.bots.Search(seconds=9999))",
        "nl.Batch(9).action_values(nl.bots.Search(seconds=9999))",
    ],
)
def test_ctrl_c_stops_a_bot_inside_the_engine(statement):
    assert interrupted(statement) == "KeyboardInterrupt"


def test_an_environment_takes_their_names():
    import gymnasium

    import nova_luna.envs  # noqa: F401 (importing it registers the environment)

    def first_answer(opponent):
        env = gymnasium.make("NovaLuna-v0", opponent=opponent, seat=1)
        return [env.reset(seed=seed)[0].tolist() for seed in range(9)]

    assert first_answer("level-1") == first_answer(Level(1)) != first_answer("greedy")


def test_a_saved_game_remembers_them(tmp_path):
    command("play", "human", "level-1", "--save", "game.json", cwd=tmp_path)
    done = command("play", "--resume", "game.json", input="1\n", cwd=tmp_path)
    assert "level-1 places" in done.stdout
    assert nl.Game.load(tmp_path / "game.json").metadata["kinds"] == ["person", "level-1"]


def test_without_rust_the_first_three_play_and_the_rest_say_why_not():
    code = """
print(nl.simulate(2, num_players=3, bots=["level-1", "level-2", nl.bots.Level(3)], seed=0).time)
for ask in lambda: nl.bots.Level(4), lambda: nl.Game().play_out("level-4"):
    try:
        ask()
    except nl.BackendError:
        print("needs Rust")
"""
    here = nl.simulate(2, num_players=3, bots=["level-1", "level-2", "level-3"], seed=0)
    done = python(WITHOUT_RUST + code, NOVA_LUNA_BACKEND="")
    assert done.stdout == f"{here.time}\n" + "needs Rust\n" * 2


def test_a_level_out_of_range():
    for n in 0, 11:
        with pytest.raises(nl.SetupError, match=f"the level must be from 1 to 10, not {n}"):
            Level(n)
        with pytest.raises(nl.SetupError, match="level-1 to level-10"):
            nl.simulate(1, bots=f"level-{n}")
    for n in 2.0, "3", True:
        with pytest.raises(TypeError, match="the level must be an integer"):
            Level(n)
