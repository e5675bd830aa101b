"""The built-in bots, by their names, on the protocol."""

from typing import NamedTuple, TypeAlias

from nova_luna._engine import rng
from nova_luna._engine.protocol import GREEDY_BOT, RANDOM_BOT, Engine
from nova_luna._engine.search import OVER, analyze
from nova_luna._values.deck import Deck
from nova_luna._values.errors import IllegalMoveError
from nova_luna._values.moves import Move, move_of

#: A built-in bot with its defaults, or the iterations of a search.
Mover: TypeAlias = str | int


class Mixture(NamedTuple):
    """A level leaves every move to one of two neighboring bots, which makes even steps."""

    weaker: Mover
    stronger: Mover
    #: The stronger one's share of the moves.
    percent: int

    def pick(self, bits: int) -> Mover:
        # The bot gets these bits too, and its move must not go with the pick.
        return self.stronger if rng.below(rng.output(bits, 0), 100) < self.percent else self.weaker


#: benchmarks/levels.py measures the steps, for docs/bots.md. Run it after any change to the search.
_MIXTURES = [
    Mixture("random", "greedy", 50),
    Mixture("random", "greedy", 73),
    Mixture("random", "greedy", 100),
    Mixture("greedy", 1, 23),
    Mixture("greedy", 1, 44),
    Mixture("greedy", 1, 65),
    Mixture("greedy", 1, 84),
    Mixture("greedy", 1, 100),
    Mixture(1, 20, 100),
    Mixture(20, "search", 100),
]
LEVELS = {f"level-{level}": mixture for level, mixture in enumerate(_MIXTURES, 1)}
#: The bots that both engines can play without Python's help, and the numbers they know them by.
KINDS = {"random": RANDOM_BOT, "greedy": GREEDY_BOT}
NAMES = (*KINDS, "search", *LEVELS)
#: The names, as a message lists them.
LISTED = f"{', '.join(KINDS)}, search, level-1 to level-{len(LEVELS)}"


def searches(name: str) -> bool:
    """Whether a bot needs the extension."""
    return (LEVELS[name].stronger if name in LEVELS else name) not in KINDS


def choose(name: str, engine: Engine, deck: Deck, bits: int) -> Move:
    """The move of a bot with its defaults."""
    player = LEVELS[name].pick(bits) if name in LEVELS else name
    if isinstance(player, int):
        return analyze(engine, deck, bits, iterations=player)[0][0]
    if player not in KINDS:
        return analyze(engine, deck, bits)[0][0]
    packed = engine.choose(KINDS[player], bits)
    if packed is None:
        raise IllegalMoveError(OVER)
    return move_of(packed)
