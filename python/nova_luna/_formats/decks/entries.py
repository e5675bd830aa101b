"""From what a file says about each tile, in words, to tiles."""

from typing import NamedTuple

from nova_luna._formats.decks import tasks, values
from nova_luna._formats.decks.doubts import Doubts
from nova_luna._formats.decks.headings import MAX_NUMBER, Field
from nova_luna._formats.document import located
from nova_luna._values.errors import FormatError
from nova_luna._values.limits import MAX_TILES
from nova_luna._values.tiles import Task, Tile


class Entry(NamedTuple):
    #: Where it stands: "line 3" or "tile 3".
    unit: str
    number: int
    #: A file without ids has its tiles numbered from 1.
    id: str | None
    color: str
    cost: str
    tasks: list[tuple[Field, tasks.Cell]]

    @property
    def place(self) -> str:
        return f"{self.unit} {self.number}"


class Table(NamedTuple):
    entries: list[Entry]
    #: Whether a tile has just one column or key for its tasks.
    is_alone: bool


def tiles_of(table: Table, doubts: Doubts) -> list[Tile]:
    entries, is_alone = table
    if not entries:
        raise FormatError("there are no tiles")
    # One cell with several tasks shows how to read the rest of its column.
    plural = {f for entry in entries for f, cell in entry.tasks if _is_plural(f, cell, is_alone)}
    tiles: dict[int, tuple[Tile, int]] = {}
    for entry in entries:
        with located(entry.place):
            if len(tiles) == MAX_TILES:
                raise FormatError(f"a deck has at most {MAX_TILES} tiles")
            id = len(tiles) + 1 if entry.id is None else values.whole("id", entry.id)
            color, cost = values.color(entry.color), values.whole("cost", entry.cost)
            tile = Tile(id, color, cost, _tasks(entry, plural, is_alone, doubts))
        if id in tiles:
            raise FormatError(f"{entry.unit}s {tiles[id][1]} and {entry.number} both have id {id}")
        tiles[id] = tile, entry.number
    return [tile for tile, _ in tiles.values()]


def _is_plural(field: Field, cell: tasks.Cell, is_alone: bool) -> bool:
    if field.kind == "tasks":
        # "Tasks 1" beside "Tasks 2" holds one task.
        return field.number is None or is_alone
    if field.kind == "task(s)":
        return tasks.has_groups(cell)
    return is_alone and tasks.must_be_several(cell)


def _tasks(entry: Entry, plural: set[Field], is_alone: bool, doubts: Doubts) -> list[Task]:
    has_first = any(field.number in (0, 1) for field, _ in entry.tasks)

    def rank(field: Field) -> float:
        if field.number is not None:
            return field.number
        return MAX_NUMBER if has_first and field.kind == "tasks" else 0.5

    found = []
    for field, cell in sorted(entry.tasks, key=lambda pair: rank(pair[0])):
        reading = tasks.as_several(cell) if field in plural else tasks.as_one(cell, is_alone)
        read = [tasks.task_of(part) for part in reading.parts]
        if reading.is_doubtful:
            taken = " | ".join(map(str, read))
            doubts.add(f"tasks that may be parted otherwise are read as {taken}", entry.place, cell)
        found += read
    return found
