"""The JSON of a position."""

from collections.abc import Callable
from typing import Any, TypeVar

from nova_luna import _setup
from nova_luna._deck import Deck
from nova_luna._errors import FormatError
from nova_luna._formats import tiles
from nova_luna._formats.document import Field, blame
from nova_luna._tiles import MAX_TILES, Tile
from nova_luna._view import View

P = TypeVar("P", bound=View)

FORMAT = "nova-luna-position"
VERSION = 1


def write_layout(view: View) -> dict[str, Any]:
    """The fields that set a position apart from others of its deck and discs."""
    return {
        "wheel": [tile and tile.id for tile in view.wheel],
        "moon": view.moon,
        "turn_order": list(view.turn_order),
        "note": view.note,
        "displays": [
            [{"tile": tile.id, "x": x, "y": y} for (x, y), tile in player.display.items()]
            for player in view.players
        ],
    }


def write_essentials(view: View) -> dict[str, Any]:
    """The fields that a reader needs."""
    setup = {"discs": view.discs, "deck": tiles.write_briefly(view.deck)}
    return {"format": FORMAT, "version": VERSION, **setup, **write_layout(view)}


def _write_derived(view: View) -> dict[str, Any]:
    players = view.players
    return {
        "num_players": view.num_players,
        "current_player": view.current_player,
        "time": [player.time for player in players],
        "discs_left": [player.discs_left for player in players],
        "completed": [[list(task) for task in player.display.completed()] for player in players],
        "offer": [tile.id for tile in view.offer],
        "pile_size": view.pile_size,
        "legal_moves": [str(move) for move in view.legal_moves()],
        "is_over": view.is_over,
        "ranking": list(view.ranking),
        "winner": view.winner,
        "phase": view.phase,
        "score": view.score,
    }


def write(view: View) -> dict[str, Any]:
    return {**write_essentials(view), "deck": tiles.write(view.deck), **_write_derived(view)}


def read_layout(fields: Field, deck: Deck, discs: int, make: Callable[..., P]) -> P:
    """The position of a layout, which `make` builds from the arguments of `Position`."""
    displays = [_read_display(d, deck) for d in fields.member("displays").items(_setup.MAX_PLAYERS)]
    wheel = [slot.optional(int) for slot in fields.member("wheel").items(12)]
    order = [player.of(int) for player in fields.member("turn_order").items(_setup.MAX_PLAYERS)]
    moon, note = fields.member("moon").of(int), fields.member("note").optional(int)
    with blame(fields.path):
        return make(displays, wheel, moon, turn_order=order, discs=discs, note=note, deck=deck)


def read(fields: Field, make: Callable[..., P]) -> P:
    deck, discs = tiles.read(fields.member("deck")), fields.member("discs").of(int)
    position = read_layout(fields, deck, discs, make)
    for name, value in _write_derived(position).items():
        if fields.value.get(name, value) != value:
            raise FormatError(f"{name} contradicts the tiles; correct it, or leave it out")
    return position


def _read_display(field: Field, deck: Deck) -> dict[tuple[int, int], Tile]:
    cells: dict[tuple[int, int], Tile] = {}
    for entry in field.items(MAX_TILES):
        id, x, y = (entry.member(name).of(int) for name in ("tile", "x", "y"))
        with blame(entry.path):
            if (x, y) in cells:
                raise FormatError(f"cell {x},{y} holds two tiles")
            cells[x, y] = deck[_setup.known_id(id, deck)]
    return cells
