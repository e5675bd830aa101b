"""Measure the speed targets, each side by side with its baseline, and print a Markdown table."""

import argparse
import compileall
import os
import platform
import re
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from statistics import median
from typing import NamedTuple

import workloads as work
from revision import python_of
from workloads import Trial

#: Release 0.1.0.
RELEASE = "e82991c"
RECORDED = "nl.simulate(300_000, bots='greedy', record=True)"


class Comparison(NamedTuple):
    name: str
    ours: Callable[[], Trial]
    baseline_name: str
    baseline: Callable[[], Trial]
    #: Bounds on the ratio: of our speed to the baseline's, or else of our time to its time.
    faster: float | None = None
    slower: float | None = None


def comparisons(yardstick: Path | None) -> Iterator[Comparison]:
    def one_thread() -> Trial:
        return work.simulate(100_000, "random", 1)

    if yardstick:
        name = "`simulate`, random, one thread"
        yield Comparison(
            name, one_thread, "yardstick", lambda: work.yardstick(yardstick), slower=0.95
        )
    yield Comparison(
        "`simulate`, random, two threads",
        lambda: work.simulate(400_000, "random", 2),
        "one thread",
        lambda: work.simulate(400_000, "random", 1),
        faster=1.8,
    )
    yield Comparison(
        "`simulate`, greedy, one thread",
        lambda: work.simulate(15_000, "greedy", 1),
        "random",
        one_thread,
        slower=15,
    )
    yield Comparison(
        "`simulate`, greedy, with `record=True`",
        lambda: work.simulate(15_000, "greedy", 1, record=True),
        "without",
        lambda: work.simulate(15_000, "greedy", 1),
        slower=1.5,
    )
    yield Comparison(
        "`simulate`, one run of a million games",
        lambda: work.simulate(10**6, "random", 2),
        "ten runs of a tenth",
        lambda: work.simulate(10**5, "random", 2, runs=10),
        slower=1.1,
    )
    yield Comparison(
        "`simulate`, level 2, one thread",
        lambda: work.simulate(15_000, "level-2", 1),
        "greedy",
        lambda: work.simulate(15_000, "greedy", 1),
        slower=1.2,
    )
    for level, games in (2, 60_000), (8, 2000):
        yield Comparison(
            f"`simulate`, level {level}, two threads",
            partial(work.simulate, games, f"level-{level}", 2),
            "one thread",
            partial(work.simulate, games, f"level-{level}", 1),
            faster=1.8,
        )
    yield Comparison(
        "`simulate`, level 8, one thread",
        lambda: work.simulate(500, "level-8", 1),
        "release 0.1.0",
        lambda: work.elsewhere("simulate(100, 'level-8', 1)", python_of(RELEASE)),
        faster=6,
    )
    yield Comparison(
        "`rate` at 30 iterations",
        lambda: work.searched("rate"),
        "`analyze`",
        lambda: work.searched("analyze"),
        slower=2,
    )
    spiel = "OpenSpiel connect_four"
    yield Comparison(
        "Python loop", lambda: work.game_loop(3000, "rust"), spiel, work.openspiel_loop, 1.1
    )
    cloning = f"{spiel} `clone()`", work.openspiel_clone
    yield Comparison("`play` and `undo`, at move 58", work.play_and_undo, *cloning, slower=1.25)
    for call, most in ("copy()", 2), ("key()", 0.5), ("players[0].discs_left", 5):
        yield Comparison(
            f"`game.{call}`", partial(work.on_game, f"game.{call}"), *cloning, slower=most
        )
    yield Comparison("`take` of 1,024 rows, by the row", work.take, *cloning, slower=3)
    name = "`determinize`, `play_out` and `winner` from move 30"
    yield Comparison(name, work.rollouts, "`simulate`", one_thread, slower=2.5)
    name = "`Batch` of 1,024"
    yield Comparison(name, work.batch, "pgx othello", lambda: work.pgx_batch("othello"), 3)
    yield Comparison(
        f"{name}, on one core",
        lambda: work.elsewhere("batch()", one_core=True),
        "pgx connect_four, on one core",
        lambda: work.elsewhere("pgx_batch('connect_four')", one_core=True),
        faster=1,
    )
    yield Comparison(
        f"{name}, on two cores",
        lambda: work.elsewhere("batch()"),
        "one core",
        lambda: work.elsewhere("batch()", one_core=True),
        faster=1.6,
    )
    yield Comparison(
        "`features()`, by the row",
        lambda: work.on_batch("features"),
        "`action_gains()`",
        lambda: work.on_batch("action_gains"),
        slower=4,
    )
    yield Comparison(
        "A `Batched` network in `match`, by the game",
        lambda: work.network(in_match=True),
        "its own loop",
        lambda: work.network(in_match=False),
        slower=1.3,
    )
    name = "Python loop on the twin"
    yield Comparison(
        name, lambda: work.game_loop(300, "python"), "python-chess", work.chess_loop, 1.5
    )
    yield Comparison(
        "PettingZoo env",
        lambda: work.pettingzoo_loop("nova_luna"),
        "PettingZoo connect_four",
        lambda: work.pettingzoo_loop("connect_four"),
        faster=3,
    )
    yield Comparison(
        "Vector env of 1,024",
        lambda: work.vector_env("vector_entry_point", 50),
        "`SyncVectorEnv`",
        lambda: work.vector_env("sync", 50),
        faster=20,
    )


def compare(row: Comparison, rounds: int) -> list[str]:
    our_time, their_time, ratio = work.side_by_side(row.ours(), row.baseline(), rounds)
    speed = 1 / ratio
    if row.slower:
        verdict = [
            f"{1 / speed:.2f} x the time",
            *judged(1 / speed <= row.slower, f"at most {row.slower}"),
        ]
    elif row.faster:
        verdict = [
            f"{speed:.2f} x the speed",
            *judged(speed >= row.faster, f"at least {row.faster}"),
        ]
    else:
        verdict = [f"{speed:.2f} x the speed", "none", ""]
    return [
        row.name,
        f"{our_time * 1e9:,.0f} ns",
        f"{row.baseline_name}: {their_time * 1e9:,.0f} ns",
        *verdict,
    ]


def judged(is_met: bool, target: str) -> list[str]:
    return [target, "met" if is_met else "**missed**"]


def import_rows(rounds: int) -> Iterator[list[str]]:
    # pip compiles the modules as it installs them. A checkout may not have done so.
    compileall.compile_dir(str(files("nova_luna")), quiet=1)
    seconds = median(work.import_seconds() for _ in range(rounds))
    yield [
        "`import nova_luna`",
        f"{seconds * 1e3:.0f} ms",
        "",
        "",
        *judged(seconds < 0.05, "under 50 ms"),
    ]


def memory_rows() -> Iterator[list[str]]:
    for name, statement, most in [
        ("10 million games", "count = len(nl.simulate(10**7))", 32),
        ("a recorded move, with `completed`", f"count = {RECORDED}.num_moves.sum()", 36),
        ("the same, once `moves` is read", f"count = len({RECORDED}.moves['game'])", 110),
    ]:
        size, count = work.footprint(statement)
        each = f"{size / count:.1f} bytes each"
        yield [f"Memory of {name}", each, "", "", *judged(size / count <= most, f"at most {most}")]
    few, many = (
        work.footprint(f"cli.main(['simulate', '--games={n}'])")[0] for n in (10**6, 10**7)
    )
    sizes = [f"{many / 1e6:.1f} MB", f"1 million: {few / 1e6:.1f} MB", ""]
    yield ["Memory of the command, 10 million games", *sizes, *judged(many - few < 4e6, "constant")]


def machine() -> str:
    info = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.*)", info.read_text()) if info.exists() else []
    packages = "numpy", "open-spiel", "pgx", "jax", "chess", "pettingzoo", "gymnasium"
    hardware = [names[0] if names else platform.machine(), f"{os.cpu_count()} cores"]
    software = [platform.system(), f"Python {platform.python_version()}"]
    return ", ".join([*hardware, *software, *(f"{name} {version(name)}" for name in packages)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--yardstick", type=Path, help="the yardstick's Rust source")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", default="", help="a pattern for the rows' names")
    options = parser.parse_args()

    def show(cells: list[str]) -> None:
        print(f"| {' | '.join(cells)} |", flush=True)

    print(machine(), end="\n\n")
    show(["Work", "nova_luna", "Baseline", "Ratio", "Target", "Result"])
    show(["---"] * 6)
    for row in comparisons(options.yardstick):
        if re.search(options.only, row.name):
            show(compare(row, options.rounds))
    for name, rows in ("import", import_rows(options.rounds)), ("Memory", memory_rows()):
        for cells in rows if re.search(options.only, name) else ():
            show(cells)
    if options.yardstick is None:
        print("\nThe yardstick's row was left out: give --yardstick to measure it.")


if __name__ == "__main__":
    main()
