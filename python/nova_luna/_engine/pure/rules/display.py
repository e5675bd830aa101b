"""One player's tiles, with their support and tasks updated incrementally.

Tiles are numbered in the order they were placed, and a set of tiles is a bit mask. Support only
grows, so placing a tile only has to visit the tiles that border its chain.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nova_luna._engine.protocol import TaskRef
from nova_luna._engine.pure.rules import tasks
from nova_luna._engine.pure.rules.grid import Grid
from nova_luna._engine.pure.rules.mask import lowest, members
from nova_luna._engine.pure.rules.tile import Tile


class Contact(NamedTuple):
    """The tiles and chains that a free cell touches."""

    #: The tiles in the chains that touch the cell.
    reach: int
    #: For each color: if a tile of that color went on the cell, the tiles bordering its chain.
    borders: list[int]
    #: The support of a tile on the cell, by color.
    support: list[int]


class Display:
    __slots__ = ("border", "colors", "grid", "missing", "num_completed", "placed", "reach")

    def __init__(self) -> None:
        self.grid = Grid()
        self.placed: list[tuple[Tile, int]] = []
        #: For each tile: itself, and all tiles in the chains that touch it.
        self.reach: list[int] = []
        #: For the oldest tile of each chain: the tiles that share an edge with that chain.
        self.border: list[int] = []
        #: For each tile: the dots that its tasks still need.
        self.missing: list[int] = []
        #: The tiles of each color.
        self.colors = [0, 0, 0, 0]
        self.num_completed = 0

    @staticmethod
    def of(tiles: Iterable[tuple[Tile, int]]) -> "Display":
        """Build a display by placing these tiles in order."""
        display = Display()
        for tile, cell in tiles:
            display.place(tile, cell)
        return display

    def copy(self) -> "Display":
        display = Display.__new__(Display)
        display.grid, display.placed = self.grid.copy(), self.placed.copy()
        display.reach, display.border = self.reach.copy(), self.border.copy()
        display.missing, display.colors = self.missing.copy(), self.colors.copy()
        display.num_completed = self.num_completed
        return display

    def chain(self, index: int) -> int:
        """Return the chain that a tile belongs to."""
        return self.reach[index] & self.colors[self.placed[index][0].color]

    def count_colors(self, tiles: int) -> list[int]:
        """Count the tiles of each color in a set."""
        return [(tiles & color).bit_count() for color in self.colors]

    def contact(self, cell: int) -> Contact:
        neighbors = self.grid.neighbors(cell)
        reach, borders = 0, [sum(1 << neighbor for neighbor in neighbors)] * 4
        for neighbor in neighbors:
            chain = self.chain(neighbor)
            reach |= chain
            borders[self.placed[neighbor][0].color] |= self.border[lowest(chain)]
        return Contact(reach, borders, self.count_colors(reach))

    @staticmethod
    def missing_on(tile: Tile, contact: Contact) -> int:
        """Return the dots that `tile` would still need on the cell of `contact`."""
        return tile.dots & ~tasks.supports(contact.support)

    def for_each_served(self, contact: Contact, color: int) -> Iterator[tuple[int, int]]:
        """Yield each tile that a new tile of `color` could support, and the dots it still needs."""
        for index in members(contact.borders[color]):
            if missing := self.missing[index]:
                others = (self.reach[index] | contact.reach) & self.colors[color] & ~(1 << index)
                yield index, missing & ~tasks.support(color, others.bit_count() + 1)

    def gain(self, tile: Tile, contact: Contact) -> int:
        """Count the tasks, on any tile, that placing `tile` on the cell would complete."""
        gain = tasks.between(tile.dots, self.missing_on(tile, contact))
        for index, missing in self.for_each_served(contact, tile.color):
            gain += tasks.between(self.missing[index], missing)
        return gain

    def preview(self, tile: Tile, cell: int) -> list[TaskRef]:
        """List the tasks that placing `tile` on a free cell would complete, in sorted order."""
        contact = self.contact(cell)
        found = newly_completed(tile.id, tile.dots, self.missing_on(tile, contact))
        for index, missing in self.for_each_served(contact, tile.color):
            found += newly_completed(self.placed[index][0].id, self.missing[index], missing)
        return sorted(found)

    def place(self, tile: Tile, cell: int) -> None:
        """Put a tile on a free cell."""
        new, color = 1 << len(self.placed), tile.color
        reach = border = 0
        for neighbor in self.grid.neighbors(cell):
            chain = self.chain(neighbor)
            oldest = lowest(chain)
            reach |= chain
            border |= 1 << neighbor | (self.border[oldest] if chain & self.colors[color] else 0)
            self.border[oldest] |= new
        self.grid.occupy(cell, len(self.placed))

        missing = tile.dots & ~tasks.supports(self.count_colors(reach))
        self.num_completed += tasks.between(tile.dots, missing)
        self.placed.append((tile, cell))
        self.reach.append(reach | new)
        self.border.append(border)
        self.missing.append(missing)
        self.colors[color] |= new

        same_color = self.colors[color]
        chain = reach & same_color | new
        self.border[lowest(chain)] |= border
        for index in members(border):
            self.reach[index] |= chain
            if before := self.missing[index]:
                support = (self.reach[index] & same_color & ~(1 << index)).bit_count()
                self.missing[index] = missing = before & ~tasks.support(color, support)
                self.num_completed += tasks.between(before, missing)

    def remove_last(self) -> None:
        """Take back the newest tile. Only its chain and that chain's neighbors can change."""
        removed, chain = 1 << len(self.placed) - 1, self.chain(len(self.placed) - 1)
        border = self.border[lowest(chain)] & ~removed
        (tile, cell), _, _ = self.placed.pop(), self.reach.pop(), self.border.pop()
        self.num_completed -= tasks.between(tile.dots, self.missing.pop())
        self.grid.vacate(cell)
        for neighbor in self.grid.neighbors(cell):
            self.border[lowest(self.chain(neighbor))] &= ~removed
        self.colors[tile.color] &= ~removed

        for index in members(border):
            self.reach[index] &= ~chain | 1 << index
        rest = chain & ~removed
        while rest:
            rest &= ~self.rebuild_chain(rest)
        for index in members(border):
            support = (self.reach[index] & self.colors[tile.color] & ~(1 << index)).bit_count()
            unserved = self.placed[index][0].dots & ~tasks.support(tile.color, support)
            missing = tasks.with_color_of(self.missing[index], unserved, tile.color)
            self.num_completed -= tasks.between(missing, self.missing[index])
            self.missing[index] = missing

    def rebuild_chain(self, tiles: int) -> int:
        """Find the oldest tile's chain within `tiles`, and add it to its neighbors' reach."""
        chain, border, following = 0, 0, 1 << lowest(tiles)
        while following:
            chain |= 1 << lowest(following)
            border |= self.grid.neighbor_set(self.placed[lowest(following)][1])
            following = border & tiles & ~chain
        self.border[lowest(tiles)] = border
        for index in members(border):
            self.reach[index] |= chain
        return chain

    def completed(self) -> list[TaskRef]:
        """List the completed tasks as sorted pairs of tile id and task index."""
        pairs = zip(self.placed, self.missing, strict=True)
        return sorted(
            task for (tile, _), left in pairs for task in newly_completed(tile.id, tile.dots, left)
        )


def newly_completed(id: int, before: int, after: int) -> list[TaskRef]:
    """List a tile's tasks that have missing dots in `before` but none in `after`."""
    return [(id, n) for n in range(3) if tasks.has_task(before, n) and not tasks.has_task(after, n)]
