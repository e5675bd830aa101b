"""The order in which tiles are drawn.

A pile lists every tile in the deck, starting with those already drawn. The table keeps count of the
drawn tiles, so undoing a refill puts its tiles back on top. A pile is replaced instead of modified,
so copies of a game can share it.
"""

from collections.abc import Sequence

from nova_luna._engine import rng


def deal(pile: list[int], drawn: int, top: Sequence[int]) -> list[int]:
    """Move `top` to the top of the undrawn tiles, and keep the others in order."""
    named = set(top)
    return [*pile[:drawn], *top, *(id for id in pile[drawn:] if id not in named)]


def sort(pile: list[int], drawn: int) -> list[int]:
    """Sort the undrawn tiles, which erases their secret order."""
    return pile[:drawn] + sorted(pile[drawn:])


def shuffle(pile: list[int], drawn: int, seed: int) -> list[int]:
    """Shuffle the undrawn tiles."""
    return pile[:drawn] + rng.shuffle(pile[drawn:], seed)
