"""The sequential probability ratio test (SPRT) between two bots."""

import math
import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nova_luna._values import checks
from nova_luna._values.errors import SetupError

ERROR_RATE = 0.05
MAX_ELO = 1000
#: By Ville's inequality, a likelihood ratio reaches this by chance at most that often.
_THRESHOLD = math.log(1 / ERROR_RATE)


class SequentialTest:
    """Takes one deal at a time, on which the first bot won 0, 1 or 2 games.

    How often a deal is split is unknown, so each hypothesis gets the rate that suits it best. That
    makes this a generalized SPRT.
    """

    def __init__(self, bounds: Sequence[float]) -> None:
        given = checks.ordered_items("sprt", bounds, 2)
        if len(given) != 2 or not all(isinstance(bound, numbers.Real) for bound in given):
            raise SetupError("sprt must be two Elo differences, such as (0, 10)")
        if not -MAX_ELO <= given[0] < given[1] <= MAX_ELO:
            raise SetupError(
                f"the bounds of sprt must be from -{MAX_ELO} to {MAX_ELO}, with the lower one "
                f"first, not {checks.shown(given[0])} and {checks.shown(given[1])}"
            )
        self.bounds = float(given[0]), float(given[1])
        #: How many deals the first bot lost, split and won.
        self._counts = np.zeros(3, np.int64)
        self.accepted: bool | None = None

    @property
    def deals(self) -> int:
        return int(self._counts.sum())

    def add(self, wins: NDArray[Any]) -> None:
        """Takes these deals in order, and ignores those after the one that decides the test."""
        counts = self._counts + (wins[:, None] == np.arange(3)).cumsum(axis=0)
        low, high = (_log_likelihood(counts, elo) for elo in self.bounds)
        decided = np.flatnonzero(np.abs(high - low) >= _THRESHOLD)
        last = decided[0] if len(decided) else -1
        self._counts = counts[last]
        if len(decided):
            self.accepted = bool(high[last] > low[last])


def _log_likelihood(counts: NDArray[np.int64], elo: float) -> NDArray[np.float64]:
    """For each row of counts, the highest log-likelihood that this Elo difference allows."""
    # One made-up deal of each kind keeps the first few real ones from settling the rate of splits.
    lost, split, won = counts.T + 1
    # `lead` is the chance to win a deal minus the chance to lose it. Given that, setting the
    # derivative to zero leaves a quadratic equation for the chance of a loss.
    lead, total = 2 / (1 + 10 ** (-elo / 400)) - 1, lost + split + won
    b = lost * (1 - 3 * lead) + won * (1 - lead) - 2 * split * lead
    loss = (b + np.sqrt(b**2 + 8 * total * lost * lead * (1 - lead))) / (4 * total)
    chances = np.stack([loss, 1 - 2 * loss - lead, loss + lead], axis=1)
    return np.asarray((counts * np.log(chances)).sum(axis=1))
