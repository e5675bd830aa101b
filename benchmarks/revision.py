"""Time this checkout against any git revision, side by side, and print a Markdown table.

The other benchmarks use this module to play against a revision's bots.
"""

import argparse
import re
import subprocess
import sys
import venv
from collections.abc import Iterator
from pathlib import Path

from workloads import Trial, elsewhere, row_bytes, side_by_side

import nova_luna as nl

HERE = Path(__file__).resolve().parent
#: Release 0.2.0, which the targets below refer to.
RELEASE = "05db3fb"
#: Each workload, and the least speedup over that release. They run on one core, in CPU time.
WORK = {
    "`simulate`, level 8": ("simulate(200, 'level-8', 1)", 1.8),
    "`simulate`, greedy": ("simulate(5000, 'greedy', 1)", 1.8),
    "`Search`, 1,000 iterations": ("searched('analyze', 1000)", 1.25),
    "`Search`, 1,000 iterations, solo": ("searched('analyze', 1000, 1)", 1.25),
    "A review": ("review()", 1.25),
    "`features()`": ("on_batch('features')", 1.4),
    "`action_gains()`": ("on_batch('action_gains')", 1.4),
    "Vector env": ("vector_env('vector_entry_point', 50)", 1.25),
    "PettingZoo env": ("pettingzoo_loop('nova_luna')", 1.25),
    "`take`, `step` and `put`, in a new pool": ("node_pool(is_new=True)", 3),
    "`take`, `step` and `put`, in a reused pool": ("node_pool(is_new=False)", 0.95),
    "`simulate`, random": ("simulate(20_000, 'random', 1)", 0.95),
    "`simulate`, level 2": ("simulate(5000, 'level-2', 1)", 0.95),
    "`simulate`, greedy, recorded": ("simulate(5000, 'greedy', 1, record=True)", 0.95),
    "`rate`, 30 iterations": ("searched('rate')", 0.95),
    "Python loop": ("game_loop(1000, 'rust')", 0.95),
    "Python loop on the twin": ("game_loop(40, 'python')", 0.95),
    "`play` and `undo`": ("play_and_undo()", 0.95),
    "`copy()`": ("on_game('game.copy()')", 0.95),
    "`key()`": ("on_game('game.key()')", 0.95),
    "`players[0].discs_left`": ("on_game('game.players[0].discs_left')", 0.95),
    "Rollouts": ("rollouts()", 0.95),
    "`Batch` of 1,024": ("batch()", 0.95),
    "A `Batched` network in `match`": ("network(in_match=True)", 0.95),
}
#: Workloads that use every core they are given. They should keep 95% of their gain from that.
PARALLEL = {
    "Gain from all cores: `simulate`, random": "simulate(100_000, 'random', None)",
    "Gain from all cores: `simulate`, level 8": "simulate(800, 'level-8', None)",
    "Gain from all cores: `Batch` of 1,024": "batch()",
}
#: A minimal `nova-luna engine`, which uses only names that every release has.
ENGINE = """
import json, random, sys
import nova_luna as nl
bot = nl.bots.{bot}
bot(nl.Game())  # Load the weights before the clock starts.
for request in map(json.loads, sys.stdin):
    position = nl.Position.from_json(json.dumps(request["position"]))
    print(bot(position, random.Random(int(request["seed"]))), flush=True)
"""


def python_of(revision: str) -> Path:
    """A Python that has the library as it was at a revision. It is built once, under target/."""
    line = ["git", "rev-parse", "--verify", f"{revision}^{{commit}}"]
    commit = subprocess.check_output(line, cwd=HERE, text=True).strip()
    folder = HERE.parent / "target" / "revisions" / commit
    python = folder / "bin" / "python"
    if not (folder / "bin" / "nova-luna").exists():
        venv.create(folder, with_pip=True)
        source = f"nova_luna[gymnasium,pettingzoo] @ git+{HERE.parent.as_uri()}@{commit}"
        subprocess.run([python, "-m", "pip", "install", "--quiet", source], check=True)
    return python


def bot_of(revision: str, bot: str) -> nl.bots.Program:
    """A bot of a revision, given as an expression such as ``Search(seconds=0.01)``."""
    return nl.bots.Program([python_of(revision), "-I", "-c", ENGINE.format(bot=bot)], seconds=60)


def rows(python: Path, rounds: int, only: str) -> Iterator[tuple[str, str, str, float, float]]:
    """Yield each row's name, both figures, how many times better ours is, and the target."""
    pythons = Path(sys.executable), python
    for name, (work, target) in WORK.items():
        if re.search(only, name):
            ours, theirs = (elsewhere(work, each, one_core=True, cpu_time=True) for each in pythons)
            now, then, ratio = side_by_side(ours, theirs, rounds)
            yield name, f"{now * 1e9:,.0f} ns", f"{then * 1e9:,.0f} ns", 1 / ratio, target
    for name, work in PARALLEL.items():
        if re.search(only, name):
            ours, theirs = (gain(work, each) for each in pythons)
            now, then, ratio = side_by_side(ours, theirs, rounds)
            yield name, f"{now:.2f}", f"{then:.2f}", ratio, 0.95
    if re.search(only, name := "Memory of a two-player row at move 20"):
        now, then = map(row_bytes, pythons)
        yield name, f"{now:,.0f} bytes", f"{then:,.0f} bytes", then / now, then / 5000


def gain(work: str, python: Path) -> Trial:
    """A trial that returns how many times faster a workload is on all cores than on one."""
    one, every = elsewhere(work, python, one_core=True), elsewhere(work, python)
    return lambda: one() / every()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("revision", nargs="?", default=RELEASE)
    parser.add_argument("--python", type=Path, help="a Python that already has that revision")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", default="", help="run only the rows whose names match this regex")
    options = parser.parse_args()
    python = options.python or python_of(options.revision)
    print(f"| Work | Here | {options.revision} | Times better | Target |\n{'| --- ' * 5}|")
    for name, now, then, factor, target in rows(python, options.rounds, options.only):
        verdict = f"{target:.3g}: {'met' if factor >= target else '**missed**'}"
        cells = name, now, then, f"{factor:.2f}", verdict if options.revision == RELEASE else ""
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
