"""Cancelling work in any thread. Ctrl-C only reaches the main thread."""

import contextlib
import functools
import threading
from collections.abc import Iterator

_local = threading.local()


class Cancelled(BaseException):
    """Ends a thread's job. A bot's `except Exception` does not catch it."""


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
    """Once the event is set, the next `check` leaves the block without an error."""
    try:
        with contextlib.nullcontext() if stop is None else watching(stop):
            yield
    except Cancelled:
        # The work around the block may be cancelled too.
        check()


def check() -> None:
    """Raises if the work was cancelled. It is called between moves, and during a search."""
    for cancelled in getattr(_local, "events", ()):
        if cancelled.is_set():
            raise Cancelled
