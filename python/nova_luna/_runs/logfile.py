"""The file of a match's log: used by one match at a time, and readable after a crash."""

import json
import os
import sys
import threading
import weakref
from collections.abc import Iterator
from typing import IO

from nova_luna._formats import files
from nova_luna._values.errors import SetupError

#: The most seconds that a line waits before it is forced to the disk.
SYNC_INTERVAL = 0.5
_START = b'{"format":"nova-luna-game"'
_open_files: "weakref.WeakSet[IO[bytes]]" = weakref.WeakSet()

if sys.platform == "win32":
    import msvcrt

    def _lock(file: IO[bytes]) -> None:
        # A lock on Windows also blocks readers, so this one is far beyond the end of the file.
        file.seek(1 << 40)
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _lock(file: IO[bytes]) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)

    # A pool's forked worker would otherwise hold on to the lock after the match has ended.
    os.register_at_fork(after_in_child=lambda: [file.close() for file in _open_files])


class LogFile:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.name = os.fspath(path)
        if os.path.exists(path) and not os.path.isfile(path):
            raise SetupError(f"the log {self.name} must be a regular file")
        self._file = open(path, "ab", buffering=0)  # noqa: SIM115
        _open_files.add(self._file)
        try:
            _lock(self._file)
        except (BlockingIOError, PermissionError):
            self._file.close()
            raise SetupError(f"the log {self.name} is in use by another match") from None
        self.size = os.path.getsize(path)
        #: Where the lines that were read end, and whether the last one has its line break.
        self._end, self._ends_line = 0, True
        self._closing, self._syncer = threading.Event(), threading.Thread(target=self._sync)
        self._sync_error: OSError | None = None

    def lines(self) -> Iterator[bytes]:
        """Every line, except a last one that a crash has cut short or filled with zero bytes."""
        with open(self.name, "rb") as file:
            while line := file.readline(files.MAX_SIZE + 1):
                if not line.endswith(b"\n"):
                    rest = iter(lambda: file.read(1 << 16), b"")
                    if not any(block.strip(b"\0") for block in rest):
                        line = line.rstrip(b"\0")
                        if _is_cut(line):
                            return
                self._end, self._ends_line = self._end + len(line), line.endswith(b"\n")
                yield line

    def start_writing(self) -> None:
        """Removes whatever follows the lines that were read."""
        self._file.truncate(self._end)
        self._file.write(b"" if self._ends_line else b"\n")
        self._syncer.start()

    def write(self, lines: list[str]) -> None:
        if self._sync_error:
            raise self._sync_error
        data = memoryview("".join(f"{line}\n" for line in lines).encode())
        while data:
            data = data[self._file.write(data) :]

    def _sync(self) -> None:
        is_last = False
        while not is_last:
            is_last = self._closing.wait(SYNC_INTERVAL)
            try:
                os.fsync(self._file.fileno())
            except OSError as error:
                self._sync_error = error

    def close(self) -> None:
        self._closing.set()
        with self._file:
            if self._syncer.is_alive():
                self._syncer.join()
        if self._sync_error:
            raise self._sync_error


def _is_cut(line: bytes) -> bool:
    """Whether this is the start of a game, but does not hold a whole one."""
    try:
        json.JSONDecoder().raw_decode(line.decode(errors="replace"))
    except (ValueError, RecursionError):
        return line.startswith(_START) or _START.startswith(line)
    return False
