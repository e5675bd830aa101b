"""Measure how well the bots play, with 95% intervals, and print a Markdown table."""

import argparse
import random
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

import nova_luna as nl
from nova_luna.bots import Bot, Greedy, Random, Search

#: The seed of the matches' deals. No fitting or tuning may use it, nor the solo seeds from 0 up.
SEED = 2_718_281
SOLO_SECONDS = 1.0


class Figure(NamedTuple):
    value: str
    interval: str
    games: int


class Row(NamedTuple):
    title: str
    target: str
    deals: int
    #: Takes the number of deals, and how many games to play at a time.
    measure: Callable[[int, int], Figure]


def win_rate(*bots: Bot) -> Callable[[int, int], Figure]:
    """The win rate of the first bot, which plays each deal from every seat."""

    def measure(deals: int, workers: int) -> Figure:
        result = nl.match(bots, deals, seed=SEED, workers=workers)
        low, high = result.intervals()[0]
        return Figure(f"{result.win_rates()[0]:.2%}", f"{low:.2%} to {high:.2%}", deals * len(bots))

    return measure


def solo_game(seed: int) -> tuple[int, float]:
    """The score of a game on the clock, and the seconds that it took."""
    game, rng, start = nl.Game(1, seed=seed), random.Random(seed), time.perf_counter()
    while game.score is None:
        left = SOLO_SECONDS - (time.perf_counter() - start)
        seconds = min(SOLO_SECONDS / 12, left / 4) if game.phase == 1 else left / 3
        game.play(Search(seconds=max(1e-6, seconds))(game.position(), rng))
    return game.score, time.perf_counter() - start


def solo_score(deals: int, workers: int) -> Figure:
    with ThreadPoolExecutor(workers) as executor:
        scores, seconds = zip(*executor.map(solo_game, range(deals)), strict=True)
    print(f"solo: {fmean(seconds):.2f} s a game, {max(seconds):.2f} s at most", file=sys.stderr)
    mean, margin = fmean(scores), NormalDist().inv_cdf(0.975) * stdev(scores) / deals**0.5
    return Figure(f"{mean:.2f}", f"{mean - margin:.2f} to {mean + margin:.2f}", deals)


def rows() -> dict[str, Row]:
    greedy, quick, slow = Greedy(), Search(seconds=0.01), Search(seconds=0.1)
    return {
        "random": Row("`Greedy` against `Random`", "99.9%", 5000, win_rate(greedy, Random())),
        "greedy": Row("`Search` at 10 ms against `Greedy`", "99%", 500, win_rate(quick, greedy)),
        "three": Row(
            "`Search` at 10 ms against three `Greedy`",
            "93%",
            250,
            win_rate(quick, greedy, greedy, greedy),
        ),
        "time": Row("`Search` at 100 ms against 10 ms", "60%", 400, win_rate(slow, quick)),
        "solo": Row("Solo, 1 s a game, mean score", "under 90", 500, solo_score),
    }


def main() -> None:
    table = rows()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=table, default=list(table))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of deals")
    parser.add_argument("--workers", type=int, default=1, help="games at a time; one for each core")
    options = parser.parse_args()
    if not (0 < options.scale <= 1e6 and options.workers > 0):
        parser.error("--scale must be above 0 and at most a million, and --workers above 0")

    print("| Match | Target | Measured | 95% interval | Games |")
    print("| --- | --- | --- | --- | --- |")
    for row in (table[name] for name in options.rows):
        value, interval, games = row.measure(
            max(2, round(row.deals * options.scale)), options.workers
        )
        print(f"| {row.title} | {row.target} | {value} | {interval} | {games:,} |", flush=True)


if __name__ == "__main__":
    main()
