"""The choice of what to build, and what is published. `make check-release` does the installing."""

import ast
import importlib
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import nova_luna as nl
from helpers import ROOT

GITHUB = {
    "GITHUB_SERVER_URL": "https://example.org",
    "GITHUB_REPOSITORY": "a/b",
    "GITHUB_SHA": "c0de",
}


@pytest.fixture
def tool(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    return importlib.import_module


@pytest.fixture
def builder(tool, monkeypatch):
    """The backend, on a machine whose cargo and rustc answer `--version` with these texts."""

    def make(cargo, rustc, forced=""):
        answers = {"cargo": cargo, "rustc": rustc}
        monkeypatch.delenv("CARGO", raising=False)
        monkeypatch.delenv("RUSTC", raising=False)
        monkeypatch.setenv("NOVA_LUNA_BUILD", forced)
        monkeypatch.setattr(shutil, "which", lambda name: None if answers[name] is None else name)
        monkeypatch.setattr(
            subprocess,
            "run",
            lambda line, **_: subprocess.CompletedProcess(line, 0, answers[line[0]].encode()),
        )
        return tool("build_backend")

    return make


@pytest.mark.parametrize("version", ["1.89.0", "1.95.1 (f2d3ce0bd)", "1.100.0-nightly", "2.0.0"])
def test_a_recent_rust_builds_the_core_unless_the_twin_is_forced(builder, version):
    rust = f"cargo {version}", f"rustc {version}"
    assert builder(*rust).choose()[0] == "rust"
    assert builder(*rust, "rust").choose()[0] == "rust"
    assert builder(*rust, "python").choose()[0] == "python"


@pytest.mark.parametrize(
    ("cargo", "rustc", "reason"),
    [
        (None, None, "cargo was not found"),
        ("cargo 1.95.0", None, "rustc was not found"),
        ("", "", "cargo does not run"),
        ("cargo 1.65.0", "rustc 1.63.0", "cargo 1.65.0 is too old"),
        ("cargo 1.9.0", "rustc 1.9.0", "cargo 1.9.0 is too old"),
        ("cargo 1.95.0", "rustc 1.87.9", "rustc 1.87.9 is too old"),
    ],
)
def test_an_unusable_rust_builds_the_twin_unless_the_core_is_forced(builder, cargo, rustc, reason):
    backend, why = builder(cargo, rustc).choose()
    assert backend == "python"
    assert why.startswith(reason)
    with pytest.raises(SystemExit, match=reason):
        builder(cargo, rustc, "rust").choose()


def test_an_unknown_choice_is_an_error(builder):
    with pytest.raises(SystemExit, match="must be 'rust' or 'python', not 'c'"):
        builder(None, None, "c").choose()


def test_an_editable_twin_refuses_an_extension_that_is_left_over(builder, tmp_path, monkeypatch):
    backend = builder(None, None, "python")
    (tmp_path / "python" / "nova_luna").mkdir(parents=True)
    (tmp_path / "python" / "nova_luna" / "_native.abi3.so").touch()
    monkeypatch.setattr(backend, "ROOT", tmp_path)
    with pytest.raises(SystemExit, match=r"Delete .*_native\.abi3\.so"):
        backend.build_editable(tmp_path)


def test_links_for_pypi(tool):
    kept = " [Rust](https://rustup.rs) [up](#top) `a[0](b)`\n```python\nbots[0](game)\n```"
    text = "![A table](docs/a.svg) [two\nlines](docs/b.md#c)" + kept
    assert tool("pypi_readme").resolve(text, {}) == " two\nlines" + kept
    assert tool("pypi_readme").resolve(text, GITHUB) == (
        "![A table](https://example.org/a/b/raw/c0de/docs/a.svg) "
        "[two\nlines](https://example.org/a/b/blob/c0de/docs/b.md#c)" + kept
    )


def test_every_relative_link_of_the_readme_is_resolved_and_leads_to_a_file(tool):
    text = tool("pypi_readme").resolve((ROOT / "README.md").read_text("utf-8"), GITHUB)
    prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
    links = re.findall(r"""(?:\]\(|\]: |src=["']|href=["'])([^)"'\s]+)""", prose)
    assert [link for link in links if not link.startswith(("https://", "#"))] == []
    paths = re.findall(r"/c0de/([^)#]+)", text)
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_crate_has_the_license_and_the_example_that_cargo_tests():
    crate = ROOT / "rust" / "core"
    assert (crate / "LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()
    [example] = re.findall(r"```rust\n(.*?)```", (crate / "README.md").read_text("utf-8"), re.S)
    assert example in re.sub(r"(?m)^//! ?", "", (crate / "src" / "lib.rs").read_text("utf-8"))


def test_no_module_looks_for_data_on_the_disk():
    """`__file__` is not a real path inside a zip file, so data is read through the loader."""
    users = [
        path.name
        for path in Path(nl.__path__[0]).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Name) and node.id == "__file__"
    ]
    assert users == ["deck.py"]
