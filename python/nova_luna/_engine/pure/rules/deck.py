"""The tiles that a game is played with."""

from collections.abc import Sequence

from nova_luna._engine.pure.rules import solo
from nova_luna._engine.pure.rules.tile import Tile
from nova_luna._values import tiles as values


class Deck:
    def __init__(self, tiles: Sequence[values.Tile]) -> None:
        #: The tiles, by ascending id.
        self.tiles = {tile.id: tile for tile in sorted(map(Tile.new, tiles))}

    def worst_score(self) -> int:
        """Return an upper bound on the solo score with this deck."""
        return solo.worst_score(sorted(tile.cost for tile in self.tiles.values()))

    def most_moves(self) -> int:
        """Return an upper bound on a game's length: each tile, plus a refill per nine tiles."""
        return len(self.tiles) + -(-len(self.tiles) // 9)
