"""Measure how a handicap changes the win rate between levels, and print a Markdown table."""

import argparse

import nova_luna as nl

SEED = 1_414_213
#: The level that gets the handicap, and its opponent.
PAIRS = [(3, 3), (2, 3), (5, 5), (5, 6), (8, 8), (7, 8), (3, 8)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1000, help="each is played from both seats")
    options, discs = parser.parse_args(), range(5)
    print("| Level | Against level |", *(f"{fewer} fewer |" for fewer in discs))
    print("| --- | --- |", *("--- |" for _ in discs))
    for levels in PAIRS:
        bots = [nl.bots.Level(level) for level in levels]
        results = (nl.match(bots, options.deals, seed=SEED, handicap=[d, 0]) for d in discs)
        rates = (f"{result.win_rates()[0]:.0%} |" for result in results)
        print("| {} | {} |".format(*levels), *rates, flush=True)


if __name__ == "__main__":
    main()
