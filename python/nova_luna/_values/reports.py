"""What the engines report: endings, events, the status of tasks, and ratings of moves."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeAlias

from nova_luna._pickles import Recipe, fields_recipe
from nova_luna._values import checks
from nova_luna._values.deck import Deck
from nova_luna._values.errors import SetupError
from nova_luna._values.moves import REFILL, Move, Place, move_of
from nova_luna._values.tiles import Tile
from nova_luna._values.words import counted, player_name


class Ending(StrEnum):
    """How a game was decided. Each member is equal to its name in lower case.

    >>> game = nl.simulate(1, bots="greedy", seed=0).game(0)
    >>> game.ending, game.ending == "last_disc"
    (<Ending.LAST_DISC: 'last_disc'>, True)

    Attributes:
        LAST_DISC: A player placed their last disc.
        FEWEST_DISCS: The tiles ran out, and one player had the fewest discs left.
        TIE_BREAK: The tiles ran out with players tied on discs, and the next of them to move won.
        OUT_OF_TILES: The tiles of a solo game ran out.
        RESIGNED: A player resigned.
    """

    __module__ = "nova_luna"

    LAST_DISC = "last_disc"
    FEWEST_DISCS = "fewest_discs"
    TIE_BREAK = "tie_break"
    OUT_OF_TILES = "out_of_tiles"
    RESIGNED = "resigned"


#: Indexed by the number that an engine uses for each ending.
ENDINGS = tuple(Ending)


#: A part of a sentence: plain text, a player, a placement or a tile.
Part: TypeAlias = str | int | Place | Tile

#: An event as an engine returns it, with the move packed and the tiles as ids.
EventRow: TypeAlias = tuple[int, int, list[tuple[int, int]], int, list[int]]


@dataclass(frozen=True)
class Event:
    """A move and its consequences.

    >>> game = nl.Game(num_players=1, pile=[14, 18])
    >>> game.play("14@0,0")
    >>> game.play("18@1,0")
    >>> game.last_event
    Event(player=0, move=Place(18, 1, 0), completed=((14, 1),), discs_placed=1, drawn=())
    """

    player: int
    """The player who moved."""
    move: Move
    """The move."""
    completed: tuple[tuple[int, int], ...]
    """The tasks that it completed, as sorted pairs of tile id and task index."""
    discs_placed: int
    """The number of discs placed, which is one per completed task while the player has any."""
    drawn: tuple[Tile, ...]
    """The tiles drawn from the pile onto the wheel, in order."""

    @staticmethod
    def _of(row: EventRow, deck: Deck) -> Event:
        player, packed, completed, discs_placed, ids = row
        drawn = tuple([deck[id] for id in ids])
        return Event(player, move_of(packed), tuple(completed), discs_placed, drawn)

    def describe(self, *, names: Iterable[str] | None = None) -> str:
        """Describe the event in plain English, for example for a game log.

        >>> game = nl.Game(seed=7)
        >>> game.play("5@0,0")
        >>> game.last_event.describe(names=["Ada", "Ben"])
        'Ada places tile 5 at 0,0.'

        Args:
            names: A name for each player. Line breaks and control characters are removed.

        Raises:
            SetupError: ``names`` has no entry for the player who moved.
        """
        given = None if names is None else checks.names(names)
        if given is not None and self.player >= len(given):
            raise SetupError(f"names has no entry for player {self.player}; give one per player")

        def spell(part: Part) -> str:
            if isinstance(part, Place):
                return f"tile {part.tile_id} at {part.x},{part.y}"
            return player_name(part, given) if isinstance(part, int) else str(part)

        return "".join(map(spell, self.describe_parts()))

    def describe_parts(self) -> tuple[str | int | Place | Tile, ...]:
        """The text of :meth:`describe` in parts, so that an app can show players and tiles its way.

        A ``str`` is plain text, with its own spaces and punctuation. An ``int`` is a player, and
        a :class:`Place` is a tile on a cell. Only :meth:`ReviewedMove.describe_parts` also returns
        a :class:`Tile` by itself.

        >>> game = nl.Game(seed=7)
        >>> game.play("5@0,0")
        >>> game.last_event.describe_parts()
        (0, ' places ', Place(5, 0, 0), '.')
        """
        drawn = f"with {counted(len(self.drawn), 'tile')}"
        if self.move is REFILL:
            return self.player, f" refills the wheel {drawn}."
        if not isinstance(self.move, Place):
            refill = f" The wheel is refilled {drawn}." if self.drawn else ""
            return self.player, f" ends phase 1.{refill}"
        tasks = f" and completes {counted(len(self.completed), 'task')}" if self.completed else ""
        if self.discs_placed < len(self.completed):
            tasks += f", with only {counted(self.discs_placed, 'disc')} left to place"
        refill = f" The wheel is empty, and is refilled {drawn}." if self.drawn else ""
        return self.player, " places ", self.move, f"{tasks}.{refill}"

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain JSON values, with the move as a string and tiles as ids."""
        return {
            "player": self.player,
            "move": str(self.move),
            "completed": [list(task) for task in self.completed],
            "discs_placed": self.discs_placed,
            "drawn": [tile.id for tile in self.drawn],
        }

    def __reduce__(self) -> Recipe:
        return fields_recipe(self)


@dataclass(frozen=True)
class TaskStatus:
    """The progress of one task in a display.

    >>> deck = nl.STANDARD_DECK
    >>> status = nl.Display({(0, 0): deck[4], (1, 0): deck[18]}).tasks()[0]
    >>> str(status.tile.tasks[status.index]), status.missing, status.completed, status.blocked
    ('BYY', (0, 0, 0, 2), False, False)
    >>> status.cell
    (0, 0)
    """

    tile: Tile
    """The tile that the task is on."""
    index: int
    """The task's index in ``tile.tasks``."""
    cell: tuple[int, int]
    """The tile's cell."""
    missing: tuple[int, int, int, int]
    """How many more tiles of each color the task needs."""
    completed: bool
    """Whether nothing is missing."""
    blocked: bool
    """Whether the task can no longer be completed. It needs more of some color, but no free cell
    touches the tile or a chain of that color next to the tile."""

    def __reduce__(self) -> Recipe:
        return fields_recipe(self)


@dataclass(frozen=True)
class Rating:
    """A move with its value, as returned by :meth:`Search.rate <nova_luna.bots.Search.rate>`."""

    move: Move
    """The move."""
    value: float
    """The mover's chance to win, or in solo minus the final score. A chance is 0.0 or 1.0 only if
    it is proven."""
    proven: bool
    """Whether the search proved that one player can force a win after this move, whatever the
    others play and whichever tiles are drawn. In solo, whether the value is known to be exact."""
    line: tuple[Move, ...]
    """The move and the play expected after it, up to the first move that draws tiles."""

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain JSON values, with moves as strings."""
        line = [str(move) for move in self.line]
        return {"move": str(self.move), "value": self.value, "proven": self.proven, "line": line}

    def __repr__(self) -> str:
        value, line = round(self.value, 3), counted(len(self.line), "move")
        return f"Rating(move={self.move!r}, value={value}, proven={self.proven}, line=<{line}>)"

    def __reduce__(self) -> Recipe:
        return fields_recipe(self)
