"""A bot that runs as a program of its own."""

import os
import random
import shlex
import threading
import weakref
from collections.abc import Sequence
from typing import Self

from nova_luna._game import referee, visible
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._pickles import Recipe, recipe
from nova_luna._values import checks
from nova_luna._values.errors import FormatError, IllegalMoveError, NovaLunaError, SetupError
from nova_luna._values.moves import Move, parse_move
from nova_luna.bots._process import Idle, Process

#: The seconds that a worker keeps a program running after a job, for its next one.
LINGER = 1.0


class Program:
    """A bot in a process of its own, in any language. :doc:`/matches` describes the protocol.

    The program starts when it is first asked for a move: once for each thread or worker that asks
    at the same time, and anew after it has failed. :func:`~nova_luna.match` closes it at its end.

    >>> import sys
    >>> bot = nl.bots.Program([sys.executable, "-m", "nova_luna", "engine", "greedy"])
    >>> bot(nl.Game(pile=[17, 1, 34]))
    Place(1, 0, 0)
    >>> bot.close()

    Args:
        command: The program and its arguments, as a list of words. No shell reads them.
        seconds: The time for each move. The first has 10 seconds more, for the start-up.

    Raises:
        SetupError: The command is empty, or ``seconds`` is not above 0.
    """

    __module__ = "nova_luna.bots"

    def __init__(self, command: Sequence[str | os.PathLike[str]], *, seconds: float = 5) -> None:
        if isinstance(command, str | os.PathLike):
            raise checks.wrong_type("command", "a list of words", command)
        if not command:
            raise SetupError("the command of a program needs at least one word")
        self._command = [os.fspath(word) for word in command]
        self._seconds = checks.duration("seconds", seconds)
        self._idle = Idle.of(os.urandom(16).hex())
        self.__name__ = f"run:{shlex.join(self._command)}"

    def __call__(self, game: Game | Position, rng: random.Random | None = None) -> Move:
        """Ask the program for its move.

        Raises:
            IllegalMoveError: The game is over, or the answer is no legal move.
            NovaLunaError: The program cannot start, has ended, or is out of time.
        """
        position = Position._of(visible.checked(game)._setup, game._engine)
        if position.is_over:
            raise IllegalMoveError("the game is over, so there is no move to choose")
        request = _request(position, self._seconds, referee.bits(rng))
        # After `fork`, the parent's programs are not ours.
        idle = self._idle = Idle.of(self._idle.token)
        process = idle.take() or Process(self._command)
        try:
            move = _legal(process.ask(request, self._seconds), position)
        except BaseException as error:
            last_words = process.stop()
            if last_words and isinstance(error, NovaLunaError):
                raise type(error)(f"{error}; its standard error ends: {last_words}") from None
            raise
        idle.put(process)
        return move

    def close(self) -> None:
        """Close the input of each running copy, and kill it if it has not ended within a second.

        That also happens when this bot is dropped. A later move starts the program anew.
        """
        self._idle.close()

    def __repr__(self) -> str:
        return f"Program({self._command}, seconds={self._seconds:g})"

    def __reduce__(self) -> Recipe:
        return recipe("bots.Program._load", self._command, self._seconds, self._idle.token)

    @classmethod
    def _load(cls, command: list[str], seconds: float, token: str) -> Self:
        """Pickles call this by name. The copies in one process share their running programs."""
        bot = cls(command, seconds=seconds)
        bot._idle = Idle.of(token)
        # Each job of an executor brings a new copy, and none tells that it is the last.
        weakref.finalize(bot, threading.Timer(LINGER, id, [bot._idle]).start).atexit = False
        return bot


def _request(position: Position, seconds: float, bits: int) -> str:
    import hashlib

    from nova_luna._formats import document

    moves = [
        {"move": str(move), "completes": len(position.preview(move))}
        for move in position.legal_moves()
    ]
    # The generator's own output could be run backward, to the seed of the pile.
    seed = int.from_bytes(hashlib.blake2b(bits.to_bytes(8), digest_size=8).digest())
    rest = document.dump({"moves": moves, "seconds": seconds, "seed": str(seed)})
    return f'{{"position":{position.to_json()},{rest[1:]}'


def _legal(answer: str, position: Position) -> Move:
    try:
        move = parse_move(answer)
        position._require_legal(move)
    except (FormatError, IllegalMoveError) as error:
        raise IllegalMoveError(f"the program answered {checks.shown(answer)}: {error}") from None
    return move
