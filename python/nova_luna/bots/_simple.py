"""The built-in bots that an engine plays by their name."""

import random
from dataclasses import dataclass

from nova_luna._engine import backends, bots
from nova_luna._game import referee, visible
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._values import checks
from nova_luna._values.moves import Move


@dataclass(frozen=True)
class Random:
    """Plays every legal move with equal chance."""

    __module__ = "nova_luna.bots"
    _name = "random"

    def __call__(self, game: Game | Position, rng: random.Random | None = None) -> Move:
        """Choose a move, with one ``rng.getrandbits(64)``.

        Raises:
            IllegalMoveError: The game is over.
        """
        return _choose(self._name, game, rng)


@dataclass(frozen=True)
class Greedy:
    """Completes the most tasks, then pays the lowest cost, then picks at random.

    It never refills by choice, and ends the solo phase as soon as it may.

    >>> nl.bots.Greedy()(nl.Game(pile=[17, 1, 34]))
    Place(1, 0, 0)
    """

    __module__ = "nova_luna.bots"
    _name = "greedy"

    def __call__(self, game: Game | Position, rng: random.Random | None = None) -> Move:
        """Choose a move, with one ``rng.getrandbits(64)``.

        Raises:
            IllegalMoveError: The game is over.
        """
        return _choose(self._name, game, rng)


@dataclass(frozen=True)
class Level:
    """An opponent for people: from level 1, which a beginner beats, to 10, which is ``Search()``.

    Each level wins about seven games in ten against the one below. Level 8 is strong, and quick
    enough for studies of many games. Levels 1 to 3 need no Rust.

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
        if bots.searches(self._name):
            backends.rust()

    @property
    def _name(self) -> str:
        return f"level-{self.n}"

    def __call__(self, game: Game | Position, rng: random.Random | None = None) -> Move:
        """Choose a move, with one ``rng.getrandbits(64)``.

        Raises:
            IllegalMoveError: The game is over.
        """
        return _choose(self._name, game, rng)


def _choose(name: str, game: Game | Position, rng: random.Random | None) -> Move:
    return bots.choose(name, visible.checked(game)._engine, game.deck, referee.bits(rng))
