"""Reading files up to a size limit, and writing them without risking data loss."""

import contextlib
import errno
import functools
import os
import stat
import sys

from nova_luna._values.errors import FormatError

MAX_SIZE = 1_000_000


def read(path: str | os.PathLike[str]) -> bytes:
    with open(os.fspath(path), "rb") as file:
        data = file.read(MAX_SIZE + 1)
    if len(data) > MAX_SIZE:
        raise FormatError("the file is over the limit of 1 MB")
    return data


def write(path: str | os.PathLike[str], text: str) -> None:
    """Replace a file atomically, once the new content is safely on disk.

    For a pipe, a device, or an open file such as ``/dev/stdout``, append the text instead.
    """
    try:
        _write(os.fsdecode(path), text.encode())
    except OSError as error:
        # Report the path that the user gave, not the temporary file or a link's target.
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _write(path: str, data: bytes) -> None:
    try:
        old = os.stat(path)
    except FileNotFoundError:
        # `realpath` drops a trailing slash, so without this check "saves/" would become a file.
        if not path or not os.path.isdir(os.path.dirname(path) or os.curdir):
            raise
        _replace(os.path.realpath(path), data, None)
        return
    descriptor = _standard_stream(old) if os.path.islink(path) else None
    if descriptor:
        print(end="", flush=True)  # Earlier output must come first.
        # Reopening the file would give it a separate offset, and later prints would overwrite ours.
        with open(descriptor, "ab", closefd=False) as file:
            file.write(data)
    elif not stat.S_ISREG(old.st_mode) or path.startswith(("/dev/fd/", "/proc/self/fd/")):
        with open(path, "ab") as file:
            file.write(data)
    elif old.st_mode & 0o222 and os.access(path, os.W_OK):
        _replace(os.path.realpath(path), data, old)
    else:
        # Refuse read-only files here: renaming ignores a file's own mode, and so does root.
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))


def _standard_stream(status: os.stat_result) -> int | None:
    """Return the descriptor of standard output or standard error, if it points to this file."""
    for descriptor in 1, 2:
        with contextlib.suppress(OSError):
            if os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
    return None


def _replace(path: str, data: bytes, old: os.stat_result | None) -> None:
    folder = os.path.dirname(path)
    temporary = os.path.join(folder, f".nova-luna-{os.urandom(8).hex()}.tmp")
    opener = functools.partial(os.open, mode=0o600 if old else 0o666)
    try:
        with open(temporary, "xb", opener=opener) as file:
            if old and sys.platform != "win32":
                # Keep the group that the mode refers to. Only root can also keep the owner.
                with contextlib.suppress(OSError):
                    os.chown(temporary, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
                os.chmod(temporary, stat.S_IMODE(old.st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(temporary)
    # Flush the folder to make the rename durable. Windows and some drives do not support this.
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
