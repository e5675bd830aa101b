"""Who is to blame for an error in a game between bots.

The blame is stored on the exception itself, so that a user's exception keeps its class and the
blame survives the trip back from a worker process.
"""

import enum
import errno
from typing import TypeVar

from nova_luna._values.errors import BackendError

Error = TypeVar("Error", bound=BaseException)

_KEY = "_nova_luna_fault"
#: The machine is out of file handles, memory, processes or disk space.
_EXHAUSTED = {errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN, errno.ENOSPC, errno.EDQUOT}


class Fault(enum.Enum):
    #: A bot's Python code raised an exception.
    EXCEPTION = enum.auto()
    #: A bot answered with something other than a legal move.
    ILLEGAL_MOVE = enum.auto()
    #: A program exited or ran out of time.
    NO_ANSWER = enum.auto()
    #: The bot could not be run, through no fault of its own.
    MACHINE = enum.auto()


def blame(error: Error, fault: Fault) -> Error:
    vars(error)[_KEY] = fault
    return error


def fault_of(error: BaseException) -> Fault | None:
    """None means that the error did not come from asking or loading a bot."""
    return vars(error).get(_KEY)


def raised_by(error: BaseException, note: str) -> None:
    """Marks an exception that came out of a bot, and adds a note that names the bot."""
    error.add_note(note)
    if fault_of(error) is None:
        is_exhausted = isinstance(error, OSError) and error.errno in _EXHAUSTED
        is_machines = is_exhausted or isinstance(error, MemoryError | BackendError)
        blame(error, Fault.MACHINE if is_machines else Fault.EXCEPTION)


def is_bots_fault(error: BaseException) -> bool:
    return fault_of(error) not in (None, Fault.MACHINE)
