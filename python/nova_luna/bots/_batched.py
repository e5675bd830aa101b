"""A bot that chooses for many games at once."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias, cast

from nova_luna._engine.search import OVER
from nova_luna._game import referee, visible
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._values import checks
from nova_luna._values.errors import IllegalMoveError, SetupError
from nova_luna._values.moves import Move, move_of

if TYPE_CHECKING:
    from numpy import int64, uint64
    from numpy.typing import ArrayLike, NDArray

    from nova_luna._batch import Batch

    Function: TypeAlias = Callable[[Batch, NDArray[uint64]], ArrayLike]
else:
    # The other bots load without numpy.
    Function = Callable[..., object]


@dataclass(frozen=True)
class Batched:
    """A bot that chooses for many games in one call, as a network does best.

    :func:`~nova_luna.simulate`, :func:`~nova_luna.match`, a :class:`~nova_luna.Batch` and the
    vector env ask it for many games at once. Anywhere else it is an ordinary bot. If it judges each
    row by that row and its seed alone, it plays the same games either way.

    >>> def most_tasks(batch, seeds):
    ...     return (batch.action_gains() + batch.action_mask()).argmax(axis=1)
    >>> nl.match([nl.bots.Batched(most_tasks), "random"], 100, seed=0).win_rates().tolist()
    [1.0, 0.0]

    Args:
        function: It takes a :class:`~nova_luna.Batch` and a ``uint64`` seed for each row, and
            returns an action for each row. The rows are determinized copies in which the bot is to
            move, so it may step them as it likes.
    """

    __module__ = "nova_luna.bots"

    function: Function

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise checks.wrong_type("function", "a callable", self.function)

    @property
    def __name__(self) -> str:
        return referee.name(self.function)  # type: ignore[arg-type]

    def __call__(self, game: Game | Position, rng: random.Random | None = None) -> Move:
        """Choose a move in one game, with one ``rng.getrandbits(64)`` as its seed.

        Raises:
            IllegalMoveError: The game is over, or the function returns no legal action.
        """
        from nova_luna._batch import Batch

        engine = visible.checked(game)._engine.copy()
        if engine.is_over:
            raise IllegalMoveError(OVER)
        batch = Batch._of(game._setup, game._setup.rules.Batch([engine], 0), 0, None)
        [action] = self._actions(batch, [0], [referee.bits(rng)], lambda _: "this game").tolist()
        return move_of(cast(int, engine.decode(action)))

    def _actions(
        self, batch: "Batch", rows: list[int], seeds: list[int], where: Callable[[int], str]
    ) -> "NDArray[int64]":
        """Its legal actions in these rows. `where` names a row's game in an error."""
        import numpy as np

        from nova_luna import _arrays as arrays

        def culprit(index: int) -> str:
            return referee.culprit(self, batch._engine.row(rows[index])[0], where(rows[index]))

        guesses = batch._of(batch._setup, batch._engine.take(rows), batch._seed, batch._workers)
        guesses._engine.determinize(seeds)
        masks, asked = guesses.action_mask(), f"asked for a batch of {len(rows)}"
        try:
            answer = self.function(guesses, np.array(seeds, np.uint64))
        except (Exception, SystemExit) as error:
            error.add_note(f"raised by {culprit(0)}, {asked}")
            raise
        try:
            given = arrays.integers("its actions", answer, len(rows))
        except (SetupError, TypeError) as error:
            raise IllegalMoveError(f"{culprit(0)}, {asked}: {error}") from None
        actions = arrays.as_int64(given)
        nearest = actions.clip(0, batch.num_actions - 1)
        if not (is_legal := masks[np.arange(len(rows)), nearest] & (nearest == actions)).all():
            index = int(is_legal.argmin())
            action = checks.shown(int(given[index]))
            raise IllegalMoveError(f"{culprit(index)} played action {action}, which is illegal")
        return actions
