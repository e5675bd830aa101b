"""Measure version 2 of the features, the tree search and the self-play example.

Each part prints a Markdown table. All times are CPU times on one thread.
"""

import argparse
import copy
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "examples"))

# This comes before numpy, because it limits numpy to one thread.
import train_alphazero as example  # isort: skip
import numpy as np
from numpy.typing import NDArray
from revision import python_of
from workloads import footprint

import nova_luna as nl

Floats = NDArray[np.float32]

#: Release 0.2.0. The cost targets are multiples of its time for a row of `features()`.
BASELINE = "05db3fb"
#: The seed of the matches. Never tune with it.
SEED = 27_182_818

TIMER = """
import statistics, time, numpy as np, nova_luna as nl
batch = nl.Batch(1024, seed=0, workers=1)
for move in range(32):
    batch.step(batch.bot_actions("greedy"), where=np.arange(1024) % 32 > move)
trivial = lambda f: (f.moves[:, 12], np.full((len(f.states), 2), 0.5, np.float32))
times = []
for _ in range({repeats}):
    started = time.process_time()
    {statement}
    times.append(time.process_time() - started)
print(statistics.median(times) / 1024 / {units})
"""
MEMORY = """
import numpy as np
batch = nl.Batch(256, seed=0, workers=1)
for _ in range(30):
    batch.step(batch.bot_actions("greedy"))
trivial = lambda f: (f.moves[:, 12], np.full((len(f.states), 2), 0.5))
nl.bots.MCTS(trivial, simulations=2000).run(batch, range(256))
count = 256 * 2000
"""


def verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"


def seconds(python: str | Path, statement: str, repeats: int, units: int = 1) -> float:
    """The time for one unit of work, on rows at all stages of two-player games."""
    code = TIMER.format(statement=statement, repeats=repeats, units=units)
    return float(subprocess.check_output([python, "-c", code], text=True))


def costs(baseline: Path, rounds: int = 7) -> None:
    print("| Work | Time | Times the baseline | Target |\n| --- | --- | --- | --- |")
    for name, statement, repeats, units, target in [
        ("A row of version 2", "batch.features(version=2)", 50, 1, 3),
        ("A simulation", "nl.bots.MCTS(trivial).run(batch, range(1024))", 3, 64, 6),
    ]:
        pairs = [
            (
                seconds(sys.executable, statement, repeats, units),
                seconds(baseline, "batch.features()", 50),
            )
            for _ in range(rounds)
        ]
        own, ratio = median(now for now, _ in pairs), median(now / then for now, then in pairs)
        print(
            f"| {name} | {own * 1e6:.1f} µs | {ratio:.1f} | {target}, {verdict(ratio <= target)} |"
        )
    size, count = footprint(MEMORY)
    print(f"\nA simulation takes {size / count:.0f} bytes.")


def labeled(count: int, seed: int) -> tuple[Floats, Floats]:
    """Positions from games of level 8, and the best value that a short search finds in each."""
    batch, search = nl.Batch(500, seed=seed, workers=1), nl.bots.Search(iterations=1)
    states: list[Floats] = []
    values: list[Floats] = []
    while sum(map(len, values)) < count:
        unfinished = batch.take(~batch.is_over)
        states.append(unfinished.features(version=2).states)
        values.append(np.nanmax(unfinished.action_values(search), axis=1))
        batch.step(batch.bot_actions("level-8"))
        if batch.is_over.all():
            batch.reset()
    return np.vstack(states), np.concatenate(values)


def fitted(states: Floats, values: Floats, updates: int = 2500) -> Callable[[Floats], Floats]:
    """A network of 64 and 32 units that has learned to predict the values."""
    rng, center = np.random.default_rng(0), states.mean(axis=0)
    network = example.Network([states.shape[1], 64, 32, 1], rng)
    for update in range(updates):
        sample = rng.integers(len(states), size=256)
        layers = network.forward(states[sample] - center)
        errors = example.sigmoid(layers[-1]) - values[sample]
        network.update(layers, errors, 0.006 * (1 - update / updates))
    return lambda others: example.sigmoid(network.forward(others - center)[-1][0])


def errors() -> None:
    (states, values), (test_states, test_values) = labeled(100_000, 1), labeled(20_000, 2)
    print("| Version | Root mean square error on other games | Target |\n| --- | --- | --- |")
    for version in 1, 2:
        width = len(nl.encoding.state_features(2, version=version))
        predicted = fitted(states[:, :width], values)(test_states[:, :width])
        error = np.sqrt(np.mean((predicted - test_values) ** 2))
        target = f"0.12, {verdict(error <= 0.12)}" if version == 2 else ""
        print(f"| {version} | {error:.3f} | {target} |")


def trained(seed: int, checkpoints: list[float]) -> list[example.Evaluator]:
    """Train as the example does until the last checkpoint, and return a copy from each one."""
    started, trainer, copies = time.process_time(), example.Trainer(seed), []
    for checkpoint in checkpoints:
        while (used := time.process_time() - started) < checkpoint:
            trainer.step(used / checkpoints[-1])
        copies.append(copy.deepcopy(trainer.evaluator))
    print(f"Seed {seed} played {trainer.games:,} games.", file=sys.stderr)
    return copies


def played(evaluator: example.Evaluator, opponent: str) -> nl.MatchResult:
    return nl.match([nl.bots.MCTS(evaluator), opponent], 500, seed=SEED, workers=1)


def self_play(seeds: list[int], minutes: float, chart: Path | None) -> None:
    shares = [0, 0.02, 0.1, 0.25, 0.5, 0.75, 1] if chart else [1]
    checkpoints, curves = [60 * minutes * share for share in shares], {}
    print("| Seed | Against level 8 | Against level 9 | Target |\n| --- | --- | --- | --- |")
    for seed in seeds:
        copies = trained(seed, checkpoints)
        matches = [played(evaluator, "level-8") for evaluator in copies]
        curves[seed] = [result.win_rates()[0] for result in matches]
        cells = [
            "{:.1%} ({:.1%} to {:.1%})".format(result.win_rates()[0], *result.intervals()[0])
            for result in (matches[-1], played(copies[-1], "level-9"))
        ]
        target = f"50%, {verdict(curves[seed][-1] > 0.5)}"
        print(f"| {seed} | {' | '.join(cells)} | {target} |", flush=True)
    if chart:
        draw(checkpoints, curves, chart)


def draw(checkpoints: list[float], curves: dict[int, list[float]], path: Path) -> None:
    import matplotlib.pyplot as plt
    from matplotlib.ticker import PercentFormatter

    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "mcts", "font.family": "sans-serif"}
    figure, plot = plt.subplots(figsize=(7, 3.6), layout="constrained")
    plot.axhline(0.5, color="gray", linestyle="--", linewidth=0.8)
    for seed, rates in curves.items():
        plot.plot(np.divide(checkpoints, 60), rates, "o-", markersize=4, label=f"seed {seed}")
    plot.set(xlabel="CPU minutes of self-play", ylabel="wins against level 8")
    plot.set_ylim(0, max(map(max, curves.values())) + 0.1)
    plot.yaxis.set_major_formatter(PercentFormatter(1))
    plot.grid(alpha=0.25)
    plot.legend(loc="lower right", frameon=False)
    plot.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["costs", "errors", "self-play"])
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--minutes", type=float, default=5, help="CPU time for each training run")
    parser.add_argument("--chart", type=Path, help="where to draw strength against training time")
    options = parser.parse_args()
    if options.part == "costs":
        costs(python_of(BASELINE))
    elif options.part == "errors":
        errors()
    else:
        self_play(options.seeds, options.minutes, options.chart)


if __name__ == "__main__":
    main()
