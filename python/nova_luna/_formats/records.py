"""The JSON of a saved game."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic

from nova_luna import _checks, _setup
from nova_luna._deck import Deck
from nova_luna._errors import FormatError
from nova_luna._formats import positions, tiles
from nova_luna._formats.document import Field, blame
from nova_luna._formats.positions import P
from nova_luna._moves import Move, parse_move
from nova_luna._tiles import MAX_TILES

FORMAT = "nova-luna-game"
VERSION = 1


@dataclass
class Record(Generic[P]):
    num_players: int
    discs: int
    deck: Deck
    #: The position that the game began from, if it did not begin with a deal.
    start: P | None
    seed: int | None
    #: Every tile that `start` does not show, in the order of drawing.
    pile: list[int]
    moves: list[Move]


def write(record: Record[P]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "num_players": record.num_players,
        "discs": record.discs,
        "deck": tiles.write_briefly(record.deck),
        "start": record.start and positions.write_layout(record.start),
        # JavaScript would round a number of 64 bits.
        "seed": None if record.seed is None else str(record.seed),
        "pile": record.pile,
        "moves": [str(move) for move in record.moves],
    }


def read(fields: Field, make_position: Callable[..., P]) -> Record[P]:
    num_players, discs = fields.member("num_players").of(int), fields.member("discs").of(int)
    with blame(""):
        _checks.in_range("num_players", num_players, 1, _setup.MAX_PLAYERS)
        _setup.count_discs(num_players, discs)
    deck, start = tiles.read(fields.member("deck")), None
    if fields.member("start").value is not None:
        start = positions.read_layout(fields.member("start"), deck, discs, make_position)
        if start.num_players != num_players:
            raise FormatError(f"start must have {num_players} displays, one for each player")
    pile = [id.of(int) for id in fields.member("pile").items(MAX_TILES)]
    size = start.pile_size if start else len(deck)
    if len(pile) != size:
        raise FormatError(f"pile must list all {size} tiles, not {len(pile)}")
    moves = [_read_move(move) for move in fields.member("moves").items(2 * MAX_TILES)]
    return Record(num_players, discs, deck, start, _read_seed(fields.member("seed")), pile, moves)


def _read_move(field: Field) -> Move:
    text = field.of(str)
    with blame(field.path):
        return parse_move(text)


def _read_seed(field: Field) -> int | None:
    digits = field.optional(str)
    if digits is None:
        return None
    if not re.fullmatch("[0-9]{1,20}", digits) or int(digits) > _checks.MAX_SEED:
        raise FormatError(f"seed must spell a number from 0 to {_checks.MAX_SEED}")
    return int(digits)
