"""The JSON format of a position, including its deck."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from nova_luna._engine.protocol import Cell, Engine, Layout, PlacedRow
from nova_luna._formats.document import Field, located
from nova_luna._values.checks import shown
from nova_luna._values.deck import STANDARD_DECK, Deck, id_in
from nova_luna._values.errors import FormatError
from nova_luna._values.limits import MAX_PLAYERS, MAX_TASKS, MAX_TILES, SLOTS
from nova_luna._values.tiles import COLOR_NAMES, Tile

FORMAT = "nova-luna-position"
VERSION = 2
STANDARD = "standard"


def write_deck(deck: Deck) -> str | list[dict[str, Any]]:
    return STANDARD if deck == STANDARD_DECK else _write_tiles(deck)


def write_tile(tile: Tile) -> dict[str, Any]:
    """Return a tile as it appears in positions, saved games and JSON deck files."""
    color, tasks = COLOR_NAMES[tile.color], [*map(str, tile.tasks)]
    return {"id": tile.id, "color": color, "cost": tile.cost, "tasks": tasks}


# Cached because a server or a match sends the same deck with every move.
@lru_cache(maxsize=8)
def _write_tiles(deck: Deck) -> list[dict[str, Any]]:
    return [write_tile(tile) for tile in deck.values()]


def read_deck(field: Field) -> Deck:
    if field.value == STANDARD:
        return STANDARD_DECK
    if not isinstance(field.value, list) or not field.value:
        found = shown(field.value)
        raise FormatError(f"{field.path} must be {STANDARD!r} or a list of tiles, not {found}")
    return _read_tiles(json.dumps([entry.value for entry in field.items(MAX_TILES)]), field.path)


@lru_cache(maxsize=8)
def _read_tiles(text: str, path: str) -> Deck:
    tiles = [_read_tile(entry) for entry in Field(json.loads(text), path).items(MAX_TILES)]
    with located(path):
        deck = Deck(tiles)
    return STANDARD_DECK if deck == STANDARD_DECK else deck


def _read_tile(field: Field) -> Tile:
    id, cost = field.member("id").of(int), field.member("cost").of(int)
    color = field.member("color").of(str)
    tasks = [task.of(str) for task in field.member("tasks").items(MAX_TASKS)]
    with located(field.path):
        if color not in COLOR_NAMES:
            raise FormatError(f"unknown color {shown(color)}; choose from {', '.join(COLOR_NAMES)}")
        return Tile(id, COLOR_NAMES.index(color), cost, tasks)


def write_version(handicap: Sequence[int], resigned: int | None) -> dict[str, Any]:
    """Use version 2 only when it is needed, so that older releases can read everything else."""
    if not any(handicap) and resigned is None:
        return {"version": 1}
    return {"version": 2, "handicap": list(handicap), "resigned": resigned}


def read_version(fields: Field, num_players: int) -> tuple[list[int], int | None]:
    """Return the handicap and who resigned. In version 1, these field names belong to the user."""
    if fields.member("version").value == 1:
        return [0] * num_players, None
    handicap = [fewer.of(int) for fewer in fields.member("handicap").items(MAX_PLAYERS)]
    return handicap, fields.member("resigned").optional(int)


def write_layout(layout: Layout) -> dict[str, Any]:
    return {
        "wheel": list(layout.wheel),
        "moon": layout.moon,
        "turn_order": list(layout.turn_order),
        "note": layout.note,
        "displays": [
            [{"tile": id, "x": x, "y": y} for id, x, y in sorted(rows, key=lambda row: row[::-1])]
            for rows in layout.displays
        ],
    }


def write_essentials(engine: Engine, deck: Deck) -> dict[str, Any]:
    """Return only the fields that are needed to rebuild the position."""
    version = write_version(engine.handicap(), engine.resigned)
    setup = {"discs": engine.discs, "deck": write_deck(deck)}
    return {"format": FORMAT, **version, **setup, **write_layout(Layout.of(engine))}


def _write_derived(engine: Engine) -> dict[str, Any]:
    players = range(engine.num_players)
    return {
        "num_players": engine.num_players,
        "current_player": engine.current_player,
        "time": [engine.time(player) for player in players],
        "discs_left": [engine.discs_left(player) for player in players],
        "completed": [[list(task) for task in engine.completed(player)] for player in players],
        "offer": engine.offer(),
        "pile_size": engine.pile_size,
        "legal_moves": [str(move) for move in engine.legal_moves()],
        "is_over": engine.is_over,
        "ranking": engine.ranking(),
        "winner": engine.winner,
        "phase": engine.phase,
        "score": engine.score,
    }


def write(engine: Engine, deck: Deck) -> dict[str, Any]:
    return write_essentials(engine, deck) | {"deck": _write_tiles(deck)} | _write_derived(engine)


def read(fields: Field, deck: Deck) -> Layout:
    num_players = len(fields.member("displays").of(list))
    return read_layout(fields, deck, *read_version(fields, num_players))


def read_layout(fields: Field, deck: Deck, handicap: list[int], resigned: int | None) -> Layout:
    """Read a layout, and check that its displays hold only tiles from the deck."""
    return Layout(
        [_read_display(display, deck) for display in fields.member("displays").items(MAX_PLAYERS)],
        [slot.optional(int) for slot in fields.member("wheel").items(SLOTS)],
        fields.member("moon").of(int),
        [player.of(int) for player in fields.member("turn_order").items(MAX_PLAYERS)],
        fields.member("note").optional(int),
        handicap,
        resigned,
    )


def check_derived(fields: Field, engine: Engine) -> None:
    for name, value in _write_derived(engine).items():
        if fields.value.get(name, value) != value:
            raise FormatError(f"{name} does not match the tiles; correct it or leave it out")


def _read_display(field: Field, deck: Deck) -> list[PlacedRow]:
    cells: dict[Cell, int] = {}
    for entry in field.items(MAX_TILES):
        id, x, y = (entry.member(name).of(int) for name in ("tile", "x", "y"))
        with located(entry.path):
            if (x, y) in cells:
                raise FormatError(f"cell {x},{y} holds two tiles")
            cells[x, y] = id_in(deck, id)
    return [(id, x, y) for (x, y), id in cells.items()]
