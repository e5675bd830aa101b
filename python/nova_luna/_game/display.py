"""Displays and players."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, Self

from nova_luna._engine import backends
from nova_luna._engine.protocol import PLACED, Cell, SeatRow, SummaryRow
from nova_luna._pickles import Recipe, fields_recipe, recipe
from nova_luna._values import checks
from nova_luna._values.deck import Deck
from nova_luna._values.drawn import Drawn
from nova_luna._values.errors import SetupError
from nova_luna._values.limits import MAX_TILES
from nova_luna._values.reports import TaskStatus
from nova_luna._values.tiles import Tile, require_distinct
from nova_luna._values.words import counted

if TYPE_CHECKING:
    from nova_luna._render.scene import Board

MAX_COORDINATE = 1000

_new = object.__new__


class Display(Mapping[tuple[int, int], Tile], Drawn):
    """Tiles joined edge to edge, as a mapping from ``(x, y)`` to tile, in reading order.

    A display is immutable, and you can create one without a game.

    >>> deck = nl.STANDARD_DECK
    >>> display = nl.Display({(0, 0): deck[63], (1, 0): deck[18], (2, 0): deck[19]})
    >>> str(display[0, 0]), display.support(0, 0), display.completed()
    ('Y5 RR BB YY', (0, 2, 0, 0), [(63, 1)])

    Args:
        cells: Up to 128 tiles, in any order, anywhere within 1000 cells of ``(0, 0)``.

    Raises:
        SetupError: The tiles are not connected, there are too many, an id is repeated, or a cell is
            out of range.
    """

    __slots__ = ("_backend", "_cached_summary", "_placed")

    #: The tiles by cell, or a deck and packed rows that `_cells` unpacks on first use.
    _placed: dict[Cell, Tile] | tuple[Deck, bytes]

    def __init__(self, cells: Mapping[tuple[int, int], Tile] = MappingProxyType({})) -> None:
        if not isinstance(cells, Mapping):
            raise checks.wrong_type("cells", "a mapping from (x, y) to Tile", cells)
        if len(cells) > MAX_TILES:
            raise SetupError(f"a display can hold at most {MAX_TILES} tiles, not {len(cells)}")
        checked = {_cell(at): checks.instance("a tile", tile, Tile) for at, tile in cells.items()}
        require_distinct(tile.id for tile in checked.values())
        self._backend: str = cells._backend if isinstance(cells, Display) else backends.BACKEND
        self._placed = {cell: checked[cell] for cell in _placement_order(checked)}
        self._cached_summary: SummaryRow | None = None

    @classmethod
    def _of(cls, placed: dict[Cell, Tile], backend: str) -> Self:
        """Wrap tiles that are listed in the order they were placed, without any checks."""
        display = cls.__new__(cls)
        display._backend, display._placed, display._cached_summary = backend, placed, None
        return display

    @property
    def _cells(self) -> dict[Cell, Tile]:
        """The tiles, in an order in which they could have been placed, as backends require."""
        placed = self._placed
        if isinstance(placed, tuple):
            tiles, rows = placed[0]._tiles, struct.iter_unpack(PLACED, placed[1])
            self._placed = placed = {(x, y): tiles[id] for id, x, y in rows}
        return placed

    def free_cells(self) -> list[tuple[int, int]]:
        """Return the cells where a tile can be placed, in reading order: by y, then by x.

        >>> nl.Display().free_cells()
        [(0, 0)]
        """
        left, top = self._first_cell()
        return [(x + left, y + top) for x, y in self._summary()[3]]

    def chain(self, x: int, y: int) -> frozenset[tuple[int, int]]:
        """Return the cells of the chain that includes the tile on this cell.

        >>> deck = nl.STANDARD_DECK
        >>> sorted(nl.Display({(0, 0): deck[1], (1, 0): deck[2], (2, 0): deck[18]}).chain(0, 0))
        [(0, 0), (1, 0)]

        Raises:
            SetupError: There is no tile on the cell.
        """
        chains = self._summary()[0]
        wanted = chains[self._index(x, y)]
        return frozenset(
            at for at, chain in zip(self._cells, chains, strict=True) if chain == wanted
        )

    def support(self, x: int, y: int) -> tuple[int, int, int, int]:
        """Count, for each color, the other tiles in chains that touch the tile on this cell.

        >>> nl.Display({(0, 0): nl.STANDARD_DECK[14], (1, 0): nl.STANDARD_DECK[18]}).support(0, 0)
        (0, 1, 0, 0)

        Raises:
            SetupError: There is no tile on the cell.
        """
        turquoise, blue, red, yellow = self._summary()[1][self._index(x, y)]
        return turquoise, blue, red, yellow

    def completed(self) -> list[tuple[int, int]]:
        """Return the completed tasks, as sorted pairs of tile id and task index.

        >>> nl.Display({(0, 0): nl.STANDARD_DECK[14], (1, 0): nl.STANDARD_DECK[18]}).completed()
        [(14, 1)]
        """
        return self._summary()[2].copy()

    def tasks(self) -> list[TaskStatus]:
        """Return the progress of every task, sorted by tile id and task index.

        >>> [task.missing for task in nl.Display({(0, 0): nl.STANDARD_DECK[14]}).tasks()]
        [(0, 0, 2, 0), (0, 1, 0, 0)]
        """
        cells = {tile.id: cell for cell, tile in self._cells.items()}
        rows = backends.load(self._backend).statuses(self._rows())
        return [
            TaskStatus(self[cells[id]], index, cells[id], (t, b, r, y), completed, blocked)
            for id, index, (t, b, r, y), completed, blocked in rows
        ]

    def with_tile(self, tile: Tile, x: int, y: int) -> Display:
        """Return a new display with one more tile.

        Raises:
            SetupError: The cell is occupied or not next to a tile, or the display already has a
                tile with this id.
        """
        cell = _cell((x, y))
        if cell in self._cells:
            raise SetupError(f"cell {x},{y} already holds tile {self._cells[cell].id}")
        return Display(self._of({**self._cells, cell: tile}, self._backend))

    def to_svg(self, *, labels: bool = True) -> str:
        """Draw the display, with discs on completed tasks. Jupyter shows the picture inline.

        Args:
            labels: Whether to show tile ids and coordinates.
        """
        from nova_luna._render.pieces import display_svg

        return display_svg(self._board(), labels)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _board(self, with_free_cells: bool = False) -> Board:
        from nova_luna._render.scene import Board

        free = self.free_cells() if with_free_cells else ()
        return Board(dict(self), set(self.completed()), free)

    def _first_cell(self) -> Cell:
        return next(iter(self._cells), (0, 0))

    def _index(self, x: int, y: int) -> int:
        cell = checks.integer("x", x), checks.integer("y", y)
        if cell not in self._cells:
            raise SetupError("there is no tile on cell {},{}".format(*map(checks.shown, cell)))
        return list(self._cells).index(cell)

    def _rows(self) -> list[tuple[Tile, int, int]]:
        """Return the tiles for a backend, shifted so that the first one is at 0,0."""
        left, top = self._first_cell()
        return [(tile, x - left, y - top) for (x, y), tile in self._cells.items()]

    def _summary(self) -> SummaryRow:
        if self._cached_summary is None:
            self._cached_summary = backends.load(self._backend).summarize(self._rows())
        return self._cached_summary

    def __getitem__(self, cell: tuple[int, int]) -> Tile:
        return self._cells[cell]

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return iter(sorted(self._cells, key=_reading_order))

    def __len__(self) -> int:
        return len(self._cells)

    def __hash__(self) -> int:
        return hash(frozenset((cell, tile.id) for cell, tile in self._cells.items()))

    def __str__(self) -> str:
        from nova_luna._render import text

        return text.display(self._board(with_free_cells=True))

    def __repr__(self) -> str:
        tiles = " ".join(f"{tile.id}@{x},{y}" for (x, y), tile in self.items())
        return f"<Display {tiles or 'without tiles'}>"

    def __reduce__(self) -> Recipe:
        return recipe("Display", dict(self))

    def __deepcopy__(self, memo: object) -> Self:
        return self


@dataclass(frozen=True)
class Player(Drawn):
    """One player's display, time and discs.

    >>> nl.Game().players[0]
    Player(display=<Display without tiles>, time=0, discs_left=20)
    """

    display: Display
    """The tiles that the player has placed."""
    time: int
    """The total cost of the player's tiles. In a solo game, it is always 0."""
    discs_left: int
    """The number of discs that the player still has to place."""

    def _repr_svg_(self) -> str:
        from nova_luna._render.pieces import display_svg

        caption = f"{counted(self.discs_left, 'disc')} left, time {self.time}"
        return display_svg(self.display._board(), caption=caption)

    def __reduce__(self) -> Recipe:
        return fields_recipe(self)


def players_of(seats: list[SeatRow], deck: Deck, backend: str) -> tuple[Player, ...]:
    """Build the players quickly, since searches do it at every node. Tiles are unpacked later."""
    players = []
    for time, discs_left, rows in seats:
        display, player = _new(Display), _new(Player)
        display._backend, display._placed, display._cached_summary = backend, (deck, rows), None
        fields = player.__dict__
        fields["display"], fields["time"], fields["discs_left"] = display, time, discs_left
        players.append(player)
    return tuple(players)


def _reading_order(cell: Cell) -> Cell:
    return cell[1], cell[0]


def _cell(cell: object) -> Cell:
    if not isinstance(cell, tuple) or len(cell) != 2:
        raise checks.wrong_type("a cell", "a pair (x, y)", cell)
    x, y = cell
    limits = -MAX_COORDINATE, MAX_COORDINATE
    return checks.in_range("x", x, *limits), checks.in_range("y", y, *limits)


def _placement_order(cells: Mapping[Cell, Tile]) -> list[Cell]:
    """Order the cells so that each touches an earlier one, starting from (0, 0) if present."""
    if not cells:
        return []
    order = [(0, 0) if (0, 0) in cells else min(cells, key=_reading_order)]
    left = set(cells) - set(order)
    for x, y in order:
        for neighbor in (x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1):
            if neighbor in left:
                left.remove(neighbor)
                order.append(neighbor)
    if left:
        apart, first = min(left, key=_reading_order), order[0]
        raise SetupError(
            "the display is not connected: cell {},{} is cut off from {},{}".format(*apart, *first)
        )
    return order
