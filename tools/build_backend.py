"""The PEP 517 backend. maturin builds the Rust core, and hatchling builds the twin and the sdist.

Run it as a script to see which backend a build would produce, and why.
"""

# This file must load on an older Python too, so that pip can report that the version is too old.
from __future__ import annotations

import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILDERS = {"rust": "maturin", "python": "hatchling.build"}
REQUIREMENTS = {"rust": "maturin>=1.9.4,<2", "python": "hatchling>=1.27"}
SDIST = [
    *("Cargo.lock", "Cargo.toml", "LICENSE", "README.md", "pyproject.toml", "python", "rust"),
    *("tools/build_backend.py", "tools/pypi_readme.py"),
]


def oldest_rust() -> str:
    manifest = (ROOT / "Cargo.toml").read_text(encoding="utf-8")
    return str(re.findall(r'rust-version = "(.*)"', manifest)[0])


def _numbers(version: str) -> list[int]:
    return [int(number) for number in version.split(".")]


def _rust_problem() -> str | None:
    for tool in "cargo", "rustc":
        program = shutil.which(os.environ.get(tool.upper()) or tool)
        if program is None:
            return f"{tool} was not found"
        try:
            answer = subprocess.run([program, "--version"], capture_output=True).stdout
        except OSError:
            answer = b""
        # rustup's proxy prints no version until a toolchain is installed.
        found = re.search(r"\d+\.\d+\.\d+", answer.decode(errors="replace"))
        if found is None:
            return f"{tool} does not run"
        if _numbers(found[0]) < _numbers(oldest_rust()):
            return f"{tool} {found[0]} is too old"
    return None


def choose() -> tuple[str, str]:
    """The backend to build, and the reason."""
    forced = os.environ.get("NOVA_LUNA_BUILD", "")
    if forced not in ("", *BUILDERS):
        sys.exit(f"NOVA_LUNA_BUILD must be 'rust' or 'python', not {forced!r}")
    if forced == "python":
        return "python", "NOVA_LUNA_BUILD asks for it"
    problem = _rust_problem()
    if problem is None:
        return "rust", "Rust is installed"
    reason = f"{problem}, and the Rust core needs Rust {oldest_rust()} or newer (https://rustup.rs)"
    if forced:
        sys.exit(f"NOVA_LUNA_BUILD is 'rust', but {reason}")
    return "python", reason


def _build(hook: str, *arguments: Any, **named: Any) -> Any:
    backend, reason = choose()
    print(f"Building nova_luna with the {backend} backend: {reason}.", flush=True)
    try:
        return getattr(import_module(BUILDERS[backend]), hook)(*arguments, **named)
    except SystemExit:
        if backend == "rust":
            advice = "To install the pure-Python twin instead, set NOVA_LUNA_BUILD=python."
            print(f"The Rust core did not build. {advice}", file=sys.stderr)
        raise


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    return [REQUIREMENTS[choose()[0]]]


def get_requires_for_build_editable(config_settings: object = None) -> list[str]:
    backend, _ = choose()
    return [REQUIREMENTS[backend], *(["editables~=0.3"] if backend == "python" else [])]


def get_requires_for_build_sdist(config_settings: object = None) -> list[str]:
    return [REQUIREMENTS["python"]]


def build_wheel(*arguments: Any, **named: Any) -> Any:
    return _build("build_wheel", *arguments, **named)


def build_editable(*arguments: Any, **named: Any) -> Any:
    package = ROOT / "python" / "nova_luna"
    compiled = [*package.glob("_native*.so"), *package.glob("_native*.pyd")]
    if compiled and choose()[0] == "python":
        sys.exit(f"An editable twin would load an earlier build. Delete {compiled[0]} first.")
    return _build("build_editable", *arguments, **named)


def build_sdist(sdist_directory: str, config_settings: object = None) -> Any:
    """Build the sdist, with the README for PyPI. This does not need Rust."""
    import pypi_readme

    out = os.path.abspath(sdist_directory)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("tools").mkdir()
        for name in SDIST:
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy2)(ROOT / name, name)
        readme = Path("README.md")
        text = pypi_readme.resolve(readme.read_text(encoding="utf-8"), os.environ)
        readme.write_text(text, encoding="utf-8", newline="\n")
        return import_module(BUILDERS["python"]).build_sdist(out)


def __getattr__(name: str) -> Any:
    """Forward the optional metadata hooks to the builder, if it has them."""
    if not name.startswith("prepare_metadata_for_build_"):
        raise AttributeError(name)
    return getattr(import_module(BUILDERS[choose()[0]]), name)


if __name__ == "__main__":
    print(*choose())
