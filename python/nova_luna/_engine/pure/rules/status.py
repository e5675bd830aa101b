"""The progress of each task in a display."""

from collections.abc import Sequence

from nova_luna._engine.protocol import StatusRow
from nova_luna._engine.pure.rules import tasks
from nova_luna._engine.pure.rules.display import Display
from nova_luna._engine.pure.rules.tile import Tile
from nova_luna._values import tiles as values
from nova_luna._values.moves import pack_cell


def of(tiles: Sequence[tuple[values.Tile, int, int]]) -> list[StatusRow]:
    """Return the status of every task, sorted by tile id and task index."""
    display = Display.of((Tile.new(tile), pack_cell(x, y)) for tile, x, y in tiles)
    rows, open_tiles = [], exposed(display)
    for number, (tile, _) in enumerate(display.placed):
        sources = [display.reach[number] & color | 1 << number for color in display.colors]
        for index in range(tasks.num_tasks(tile.dots)):
            missing = tasks.counts(display.missing[number], index)
            blocked = any(missing[color] and not sources[color] & open_tiles for color in range(4))
            rows.append((tile.id, index, missing, not any(missing), blocked))
    return sorted(rows)


def exposed(display: Display) -> int:
    """Return the tiles that share an edge with a free cell."""
    tiles = 0
    for cell in display.grid.free:
        tiles |= display.grid.neighbor_set(cell)
    return tiles
