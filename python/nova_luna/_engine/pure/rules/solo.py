"""The phases and the score of a solo game."""

from typing import NamedTuple

from nova_luna._values.limits import SLOTS

SOLO_DISCS = 21
#: The discs that phase 1 asks for.
PHASE_DISCS = 8
#: The points for each disc that is short.
PENALTY = 10


class Solo(NamedTuple):
    """It never changes: ending the phase gives a new one."""

    #: The total cost of the tiles in the display.
    cost: int = 0
    #: What phase 1 scored, once it has ended.
    note: int | None = None

    def may_end_phase(self, discs_left: int) -> bool:
        return self.note is None and SOLO_DISCS - discs_left >= PHASE_DISCS

    def end_phase(self, discs_left: int) -> "Solo":
        short = max(0, PHASE_DISCS - (SOLO_DISCS - discs_left))
        return Solo(self.cost, self.cost + PENALTY * short)

    def highest_note(self) -> int:
        """The most that phase 1 can have scored with these tiles."""
        return self.cost + PENALTY * PHASE_DISCS

    def score(self, discs_left: int) -> int | None:
        return None if self.note is None else self.note + self.cost + PENALTY * discs_left


def worst_score(ascending_costs: list[int]) -> int:
    """The score for taking the dearest tiles in both phases, and placing no disc."""
    note = Solo(sum(ascending_costs[-(SLOTS - 1) :])).highest_note()
    return Solo(sum(ascending_costs[-2 * (SLOTS - 1) :]), note).score(SOLO_DISCS) or note
