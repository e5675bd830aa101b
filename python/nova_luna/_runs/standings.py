"""How the bots of a match did."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import astuple
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nova_luna._pickles import Recipe, recipe
from nova_luna._runs import outcomes, ratings, report
from nova_luna._runs.statistics import Tally
from nova_luna._values.errors import NovaLunaError, SetupError

#: The bounds of a sequential test, and whether it accepted the higher one.
Verdict: TypeAlias = tuple[float, float, bool | None]
#: About how many games are summed up at a time, which bounds the memory that this takes.
_CHUNK = 1 << 16


class MatchResult:
    """What :func:`match` returns. Printing it shows the standings.

    Its arrays have a row for each bot, in the order in which the bots were given.

    >>> result = nl.match(["greedy", "level-2"], 100, seed=0)
    >>> print(result)
    100 deals from each of 2 seats, seed 0
    bot      win rate      95% interval   Elo  95% interval  forfeits
    greedy     71.50%  64.10% to 77.31%     0                       0
    level-2    28.50%  22.69% to 35.90%  -159  -220 to -102         0
    """

    names: tuple[str, ...]
    """The bots' names, in the order given. No two are the same."""
    deals: int
    """The number of deals that were played. A sequential test may stop before its limit."""
    num_players: int
    """The number of seats."""
    seed: int
    """The seed of the deals."""
    forfeits: tuple[int, ...]
    """How many games each bot forfeited."""

    #: For each bot, the sums of its wins per deal, or in solo of its scores.
    _tallies: list[Tally]
    #: For each pair of bots, in how many games the first finished ahead of the second.
    _ahead: list[list[int]] | None
    #: For each pair of bots, the product of their wins on a deal, summed over the deals.
    _products: list[list[int]] | None
    #: The bot on each seat for each game of a deal, and a row of those games' outcomes per deal.
    _games: tuple[NDArray[np.int8], NDArray[np.int16]] | None
    #: How many of the games came from a log.
    _reused: int
    #: For the index of each bot that forfeited, the reason for its first forfeit.
    _reasons: dict[int, str]
    _sprt: Verdict | None

    @classmethod
    def _of(
        cls,
        names: tuple[str, ...],
        seed: int,
        seatings: Sequence[Sequence[int]],
        by_deal: NDArray[np.int16],
        *,
        reused: int,
        reasons: dict[int, str],
        sprt: Verdict | None,
    ) -> Self:
        count, seated = len(names), np.array(seatings)
        totals, forfeits = np.zeros((2, count), np.int64)
        ahead, products = np.zeros((2, count, count), np.int64)
        step = max(1, _CHUNK // len(seated))
        for start in range(0, len(by_deal), step):
            chunk = by_deal[start : start + step]
            if seated.shape[1] == 1:
                points = chunk.astype(np.float64)
            else:
                points = _count_places(chunk, seated, ahead, forfeits)
            totals += points.sum(axis=0).astype(np.int64)
            products += np.einsum("ij,ik->jk", points, points).astype(np.int64)
        sums = [(len(by_deal), int(totals[bot]), int(products[bot, bot])) for bot in range(count)]
        summed = sums, forfeits.tolist(), ahead.tolist(), products.tolist()
        reasons = {bot: reasons[bot] for bot in sorted(reasons) if forfeits[bot]}
        games = seated.astype(np.int8), by_deal
        return cls._load(names, seated.shape[1], seed, *summed, games, reused, reasons, sprt)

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
        games: tuple[NDArray[np.int8], NDArray[np.int16]] | None = None,
        reused: int = 0,
        reasons: dict[int, str] | None = None,
        sprt: Verdict | None = None,
    ) -> Self:
        """Stored pickles call this by name, with the first four arguments, seven, or all."""
        result = cls.__new__(cls)
        result.names, result.num_players, result.seed = names, num_players, seed
        result._tallies, result.deals = [Tally(*tally) for tally in sums], sums[0][0]
        result.forfeits = tuple(forfeits) or (0,) * len(names)
        if ahead is None and num_players == 2:
            # A pickle with four arguments has two bots, whose wins on each deal add up to 2.
            (_, wins, squares), (_, losses, other_squares) = sums
            ahead, mixed = [[0, wins], [losses, 0]], 2 * wins - squares
            products = [[squares, mixed], [mixed, other_squares]]
        result._ahead, result._products, result._games = ahead, products, games
        result._reused, result._reasons, result._sprt = reused, reasons or {}, sprt
        return result

    @property
    def accepted(self) -> bool | None:
        """``True`` if the sequential test decided for ``elo1``, and ``False`` if for ``elo0``.

        It is ``None`` if the deals ran out first, or if there was no test.

        >>> result = nl.match(["greedy", "level-2"], 10_000, sprt=(0, 50), seed=0)
        >>> result.accepted, result.deals
        (True, 37)
        """
        return self._sprt[2] if self._sprt else None

    def _games_per_deal(self) -> list[int]:
        """How many games each bot plays on one deal."""
        if self.num_players != 2:
            return [self.num_players] * len(self.names)
        wins = np.array(self._ahead)
        return list(((wins + wins.T).sum(axis=1) // self.deals).tolist())

    def win_rates(self) -> NDArray[np.float64]:
        """The share of its games that each bot won.

        Raises:
            SetupError: The games are solo.
        """
        if self.num_players == 1:
            raise SetupError("solo games have no winner; use mean_scores() instead")
        pairs = zip(self._tallies, self._games_per_deal(), strict=True)
        return np.array([tally.mean() / games for tally, games in pairs])

    def mean_scores(self) -> NDArray[np.float64]:
        """Each bot's mean solo score.

        Raises:
            SetupError: The games are not solo.
        """
        if self.num_players > 1:
            raise SetupError("only solo games have a score; use win_rates() instead")
        return np.array([tally.mean() for tally in self._tallies])

    def intervals(self) -> NDArray[np.float64]:
        """The 95% interval of each bot's win rate or mean score, as a row of low and high.

        The games of one deal count as one observation, because they are not independent.
        """
        if self.num_players == 1:
            return np.array([tally.interval() for tally in self._tallies])
        return np.array(list(map(Tally.rate_interval, self._tallies, self._games_per_deal())))

    def elo(self) -> NDArray[np.float64]:
        """A row for each bot: its Elo rating, and the low and high ends of a 95% interval.

        The first bot is rated 0. A bot that is 100 points above another wins 64% of their games.
        If the games set no limit on how strong or how weak a bot may be, as after a clean sweep,
        that end of the interval is infinite. Go by the other end then, rather than by the rating.

        >>> nl.match(["greedy", "level-2"], 100, seed=0).elo().round().tolist()
        [[0.0, 0.0, 0.0], [-159.0, -220.0, -102.0]]

        Raises:
            SetupError: The games did not have two seats.
        """
        if self.num_players != 2:
            raise SetupError("Elo ratings need a match with two seats; pass num_players=2")
        return ratings.elo(np.array(self._ahead), np.array(self._products), self.deals)

    def columns(self) -> dict[str, NDArray[np.int64]]:
        """Flat arrays with a row for each game, which pandas and polars accept as they are.

        ``deal`` is the number of the deal. ``bot_0``, ``bot_1`` and so on give the bot on each
        seat, and ``winner`` the bot that won, as indices into :attr:`names`. ``forfeit_0`` and so
        on are 1 where that seat forfeited. In solo, ``score`` takes the place of ``winner``.

        >>> columns = nl.match(["random", "greedy"], 2, seed=0).columns()
        >>> columns["deal"].tolist(), columns["bot_0"].tolist(), columns["winner"].tolist()
        ([0, 0, 1, 1], [0, 1, 0, 1], [1, 1, 1, 1])

        Raises:
            NovaLunaError: The result was pickled by a release before 0.3, which kept only totals.
        """
        if self._games is None:
            raise NovaLunaError(
                "this result was pickled by a release before 0.3, which kept only the totals; "
                "to get the games, resume the match from its log or play it again"
            )
        seatings, by_deal = self._games
        seated, packed = np.tile(seatings, (self.deals, 1)), by_deal.ravel()
        seats = range(self.num_players)
        columns: dict[str, NDArray[Any]] = {"deal": np.arange(self.deals).repeat(len(seatings))}
        columns |= {f"bot_{seat}": seated[:, seat] for seat in seats}
        if self.num_players == 1:
            columns |= {"score": packed, "forfeit_0": np.zeros_like(packed)}
        else:
            columns["winner"] = seated[np.arange(len(packed)), outcomes.seat_in_place(packed, 0)]
            columns |= {f"forfeit_{seat}": outcomes.has_forfeited(packed, seat) for seat in seats}
        return {name: column.astype(np.int64) for name, column in columns.items()}

    def _report(self) -> report.Report:
        is_solo = self.num_players == 1
        return report.Report(
            self.names,
            self.deals,
            self.num_players,
            self.seed,
            self.mean_scores() if is_solo else self.win_rates(),
            self.intervals(),
            self.elo() if self.num_players == 2 else None,
            self.forfeits,
            self._ahead,
            self._reused,
            self._reasons,
            self._sprt,
        )

    def __repr__(self) -> str:
        return self._report().text()

    def _repr_html_(self) -> str:
        return self._report().html()

    def __reduce__(self) -> Recipe:
        totals = [astuple(tally) for tally in self._tallies], self.forfeits, self._ahead
        more = self._products, self._games, self._reused, self._reasons, self._sprt
        return recipe("MatchResult._load", self.names, self.num_players, self.seed, *totals, *more)


def _count_places(
    by_deal: NDArray[np.int16],
    seatings: NDArray[np.int64],
    ahead: NDArray[np.int64],
    forfeits: NDArray[np.int64],
) -> NDArray[np.float64]:
    """Adds these deals to `ahead` and `forfeits`, and returns each bot's wins on each of them."""
    (games, seats), count = seatings.shape, len(forfeits)
    offsets = np.arange(games) * seats
    placed = [seatings.take(offsets + outcomes.seat_in_place(by_deal, p)) for p in range(seats)]
    for better, worse in itertools.combinations(placed, 2):
        ahead += np.bincount((better * count + worse).ravel(), None, count**2).reshape(count, count)
    for seat in range(seats):
        np.add.at(forfeits, seatings[:, seat], outcomes.has_forfeited(by_deal, seat).sum(axis=0))
    cells = np.arange(len(by_deal))[:, None] * count + placed[0]
    wins = np.bincount(cells.ravel(), None, len(by_deal) * count)
    return wins.reshape(-1, count).astype(np.float64)
