"""An unofficial rules library for the board game Nova Luna, with a Rust core."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from nova_luna._engine.backends import BACKEND
from nova_luna._game.display import Display, Player
from nova_luna._game.game import Game, perft
from nova_luna._game.position import Position
from nova_luna._values.deck import STANDARD_DECK, Deck
from nova_luna._values.errors import (
    BackendError,
    FormatError,
    IllegalMoveError,
    NovaLunaError,
    SetupError,
)
from nova_luna._values.moves import END_PHASE, REFILL, Move, Place, SpecialMove, parse_move
from nova_luna._values.reports import Ending, Event, Rating, TaskStatus
from nova_luna._values.tiles import Color, Task, Tile

__version__ = "0.3.0"

__all__ = [
    "BACKEND",
    "END_PHASE",
    "REFILL",
    "STANDARD_DECK",
    "Arrangement",
    "BackendError",
    "Batch",
    "Color",
    "Deck",
    "Display",
    "Ending",
    "Event",
    "Features",
    "FormatError",
    "Game",
    "IllegalMoveError",
    "MatchResult",
    "Move",
    "NovaLunaError",
    "Place",
    "Player",
    "Position",
    "Rating",
    "Results",
    "Review",
    "ReviewedMove",
    "SetupError",
    "SpecialMove",
    "Task",
    "TaskStatus",
    "Tile",
    "arrange",
    "bots",
    "encoding",
    "match",
    "parse_move",
    "perft",
    "review",
    "simulate",
]

# These names are imported on first use. Most of them need numpy, which is slower to import than
# the whole of this package.
_LAZY = {
    "Arrangement": "_analysis.arrange",
    "Batch": "_batch",
    "Features": "encoding",
    "MatchResult": "_runs.standings",
    "Results": "_runs.results",
    "Review": "_analysis.review",
    "ReviewedMove": "_analysis.review",
    "arrange": "_analysis.arrange",
    "bots": "bots",
    "encoding": "encoding",
    "envs": "envs",
    "match": "_runs.match",
    "review": "_analysis.review",
    "simulate": "_runs.simulate",
}


def _load_lazily(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'nova_luna' has no attribute {name!r}")
    module = _import_module(f"nova_luna.{_LAZY[name]}")
    globals()[name] = module if name == _LAZY[name] else getattr(module, name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


if TYPE_CHECKING:
    from nova_luna import bots, encoding
    from nova_luna import envs as envs
    from nova_luna._analysis.arrange import Arrangement, arrange
    from nova_luna._analysis.review import Review, ReviewedMove, review
    from nova_luna._batch import Batch
    from nova_luna._runs.match import match
    from nova_luna._runs.results import Results
    from nova_luna._runs.simulate import simulate
    from nova_luna._runs.standings import MatchResult
    from nova_luna.encoding import Features
else:
    # Hidden from type checkers, which would otherwise accept any misspelled name.
    __getattr__ = _load_lazily

del TYPE_CHECKING
