"""The deck inside a saved game or position."""

from typing import Any

from nova_luna import _checks
from nova_luna._deck import STANDARD_DECK, Deck
from nova_luna._errors import FormatError
from nova_luna._formats.document import Field, blame
from nova_luna._tiles import MAX_TASKS, MAX_TILES, Color, Tile

STANDARD = "standard"
_COLORS = {color.name.lower(): color for color in Color}


def write(deck: Deck) -> list[dict[str, Any]]:
    return [
        {"id": t.id, "color": t.color.name.lower(), "cost": t.cost, "tasks": [*map(str, t.tasks)]}
        for t in deck.values()
    ]


def write_briefly(deck: Deck) -> str | list[dict[str, Any]]:
    return STANDARD if deck == STANDARD_DECK else write(deck)


def read(field: Field) -> Deck:
    if field.value == STANDARD:
        return STANDARD_DECK
    if not isinstance(field.value, list):
        found = _checks.shown(field.value)
        raise FormatError(f"{field.path} must be {STANDARD!r} or a list of tiles, not {found}")
    tiles = [_read_tile(entry) for entry in field.items(MAX_TILES)]
    with blame(field.path):
        deck = Deck(tiles)
    return STANDARD_DECK if deck == STANDARD_DECK else deck


def _read_tile(field: Field) -> Tile:
    id, cost = field.member("id").of(int), field.member("cost").of(int)
    color = field.member("color").of(str)
    tasks = [task.of(str) for task in field.member("tasks").items(MAX_TASKS)]
    with blame(field.path):
        if color not in _COLORS:
            raise FormatError(f"{_checks.shown(color)} is none of the colors {', '.join(_COLORS)}")
        return Tile(id, _COLORS[color], cost, tasks)
