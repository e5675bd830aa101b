"""The built-in bots, by their names, on the protocol."""

from nova_luna._engine.protocol import Engine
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


def searches(name: str) -> bool:
    """Whether a bot uses the search or its networks, and so needs the extension."""
    return name not in PLAIN


def choose(name: str, engine: Engine, deck: Deck, bits: int) -> Move:
    """The move of a bot with its defaults."""
    packed = (unfinished(engine, deck) if searches(name) else engine).choose(name, bits)
    if packed is None:
        raise IllegalMoveError(OVER)
    return move_of(packed)
