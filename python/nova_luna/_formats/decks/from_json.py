"""Finding the tiles in JSON."""

from typing import Any

from nova_luna._formats import document
from nova_luna._formats.decks import tasks
from nova_luna._formats.decks.doubts import Doubts
from nova_luna._formats.decks.entries import Entry, Table
from nova_luna._formats.decks.headings import COLOR, COMMENT, COST, ID, TASK_KINDS, Field, field_of
from nova_luna._formats.decks.values import clean, is_blank
from nova_luna._values.checks import shown
from nova_luna._values.errors import FormatError
from nova_luna._values.limits import MAX_DOTS, MAX_TILES

_EMPTY: tuple[object, ...] = (None, "", [], {})


def read(text: str, doubts: Doubts) -> Table:
    entries: list[Entry] = []
    for number, tile in enumerate(_tiles(document.parse(text).value, doubts)[: MAX_TILES + 1], 1):
        with document.located(f"tile {number}"):
            entries.append(_entry(number, tile, doubts))
            if (entries[-1].id is None) != (entries[0].id is None):
                raise FormatError("either every tile has an id, or none has")
    return Table(entries, all(len(entry.tasks) <= 1 for entry in entries))


def _tiles(deck: Any, doubts: Doubts) -> list[Any]:
    if isinstance(deck, list):
        return deck
    members = deck if isinstance(deck, dict) else {}
    keys = [k for k, v in members.items() if clean(k) in ("tiles", "deck") and isinstance(v, list)]
    if len(keys) != 1:
        raise FormatError('a deck is a list of tiles, or an object with one under "tiles"')
    tiles: list[Any] = members.pop(keys[0])
    for key, value in members.items():
        is_title = clean(key) in ("title", "name", "deck") and isinstance(value, str)
        if not is_title and field_of(key) != COMMENT:
            _report(key, value, "beside the tiles", doubts)
    return tiles


def _entry(number: int, tile: Any, doubts: Doubts) -> Entry:
    if not isinstance(tile, dict):
        raise FormatError("a tile must be an object with a color, a cost and tasks")
    values: dict[Field, Any] = {}
    unused = {}
    for key, value in tile.items():
        if (field := field_of(key)) is None:
            unused[key] = value
        elif field in values:
            raise FormatError(f"two keys give the {field}")
        elif field != COMMENT:
            values[field] = value
    for field in COLOR, COST:
        if field not in values:
            raise FormatError(f"the {field} is missing")
    cells = [(field, _cell(value)) for field, value in values.items() if field.kind in TASK_KINDS]
    for key, value in unused.items():
        if not cells and isinstance(value, list) and any(map(tasks.dots, _cell(value))):
            raise FormatError(f'there are no "tasks"; if {shown(key)} holds them, rename it')
        _report(key, value, f"tile {number}", doubts)
    id = _text(values[ID]) if ID in values else None
    return Entry("tile", number, id, _text(values[COLOR]), _text(values[COST]), cells)


def _report(key: str, value: Any, place: str, doubts: Doubts) -> None:
    if value not in _EMPTY:
        doubts.add(f"the key {shown(key)} is not used", place, value)


def _text(value: Any) -> str:
    return "" if value is None else str(value)


def _cell(value: Any) -> tasks.Cell:
    if isinstance(value, list):
        return [*map(_task, value)]
    return [_task(value)] if isinstance(value, dict) else tasks.cell_of(_text(value or None))


def _task(task: Any) -> str:
    """A task as words, from its text, a list of colors, or a count for each color."""
    if isinstance(task, dict) and all(type(n) is int and 0 <= n <= MAX_DOTS for n in task.values()):
        task = [color for color, count in task.items() for _ in range(count)]
    if not isinstance(task, list):
        return _text(task)
    return f"[{' '.join(word for word in map(_text, task) if not is_blank(word))}]"
