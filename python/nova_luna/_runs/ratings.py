"""Elo ratings, with their 95% intervals."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nova_luna._runs.statistics import student

Floats = NDArray[np.float64]

#: Elo points for each factor of e in the odds.
_ELO = 400 / math.log(10)


def elo(wins: NDArray[Any], products: NDArray[Any], deals: int) -> Floats:
    """Each bot's rating above the first bot, followed by the two ends of its interval.

    `wins[i, j]` counts the wins of bot i against bot j. `products[i, j]` is the product of the two
    bots' wins on a deal, summed over the deals.
    """
    count = len(wins)
    # These made-up wins keep a clean sweep's rating finite. However the bots are split into a
    # stronger and a weaker group, they add up to at most half an upset.
    prior = (1 - np.eye(count)) * 2 / count**2
    strengths, information = _bradley_terry(wins + prior)
    inverse = _inverse(information)
    # The games of a deal share their luck, so the spread of the wins is measured between deals.
    # A few deals say little about it, so it is averaged with two deals of independent games.
    totals = wins.sum(axis=1).astype(np.float64)
    scatter = products - np.outer(totals, totals) / deals
    spread = (deals * scatter + 2 * information) / (deals + 1)
    # The made-up wins count as whole deals, in case the upsets that we have not seen come in pairs.
    spread += 2 * _laplacian(prior)
    rating, variance = strengths[1:], np.diag(inverse @ spread @ inverse)[1:]

    # Each rating is as certain as it would be after this record against the first bot alone.
    won, lost = (1 + np.exp(rating)) / variance, (1 + np.exp(-rating)) / variance
    # With fewer than ten deals, the continuity correction already makes the interval wide.
    quantile, beats = student(max(deals, 10)), _beats(wins)
    low = np.where(beats[1:, 0], -_upper_bound(lost, won, quantile), -np.inf)
    high = np.where(beats[0, 1:], _upper_bound(won, lost, quantile), np.inf)
    return np.vstack([np.zeros(3), np.column_stack([rating, low, high]) * _ELO])


def _bradley_terry(wins: Floats) -> tuple[Floats, Floats]:
    """The most likely strengths, with the first at 0, and their Fisher information."""
    games, strengths = wins + wins.T, np.zeros(len(wins))
    for _ in range(200):  # Newton's method, which usually needs about ten rounds.
        chances = 1 / (1 + np.exp(strengths - strengths[:, None]))
        information = _laplacian(games * chances * chances.T)
        step = _inverse(information) @ (wins - games * chances).sum(axis=1)
        strengths += step / max(1, np.abs(step).max() / 2)
        if np.abs(step).max() < 1e-8:
            break
    return strengths, information


def _upper_bound(won: Floats, lost: Floats, quantile: float) -> Floats:
    """The highest log-odds of winning that a likelihood-ratio test does not reject.

    A continuity correction first turns part of a loss into a win, which matters when losses are
    rare. The counts already include the made-up wins, so it adds less than it takes away.
    """
    won, lost = won + 0.1, np.maximum(lost - 0.6, lost / 3)

    def surprise(odds: Floats) -> Floats:
        return np.asarray(won * np.logaddexp(0, -odds) + lost * np.logaddexp(0, odds))

    low = np.log(won / lost)
    high, limit = low + 100, surprise(low) + quantile**2 / 2
    for _ in range(50):
        middle = (low + high) / 2
        is_beyond = surprise(middle) > limit
        low, high = np.where(is_beyond, low, middle), np.where(is_beyond, middle, high)
    return np.asarray(low)


def _beats(wins: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether a chain of wins leads from bot i to bot j. Without one, i may be far weaker."""
    beats = wins > 0
    for middle in range(len(wins)):
        beats |= beats[:, [middle]] & beats[middle]
    return beats


def _inverse(information: Floats) -> Floats:
    """The inverse with the first bot's strength held at 0."""
    return np.pad(np.linalg.inv(information[1:, 1:]), (1, 0))


def _laplacian(weights: Floats) -> Floats:
    degrees: Floats = np.diag(weights.sum(axis=1))
    return degrees - weights
