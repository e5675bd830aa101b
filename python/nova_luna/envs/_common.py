"""The seeds, starting positions and rewards of episodes, shared by all adapters.

Users rely on a seed giving the same deals and seats, so those must never change.
"""

from collections.abc import Mapping
from hashlib import blake2b
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from nova_luna import Game, Position, SetupError
from nova_luna._engine import backends, rng
from nova_luna._game.setup import Setup
from nova_luna._values import checks

#: A solo game's reward is minus its score, divided by this.
SCORE_SCALE = 100
#: The value of Gymnasium's `np_random_seed` after the user has assigned `np_random`.
SET_BY_USER = -1
_EPISODE_STREAM = 0xE915E915E915E915

#: One seed, or one for each row of a batch.
Seed = TypeVar("Seed", int, NDArray[np.uint64])


def missing(*extras: str) -> ImportError:
    # Double quotes work in every shell, including cmd on Windows.
    installs = " or ".join(f'"nova_luna[{extra}]"' for extra in extras)
    return ImportError(f"this needs an optional extra: pip install {installs}")


def checked_seed(seed: object) -> int:
    """Check a Gymnasium seed. There is no upper limit, since Gymnasium's own have 128 bits."""
    number = checks.integer("seed", seed)
    if number < 0:
        raise SetupError(f"seed must be 0 or more, not {checks.shown(number)}")
    return number


def first_seed(seed: int) -> int:
    """Return the seed of the game that `reset(seed=seed)` starts."""
    if seed <= checks.MAX_SEED:
        return seed
    return int.from_bytes(blake2b(hex(seed).encode(), digest_size=8).digest())


def drawn_seeds(generator: np.random.Generator, count: int) -> NDArray[np.uint64]:
    return generator.integers(2**64, size=count, dtype=np.uint64)


def _draw(seed: Any, index: int) -> Any:
    return rng.output(seed ^ _EPISODE_STREAM, index)


def next_seed(seed: Seed) -> Seed:
    """Return the seed of the episode that follows the one with this seed."""
    following: Seed = _draw(seed, 0)
    return following


def drawn_seat(seed: Seed, start: Position | None, num_players: int) -> Seed | int:
    """Choose the learner's seat for the episode with this seed, when no seat is fixed."""
    if start is not None:
        return start.current_player
    # `rng.below` needs 128 bits, which numpy lacks.
    seat: Seed = (_draw(seed, 1) >> 32) * num_players >> 32
    return seat


def start_of(options: Mapping[str, Any] | None, setup: Setup) -> Position | None:
    """Return the position in a reset's options, after checking that it fits the env."""
    given = (options or {}).get("position")
    if given is None:
        return None
    position = checks.instance('options["position"]', given, Position)
    if position.num_players != setup.num_players:
        raise SetupError(
            f"the position has num_players={position.num_players}, "
            f"but the environment has num_players={setup.num_players}"
        )
    if position.deck != setup.deck:
        raise SetupError("the position uses a different deck from the environment")
    if position.is_over:
        raise SetupError("an episode cannot start from a position in which the game is over")
    return position


def new_game(setup: Setup, seed: int = 0, start: Position | None = None) -> Game:
    if start is None:
        return Game._of(setup, setup.deal(seed))
    return Game.from_position(start, seed=seed, backend=setup.backend)


def reward(game: Game, player: int) -> float:
    """Return 0 until the end, and then 1 for a win, -1 for a loss, or the scaled solo score."""
    if game.score is not None:
        return -game.score / SCORE_SCALE
    return 0.0 if game.winner is None else 1.0 if game.winner == player else -1.0


def worst_reward(setup: Setup) -> float:
    """Return a lower bound on the reward that legal play can earn."""
    if setup.num_players > 1:
        return -1.0
    return -backends.compiled(setup.deck, setup.backend).worst_score() / SCORE_SCALE
