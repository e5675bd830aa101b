"""Clean virtual environments outside the checkout, on machines with and without Rust."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAIN_JOB = ROOT / "tools" / "main_job.py"
Variables = Mapping[str, str]


def without_rust(scratch: Path) -> Variables:
    """Return environment variables that hide Rust's programs, and keep all others."""
    others = Path(tempfile.mkdtemp(dir=scratch))
    path = []
    for folder in map(Path, os.get_exec_path()):
        if not (folder / "cargo").exists() and not (folder / "rustc").exists():
            path.append(folder)
            continue
        path.append(others)
        for program in folder.iterdir():
            link = others / program.name
            if not program.name.startswith(("cargo", "rust")) and not link.is_symlink():
                link.symlink_to(program)
    return {"PATH": os.pathsep.join(map(str, path))}


def with_old_rust(scratch: Path) -> Variables:
    """Simulate Debian 12's cargo and rustc, which report their versions and build nothing."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for name, version in ("cargo", "1.65.0"), ("rustc", "1.63.0"):
        (folder / name).write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo {name} {version}\n')
        (folder / name).chmod(0o755)
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


def with_rust(scratch: Path) -> Variables:
    """Return environment variables for quick, unoptimized builds that share their libraries."""
    return {
        "CARGO_TARGET_DIR": str(scratch / "target"),
        "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
        "CARGO_PROFILE_RELEASE_LTO": "off",
        "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "16",
        # Without this, PyO3 is rebuilt for each virtual environment.
        "MATURIN_PEP517_USE_BASE_PYTHON": "1",
    }


class CheckError(Exception):
    pass


def expect(text: str, wanted: str) -> None:
    if wanted not in text:
        raise CheckError(f"expected {wanted!r} in:\n{text}")


class Installation:
    """An empty virtual environment, in a folder with a space in its name."""

    def __init__(
        self, scratch: Path, installer: str = "uv", machine: Variables | None = None
    ) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="a user ", dir=scratch))
        venv.create(self.folder / "venv", symlinks=True)
        self.bin = self.folder / "venv" / "bin"
        python = ["--python", str(self.bin / "python")]
        self.installer = {
            "pip": ["pip", *python, "install", "--no-compile"],
            "uv": ["uv", "pip", "install", *python],
        }[installer]
        ours = ("PYTHONPATH", "NOVA_LUNA_", "MAKE", "MFLAGS", "VIRTUAL_ENV")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        self.env |= {"PIP_CACHE_DIR": str(scratch / "pip"), "UV_CACHE_DIR": str(scratch / "uv")}
        self.env |= machine or {}

    def run(self, *line: str | Path, fails: bool = False, **variables: str) -> str:
        """Run a command, and return everything that it printed."""
        done = subprocess.run(
            line,
            cwd=self.folder,
            env=self.env | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if bool(done.returncode) != fails:
            start = " ".join(map(str, line[:8]))
            raise CheckError(f"status {done.returncode} from {start}\n{done.stdout}")
        return done.stdout

    def install(self, *arguments: str | Path, fails: bool = False, **variables: str) -> str:
        line = [sys.executable, "-m", *self.installer, *arguments]
        return self.run(*line, fails=fails, **variables)

    def checkout(self) -> Path:
        """Copy the current sources, without any build products."""
        listing = ["git", "-C", str(ROOT), "ls-files", "-z", "-co", "--exclude-standard"]
        copy = self.folder / "checkout"
        for name in self.run(*listing).split("\0"):
            if (ROOT / name).is_file():
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(ROOT / name, copy / name)
        return copy

    def try_out(self, backend: str) -> None:
        command = self.bin / "nova-luna"
        expect(self.run(command, "--version"), f"\nbackend: {backend}\n")
        summary = json.loads(self.run(command, "simulate", "--games=20", "--json"))
        if (summary["backend"], sum(summary["wins"])) != (backend, 20):
            raise CheckError(f"expected 20 games on the {backend} backend, and got {summary}")
        job = shutil.copy(MAIN_JOB, self.folder)
        self.run(self.bin / "python", job, backend, *package_files())


def package_files() -> list[str]:
    """List the files that every installation must contain, relative to the package."""
    listing = ["git", "-C", str(ROOT / "python" / "nova_luna"), "ls-files"]
    return subprocess.run(listing, capture_output=True, text=True, check=True).stdout.split()
