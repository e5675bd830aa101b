"""The shapes of the arrays that engines fill."""

import math
from collections.abc import Iterable
from functools import cache

from nova_luna._engine.protocol import Columns
from nova_luna._values.limits import MAX_PLAYERS, MAX_TASKS, SLOTS

#: The columns with a row for each game, with their dtypes and their further axes. A missing
#: winner, score or owner is -1.
COLUMNS = {
    "current_player": ("int16", ()),
    "is_over": ("int16", ()),
    "winner": ("int16", ()),
    "score": ("int16", ()),
    "pile_size": ("int16", ()),
    "num_moves": ("int16", ()),
    "discs_left": ("int16", ("seat",)),
    "time": ("int16", ("seat",)),
    "ranking": ("int16", ("seat",)),
    "key": ("uint64", ()),
    "owner": ("int8", ("tile",)),
    "completed": ("bool", ("tile", "task")),
}
#: The columns with a row for each move, and their dtypes. A missing tile is 0.
MOVE_COLUMNS = {
    "player": "int8",
    "kind": "int8",
    "tile": "int16",
    "x": "int8",
    "y": "int8",
    "discs_placed": "int8",
    "offer_0": "int16",
    "offer_1": "int16",
    "offer_2": "int16",
}
#: The move columns that identify a move. An engine fills these, or all of them and `completed`.
NOTATION_COLUMNS = ("kind", "tile", "x", "y")

#: The columns of the features. docs/features.md says what each one counts.
STATE_FEATURES = (
    *("rivals", "wheel", "pile", "head_start"),
    *("discs_left", "free_cells", "missing_1", "missing_2", "missing_more"),
    *("rival_time", "rival_discs_left", "rival_missing_1", "rival_missing_2", "rival_missing_more"),
    *("second_phase", "points"),
)
MOVE_FEATURES = (
    *("refill", "end_phase"),
    *("cost", "skipped", "moves_again", "wanted", "wanted_by_rivals", "wanted_on_wheel"),
    *("neighbors", "opened", "support", "chain", "completes", "last_disc"),
    *("own_dots", "own_missing_1", "own_missing_2", "own_missing_more", "own_colors"),
    *("older_dots", "primed", "waiting", "crowded", "blocked"),
)
#: The columns that version 2 has for each player.
PLAYER_FEATURES = (
    *("discs_left", "time", "free_cells", "two_colors", "three_colors"),
    *("best_support", "support_2", "support_3", "support_4"),
    *("open_1", "open_2", "open_3", "open_4", "growing_1", "growing_2", "growing_3"),
    *("supplied_1", "supplied_2", "supplied_3", "one_color"),
    *("demand_1", "demand_2", "demand_dots", "demand_on_wheel"),
)
#: The columns that version 2 has for each player and each tile on the wheel.
FIT_FEATURES = ("completes", "dots", "prospects", "last_disc")
#: The most tiles on the wheel.
WHEEL_TILES = SLOTS - 1


@cache
def state_features(num_players: int, version: int) -> tuple[str, ...]:
    def for_each_tile(names: tuple[str, ...]) -> list[str]:
        return [f"wheel_{tile}_{name}" for tile in range(WHEEL_TILES) for name in names]

    if version == 1:
        return STATE_FEATURES
    block = [*PLAYER_FEATURES, *for_each_tile(FIT_FEATURES)]
    players = [f"player_{player}_{name}" for player in range(num_players) for name in block]
    return (*STATE_FEATURES, *for_each_tile(("cost",)), *players)


def empty_columns(names: Iterable[str], rows: int, num_players: int, deck_size: int) -> Columns:
    import numpy as np

    sizes = {"seat": num_players, "tile": deck_size, "task": MAX_TASKS}
    return {
        name: np.empty((rows, *(sizes[axis] for axis in COLUMNS[name][1])), COLUMNS[name][0])
        for name in names
        if name in COLUMNS
    }


def empty_moves(names: Iterable[str], rows: int) -> Columns:
    import numpy as np

    return {name: np.empty(rows, MOVE_COLUMNS[name]) for name in names if name in MOVE_COLUMNS}


def max_cells(deck_size: int) -> int:
    """Return the most free cells that a display can have while a tile is left to take."""
    return 2 * deck_size


@cache
def num_actions(deck_size: int) -> int:
    return 3 * max_cells(deck_size) + 2


def observation_parts(deck_size: int) -> dict[str, tuple[int, ...]]:
    """Return the shapes of the parts of an observation, in order."""
    return {
        "table": (9,),
        "players": (MAX_PLAYERS, 3),
        "offer": (3, 17),
        "tiles": (deck_size, 4),
        "cells": (max_cells(deck_size), 10),
    }


@cache
def observation_size(deck_size: int) -> int:
    return sum(map(math.prod, observation_parts(deck_size).values()))
