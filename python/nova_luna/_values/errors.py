"""The errors that the library raises. They carry the package's name, in tracebacks and pickles."""


class NovaLunaError(Exception):
    """The base of all errors of this library. A call that fails changes nothing."""

    __module__ = "nova_luna"


class IllegalMoveError(NovaLunaError, ValueError):
    """A move or an undo that the rules refuse. The message says why.

    >>> nl.Game(seed=7).play("9@0,0")
    Traceback (most recent call last):
    nova_luna.IllegalMoveError: tile 9 is not on offer; the offer is 24, 5, 11
    """

    __module__ = "nova_luna"


class FormatError(NovaLunaError, ValueError):
    """Text or a file that cannot be read. The message names the line or the field.

    >>> nl.Game.from_json("[]")
    Traceback (most recent call last):
    nova_luna.FormatError: the text must be an object, not a list
    """

    __module__ = "nova_luna"


class SetupError(NovaLunaError, ValueError):
    """Arguments that are out of range or in conflict.

    >>> nl.Game(num_players=5)
    Traceback (most recent call last):
    nova_luna.SetupError: num_players must be from 1 to 4, not 5
    """

    __module__ = "nova_luna"


class BackendError(NovaLunaError):
    """The Rust extension is needed and missing.

    >>> try:
    ...     bot = nl.bots.Search()
    ... except nl.BackendError:
    ...     bot = nl.bots.Greedy()
    """

    __module__ = "nova_luna"
