"""The built-in bots.

A bot is any callable ``(game, rng) -> Move``. Wherever one is asked for, the names ``"random"``,
``"greedy"`` and ``"search"`` stand for these classes with their defaults, and ``"level-3"`` for
``Level(3)``. Which move they choose may change between releases; deals never do.
"""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from nova_luna._engine import backends, bots, levels
from nova_luna._engine.moves import Move, as_move
from nova_luna._model import visible
from nova_luna._model.game import Game
from nova_luna._model.position import Position
from nova_luna._model.rating import Rating
from nova_luna._support import checks
from nova_luna._support.errors import SetupError

__all__ = ["Bot", "Greedy", "Level", "Random", "Search"]

Bot: TypeAlias = Callable[[Game, random.Random], Move]


@dataclass(frozen=True)
class Random:
    """Plays every legal move with equal chance.

    >>> game = nl.Game(seed=7)
    >>> game.is_legal(nl.bots.Random()(game))
    True
    """

    _name = "random"

    def __call__(self, game: Game | Position, rng: random.Random | None = None) -> Move:
        """Choose a move, with one ``rng.getrandbits(64)``.

        Raises:
            IllegalMoveError: The game is over.
        """
        return _choose(self._name, game, rng)


@dataclass(frozen=True)
class Greedy:
    """Completes the most tasks, then pays the lowest cost, then picks at random.

    It never refills by choice, and ends the solo phase as soon as it may.

    >>> nl.bots.Greedy()(nl.Game(pile=[17, 1, 34]))
    Place(1, 0, 0)
    """

    _name = "greedy"

    def __call__(self, game: Game | Position, rng: random.Random | None = None) -> Move:
        """Choose a move, with one ``rng.getrandbits(64)``.

        Raises:
            IllegalMoveError: The game is over.
        """
        return _choose(self._name, game, rng)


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
        engine, deck = visible.checked(game)._engine, game._deck._rows
        return bots.analyze(engine, deck, _bits(rng), self.iterations, self.seconds, self.workers)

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
        engine = visible.checked(game)._steady_engine()
        named = engine.legal_moves() if moves is None else _named(moves)
        for move in named:
            game._require_legal(move, engine)
        budget = self.iterations, self.seconds, self.workers
        rows = bots.rate(engine, game._deck._rows, named, _bits(rng), *budget)
        return [
            (Rating(line[0], value, proven, line), chances) for value, proven, line, chances in rows
        ]


@dataclass(frozen=True)
class Level:
    """An opponent for people: from level 1, which a beginner beats, to 10, which is ``Search()``.

    Each level wins about three games in four against the one below. Levels 1 to 3 need no Rust.

    >>> game = nl.Game(seed=7)
    >>> game.play(nl.bots.Level(n=2)(game))

    Raises:
        SetupError: The level is not from 1 to 10.
        BackendError: The level needs the Rust extension, which is missing.
    """

    n: int
    """From 1 to 10."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "n", checks.in_range("the level", self.n, 1, len(levels.LEVELS)))
        if bots.searches(self._name):
            backends.rust()

    @property
    def _name(self) -> str:
        return levels.name(self.n)

    def __call__(self, game: Game | Position, rng: random.Random | None = None) -> Move:
        """Choose a move, with one ``rng.getrandbits(64)``.

        Raises:
            IllegalMoveError: The game is over.
        """
        return _choose(self._name, game, rng)


def _named(moves: Iterable[Move | str]) -> list[Move]:
    if isinstance(moves, str) or not isinstance(moves, Iterable):
        raise checks.wrong_type("moves", "a list of moves", moves)
    if named := [as_move(move) for move in moves]:
        return named
    raise SetupError("moves is empty; leave it out to rate every legal move")


def _bits(rng: random.Random | None) -> int:
    if rng is None:
        return checks.seed_or_random(None)
    return checks.instance("rng", rng, random.Random).getrandbits(64)


def _choose(name: str, game: Game | Position, rng: random.Random | None) -> Move:
    return bots.choose(name, visible.checked(game)._engine, game._deck._rows, _bits(rng))
