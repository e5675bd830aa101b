"""Tasks, packed so that one AND checks all three of a tile.

A task has a lane of 20 bits, with four for each color, of which n dots set the lowest n. A support
has the same form in all three lanes. So `dots & ~support` leaves the dots that are missing, and a
task is completed when its lane is empty.
"""

from collections.abc import Sequence
from functools import cache

LANE = 20
EVERY_LANE = 1 | 1 << LANE | 1 << 2 * LANE
FULL_LANES, CARRIES = 0xFFFF * EVERY_LANE, 0x10000 * EVERY_LANE


@cache
def support(color: int, count: int) -> int:
    """The dots that a support of `count` tiles of one color serves."""
    return (15 if count > 4 else (1 << count) - 1) * EVERY_LANE << 4 * color


def supports(counts: Sequence[int]) -> int:
    """The dots that a support of so many tiles of each color serves."""
    return sum(map(support, range(4), counts))


def of_tasks(tasks: Sequence[Sequence[int]]) -> int:
    return sum((supports(task) & 0xFFFF) << LANE * index for index, task in enumerate(tasks))


def num_tasks(dots: int) -> int:
    """The number of tasks that have a dot. Adding to a lane carries out unless it is empty."""
    return (dots + FULL_LANES & CARRIES).bit_count()


def has_color(dots: int, color: int) -> bool:
    return dots & support(color, 4) != 0


def has_task(dots: int, index: int) -> bool:
    return dots >> LANE * index & 0xFFFF != 0


def counts(dots: int, task: int) -> list[int]:
    """The number of dots of each color in one task."""
    return [(dots >> LANE * task + 4 * color & 0xF).bit_count() for color in range(4)]


def with_color_of(dots: int, other: int, color: int) -> int:
    """These dots, with those of one color as they are in `other`."""
    every = support(color, 4)
    return dots & ~every | other & every


def between(before: int, after: int) -> int:
    """The tasks that are completed on the way from some missing dots to fewer."""
    return 0 if before == after else num_tasks(before) - num_tasks(after)
