"""The built-in bots.

A bot is any callable ``(game, rng)`` that returns a move or its text. Wherever one is asked for,
the names ``"random"``, ``"greedy"`` and ``"search"`` stand for these classes with their defaults,
and ``"level-3"`` for ``Level(3)``.

``Random``, ``Greedy`` and levels 1 to 3 choose the same moves in every release.
"""

from typing import TYPE_CHECKING

from nova_luna._game.game import Bot
from nova_luna.bots._batched import Batched
from nova_luna.bots._names import get
from nova_luna.bots._program import Program
from nova_luna.bots._search import Search
from nova_luna.bots._simple import Greedy, Level, Random

__all__ = [
    "MCTS",
    "Batched",
    "Bot",
    "Greedy",
    "Level",
    "MCTSResult",
    "Program",
    "Random",
    "Search",
    "get",
]

if TYPE_CHECKING:
    from nova_luna.bots._mcts import MCTS, MCTSResult
else:
    # These two are imported on first use, so that the other bots load without numpy.
    def __getattr__(name: str) -> object:
        if name not in ("MCTS", "MCTSResult"):
            raise AttributeError(f"module 'nova_luna.bots' has no attribute {name!r}")
        from nova_luna.bots import _mcts

        return getattr(_mcts, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


del TYPE_CHECKING
