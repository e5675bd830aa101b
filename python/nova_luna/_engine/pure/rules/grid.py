"""The occupied and free cells of a display, as packed cells."""

from nova_luna._values.moves import ORIGIN, ROW


class Grid:
    __slots__ = ("free", "tiles")

    def __init__(self) -> None:
        self.tiles: dict[int, int] = {}
        self.free = {ORIGIN}

    def copy(self) -> "Grid":
        grid = Grid.__new__(Grid)
        grid.tiles, grid.free = self.tiles.copy(), self.free.copy()
        return grid

    def neighbors(self, cell: int) -> list[int]:
        """Return the tiles that share an edge with a cell."""
        tiles = self.tiles
        return [tiles[at] for at in (cell - ROW, cell - 1, cell + 1, cell + ROW) if at in tiles]

    def neighbor_set(self, cell: int) -> int:
        return sum(1 << neighbor for neighbor in self.neighbors(cell))

    def occupy(self, cell: int, tile: int) -> None:
        """Put a tile on a free cell."""
        self.tiles[cell] = tile
        self.free.remove(cell)
        for at in (cell - ROW, cell - 1, cell + 1, cell + ROW):
            if at not in self.tiles:
                self.free.add(at)

    def vacate(self, cell: int) -> None:
        """Remove the newest tile from its cell."""
        del self.tiles[cell]
        for at in (cell - ROW, cell - 1, cell + 1, cell + ROW):
            if not self.neighbors(at):
                self.free.discard(at)
        self.free.add(cell)

    def free_cells(self) -> list[int]:
        """Return the free cells in reading order."""
        return sorted(self.free)
