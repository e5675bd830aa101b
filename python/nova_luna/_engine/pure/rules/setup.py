"""The number of discs that a game starts with."""

from nova_luna._engine.pure.rules.solo import SOLO_DISCS


def starting_discs(num_players: int, first_game: bool) -> int | None:
    """Return the discs per player, or None for a solo first game, which does not exist."""
    if first_game:
        return {2: 20, 3: 17, 4: 15}.get(num_players)
    return SOLO_DISCS if num_players == 1 else 20
