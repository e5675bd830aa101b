"""The example learners. The manual has the results of their full runs."""

import re
import runpy
import shutil
import subprocess
import sys

import pytest

import nova_luna as nl
from helpers import ROOT, output

pytestmark = pytest.mark.rust


def win_rate(steps, deals):
    script = ROOT / "examples" / "train_policy.py"
    options = ["--steps", str(steps), "--deals", str(deals), "--against", "greedy"]
    printed = subprocess.check_output([sys.executable, script, *options], text=True, timeout=300)
    return float(re.search(r"Policy +([\d.]+)%", printed)[1])


def test_the_policy_knows_nothing_before_its_training():
    assert win_rate(steps=0, deals=10) <= 10


def test_a_short_training_beats_the_greedy_bot():
    assert win_rate(steps=60, deals=100) >= 70


def test_a_short_self_play_beats_the_greedy_bot():
    example = runpy.run_path(str(ROOT / "examples" / "train_alphazero.py"))
    trainer, steps = example["Trainer"](seed=0), 120

    def win_rate():
        bot = nl.bots.MCTS(trainer.evaluator, simulations=8)
        return nl.match([bot, "greedy"], 50, seed=0).win_rates()[0]

    assert win_rate() <= 0.3
    for step in range(steps):
        trainer.step(step / steps)
    assert win_rate() >= 0.7


def test_the_self_play_script_saves_a_bot_that_the_command_can_play(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    line = [sys.executable, "examples/train_alphazero.py", "--minutes", "0.01", "--deals", "2"]
    printed = subprocess.check_output(line, text=True, cwd=tmp_path, timeout=300)
    assert re.search(r"Learned from [\d,]+ games.*Saved.*level-8", printed, re.DOTALL)
    bot = "examples.train_alphazero:AlphaZero"
    assert "wins" in output("play", bot, "random", "--seed", 0, cwd=tmp_path)
