"""Means and rates with their 95% confidence intervals, in constant memory."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Z = 1.959964


@dataclass
class Tally:
    """The sums of a sample of integers. They are exact, so the order of adding does not matter."""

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
        """Student's interval for the mean. A single value says nothing about the spread."""
        if self.count < 2:
            return -math.inf, math.inf
        spread = (self.count * self.squares - self.total**2) / (self.count * (self.count - 1))
        margin = student(self.count - 1) * math.sqrt(spread / self.count)
        return self.mean() - margin, self.mean() + margin

    def rate_interval(self, out_of: int = 1) -> tuple[float, float]:
        """The interval for a rate, where each value counts the wins in `out_of` related games.

        Following Agresti and Coull, it adds about two clean wins and two clean losses, which keeps
        it reliable near 0 and 1. The spread comes from the values, so it reflects their pairing.
        """
        count = self.count + Z**2
        rate = (self.total / out_of + Z**2 / 2) / count
        spread = (self.squares / out_of**2 + Z**2 / 2) / count - rate**2
        margin = Z * math.sqrt(spread / count)
        return max(0.0, rate - margin), min(1.0, rate + margin)


def student(freedom: int) -> float:
    """The 97.5% quantile of Student's t: from a table, and then by Fisher's expansion."""
    if freedom <= 4:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    return Z + 2.3723 / freedom + 2.8225 / freedom**2 + 2.5558 / freedom**3
