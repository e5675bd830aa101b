"""How the bots of a match have done."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Self

import numpy as np
from numpy.typing import NDArray

from nova_luna._pickles import Recipe, recipe
from nova_luna._render import rows
from nova_luna._runs import statistics
from nova_luna._runs.statistics import Tally
from nova_luna._values.errors import SetupError
from nova_luna._values.words import counted


class MatchResult:
    """What :func:`match` returns. It prints as the standings, and its arrays have a row for each
    bot in the order given.

    >>> result = nl.match(["greedy", "level-2"], 100, seed=0)
    >>> print(result)
    100 deals from each of 2 seats, seed 0
    bot      win rate      95% interval   Elo  95% interval  forfeits
    greedy     71.50%  64.10% to 77.31%     0                       0
    level-2    28.50%  22.69% to 35.90%  -159  -215 to -102         0
    """

    names: tuple[str, ...]
    """The bots' names, in the order given. No two are equal."""
    deals: int
    """The number of deals."""
    num_players: int
    """The number of seats."""
    seed: int
    """The seed of the deals."""
    forfeits: tuple[int, ...]
    """How many games each bot forfeited."""

    #: For each bot, its wins on each deal, or in solo its score.
    _tallies: list[Tally]
    #: For each two bots, in how many games the first finished ahead of the second.
    _ahead: list[list[int]] | None
    #: For each two bots, the sum over the deals of the product of their wins.
    _products: list[list[int]] | None

    @classmethod
    def _of(
        cls,
        names: tuple[str, ...],
        seed: int,
        seatings: Sequence[Sequence[int]],
        outcomes: NDArray[np.int16],
    ) -> Self:
        """`outcomes` has a row for each deal, with a `tournament.outcome` for each seating."""
        count, seats, deals = len(names), len(seatings[0]), np.arange(len(outcomes))
        points = np.zeros((count, len(deals)), np.int64)
        ahead, forfeits = np.zeros((count, count), np.int64), np.zeros(count, np.int64)
        for seating, games in zip(seatings, outcomes.swapaxes(0, 1), strict=True):
            if seats == 1:
                points[seating[0]] = games[:, 0]
                continue
            ranked = np.array(seating)[games[:, :seats]]
            points[ranked[:, 0], deals] += 1
            np.add.at(forfeits, ranked[:, -1], games[:, seats])
            for better, worse in zip(*np.triu_indices(seats, 1), strict=True):
                np.add.at(ahead, (ranked[:, better], ranked[:, worse]), 1)
        sums, products = [astuple(Tally().add(row)) for row in points], points @ points.T
        return cls._load(
            names, seats, seed, sums, forfeits.tolist(), ahead.tolist(), products.tolist()
        )

    @classmethod
    def _load(
        cls,
        names: tuple[str, ...],
        num_players: int,
        seed: int,
        sums: list[tuple[int, int, int]],
        forfeits: Sequence[int] = (),
        ahead: list[list[int]] | None = None,
        products: list[list[int]] | None = None,
    ) -> Self:
        """Stored pickles call this by name, with the first four arguments or with all."""
        result = cls.__new__(cls)
        result.names, result.num_players, result.seed = names, num_players, seed
        result._tallies, result.deals = [Tally(*tally) for tally in sums], sums[0][0]
        result.forfeits = tuple(forfeits) or (0,) * len(names)
        if ahead is None and num_players == 2:
            # Such a pickle has two bots, whose wins on each deal add up to 2.
            (_, wins, squares), (_, losses, other_squares) = sums
            ahead, mixed = [[0, wins], [losses, 0]], 2 * wins - squares
            products = [[squares, mixed], [mixed, other_squares]]
        result._ahead, result._products = ahead, products
        return result

    @property
    def _games_a_deal(self) -> int:
        """How many games each bot plays on one deal."""
        return 2 * (len(self.names) - 1) if self.num_players == 2 else self.num_players

    def win_rates(self) -> NDArray[np.float64]:
        """The share of its games that each bot won.

        Raises:
            SetupError: The games are solo.
        """
        if self.num_players == 1:
            raise SetupError("solo games have no winner; look at mean_scores()")
        return np.array([tally.mean() / self._games_a_deal for tally in self._tallies])

    def mean_scores(self) -> NDArray[np.float64]:
        """Each bot's mean solo score.

        Raises:
            SetupError: The games are not solo.
        """
        if self.num_players > 1:
            raise SetupError("only solo games have a score; look at win_rates()")
        return np.array([tally.mean() for tally in self._tallies])

    def intervals(self) -> NDArray[np.float64]:
        """A row of low and high for each bot: the 95% interval of its win rate or mean score.

        The games of one deal count as one observation, since they are not independent.
        """
        if self.num_players == 1:
            return np.array([tally.interval() for tally in self._tallies])
        return np.array([tally.rate_interval(self._games_a_deal) for tally in self._tallies])

    def elo(self) -> NDArray[np.float64]:
        """A row for each bot: its Elo rating, and the low and high of a 95% interval.

        The first bot has 0, and a bot that is 100 above another wins 64% of their games. All
        numbers are finite, also after a clean sweep.

        >>> nl.match(["greedy", "level-2"], 100, seed=0).elo().round().tolist()
        [[0.0, 0.0, 0.0], [-159.0, -215.0, -102.0]]

        Raises:
            SetupError: The games did not have two seats.
        """
        if self.num_players != 2:
            raise SetupError("ratings need a match of two seats; give num_players=2")
        return statistics.elo(np.array(self._ahead), np.array(self._products), self.deals)

    def _title(self) -> str:
        if self.num_players == 1:
            return f"{counted(self.deals, 'solo deal')}, seed {self.seed}"
        who = " for each pair" if len(self.names) > self.num_players > 1 else ""
        deals = counted(self.deals, "deal")
        return f"{deals} from each of {self.num_players} seats{who}, seed {self.seed}"

    def _tables(self) -> list[list[list[str]]]:
        """The standings, best first, and for three or more bots who beat whom."""
        is_solo = self.num_players == 1
        means, form = (self.mean_scores(), ".1f") if is_solo else (self.win_rates(), ".2%")
        order = np.argsort(means if is_solo else -means, kind="stable").tolist()
        columns = [
            ("bot", self.names),
            ("mean score" if is_solo else "win rate", [f"{mean:{form}}" for mean in means]),
            ("95% interval", [f"{low:{form}} to {high:{form}}" for low, high in self.intervals()]),
        ]
        if self.num_players == 2:
            ratings = self.elo()
            spans = [f"{low:+z.0f} to {high:+z.0f}" for _, low, high in ratings[1:]]
            columns.append(("Elo", ["0", *(f"{rating:+z.0f}" for rating in ratings[1:, 0])]))
            columns.append(("95% interval", ["", *spans]))
        if not is_solo:
            columns.append(("forfeits", [f"{count:,}" for count in self.forfeits]))
        standings = [[heading for heading, _ in columns]]
        standings += [[cells[bot] for _, cells in columns] for bot in order]
        if is_solo or len(order) < 3 or not (ahead := self._ahead):
            return [standings]
        crosstable = [
            [
                "wins against" if self.num_players == 2 else "finished ahead of",
                *(str(place + 1) for place in range(len(order))),
            ]
        ]
        for place, bot in enumerate(order, 1):
            counts = ["" if other == bot else f"{ahead[bot][other]:,}" for other in order]
            crosstable.append([f"{place} {self.names[bot]}", *counts])
        return [standings, crosstable]

    def __repr__(self) -> str:
        return "\n".join([self._title(), "\n\n".join(map(rows.as_text, self._tables()))])

    def _repr_html_(self) -> str:
        return f"<p>{self._title()}</p>" + "".join(map(rows.as_html, self._tables()))

    def __reduce__(self) -> Recipe:
        sums = [astuple(tally) for tally in self._tallies]
        more = self.forfeits, self._ahead, self._products
        return recipe("MatchResult._load", self.names, self.num_players, self.seed, sums, *more)
