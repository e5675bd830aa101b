"""Where a command's results go: to standard output, and to the files of --svg and --html."""

import argparse
import contextlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator

from nova_luna import SetupError
from nova_luna._formats import files
from nova_luna._render.text import Style
from nova_luna._values.words import printable

_DOCUMENTS = {"svg": "a picture", "html": "a page that steps through the game"}


def style() -> Style:
    """How to draw on standard output."""
    encoding = sys.stdout.encoding or "utf-8"
    if not sys.stdout.isatty():
        return Style(encoding=encoding)
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return Style(not is_plain, shutil.get_terminal_size().columns, encoding)


def cause(error: Exception) -> str:
    """An error, on one line."""
    if isinstance(error, OSError) and error.filename:
        return printable(f"{error.filename}: {error.strerror}")
    return printable(str(error))


@contextlib.contextmanager
def diverted() -> Iterator[int]:
    """Sends whatever bots print to standard error, even from C code or from a child process.

    It yields a file descriptor for the real standard output.
    """
    real = os.dup(1)
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield real
    finally:
        os.dup2(real, 1)
        os.close(real)


def add_documents(parser: argparse.ArgumentParser, *kinds: str) -> None:
    for kind in kinds:
        help = f"write {_DOCUMENTS[kind]} to OUT, or to standard output"
        parser.add_argument(f"--{kind}", nargs="?", const="-", metavar="OUT", help=help)


def check(options: argparse.Namespace) -> None:
    """Before any work is done, refuses options that would destroy a file or mix two results."""
    taken = {"-": "--json"} if getattr(options, "json", False) else {}
    for kind, path in _asked(options).items():
        if not path:
            raise SetupError(f"--{kind} needs a file name, or - for standard output")
        real = path if path == "-" else os.path.realpath(path)
        if real in taken:
            place = "standard output" if path == "-" else path
            raise SetupError(f"{taken[real]} and --{kind} cannot both write to {place}")
        taken[real] = f"--{kind}"
        if os.path.isfile(real) and path != "-" and not real.lower().endswith(f".{kind}"):
            raise SetupError(f"--{kind} would overwrite {path}, which is not a .{kind} file")
        if not os.path.exists(path) and not os.path.isdir(os.path.dirname(real) or os.curdir):
            raise SetupError(f"{path}: that folder does not exist")


def write(options: argparse.Namespace, report: str | None, **draw: Callable[[], str]) -> None:
    """Writes the documents that were asked for, and the report unless one takes its place."""
    # Files come first, so that they are written even if the pipe on standard output is closed.
    for kind, path in _asked(options).items():
        if path != "-":
            files.write(path, draw[kind]() + "\n")
        elif style().encoding == "utf-8":
            report = draw[kind]()
        else:
            # The document declares itself as UTF-8. Character references keep that true.
            report = draw[kind]().encode("ascii", "xmlcharrefreplace").decode()
    if report is not None:
        print(report)


def title(path: str) -> str:
    return printable(os.path.basename(path))


def _asked(options: argparse.Namespace) -> dict[str, str]:
    """The path of each document. Standard output is "-", by whatever name it was given."""
    paths = {kind: getattr(options, kind, None) for kind in _DOCUMENTS}
    return {kind: "-" if _is_stdout(p) else p for kind, p in paths.items() if p is not None}


def _is_stdout(path: str) -> bool:
    return os.path.exists(path) and os.path.samestat(os.stat(path), os.fstat(1))
