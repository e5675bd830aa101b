"""Displays and players."""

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

LIMIT = 1000

_new = object.__new__


class Display(Mapping[tuple[int, int], Tile], Drawn):
    """Tiles that are joined edge to edge, as a mapping from ``(x, y)`` to tile, in reading order.

    A display needs no game, and never changes.

    >>> deck = nl.STANDARD_DECK
    >>> display = nl.Display({(0, 0): deck[63], (1, 0): deck[18], (2, 0): deck[19]})
    >>> str(display[0, 0]), display.support(0, 0), display.completed()
    ('Y5 RR BB YY', (0, 2, 0, 0), [(63, 1)])

    Args:
        cells: Up to 128 tiles, in any order, anywhere within 1000 cells of ``(0, 0)``.

    Raises:
        SetupError: The tiles are not connected or too many, an id is repeated, or a cell is out
            of range.
    """

    __slots__ = ("_backend", "_placed", "_summarized")

    #: The tiles, or a deck and packed rows that nobody has read yet.
    _placed: dict[Cell, Tile] | tuple[Deck, bytes]

    def __init__(self, cells: Mapping[tuple[int, int], Tile] = MappingProxyType({})) -> None:
        if not isinstance(cells, Mapping):
            raise checks.wrong_type("cells", "a mapping from (x, y) to Tile", cells)
        if len(cells) > MAX_TILES:
            raise SetupError(f"a display holds at most {MAX_TILES} tiles, not {len(cells)}")
        checked = {_cell(at): checks.instance("a tile", tile, Tile) for at, tile in cells.items()}
        require_distinct(tile.id for tile in checked.values())
        self._backend: str = cells._backend if isinstance(cells, Display) else backends.BACKEND
        self._placed = {cell: checked[cell] for cell in _walk(checked)}
        self._summarized: SummaryRow | None = None

    @classmethod
    def _of(cls, placed: dict[Cell, Tile], backend: str) -> Self:
        """The display of tiles that a game has placed, in that order."""
        display = cls.__new__(cls)
        display._backend, display._placed, display._summarized = backend, placed, None
        return display

    @property
    def _cells(self) -> dict[Cell, Tile]:
        """In an order in which the tiles could have been placed, as a backend wants them."""
        placed = self._placed
        if isinstance(placed, tuple):
            tiles, rows = placed[0]._tiles, struct.iter_unpack(PLACED, placed[1])
            self._placed = placed = {(x, y): tiles[id] for id, x, y in rows}
        return placed

    def free_cells(self) -> list[tuple[int, int]]:
        """The cells where a tile may go, in reading order: by y, then by x.

        >>> nl.Display().free_cells()
        [(0, 0)]
        """
        left, top = self._first_cell()
        return [(x + left, y + top) for x, y in self._summary()[3]]

    def chain(self, x: int, y: int) -> frozenset[tuple[int, int]]:
        """The cells of the chain that the tile on this cell belongs to.

        >>> deck = nl.STANDARD_DECK
        >>> sorted(nl.Display({(0, 0): deck[1], (1, 0): deck[2], (2, 0): deck[18]}).chain(0, 0))
        [(0, 0), (1, 0)]

        Raises:
            SetupError: No tile lies there.
        """
        chains = self._summary()[0]
        wanted = chains[self._index(x, y)]
        return frozenset(
            at for at, chain in zip(self._cells, chains, strict=True) if chain == wanted
        )

    def support(self, x: int, y: int) -> tuple[int, int, int, int]:
        """For each color, how many other tiles lie in chains that touch the tile on this cell.

        >>> nl.Display({(0, 0): nl.STANDARD_DECK[14], (1, 0): nl.STANDARD_DECK[18]}).support(0, 0)
        (0, 1, 0, 0)

        Raises:
            SetupError: No tile lies there.
        """
        turquoise, blue, red, yellow = self._summary()[1][self._index(x, y)]
        return turquoise, blue, red, yellow

    def completed(self) -> list[tuple[int, int]]:
        """The completed tasks, as sorted pairs of tile id and task index.

        >>> nl.Display({(0, 0): nl.STANDARD_DECK[14], (1, 0): nl.STANDARD_DECK[18]}).completed()
        [(14, 1)]
        """
        return self._summary()[2].copy()

    def tasks(self) -> list[TaskStatus]:
        """How far each task has come, by tile id and then by index.

        >>> [task.missing for task in nl.Display({(0, 0): nl.STANDARD_DECK[14]}).tasks()]
        [(0, 0, 2, 0), (0, 1, 0, 0)]
        """
        cells = {tile.id: cell for cell, tile in self._cells.items()}
        rows = backends.load(self._backend).statuses(self._rows())
        return [
            TaskStatus(self[cells[id]], index, cells[id], (t, b, r, y), completed, blocked)
            for id, index, (t, b, r, y), completed, blocked in rows
        ]

    def with_tile(self, tile: Tile, x: int, y: int) -> "Display":
        """A display with one more tile.

        Raises:
            SetupError: The cell is taken or touches no tile, or the tile's id is repeated.
        """
        cell = _cell((x, y))
        if cell in self._cells:
            raise SetupError(f"cell {x},{y} already holds tile {self._cells[cell].id}")
        return Display(self._of({**self._cells, cell: tile}, self._backend))

    def to_svg(self, *, labels: bool = True) -> str:
        """A picture of the display, with discs on its completed tasks. Jupyter shows it inline.

        Args:
            labels: Whether to show ids and coordinates.
        """
        from nova_luna._render.pieces import display_svg

        return display_svg(self._board(), labels)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _board(self, with_free_cells: bool = False) -> "Board":
        from nova_luna._render.scene import Board

        free = self.free_cells() if with_free_cells else ()
        return Board(dict(self), set(self.completed()), free)

    def _first_cell(self) -> Cell:
        return next(iter(self._cells), (0, 0))

    def _index(self, x: int, y: int) -> int:
        cell = checks.integer("x", x), checks.integer("y", y)
        if cell not in self._cells:
            raise SetupError("no tile lies on cell {},{}".format(*map(checks.shown, cell)))
        return list(self._cells).index(cell)

    def _rows(self) -> list[tuple[Tile, int, int]]:
        """The tiles as a backend takes them, with the first at 0,0."""
        left, top = self._first_cell()
        return [(tile, x - left, y - top) for (x, y), tile in self._cells.items()]

    def _summary(self) -> SummaryRow:
        if self._summarized is None:
            self._summarized = backends.load(self._backend).summarize(self._rows())
        return self._summarized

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
    """What one player has.

    >>> nl.Game().players[0]
    Player(display=<Display without tiles>, time=0, discs_left=20)
    """

    display: Display
    """The tiles that the player has placed."""
    time: int
    """Their total cost. It stays 0 in solo."""
    discs_left: int
    """The discs that the player has yet to place."""

    def _repr_svg_(self) -> str:
        from nova_luna._render.pieces import display_svg

        caption = f"{counted(self.discs_left, 'disc')} left, time {self.time}"
        return display_svg(self.display._board(), caption=caption)

    def __reduce__(self) -> Recipe:
        return fields_recipe(self)


def players_of(seats: list[SeatRow], deck: Deck, backend: str) -> tuple[Player, ...]:
    """Searches call this at every node, so it skips the constructors and reads no tile yet."""
    players = []
    for time, discs_left, rows in seats:
        display, player = _new(Display), _new(Player)
        display._backend, display._placed, display._summarized = backend, (deck, rows), None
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
    return checks.in_range("x", x, -LIMIT, LIMIT), checks.in_range("y", y, -LIMIT, LIMIT)


def _walk(cells: Mapping[Cell, Tile]) -> list[Cell]:
    """The cells in an order in which each touches an earlier one, from (0, 0) if it is there."""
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
            "the display is not connected: no tiles join cell {},{} to {},{}".format(*apart, *first)
        )
    return order
