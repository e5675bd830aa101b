"""Match each level against the one below, time it, and print a Markdown table."""

import argparse
import math
import time
from itertools import accumulate
from pathlib import Path

from revision import bot_of

import nova_luna as nl

#: The seed of the deals. Do not use it to tune the levels.
SEED = 1_618_033
#: Each level's win rate against the one below should be in this range.
TARGET = 0.62, 0.88
BOTS = ["random", *(f"level-{level}" for level in range(1, 11))]
LABELS = ["Random", "1", "2", "3, Greedy", "4", "5", "6", "7", "8", "9", "10, Search()"]


def microseconds(bot: str) -> float:
    """The CPU time of a move, in a second or so of games against itself."""
    games, moves, started = 1, 0, time.process_time()
    while time.process_time() - started < 0.5:
        moves += int(nl.simulate(games, bots=bot, seed=games, workers=1).num_moves.sum())
        games *= 2
    return 1e6 * (time.process_time() - started) / moves


def draw(times: list[float], rates: list[float], path: Path) -> None:
    """Plot each level's Elo rating, with `Greedy` at 0, against its time per move."""
    import matplotlib.pyplot as plt

    sums = [0.0, *accumulate(400 * math.log10(rate / (1 - rate)) for rate in rates)]
    ratings = [total - sums[3] for total in sums]
    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "levels", "font.family": "sans-serif"}
    figure, plot = plt.subplots(figsize=(7, 4.2), layout="constrained")
    plot.semilogx(times, ratings, "o-", color="#2f62d9", linewidth=0.8)
    for label, *point in zip(LABELS, times, ratings, strict=True):
        plot.annotate(label, (point[0], point[1]), (7, -8), textcoords="offset points")
    plot.set_xticks([0.1, 1, 10, 100, 1e3, 1e4, 1e5])
    plot.set_xticklabels(["100 ns", "1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms"])
    plot.set(xlabel="time per move", ylabel="Elo rating, with Greedy at 0", xlim=(0.04, 4e5))
    plot.minorticks_off()
    plot.grid(alpha=0.25)
    plot.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1000, help="each is played from both seats")
    parser.add_argument(
        "--slow-deals", type=int, default=100, help="the number of deals for level 10"
    )
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--chart", type=Path, help="where to draw strength against time")
    parser.add_argument("--revision", help="also match level 8 against that of a git revision")
    options = parser.parse_args()

    print("| Level | Time per move | Wins against the one below | 95% interval | Games |")
    print("| --- | --- | --- | --- | --- |")
    times, rates = [microseconds(bot) for bot in BOTS], []
    for level in range(1, 11):
        deals = options.slow_deals if level == 10 else options.deals
        result = nl.match([BOTS[level], BOTS[level - 1]], deals, seed=options.seed)
        rate, (low, high) = result.win_rates()[0], result.intervals()[0]
        rates.append(min(rate, 1 - 0.25 / deals))
        missed = "" if level == 1 or TARGET[0] <= rate <= TARGET[1] else ", **missed**"
        cells = f"{rate:.1%}{missed} | {low:.1%} to {high:.1%} | {2 * deals:,}"
        print(f"| {level} | {times[level]:,.1f} µs | {cells} |", flush=True)
    if options.chart:
        draw(times, rates, options.chart)
    if options.revision:
        bots = {"level-8": nl.bots.Level(8), options.revision: bot_of(options.revision, "Level(8)")}
        print(f"\n{nl.match(bots, options.deals, seed=options.seed)}")


if __name__ == "__main__":
    main()
