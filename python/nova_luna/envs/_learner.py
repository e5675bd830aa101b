"""Converts env pickles of format version 1. They name this module, so it must not move."""

from typing import Any

import numpy as np

from nova_luna import Game


class Learner:
    """A placeholder for the settings of a Gymnasium env in a version 1 pickle."""


def upgraded(old: dict[str, Any]) -> dict[str, Any]:
    """Convert an env's attributes in a version 1 pickle to the current form of its state."""
    rest = dict(old)
    state = {
        # Any wrappers in the same pickle have spaces and buffers with this dtype.
        "dtype": "int8",
        "render_mode": rest.pop("render_mode"),
        "random_states": rest.pop("_random_states", {}),
        "attributes": rest,
    }
    if "_setup" in rest:
        return state | {"setup": Game(len(rest["possible_agents"]), **rest.pop("_setup"))}
    learner = rest.pop("_learner")
    state["setup"] = learner.model
    if "_batch" in rest:
        size = rest["num_envs"]
        del rest["autoreset_mode"]
        kept = "batch", "max_steps", "next_seeds", "seats", "steps", "ended", "ended_in_reset"
        return state | {
            **{key: rest.pop(f"_{key}") for key in (*kept, "has_start")},
            "fixed_seats": np.full(size, -1 if learner.seat is None else learner.seat),
            "bots": [learner.opponent],
            "opponents": np.zeros(size, np.int64),
            "next_opponents": np.zeros(size, np.int64),
        }
    for index, space in enumerate([rest.pop("observation_space"), rest.pop("action_space")]):
        if space._np_random is not None:
            state["random_states"][index] = space.np_random.bit_generator.state
    return state | {
        "seed": rest.pop("_seed"),
        "was_reset": rest.pop("_was_reset", True),
        "ended": not rest.pop("_ended_in_reset", False) and rest["game"].is_over,
        "seat": rest.pop("seat"),
        "fixed_seat": learner.seat,
        "opponent": learner.opponent,
        "next_opponent": learner.opponent,
    }
