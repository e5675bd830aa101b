"""A game with its history: legality checks, undo and perft."""

from collections.abc import Sequence
from typing import Self

from nova_luna._engine.protocol import Layout, Refused, TaskRef
from nova_luna._engine.pure.rules import event, key
from nova_luna._engine.pure.rules import layout as layouts
from nova_luna._engine.pure.rules import pile as piles
from nova_luna._engine.pure.rules.deck import Deck
from nova_luna._engine.pure.rules.state import State
from nova_luna._engine.pure.rules.table import Table
from nova_luna._values.moves import CELL_BITS, CELL_MASK
from nova_luna._values.reports import EventRow


class Game:
    """`state` and `past` are replaced instead of modified, so copies can share them."""

    __slots__ = ("has_start", "past", "seed", "state")

    def __init__(
        self, deck: Deck, discs: int, handicap: Sequence[int], top: Sequence[int], seed: int
    ) -> None:
        pile = piles.shuffle(piles.deal(list(deck.tiles), 0, top), len(top), seed)
        self.state = State.new(deck, len(handicap), discs, pile)
        self.state.table.set_handicap(handicap)
        #: Each move, paired with the table before that move.
        self.past: list[tuple[int, Table]] = []
        self.seed: int | None = seed
        #: Whether the history starts from a given position instead of a new deal.
        self.has_start = False

    @classmethod
    def of(cls, state: State) -> Self:
        game = cls.__new__(cls)
        game.state, game.past, game.seed, game.has_start = state, [], None, True
        return game

    @classmethod
    def from_layout(cls, deck: Deck, discs: int, layout: Layout) -> Self | Refused:
        state = layouts.state(layout, deck, discs)
        return cls.of(state) if isinstance(state, State) else state

    def copy(self) -> Self:
        game = object.__new__(type(self))
        game.state, game.past = self.state, self.past
        game.seed, game.has_start = self.seed, self.has_start
        return game

    def position(self) -> Self:
        state = self.state.copy()
        state.pile = piles.sort(state.pile, state.num_drawn())
        return self.of(state)

    def set_seed(self, seed: int | None) -> None:
        self.seed = seed

    def start(self) -> Self | None:
        if not self.has_start:
            return None
        game = self.unresigned()
        while game.past:
            game.undo()
        return game.position()

    def key(self) -> int:
        return key.of(self.state)

    def tables(self) -> list[Table]:
        """Return the table before each move, followed by the current table."""
        return [*(table for _, table in self.past), self.state.table]

    def last_event(self) -> EventRow | None:
        if not self.past:
            return None
        packed, before = self.past[-1]
        return event.of(before, packed, self.state)

    def events(self) -> list[EventRow]:
        game, events = self.unresigned(), []
        while last := game.last_event():
            events.append(last)
            game.undo()
        return events[::-1]

    def check(self, packed: int) -> int:
        return self.state.check(packed)

    def play(self, packed: int) -> int:
        refusal = self.state.check(packed)
        if not refusal:
            self.past, self.state = [*self.past, (packed, self.state.table)], self.state.copy()
            self.state.play_unchecked(packed)
        return refusal

    def restart(self, seed: int) -> None:
        """Start a new game from `seed`, with the same deck, players, discs and handicap."""
        self.state, self.past, self.seed, self.has_start = self.state.copy(), [], seed, False
        self.state.restart(seed)

    def resign(self, player: int) -> int:
        self.state = self.state.copy()
        return self.state.table.resign(player)

    def unresigned(self) -> Self:
        game = self.copy()
        if self.state.table.resigned is not None:
            game.state = self.state.copy()
            game.state.table.resigned, game.state.table.is_over = None, False
        return game

    def undo(self) -> int | None:
        if not self.past or self.state.table.resigned is not None:
            return None
        *self.past, (packed, table) = self.past
        self.state = self.state.copy()
        self.state.table = table
        if packed >= 0:
            self.state.displays[table.track.order[0]] = display = self.state.display().copy()
            display.remove_last()
        return packed

    def preview(self, packed: int) -> list[TaskRef]:
        if packed < 0:
            return []
        tile = self.state.deck.tiles[packed >> CELL_BITS]
        return self.state.display().preview(tile, packed & CELL_MASK)

    def num_draws(self, packed: int) -> int:
        return self.state.num_draws(packed)

    def deal(self, top: Sequence[int]) -> None:
        self.state, self.seed = self.state.copy(), None
        self.state.pile = piles.deal(self.state.pile, self.state.num_drawn(), top)

    def determinize(self, seed: int) -> None:
        self.state, self.seed = self.state.copy(), None
        self.state.determinize(seed)

    def perft(self, depth: int) -> int:
        return self.state.perft(depth)
