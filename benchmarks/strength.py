"""Measure how well the bots play and evaluate, with 95% intervals, and print a Markdown table."""

import argparse
import json
import random
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

import calibration
import forced_wins
from revision import RELEASE, bot_of

import nova_luna as nl
from nova_luna.bots import Bot, Greedy, Random, Search

#: The seed of the matches' deals. Do not train or tune on it, or on the solo seeds from 0 up.
SEED = 2_718_281
#: The time for a solo game, and the fraction of the remaining time that each move gets.
SOLO_SECONDS, SOLO_SHARE = 1.0, 0.14
TACTICS = Path(__file__).resolve().parent.parent / "tests" / "data" / "tactics.jsonl"


class Figure(NamedTuple):
    title: str
    value: str
    interval: str
    games: int


class Row(NamedTuple):
    deals: int
    #: Takes the number of deals, and how many games to play at a time.
    measure: Callable[[int, int], Iterable[Figure]]


def win_rate(
    title: str, bots: Sequence[Bot], deals: int, workers: int, deck: nl.Deck = nl.STANDARD_DECK
) -> list[Figure]:
    """The win rate of the first bot, which plays each deal from every seat."""
    result = nl.match(bots, deals, seed=SEED, workers=workers, deck=deck)
    (low, high), rate = result.intervals()[0], result.win_rates()[0]
    return [Figure(title, f"{rate:.1%}", f"{low:.1%} to {high:.1%}", deals * len(bots))]


def against(revision: str, seconds: float, rivals: int, deals: int, workers: int) -> list[Figure]:
    """The win rate against the search of a git revision, with the same time for each move."""
    theirs = bot_of(revision, f"Search(seconds={seconds})")
    title = f"Against {rivals} `Search` of {revision}, {1000 * seconds:g} ms a move each"
    return win_rate(title, [Search(seconds=seconds), *[theirs] * rivals], deals, workers)


def shuffled_deck() -> nl.Deck:
    """The standard deck with its tasks shuffled among the tiles, and random costs from 1 to 9."""
    rng, tiles = random.Random(SEED), list(nl.STANDARD_DECK.values())
    return nl.Deck(
        nl.Tile(tile.id, tile.color, rng.randint(1, 9), donor.tasks)
        for tile, donor in zip(tiles, rng.sample(tiles, len(tiles)), strict=True)
    )


def tactics(most: int, workers: int) -> list[Figure]:
    """How often the default budget finds a forced win, and proves it."""
    lines, won, proven = TACTICS.read_text().splitlines()[:most], 0, 0
    for tactic in map(json.loads, lines):
        game = nl.Game(2, seed=tactic["seed"])
        for move in tactic["moves"].split():
            game.play(move)
        best = Search(workers=workers).rate(game, random.Random(SEED))[0]
        won += str(best.move) in tactic["best"]
        proven += best.value == 1
    return [Figure("Forced wins, default budget", f"{won} found, {proven} proven", "", len(lines))]


def fresh_tactics(games: int, workers: int) -> list[Figure]:
    """Like `tactics`, for wins in new games of self-play that a far larger budget proves."""
    count, won, proven = forced_wins.tally(games, SEED, workers)
    return [Figure("New forced wins, default budget", f"{won} found, {proven} proven", "", count)]


def calibration_errors(players: int, games: int, workers: int) -> Iterable[Figure]:
    for quarter, (error, low, high) in enumerate(calibration.errors(players, games, SEED, workers)):
        title = f"Calibration error, {players} players, quarter {quarter + 1}"
        yield Figure(title, f"{error:.3f}", f"{low:.3f} to {high:.3f}", games)


def solo_game(seed: int) -> tuple[int, float]:
    """The score of a game on the clock, and the seconds that it took."""
    game, rng, start = nl.Game(1, seed=seed), random.Random(seed), time.perf_counter()
    while game.score is None:
        seconds = SOLO_SHARE * (SOLO_SECONDS - (time.perf_counter() - start))
        game.play(Search(seconds=max(1e-6, seconds))(game.position(), rng))
    return game.score, time.perf_counter() - start


def mean_of(title: str, amounts: Sequence[float]) -> Figure:
    mean, count = fmean(amounts), len(amounts)
    margin = NormalDist().inv_cdf(0.975) * stdev(amounts) / count**0.5
    return Figure(title, f"{mean:.2f}", f"{mean - margin:.2f} to {mean + margin:.2f}", count)


def solo_score(deals: int, workers: int) -> list[Figure]:
    with ThreadPoolExecutor(workers) as executor:
        scores, seconds = zip(*executor.map(solo_game, range(deals)), strict=True)
    print(f"solo: {fmean(seconds):.2f} s a game, {max(seconds):.2f} s at most", file=sys.stderr)
    excess = [
        -Search().rate(nl.Game(1, seed=seed), random.Random(seed))[0].value - score
        for seed, score in enumerate(scores)
    ]
    return [
        mean_of("Solo, 1 s a game, mean score", scores),
        mean_of("The default budget's forecast at the start, minus that score", excess),
    ]


def rows(revision: str) -> dict[str, Row]:
    greedy, small = Greedy(), Search(iterations=calibration.ITERATIONS)
    versus = f"`Search` at {calibration.ITERATIONS} iterations against"
    return {
        "revision": Row(500, partial(against, revision, 0.01, 1)),
        "revision-slow": Row(500, partial(against, revision, 0.1, 1)),
        "revision-three": Row(250, partial(against, revision, 0.01, 3)),
        "random": Row(5000, partial(win_rate, "`Greedy` against `Random`", [greedy, Random()])),
        "greedy": Row(500, partial(win_rate, f"{versus} `Greedy`", [small, greedy])),
        "three": Row(250, partial(win_rate, f"{versus} three `Greedy`", [small, *[greedy] * 3])),
        "deck": Row(
            500,
            partial(
                win_rate, f"{versus} `Greedy`, shuffled deck", [small, greedy], deck=shuffled_deck()
            ),
        ),
        "tactics": Row(89, tactics),
        "tactics-fresh": Row(200, fresh_tactics),
        "calibration": Row(10_000, partial(calibration_errors, 2)),
        "calibration-four": Row(10_000, partial(calibration_errors, 4)),
        "solo": Row(500, solo_score),
    }


def main() -> None:
    names = list(rows(""))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--revision", default=RELEASE, help="the git revision to play against")
    parser.add_argument("--rows", nargs="+", choices=names, default=names)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of deals")
    parser.add_argument("--workers", type=int, default=1, help="games to play at a time")
    options = parser.parse_args()
    if not (0 < options.scale <= 1e6 and options.workers > 0):
        parser.error("--scale must be above 0 and at most a million, and --workers above 0")

    print("| Measure | Result | 95% interval | Games |\n| --- | --- | --- | --- |")
    for row in map(rows(options.revision).__getitem__, options.rows):
        deals = max(2, round(row.deals * options.scale))
        for title, value, interval, games in row.measure(deals, options.workers):
            print(f"| {title} | {value} | {interval} | {games:,} |", flush=True)


if __name__ == "__main__":
    main()
