"""The outcome of a match's game, packed into one `int16`.

In solo it is the score. Otherwise the low byte holds the seats from first place to last, two bits
each, and the high byte has a bit for each seat that forfeited. Pickled results store these.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nova_luna._game.referee import Forfeit

NOT_PLAYED = -1


def of_rankings(rankings: NDArray[Any]) -> NDArray[np.int16]:
    """The outcomes of games without forfeits."""
    return np.asarray(sum(seats << 2 * place for place, seats in enumerate(rankings.T)), np.int16)


def of_game(ranking: Sequence[int], forfeits: Sequence[Forfeit]) -> int:
    """Seats that forfeited rank below all others, and the earliest forfeit ranks last."""
    failed = [forfeit.seat for forfeit in reversed(forfeits)]
    places = enumerate([seat for seat in ranking if seat not in failed] + failed)
    return sum(seat << 2 * place for place, seat in places) | sum(256 << seat for seat in failed)


def seat_in_place(outcomes: NDArray[np.int16], place: int) -> NDArray[np.int16]:
    """Place 0 is the winner's."""
    return outcomes >> 2 * place & 3


def has_forfeited(outcomes: NDArray[np.int16], seat: int) -> NDArray[np.int16]:
    return outcomes >> 8 + seat & 1
