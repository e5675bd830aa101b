"""The library's view of a bot.

Users pass a name or any callable. `resolve` turns that into an `Agent` where it enters the
library, so that no other code has to ask what sort of bot it holds.
"""

import functools
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from nova_luna._engine import bots
from nova_luna._engine.protocol import Array, BatchEngine, Kind
from nova_luna._game.setup import Setup
from nova_luna._values import checks
from nova_luna._values.errors import SetupError
from nova_luna._values.moves import Move
from nova_luna._values.words import printable

#: A callable that takes a game, or the name of a built-in bot.
AnyBot: TypeAlias = Callable[[Any, random.Random], Move | str] | str
#: Takes the parts of a `Batch` (its set-up, engine, seed and workers) and a seed for each row.
#: Returns the bot's answer, which has not been checked yet.
AskRows: TypeAlias = Callable[[Setup, BatchEngine, int, int | None, Array], Any]


class Processes(Protocol):
    """The running copies of a bot that is a program."""

    def start(self, *, keep: bool) -> None:
        """Checks that the program starts. With `keep`, that copy waits for a request."""

    def release(self) -> None:
        """Stops the copy that this thread used last."""

    def close(self) -> None:
        """Stops every copy."""


@dataclass(frozen=True, eq=False, slots=True)
class Agent:
    #: The bot as the user gave it. This is what users get back, and what pickles store.
    bot: AnyBot
    name: str
    #: How a log recognizes the bot. It includes settings that the name leaves out.
    signature: str
    #: What the engines call it, if it is built in.
    kind: Kind | None = None
    #: Set for a bot that chooses for many games in one call.
    ask_rows: AskRows | None = None
    #: Set for a program.
    processes: Processes | None = None

    @property
    def searches(self) -> bool:
        """Whether it is a built-in bot that searches, whose moves may change between releases."""
        return self.kind is not None and bots.searches(self.kind)

    @property
    def replays(self) -> bool:
        """Whether its games follow from their seed, in every release."""
        return self.kind is not None and not bots.searches(self.kind)

    def kind_on(self, backend: str) -> Kind | None:
        """What this backend's engine calls the bot, if it can play it without Python's help."""
        return self.kind if backend == "rust" or self.replays else None

    def __reduce__(self) -> tuple[Callable[[AnyBot], "Agent"], tuple[AnyBot]]:
        return resolve, (self.bot,)


class LibraryBot:
    """The base of the classes in `nova_luna.bots`, which know how they are best played."""

    def _resolve(self) -> Agent:
        raise NotImplementedError


def resolve(bot: AnyBot) -> Agent:
    if isinstance(bot, str):
        return _built_in(bot)
    if isinstance(bot, LibraryBot):
        return bot._resolve()
    if isinstance(bot, type):
        raise TypeError(f"a bot must be an instance, such as {bot.__name__}(), not a class")
    if not callable(bot):
        raise checks.wrong_type("a bot", "a callable or a name", bot)
    return plain(bot)


def plain(bot: AnyBot) -> Agent:
    """The agent of a bot that is simply called for each move."""
    name = name_of(bot)
    return Agent(bot, name, name)


def name_of(bot: object) -> str:
    return printable(str(getattr(bot, "__name__", type(bot).__name__)))


@functools.lru_cache(maxsize=256)
def _built_in(name: str) -> Agent:
    from nova_luna.bots._names import built_in

    agent = resolve(built_in(name))
    return Agent(name, agent.name, agent.signature, agent.kind)


def for_seats(given: AnyBot | Iterable[AnyBot], seats: int) -> tuple[Agent, ...]:
    """An agent for each seat, from one bot for all seats or one for each."""
    if isinstance(given, str) or callable(given):
        return (resolve(given),) * seats
    listed = checks.ordered_items("bots", given, seats)
    if len(listed) != seats:
        raise SetupError(f"bots must be one bot, or one for each of the {seats} seats")
    return tuple(map(resolve, listed))


def kinds(agents: Iterable[Agent], backend: str) -> list[Kind] | None:
    """The kinds of these agents, if the backend's engine can play them all."""
    found: list[Any] = [agent.kind_on(backend) for agent in agents]
    return None if None in found else found
