"""The best display of a given set of tiles."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from nova_luna._engine import backends
from nova_luna._game.display import Display
from nova_luna._pickles import Recipe, fields_recipe
from nova_luna._values import checks
from nova_luna._values.deck import Deck
from nova_luna._values.drawn import Drawn
from nova_luna._values.tiles import Tile
from nova_luna._values.words import counted


@dataclass(frozen=True)
class Arrangement(Drawn):
    """The result of :func:`arrange`.

    >>> best = nl.arrange([nl.STANDARD_DECK[1]])
    >>> best.display, best.optimal
    (<Display 1@0,0>, True)
    """

    display: Display
    """The best display found. It contains every tile, with one of them at ``(0, 0)``."""
    optimal: bool
    """Whether the search proved that no display of these tiles completes more tasks."""

    def _repr_svg_(self) -> str:
        from nova_luna._render.pieces import display_svg

        proof = "the most possible" if self.optimal else "the most found"
        tasks = counted(len(self.display.completed()), "task")
        return display_svg(self.display._board(), caption=f"{tasks}, {proof}")

    def __reduce__(self) -> Recipe:
        return fields_recipe(self)


def arrange(
    tiles: Iterable[Tile] | Mapping[int, Tile], *, seconds: float = 5.0, seed: int | None = None
) -> Arrangement:
    """Search for the display of these tiles that completes the most tasks.

    It returns early if it proves a display optimal. It releases the GIL, and Ctrl-C stops it.

    >>> best = nl.arrange(nl.STANDARD_DECK[id] for id in (17, 18, 35, 52))
    >>> len(best.display.completed()), best.optimal
    (3, True)

    Args:
        tiles: From 1 to 128 tiles, or a deck.
        seconds: The time limit.
        seed: The seed for the search's random choices.

    Raises:
        SetupError: There are no tiles or too many, a tile is repeated, or ``seconds`` is not
            positive.
        BackendError: The Rust extension is missing.
    """
    deck, seconds = Deck(tiles), checks.duration("seconds", seconds)
    compiled, seed = backends.compiled(deck, "rust"), checks.seed_or_random(seed)
    placed, optimal = backends.rust().arrange(compiled, seconds, seed)
    return Arrangement(Display({(x, y): deck[id] for id, x, y in placed}), optimal)
