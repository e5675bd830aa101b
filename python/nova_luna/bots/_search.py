"""The bot that searches, and rates moves."""

from __future__ import annotations

import functools
import itertools
import random
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from typing import TypeAlias

from nova_luna._engine import backends, cancellation, search
from nova_luna._engine.bots import cores
from nova_luna._engine.protocol import Kind
from nova_luna._game import referee, visible
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._values import checks
from nova_luna._values.errors import SetupError
from nova_luna._values.moves import Move, as_move
from nova_luna._values.reports import Rating
from nova_luna.bots._simple import BuiltIn

#: Each search of `deepen` has this many times the budget of the one before.
GROWTH = 4
#: The smallest budget of its first search, in iterations and in seconds.
FIRST_ITERATIONS, FIRST_SECONDS = 16, 0.0005

#: Rates some moves of one position, given the iterations or the seconds.
Rater: TypeAlias = Callable[[int | None, float | None], search.Rows]


@dataclass(frozen=True, kw_only=True)
class Search(BuiltIn):
    """Looks ahead using only public information, for 1 to 4 players.

    It releases the GIL, and Ctrl-C stops it. The default budget is a fixed number of iterations,
    which takes a few hundredths of a second, or about a tenth in solo.

    >>> game = nl.Game(seed=7)
    >>> game.play(nl.bots.Search(iterations=1000)(game, random.Random(0)))
    >>> game.play(nl.bots.Search(seconds=0.01, workers=2)(game))

    Args:
        iterations: The amount of work for each move. The same ``rng`` then gives the same move,
            however many ``workers`` there are.
        seconds: The time for each move.
        workers: The number of threads, from 1 to 1024, or ``None`` for one on every core.

    Raises:
        SetupError: A budget is not above zero, or both are given.
        BackendError: The Rust extension is missing.
    """

    __module__ = "nova_luna.bots"

    iterations: int | None = None
    seconds: float | None = None
    workers: int | None = 1

    def __post_init__(self) -> None:
        if self.iterations is not None:
            iterations = checks.in_range("iterations", self.iterations, 1, checks.MAX_SEED)
            object.__setattr__(self, "iterations", iterations)
        if self.seconds is not None:
            object.__setattr__(self, "seconds", checks.duration("seconds", self.seconds))
        if self.iterations and self.seconds:
            raise SetupError("give either iterations or seconds, not both")
        if self.workers is not None:
            object.__setattr__(self, "workers", checks.workers(self.workers))
        backends.rust()

    @property
    def _name(self) -> str:
        changed = (each.name for each in fields(self) if getattr(self, each.name) != each.default)
        settings = ", ".join(f"{name}={getattr(self, name)}" for name in changed)
        return f"search({settings})" if settings else "search"

    @property
    def _threads(self) -> int:
        return self.workers or cores()

    @property
    def _kind(self) -> Kind:
        return self.iterations, self.seconds, self._threads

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
            engine, deck, referee.bits(rng), self.iterations, self.seconds, self._threads
        )

    def rate(
        self,
        game: Game | Position,
        rng: random.Random | None = None,
        *,
        moves: Iterable[Move | str] | None = None,
        stop: threading.Event | None = None,
    ) -> list[Rating]:
        """A rating for every legal move, or for each of ``moves``, best first.

        The search spends little time on poor moves, so their values are rough. To rate one
        accurately, name it in ``moves``.

        >>> [rating.move for rating in nl.bots.Search().rate(nl.Game(seed=7), moves=["5@0,0"])]
        [Place(5, 0, 0)]

        Args:
            moves: The moves to rate, which share the whole budget. Repeats are ignored.
            stop: Setting this event makes the search return the ratings that it has so far, for
                every move. The search then works in steps, like :meth:`deepen`.

        Raises:
            IllegalMoveError: The game is over, or one of the moves is illegal.
            SetupError: ``moves`` is empty.
        """
        rater = self._rater(game, rng, moves)
        if checked_stop(stop) is None:
            return [rating for rating, _ in rater(self.iterations, self.seconds)]
        *_, last = self._steps(rater, stop)
        return last

    def deepen(
        self,
        game: Game | Position,
        rng: random.Random | None = None,
        *,
        stop: threading.Event | None = None,
    ) -> Iterator[list[Rating]]:
        """Yield ever better lists of ratings, as from :meth:`rate`, until the budget is spent.

        The first comes at once, and each later one takes about four times as long. With a budget
        in iterations, the last is what :meth:`rate` returns. Later changes to the game have no
        effect on them.

        >>> for ratings in nl.bots.Search(iterations=1000).deepen(nl.Game(seed=7)):
        ...     print(len(ratings), "moves rated")
        3 moves rated
        3 moves rated
        3 moves rated

        Args:
            stop: Setting this event ends the iterator, even in the middle of a search.

        Raises:
            IllegalMoveError: The game is over.
        """
        steps = self._steps(self._rater(game, rng), checked_stop(stop))
        return itertools.takewhile(lambda _: stop is None or not stop.is_set(), steps)

    def _rater(
        self,
        game: Game | Position,
        rng: random.Random | None,
        moves: Iterable[Move | str] | None = None,
    ) -> Rater:
        engine, deck = visible.checked(game)._engine.copy(), game.deck
        named = None if moves is None else _named(moves)
        for move in named or ():
            game._require_legal(move, engine)
        position, bits = search.unfinished(engine, deck), referee.bits(rng)
        return functools.partial(search.rate, position, named, bits, self._threads)

    def _steps(self, rater: Rater, stop: threading.Event | None) -> Iterator[list[Rating]]:
        """Ever longer searches. The first is so short that `stop` does not apply to it."""
        budgets = [self.seconds or self.iterations or search.default_iterations()]
        while budgets[0] >= GROWTH * (FIRST_SECONDS if self.seconds else FIRST_ITERATIONS):
            budgets.insert(0, budgets[0] / GROWTH if self.seconds else budgets[0] // GROWTH)
        spent = 0.0
        for step, budget in enumerate(budgets):
            if self.seconds and spent >= budget:
                continue
            started, rows = time.perf_counter(), None
            with cancellation.until(stop if step else None):
                cancellation.check()
                rows = rater(None, budget - spent) if self.seconds else rater(int(budget), None)
            if rows is None:
                return
            spent += time.perf_counter() - started
            yield [rating for rating, _ in rows]


def checked_stop(stop: threading.Event | None) -> threading.Event | None:
    """An event from `multiprocessing` or `asyncio` works too."""
    if stop is not None and not hasattr(stop, "is_set"):
        raise checks.wrong_type("stop", "a threading.Event", stop)
    return stop


def _named(moves: Iterable[Move | str]) -> list[Move]:
    if isinstance(moves, str) or not isinstance(moves, Iterable):
        raise checks.wrong_type("moves", "a list of moves", moves)
    if named := [as_move(move) for move in moves]:
        return named
    raise SetupError("moves is empty; leave it out to rate every legal move")
