"""Calls into the search, which exists only in the Rust extension."""

from typing import Any, Protocol, TypeAlias, cast

from nova_luna._engine import backends
from nova_luna._engine.protocol import Engine
from nova_luna._values.deck import Deck
from nova_luna._values.errors import IllegalMoveError
from nova_luna._values.moves import Move, move_of
from nova_luna._values.reports import Rating

#: Ratings, each with every player's chance to win after the move. In solo that list is empty.
Rows: TypeAlias = list[tuple[Rating, list[float]]]

OVER = "the game is over, so there is no move to choose"


class Searcher(Protocol):
    DEFAULT_ITERATIONS: int

    def analyze(
        self, game: Any, iterations: int | None, seconds: float | None, workers: int, seed: int
    ) -> list[tuple[int, float]]: ...
    def rate(
        self,
        game: Any,
        moves: list[int] | None,
        iterations: int | None,
        seconds: float | None,
        workers: int,
        seed: int,
    ) -> list[tuple[float, bool, tuple[Move, ...], list[float]]]: ...


def _extension() -> Searcher:
    return cast(Searcher, backends.rust())


def default_iterations() -> int:
    return _extension().DEFAULT_ITERATIONS


def analyze(
    engine: Engine,
    deck: Deck,
    bits: int,
    iterations: int | None = None,
    seconds: float | None = None,
    workers: int = 1,
) -> list[tuple[Move, float]]:
    """The legal moves, best first, each with the search's value."""
    values = _extension().analyze(unfinished(engine, deck), iterations, seconds, workers, bits)
    return [(move_of(packed), value) for packed, value in values]


def rate(
    position: Engine,
    moves: list[Move] | None,
    bits: int,
    workers: int,
    iterations: int | None,
    seconds: float | None,
) -> Rows:
    """Rate the given legal moves, or all of them, best first. `position` is from `unfinished`."""
    packed = None if moves is None else [move._packed for move in moves]
    rows = _extension().rate(position, packed, iterations, seconds, workers, bits)
    return [
        (Rating(line[0], value, proven, line), chances) for value, proven, line, chances in rows
    ]


def unfinished(engine: Engine, deck: Deck) -> Engine:
    """The engine's position on the Rust backend. Raises if the game is over."""
    position = backends.position_on("rust", engine.position(), deck)
    if position.is_over:
        raise IllegalMoveError(OVER)
    return position
