"""Asking a bot for its move, with repeatable randomness and without showing it the pile."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from nova_luna._engine import bots, cancellation, rng
from nova_luna._engine.protocol import Engine
from nova_luna._game import agents, faults
from nova_luna._game.agents import Agent
from nova_luna._game.faults import Fault
from nova_luna._game.setup import Setup
from nova_luna._values import checks
from nova_luna._values.errors import FormatError, IllegalMoveError
from nova_luna._values.moves import Move, as_move
from nova_luna._values.words import printable

#: The bot that finishes the game for a seat that has forfeited.
STAND_IN = "greedy"


class Playable(Protocol):
    """What the referee needs from a `Game`."""

    _setup: Setup
    _engine: Engine

    def determinize(self, seed: int) -> object: ...
    def play(self, move: Move) -> None: ...
    def _require_legal(self, move: Move) -> None: ...


class Forfeit(NamedTuple):
    seat: int
    #: The move at which the bot failed, counted from 1.
    move: int
    reason: str

    @staticmethod
    def of(error: BaseException, engine: Engine) -> "Forfeit":
        """The forfeit of the player to move."""
        reason = printable(f"{type(error).__name__}: {error}"[:1500])
        return Forfeit(engine.current_player, len(engine.history()) + 1, reason)


class Stream(random.Random):
    """A `random.Random` that draws from SplitMix64, like the engines' own bots."""

    def seed(self, a: Any = None, version: int = 2) -> None:
        plain = isinstance(a, int) and 0 <= a <= checks.MAX_SEED
        self.setstate((a if plain else random.Random(a).getrandbits(64), 0, None))

    def getrandbits(self, k: int, /) -> int:
        if k < 0:
            raise ValueError("number of bits must be non-negative")
        bits = 0
        for _ in range(0, k, 64):
            bits = bits << 64 | rng.output(self._seed, self._drawn)
            self._drawn += 1
        return bits >> -k % 64

    def random(self) -> float:
        return self.getrandbits(53) / 2**53

    def getstate(self) -> tuple[Any, ...]:
        return self._seed, self._drawn, self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        self._seed: int = state[0]
        self._drawn: int = state[1]
        self.gauss_next: float | None = state[2]


def bits(rng: random.Random | None) -> int:
    """All the randomness that a built-in bot needs for one move."""
    if rng is None:
        return checks.seed_or_random(None)
    return checks.instance("rng", rng, random.Random).getrandbits(64)


def ask(agent: Agent, game: Playable, seed: int, move_number: int, where: str) -> Move:
    """The legal move that a bot chooses in the game with this seed.

    `where` names the game in error messages.
    """
    engine, bot = game._engine, agent.bot
    if agent.kind is not None:
        return bots.choose(agent.kind, engine, game._setup.deck, rng.bot_bits(seed, move_number))
    assert callable(bot)
    determinized = game.determinize(rng.determinization_seed(seed, move_number))
    try:
        answer = bot(determinized, Stream(rng.bot_seed(seed, move_number)))
    except (Exception, SystemExit) as error:
        faults.raised_by(error, f"raised by {culprit(agent, engine, where)}")
        raise
    try:
        move = as_move(answer)
        game._require_legal(move)
    except (FormatError, IllegalMoveError, TypeError) as error:
        played = answer if isinstance(answer, Move) else checks.shown(answer)
        raise illegal_move(f"{culprit(agent, engine, where)} played {played}: {error}") from None
    return move


def play_to_end(
    game: Playable,
    seated: Sequence[Agent],
    seed: int,
    move_number: int,
    where: str,
    forfeits: list[Forfeit] | None = None,
) -> None:
    """Asks for each move in turn, starting with the random bits of `move_number`.

    If `forfeits` is given, a bot that fails is added to it and replaced by the stand-in. Once only
    one bot is left, the game stops where it is.
    """
    engine, seated = game._engine, list(seated)
    while not engine.is_over:
        cancellation.check()
        try:
            move = ask(seated[engine.current_player], game, seed, move_number, where)
        except (Exception, SystemExit) as error:
            if forfeits is None or not faults.is_bots_fault(error):
                raise
            forfeits.append(Forfeit.of(error, engine))
            if len(forfeits) == len(seated) - 1:
                return
            seated[engine.current_player] = agents.resolve(STAND_IN)
        else:
            game.play(move)
            move_number += 1


def culprit(agent: Agent, engine: Engine, where: str) -> str:
    seat, move = engine.current_player, len(engine.history()) + 1
    return f"bot {agent.name} (seat {seat}, {where}, move {move})"


def illegal_move(message: str) -> IllegalMoveError:
    return faults.blame(IllegalMoveError(message), Fault.ILLEGAL_MOVE)
