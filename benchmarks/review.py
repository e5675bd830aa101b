"""Measure how reliable reviews are, and how quickly a search answers. Prints a Markdown table.

Reviews are timed in CPU time. Everything except the delays uses the default budget.
"""

import argparse
import random
import threading
import time
from collections.abc import Callable, Iterator
from statistics import fmean, median, stdev

import numpy as np

import nova_luna as nl
from nova_luna.bots import Search

#: The first game's seed. Never tune with this seed or the ones that follow it.
SEED = 31_415_926
DEEP = Search(iterations=150_000)
LEVELS, OPPONENTS = (1, 3, 5, 7, 9, 10), (3, 9)

#: A title and a result.
Figures = Iterator[tuple[str, str]]


def played(bots: list[str], number: int) -> nl.Game:
    game = nl.Game(len(bots), seed=SEED + number)
    game.play_out(bots, seed=number)
    return game


def times(games: int) -> Figures:
    for players in 1, 2, 3, 4:
        seconds, gaps = [], []
        for number in range(games):
            game, started = played(["level-5"] * players, number), time.process_time()
            review = nl.review(game)
            seconds.append(time.process_time() - started)
            changes = np.diff(review.chances, axis=0) * (-1 if players == 1 else 1)
            for change, each in zip(changes, review.moves, strict=True):
                gaps.append(abs(change[each.player] + each.loss - each.luck))
        result = f"median {median(seconds):.1f} s, slowest {max(seconds):.1f} s"
        yield f"A review, {players} players", result
        unbalanced = sum(gap > 1e-9 for gap in gaps)
        yield (
            f"Moves whose loss and luck do not add up, {players} players",
            f"{unbalanced} of {len(gaps)}",
        )


def verdicts(games: int) -> Figures:
    gaps = []
    for number in range(games):
        game = played(["level-6"] * 2, number)
        usual, deep = (nl.review(game, search=search).moves for search in (Search(), DEEP))
        gaps += [abs(one.loss - other.loss) for one, other in zip(usual, deep, strict=True)]
    far = sum(gap > 0.05 for gap in gaps)
    yield "Losses that change by over 5 points at 15 times the budget", f"{far} of {len(gaps)}"


def reasons(games: int) -> Figures:
    lengths, concrete = [], 0
    for number in range(4 * games):
        players = 1 + number % 4
        review = nl.review(played(["level-5"] * players, number))
        for error in (move for move in review.moves if move.label):
            text = error.describe(["Ada", "Ben", "Cy", "Dee"][:players])
            lengths.append(len(text.split()))
            concrete += "no simple reason" not in text
    yield "Errors that get a concrete reason", f"{concrete} of {len(lengths)}"
    short = sum(length <= 25 for length in lengths)
    words = f"median {median(lengths):.0f}, longest {max(lengths)}, {short} with 25 or fewer"
    yield "Words in a reason", words


def is_reversed(number: int) -> bool:
    """Whether a game's first proof contradicts a confident value just before it.

    To save time, the search plays quickly until a player is down to 8 discs.
    """
    game, before = nl.Game(seed=SEED + number), None
    while not game.is_over:
        is_late, mover = min(p.discs_left for p in game.players) <= 8, game.current_player
        move, value = Search(iterations=None if is_late else 30).analyze(game, random.Random(0))[0]
        if value in (0, 1):
            winner = mover if value else 1 - mover
            return before is not None and (
                before[1] < 0.1 if winner == before[0] else before[1] > 0.8
            )
        before = (mover, value) if is_late and not game.num_draws(move) else None
        game.play(move)
    return False


def reversals(games: int) -> Figures:
    title = "Games in which the next search disproves a best value over 0.8 or under 0.1"
    yield title, f"{sum(map(is_reversed, range(games)))} of {games:,}"


def accuracies(games: int) -> Figures:
    for opponent in OPPONENTS:
        for level in LEVELS:
            found = []
            for number in range(games):
                seat, bots = number % 2, [f"level-{opponent}"] * 2
                bots[seat] = f"level-{level}"
                found.append(nl.review(played(bots, number)).accuracy[seat] or 0)
            margin = 2 * stdev(found) / games**0.5
            yield (
                f"Accuracy of level {level} against {opponent}",
                f"{fmean(found):.1f} ± {margin:.1f}",
            )


def until_stopped(position: nl.Position, seconds: float, workers: int) -> float:
    stop, moments = threading.Event(), []

    def set_it() -> None:
        moments.append(time.perf_counter())
        stop.set()

    threading.Timer(seconds, set_it).start()
    Search(seconds=3600, workers=workers).rate(position, stop=stop)
    return time.perf_counter() - moments[0] if moments else 0


def delays(games: int) -> Figures:
    """These are wall-clock times, so the machine must be idle."""
    rng, first, timed, stopped = random.Random(SEED), [], [], []
    for number in range(4 * games):
        positions = played(["level-6"] * (1 + number % 4), number).positions()[:-1]
        for position in positions:
            started = time.perf_counter()
            next(Search().deepen(position))
            first.append(time.perf_counter() - started)
            started = time.perf_counter()
            Search(seconds=0.02).rate(position)
            timed.append(time.perf_counter() - started)
        stopped.append(
            until_stopped(rng.choice(positions[:9]), rng.uniform(0, 2), rng.randint(1, 2))
        )
    for title, seconds in {
        "The first list of `deepen`": first,
        "`rate` at `seconds=0.02`": timed,
        "From `stop` to the return": stopped,
    }.items():
        usual, most = 1000 * median(seconds), 1000 * max(seconds)
        yield title, f"median {usual:.1f} ms, slowest {most:.0f} ms of {len(seconds)}"


#: Each measurement, with the number of games that it plays.
ROWS: dict[str, tuple[Callable[[int], Figures], int]] = {
    "times": (times, 5),
    "verdicts": (verdicts, 15),
    "reasons": (reasons, 3),
    "reversals": (reversals, 1000),
    "accuracy": (accuracies, 100),
    "delays": (delays, 5),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of games")
    options = parser.parse_args()
    print("| Measure | Result |\n| --- | --- |")
    for measure, games in map(ROWS.__getitem__, options.rows):
        for title, result in measure(max(2, round(games * options.scale))):
            print(f"| {title} | {result} |", flush=True)


if __name__ == "__main__":
    main()
