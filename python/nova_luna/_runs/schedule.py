"""Cutting numbered games into jobs, and running those on threads or on a user's executor."""

import concurrent.futures
import pickle
import queue
import sys
import threading
import time
import traceback
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

from nova_luna._engine import cancellation
from nova_luna._engine.bots import cores
from nova_luna._game.agents import Agent
from nova_luna._values import checks
from nova_luna._values.errors import NovaLunaError, SetupError

#: The seconds that a job should take: short enough for Ctrl-C, long enough to hide its overhead.
LOCAL_JOB, REMOTE_JOB = 0.02, 0.25
#: The fewest and the most games in a job, and the same for a bot that plays them as one batch.
SIZES, BATCHED_SIZES = (1, 1 << 18), (512, 2048)
#: The most jobs that may be waiting on an executor of unknown size.
MOST_PENDING = 512
#: On Windows, Ctrl-C cannot interrupt a wait that has no timeout.
_WAIT = 0.1

T = TypeVar("T", covariant=True)
#: Takes the numbers of a job's games and their results. It returns True to skip all later jobs.
Collect: TypeAlias = Callable[[range, T], bool | None]


class Games(Protocol[T]):
    """A `Run`, or one `Table` of a match."""

    @property
    def agents(self) -> tuple[Agent, ...]: ...
    def play(self, numbers: range) -> T: ...


@dataclass
class Stretch(Generic[T]):
    """Consecutive games that have yet to be played."""

    games: Games[T]
    numbers: range


class _Backlog(Generic[T]):
    """Hands out jobs, each sized by how long the earlier ones with the same bots took."""

    def __init__(self, stretches: Iterable[Stretch[T]], seconds: float) -> None:
        self._waiting, self._seconds = iter(stretches), seconds
        self._started: list[Stretch[T]] = []
        self._sizes: dict[int, int] = {}
        self._lock = threading.Lock()

    def jobs(self) -> Iterator[Stretch[T]]:
        """One worker's jobs. It stays with a stretch, and shares one only when none is waiting."""
        own: Stretch[T] | None = None
        while True:
            with self._lock:
                if not (own and own.numbers) and not (own := self._next_stretch()):
                    return
                size = self._sizes.get(id(own.games)) or _size_limits(own.games)[0]
                job, own.numbers = Stretch(own.games, own.numbers[:size]), own.numbers[size:]
            yield job

    def _next_stretch(self) -> Stretch[T] | None:
        self._started = [stretch for stretch in self._started if stretch.numbers]
        if stretch := next((each for each in self._waiting if each.numbers), None):
            self._started.append(stretch)
        return stretch or max(self._started, key=lambda each: len(each.numbers), default=None)

    def record(self, job: Stretch[T], seconds: float) -> None:
        (fewest, most), count = _size_limits(job.games), len(job.numbers)
        ceiling = min(max(self._sizes.get(id(job.games), 0), 16 * count), most)
        self._sizes[id(job.games)] = max(fewest, min(int(count * self._seconds / seconds), ceiling))


def _size_limits(games: Games[T]) -> tuple[int, int]:
    return BATCHED_SIZES if any(agent.ask_rows for agent in games.agents) else SIZES


def is_parallel(agents: Iterable[Agent], backend: str) -> bool:
    """Whether threads help by default: Rust does all the work, and no bot can keep state."""
    return backend == "rust" and all(agent.kind for agent in agents)


def play(
    stretches: Iterable[Stretch[T]],
    collect: Collect[T],
    *,
    parallel: bool,
    workers: int | None,
    executor: Executor | None = None,
) -> None:
    """Plays the games, and calls `collect` in this thread as each job ends, in any order."""
    workers = None if workers is None else checks.workers(workers)
    if type(executor).__name__ == "InterpreterPoolExecutor":
        raise SetupError("numpy does not load in a subinterpreter; use a ProcessPoolExecutor")
    if executor is not None:
        executor = checks.instance("executor", executor, Executor)
        most = 2 * workers if workers else MOST_PENDING
        _on_executor(_Backlog(stretches, REMOTE_JOB), collect, executor, most)
    elif (threads := workers or (cores() if parallel else 1)) > 1:
        _on_threads(_Backlog(stretches, LOCAL_JOB), collect, threads)
    else:
        _in_this_thread(_Backlog(stretches, LOCAL_JOB), collect)


def _in_this_thread(backlog: _Backlog[T], collect: Collect[T]) -> None:
    for job in backlog.jobs():
        played, seconds = _timed(job)
        backlog.record(job, seconds)
        if collect(job.numbers, played):
            return


def _on_threads(backlog: _Backlog[T], collect: Collect[T], count: int) -> None:
    """Uses plain threads, because a `ThreadPoolExecutor` shuts down when the main thread ends."""
    #: Finished jobs and errors, and then None from each thread as it ends.
    reports: queue.SimpleQueue[tuple[range, T] | BaseException | None] = queue.SimpleQueue()
    # The threads wait for `collect`, so that results cannot pile up in memory.
    cancelled, room = threading.Event(), threading.Semaphore(2 * count)

    def report(numbers: range, played: Any) -> None:
        reports.put((numbers, played))
        room.acquire()

    def work() -> None:
        try:
            with cancellation.watching(cancelled):
                _in_this_thread(backlog, report)
        except BaseException as error:
            reports.put(error)
        reports.put(None)

    threads = [threading.Thread(target=work, name="nova_luna") for _ in range(count)]
    try:
        for thread in threads:
            thread.start()
        while count:
            # This run may be a bot's own, inside a run that was cancelled.
            cancellation.check()
            try:
                item = reports.get(timeout=_WAIT)
            except queue.Empty:
                continue
            if item is None:
                count -= 1
            elif isinstance(item, BaseException):
                raise item
            elif collect(*item):
                return
            else:
                room.release()
    finally:
        cancelled.set()
        room.release(len(threads))
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join()


def _on_executor(backlog: _Backlog[T], collect: Collect[T], executor: Executor, most: int) -> None:
    """Keeps up to `most` jobs pending."""
    # The name also keeps Dask from merging the jobs of runs that look equal.
    name = uuid.uuid4().hex
    pickles = not isinstance(executor, concurrent.futures.ThreadPoolExecutor)
    cancelled, jobs = cancellation.event(name), backlog.jobs()
    pending: dict[Future[tuple[T, float]], Stretch[T]] = {}
    # Only a few jobs go out until we know how large they should be.
    window = min(most, 2 * cores())
    try:
        while True:
            cancellation.check()
            while len(pending) < window and (job := next(jobs, None)):
                pending[executor.submit(_work, job, name, pickles)] = job
            if not pending:
                return
            for future in wait(pending, _WAIT, FIRST_COMPLETED).done:
                job, (played, seconds) = pending.pop(future), future.result()
                backlog.record(job, seconds)
                if collect(job.numbers, played):
                    return
                window = min(most, window + 1)
    finally:
        for future in pending:
            future.cancel()
        cancelled.set()


def _timed(job: Stretch[T]) -> tuple[T, float]:
    cancellation.check()
    started = time.perf_counter()
    return job.games.play(job.numbers), max(time.perf_counter() - started, 1e-9)


def _work(job: Stretch[T], name: str, pickles: bool) -> tuple[T, float]:
    """Runs a job on one of the executor's workers."""
    cancelled = cancellation.event(name)
    try:
        with cancellation.watching(cancelled):
            return _timed(job)
    except KeyboardInterrupt:
        # Ctrl-C also reaches a pool's processes, which would go on with the jobs in their queue.
        cancelled.set()
        raise
    except (Exception, SystemExit) as error:
        if not pickles or _survives_pickling(error):
            raise
        text = "".join(traceback.format_exception(error))
        substitute = NovaLunaError(f"{type(error).__name__}: {error}")
        substitute.__notes__ = [*getattr(error, "__notes__", ()), f"In the worker:\n{text}"]
    # It is raised outside the handler, so that it does not carry the original as its context.
    raise substitute


def _survives_pickling(error: BaseException) -> bool:
    """An error that cannot be pickled would break a process pool, and hang Dask."""
    try:
        # Dask's workers have cloudpickle, which also copes with classes from a notebook.
        return isinstance(
            pickle.loads(sys.modules.get("cloudpickle", pickle).dumps(error)), Exception
        )
    except Exception:
        return False
