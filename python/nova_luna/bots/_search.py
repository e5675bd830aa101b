"""The bot that searches, and rates moves."""

import random
from collections.abc import Iterable
from dataclasses import dataclass

from nova_luna._engine import backends, search
from nova_luna._game import referee, visible
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._values import checks
from nova_luna._values.errors import SetupError
from nova_luna._values.moves import Move, as_move
from nova_luna._values.reports import Rating


@dataclass(frozen=True, kw_only=True)
class Search:
    """Looks ahead from public information alone, for 1 to 4 players.

    It lets go of the GIL, and Ctrl-C stops it. Without a budget, it has a number of iterations
    that takes a few hundredths of a second, or about a tenth in solo.

    >>> game = nl.Game(seed=7)
    >>> game.play(nl.bots.Search(iterations=1000)(game, random.Random(0)))
    >>> game.play(nl.bots.Search(seconds=0.01, workers=2)(game))

    Raises:
        SetupError: A budget is not above zero, or both are given.
        BackendError: The Rust extension is missing.
    """

    __module__ = "nova_luna.bots"

    iterations: int | None = None
    """The work for each move. The same ``rng`` then gives the same move, with any ``workers``."""
    seconds: float | None = None
    """The time for each move."""
    workers: int = 1
    """The number of threads, from 1 to 1024."""

    def __post_init__(self) -> None:
        if self.iterations is not None:
            iterations = checks.in_range("iterations", self.iterations, 1, checks.MAX_SEED)
            object.__setattr__(self, "iterations", iterations)
        if self.seconds is not None:
            object.__setattr__(self, "seconds", checks.duration("seconds", self.seconds))
        if self.iterations and self.seconds:
            raise SetupError("iterations and seconds exclude each other")
        object.__setattr__(self, "workers", checks.workers(self.workers))
        backends.rust()

    @property
    def _name(self) -> str:
        if self == Search():
            return "search"
        return f"search({self.seconds:g} s)" if self.seconds else f"search({self.iterations or ''})"

    def __call__(self, game: Game | Position, rng: random.Random | None = None) -> Move:
        """Choose the first move of :meth:`analyze`."""
        return self.analyze(game, rng)[0][0]

    def analyze(
        self, game: Game | Position, rng: random.Random | None = None
    ) -> list[tuple[Move, float]]:
        """The legal moves, best first, each with its value, as :meth:`rate` gives it.

        A value estimates the mover's chance to win, or in solo minus the final score. A chance is
        0.0 or 1.0 only if it is proven.

        >>> (move, value), *others = nl.bots.Search().analyze(nl.Game(seed=7))
        >>> 0 <= value <= 1
        True

        Raises:
            IllegalMoveError: The game is over.
        """
        engine, deck = visible.checked(game)._engine, game.deck
        return search.analyze(
            engine, deck, referee.bits(rng), self.iterations, self.seconds, self.workers
        )

    def rate(
        self,
        game: Game | Position,
        rng: random.Random | None = None,
        *,
        moves: Iterable[Move | str] | None = None,
    ) -> list[Rating]:
        """A rating for every legal move, or for each of ``moves``, best first.

        Most of the budget goes to the best moves, and a poor one is valued by how far it fell
        behind them. The moves named share the whole budget, and one named twice is rated once.

        >>> game = nl.Game(seed=7)
        >>> len(nl.bots.Search().rate(game)) == len(game.legal_moves())
        True
        >>> [rating.move for rating in nl.bots.Search().rate(game, moves=["5@0,0"])]
        [Place(5, 0, 0)]

        Raises:
            IllegalMoveError: The game is over, or the rules refuse one of the moves.
            SetupError: ``moves`` is empty.
        """
        return [rating for rating, _ in self._rate_with_chances(game, rng, moves)]

    def _rate_with_chances(
        self,
        game: Game | Position,
        rng: random.Random | None,
        moves: Iterable[Move | str] | None = None,
    ) -> list[tuple[Rating, list[float]]]:
        """Each rating, with every seat's chance after its move. Solo has none of those."""
        engine = visible.checked(game)._engine.copy()
        named = engine.legal_moves() if moves is None else _named(moves)
        for move in named:
            game._require_legal(move, engine)
        budget = self.iterations, self.seconds, self.workers
        rows = search.rate(engine, game.deck, named, referee.bits(rng), *budget)
        return [
            (Rating(line[0], value, proven, line), chances) for value, proven, line, chances in rows
        ]


def _named(moves: Iterable[Move | str]) -> list[Move]:
    if isinstance(moves, str) or not isinstance(moves, Iterable):
        raise checks.wrong_type("moves", "a list of moves", moves)
    if named := [as_move(move) for move in moves]:
        return named
    raise SetupError("moves is empty; leave it out to rate every legal move")
