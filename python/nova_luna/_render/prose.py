"""Endings and chances in plain words for a player."""

from nova_luna._engine.protocol import FEWEST_DISCS, LAST_DISC, OUT_OF_TILES, TIE_BREAK

#: Why a game ended, by the protocol's number for its ending.
REASONS = {
    LAST_DISC: "The last disc is placed",
    FEWEST_DISCS: "Out of tiles: the fewest discs left win",
    TIE_BREAK: "Out of tiles, and tied on discs: the next to move wins",
    OUT_OF_TILES: "Out of tiles",
}


def chance(value: float) -> str:
    """Only a proof gives 0 or 1, so rounding must not make an estimate look like one."""
    return f"{value if value in (0, 1) else min(max(value, 0.01), 0.99):.0%}"
