"""Compare the search's win probabilities with how often it goes on to win."""

import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy.typing import NDArray

import nova_luna as nl

ITERATIONS = 100
BINS = 10
QUARTERS = 4
RESAMPLES = 200


def tally(players: int, seed: int) -> NDArray[np.float64]:
    """One game of self-play. By quarter and bin: the positions, and their summed errors."""
    game, rng = nl.Game(players, seed=seed), random.Random(seed)
    search, forecasts = nl.bots.Search(iterations=ITERATIONS), []
    while not game.is_over:
        move, value = search.analyze(game, rng)[0]
        forecasts.append((game.current_player, value))
        game.play(move)
    sums = np.zeros((2, QUARTERS, BINS))
    for index, (mover, value) in enumerate(forecasts):
        quarter, bin = QUARTERS * index // len(forecasts), min(int(value * BINS), BINS - 1)
        sums[:, quarter, bin] += 1, value - (mover == game.winner)
    return sums


def errors(players: int, games: int, seed: int, workers: int) -> list[tuple[float, float, float]]:
    """For each quarter of a game, the expected calibration error and its 95% interval.

    The error is the gap between the mean value and the win rate in a bin, averaged over positions.
    The interval resamples whole games. Noise only widens a gap, so few games overstate the error.
    """
    rng = np.random.default_rng(seed)
    with ThreadPoolExecutor(workers) as executor:
        seeds = rng.integers(2**63, size=games).tolist()
        tallies = np.array(list(executor.map(partial(tally, players), seeds)))

    def error(sample: NDArray[np.float64]) -> NDArray[np.float64]:
        counts, gaps = sample.sum(axis=0)
        return np.asarray(np.abs(gaps).sum(axis=1) / counts.sum(axis=1))

    resampled = [error(tallies[rng.integers(games, size=games)]) for _ in range(RESAMPLES)]
    low, high = np.quantile(resampled, [0.025, 0.975], axis=0)
    return list(zip(error(tallies).tolist(), low.tolist(), high.tolist(), strict=True))
