"""The seeds of episodes. Users rely on the deals that follow a seed, so these never change."""

from hashlib import blake2b
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from nova_luna._engine import rng
from nova_luna._values import checks
from nova_luna._values.errors import SetupError

#: Gymnasium's `np_random_seed`, once the user has set `np_random`.
SET_BY_USER = -1
_EPISODE_STREAM = 0xE915E915E915E915

#: One seed, or one for each row of a batch.
Seed = TypeVar("Seed", int, NDArray[np.uint64])


def checked(seed: object) -> int:
    """A seed for Gymnasium, which has no upper limit: those that it draws itself have 128 bits."""
    number = checks.integer("seed", seed)
    if number < 0:
        raise SetupError(f"seed must be 0 or more, not {checks.shown(number)}")
    return number


def first_seed(seed: int) -> int:
    """The seed of the game that `reset(seed=seed)` deals."""
    if seed <= checks.MAX_SEED:
        return seed
    return int.from_bytes(blake2b(hex(seed).encode(), digest_size=8).digest())


def drawn(generator: np.random.Generator, count: int) -> NDArray[np.uint64]:
    return generator.integers(2**64, size=count, dtype=np.uint64)


def _draw(seed: Any, index: int) -> Any:
    return rng.output(seed ^ _EPISODE_STREAM, index)


def next_seed(seed: Seed) -> Seed:
    """The seed of the episode after the one with this seed."""
    following: Seed = _draw(seed, 0)
    return following


def seat_of(seed: Seed, num_players: int) -> Seed:
    """A seat for the learner in the episode with this seed."""
    # `rng.below` needs 128 bits, which numpy lacks.
    seat: Seed = (_draw(seed, 1) >> 32) * num_players >> 32
    return seat
