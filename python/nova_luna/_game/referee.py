"""Asking any bot for its move, with repeatable randomness and no sight of the pile."""

import operator
import random
from collections.abc import Callable, Iterable
from typing import Any, Protocol, TypeAlias, cast

from nova_luna._engine import backends, bots, rng
from nova_luna._engine.protocol import Engine, Kind
from nova_luna._game.setup import Setup
from nova_luna._values import checks
from nova_luna._values.errors import FormatError, IllegalMoveError, SetupError
from nova_luna._values.moves import Move, as_move
from nova_luna._values.words import printable

#: A callable that takes a game, or the name of a built-in bot.
AnyBot: TypeAlias = Callable[[Any, random.Random], Move | str] | str

#: The kind of a `Search`.
_BUDGET: Callable[[AnyBot], Kind] = operator.attrgetter("iterations", "seconds", "workers")


class Playable(Protocol):
    """What the referee needs of a `Game`."""

    _setup: Setup
    _engine: Engine

    def determinize(self, seed: int) -> object: ...
    def _require_legal(self, move: Move) -> None: ...


class Stream(random.Random):
    """A `random.Random` that draws from SplitMix64, as the engines' own bots do."""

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


def checked(bot: AnyBot) -> AnyBot:
    if isinstance(bot, str):
        if bot not in bots.NAMES:
            others = "bots.get reads settings, modules and programs"
            raise SetupError(
                f"{checks.shown(bot)} is no bot; the names are {bots.LISTED}. {others}"
            )
        if bots.searches(bot):
            backends.rust()
    elif isinstance(bot, type):
        raise TypeError(f"a bot must be an instance, such as {bot.__name__}(), and not a class")
    elif not callable(bot):
        raise checks.wrong_type("a bot", "a callable or a name", bot)
    return bot


def seated(given: AnyBot | Iterable[AnyBot], seats: int) -> tuple[AnyBot, ...]:
    """A bot for each seat, from one for all or one for each."""
    if isinstance(given, str) or callable(given):
        return (checked(given),) * seats
    listed = checks.ordered_items("bots", given, seats)
    if len(listed) != seats:
        raise SetupError(f"bots must be one bot, or one for each of the {seats} seats")
    return tuple(map(checked, listed))


def built_in_name(bot: AnyBot) -> str | None:
    """The name of a built-in bot. A subclass is none, since it may play otherwise."""
    if isinstance(bot, str):
        return bot
    return getattr(bot, "_name", None) if type(bot).__module__ == "nova_luna.bots" else None


def searches(bot: AnyBot) -> bool:
    """Whether it is a built-in bot that searches, and so may play otherwise in another release."""
    name = built_in_name(bot)
    return name is not None and bots.searches(name)


def replays(bot: AnyBot) -> bool:
    """Whether its games follow from their seed, in every release."""
    return built_in_name(bot) is not None and not searches(bot)


def kind(bot: AnyBot, backend: str) -> Kind | None:
    """What an engine calls this bot, if it can play it without Python's help."""
    name = bot if isinstance(bot, str) else built_in_name(bot)
    if name is None or (backend != "rust" and bots.searches(name)):
        return None
    return name if name in bots.NAMES else _BUDGET(bot)


def kinds(seats: Iterable[AnyBot], backend: str) -> list[Kind] | None:
    """The kinds of all these bots, if an engine can play them all."""
    found = [kind(bot, backend) for bot in seats]
    return None if None in found else cast(list[Kind], found)


def name(bot: AnyBot) -> str:
    return built_in_name(bot) or printable(str(getattr(bot, "__name__", type(bot).__name__)))


def ask(bot: AnyBot, game: Playable, seed: int, move_number: int, where: str) -> Move:
    """The legal move that a bot chooses in the game of this seed. `where` is for errors."""
    if isinstance(bot, str):
        return bots.choose(bot, game._engine, game._setup.deck, rng.bot_bits(seed, move_number))
    guess = game.determinize(rng.guess_seed(seed, move_number))
    try:
        answer = bot(guess, Stream(rng.bot_seed(seed, move_number)))
    except (Exception, SystemExit) as error:
        error.add_note(f"raised by {culprit(bot, game._engine, where)}")
        raise
    try:
        move = as_move(answer)
        game._require_legal(move)
    except (FormatError, IllegalMoveError, TypeError) as error:
        played = answer if isinstance(answer, Move) else checks.shown(answer)
        raise IllegalMoveError(
            f"{culprit(bot, game._engine, where)} played {played}: {error}"
        ) from None
    return move


def culprit(bot: AnyBot, engine: Engine, where: str) -> str:
    seat, move = engine.current_player, len(engine.history()) + 1
    return f"bot {name(bot)} (seat {seat}, {where}, move {move})"
