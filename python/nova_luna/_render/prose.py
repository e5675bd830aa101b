"""Endings and chances in plain words for a player."""

from nova_luna._engine.protocol import FEWEST_DISCS, LAST_DISC, OUT_OF_TILES, TIE_BREAK

#: Why a game ended, keyed by the number that an engine uses for each ending.
REASONS = {
    LAST_DISC: "The last disc was placed",
    FEWEST_DISCS: "Out of tiles: the player with the fewest discs left wins",
    TIE_BREAK: "Out of tiles and tied on discs: the next player to move wins",
    OUT_OF_TILES: "Out of tiles",
}


def chance(value: float) -> str:
    """Format a chance. 0% and 100% mean a proven result, so estimates never round to them."""
    return f"{value if value in (0, 1) else min(max(value, 0.01), 0.99):.0%}"
