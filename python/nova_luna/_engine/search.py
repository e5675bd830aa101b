"""The search, which only the extension has."""

from typing import Any, Protocol, cast

from nova_luna._engine import backends
from nova_luna._engine.protocol import Engine
from nova_luna._values.deck import Deck
from nova_luna._values.errors import IllegalMoveError
from nova_luna._values.moves import Move, move_of

OVER = "the game is over, so there is no move to choose"


class Searcher(Protocol):
    def analyze(
        self, game: Any, iterations: int | None, seconds: float | None, workers: int, seed: int
    ) -> list[tuple[int, float]]: ...
    def rate(
        self,
        game: Any,
        moves: list[int],
        iterations: int | None,
        seconds: float | None,
        workers: int,
        seed: int,
    ) -> list[tuple[float, bool, list[int], list[float]]]: ...


def _extension() -> Searcher:
    return cast(Searcher, backends.rust())


def analyze(
    engine: Engine,
    deck: Deck,
    bits: int,
    iterations: int | None = None,
    seconds: float | None = None,
    workers: int = 1,
) -> list[tuple[Move, float]]:
    """The legal moves, best first, each with the search's value."""
    values = _extension().analyze(_unfinished(engine, deck), iterations, seconds, workers, bits)
    return [(move_of(packed), value) for packed, value in values]


def rate(
    engine: Engine,
    deck: Deck,
    moves: list[Move],
    bits: int,
    iterations: int | None,
    seconds: float | None,
    workers: int,
) -> list[tuple[float, bool, tuple[Move, ...], list[float]]]:
    """For each legal move named, best first: its value, proof, line, and each seat's chance."""
    position, packed = _unfinished(engine, deck), [move._packed for move in moves]
    rows = _extension().rate(position, packed, iterations, seconds, workers, bits)
    return [
        (value, proven, tuple(map(move_of, line)), chances) for value, proven, line, chances in rows
    ]


def _unfinished(engine: Engine, deck: Deck) -> Engine:
    position = backends.position_on("rust", engine.position(), deck)
    if position.is_over:
        raise IllegalMoveError(OVER)
    return position
