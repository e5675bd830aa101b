"""Moves and their notation. Engines hand out these very objects, from a cache.

A move reaches an engine as one integer. A packed cell is `y << 10 | x`, both offset by 512, so that
cells sort in reading order. A packed placement is `tile_id << 20 | cell`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Final, NoReturn, TypeAlias

from nova_luna._pickles import Recipe, recipe
from nova_luna._values import checks
from nova_luna._values.errors import FormatError
from nova_luna._values.limits import MAX_ID

ROW = 1 << 10
ORIGIN = 512 * ROW + 512
CELL_BITS = 20
CELL_MASK = (1 << CELL_BITS) - 1
PACKED_REFILL = -1
PACKED_END_PHASE = -2


def pack_cell(x: int, y: int) -> int:
    """All cells beyond any display share one number, which is never free."""
    return ORIGIN + y * ROW + x if abs(x) < 512 and abs(y) < 512 else 0


def unpack_cell(cell: int) -> tuple[int, int]:
    return cell % ROW - 512, cell // ROW - 512


class _Sortable:
    __slots__ = ()

    def __lt__(self, other: "Move") -> bool:
        return _rank(self) < _rank(other) if isinstance(other, _Sortable) else NotImplemented

    def __le__(self, other: "Move") -> bool:
        return _rank(self) <= _rank(other) if isinstance(other, _Sortable) else NotImplemented


class _Packed(_Sortable):
    __slots__ = ("_packed",)

    _packed: int


@dataclass(frozen=True, slots=True)
class Place(_Packed):
    """The move that takes a tile of the offer and puts it on a free cell.

    Any integers make a ``Place``. Whether it is legal is for a game to say. Moves sort by
    ``(tile_id, x, y)``, with :data:`REFILL` and then :data:`END_PHASE` last.

    >>> str(nl.Place(17, 2, -1))
    '17@2,-1'
    >>> move = nl.Place(17, 2, -1)
    >>> move.tile_id, move.x, move.y
    (17, 2, -1)
    """

    tile_id: int
    """The id of the tile to take."""
    x: int
    """The cell's column. It grows to the right."""
    y: int
    """The cell's row. It grows downward."""

    def __post_init__(self) -> None:
        for name in self.__match_args__:
            object.__setattr__(self, name, checks.integer(name, getattr(self, name)))
        tile_id = self.tile_id if 1 <= self.tile_id <= MAX_ID else 0
        object.__setattr__(self, "_packed", tile_id << CELL_BITS | pack_cell(self.x, self.y))

    def __str__(self) -> str:
        return "{}@{},{}".format(*map(checks.shown, (self.tile_id, self.x, self.y)))

    def __repr__(self) -> str:
        return "Place({}, {}, {})".format(*map(checks.shown, (self.tile_id, self.x, self.y)))

    def __reduce__(self) -> Recipe:
        return recipe("Place", self.tile_id, self.x, self.y)


class SpecialMove(_Sortable, Enum):
    """The class of :data:`REFILL` and :data:`END_PHASE`, the two moves that place no tile.

    They have no ``tile_id``, ``x`` or ``y``, so check for :class:`Place` before you read those.

    >>> [isinstance(move, nl.SpecialMove) for move in (nl.Place(17, 2, -1), nl.REFILL)]
    [False, True]
    """

    __module__ = "nova_luna"

    REFILL = "refill"
    END_PHASE = "end-phase"

    def __init__(self, text: str) -> None:
        self._packed = PACKED_REFILL if text == "refill" else PACKED_END_PHASE

    if not TYPE_CHECKING:  # A type checker would take this to mean that every attribute exists.

        def __getattr__(self, name: str) -> NoReturn:
            if name in Place.__match_args__:
                raise AttributeError(
                    f"{self!r} has no {name}, because it places no tile; "
                    "check isinstance(move, nova_luna.Place) first"
                )
            raise AttributeError(f"'SpecialMove' object has no attribute {name!r}")

    def __str__(self) -> str:
        return self.value

    def __repr__(self) -> str:
        return self.name

    def __reduce_ex__(self, protocol: object) -> Recipe:
        return recipe("parse_move", str(self))


REFILL: Final = SpecialMove.REFILL
END_PHASE: Final = SpecialMove.END_PHASE
Move: TypeAlias = Place | SpecialMove


def _rank(move: _Sortable) -> tuple[int, ...]:
    if isinstance(move, Place):
        return 0, move.tile_id, move.x, move.y
    return (1,) if move is REFILL else (2,)


_DASHES = dict.fromkeys([0x2010, 0x2011, 0x2012, 0x2013, 0x2014, 0x2212, 0xFF0D], "-")
_PLACE = r"(\d+) ?@ ?([-+]?\d+) ?, ?([-+]?\d+)"
_LONGEST = 200


def parse_move(text: str) -> Move:
    """Read ``17@2,-1``, ``refill`` or ``end-phase``, as a program or a person writes it.

    Spaces, letter case and the kind of minus sign do not matter.

    >>> nl.parse_move("17 @ 2, -1"), nl.parse_move("REFILL")
    (Place(17, 2, -1), REFILL)

    Raises:
        FormatError: The text is no move, or is longer than 200 characters.
    """
    if len(checks.instance("a move's text", text, str)) <= _LONGEST:
        plain = " ".join(text.translate(_DASHES).lower().split())
        if found := re.fullmatch(_PLACE, plain):
            return Place(*map(int, found.groups()))
        if plain == "refill":
            return REFILL
        if re.fullmatch("end[-_ ]?phase", plain):
            return END_PHASE
    raise FormatError(
        f"{checks.shown(text)} is no move: write it like '17@2,-1', 'refill' or 'end-phase'"
    )


def as_move(move: object) -> Move:
    """The move itself, or the one that its text names."""
    if isinstance(move, Place | SpecialMove):
        return move
    if isinstance(move, str):
        return parse_move(move)
    raise checks.wrong_type("move", "a Move or its text", move)


class _MoveCache(dict[int, Move]):
    """A plain dict is faster than `lru_cache` here. It starts over when it is full."""

    def __missing__(self, packed: int) -> Move:
        if len(self) >= 1 << 16:
            self.clear()
        move: Move
        if packed < 0:
            move = REFILL if packed == PACKED_REFILL else END_PHASE
        else:
            move = Place(packed >> CELL_BITS, *unpack_cell(packed & CELL_MASK))
        self[packed] = move
        return move


#: The move that a packed one stands for. The extension calls this too.
move_of: Callable[[int], Move] = _MoveCache().__getitem__
