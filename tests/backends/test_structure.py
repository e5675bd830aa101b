"""The twin mirrors the Rust, and the Rust's imports point one way. `make lint` holds Python's."""

import re

import pytest

from helpers import ROOT, python

CORE, TWIN = ROOT / "rust/core/src", ROOT / "python/nova_luna/_engine/pure"
#: From the bottom up. A module may use its own layer and those below.
LAYERS = [
    ["support"],
    ["rules"],
    ["kernel", "notation"],
    ["search", "arrange", "encoding"],
    ["bots", "features"],
    ["batch", "simulate"],
    ["features_v2"],
    ["mcts"],
]
#: Python has keyword arguments, one class for moves and integers of any width. Its error messages
#: are written above the engine.
RUST_ONLY = {"builder", "error", "moves", "width"}


def stems(folder, suffix):
    return {file.stem for file in folder.glob(f"*{suffix}")} - {"mod", "__init__"}


def test_the_folders_of_the_rules_have_the_same_files():
    assert stems(CORE / "rules", ".rs") - RUST_ONLY == stems(TWIN / "rules", ".py")


@pytest.mark.parametrize("name", sorted(stems(TWIN / "rules", ".py")))
def test_each_function_of_the_twin_has_its_name_in_rust(name):
    twin = set(re.findall(r"def ([a-z]\w*)", (TWIN / f"rules/{name}.py").read_text()))
    # Rust computes the gains of all moves with SIMD, in its kernel.
    files = CORE / f"rules/{name}.rs", CORE / "kernel/gains.rs"
    rust = {found for file in files for found in re.findall(r"fn (\w+)", file.read_text())}
    assert twin
    assert twin - rust <= {"copy"}  # Rust derives that one.


def test_rusts_imports_point_down():
    height = {name: index for index, layer in enumerate(LAYERS) for name in layer}
    assert {path.stem for path in CORE.iterdir()} == {"lib", *height}
    for file in set(CORE.rglob("*.rs")) - {CORE / "lib.rs"}:
        owner = file.relative_to(CORE).parts[0].removesuffix(".rs")
        for used in set(re.findall(r"\bcrate::(\w+|{)", file.read_text())) - {owner}:
            assert height.get(used, len(LAYERS)) < height[owner], f"{file} uses {used}"


@pytest.mark.rust
def test_nothing_on_the_rust_path_imports_the_twin():
    done = python(
        "import sys, nova_luna as nl, nova_luna._cli, nova_luna.envs.openspiel\n"
        "game = nl.simulate(1, bots=lambda game, rng: game.legal_moves()[0]).game(0)\n"
        "nl.Position.from_json(game.position().to_json()).to_svg(), nl.Batch(2).observe()\n"
        "nl.envs.pettingzoo_env(1).last(), nl.encoding.observe(game, 0); print(*sys.modules)",
        NOVA_LUNA_BACKEND="rust",
    )
    assert "nova_luna._native" in done.stdout.split()
    assert "nova_luna._engine.pure" not in done.stdout.split()
