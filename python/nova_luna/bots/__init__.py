"""The built-in bots.

A bot is any callable ``(game, rng)`` that returns a move or its text. Wherever one is asked for,
the names ``"random"``, ``"greedy"`` and ``"search"`` stand for these classes with their defaults,
and ``"level-3"`` for ``Level(3)``.

``Random``, ``Greedy`` and levels 1 to 3 choose the same moves in every release.
"""

from nova_luna._game.game import Bot
from nova_luna.bots._batched import Batched
from nova_luna.bots._names import get
from nova_luna.bots._program import Program
from nova_luna.bots._search import Search
from nova_luna.bots._simple import Greedy, Level, Random

__all__ = ["Batched", "Bot", "Greedy", "Level", "Program", "Random", "Search", "get"]
