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
from workloads import Trial

RECORDED = "nl.simulate(300_000, bots='greedy', record=True)"
#: For each bot, the games to count over, and the most instructions per move with AVX2.
INSTRUCTIONS = {"random": (5000, 750), "greedy": (2000, 3000), "level-8": (100, 80_000)}


class Comparison(NamedTuple):
    name: str
    ours: Callable[[], Trial]
    baseline_name: str
    baseline: Callable[[], Trial]
    #: The target: at least this multiple of the baseline's speed, or at most this one of its time.
    faster: float | None = None
    slower: float | None = None


def comparisons() -> Iterator[Comparison]:
    def one_thread() -> Trial:
        return work.simulate(100_000, "random", 1)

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
        slower=7,
    )
    yield Comparison(
        "`simulate`, greedy, with `record=True` and reading `moves`",
        lambda: work.simulate(15_000, "greedy", 1, record=True),
        "without",
        lambda: work.simulate(15_000, "greedy", 1),
        slower=2,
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
        "greedy",
        lambda: work.simulate(15_000, "greedy", 1),
        slower=40,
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
    for pool, most in ("new", 12), ("reused", 5):
        name = f"`take`, `step` and `put`, per node in a {pool} pool"
        yield Comparison(name, partial(work.node_pool, pool == "new"), *cloning, slower=most)
    name = "`determinize`, `play_out` and `winner` from move 30"
    yield Comparison(name, work.rollouts, "`simulate`", one_thread, slower=2.5)
    name = "`Batch` of 1,024"
    yield Comparison(name, work.batch, "pgx othello", lambda: work.pgx_batch("othello"), 3)
    yield Comparison(
        f"{name}, on two cores",
        lambda: work.elsewhere("batch()"),
        "one core",
        lambda: work.elsewhere("batch()", one_core=True),
        faster=1.6,
    )
    yield Comparison(
        "`features()`, per row",
        lambda: work.on_batch("features"),
        "`action_gains()`",
        lambda: work.on_batch("action_gains"),
        slower=4,
    )
    yield Comparison(
        "A `Batched` network in `match`, per game",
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


def instruction_rows() -> Iterator[list[str]]:
    counts = work.instructions({bot: games for bot, (games, _) in INSTRUCTIONS.items()})
    for (bot, (_, most)), count in zip(INSTRUCTIONS.items(), counts, strict=True):
        verdict = judged(count <= most, f"at most {most:,}")
        yield [f"Instructions per move, {bot}", f"{count:,.0f}", "", "", *verdict]


def memory_rows() -> Iterator[list[str]]:
    size = work.row_bytes()
    verdict = judged(size <= 5000, "at most 5,000")
    yield ["Memory of a two-player row at move 20", f"{size:,.0f} bytes", "", "", *verdict]
    for name, statement, most in [
        ("10 million games", "count = len(nl.simulate(10**7).winner)", 32),
        ("a recorded move", f"count = len({RECORDED}.moves['game'])", 120),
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
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", default="", help="run only the rows whose names match this regex")
    options = parser.parse_args()

    def show(cells: list[str]) -> None:
        print(f"| {' | '.join(cells)} |", flush=True)

    print(machine(), end="\n\n")
    show(["Work", "nova_luna", "Baseline", "Ratio", "Target", "Result"])
    show(["---"] * 6)
    for row in comparisons():
        if re.search(options.only, row.name):
            show(compare(row, options.rounds))
    others = {
        "Instructions": instruction_rows(),
        "import": import_rows(options.rounds),
        "Memory": memory_rows(),
    }
    for name, rows in others.items():
        for cells in rows if re.search(options.only, name) else ():
            show(cells)


if __name__ == "__main__":
    main()
