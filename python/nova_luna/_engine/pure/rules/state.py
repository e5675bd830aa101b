"""A game at one moment, without its history. Playouts copy this."""

from dataclasses import dataclass

from nova_luna._engine.protocol import Refusal
from nova_luna._engine.pure.rules import pile as piles
from nova_luna._engine.pure.rules.deck import Deck
from nova_luna._engine.pure.rules.display import Display
from nova_luna._engine.pure.rules.table import Table
from nova_luna._engine.pure.rules.tile import Tile
from nova_luna._values.moves import CELL_BITS, CELL_MASK, PACKED_END_PHASE, PACKED_REFILL


@dataclass(slots=True)
class State:
    deck: Deck
    pile: list[int]
    table: Table
    displays: list[Display]

    @staticmethod
    def new(deck: Deck, num_players: int, discs: int, pile: list[int]) -> "State":
        displays = [Display() for _ in range(num_players)]
        return State(deck, pile, Table(num_players, discs, pile), displays)

    def copy(self) -> "State":
        """Return a copy that shares the displays. Copy a display before changing it."""
        return State(self.deck, self.pile, self.table.copy(), self.displays.copy())

    def restart(self, seed: int) -> None:
        """Start over, with the whole deck shuffled by `seed`."""
        self.pile = piles.shuffle(list(self.deck.tiles), 0, seed)
        discs, handicap = self.table.discs, self.table.handicap
        self.table = Table(len(self.displays), discs, self.pile)
        self.table.set_handicap(handicap)
        self.displays = [Display() for _ in self.displays]

    def num_drawn(self) -> int:
        """Return the number of tiles that have left the pile."""
        return len(self.pile) - self.table.pile_size

    def determinize(self, seed: int) -> None:
        """Sort the unseen tiles, and then shuffle them with `seed`."""
        self.pile = piles.shuffle(piles.sort(self.pile, self.num_drawn()), self.num_drawn(), seed)

    def display(self) -> Display:
        """Return the display of the player to move."""
        return self.displays[self.table.track.order[0]]

    def legal_moves(self) -> list[int]:
        if self.table.is_over:
            return []
        cells = self.display().grid.free_cells()
        tiles = [id << CELL_BITS for id in self.table.wheel.offer]
        moves = [tile | cell for tile in tiles for cell in cells]
        if other := self.table.other_move():
            moves.append(other)
        return moves

    def for_each_gain(self) -> list[tuple[Tile, int]]:
        """List the tile and the number of tasks completed for each legal placement, in order."""
        display = self.display()
        contacts = [display.contact(cell) for cell in display.grid.free_cells()]
        offer = [self.deck.tiles[id] for id in self.table.wheel.offer]
        return [(tile, display.gain(tile, contact)) for tile in offer for contact in contacts]

    def check(self, packed: int) -> int:
        if self.table.is_over:
            return Refusal.GAME_OVER
        if packed == PACKED_REFILL:
            return self.table.check_refill()
        if packed == PACKED_END_PHASE:
            return self.table.check_end_phase()
        if packed >> CELL_BITS not in self.table.wheel.offer:
            return Refusal.NOT_ON_OFFER
        return 0 if packed & CELL_MASK in self.display().grid.free else Refusal.CELL_NOT_FREE

    def play_unchecked(self, packed: int) -> None:
        """Play a move that is known to be legal, and draw any tiles that follow from it."""
        self.make_move(packed)
        self.table.draw(self.pile)

    def make_move(self, packed: int) -> None:
        """Play a legal move without drawing tiles. The table may then be waiting for a draw."""
        if packed >= 0:
            tile, display = self.deck.tiles[packed >> CELL_BITS], self.display().copy()
            self.displays[self.table.track.order[0]] = display
            display.place(tile, packed & CELL_MASK)
            self.table.take(tile, display.num_completed)
        else:
            self.table.call_for_refill()

    def num_draws(self, packed: int) -> int:
        """Return the number of tiles that a legal move would draw."""
        state = self.copy()
        state.make_move(packed)
        return state.table.num_draws()

    def owners(self) -> list[int]:
        """Return the player who took each tile, or -1, in ascending order of tile id."""
        taken = {t.id: seat for seat, each in enumerate(self.displays) for t, _ in each.placed}
        return [taken.get(id, -1) for id in self.deck.tiles]

    def perft(self, depth: int) -> int:
        """Count the sequences of `depth` legal moves."""
        if depth <= 1:
            return len(self.legal_moves()) if depth else 1
        count = 0
        for packed in self.legal_moves():
            following = self.copy()
            following.play_unchecked(packed)
            count += following.perft(depth - 1)
        return count
