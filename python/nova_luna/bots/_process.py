"""The process of a `Program`: asked within a time, and never left behind."""

import contextlib
import io
import os
import queue
import signal
import subprocess
import sys
import threading
import time
import weakref
from typing import IO, ClassVar, cast

from nova_luna._engine import cancellation
from nova_luna._values.errors import NovaLunaError
from nova_luna._values.words import printable

#: The seconds that a program has to start, and to end once its input is closed.
START_UP, SHUT_DOWN = 10.0, 1.0
#: The bytes that are read of an answer, and kept of the standard error.
_LONGEST = 500


class Process:
    def __init__(self, command: list[str]) -> None:
        pipe = subprocess.PIPE
        try:
            # In a session of its own, what the program starts can be killed with it.
            self._child = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise NovaLunaError(f"{command[0]} cannot start: {error.strerror}") from None
        self._allowance, self._errors, self._owner = START_UP, b"", os.getpid()
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        # Any pipe may block, so only these threads touch them.
        self._drainer = threading.Thread(target=self._drain, daemon=True)
        self._drainer.start()
        threading.Thread(target=self._converse, daemon=True).start()

    def _converse(self) -> None:
        stdin, stdout = cast(list[IO[bytes]], [self._child.stdin, self._child.stdout])
        with stdout:
            with contextlib.suppress(OSError), stdin:
                for request in iter(self._requests.get, None):
                    stdin.write(request)
                    stdin.flush()
                    self._answers.put(stdout.readline(_LONGEST))
            self._answers.put(b"")
            # Closing this pipe earlier would end a program that prints a farewell.
            while stdout.read(_LONGEST):
                pass

    def _drain(self) -> None:
        with cast(io.BufferedReader, self._child.stderr) as stderr:
            for chunk in iter(stderr.read1, b""):
                self._errors = (self._errors + chunk)[-_LONGEST:]

    def ask(self, request: str, seconds: float) -> str:
        """Sends a line, and gives the line that comes back."""
        deadline, self._allowance = time.monotonic() + seconds + self._allowance, 0
        self._requests.put(f"{request}\n".encode())
        while (left := deadline - time.monotonic()) > 0:
            cancellation.check()
            with contextlib.suppress(queue.Empty):
                if answer := self._answers.get(timeout=min(left, 0.05)):
                    return answer.decode("utf-8-sig", "replace").strip()
                raise NovaLunaError("the program ended without an answer")
        raise NovaLunaError(f"the program gave no answer within {seconds:g} s")

    def stop(self, patience: float = 0) -> str:
        """Closes its input, waits so long, and kills it. Returns the end of its standard error."""
        if self._owner != os.getpid():
            return ""
        self._requests.put(None)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(patience)
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()
        self._child.wait()
        self._drainer.join(SHUT_DOWN)
        return printable(self._errors.decode(errors="replace"))


class Idle:
    """The processes of one bot that wait for a request. They stop when this is dropped."""

    _all: ClassVar = weakref.WeakValueDictionary[tuple[int, str], "Idle"]()

    def __init__(self, token: str) -> None:
        self.token = token
        self._processes: list[Process] = []
        weakref.finalize(self, _stop_all, self._processes)

    @classmethod
    def of(cls, token: str) -> "Idle":
        key = os.getpid(), token
        return cls._all.get(key) or cls._all.setdefault(key, cls(token))

    def take(self) -> Process | None:
        with contextlib.suppress(IndexError):
            return self._processes.pop()
        return None

    def put(self, process: Process) -> None:
        self._processes.append(process)

    def close(self) -> None:
        _stop_all(self._processes)


def _stop_all(processes: list[Process]) -> None:
    while processes:
        processes.pop().stop(SHUT_DOWN)
