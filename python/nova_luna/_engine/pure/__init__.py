"""The pure-Python twin of the Rust core. Each module mirrors the Rust file of the same name.

`engine` and `columns` mirror the bindings: they implement the protocol with those rules.
"""

from nova_luna._engine.pure.batch import Batch
from nova_luna._engine.pure.columns import endings
from nova_luna._engine.pure.engine import Engine as Game
from nova_luna._engine.pure.rules.deck import Deck
from nova_luna._engine.pure.rules.setup import starting_discs
from nova_luna._engine.pure.rules.solo import PHASE_DISCS
from nova_luna._engine.pure.rules.status import of as statuses
from nova_luna._engine.pure.rules.summary import summarize
from nova_luna._engine.pure.simulate import simulate

__all__ = [
    "PHASE_DISCS",
    "Batch",
    "Deck",
    "Game",
    "endings",
    "simulate",
    "starting_discs",
    "statuses",
    "summarize",
]
