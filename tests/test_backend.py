"""The choice of backend, and what an import loads."""

from importlib.metadata import version

import pytest

import nova_luna as nl
from helpers import python

WITHOUT = "import sys; sys.modules['nova_luna._native'] = None; import nova_luna as nl; "
SHOW = "print(nl.BACKEND, nl.Game().backend)"


@pytest.mark.rust
@pytest.mark.parametrize(
    ("variable", "name"), [("", "rust"), ("rust", "rust"), ("python", "python")]
)
def test_the_variable_chooses(variable, name):
    assert (
        python(f"import nova_luna as nl; {SHOW}", NOVA_LUNA_BACKEND=variable).stdout
        == f"{name} {name}\n"
    )


def test_an_unknown_name_is_an_error():
    assert "NOVA_LUNA_BACKEND must be" in python("import nova_luna", NOVA_LUNA_BACKEND="c").stderr


def test_the_twin_stands_in_for_a_missing_extension():
    assert python(WITHOUT + SHOW, NOVA_LUNA_BACKEND="").stdout == "python python\n"


@pytest.mark.parametrize(
    ("statement", "variable"),
    [
        ("pass", "rust"),
        ("nl.Game(backend='rust')", ""),
        ("nl.simulate(1, bots='search')", ""),
        ("nl.arrange(nl.STANDARD_DECK)", ""),
    ],
)
def test_asking_for_a_missing_extension_is_an_error(statement, variable):
    last = python(WITHOUT + statement, NOVA_LUNA_BACKEND=variable).stderr.splitlines()[-1]
    assert last.startswith("nova_luna.BackendError: the Rust extension is needed")


def test_a_game_needs_neither_numpy_nor_an_extra():
    code = "import sys, nova_luna as nl; nl.bots.Greedy()(nl.Game()); print(*sys.modules)"
    loaded = set(python(code).stdout.split())
    assert "nova_luna" in loaded
    assert not {"json", "numpy", "tqdm", "gymnasium", "pettingzoo", "pyspiel"} & loaded


def test_the_version_is_the_packages():
    assert nl.__version__ == version("nova_luna")
