"""Colors, tasks and tiles."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

from nova_luna._pickles import Recipe, recipe
from nova_luna._values import checks
from nova_luna._values.errors import FormatError, SetupError
from nova_luna._values.limits import MAX_COST, MAX_DOTS, MAX_ID, MAX_TASKS
from nova_luna._values.words import counted, listed

LETTERS = "TBRY"
COLOR_NAMES = ("turquoise", "blue", "red", "yellow")


class Color(IntEnum):
    """The color of a tile or a dot. Sequences with one entry per color use this order.

    >>> nl.STANDARD_DECK[18].color
    <Color.BLUE: 1>
    >>> [color.name for color in nl.Color]
    ['TURQUOISE', 'BLUE', 'RED', 'YELLOW']
    """

    __module__ = "nova_luna"

    TURQUOISE = 0
    BLUE = 1
    RED = 2
    YELLOW = 3


@dataclass(frozen=True, repr=False)
class Task:
    """A task: one to four colored dots. ``task[color]`` is the number of dots of that color.

    >>> task = nl.Task(turquoise=2, red=1)
    >>> str(task), task[nl.Color.RED], list(task)
    ('TTR', 1, [2, 0, 1, 0])
    >>> task.turquoise, task.blue, task.red, task.yellow
    (2, 0, 1, 0)

    Raises:
        SetupError: There are no dots, or more than four.
    """

    turquoise: int = 0
    """The number of turquoise dots."""
    blue: int = 0
    """The number of blue dots."""
    red: int = 0
    """The number of red dots."""
    yellow: int = 0
    """The number of yellow dots."""

    def __post_init__(self) -> None:
        for name in self.__match_args__:
            object.__setattr__(self, name, checks.in_range(name, getattr(self, name), 0, MAX_DOTS))
        if not 1 <= sum(self) <= MAX_DOTS:
            raise SetupError(f"a task needs 1 to 4 dots, not {sum(self)}")

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse a task written as one letter per dot, in any order and in upper or lower case.

        >>> nl.Task.parse("rtt")
        Task(turquoise=2, red=1)

        Raises:
            FormatError: The text is not one to four of the letters T, B, R and Y.
        """
        letters = "".join(checks.instance("text", text, str).split()).upper()
        if not 1 <= len(letters) <= MAX_DOTS or letters.strip(LETTERS):
            raise invalid_task(text)
        return cls(*map(letters.count, LETTERS))

    def describe(self) -> str:
        """Describe the task in words.

        >>> nl.Task.parse("TTR").describe()
        '2 turquoise and 1 red'
        """
        return listed([f"{n} {color}" for n, color in zip(self, COLOR_NAMES, strict=True) if n])

    def __iter__(self) -> Iterator[int]:
        return iter((self.turquoise, self.blue, self.red, self.yellow))

    def __getitem__(self, color: int) -> int:
        return tuple(self)[checks.in_range("color", color, 0, 3)]

    def __str__(self) -> str:
        return "".join(letter * dots for letter, dots in zip(LETTERS, self, strict=True))

    def __repr__(self) -> str:
        named = zip(self.__match_args__, self, strict=True)
        return f"Task({', '.join(f'{name}={dots}' for name, dots in named if dots)})"

    def __reduce__(self) -> Recipe:
        return recipe("Task", *self)


@dataclass(frozen=True, init=False, repr=False)
class Tile:
    """A tile. ``str(tile)`` gives its face: the first letter of its color, its cost and its tasks.

    >>> tile = nl.Tile(15, nl.Color.TURQUOISE, 6, ["BB", "YY", "R"])
    >>> str(tile), tile == nl.STANDARD_DECK[15]
    ('T6 BB YY R', True)
    >>> tile.id, tile.color, tile.cost, len(tile.tasks)
    (15, <Color.TURQUOISE: 0>, 6, 3)

    Raises:
        SetupError: A number is out of range, or there are more than three tasks.
        FormatError: A task is given as a string that cannot be parsed.
    """

    id: int
    """A number from 1 to 9999 that is unique within the deck."""
    color: Color
    """The tile's color, which counts toward the tasks of nearby tiles."""
    cost: int
    """The time it costs to take the tile, from 1 to 99."""
    tasks: tuple[Task, ...]
    """Up to three tasks."""

    def __init__(self, id: int, color: int, cost: int, tasks: Iterable[Task | str] = ()) -> None:
        vars(self).update(
            id=checks.in_range("id", id, 1, MAX_ID),
            color=Color(checks.in_range("color", color, 0, len(Color) - 1)),
            cost=checks.in_range("cost", cost, 1, MAX_COST),
            tasks=tuple(map(_as_task, checks.ordered_items("tasks", tasks, MAX_TASKS))),
        )
        if len(self.tasks) > MAX_TASKS:
            raise SetupError("a tile can have at most three tasks")

    def describe(self) -> str:
        """Describe the tile in words.

        >>> nl.STANDARD_DECK[15].describe()
        'Turquoise tile 15, cost 6, with 3 tasks: 2 blue; 2 yellow; 1 red'
        """
        tasks = "; ".join(task.describe() for task in self.tasks)
        carrying = f"{counted(len(self.tasks), 'task')}: {tasks}" if tasks else "no tasks"
        color = COLOR_NAMES[self.color].capitalize()
        return f"{color} tile {self.id}, cost {self.cost}, with {carrying}"

    def to_svg(self, *, labels: bool = True) -> str:
        """Draw the tile. Jupyter shows the picture inline.

        Args:
            labels: Whether to show the tile's id.
        """
        from nova_luna._render.pieces import tile_svg

        return tile_svg(self, labels)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __str__(self) -> str:
        return " ".join([f"{LETTERS[self.color]}{self.cost}", *map(str, self.tasks)])

    def __repr__(self) -> str:
        tasks = f", {list(map(str, self.tasks))}" if self.tasks else ""
        return f"Tile({self.id}, Color.{self.color.name}, {self.cost}{tasks})"

    def __reduce__(self) -> Recipe:
        return recipe("Tile", self.id, int(self.color), self.cost, tuple(map(str, self.tasks)))


def invalid_task(value: object) -> FormatError:
    return FormatError(f"invalid task {checks.shown(value)}; use 1 to 4 of the letters T, B, R, Y")


def _as_task(task: object) -> Task:
    return Task.parse(task) if isinstance(task, str) else checks.instance("a task", task, Task)


def require_distinct(ids: Iterable[int]) -> None:
    seen = set()
    for id in ids:
        if id in seen:
            raise SetupError(f"tile {id} appears more than once")
        seen.add(id)
