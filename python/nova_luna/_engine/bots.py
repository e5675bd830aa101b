"""The names of the built-in bots, and asking an engine for their moves."""

import os

from nova_luna._engine.protocol import Engine, Kind
from nova_luna._engine.search import OVER, unfinished
from nova_luna._values.deck import Deck
from nova_luna._values.errors import IllegalMoveError
from nova_luna._values.moves import Move, move_of

LEVELS = tuple(f"level-{level}" for level in range(1, 11))
#: The bots that both backends play, and which make the same moves in every release.
PLAIN = ("random", "greedy", *LEVELS[:3])
NAMES = ("random", "greedy", "search", *LEVELS)
#: The names, as a message lists them.
LISTED = f"random, greedy, search, {LEVELS[0]} to {LEVELS[-1]}"


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def searches(kind: Kind) -> bool:
    """Whether a bot uses the search or its networks, and so needs the extension."""
    return kind not in PLAIN


def choose(kind: Kind, engine: Engine, deck: Deck, bits: int) -> Move:
    packed = (unfinished(engine, deck) if searches(kind) else engine).choose(kind, bits)
    if packed is None:
        raise IllegalMoveError(OVER)
    return move_of(packed)
