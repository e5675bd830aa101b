"""Moves and their notation.

Moves are passed to an engine as one packed integer, and come back as shared objects from a cache. A
packed cell is `y << 10 | x`, with 512 added to both coordinates, so that cells sort in reading
order. A packed placement is `tile_id << 20 | cell`.
"""

from __future__ import annotations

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
    """Pack a cell. Cells that no display can reach all become 0, which is never a free cell."""
    return ORIGIN + y * ROW + x if abs(x) < 512 and abs(y) < 512 else 0


def unpack_cell(cell: int) -> tuple[int, int]:
    return cell % ROW - 512, cell // ROW - 512


class _Sortable:
    __slots__ = ()

    def __lt__(self, other: Move) -> bool:
        return (
            _sort_key(self) < _sort_key(other) if isinstance(other, _Sortable) else NotImplemented
        )

    def __le__(self, other: Move) -> bool:
        return (
            _sort_key(self) <= _sort_key(other) if isinstance(other, _Sortable) else NotImplemented
        )


class _Packed(_Sortable):
    __slots__ = ("_packed",)

    _packed: int


@dataclass(frozen=True, slots=True)
class Place(_Packed):
    """A move that takes a tile from the offer and places it on a free cell.

    You can create a ``Place`` from any integers, and ask a game whether it is legal. Moves sort by
    ``(tile_id, x, y)``, followed by :data:`REFILL` and :data:`END_PHASE`.

    >>> str(nl.Place(17, 2, -1))
    '17@2,-1'
    >>> move = nl.Place(17, 2, -1)
    >>> move.tile_id, move.x, move.y
    (17, 2, -1)
    """

    tile_id: int
    """The id of the tile to take."""
    x: int
    """The cell's column, increasing to the right."""
    y: int
    """The cell's row, increasing downward."""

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


def _sort_key(move: _Sortable) -> tuple[int, ...]:
    if isinstance(move, Place):
        return 0, move.tile_id, move.x, move.y
    return (1,) if move is REFILL else (2,)


_DASHES = dict.fromkeys([0x2010, 0x2011, 0x2012, 0x2013, 0x2014, 0x2212, 0xFF0D], "-")
_PLACE = r"(\d+) ?@ ?([-+]?\d+) ?, ?([-+]?\d+)"
_MAX_LENGTH = 200


def parse_move(text: str) -> Move:
    """Parse a move such as ``17@2,-1``, ``refill`` or ``end-phase``.

    Spaces and letter case are ignored, and any kind of dash counts as a minus sign.

    >>> nl.parse_move("17 @ 2, -1"), nl.parse_move("REFILL")
    (Place(17, 2, -1), REFILL)

    Raises:
        FormatError: The text is not valid move notation, or is longer than 200 characters.
    """
    if len(checks.instance("text", text, str)) <= _MAX_LENGTH:
        plain = " ".join(text.translate(_DASHES).lower().split())
        if found := re.fullmatch(_PLACE, plain):
            return Place(*map(int, found.groups()))
        if plain == "refill":
            return REFILL
        if re.fullmatch("end[-_ ]?phase", plain):
            return END_PHASE
    raise FormatError(
        f"invalid move {checks.shown(text)}; write it like '17@2,-1', 'refill' or 'end-phase'"
    )


def as_move(move: object) -> Move:
    """Return a move unchanged, or parse it if it is a string."""
    if isinstance(move, Place | SpecialMove):
        return move
    if isinstance(move, str):
        return parse_move(move)
    raise checks.wrong_type("move", "a Move or a string", move)


class _MoveCache(dict[int, Move]):
    """Maps packed moves to move objects. It is faster than `lru_cache`, and clears when full."""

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


#: Unpacks a move. The Rust extension also calls this.
move_of: Callable[[int], Move] = _MoveCache().__getitem__
