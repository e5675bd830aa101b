"""Positions and moves as numbers, for learners. :doc:`/learning` documents the layout.

Every function depends on the position alone, never shows the pile, and agrees with
:class:`~nova_luna.Batch`.
"""

from typing import Final, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from nova_luna._engine import shapes
from nova_luna._game import visible
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._values import checks
from nova_luna._values.errors import IllegalMoveError, SetupError
from nova_luna._values.limits import MAX_TILES
from nova_luna._values.moves import Move, as_move, move_of

__all__ = ["VERSION", "action_gains", "action_mask", "decode", "encode", "observe", "split"]

VERSION: Final = 1


def encode(game: Game | Position, move: Move | str) -> int:
    """The action of a legal move. Actions ascend in the order of ``legal_moves()``.

    >>> nl.encoding.encode(nl.Game(seed=7), "5@0,0")
    136

    Raises:
        IllegalMoveError: The rules refuse the move.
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
    count = shapes.num_actions(len(view.deck))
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
    mask = np.empty(shapes.num_actions(len(view.deck)), np.bool_)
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
    gains = np.empty(shapes.num_actions(len(view.deck)), np.int8)
    view._engine.action_gains(gains)
    return gains


def observe(game: Game | Position, player: SupportsIndex) -> NDArray[np.int8]:
    """The position as one player sees it, in a flat array that loses nothing.

    >>> nl.encoding.observe(nl.Game(), 0).shape
    (1704,)

    Raises:
        SetupError: There is no such player.
    """
    view = visible.checked(game)
    observation = np.empty(shapes.observation_size(len(view.deck)), np.int8)
    view._engine.observe(checks.in_range("player", player, 0, view.num_players - 1), observation)
    return observation


def split(observations: NDArray[np.int8]) -> dict[str, NDArray[np.int8]]:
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
