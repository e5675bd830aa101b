"""Cancelling work in any thread. Ctrl-C reaches the main thread alone."""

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


@contextlib.contextmanager
def until(stop: threading.Event | None) -> Iterator[None]:
    """Leaves the block in silence at a `check`, once the event is set."""
    try:
        with contextlib.nullcontext() if stop is None else watching(stop):
            yield
    except Cancelled:
        # The work around the block may be cancelled too.
        check()


def check() -> None:
    """Called between the moves of Python's bots, and by the extension during a search."""
    for cancelled in getattr(_local, "events", ()):
        if cancelled.is_set():
            raise Cancelled
