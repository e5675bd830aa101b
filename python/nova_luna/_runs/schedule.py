"""Cutting numbered games into jobs, and giving them to threads or to a user's executor."""

import os
import pickle
import sys
import threading
import time
import traceback
import uuid
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from typing import Protocol, TypeAlias, TypeVar

from nova_luna._engine import cancellation
from nova_luna._game.referee import AnyBot
from nova_luna._values import checks
from nova_luna._values.errors import NovaLunaError, SetupError
from nova_luna.bots._batched import Batched

#: The seconds that a job should take: short enough for Ctrl-C, long enough to hide its cost.
LOCAL_JOB, REMOTE_JOB = 0.02, 0.25
#: The fewest and the most games in a job, and the same with a bot that takes them as one batch.
SIZES, BATCHED_SIZES = (1, 1 << 18), (512, 2048)
#: The most jobs that wait on an executor of unknown size.
MOST_PENDING = 512

T = TypeVar("T", covariant=True)
#: Takes the numbers of a job's games, and what came of them.
Collect: TypeAlias = Callable[[range, T], object]


class Games(Protocol[T]):
    """A `Run`, or the `Tournament` of a match."""

    @property
    def bots(self) -> tuple[AnyBot, ...]: ...
    @property
    def is_parallel(self) -> bool: ...
    def play(self, games: range) -> T: ...


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play(
    run: Games[T],
    games: range,
    collect: Collect[T],
    workers: int | None,
    executor: Executor | None = None,
) -> None:
    """Plays the games, and hands each job to `collect` as it ends: in this thread, in any order."""
    workers = None if workers is None else checks.workers(workers)
    threads = workers or (cores() if run.is_parallel else 1)
    if type(executor).__name__ == "InterpreterPoolExecutor":
        raise SetupError("numpy does not load in a subinterpreter; use a ProcessPoolExecutor")
    if executor is not None:
        most = 2 * workers if workers else MOST_PENDING
        _spread(
            run, games, collect, checks.instance("executor", executor, Executor), most, REMOTE_JOB
        )
    elif threads > 1 and len(games) > 1 and threading.main_thread().is_alive():
        # Python's pools close with the main thread, and one that outlived the call would hang
        # after `fork`.
        with ThreadPoolExecutor(threads, "nova_luna") as pool:
            _spread(run, games, collect, pool, 2 * threads, LOCAL_JOB)
    else:
        size = _sizes(run)[0]
        while games:
            job, games = games[:size], games[size:]
            played, seconds = _timed(run, job)
            collect(job, played)
            size = _next_size(run, size, len(job), LOCAL_JOB / seconds)


def _spread(
    run: Games[T], games: range, collect: Collect[T], executor: Executor, most: int, target: float
) -> None:
    """Keeps up to `most` jobs out, each of about `target` seconds."""
    # The name also keeps Dask from merging the jobs of runs that look equal.
    name, pickles = uuid.uuid4().hex, not isinstance(executor, ThreadPoolExecutor)
    cancelled = cancellation.event(name)
    pending: dict[Future[tuple[T, float]], range] = {}
    # Few jobs go out until their size is known.
    size, window = _sizes(run)[0], min(most, 2 * cores())
    try:
        while games or pending:
            # This run may be a bot's own, inside a run that was cancelled.
            cancellation.check()
            while games and len(pending) < window:
                job, games = games[:size], games[size:]
                pending[executor.submit(_work, run, job, name, pickles)] = job
            # On Windows, Ctrl-C cannot end a wait that has no timeout.
            for future in wait(pending, 0.1, FIRST_COMPLETED).done:
                job, (played, seconds) = pending.pop(future), future.result()
                collect(job, played)
                size = _next_size(run, size, len(job), target / seconds)
                window = min(most, window + 1)
    finally:
        for future in pending:
            future.cancel()
        cancelled.set()


def _sizes(run: Games[T]) -> tuple[int, int]:
    return BATCHED_SIZES if any(isinstance(bot, Batched) for bot in run.bots) else SIZES


def _next_size(run: Games[T], size: int, last: int, factor: float) -> int:
    """The last job had `last` games, and should have taken `factor` times as long."""
    fewest, most = _sizes(run)
    return max(fewest, min(int(last * factor), max(size, 16 * last), most))


def _timed(run: Games[T], games: range) -> tuple[T, float]:
    cancellation.check()
    started = time.perf_counter()
    return run.play(games), max(time.perf_counter() - started, 1e-9)


def _work(run: Games[T], games: range, name: str, pickles: bool) -> tuple[T, float]:
    """A job, as a worker runs it."""
    cancelled = cancellation.event(name)
    try:
        with cancellation.watching(cancelled):
            return _timed(run, games)
    except KeyboardInterrupt:
        # Ctrl-C reaches a pool's processes too, which would go on with the jobs in their queue.
        cancelled.set()
        raise
    except (Exception, SystemExit) as error:
        if not pickles or _travels(error):
            raise
        text = "".join(traceback.format_exception(error))
        stand_in = NovaLunaError(f"{type(error).__name__}: {error}")
        stand_in.__notes__ = [*getattr(error, "__notes__", ()), f"In the worker:\n{text}"]
    # Raised out here, it does not take the error along as its context.
    raise stand_in


def _travels(error: BaseException) -> bool:
    """An error that does not would break a process pool, and hang Dask or end its worker."""
    try:
        # Dask's workers have cloudpickle, which also copes with classes from a notebook.
        return isinstance(
            pickle.loads(sys.modules.get("cloudpickle", pickle).dumps(error)), Exception
        )
    except Exception:
        return False
