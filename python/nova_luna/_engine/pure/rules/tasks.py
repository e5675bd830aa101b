"""Tasks packed into bits, so that one AND checks all three tasks of a tile.

Each task has a 20-bit lane with four bits per color, and n dots set the lowest n of those bits. A
tile's support is packed the same way and repeated in all three lanes. So `dots & ~support` leaves
the missing dots, and a task is completed when its lane is empty.
"""

from collections.abc import Sequence
from functools import cache

LANE = 20
EVERY_LANE = 1 | 1 << LANE | 1 << 2 * LANE
FULL_LANES, CARRIES = 0xFFFF * EVERY_LANE, 0x10000 * EVERY_LANE


@cache
def support(color: int, count: int) -> int:
    """Return the dots that are satisfied by `count` tiles of one color."""
    return (15 if count > 4 else (1 << count) - 1) * EVERY_LANE << 4 * color


def supports(counts: Sequence[int]) -> int:
    """Return the dots that are satisfied by the given number of tiles of each color."""
    return sum(map(support, range(4), counts))


def of_tasks(tasks: Sequence[Sequence[int]]) -> int:
    return sum((supports(task) & 0xFFFF) << LANE * index for index, task in enumerate(tasks))


def num_tasks(dots: int) -> int:
    """Count the lanes that have a dot. Adding 0xFFFF to a lane carries unless the lane is empty."""
    return (dots + FULL_LANES & CARRIES).bit_count()


def has_color(dots: int, color: int) -> bool:
    return dots & support(color, 4) != 0


def has_task(dots: int, index: int) -> bool:
    return dots >> LANE * index & 0xFFFF != 0


def counts(dots: int, task: int) -> list[int]:
    """Count the dots of each color in one task."""
    return [(dots >> LANE * task + 4 * color & 0xF).bit_count() for color in range(4)]


def with_color_of(dots: int, other: int, color: int) -> int:
    """Return `dots`, with the dots of one color copied from `other`."""
    every = support(color, 4)
    return dots & ~every | other & every


def between(before: int, after: int) -> int:
    """Count the tasks that are completed when the missing dots go from `before` to `after`."""
    return 0 if before == after else num_tasks(before) - num_tasks(after)
