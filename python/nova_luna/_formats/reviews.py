"""The JSON format of a review. It lists the tiles that were drawn, but not the rest of the pile."""

from typing import Any, NamedTuple

from nova_luna._formats import document, records
from nova_luna._formats.document import Field, located
from nova_luna._values import checks
from nova_luna._values.errors import FormatError
from nova_luna._values.limits import MAX_MOVES, MAX_PLAYERS, SLOTS
from nova_luna._values.moves import Move, parse_move

FORMAT = "nova-luna-review"
VERSION = 1
#: An upper bound on any solo score.
MAX_POINTS = 2**16


class Entry(NamedTuple):
    """A move with its verdict."""

    line: tuple[Move, ...]
    best_line: tuple[Move, ...]
    loss: float
    drawn: list[int]
    #: Each player's luck in the draw after the move. It is empty if there was no draw.
    luck: tuple[float, ...]


class Record(NamedTuple):
    #: The JSON of the first position.
    start: str
    names: list[str] | None
    resigned: int | None
    seed: int
    moves: list[Entry]
    chances: list[tuple[float, ...]]


def write(fields: dict[str, Any]) -> str:
    return document.dump({"format": FORMAT, "version": VERSION} | fields)


def read(text: str | bytes) -> Record:
    """Fields that can be derived from others, such as labels and totals, are ignored."""
    fields = document.load(text, FORMAT, VERSION)
    players, names = fields.member("players").of(int), fields.member("names")
    with located(""):
        checks.in_range("players", players, 1, MAX_PLAYERS)
    most = MAX_POINTS if players == 1 else 1

    def row(field: Field, least: float) -> tuple[float, ...]:
        return tuple(_number(each, least, most) for each in _exactly(field, players))

    moves = [
        Entry(_line(m, "move", "line"), _line(m, "best", "best_line"), loss, [], ())
        for m in fields.member("moves").items(MAX_MOVES)
        for loss in [_number(m.member("loss"), 0, most)]
    ]
    for draw in fields.member("draws").items(MAX_MOVES):
        index, luck = draw.member("move").of(int) - 1, row(draw.member("luck"), -most)
        if index not in range(len(moves)):
            raise FormatError(f"{draw.path}.move must be the number of a move, counting from 1")
        drawn = [id.of(int) for id in draw.member("tiles").items(SLOTS)]
        moves[index] = moves[index]._replace(drawn=drawn, luck=luck)
    seed = records.read_seed(fields.member("seed"))
    if seed is None:
        raise FormatError("seed must be a string, not null")
    return Record(
        document.dump(fields.member("start").of(dict)),
        None if names.value is None else [name.of(str) for name in _exactly(names, players)],
        fields.member("resigned").optional(int),
        seed,
        moves,
        [row(each, 0) for each in _exactly(fields.member("chances"), len(moves) + 1)],
    )


def _exactly(field: Field, count: int) -> list[Field]:
    if len(field.of(list)) != count:
        raise FormatError(f"{field.path} must have a length of {count}")
    return field.items(count)


def _number(field: Field, least: float, most: float) -> float:
    if type(field.value) not in (int, float) or not least <= field.value <= most:
        raise FormatError(f"{field.path} must be a number from {least} to {most}")
    return float(field.value)


def _line(entry: Field, first: str, name: str) -> tuple[Move, ...]:
    field = entry.member(name)
    texts = [entry.member(first).of(str), *(move.of(str) for move in field.items(SLOTS + 1))]
    with located(field.path):
        move, *line = map(parse_move, texts)
    if line[:1] != [move]:
        raise FormatError(f"{field.path} must start with {move}")
    return tuple(line)
