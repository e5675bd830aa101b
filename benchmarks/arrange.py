"""Measure how fast `arrange` proves random sets of standard tiles, and print a Markdown table."""

import random
import time
from statistics import median

import nova_luna as nl

SETS = 50


def main() -> None:
    print("| Tiles | Proven | Median | Slowest |\n| --- | --- | --- | --- |")
    for size in 6, 8, 10, 12, 68:
        times, proven = [], 0
        for seed in range(SETS):
            tiles = random.Random(seed).sample(list(nl.STANDARD_DECK.values()), size)
            started = time.perf_counter()
            proven += nl.arrange(tiles, seed=seed).optimal
            times.append(1000 * (time.perf_counter() - started))
        print(f"| {size} | {proven} of {SETS} | {median(times):,.1f} ms | {max(times):,.1f} ms |")


if __name__ == "__main__":
    main()
