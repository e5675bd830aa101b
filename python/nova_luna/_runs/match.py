"""Fair matches between bots."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import astuple
from functools import partial
from typing import Self, Unpack

import numpy as np
from numpy.typing import NDArray

from nova_luna._engine.protocol import Columns
from nova_luna._game import referee
from nova_luna._game.setup import SetupArgs
from nova_luna._pickles import Recipe, recipe
from nova_luna._progress import Progress, progress_bar
from nova_luna._runs import schedule
from nova_luna._runs.run import Run
from nova_luna._runs.statistics import Tally
from nova_luna._values import checks
from nova_luna._values.errors import SetupError
from nova_luna._values.limits import MAX_GAMES
from nova_luna.bots import Bot

MAX_SOLO_BOTS = 100


class MatchResult:
    """What :func:`match` returns. It prints as a table.

    >>> result = nl.match(["greedy", "random"], 100, seed=0)
    >>> print(result)
    100 deals from each of 2 seats, seed 0
    bot     win rate  95% interval
    greedy   100.00%  95.56% to 100.00%
    random     0.00%  0.00% to 4.44%
    >>> result.names, result.deals, result.num_players, result.seed
    (('greedy', 'random'), 100, 2, 0)
    """

    names: tuple[str, ...]
    """The bots' names, in the order given."""
    deals: int
    """The number of deals."""
    num_players: int
    """The number of seats, and so of the games that each bot played on each deal."""
    seed: int
    """The seed of the deals."""

    #: For each bot, its wins on each deal, or in solo its score.
    _tallies: list[Tally]

    @classmethod
    def _load(
        cls, names: tuple[str, ...], num_players: int, seed: int, sums: list[tuple[int, int, int]]
    ) -> Self:
        """Stored pickles call this by name, with these arguments."""
        result = cls.__new__(cls)
        result.names, result.num_players, result.seed = names, num_players, seed
        result._tallies, result.deals = [Tally(*tally) for tally in sums], sums[0][0]
        return result

    def win_rates(self) -> NDArray[np.float64]:
        """The share of the games that each bot won.

        >>> result = nl.match(["greedy", "random"], 100, seed=0)
        >>> result.win_rates().tolist()
        [1.0, 0.0]

        Raises:
            SetupError: The games are solo.
        """
        if self.num_players == 1:
            raise SetupError("solo games have no winner; look at mean_scores()")
        return np.array([tally.mean() / self.num_players for tally in self._tallies])

    def mean_scores(self) -> NDArray[np.float64]:
        """Each bot's mean solo score.

        >>> nl.match(["greedy", "random"], 100, num_players=1, seed=0).mean_scores().shape
        (2,)

        Raises:
            SetupError: The games are not solo.
        """
        if self.num_players > 1:
            raise SetupError("only solo games have a score; look at win_rates()")
        return np.array([tally.mean() for tally in self._tallies])

    def intervals(self) -> NDArray[np.float64]:
        """A row of low and high for each bot: the 95% interval of its win rate or mean score.

        The games of one deal count as one observation, since they are not independent.

        >>> nl.match(["greedy", "random"], 100, seed=0).intervals().round(2).tolist()
        [[0.96, 1.0], [0.0, 0.04]]
        """
        if self.num_players == 1:
            return np.array([tally.interval() for tally in self._tallies])
        return np.array([tally.rate_interval(self.num_players) for tally in self._tallies])

    def __repr__(self) -> str:
        if self.num_players == 1:
            title, column, form = f"{self.deals:,} solo deals", "mean score", ".1f"
            means = self.mean_scores()
        else:
            title = f"{self.deals:,} deals from each of {self.num_players} seats"
            column, form, means = "win rate", ".2%", self.win_rates()
        width = max(map(len, ("bot", *self.names)))
        lines = [f"{title}, seed {self.seed}", f"{'bot':{width}}  {column}  95% interval"]
        for name, mean, (low, high) in zip(self.names, means, self.intervals(), strict=True):
            lines.append(
                f"{name:{width}}  {mean:{len(column)}{form}}  {low:{form}} to {high:{form}}"
            )
        return "\n".join(lines)

    def __reduce__(self) -> Recipe:
        sums = [astuple(tally) for tally in self._tallies]
        return recipe("MatchResult._load", self.names, self.num_players, self.seed, sums)


def match(
    bots: Iterable[Bot | str],
    deals: int,
    *,
    num_players: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress = False,
    **setup: Unpack[SetupArgs],
) -> MatchResult:
    """Play each deal once for every rotation of the seats, so that luck cancels out.

    The deals are those of :func:`simulate` with the same seed, and errors of bots come out as they
    do there.

    >>> nl.match(["greedy", "random", "random"], 100, seed=0).win_rates().argmax().item()
    0

    Args:
        bots: A bot for each seat. One bot plays solo.
        deals: How many deals to play.
        num_players: Give 1 to have each of several bots play the same deals solo.
        seed: As for :func:`simulate`.
        workers: As for :func:`simulate`.
        executor: As for :func:`simulate`.
        progress: Whether to show a progress bar, or a ``function(done, total)`` to call instead.
        **setup: ``discs``, ``first_game``, ``handicap``, ``deck`` and ``backend``, as for
            :class:`Game`.

    Raises:
        SetupError: An argument is out of range, or the bots do not fill the seats.
        IllegalMoveError: A bot played an illegal move.
    """
    listed = [referee.checked(bot) for bot in checks.ordered_items("bots", bots, MAX_SOLO_BOTS)]
    seats = len(listed) if num_players is None else checks.integer("num_players", num_players)
    checks.in_range("the number of bots", len(listed), 1, MAX_SOLO_BOTS if seats == 1 else 4)
    if seats not in (1, len(listed)):
        raise SetupError(f"num_players must be 1, or the number of bots, which is {len(listed)}")
    deals, seed = (
        checks.in_range("deals", deals, 1, MAX_GAMES // len(listed)),
        checks.seed_or_random(seed),
    )

    points = np.zeros((len(listed), deals), np.int16)

    def collect(seated: list[int], numbers: range, columns: Columns) -> None:
        for seat, bot in enumerate(seated):
            gained = columns["score"] if seats == 1 else columns["winner"] == seat
            points[bot, numbers.start : numbers.stop] += gained
        advance(len(numbers))

    with progress_bar(len(listed) * deals, progress) as advance:
        for rotation in range(len(listed)):
            seated = [(rotation + seat) % len(listed) for seat in range(seats)]
            run = Run.of(seats, [listed[bot] for bot in seated], seed, setup)
            schedule.play(run, range(deals), partial(collect, seated), workers, executor)
    sums = [astuple(Tally().add(row)) for row in points]
    return MatchResult._load(tuple(map(referee.name, listed)), seats, seed, sums)
