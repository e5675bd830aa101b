"""Cancelling the threads of a run that nobody waits for. Ctrl-C reaches the main thread alone."""

import contextlib
import functools
import threading
from collections.abc import Iterator

_local = threading.local()


class Cancelled(BaseException):
    """Ends a thread's job. Like `KeyboardInterrupt`, it passes a bot's `except Exception`."""


@functools.lru_cache(maxsize=256)
def event(name: str) -> threading.Event:
    """This process's event for a recent run. A job that was pickled can still find it by name."""
    return threading.Event()


@contextlib.contextmanager
def watching(cancelled: threading.Event) -> Iterator[None]:
    """Makes `check` raise in this thread once the event is set. The thread may be a user's."""
    outer = getattr(_local, "events", ())
    _local.events = (*outer, cancelled)
    try:
        yield
    finally:
        _local.events = outer


def check() -> None:
    """Called between the moves of Python's bots, and by the extension during a search."""
    for cancelled in getattr(_local, "events", ()):
        if cancelled.is_set():
            raise Cancelled
