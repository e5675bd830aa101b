"""What the engines report: why a game ended, what a move did or is worth, and what a task lacks."""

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
    """What decided a game. Each member equals its name in lower case.

    >>> game = nl.simulate(1, bots="greedy", seed=0).game(0)
    >>> game.ending, game.ending == "last_disc"
    (<Ending.LAST_DISC: 'last_disc'>, True)

    Attributes:
        LAST_DISC: A player placed their last disc.
        FEWEST_DISCS: The tiles ran out, and one player had the fewest discs left.
        TIE_BREAK: The tiles ran out, and of those with the fewest discs left, the next to move won.
        OUT_OF_TILES: The tiles of a solo game ran out.
        RESIGNED: A player resigned.
    """

    __module__ = "nova_luna"

    LAST_DISC = "last_disc"
    FEWEST_DISCS = "fewest_discs"
    TIE_BREAK = "tie_break"
    OUT_OF_TILES = "out_of_tiles"
    RESIGNED = "resigned"


#: By the protocol's numbers.
ENDINGS = tuple(Ending)


#: An event as an engine gives it, with the move packed and the tiles as ids.
EventRow: TypeAlias = tuple[int, int, list[tuple[int, int]], int, list[int]]


@dataclass(frozen=True)
class Event:
    """A move, with all that followed from it.

    >>> game = nl.Game(num_players=1, pile=[14, 18])
    >>> game.play("14@0,0")
    >>> game.play("18@1,0")
    >>> game.last_event
    Event(player=0, move=Place(18, 1, 0), completed=((14, 1),), discs_placed=1, drawn=())
    """

    player: int
    """Who moved."""
    move: Move
    """The move."""
    completed: tuple[tuple[int, int], ...]
    """The tasks that it completed, as sorted pairs of tile id and task index."""
    discs_placed: int
    """The discs that went onto them, which are never more than were left."""
    drawn: tuple[Tile, ...]
    """The tiles that came to the wheel, in the order drawn."""

    @staticmethod
    def _of(row: EventRow, deck: Deck) -> "Event":
        player, packed, completed, discs_placed, ids = row
        drawn = tuple([deck[id] for id in ids])
        return Event(player, move_of(packed), tuple(completed), discs_placed, drawn)

    def describe(self, *, names: Iterable[str] | None = None) -> str:
        """The event in plain words, for a log.

        >>> game = nl.Game(seed=7)
        >>> game.play("5@0,0")
        >>> game.last_event.describe(names=["Ada", "Ben"])
        'Ada places tile 5 at 0,0.'

        Args:
            names: A text for each player. It loses its line breaks and control characters.

        Raises:
            SetupError: The player has no name among them.
        """
        given = None if names is None else checks.names(names)
        if given is not None and self.player >= len(given):
            raise SetupError(f"names has no text for player {self.player}")
        who, move = player_name(self.player, given), self.move
        drawn = f"with {counted(len(self.drawn), 'tile')}"
        if move is REFILL:
            return f"{who} refills the wheel {drawn}."
        if not isinstance(move, Place):
            words = f"{who} ends phase 1."
            return f"{words} The wheel is refilled {drawn}." if self.drawn else words
        words = f"{who} places tile {move.tile_id} at {move.x},{move.y}"
        if self.completed:
            words += f" and completes {counted(len(self.completed), 'task')}"
        if self.discs_placed < len(self.completed):
            words += f", with only {counted(self.discs_placed, 'disc')} left to place"
        return (
            f"{words}. The wheel is empty, and is refilled {drawn}." if self.drawn else f"{words}."
        )

    def to_dict(self) -> dict[str, Any]:
        """Its fields as plain JSON values, with the move as its text and tiles as ids."""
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
    """How far a task in a display has come.

    >>> deck = nl.STANDARD_DECK
    >>> status = nl.Display({(0, 0): deck[4], (1, 0): deck[18]}).tasks()[0]
    >>> str(status.tile.tasks[status.index]), status.missing, status.completed, status.blocked
    ('BYY', (0, 0, 0, 2), False, False)
    >>> status.cell
    (0, 0)
    """

    tile: Tile
    """The tile that carries the task."""
    index: int
    """Which of that tile's tasks it is."""
    cell: tuple[int, int]
    """Where the tile lies."""
    missing: tuple[int, int, int, int]
    """The dots that the tile's support does not serve yet, by color."""
    completed: bool
    """Whether no dot is missing."""
    blocked: bool
    """Whether it misses a color in which its support can never rise. Then no free cell shares an
    edge with the tile, or with a chain of that color beside the tile."""

    def __reduce__(self) -> Recipe:
        return fields_recipe(self)


@dataclass(frozen=True)
class Rating:
    """A move as :meth:`Search.rate <nova_luna.bots.Search.rate>` judges it."""

    move: Move
    """The move."""
    value: float
    """The mover's chance to win, or in solo minus the final score. A chance is 0.0 or 1.0 only if
    it is proven."""
    proven: bool
    """Whether the search has shown that after the move one player can force the win, whatever the
    rest play and whatever is drawn. In solo: that the value is the best that can be reached."""
    line: tuple[Move, ...]
    """The move and the play expected after it, up to the first move that draws tiles."""

    def to_dict(self) -> dict[str, Any]:
        """Its fields as plain JSON values, with moves as their text."""
        line = [str(move) for move in self.line]
        return {"move": str(self.move), "value": self.value, "proven": self.proven, "line": line}

    def __repr__(self) -> str:
        value, line = round(self.value, 3), counted(len(self.line), "move")
        return f"Rating(move={self.move!r}, value={value}, proven={self.proven}, line=<{line}>)"

    def __reduce__(self) -> Recipe:
        return fields_recipe(self)
