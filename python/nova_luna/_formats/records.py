"""The JSON format of a saved game."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from nova_luna._engine.protocol import Layout
from nova_luna._formats import document, files, metadata, positions
from nova_luna._formats.document import Field, located
from nova_luna._values import checks
from nova_luna._values.deck import Deck
from nova_luna._values.errors import FormatError, SetupError
from nova_luna._values.limits import MAX_PLAYERS, MAX_TILES
from nova_luna._values.moves import Move, parse_move

FORMAT = "nova-luna-game"
VERSION = 2


class Record(NamedTuple):
    num_players: int
    discs: int
    handicap: Sequence[int]
    deck: Deck
    #: The position that the game started from, or None if it started with a new deal.
    start: Layout | None
    seed: int | None
    #: Every tile that is not visible in `start`, in the order it is drawn.
    pile: list[int]
    moves: list[Move]
    resigned: int | None
    metadata: dict[str, Any]
    #: Fields that this release does not know, including a `metadata` that is not an object.
    unknown: dict[str, Any]


def write(record: Record) -> str:
    metadata.check(record.metadata)
    own = {"metadata": record.metadata} if record.metadata else {}
    fields = _fields(record)
    others = {name: value for name, value in record.unknown.items() if name not in fields}
    text = document.dump(fields | others | own)
    # Allow for the newline that `Game.save` adds.
    if len(text) + 1 > files.MAX_SIZE:
        raise SetupError("the metadata puts the saved game over the limit of 1 MB")
    return text


def _fields(record: Record) -> dict[str, Any]:
    return {
        "format": FORMAT,
        **positions.write_version(record.handicap, record.resigned),
        "num_players": record.num_players,
        "discs": record.discs,
        "deck": positions.write_deck(record.deck),
        "start": record.start and positions.write_layout(record.start),
        # JavaScript would round a number of 64 bits.
        "seed": None if record.seed is None else str(record.seed),
        "pile": record.pile,
        "moves": [str(move) for move in record.moves],
    }


def read(text: str | bytes) -> Record:
    fields = document.load(text, FORMAT, VERSION)
    num_players, discs = fields.member("num_players").of(int), fields.member("discs").of(int)
    with located(""):
        checks.in_range("num_players", num_players, 1, MAX_PLAYERS)
    deck, start = positions.read_deck(fields.member("deck")), None
    handicap, resigned = positions.read_version(fields, num_players)
    if fields.member("start").value is not None:
        start = positions.read_layout(fields.member("start"), deck, handicap, None)
        if len(start.displays) != num_players:
            raise FormatError(f"start must have {num_players} displays, one for each player")
    pile = [id.of(int) for id in fields.member("pile").items(MAX_TILES)]
    moves = [_read_move(move) for move in fields.member("moves").items(2 * MAX_TILES)]
    seed = read_seed(fields.member("seed"))
    record = Record(num_players, discs, handicap, deck, start, seed, pile, moves, resigned, {}, {})
    known = _fields(record)
    for name, value in fields.value.items():
        if name not in known:
            with located(""):
                metadata.check(value, name if name.isidentifier() else checks.shown(name))
            record.unknown[name] = value
    if isinstance(record.unknown.get("metadata"), dict):
        record.metadata.update(record.unknown.pop("metadata"))
    return record


def check_pile(record: Record, size: int) -> None:
    if len(record.pile) != size:
        raise FormatError(f"pile must list all {size} tiles, not {len(record.pile)}")


def _read_move(field: Field) -> Move:
    text = field.of(str)
    with located(field.path):
        return parse_move(text)


def read_seed(field: Field) -> int | None:
    digits = field.optional(str)
    if digits is None:
        return None
    if not re.fullmatch("[0-9]{1,20}", digits) or int(digits) > checks.MAX_SEED:
        raise FormatError(f"seed must be a string of digits, from 0 to {checks.MAX_SEED}")
    return int(digits)
