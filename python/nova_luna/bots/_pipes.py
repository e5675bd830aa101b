"""Talking to a child process without ever blocking on its pipes.

The thread that waits for an answer looks at the pipe itself. A helper thread could be kept from
running by a busy interpreter, and an answer that came in time would then seem late.
"""

import contextlib
import os
import sys
from typing import IO

if sys.platform == "win32":
    import _winapi
    import msvcrt
    import threading
    import time

    def send(pipe: IO[bytes], data: bytes) -> bytes:
        """Writes what the pipe will take, and returns the rest."""

        def write() -> None:
            with contextlib.suppress(OSError, ValueError):
                pipe.write(data)

        # Windows cannot write to a pipe without blocking.
        threading.Thread(target=write, daemon=True).start()
        return b""

    def readable(pipes: list[IO[bytes]], seconds: float) -> list[IO[bytes]]:
        """Waits up to this long for pipes that have data, or that the child has closed."""

        def is_ready(pipe: IO[bytes]) -> bool:
            try:
                return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe.fileno()))[0])
            except OSError:
                return True

        deadline = time.monotonic() + seconds
        while not (ready := list(filter(is_ready, pipes))) and time.monotonic() < deadline:
            time.sleep(0.0005)
        return ready

else:
    import selectors

    def send(pipe: IO[bytes], data: bytes) -> bytes:
        """Writes what the pipe will take, and returns the rest."""
        os.set_blocking(pipe.fileno(), False)
        with contextlib.suppress(BrokenPipeError):
            return data[pipe.write(data) or 0 :]
        return b""

    def readable(pipes: list[IO[bytes]], seconds: float) -> list[IO[bytes]]:
        """Waits up to this long for pipes that have data, or that the child has closed."""
        with selectors.PollSelector() as selector:
            for pipe in pipes:
                selector.register(pipe, selectors.EVENT_READ, pipe)
            return [key.data for key, _ in selector.select(seconds)]
