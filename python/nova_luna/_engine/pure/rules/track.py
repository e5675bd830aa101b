"""The players' times, and whose turn it is."""

from collections.abc import Sequence


class Track:
    """The time track. It is immutable, so copies of a table can share it."""

    __slots__ = ("order", "times")

    def __init__(self, turn_order: Sequence[int], times: list[int]) -> None:
        """Sort the players by time. Players with equal times keep the order given."""
        self.order = sorted(turn_order, key=times.__getitem__)
        self.times = times

    def advance(self, cost: int) -> "Track":
        """Advance the player to move, who goes ahead of anyone already at the new time."""
        times = self.times.copy()
        times[self.order[0]] += cost
        return Track(self.order, times)

    def players_ahead(self, player: int) -> int:
        """Count the players who move before this one."""
        return self.order.index(player)
