"""Intervals cover the truth, and the sequential test keeps its error rates.

Run this file to print the figures of the manual, from larger simulations.
"""

import functools
import itertools

import numpy as np
import pytest

from nova_luna._runs.ratings import elo
from nova_luna._runs.sprt import SequentialTest
from nova_luna._runs.statistics import Tally

RATES = [0.5, 0.75, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999]


def chances_of_a_deal(rate, splits):
    """The chances to lose, split and win a deal, with this share of splits if possible."""
    split = min(splits, 2 * rate, 2 * (1 - rate))
    return np.maximum(0, [1 - rate - split / 2, split, rate - split / 2])


@functools.cache
def rating_of_a_pair(lost, split, won):
    wins = np.array([[0, 2 * lost + split], [2 * won + split, 0]])
    products = np.array([[4 * lost + split, split], [split, 4 * won + split]])
    return elo(wins, products, lost + split + won)[1]


def coverage(deals, rate, splits, matches):
    samples = np.random.default_rng(0).multinomial(deals, chances_of_a_deal(rate, splits), matches)
    _, low, high = np.array([rating_of_a_pair(*sample) for sample in samples.tolist()]).T
    truth = 400 * np.log10(rate / (1 - rate))
    return np.mean((low <= truth) & (truth <= high))


def shares_of_splits(rate):
    """Deals that decide both games, independent games, and deals that favor one seat."""
    return [0, 2 * rate * (1 - rate), 0.9]


@pytest.mark.parametrize("deals", [20, 100, 1000])
def test_the_interval_of_a_pair_covers_the_truth(deals):
    for rate in RATES:
        # With 1,000 deals and close bots few samples repeat, so each one costs a fit.
        matches = 500 if deals == 1000 and rate < 0.98 else 2000
        shares = [coverage(deals, rate, splits, matches) for splits in shares_of_splits(rate)]
        assert np.mean(shares) > 0.93, rate
        assert min(shares) > 0.93 - 2 * np.sqrt(0.05 / matches), rate


def coverage_in_a_contest(ratings, deals, shared_luck, is_gauntlet, matches):
    """For each bot but the first, how often its interval covers its rating."""
    rng, true = np.random.default_rng(0), np.array(ratings)
    chances, covered = 1 / (1 + 10 ** ((true - true[:, None]) / 400)), []
    meets = np.triu(np.ones(chances.shape, int), 1)
    if is_gauntlet:
        meets[1:] = 0
    for _ in range(matches):
        # On some deals, all games have the same luck.
        own, shared = rng.random((deals, 2, *chances.shape)), rng.random((2, deals, 1, 1, 1))
        won = (np.where(shared[0] < shared_luck, shared[1], own) < chances).sum(axis=1)
        wins = won * meets + ((2 - won) * meets).swapaxes(1, 2)
        points = wins.sum(axis=2)
        _, low, high = elo(wins.sum(axis=0), points.T @ points, deals).T
        covered.append(((low <= true) & (true <= high))[1:])
    return np.mean(covered, axis=0)


FIELD, LADDER = [0, 100, -200, 300, 700], [0, 600, 900, 1100, 1300, 1500, 1700, 1900, 2100]


@pytest.mark.parametrize("is_gauntlet", [False, True])
@pytest.mark.parametrize(("ratings", "shared_luck"), [(FIELD, 0), (FIELD, 0.5), (LADDER, 0)])
def test_the_intervals_of_a_contest_cover_the_truth(ratings, shared_luck, is_gauntlet):
    assert coverage_in_a_contest(ratings, 50, shared_luck, is_gauntlet, 400).mean() > 0.935


def test_intervals_are_no_wider_than_they_need_to_be():
    assert coverage(100, 0.6, 0.48, 2000) < 0.975
    assert coverage_in_a_contest(FIELD, 50, 0, False, 400).mean() < 0.975


def sequential_tests(bounds, truth, splits, runs):
    """The share of tests that accepted the higher bound, and their mean number of deals."""
    rng, chances = (
        np.random.default_rng(0),
        chances_of_a_deal(1 / (1 + 10 ** (-truth / 400)), splits),
    )
    tests = [SequentialTest(bounds) for _ in range(runs)]
    for test in tests:
        while test.accepted is None:
            test.add(rng.choice(3, 300, p=chances))
    return np.mean([test.accepted for test in tests]), np.mean([test.deals for test in tests])


@pytest.mark.parametrize("splits", [0.5, 0.9])
@pytest.mark.parametrize("bounds", [(0, 30), (-20, 20), (100, 200)])
def test_the_sequential_test_keeps_its_error_rates(bounds, splits):
    runs = 1000
    limit = 0.05 + 2 * np.sqrt(0.05 * 0.95 / runs)
    assert sequential_tests(bounds, bounds[0], splits, runs)[0] < limit
    assert sequential_tests(bounds, bounds[1], splits, runs)[0] > 1 - limit


def test_a_few_split_deals_do_not_reject_a_much_stronger_bot():
    assert sequential_tests((0, 40), 190, 0.5, 1000)[0] == 1


@pytest.mark.parametrize("rate", [0.5, 0.9, 0.99])
@pytest.mark.parametrize("shared_luck", [0.0, 1.0])
def test_rate_intervals_cover_the_truth(rate, shared_luck):
    rng = np.random.default_rng(0)
    games = rng.random((2, 2000, 100)) < rate
    wins = games[0].astype(int) + np.where(rng.random((2000, 100)) < shared_luck, *games)
    intervals = np.array([Tally().add(sample).rate_interval(2) for sample in wins])
    assert ((intervals[:, 0] <= rate) & (rate <= intervals[:, 1])).mean() > 0.935


@pytest.mark.parametrize(
    ("count", "quantile"), [(2, 12.706), (6, 2.571), (10, 2.262), (1000, 1.962)]
)
def test_mean_intervals_use_students_quantiles(count, quantile):
    sample = np.arange(count) ** 2
    low, high = Tally().add(sample).interval()
    assert (high - low) / 2 / (sample.std(ddof=1) / count**0.5) == pytest.approx(
        quantile, abs=0.005
    )


if __name__ == "__main__":
    for deals in 20, 100, 1000:
        shares = [coverage(deals, r, s, 10_000) for r in RATES for s in shares_of_splits(r)]
        print(f"A pair, {deals} deals: coverage from {min(shares):.1%} to {max(shares):.1%}")
        for ratings, luck in itertools.product([FIELD, LADDER], [0, 0.5]):
            least = coverage_in_a_contest(ratings, deals, luck, False, 1000).min()
            print(f"{len(ratings)} bots, {luck:.0%} shared luck: coverage of at least {least:.1%}")
    for bounds, splits in itertools.product([(0, 10), (0, 20), (0, 50)], [0.5, 0.9]):
        (low, deals), (high, _) = (sequential_tests(bounds, b, splits, 5000) for b in bounds)
        print(
            f"{bounds}, {splits:.0%} splits: errs {low:.1%} and {1 - high:.1%}, {deals:.0f} deals"
        )
