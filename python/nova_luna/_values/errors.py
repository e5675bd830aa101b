"""The library's exceptions. Tracebacks and pickles show them as members of `nova_luna`."""


class NovaLunaError(Exception):
    """The base class of this library's errors. A call that fails changes nothing."""

    __module__ = "nova_luna"


class IllegalMoveError(NovaLunaError, ValueError):
    """A move, undo or resignation is against the rules. The message says why.

    >>> nl.Game(seed=7).play("9@0,0")
    Traceback (most recent call last):
    nova_luna.IllegalMoveError: tile 9 is not on offer; the offer is 24, 5, 11
    """

    __module__ = "nova_luna"


class FormatError(NovaLunaError, ValueError):
    """A text or file cannot be read. The message gives the line or the field.

    >>> nl.Game.from_json("[]")
    Traceback (most recent call last):
    nova_luna.FormatError: the top-level JSON value must be an object, not a list
    """

    __module__ = "nova_luna"


class SetupError(NovaLunaError, ValueError):
    """An argument is out of range, or conflicts with another.

    >>> nl.Game(num_players=5)
    Traceback (most recent call last):
    nova_luna.SetupError: num_players must be from 1 to 4, not 5
    """

    __module__ = "nova_luna"


class BackendError(NovaLunaError):
    """The Rust extension is needed, but is missing or cannot be loaded.

    >>> try:
    ...     bot = nl.bots.Search()
    ... except nl.BackendError:
    ...     bot = nl.bots.Greedy()
    """

    __module__ = "nova_luna"
