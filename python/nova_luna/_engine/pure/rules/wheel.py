"""The twelve slots, the moon and the offer."""

from collections.abc import Sequence

from nova_luna._values.limits import SLOTS

OFFER = 3


class Wheel:
    """The wheel. It is immutable, so copies of a table can share it."""

    __slots__ = ("moon", "num_tiles", "offer", "slots")

    def __init__(self, slots: list[int | None], moon: int) -> None:
        self.slots, self.moon = slots, moon
        clockwise = list(filter(None, slots[moon:] + slots[:moon]))
        self.num_tiles = len(clockwise)
        #: The tiles that may be taken, nearest to the moon first.
        self.offer = clockwise[:OFFER]

    def num_gaps(self) -> int:
        """Count the slots that a refill would fill."""
        return SLOTS - 1 - self.num_tiles

    def slot_of(self, tile: int) -> int:
        """Return the slot of a tile that is on the wheel."""
        return self.slots.index(tile)

    def take(self, slot: int) -> "Wheel":
        """Take the tile from one of the offer's slots, and move the moon there."""
        slots = self.slots.copy()
        slots[slot] = None
        return Wheel(slots, slot)

    def refill(self, pile: Sequence[int]) -> "Wheel":
        """Fill the empty slots clockwise from the top of `pile`."""
        slots = self.slots.copy()
        clockwise = [(self.moon + step) % SLOTS for step in range(1, SLOTS)]
        for slot, tile in zip([s for s in clockwise if slots[s] is None], pile, strict=False):
            slots[slot] = tile
        return Wheel(slots, self.moon)
