"""A bot that runs as a program of its own."""

from __future__ import annotations

import os
import random
import shlex
import threading
import weakref
from collections.abc import Sequence
from typing import Self

from nova_luna._engine.search import OVER
from nova_luna._game import faults, referee, visible
from nova_luna._game.agents import Agent, LibraryBot
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._pickles import Recipe, recipe
from nova_luna._values import checks
from nova_luna._values.errors import FormatError, IllegalMoveError, NovaLunaError, SetupError
from nova_luna._values.moves import Move, parse_move
from nova_luna._values.words import printable
from nova_luna.bots._pool import Pool

#: The seconds for which an executor's worker keeps a program running after a job, for its next one.
LINGER = 1.0


class Program(LibraryBot):
    """A bot that runs as a separate process, in any language. :doc:`/programs` has the protocol.

    The program starts when it is first needed. There is one copy for each thread or worker that
    asks at the same time, and a copy that fails is replaced. :func:`~nova_luna.match` stops a copy
    when its worker moves on to other bots, and stops all of them at the end.

    >>> import sys
    >>> bot = nl.bots.Program([sys.executable, "-m", "nova_luna", "engine", "greedy"])
    >>> bot(nl.Game(pile=[17, 1, 34]))
    Place(1, 0, 0)
    >>> bot.close()

    Args:
        command: The program and its arguments, as a list of words. No shell is involved.
        seconds: The time for each move. An answer may be 0.1 seconds late, and the first one gets
            10 more seconds for starting up.
        stderr: A file to append the program's standard error to.

    Raises:
        SetupError: The command is empty, or ``seconds`` is not above 0.
    """

    __module__ = "nova_luna.bots"

    def __init__(
        self,
        command: Sequence[str | os.PathLike[str]],
        *,
        seconds: float = 5,
        stderr: str | os.PathLike[str] | None = None,
    ) -> None:
        if isinstance(command, str | os.PathLike):
            raise checks.wrong_type("command", "a list of words", command)
        if not command:
            raise SetupError("a program's command needs at least one word")
        if not isinstance(stderr, str | os.PathLike | None):
            raise checks.wrong_type("stderr", "the path of a file", stderr)
        self._command = [os.fspath(word) for word in command]
        self._seconds = checks.duration("seconds", seconds)
        self._stderr = None if stderr is None else os.fspath(stderr)
        self._token = os.urandom(16).hex()
        self.__name__ = f"run:{shlex.join(self._command)}"

    def _pool(self) -> Pool:
        # The attribute keeps the pool alive for as long as this bot is.
        self._kept_pool = pool = Pool.of(self._token, self._command, self._stderr)
        return pool

    def _resolve(self) -> Agent:
        signature = f"Program({self._command}, seconds={self._seconds:g})"
        return Agent(self, printable(self.__name__), signature, processes=self._pool())

    def __call__(self, game: Game | Position, rng: random.Random | None = None) -> Move:
        """Ask the program for its move.

        Raises:
            IllegalMoveError: The game is over, or the answer is not a legal move.
            NovaLunaError: The program cannot start, has exited, or ran out of time.
        """
        position = Position._of(visible.checked(game)._setup, game._engine)
        if position.is_over:
            raise IllegalMoveError(OVER)
        request = _request(position, self._seconds, referee.bits(rng))
        with self._pool().borrow() as process:
            try:
                return _legal(process.ask(request, self._seconds), position)
            except NovaLunaError as error:
                if faults.is_bots_fault(error) and (errors := process.errors()):
                    error.args = (f"{error}; its standard error says: {errors}",)
                raise

    def close(self) -> None:
        """Close the input of each running copy, and end any that has not exited within a second.

        This also happens when the bot is garbage-collected. A later move starts the program again.
        """
        self._pool().close()

    def __repr__(self) -> str:
        stderr = "" if self._stderr is None else f", stderr={self._stderr!r}"
        return f"Program({self._command}, seconds={self._seconds:g}{stderr})"

    def __reduce__(self) -> Recipe:
        return recipe("bots.Program._load", self._command, self._seconds, self._token, self._stderr)

    @classmethod
    def _load(
        cls, command: list[str], seconds: float, token: str, stderr: str | None = None
    ) -> Self:
        """Stored pickles call this by name. Copies in one process share their running programs."""
        bot = cls(command, seconds=seconds, stderr=stderr)
        bot._token = token
        # Each job of an executor brings a new copy of the bot, and none knows that it is the last.
        weakref.finalize(bot, threading.Timer(LINGER, id, [bot._pool()]).start).atexit = False
        return bot


def _request(position: Position, seconds: float, bits: int) -> str:
    import hashlib

    from nova_luna._formats import document

    moves = [
        {"move": str(move), "completes": len(position.preview(move))}
        for move in position.legal_moves()
    ]
    # Without the hash, a program could run the generator backward and find the seed of the pile.
    seed = int.from_bytes(hashlib.blake2b(bits.to_bytes(8), digest_size=8).digest())
    rest = document.dump({"moves": moves, "seconds": seconds, "seed": str(seed)})
    return f'{{"position":{position.to_json()},{rest[1:]}'


def _legal(answer: str, position: Position) -> Move:
    try:
        move = parse_move(answer)
        position._require_legal(move)
    except (FormatError, IllegalMoveError) as error:
        raise referee.illegal_move(
            f"the program answered {checks.shown(answer)}: {error}"
        ) from None
    return move
