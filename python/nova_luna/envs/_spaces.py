"""The Gymnasium spaces of the encoding."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete, Space

from nova_luna._deck import Deck
from nova_luna._pure.encoding import num_actions, observation_size


def observations(deck: Deck) -> Space[Any]:
    return Box(-127, 127, (observation_size(len(deck)),), np.int8)


def actions(deck: Deck) -> Space[Any]:
    return Discrete(num_actions(len(deck)))
