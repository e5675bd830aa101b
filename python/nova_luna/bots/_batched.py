"""Bots that choose for many games at once."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias, cast

from nova_luna._engine.protocol import BatchEngine
from nova_luna._engine.search import OVER
from nova_luna._game import agents, referee, visible
from nova_luna._game.agents import Agent, LibraryBot
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._game.setup import Setup
from nova_luna._values import checks
from nova_luna._values.errors import IllegalMoveError
from nova_luna._values.moves import Move, move_of

if TYPE_CHECKING:
    from numpy import uint64
    from numpy.typing import ArrayLike, NDArray

    from nova_luna._batch import Batch

    Function: TypeAlias = Callable[[Batch, NDArray[uint64]], ArrayLike]
else:
    # The other bots load without numpy.
    Function = Callable[..., object]


class BatchBot(LibraryBot):
    """The base of the bots that are asked for many games in one call."""

    def _actions(self, batch: "Batch", seeds: "NDArray[uint64]") -> "ArrayLike":
        """An action for each row. The rows are determinized copies, and none is finished."""
        raise NotImplementedError

    def _resolve(self) -> Agent:
        return replace(agents.plain(self), ask_rows=self._ask_rows)

    def _ask_rows(
        self,
        setup: Setup,
        rows: BatchEngine,
        seed: int,
        workers: int | None,
        seeds: "NDArray[uint64]",
    ) -> "ArrayLike":
        from nova_luna._batch import Batch

        return self._actions(Batch._of(setup, rows, seed, workers), seeds)

    def __call__(self, game: "Game | Position", rng: random.Random | None = None) -> "Move":
        """Choose a move in one game, with one ``rng.getrandbits(64)`` as its seed.

        Raises:
            IllegalMoveError: The game is over, or the bot chose an illegal action.
        """
        from nova_luna._game.batch_referee import BatchReferee

        engine, setup = visible.checked(game)._engine.copy(), game._setup
        if engine.is_over:
            raise IllegalMoveError(OVER)
        judge = BatchReferee(setup, setup.rules.Batch([engine], 0), where=lambda _: "this game")
        [action] = judge.ask_together(self._resolve(), [0], [referee.bits(rng)]).tolist()
        return move_of(cast(int, engine.decode(action)))


@dataclass(frozen=True)
class Batched(BatchBot):
    """A bot that chooses for many games in one call, which is how networks run fastest.

    :func:`~nova_luna.simulate`, :func:`~nova_luna.match`, a :class:`~nova_luna.Batch` and the
    vector env ask it for many games at once. Anywhere else it is an ordinary bot. As long as its
    choice for a row depends only on that row and its seed, it plays the same games either way.

    >>> def most_tasks(batch, seeds):
    ...     return (batch.action_gains() + batch.action_mask()).argmax(axis=1)
    >>> nl.match([nl.bots.Batched(most_tasks), "random"], 100, seed=0).win_rates().tolist()
    [1.0, 0.0]

    Args:
        function: Takes a :class:`~nova_luna.Batch` and a ``uint64`` seed for each row, and returns
            an action for each row. The rows are determinized copies in which the bot is to move,
            so the function is free to step them.
    """

    __module__ = "nova_luna.bots"

    function: Function

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise checks.wrong_type("function", "a callable", self.function)

    @property
    def __name__(self) -> str:
        return agents.name_of(self.function)

    def _actions(self, batch: "Batch", seeds: "NDArray[uint64]") -> "ArrayLike":
        return self.function(batch, seeds)
