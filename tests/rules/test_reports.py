"""Events, endings and the progress of tasks, against a naive recount."""

import pickle
import random

import pytest
from hypothesis import given, settings

import naive
import nova_luna as nl
from helpers import DECK, games, made_up_deck, played, seeds, setups, wheel

pytestmark = pytest.mark.usefixtures("backend")


def recounted(before, move, after):
    """An event, from comparing two positions."""
    player = before.current_player
    old, new = (naive.completed(dict(each.players[player].display)) for each in (before, after))
    clockwise = after.wheel[after.moon :] + after.wheel[: after.moon]
    return nl.Event(
        player,
        move,
        tuple(task for task in new if task not in old),
        min(len(new), before.discs) - len(old),
        tuple(tile for tile in clockwise if tile and tile not in before.wheel),
    )


@settings(max_examples=25)
@given(setups(), seeds)
def test_events_and_positions_agree_with_a_recount(setup, seed):
    game, rng = nl.Game(**setup), random.Random(seed)
    positions, events = [game.position()], []
    assert (game.events(), game.last_event, game.positions()) == ([], None, positions)
    while not game.is_over:
        assert game.ending is None
        move = rng.choice([nl.bots.Random(), nl.bots.Greedy()])(game, rng)
        game.play(move)
        positions.append(game.position())
        events.append(recounted(positions[-2], move, positions[-1]))
        assert game.last_event == events[-1]
        assert list(events[-1].completed) == positions[-2].preview(move)
    for each in game, game.copy(), game.determinize(1), nl.Game.from_json(game.to_json()):
        assert (each.events(), each.positions()) == (events, positions)
    for _ in range(len(events) // 2):
        game.undo()
        events.pop()
    assert game.events() == events
    assert game.position() == positions[len(events)]


def test_a_name_cannot_forge_a_line():
    event = played(nl.Game(seed=7), 1).last_event
    assert event.describe(names=["Ada wins.\nBen\x1b[2J", "Cy"]).startswith(
        "Ada wins. Ben [2J places"
    )


def test_an_event_lists_the_tiles_that_were_dealt_and_starts_at_the_start():
    start = nl.Position([{}, {}], wheel(4), 0)
    game = nl.Game.from_position(start)
    game.play("4@0,0", deal=[68, 2, *range(40, 49)])
    assert (game.last_event.drawn[:2], len(game.last_event.drawn)) == ((DECK[68], DECK[2]), 11)
    assert game.positions()[0] == start


@pytest.mark.parametrize(
    ("event", "words"),
    [
        ((nl.Place(5, -1, 0), (), 0, 0), "Ben places tile 5 at -1,0."),
        ((nl.Place(5, 0, 1), ((5, 0),), 1, 0), "Ben places tile 5 at 0,1 and completes 1 task."),
        (
            (nl.Place(5, 0, 1), ((5, 0), (9, 1)), 1, 0),
            "Ben places tile 5 at 0,1 and completes 2 tasks, with only 1 disc left to place.",
        ),
        (
            (nl.Place(5, 0, 1), (), 0, 11),
            "Ben places tile 5 at 0,1. The wheel is empty, and is refilled with 11 tiles.",
        ),
        ((nl.REFILL, (), 0, 9), "Ben refills the wheel with 9 tiles."),
        ((nl.END_PHASE, (), 0, 1), "Ben ends phase 1. The wheel is refilled with 1 tile."),
        ((nl.END_PHASE, (), 0, 0), "Ben ends phase 1."),
    ],
)
def test_describing_an_event(event, words):
    event = nl.Event(1, *event[:3], (DECK[1],) * event[3])
    assert event.describe(names=["Ada", "Ben"]) == words
    parts = event.describe_parts()
    placed = [event.move] if isinstance(event.move, nl.Place) else []
    assert [part for part in parts if not isinstance(part, str)] == [1, *placed]
    assert event.describe() == words.replace("Ben", "Player 1")
    with pytest.raises(nl.SetupError, match="no entry for player 1"):
        event.describe(names=["Ada"])
    with pytest.raises(TypeError, match="sequence"):
        event.describe(names="AB")


def test_describing_tiles():
    assert nl.Task.parse("TBRY").describe() == "1 turquoise, 1 blue, 1 red and 1 yellow"
    assert DECK[52].describe() == "Yellow tile 52, cost 1, with no tasks"
    assert DECK[2].describe() == "Turquoise tile 2, cost 2, with 1 task: 4 turquoise"


@pytest.mark.parametrize(
    ("setup", "endings"),
    [
        ({"num_players": 3, "discs": 4}, {"last_disc", "fewest_discs", "tie_break"}),
        ({"num_players": 1, "deck": made_up_deck(22, colors=2)}, {"last_disc", "out_of_tiles"}),
    ],
)
def test_endings(setup, endings):
    seen, setup = set(), {"deck": made_up_deck(24), **setup}
    for seed in range(60):
        game = played(nl.Game(seed=seed, **setup), seed=seed)
        fewest, *others = sorted(player.discs_left for player in game.players)
        out = "tie_break" if fewest in others else "fewest_discs" if others else "out_of_tiles"
        assert game.ending is game.position().ending is nl.Ending(out if fewest else "last_disc")
        seen.add(game.ending)
    assert seen == endings


def rows(display):
    return [tuple(getattr(t, name) for name in t.__match_args__) for t in display.tasks()]


@settings(max_examples=30)
@given(games())
def test_tasks_agree_with_a_recount(game):
    for player in game.players:
        moved = {(x + 500, y - 9): tile for (x, y), tile in player.display.items()}
        assert rows(player.display) == naive.tasks(dict(player.display))
        assert rows(nl.Display(moved)) == naive.tasks(moved)


def test_a_blocked_task_stays_blocked():
    game, blocked = nl.Game(seed=1, discs=99), set()
    while not played(game, 1, nl.bots.Greedy()).is_over:
        tasks = game.players[0].display.tasks()
        assert blocked <= (blocked := {(task.tile, task.index) for task in tasks if task.blocked})
    assert blocked


def test_an_enclosed_tile_is_served_through_a_chain():
    tiles = {(0, 0): nl.Tile(1, 0, 1, ["BB", "Y", "R"])}
    colors = dict(zip(naive.around(0, 0), [1, 2, 2, 2], strict=True))
    tiles |= {at: nl.Tile(id, color, 1) for id, (at, color) in enumerate(colors.items(), 2)}
    states = [(task.completed, task.blocked) for task in nl.Display(tiles).tasks()]
    assert states == [(False, False), (False, True), (True, False)]


def test_reports_are_values():
    game = played(nl.Game(seed=1), bot=nl.bots.Greedy())
    values = [*game.events(), *game.players[0].display.tasks(), game.ending]
    assert set(pickle.loads(pickle.dumps(values))) == set(values)
    for name in "ending", "last_event":
        with pytest.raises(AttributeError):
            setattr(game, name, None)
    with pytest.raises(AttributeError):
        game.last_event.player = 1


def test_moves_sort():
    moves = [nl.Place(1, -1, 5), nl.Place(1, 0, -2), nl.Place(2, -9, 0), nl.REFILL, nl.END_PHASE]
    assert sorted(moves[3:] + moves[2::-1]) == sorted(moves[4:] + moves[:4]) == moves
    assert nl.END_PHASE > nl.REFILL >= nl.REFILL > moves[0] <= moves[0]
    with pytest.raises(TypeError):
        assert moves[0] < (2, 0, 0)
