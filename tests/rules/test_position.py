"""Positions that users type in."""

import json

import pytest
from hypothesis import given

import nova_luna as nl
from helpers import DECK, games, played, visible, wheel

pytestmark = pytest.mark.usefixtures("backend")


def row(*ids):
    return {(x, 0): DECK[id] for x, id in enumerate(ids)}


@given(games())
def test_a_typed_position_equals_the_played_one(game):
    displays = [dict(reversed(list(player.display.items()))) for player in game.players]
    rest = {name: getattr(game, name) for name in ("turn_order", "discs", "note", "deck")}
    typed = nl.Position(displays, game.wheel, game.moon, **rest)
    assert (typed, hash(typed)) == (game.position(), hash(game.position()))
    assert (visible(typed), str(typed), typed.to_svg()) == (
        visible(game),
        str(game),
        game.position().to_svg(),
    )
    assert typed.to_json() == game.position().to_json()


def test_a_position_stays_as_it_was():
    game = nl.Game(seed=1)
    position, before = game.position(), visible(game)
    played(game)
    assert visible(position) == before


def test_positions_differ_in_each_of_their_parts():
    base = {"displays": [row(4), row(5)], "wheel": wheel(1, 2), "moon": 0, "turn_order": [0, 1]}
    changes = [
        {},
        {"displays": [row(5), row(4)]},
        {"wheel": wheel(2, 1)},
        {"moon": 5},
        {"turn_order": [1, 0]},
        {"discs": 19},
        {"deck": nl.Deck(list(DECK.values())[:20])},
        {"displays": [row(4)], "turn_order": None},
        {"displays": [row(4)], "turn_order": None, "note": 83},
    ]
    assert len({nl.Position(**base | change) for change in changes}) == len(changes)


def test_players_without_tiles_move_in_the_order_of_their_seats():
    assert nl.Position([{}, row(1), {}, {}], wheel(2), 0).turn_order == (0, 2, 3, 1)


def test_a_display_may_be_larger_than_play_allows():
    position = nl.Position([row(*range(1, 68))], wheel(68), 0, note=9)
    assert position.players[0].discs_left == 21 - min(
        21, len(position.players[0].display.completed())
    )
    game = nl.Game.from_position(nl.Position([row(*range(1, 67)), {}], wheel(67, 68), 0, discs=99))
    assert len(played(game).history) == 2


WON = row(14, 18)
SMALL = nl.Deck([DECK[1]])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"displays": []}, "1 to 4 displays"),
        ({"displays": [{}] * 5}, "1 to 4 displays"),
        ({"displays": [{(1, 0): DECK[4]}, {}]}, "player 0's display must have a tile at 0,0"),
        ({"displays": [row(4), row(4)]}, "tile 4 appears more than once"),
        ({"displays": [row(1), {}]}, "tile 1 appears more than once"),
        ({"displays": [{(0, 0): nl.Tile(4, 0, 9)}, {}]}, r"tile 4 \(T9\) is not in the deck"),
        ({"wheel": wheel(69)}, "tile 69 is not in the deck"),
        ({"wheel": [None, 1]}, "exactly 12 slots"),
        ({"moon": 1}, "slot 1 must be empty, but it holds tile 1"),
        ({"moon": 12}, "moon must be from 0 to 11"),
        ({"displays": [row(4), row(5)]}, "several players are at time 3"),
        ({"displays": [row(4), {}], "turn_order": [0, 1]}, "does not match the players' times"),
        ({"turn_order": [0, 0]}, "each of the players"),
        ({"turn_order": [0, 10**5000]}, "each of the players"),
        ({"displays": [WON, row(31, 2, 3)], "discs": 1}, "two players have no discs"),
        ({"note": 5}, "only applies to a solo game"),
        ({"displays": [row(4)], "note": 84}, "note must be from 1 to 83"),
        ({"displays": [row(4)], "note": 0}, "note must be from 1 to 83"),
        ({"displays": [row(1)], "wheel": wheel(), "deck": SMALL}, "needs note"),
        ({"wheel": wheel()}, "would have refilled"),
        ({"displays": [row(4)], "wheel": wheel()}, "would have refilled"),
        ({"discs": 100}, "discs must be from 1 to 99"),
    ],
)
def test_impossible_positions(change, words):
    with pytest.raises(nl.SetupError, match=words):
        nl.Position(**{"displays": [{}, {}], "wheel": wheel(1), "moon": 0} | change)


def test_the_json_spares_a_client_the_rules():
    fields = json.loads(nl.Position([WON, row(17)], wheel(4), 0).to_json())
    assert (fields["current_player"], fields["offer"], fields["time"]) == (0, [4], [6, 7])
    assert (fields["completed"], fields["discs_left"]) == ([[[14, 1]], []], [19, 20])
    assert fields["legal_moves"][::6] == ["4@0,-1", "refill"]
    assert fields["deck"][3] == {"id": 4, "color": "turquoise", "cost": 3, "tasks": ["BYY"]}


@given(games())
def test_after_follows_a_game_move_by_move(game):
    positions = game.positions()
    for before, event, after in zip(positions, game.events(), positions[1:], strict=False):
        assert before.after(event.move, deal=event.drawn or None) == after
    assert positions == game.positions()


def test_after_never_makes_up_a_draw():
    position = nl.Position([row(4), {}], wheel(1), 0)
    for move, needed in ("refill", 10), ("1@0,0", 11):
        with pytest.raises(nl.IllegalMoveError, match=f"draws {needed} tiles, but deal lists none"):
            position.after(move)
    with pytest.raises(nl.IllegalMoveError, match="but deal lists 2"):
        position.after("refill", deal=[2, 3])
    with pytest.raises(nl.IllegalMoveError, match="tile 4 is not in the pile"):
        position.after("refill", deal=range(2, 12))
    with pytest.raises(nl.IllegalMoveError, match="not on offer"):
        position.after("2@0,0")
    # Spare tiles leave no trace.
    spare = position.after("refill", deal=range(68, 40, -1))
    assert spare.to_json() == position.after("refill", deal=range(68, 58, -1)).to_json()


@given(games())
def test_to_dict_holds_the_json_and_belongs_to_the_caller(game):
    position = game.position()
    text, fields = position.to_json(), position.to_dict()
    assert repr(fields) == repr(json.loads(text))
    fields["deck"][0]["tasks"].append("R")
    fields["deck"][0].clear()
    fields["deck"].clear()
    fields["offer"].append(0)
    assert (position.to_json(), position.to_dict()) == (text, json.loads(text))
