"""Positions and moves as numbers, for machine learning. :doc:`/learning` documents the layout.

Every function depends only on the position, never reveals the pile, and agrees with
:class:`~nova_luna.Batch`.
"""

from __future__ import annotations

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
from nova_luna._values.limits import MAX_PLAYERS, MAX_TILES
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
    "state_features",
]

VERSION: Final = 1
STATE_FEATURES: Final[tuple[str, ...]] = shapes.STATE_FEATURES
MOVE_FEATURES: Final[tuple[str, ...]] = shapes.MOVE_FEATURES


class Features(NamedTuple):
    """Numbers that a small network can learn from, for some games and all their legal actions.

    They describe a game from the view of the player to move. They lie between 0 and 4, and never
    identify a tile, a color or a coordinate.

    >>> states, moves, row, action = nl.Batch(2, seed=0).features()
    >>> row.tolist(), action.tolist()
    ([0, 0, 0, 1, 1, 1], [0, 136, 272, 0, 136, 272])

    Attributes:
        states: A ``float32`` row for each game, with the columns that
            :func:`~nova_luna.encoding.state_features` names.
        moves: A ``float32`` row for each legal action, by game and then by action, with the columns
            of :data:`~nova_luna.encoding.MOVE_FEATURES`. A finished game has none.
        row: The game that each row of ``moves`` belongs to.
        action: The action that each row of ``moves`` describes.
    """

    states: NDArray[np.float32]
    moves: NDArray[np.float32]
    row: NDArray[np.int64]
    action: NDArray[np.int64]

    @property
    def starts(self) -> NDArray[np.int64]:
        """Where each game's moves begin.

        Game *i* has ``moves[starts[i]:starts[i + 1]]``.

        >>> nl.Batch(2, seed=0).features().starts.tolist()
        [0, 3, 6]
        """
        starts = np.searchsorted(self.row, np.arange(len(self.states) + 1))
        return starts.astype(np.int64, copy=False)

    @staticmethod
    def _empty(games: int, width: int, moves: int) -> Features:
        return Features(
            np.empty((games, width), np.float32),
            np.empty((moves, len(MOVE_FEATURES)), np.float32),
            np.empty(moves, np.int64),
            np.empty(moves, np.int64),
        )

    @staticmethod
    def _of(engine: BatchEngine, num_players: int, version: int) -> Features:
        width = len(state_features(num_players, version=version))
        found = Features._empty(len(engine), len(STATE_FEATURES), engine.num_legal_moves())
        engine.features(*found)
        if version == 2:
            found = found._replace(states=np.empty((len(engine), width), np.float32))
            engine.states_v2(found.states)
        return found

    def __reduce__(self) -> Recipe:
        return fields_recipe(self)


def encode(game: Game | Position, move: Move | str) -> int:
    """Return the action for a legal move. Actions increase in the order of ``legal_moves()``.

    >>> nl.encoding.encode(nl.Game(seed=7), "5@0,0")
    136

    Raises:
        IllegalMoveError: The move is illegal.
        FormatError: The text is not valid move notation.
    """
    view, move = visible.checked(game), as_move(move)
    engine = view._engine.copy()
    view._require_legal(move, engine)
    action = engine.encode(move._packed)
    assert action is not None
    return action


def decode(game: Game | Position, action: SupportsIndex) -> Move:
    """Return the move for a legal action.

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
    """Return which actions are legal.

    >>> nl.encoding.action_mask(nl.Game()).nonzero()[0].tolist()
    [0, 136, 272]
    """
    view = visible.checked(game)
    mask = np.empty(shapes.num_actions(len(view._setup.deck)), np.bool_)
    view._engine.action_mask(mask)
    return mask


def action_gains(game: Game | Position) -> NDArray[np.int8]:
    """Return how many tasks each action would complete, up to 127, or 0 if it is illegal.

    This includes the tasks of older tiles, which are hard to work out from an observation.

    >>> game = nl.Game(num_players=1, pile=[14, 18])
    >>> game.play("14@0,0")
    >>> nl.encoding.action_gains(game)[:5].tolist()
    [1, 1, 1, 1, 0]
    """
    view = visible.checked(game)
    gains = np.empty(shapes.num_actions(len(view._setup.deck)), np.int8)
    view._engine.action_gains(gains)
    return gains


def features(game: Game | Position, version: int = 1) -> Features:
    """Return the features of one game, as :meth:`Batch.features <nova_luna.Batch.features>` would.

    >>> moves = nl.encoding.features(nl.Game(pile=[17, 1, 34])).moves
    >>> (7 * moves[:, nl.encoding.MOVE_FEATURES.index("cost")]).round().tolist()
    [7.0, 1.0, 7.0]

    Raises:
        SetupError: ``version`` is not 1 or 2.
    """
    view = visible.checked(game)
    return Features._of(view._setup.rules.Batch([view._engine], 0), view.num_players, version)


def state_features(num_players: int, version: int = 1) -> tuple[str, ...]:
    """Return the names of the columns of :attr:`Features.states <nova_luna.Features.states>`.

    >>> names = nl.encoding.state_features(2, version=2)
    >>> len(names), names[16], names[-1]
    (163, 'wheel_0_cost', 'player_1_wheel_10_last_disc')

    Raises:
        SetupError: ``num_players`` is not from 1 to 4, or ``version`` is not 1 or 2.
    """
    num_players = checks.in_range("num_players", num_players, 1, MAX_PLAYERS)
    return shapes.state_features(num_players, checks.in_range("version", version, 1, 2))


def observe(game: Game | Position, player: SupportsIndex) -> NDArray[np.int8]:
    """Return the whole position as one player sees it, in a flat array.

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
    """Split an observation, or a batch of them, into views of its parts.

    >>> parts = nl.encoding.split(nl.encoding.observe(nl.Game(), 0))
    >>> {name: part.shape for name, part in parts.items()}
    {'table': (9,), 'players': (4, 3), 'offer': (3, 17), 'tiles': (68, 4), 'cells': (136, 10)}

    Raises:
        SetupError: The last axis does not have the length of an observation.
    """
    *batch, size = checks.instance("observations", observations, np.ndarray).shape or (0,)
    if size not in _DECK_SIZES:
        raise SetupError(
            f"the last axis has length {size}, which is not the length of an observation"
        )
    parts, start = {}, 0
    for name, shape in shapes.observation_parts(_DECK_SIZES[size]).items():
        end = start + int(np.prod(shape))
        parts[name], start = observations[..., start:end].reshape(*batch, *shape), end
    return parts


_DECK_SIZES = {shapes.observation_size(tiles): tiles for tiles in range(1, MAX_TILES + 1)}
