"""Position codes: short strings for links. The manual documents the bit layout."""

import base64
import re
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache

from nova_luna._engine.protocol import Cell, Layout, PlacedRow
from nova_luna._values.checks import shown
from nova_luna._values.deck import Deck
from nova_luna._values.errors import FormatError
from nova_luna._values.limits import SLOTS

VERSION = 2
MAX_LENGTH = 300
_SEAT, _DISCS, _MOON, _NOTE, _RESIGNED = 2, 7, 4, 14, 3
_DAMAGED = "the code is incomplete or mistyped"


def write(layout: Layout, discs: int, tiles: Deck) -> str:
    bits = "".join(f"{value:0{width}b}" for value, width in _fields(layout, discs, tiles))
    bits += "0" * (-len(bits) % 8)
    data = _fingerprint(tiles) + int(bits, 2).to_bytes(len(bits) // 8)
    return (
        f"{_version(layout)}{base64.urlsafe_b64encode(data + _checksum(data)).decode().rstrip('=')}"
    )


def read(code: str, tiles: Deck) -> tuple[Layout, int]:
    """Return the code's layout, and the number of discs that each player started with."""
    if len(code) > MAX_LENGTH:
        raise FormatError(f"a code can have at most {MAX_LENGTH} characters, not {len(code):,}")
    code = code.strip()
    if not re.fullmatch("[1-9][A-Za-z0-9_-]*", code):
        raise FormatError(
            f"invalid position code {shown(code)}; a code starts with a digit, "
            "and uses only A-Z a-z 0-9 - _"
        )
    if int(code[0]) > VERSION:
        raise FormatError(
            f"the code has version {code[0]}, which is newer than this release can read; "
            "check it for typos, or upgrade nova_luna"
        )
    data = b"" if len(code) % 4 == 2 else base64.urlsafe_b64decode(code[1:] + "==")
    if len(data) <= 8 or _checksum(data[:-4]) != data[-4:]:
        raise FormatError(_DAMAGED)
    if data[:4] != _fingerprint(tiles):
        raise FormatError("the code was made with a different deck; pass that deck too")
    layout, discs = _Reader(data[4:-4], list(tiles)).position(int(code[0]))
    # Each position has exactly one code, so reject a code whose padding bits are not zero.
    if write(layout, discs, tiles) != code:
        raise FormatError(_DAMAGED)
    return layout, discs


def _version(layout: Layout) -> int:
    return 2 if any(layout.handicap) or layout.resigned is not None else 1


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


@lru_cache(maxsize=8)
def _fingerprint(tiles: Deck) -> bytes:
    return _checksum("".join(f"{tile.id} {tile}\n" for tile in tiles.values()).encode())


def _walk(is_taken: Callable[[Cell], bool]) -> Iterator[Cell]:
    """Yield the cells of a display and the cells around it, breadth first from 0,0."""
    queue = [(0, 0)]
    for x, y in queue:
        yield x, y
        if is_taken((x, y)):
            queue += [
                at for at in [(x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1)] if at not in queue
            ]


def _fields(layout: Layout, discs: int, tiles: Deck) -> Iterator[tuple[int, int]]:
    """Yield each field of a code as its value and its width in bits."""
    ranks, width = {id: rank for rank, id in enumerate(tiles)}, (len(tiles) - 1).bit_length()

    def slot(id: int | None) -> tuple[int, int]:
        return (0, 1) if id is None else (1 << width | ranks[id], 1 + width)

    yield from [(len(layout.displays) - 1, _SEAT), (discs, _DISCS), (layout.moon, _MOON)]
    yield from ((player, _SEAT) for player in layout.turn_order)
    if len(layout.displays) == 1:
        yield layout.note or 0, _NOTE
    if _version(layout) == 2:
        yield from ((fewer, _DISCS) for fewer in layout.handicap)
        yield 0 if layout.resigned is None else 1 + layout.resigned, _RESIGNED
    yield from map(slot, layout.wheel)
    for rows in layout.displays:
        ids = {(x, y): id for id, x, y in rows}
        yield from (slot(ids.get(cell)) for cell in _walk(ids.__contains__))


class _Reader:
    def __init__(self, data: bytes, ids: list[int]) -> None:
        self.bits, self.left, self.ids = int.from_bytes(data), 8 * len(data), ids

    def number(self, width: int) -> int:
        self.left -= width
        if self.left < 0:
            raise FormatError(_DAMAGED)
        return self.bits >> self.left & (1 << width) - 1

    def slot(self) -> int | None:
        if not self.number(1):
            return None
        rank = self.number((len(self.ids) - 1).bit_length())
        if rank >= len(self.ids):
            raise FormatError(_DAMAGED)
        return self.ids[rank]

    def display(self) -> list[PlacedRow]:
        ids: dict[Cell, int] = {}
        for cell in _walk(ids.__contains__):
            if id := self.slot():
                ids[cell] = id
        return [(id, x, y) for (x, y), id in ids.items()]

    def position(self, version: int) -> tuple[Layout, int]:
        players = range(1 + self.number(_SEAT))
        discs, moon = self.number(_DISCS), self.number(_MOON)
        turn_order = [self.number(_SEAT) for _ in players]
        note = (self.number(_NOTE) if len(players) == 1 else 0) or None
        handicap = [self.number(_DISCS) if version == 2 else 0 for _ in players]
        seat = self.number(_RESIGNED) if version == 2 else 0
        resigned = seat - 1 if seat else None
        wheel = [self.slot() for _ in range(SLOTS)]
        displays = [self.display() for _ in players]
        return Layout(displays, wheel, moon, turn_order, note, handicap, resigned), discs
