"""The example learner. Its full run is measured in the manual."""

import re
import subprocess
import sys

import pytest

from helpers import ROOT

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
