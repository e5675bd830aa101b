"""Stopping a child process together with the processes that it has started."""

import sys

if sys.platform == "win32":
    import _winapi
    import ctypes
    import weakref

    class ProcessGroup:
        """A job object. Windows has no signal that asks a process to exit."""

        def __init__(self, pid: int) -> None:
            self._job = ctypes.windll.kernel32.CreateJobObjectW(None, None)
            weakref.finalize(self, _winapi.CloseHandle, self._job)
            process = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, pid)
            ctypes.windll.kernel32.AssignProcessToJobObject(self._job, process)
            _winapi.CloseHandle(process)

        def stop(self, *, force: bool) -> None:
            ctypes.windll.kernel32.TerminateJobObject(self._job, 1)

else:
    import contextlib
    import os
    import signal

    class ProcessGroup:
        """The group of a child that was started in a session of its own."""

        def __init__(self, pid: int) -> None:
            self._pid = pid

        def stop(self, *, force: bool) -> None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._pid, signal.SIGKILL if force else signal.SIGTERM)
