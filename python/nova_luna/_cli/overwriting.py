"""No command writes over one of its inputs, or writes two things to one file."""

import contextlib
import os
import stat
import sys
from collections.abc import Hashable, Iterable

from nova_luna import SetupError


def check(inputs: Iterable[str | None], outputs: Iterable[str | None] = ()) -> None:
    """Refuses before anything is written. Standard output always counts as an output."""
    read = {_identity(path): path for path in inputs if path and os.path.isfile(path)}
    written: dict[Hashable, str] = {}
    for name, stream in ("standard error", sys.stderr), ("standard output", sys.stdout):
        with contextlib.suppress(OSError, ValueError):  # It may be no file at all.
            status = os.fstat(stream.fileno())
            if stat.S_ISREG(status.st_mode):
                written[status.st_dev, status.st_ino] = name
    for path in filter(None, outputs):
        if _identity(path) in written:
            raise SetupError(f"{path} and {written[_identity(path)]} are the same file")
        written[_identity(path)] = path
    for identity, source in read.items():
        if identity in written:
            raise SetupError(f"writing to {written[identity]} would overwrite the input {source}")


def is_same(path: str, other: str) -> bool:
    return _identity(path) == _identity(other)


def _identity(path: str) -> Hashable:
    """Equal for all the names of a file, links too, even before the file exists."""
    with contextlib.suppress(OSError):
        status = os.stat(path)
        if status.st_ino:  # Some network drives number no files.
            return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))
