"""The built-in bots that an engine knows by name."""

from __future__ import annotations

import random
from dataclasses import dataclass

from nova_luna._engine import backends, bots
from nova_luna._engine.protocol import Kind
from nova_luna._game import agents, referee, visible
from nova_luna._game.agents import Agent, LibraryBot
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._values import checks
from nova_luna._values.moves import Move


class BuiltIn(LibraryBot):
    """The base of the bots that an engine can play without calling Python."""

    @property
    def _name(self) -> str:
        return type(self).__name__.lower()

    @property
    def _kind(self) -> Kind:
        raise NotImplementedError

    def _resolve(self) -> Agent:
        # A user's subclass may play differently, so it has to be called.
        if BuiltIn not in type(self).__bases__:
            return agents.plain(self)
        return Agent(self, self._name, self._name, self._kind)

    def __call__(self, game: Game | Position, rng: random.Random | None = None) -> Move:
        """Choose a move, with one ``rng.getrandbits(64)``.

        Raises:
            IllegalMoveError: The game is over.
        """
        return bots.choose(self._kind, visible.checked(game)._engine, game.deck, referee.bits(rng))


@dataclass(frozen=True)
class Random(BuiltIn):
    """Picks any legal move, each with the same chance."""

    __module__ = "nova_luna.bots"
    _kind = "random"


@dataclass(frozen=True)
class Greedy(BuiltIn):
    """Completes as many tasks as it can, then prefers the cheapest tile, then picks at random.

    It never refills by choice, and it ends the first solo phase as soon as it may.

    >>> nl.bots.Greedy()(nl.Game(pile=[17, 1, 34]))
    Place(1, 0, 0)
    """

    __module__ = "nova_luna.bots"
    _kind = "greedy"


@dataclass(frozen=True)
class Level(BuiltIn):
    """An opponent for people. A beginner can beat level 1, and level 10 is ``Search()``.

    Each level wins about seven games in ten against the one below. Level 8 is strong, and fast
    enough for studies of many games. Levels 1 to 3 also work without Rust.

    >>> game = nl.Game(seed=7)
    >>> game.play(nl.bots.Level(n=2)(game))

    Args:
        n: From 1 to 10.

    Raises:
        SetupError: The level is not from 1 to 10.
        BackendError: The level needs the Rust extension, which is missing.
    """

    __module__ = "nova_luna.bots"

    n: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "n", checks.in_range("the level", self.n, 1, len(bots.LEVELS)))
        if bots.searches(self._kind):
            backends.rust()

    @property
    def _name(self) -> str:
        return f"level-{self.n}"

    @property
    def _kind(self) -> Kind:
        return self._name
