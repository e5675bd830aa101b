"""The choice of backend, and what an import loads."""

import shutil
import tomllib
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.metadata import version

import pytest

import nova_luna as nl
from helpers import ROOT, python

WITHOUT = "import sys; sys.modules['nova_luna._native'] = None; import nova_luna as nl; "
SHOW = "print(nl.BACKEND, nl.Game().backend)"
VERSION = "from nova_luna._cli import main; main(['--version'])"
CARGO = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["workspace"]["package"]
HOW_TO_BUILD = (
    f"Rust {CARGO['rust-version']} or newer (https://rustup.rs), set NOVA_LUNA_BUILD=rust"
)


def copy_of_the_twin(folder):
    compiled = shutil.ignore_patterns("_native*", "__pycache__")
    # `copytree` normally uses a system call that Wine does not have.
    return shutil.copytree(
        nl.__path__[0], folder / "nova_luna", ignore=compiled, copy_function=shutil.copyfile
    )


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
    done = python("import nova_luna as nl; nl.Game()", NOVA_LUNA_BACKEND="c")
    assert "NOVA_LUNA_BACKEND must be" in done.stderr


def test_the_twin_stands_in_for_a_missing_extension():
    assert python(WITHOUT + SHOW, NOVA_LUNA_BACKEND="").stdout == "python python\n"


@pytest.mark.parametrize(
    ("statement", "variable"),
    [
        ("nl.Game()", "rust"),
        ("nl.Game(backend='rust')", ""),
        ("nl.simulate(1, bots='search')", ""),
        ("nl.review(nl.Game())", ""),
        ("nl.arrange(nl.STANDARD_DECK)", ""),
    ],
)
def test_asking_for_a_missing_extension_is_an_error(statement, variable):
    last = python(WITHOUT + statement, NOVA_LUNA_BACKEND=variable).stderr.splitlines()[-1]
    assert last.startswith("nova_luna.BackendError: this needs the Rust extension")
    assert "Only the Python twin is installed" in last
    assert HOW_TO_BUILD in last


def test_a_broken_extension_is_an_error_that_names_both_ways_out(tmp_path):
    package = copy_of_the_twin(tmp_path)
    (package / f"_native{EXTENSION_SUFFIXES[0]}").write_bytes(b"not a library")
    code = f"import nova_luna as nl; {SHOW}"
    last = python(code, PYTHONPATH=str(tmp_path), NOVA_LUNA_BACKEND="").stderr.splitlines()[-1]
    assert last.startswith("nova_luna.BackendError: this needs the Rust extension")
    assert "NOVA_LUNA_BACKEND=python" in last
    assert HOW_TO_BUILD in last
    chosen = python(code, PYTHONPATH=str(tmp_path), NOVA_LUNA_BACKEND="python")
    assert chosen.stdout == "python python\n"


@pytest.mark.parametrize(
    ("start", "variable", "name", "advice"),
    [
        pytest.param("", "", "rust", "set NOVA_LUNA_BACKEND=python", marks=pytest.mark.rust),
        pytest.param("", "python", "python", "unset NOVA_LUNA_BACKEND", marks=pytest.mark.rust),
        (WITHOUT, "", "python", HOW_TO_BUILD),
        (WITHOUT, "python", "python", HOW_TO_BUILD),
    ],
)
def test_the_version_names_the_backend_and_the_way_to_the_other(start, variable, name, advice):
    first, second, third = python(start + VERSION, NOVA_LUNA_BACKEND=variable).stdout.splitlines()
    assert (first, second) == (f"nova-luna {nl.__version__}", f"backend: {name}")
    assert advice in third


def test_a_zip_file_runs_the_twin_and_says_so(tmp_path):
    archive = shutil.make_archive(tmp_path / "app", "zip", copy_of_the_twin(tmp_path / "in").parent)
    code = f"import nova_luna as nl; print(nl.__file__, nl.Game().to_html()[:15]); {VERSION}"
    lines = python(code, PYTHONPATH=archive, NOVA_LUNA_BACKEND="").stdout.splitlines()
    assert lines[0].startswith(archive)
    assert lines[0].lower().endswith("<!doctype html>")
    assert lines[-1].startswith("Only the Python twin can run from a zip file")


def test_a_game_needs_neither_numpy_nor_an_extra():
    code = "import sys, nova_luna as nl; nl.bots.Greedy()(nl.Game()); print(*sys.modules)"
    loaded = set(python(code).stdout.split())
    assert "nova_luna" in loaded
    assert not {"json", "numpy", "tqdm", "gymnasium", "pettingzoo", "pyspiel"} & loaded


def test_the_version_is_the_packages():
    assert nl.__version__ == version("nova_luna")
