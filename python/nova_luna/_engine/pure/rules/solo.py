"""The phases and the score of a solo game."""

from typing import NamedTuple

from nova_luna._values.limits import SLOTS

SOLO_DISCS = 21
#: The number of discs to place in phase 1.
PHASE_DISCS = 8
#: The penalty for each disc that was not placed.
PENALTY = 10


class Solo(NamedTuple):
    """The immutable scoring state of a solo game."""

    #: The total cost of the tiles in the display.
    cost: int = 0
    #: The score of phase 1, once that phase has ended.
    note: int | None = None

    def may_end_phase(self, discs_left: int) -> bool:
        return self.note is None and SOLO_DISCS - discs_left >= PHASE_DISCS

    def end_phase(self, discs_left: int) -> "Solo":
        short = max(0, PHASE_DISCS - (SOLO_DISCS - discs_left))
        return Solo(self.cost, self.cost + PENALTY * short)

    def highest_note(self) -> int:
        """Return the highest possible phase 1 score for these tiles."""
        return self.cost + PENALTY * PHASE_DISCS

    def score(self, discs_left: int) -> int | None:
        return None if self.note is None else self.note + self.cost + PENALTY * discs_left


def worst_score(ascending_costs: list[int]) -> int:
    """Return the score for taking the most expensive tiles in both phases and placing no discs."""
    note = Solo(sum(ascending_costs[-(SLOTS - 1) :])).highest_note()
    return Solo(sum(ascending_costs[-2 * (SLOTS - 1) :]), note).score(SOLO_DISCS) or note
