"""One running copy of a `Program`."""

import os
import signal
import subprocess
import time
from collections.abc import Callable
from typing import IO, cast

from nova_luna._engine import cancellation
from nova_luna._game.faults import Fault, blame
from nova_luna._values.errors import NovaLunaError
from nova_luna._values.words import printable
from nova_luna.bots import _pipes as pipes
from nova_luna.bots._group import ProcessGroup

#: The seconds that a program has to start, and to exit when it is asked to.
START_UP, SHUT_DOWN = 10.0, 1.0
#: The seconds by which an answer may be late. They cover reading the request and the pipes.
MARGIN = 0.1
#: The longest single wait. If a wait takes longer, as after Ctrl-Z, the rest is not counted.
_SLICE = 0.025
#: The longest answer in bytes, and how much is kept from each end of the standard error.
_LONGEST, _KEPT = 500, 400


class Process:
    def __init__(self, command: list[str], stderr: str | None) -> None:
        self._stderr_path, self._owner, self._allowance = stderr, os.getpid(), START_UP
        #: What it has printed and we have not used yet, and the two ends of its standard error.
        self._output = self._first_errors = self._last_errors = b""
        self._save_errors(b"")
        pipe = subprocess.PIPE
        try:
            self._child = subprocess.Popen(
                command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            message = f"cannot start the program {command[0]}: {error.strerror}"
            raise blame(NovaLunaError(message), Fault.MACHINE) from None
        self._group = ProcessGroup(self._child.pid)
        streams = self._child.stdin, self._child.stdout, self._child.stderr
        self._stdin, self._stdout, self._stderr = cast(tuple[IO[bytes], ...], streams)
        #: The pipes that the program has not closed yet.
        self._open = [self._stdout, self._stderr]
        self._unsent = b""

    def ask(self, request: str, seconds: float) -> str:
        """Sends a line, and returns the line that comes back."""
        self._unsent += f"{request}\n".encode()

        def has_answered() -> bool:
            cancellation.check()
            return b"\n" in self._output or len(self._output) >= _LONGEST

        is_first, allowed, self._allowance = self._allowance > 0, seconds + self._allowance, 0
        if not self._wait(
            allowed + MARGIN, lambda: has_answered() or self._stdout not in self._open
        ):
            raise _no_answer(f"gave no answer within {seconds:g} s{self._hint(is_first)}")
        if not self._output:
            raise _no_answer(f"{self._ending()} without answering")
        line, _, self._output = self._output.partition(b"\n")
        return line[:_LONGEST].decode("utf-8-sig", "replace").strip()

    def _hint(self, is_first: bool) -> str:
        if self._output:
            return "; each answer must end with a line break"
        start = f" (plus {START_UP:g} s to start)"
        return f"{start}; make sure it flushes its output after each answer" if is_first else ""

    def _ending(self) -> str:
        if not self._wait_for_exit(SHUT_DOWN):
            return "closed its output"
        if (status := self._child.returncode) >= 0:
            return f"exited with status {status}"
        return f"was killed by signal {-status} ({signal.strsignal(-status)})"

    def _wait(self, seconds: float, is_done: Callable[[], bool], pause: float = _SLICE) -> bool:
        """Serves the pipes until `is_done`, or until the time is up and nothing more is waiting."""
        while not is_done():
            if self._unsent:
                self._unsent = pipes.send(self._stdin, self._unsent)
            started = time.monotonic()
            ready = pipes.readable(self._open, min(pause, max(seconds, 0)))
            for pipe in ready:
                self._read(pipe)
            if seconds <= 0:
                return is_done()
            seconds -= min(time.monotonic() - started, _SLICE)
        return True

    def _wait_for_exit(self, seconds: float) -> bool:
        def has_exited() -> bool:
            self._output = b""
            return self._child.poll() is not None

        return self._wait(seconds, has_exited, pause=0.001)

    def _read(self, pipe: IO[bytes]) -> None:
        if not (data := pipe.read(1 << 16)):
            self._open.remove(pipe)
        elif pipe is self._stdout:
            self._output += data
        else:
            room = _KEPT - len(self._first_errors)
            self._first_errors += data[:room]
            self._last_errors = (self._last_errors + data[room:])[-_KEPT - 1 :]
            self._save_errors(data)

    def _save_errors(self, data: bytes) -> None:
        if self._stderr_path is None:
            return
        try:
            with open(self._stderr_path, "ab") as file:
                file.write(data)
        except OSError as error:
            message = f"cannot write to {self._stderr_path}: {error.strerror}"
            self._stderr_path = None
            raise blame(NovaLunaError(message), Fault.MACHINE) from None

    def errors(self) -> str:
        """The start and the end of its standard error, on one line."""
        self._drain_errors()
        gap = b" [...] " if len(self._last_errors) > _KEPT else b""
        return printable((self._first_errors + gap + self._last_errors).decode(errors="replace"))

    def _drain_errors(self) -> None:
        if self._stderr in self._open and pipes.readable([self._stderr], 0):
            self._read(self._stderr)

    def stop(self, patience: float = 0) -> None:
        """Closes its input, gives it this long to exit, then ends it and whatever it started."""
        if self._owner != os.getpid():
            return
        self._unsent = b""
        try:
            if patience:
                self._stdin.close()
                self._wait_for_exit(patience)
            # A wrapper such as `docker run` passes SIGTERM on, but has no chance to with SIGKILL.
            self._group.stop(force=False)
            self._wait_for_exit(SHUT_DOWN)
            self._drain_errors()
        finally:
            self._group.stop(force=True)
            self._child.kill()
            self._child.wait()
            for pipe in self._stdin, self._stdout, self._stderr:
                pipe.close()


def _no_answer(why: str) -> NovaLunaError:
    return blame(NovaLunaError(f"the program {why}"), Fault.NO_ANSWER)
