"""A line of play, replayed so that reasons can be read from it."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from nova_luna._game.display import Display
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._values.moves import Move, Place
from nova_luna._values.reports import Event, Part
from nova_luna._values.tiles import Tile

#: About how much time a player spends for each disc over a whole game.
TIME_PER_DISC = 4


class Variation:
    """The last move of a line may draw tiles. Those are made up, so nothing may mention them."""

    def __init__(self, position: Position, line: Sequence[Move]) -> None:
        self.start, self.move, self.mover = position, line[0], position.current_player
        self.end = Game.from_position(position, seed=0)
        for move in line:
            self.end.play(move)
        self.events = self.end.events()

    @cached_property
    def after_move(self) -> Position:
        return self.start.after(self.move, deal=self.events[0].drawn)

    @cached_property
    def display(self) -> Display:
        """The mover's display after the first move."""
        return self.after_move.players[self.mover].display

    @cached_property
    def taken(self) -> dict[Tile, Event]:
        """Each tile that is placed in the line, in order, with the event that places it."""
        deck = self.start.deck
        return {deck[e.move.tile_id]: e for e in self.events if isinstance(e.move, Place)}

    @property
    def tile(self) -> Tile | None:
        """The tile that the first move takes."""
        return self.start.deck[self.move.tile_id] if isinstance(self.move, Place) else None

    @property
    def first_pick(self) -> int | None:
        """The player who chooses first from the new tiles, if the line ends with a refill."""
        return self.end.current_player if self.events[-1].drawn else None

    def discs(self, player: int) -> int:
        return sum(event.discs_placed for event in self.events if event.player == player)

    def cost(self, player: int) -> int:
        return sum(tile.cost for tile, event in self.taken.items() if event.player == player)


class Comparison(NamedTuple):
    """The lines of the best move and of the move that was played."""

    best: Variation
    played: Variation

    @property
    def mover(self) -> int:
        return self.best.mover

    @property
    def is_solo(self) -> bool:
        return self.best.start.num_players == 1

    def for_player(self, player: int) -> tuple[Variation, Variation]:
        """The line that should suit a player better, and then the other one."""
        return (self.best, self.played) if player == self.mover else (self.played, self.best)

    def lasting(self, gain: float, player: int) -> float:
        """The part of a gain, in discs, that a player has not given back by the end of the lines.

        A gain that is only evened out counts half, since it came sooner or more surely.
        """
        good, bad = self.for_player(player)
        extra_time = good.cost(player) - bad.cost(player)
        net = good.discs(player) - bad.discs(player) - extra_time / TIME_PER_DISC
        return (gain + min(gain, net)) / 2


class Reason(NamedTuple):
    """One way in which the best move beats the move that was played."""

    #: Roughly how many discs it is worth. It only serves to choose among reasons.
    weight: float
    #: A clause in which "it" is the best move.
    parts: tuple[Part, ...]
