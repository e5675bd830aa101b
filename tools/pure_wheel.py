"""Build the py3-none-any wheel, for machines without Rust, into the folder given.

maturin cannot leave the extension out, so hatchling builds the same metadata and sources.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BACKEND = '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n\n'


def build(out: Path) -> None:
    settings = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        compiled = shutil.ignore_patterns("*.so", "*.pyd", "*.pdb", "*.dSYM", "__pycache__")
        shutil.copytree(ROOT / "python" / "nova_luna", Path(folder, "nova_luna"), ignore=compiled)
        for name in "README.md", "LICENSE":
            shutil.copy(ROOT / name, folder)
        settings = re.sub(r"\[build-system\].*?\n\n", BACKEND, settings, count=1, flags=re.DOTALL)
        Path(folder, "pyproject.toml").write_text(settings, encoding="utf-8")
        command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(out)]
        subprocess.run(command, cwd=folder, check=True)


if __name__ == "__main__":
    build(Path(sys.argv[1]).resolve())
