"""Means and ratings with their 95% confidence intervals, in constant memory."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Z = 1.959964
#: Elo points for each factor of e in the odds.
_ELO = 400 / math.log(10)


@dataclass
class Tally:
    """The sums of a sample of integers. They are exact, so the order of chunks cannot matter."""

    count: int = 0
    total: int = 0
    squares: int = 0

    def add(self, values: NDArray[Any]) -> Self:
        wide = values.astype(np.int64)
        self.count += len(wide)
        self.total += int(wide.sum())
        self.squares += int(wide @ wide)
        return self

    def mean(self) -> float:
        return self.total / self.count

    def interval(self) -> tuple[float, float]:
        """Student's interval for the mean. One value tells nothing of the spread."""
        if self.count < 2:
            return -math.inf, math.inf
        spread = (self.count * self.squares - self.total**2) / (self.count * (self.count - 1))
        margin = _student(self.count - 1) * math.sqrt(spread / self.count)
        return self.mean() - margin, self.mean() + margin

    def rate_interval(self, out_of: int = 1) -> tuple[float, float]:
        """The interval for a rate, where each value counts the wins in `out_of` related games.

        As Agresti and Coull do, it adds about two clean wins and two clean losses, which keeps it
        honest near 0 and 1. It takes the spread from the values, so it respects their pairing.
        """
        count = self.count + Z**2
        rate = (self.total / out_of + Z**2 / 2) / count
        spread = (self.squares / out_of**2 + Z**2 / 2) / count - rate**2
        margin = Z * math.sqrt(spread / count)
        return max(0.0, rate - margin), min(1.0, rate + margin)


def elo(wins: NDArray[Any], products: NDArray[Any], deals: int) -> NDArray[np.float64]:
    """A Bradley-Terry fit: each bot's rating above the first, with the ends of its interval.

    `wins[i, j]` counts the wins of bot i against bot j. `products[i, j]` sums, over the deals, the
    product of the two bots' wins on that deal.
    """
    count = len(wins)
    # Half a win and half a loss for each bot keep a clean sweep finite.
    prior = (1 - np.eye(count)) / (2 * count - 2)
    games, strengths = wins + wins.T + 2 * prior, np.zeros(count)
    for _ in range(100):  # Newton's method, which needs about ten rounds.
        chances = 1 / (1 + np.exp(strengths - strengths[:, None]))
        information = _laplacian(games * chances * chances.T)
        inverse = np.pad(np.linalg.inv(information[1:, 1:]), (1, 0))
        step = inverse @ (wins + prior - games * chances).sum(axis=1)
        strengths += step
        if np.abs(step).max() < 1e-9:
            break
    # The spread of the wins is measured between deals, whose games share their luck. Few deals
    # tell little of it, so it is averaged with that of two deals of independent games.
    totals = wins.sum(axis=1).astype(np.float64)
    scatter = products - np.outer(totals, totals) / deals
    spread = (deals * scatter + 2 * information) / (deals + 1) + _laplacian(prior)
    margins = _student(deals + 1) * np.sqrt(np.diag(inverse @ spread @ inverse))
    return np.column_stack([strengths, strengths - margins, strengths + margins]) * _ELO


def _laplacian(weights: NDArray[np.float64]) -> NDArray[np.float64]:
    degrees: NDArray[np.float64] = np.diag(weights.sum(axis=1))
    return degrees - weights


def _student(freedom: int) -> float:
    """The 97.5% quantile of Student's t: from a table, and then by Fisher's expansion."""
    if freedom <= 4:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    return Z + 2.3723 / freedom + 2.8225 / freedom**2 + 2.5558 / freedom**3
