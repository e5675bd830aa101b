"""Why a game ended."""

from collections.abc import Sequence

from nova_luna._engine.protocol import FEWEST_DISCS, LAST_DISC, OUT_OF_TILES, TIE_BREAK


def of(discs_left: Sequence[int]) -> int:
    """Return the ending of a game that nobody resigned, given each player's discs left."""
    if min(discs_left) == 0:
        return LAST_DISC
    if len(discs_left) == 1:
        return OUT_OF_TILES
    return FEWEST_DISCS if discs_left.count(min(discs_left)) == 1 else TIE_BREAK
