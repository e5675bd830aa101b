"""Time this checkout against any git revision, side by side, and print a Markdown table.

Other benchmarks get that revision's bots from here.
"""

import argparse
import subprocess
import venv
from pathlib import Path

from workloads import elsewhere, side_by_side

import nova_luna as nl

HERE = Path(__file__).resolve().parent
WORK = {
    "`simulate`, random": "simulate(50_000, 'random', 1)",
    "`simulate`, greedy": "simulate(8_000, 'greedy', 1)",
    "`Batch` of 1,024": "batch()",
    "Python loop": "game_loop(2000, 'rust')",
}
#: What `nova-luna engine` does, with only the names that every release has.
ENGINE = """
import json, random, sys
import nova_luna as nl
bot = nl.bots.{bot}
bot(nl.Game())  # Loads the weights off the clock.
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
        source = f"git+{HERE.parent.as_uri()}@{commit}"
        subprocess.run([python, "-m", "pip", "install", "--quiet", source], check=True)
    return python


def bot_of(revision: str, bot: str) -> nl.bots.Program:
    """A bot of a revision, given as an expression such as ``Search(seconds=0.01)``."""
    return nl.bots.Program([python_of(revision), "-I", "-c", ENGINE.format(bot=bot)], seconds=60)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("revision")
    parser.add_argument("--rounds", type=int, default=21)
    options = parser.parse_args()
    python = python_of(options.revision)
    print(f"| Work | Here | {options.revision} | Ratio of the times |\n| --- | --- | --- | --- |")
    for name, work in WORK.items():
        now, then, ratio = side_by_side(elsewhere(work), elsewhere(work, python), options.rounds)
        print(f"| {name} | {now * 1e9:,.0f} ns | {then * 1e9:,.0f} ns | {ratio:.3f} |", flush=True)


if __name__ == "__main__":
    main()
