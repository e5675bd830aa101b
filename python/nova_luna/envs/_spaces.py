"""The Gymnasium spaces of the encoding, and what a pickle keeps of them."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete, Space

from nova_luna._engine.shapes import num_actions, observation_size
from nova_luna._values.deck import Deck

_ATTRIBUTES = {
    *("action_space", "action_spaces", "single_action_space", "state_space"),
    *("observation_space", "observation_spaces", "single_observation_space"),
}


def observations(deck: Deck) -> Space[Any]:
    return Box(-127, 127, (observation_size(len(deck)),), np.int8)


def actions(deck: Deck) -> Space[Any]:
    return Discrete(num_actions(len(deck)))


def pickled(env: object, spaces: list[Space[Any]]) -> dict[str, Any]:
    """An env's attributes, with only the random states of its spaces.

    Spaces are built anew, so that a stored pickle does not depend on their insides. One that was
    neither seeded nor sampled has no random state yet, and each of its copies draws its own.
    """
    states = {
        index: space.np_random.bit_generator.state
        for index, space in enumerate(spaces)
        if space._np_random is not None
    }
    kept = {name: value for name, value in vars(env).items() if name not in _ATTRIBUTES}
    return {**kept, "_random_states": states}


def restore(env: object, spaces: list[Space[Any]]) -> None:
    """Moves the random states, which older pickles lack, from an env's attributes to its spaces."""
    for index, state in vars(env).pop("_random_states", {}).items():
        spaces[index].np_random.bit_generator.state = state
