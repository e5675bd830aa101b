"""The plain data that pictures are drawn from."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from nova_luna._protocol import Cell, TaskRef
from nova_luna._tiles import Tile


class Board(NamedTuple):
    """A display."""

    cells: Mapping[Cell, Tile]
    completed: Collection[TaskRef]
    #: The free cells to mark.
    free: Collection[Cell] = ()
    #: The tile to point out, if it is here.
    newest: int | None = None

    def ranges(self) -> tuple[range, range]:
        """The columns and the rows to draw."""
        xs, ys = zip(*([*self.cells, *self.free] or [(0, 0)]), strict=True)
        return range(min(xs), max(xs) + 1), range(min(ys), max(ys) + 1)


class Seat(NamedTuple):
    board: Board
    time: int
    discs_left: int


class Scene(NamedTuple):
    """The whole table."""

    seats: Sequence[Seat]
    turn_order: Sequence[int]
    wheel: Sequence[Tile | None]
    moon: int
    offer: Sequence[Tile]
    pile_size: int
    #: The player to move, until the end.
    mover: int | None
    winner: int | None
    #: Whose turn it is, or how the game ended.
    status: str
    note: int | None

    def clockwise(self) -> list[Tile]:
        """The wheel's tiles, nearest to the moon first."""
        return [tile for tile in (*self.wheel[self.moon :], *self.wheel[: self.moon]) if tile]

    def standing(self, player: int) -> str:
        seat = self.seats[player]
        discs = counted(seat.discs_left, "disc") + " left"
        if len(self.seats) > 1:
            return f"{discs}, time {seat.time}"
        cost = sum(tile.cost for tile in seat.board.cells.values())
        return f"{discs}, cost {cost}" + (f", note {self.note}" if self.note else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
