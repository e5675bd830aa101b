"""The running copies of one `Program`, which its threads share."""

import contextlib
import os
import threading
import weakref
from collections.abc import Iterator
from typing import ClassVar

from nova_luna.bots._process import SHUT_DOWN, Process


class Pool:
    """The idle copies are stopped when the pool is dropped."""

    _all: ClassVar = weakref.WeakValueDictionary[tuple[int, str], "Pool"]()

    def __init__(self, token: str, command: list[str], stderr: str | None) -> None:
        self.token, self.command, self.stderr = token, command, stderr
        #: The copies that are waiting for a request, each with the thread that used it last.
        self._idle: dict[Process, int] = {}
        weakref.finalize(self, _stop_all, self._idle)

    @classmethod
    def of(cls, token: str, command: list[str], stderr: str | None) -> "Pool":
        """This process's pool for a program. After `fork`, the parent's copies are not ours."""
        key = os.getpid(), token
        return cls._all.get(key) or cls._all.setdefault(key, cls(token, command, stderr))

    @contextlib.contextmanager
    def borrow(self) -> Iterator[Process]:
        """Lends an idle copy, or a new one. If the block raises, that copy is stopped."""
        process = self._take(own=True) or self._take(own=False)
        process = process or Process(self.command, self.stderr)
        try:
            yield process
        except BaseException:
            process.stop()
            raise
        self._idle[process] = threading.get_ident()

    def _take(self, *, own: bool) -> Process | None:
        for process, thread in self._idle.copy().items():
            # Another thread may take the same copy first, and then `pop` finds nothing.
            if (not own or thread == threading.get_ident()) and self._idle.pop(process, 0):
                return process
        return None

    def start(self, *, keep: bool) -> None:
        if keep:
            with self.borrow():
                pass
        else:
            Process(self.command, self.stderr).stop()

    def release(self) -> None:
        while process := self._take(own=True):
            process.stop(SHUT_DOWN)

    def close(self) -> None:
        _stop_all(self._idle)


def _stop_all(idle: dict[Process, int]) -> None:
    with contextlib.ExitStack() as stack:
        for process in idle.copy():
            if idle.pop(process, None):
                stack.callback(process.stop, SHUT_DOWN)
