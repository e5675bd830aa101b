"""Reading text however it was saved, and writing it so that nothing is lost."""

import codecs
import contextlib
import errno
import os
import re
import stat
import sys
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from nova_luna._values.errors import FormatError

T = TypeVar("T")

MAX_SIZE = 1_000_000
#: The seconds between tries at a file that is in use: about one in all.
_PAUSES = [0.002] * 10 + [0.025] * 40

# UTF-32 comes first: its little-endian mark starts like that of UTF-16.
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


def text_of(content: str | bytes) -> str:
    """Text of at most 1 MB, without a byte-order mark."""
    start = content[: MAX_SIZE + 1]
    if len(start.encode(errors="replace") if isinstance(start, str) else start) > MAX_SIZE:
        raise FormatError("the text is over the limit of 1 MB")
    return (content if isinstance(content, str) else _decode(content)).lstrip("\ufeff")


def _decode(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and data[:400].count(0) > len(data[:400]) // 4:
        # UTF-16 without a mark: every other byte of Latin text is zero.
        encoding = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise FormatError(f"the text is broken {encoding.upper()}: {error.reason}") from None
    # All that we read is ASCII, which the Windows code pages share. They differ in remarks alone.
    return data.decode("cp1252", errors="replace")


def read(path: str | os.PathLike[str]) -> str:
    def content() -> bytes:
        with open(os.fspath(path), "rb") as file:
            return file.read(MAX_SIZE + 1)

    # Windows refuses to open a file at the moment when a save replaces it.
    return text_of(_retried(content) if sys.platform == "win32" else content())


def write(path: str | os.PathLike[str], text: str) -> None:
    """Replaces a file in one step, once its new content is safely on the disk.

    A stream is added to instead: a pipe, a device, or an open file named like ``/dev/stdout``.
    """
    data, target = text.encode(), destination(path)
    with _naming(path):
        if target.is_stream:
            _append(target.path, data)
        else:
            _replace(target.path, target.old, data)


class Destination(NamedTuple):
    #: Where the links lead.
    path: str
    #: What is there now.
    old: os.stat_result | None
    is_stream: bool


def destination(path: str | os.PathLike[str]) -> Destination:
    """Where `write` would write. It raises the `OSError` of a path that must not be written."""
    name = os.fsdecode(path)
    with _naming(path):
        try:
            old = os.stat(name)
        except FileNotFoundError:
            old = None
        if old and stat.S_ISDIR(old.st_mode):
            raise _error(errno.EISDIR)
        # `realpath` would make a file of "saves/", and lead past /dev/stdout to the file behind it.
        while os.path.islink(name) and not _is_descriptor(name):
            name = os.path.join(os.path.dirname(name), os.readlink(name))
        if _is_descriptor(name) or (old and not stat.S_ISREG(old.st_mode)):
            return Destination(name, old, is_stream=True)
        if not name or not os.path.isdir(os.path.dirname(name) or os.curdir):
            raise _error(errno.ENOENT)
        # Replacing a file asks only for its folder's permission, and root has every permission.
        if old and not (old.st_mode & 0o222 and os.access(name, os.W_OK)):
            raise _error(errno.EACCES)
        return Destination(name, old, is_stream=False)


def _error(number: int) -> OSError:
    return OSError(number, os.strerror(number))


@contextlib.contextmanager
def _naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Errors name the file that the user asked for, and not a temporary or a linked one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _is_descriptor(path: str) -> bool:
    folder = os.path.realpath(os.path.dirname(path))
    return re.fullmatch(r"/dev/fd|/proc/\d+(/task/\d+)?/fd", folder) is not None


def _append(path: str, data: bytes) -> None:
    folder, name = os.path.split(path)
    is_ours = os.path.realpath(folder) == os.path.realpath("/dev/fd") and os.path.exists(path)
    for stream in sys.stdout, sys.stderr:
        # What was printed earlier comes first. A fault of that stream is not one of this write.
        with contextlib.suppress(AttributeError, OSError, ValueError):
            stream.flush()
    # Opening our own descriptor anew would give it a second offset, and later prints would overlap.
    with open(os.dup(int(name)) if is_ours else path, "ab") as file:
        file.write(data)


def _replace(path: str, old: os.stat_result | None, data: bytes) -> None:
    temporary = os.path.join(os.path.dirname(path), f".nova-luna-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if old:
                if sys.platform != "win32":
                    with contextlib.suppress(OSError):  # Only root may give a file away.
                        os.chown(temporary, old.st_uid, old.st_gid)
                os.chmod(temporary, stat.S_IMODE(old.st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        # Windows, and a folder that it shares, refuse this while a reader has the file open.
        _retried(lambda: os.replace(temporary, path))
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(temporary)


def _retried(action: Callable[[], T]) -> T:
    for pause in _PAUSES:
        with contextlib.suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()
