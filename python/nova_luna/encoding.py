"""Positions and moves as numbers, for learners. :doc:`/learning` documents the layout.

Every function depends on the position alone, never shows the pile, and agrees with
:class:`~nova_luna.Batch`.
"""

from typing import Final, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from nova_luna._arrays import Scalar
from nova_luna._engine import shapes
from nova_luna._engine.protocol import BatchEngine
from nova_luna._game import visible
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._pickles import Recipe, fields_recipe
from nova_luna._values import checks
from nova_luna._values.errors import IllegalMoveError, SetupError
from nova_luna._values.limits import MAX_TILES
from nova_luna._values.moves import Move, as_move, move_of

__all__ = [
    "MOVE_FEATURES",
    "STATE_FEATURES",
    "VERSION",
    "action_gains",
    "action_mask",
    "decode",
    "encode",
    "features",
    "observe",
    "split",
]

VERSION: Final = 1
STATE_FEATURES: Final[tuple[str, ...]] = shapes.STATE_FEATURES
MOVE_FEATURES: Final[tuple[str, ...]] = shapes.MOVE_FEATURES


class Features(NamedTuple):
    """Numbers that a small network can learn from, for some games and all their legal actions.

    They are the mover's view, lie between 0 and 4, and name no tile, color or coordinate.

    >>> states, moves, row, action = nl.Batch(2, seed=0).features()
    >>> row.tolist(), action.tolist()
    ([0, 0, 0, 1, 1, 1], [0, 136, 272, 0, 136, 272])

    Attributes:
        states: A ``float32`` row for each game, with the columns of
            :data:`~nova_luna.encoding.STATE_FEATURES`.
        moves: A ``float32`` row for each legal action, by game and then by action, with the columns
            of :data:`~nova_luna.encoding.MOVE_FEATURES`. A finished game has none.
        row: The game that each row of ``moves`` belongs to.
        action: The action that each row of ``moves`` describes.
    """

    states: NDArray[np.float32]
    moves: NDArray[np.float32]
    row: NDArray[np.int64]
    action: NDArray[np.int64]

    @staticmethod
    def _of(engine: BatchEngine) -> "Features":
        count = engine.num_legal_moves()
        found = Features(
            np.empty((len(engine), len(STATE_FEATURES)), np.float32),
            np.empty((count, len(MOVE_FEATURES)), np.float32),
            np.empty(count, np.int64),
            np.empty(count, np.int64),
        )
        engine.features(*found)
        return found

    def __reduce__(self) -> Recipe:
        return fields_recipe(self)


Features.__module__ = "nova_luna"


def encode(game: Game | Position, move: Move | str) -> int:
    """The action of a legal move. Actions ascend in the order of ``legal_moves()``.

    >>> nl.encoding.encode(nl.Game(seed=7), "5@0,0")
    136

    Raises:
        IllegalMoveError: The rules refuse the move.
        FormatError: The text is no move at all.
    """
    view, move = visible.checked(game), as_move(move)
    engine = view._engine.copy()
    view._require_legal(move, engine)
    action = engine.encode(move._packed)
    assert action is not None
    return action


def decode(game: Game | Position, action: SupportsIndex) -> Move:
    """The move of a legal action.

    >>> nl.encoding.decode(nl.Game(seed=7), 136)
    Place(5, 0, 0)

    Raises:
        IllegalMoveError: The action is not in the mask.
    """
    view, action = visible.checked(game), checks.integer("action", action)
    count = shapes.num_actions(len(view._setup.deck))
    packed = view._engine.decode(action) if 0 <= action < count else None
    if packed is None:
        reason = "the game is over" if view.is_over else "it is not in the action mask"
        raise IllegalMoveError(f"action {checks.shown(action)} is illegal: {reason}")
    return move_of(packed)


def action_mask(game: Game | Position) -> NDArray[np.bool_]:
    """Which actions are legal.

    >>> nl.encoding.action_mask(nl.Game()).nonzero()[0].tolist()
    [0, 136, 272]
    """
    view = visible.checked(game)
    mask = np.empty(shapes.num_actions(len(view._setup.deck)), np.bool_)
    view._engine.action_mask(mask)
    return mask


def action_gains(game: Game | Position) -> NDArray[np.int8]:
    """How many tasks each action would complete, up to 127. An illegal action has 0.

    An observation does not spell out what a placement does for older tiles. This does.

    >>> game = nl.Game(num_players=1, pile=[14, 18])
    >>> game.play("14@0,0")
    >>> nl.encoding.action_gains(game)[:5].tolist()
    [1, 1, 1, 1, 0]
    """
    view = visible.checked(game)
    gains = np.empty(shapes.num_actions(len(view._setup.deck)), np.int8)
    view._engine.action_gains(gains)
    return gains


def features(game: Game | Position) -> Features:
    """The features of one game, as those of a batch of one.

    >>> moves = nl.encoding.features(nl.Game(pile=[17, 1, 34])).moves
    >>> (7 * moves[:, nl.encoding.MOVE_FEATURES.index("cost")]).round().tolist()
    [7.0, 1.0, 7.0]
    """
    view = visible.checked(game)
    return Features._of(view._setup.rules.Batch([view._engine], 0))


def observe(game: Game | Position, player: SupportsIndex) -> NDArray[np.int8]:
    """The position as one player sees it, in a flat array that loses nothing.

    >>> nl.encoding.observe(nl.Game(), 0).shape
    (1704,)

    Raises:
        SetupError: There is no such player.
    """
    view = visible.checked(game)
    observation = np.empty(shapes.observation_size(len(view._setup.deck)), np.int8)
    view._engine.observe(
        checks.in_range("player", player, 0, view._setup.num_players - 1), observation
    )
    return observation


def split(observations: NDArray[Scalar]) -> dict[str, NDArray[Scalar]]:
    """Views of the parts of an observation, or of a batch of them.

    >>> parts = nl.encoding.split(nl.encoding.observe(nl.Game(), 0))
    >>> {name: part.shape for name, part in parts.items()}
    {'table': (9,), 'players': (4, 3), 'offer': (3, 17), 'tiles': (68, 4), 'cells': (136, 10)}

    Raises:
        SetupError: The last axis has a length that no deck gives.
    """
    *batch, size = checks.instance("observations", observations, np.ndarray).shape or (0,)
    if size not in _DECK_SIZES:
        raise SetupError(f"no deck has observations of length {size}")
    parts, start = {}, 0
    for name, shape in shapes.observation_parts(_DECK_SIZES[size]).items():
        end = start + int(np.prod(shape))
        parts[name], start = observations[..., start:end].reshape(*batch, *shape), end
    return parts


_DECK_SIZES = {shapes.observation_size(tiles): tiles for tiles in range(1, MAX_TILES + 1)}
