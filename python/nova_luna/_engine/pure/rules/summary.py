"""The chains, support, completed tasks and free cells of a display outside any game."""

from collections.abc import Sequence

from nova_luna._engine.protocol import SummaryRow
from nova_luna._engine.pure.rules.display import Display
from nova_luna._engine.pure.rules.mask import lowest
from nova_luna._engine.pure.rules.tile import Tile
from nova_luna._values import tiles as values
from nova_luna._values.moves import pack_cell, unpack_cell


def summarize(tiles: Sequence[tuple[values.Tile, int, int]]) -> SummaryRow:
    display = Display.of((Tile.new(tile), pack_cell(x, y)) for tile, x, y in tiles)
    indexes = range(len(tiles))
    return (
        [lowest(display.chain(index)) for index in indexes],
        [display.count_colors(display.reach[index] & ~(1 << index)) for index in indexes],
        display.completed(),
        [unpack_cell(cell) for cell in display.grid.free_cells()],
    )
