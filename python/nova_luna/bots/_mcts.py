"""A tree search over the user's evaluator. The trees are in Rust, and this module drives them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nova_luna import _arrays as arrays
from nova_luna._batch import Batch
from nova_luna._engine import backends, cancellation
from nova_luna._game import agents
from nova_luna._pickles import Recipe, recipe
from nova_luna._values import checks
from nova_luna._values.errors import SetupError
from nova_luna.bots._batched import BatchBot
from nova_luna.encoding import Features, state_features

#: The most simulations for one row, and for all rows of a run together.
MAX_SIMULATIONS, MAX_TOTAL_SIMULATIONS = 1_000_000, 10_000_000
#: The most simulations that a bot keeps in memory. It is lower than the limit of a run, because
#: the library decides how many games a bot is asked for, and from how many threads.
BOT_TOTAL_SIMULATIONS = MAX_SIMULATIONS
#: The most rows that are searched at once. It keeps each call into Rust short enough for Ctrl-C.
MAX_LEAVES = 4096
#: How far rounding may take a chance to win below 0 or above 1.
TOLERANCE = 0.01


class MCTSResult(NamedTuple):
    """What :meth:`MCTS.run` found.

    Attributes:
        action: The action to play in each row, or -1 in a finished one.
        policy: The search's improved probability for each row of ``batch.features().moves``. The
            probabilities of one game add up to 1.
        value: What each row is worth to each player if ``action`` is played, in the shape
            ``(size, num_players)``. The player to move comes first. A finished row has its result.
    """

    action: NDArray[np.int64]
    policy: NDArray[np.float32]
    value: NDArray[np.float32]

    def __reduce__(self) -> Recipe:
        return recipe("bots.MCTSResult", *self)


MCTSResult.__module__ = "nova_luna.bots"


@dataclass(frozen=True)
class MCTS(BatchBot):
    """A Monte Carlo tree search that uses your own evaluator, for 1 to 4 players and any deck.

    It is a bot, and is asked for many games at once, like :class:`Batched`. It never sees the order
    of the pile. It releases the GIL, uses the batch's workers, and stops at Ctrl-C. See
    :doc:`/mcts` for examples.

    >>> import numpy as np
    >>> def no_idea(features):
    ...     return np.zeros(len(features.moves)), np.full((len(features.states), 2), 0.5)
    >>> game = nl.Game(seed=7)
    >>> game.play(nl.bots.MCTS(no_idea, simulations=16)(game))

    Args:
        evaluate: Takes version 2 of the :class:`~nova_luna.Features` of many unfinished positions,
            and returns ``(logits, values)``. ``logits`` has a number for each row of ``moves``,
            higher for a more promising move. ``values`` has a row for each position and a column
            for each player: the player to move, and then the later seats in a circle. A value is
            a chance to win, from 0 to 1, or in solo minus the final score. The features are new
            arrays, which you may keep.
        simulations: How many lines to try for each move, from 1 to a million.

    Raises:
        SetupError: ``simulations`` is out of range.
        BackendError: The Rust extension is missing.
    """

    __module__ = "nova_luna.bots"

    evaluate: Callable[[Features], tuple[Any, Any]]
    simulations: int = field(default=64, kw_only=True)

    def __post_init__(self) -> None:
        if not callable(self.evaluate):
            raise checks.wrong_type("evaluate", "a callable", self.evaluate)
        simulations = checks.in_range("simulations", self.simulations, 1, MAX_SIMULATIONS)
        object.__setattr__(self, "simulations", simulations)
        backends.rust()

    @property
    def __name__(self) -> str:
        return f"mcts({agents.name_of(self.evaluate)}, simulations={self.simulations})"

    def run(self, batch: "Batch", seeds: "ArrayLike", *, explore: bool = False) -> MCTSResult:
        """Search every row of a batch, without changing it.

        A row's result depends only on its position, its seed and the evaluator.

        Args:
            batch: The games. Its rows times ``simulations`` may be at most ten million.
            seeds: An integer for each row, from 0 to 2**64 - 1.
            explore: Whether to sample each move, for self-play, instead of playing the best one.

        Raises:
            SetupError: The request is over the limit, or there is not one valid seed for each row.
                It is also raised if the evaluator returns an array of the wrong shape, a number
                that is not finite, or a chance outside 0 to 1.
        """
        size = len(checks.instance("batch", batch, Batch))
        if size * self.simulations > MAX_TOTAL_SIMULATIONS:
            raise SetupError(
                f"{size:,} rows with {self.simulations:,} simulations each are over the limit of "
                f"{MAX_TOTAL_SIMULATIONS:,} simulations; search fewer rows at a time"
            )
        listed = arrays.in_range("seeds", "a seed", seeds, checks.MAX_SEED, size)
        return self._run(batch, listed, checks.flag("explore", explore), MAX_LEAVES)

    def _actions(self, batch: Batch, seeds: NDArray[np.uint64]) -> ArrayLike:
        size = min(MAX_LEAVES, BOT_TOTAL_SIMULATIONS // self.simulations)
        return self._run(batch, seeds.tolist(), explore=False, size=size).action

    def _run(self, batch: Batch, seeds: list[int], explore: bool, size: int) -> MCTSResult:
        """Search any number of rows, `size` at a time."""
        if len(batch) <= size:
            return self._search(batch, seeds, explore)
        rows, results = np.arange(len(batch)), []
        for first in range(0, len(batch), size):
            part = slice(first, first + size)
            results.append(self._search(batch.take(rows[part]), seeds[part], explore))
        return MCTSResult(*map(np.concatenate, zip(*results, strict=True)))

    def _search(self, batch: Batch, seeds: list[int], explore: bool) -> MCTSResult:
        with batch._lock:
            trees = backends.rust().Mcts(batch._rust_engine(), seeds, self.simulations, explore)
        players = batch._setup.num_players
        width = len(state_features(players, version=2))
        # The first round evaluates the roots.
        for _ in range(1 + self.simulations):
            cancellation.check()
            leaves, moves = trees.descend()
            if leaves:
                features = Features._empty(leaves, width, moves)
                trees.features(*features)
                trees.back_up(*_checked(self.evaluate(features), leaves, moves, players))
        result = MCTSResult(
            np.empty(len(batch), np.int64),
            np.empty(trees.num_root_moves(), np.float32),
            np.empty((len(batch), players), np.float32),
        )
        trees.results(*result)
        return result


def _checked(
    answer: Any, leaves: int, moves: int, players: int
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Check the evaluator's answer, and convert it to the arrays that the trees take."""
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise checks.wrong_type("the result of evaluate", "a pair (logits, values)", answer)
    logits = _numbers("logits", answer[0], (moves,), "one for each row of features.moves")
    values = _numbers("values", answer[1], (leaves, players), "one for each position and player")
    if players > 1 and (outside := abs(values - 0.5) > 0.5 + TOLERANCE).any():
        raise SetupError(
            f"the values from evaluate must be chances to win, from 0 to 1, "
            f"but one is {values[outside][0]:g}"
        )
    return logits, values


def _numbers(name: str, given: Any, shape: tuple[int, ...], meaning: str) -> NDArray[np.float32]:
    try:
        array: NDArray[np.float32] = np.require(np.asarray(given), np.float32, ["C", "A"])
    except (TypeError, ValueError) as error:
        raise TypeError(f"the {name} from evaluate must be an array of numbers: {error}") from None
    if array.shape != shape:
        raise SetupError(
            f"the {name} from evaluate must have the shape {shape}, {meaning}, not {array.shape}"
        )
    if not (is_finite := np.isfinite(array)).all():
        found = "NaN" if np.isnan(array[~is_finite][0]) else "infinite"
        raise SetupError(f"the {name} from evaluate must be finite, but one is {found}")
    return array
