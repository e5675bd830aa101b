"""The state of a game, apart from the displays and the order of the pile."""

from collections.abc import Sequence

from nova_luna._engine.protocol import RESIGNED, Refusal
from nova_luna._engine.pure.rules import ending
from nova_luna._engine.pure.rules.solo import Solo
from nova_luna._engine.pure.rules.tile import Tile
from nova_luna._engine.pure.rules.track import Track
from nova_luna._engine.pure.rules.wheel import Wheel
from nova_luna._values.limits import SLOTS
from nova_luna._values.moves import PACKED_END_PHASE, PACKED_REFILL


class Table:
    __slots__ = (
        "awaits_draw",
        "discs",
        "discs_left",
        "handicap",
        "is_over",
        "pile_size",
        "resigned",
        "solo",
        "track",
        "wheel",
    )

    def __init__(self, num_players: int, discs: int, pile: list[int]) -> None:
        """Set up the table for the first move, and fill the wheel from `pile`."""
        self.wheel = Wheel([None] * SLOTS, 0)
        self.track = Track(range(num_players), [0] * num_players)
        self.solo = Solo() if num_players == 1 else None
        self.discs_left = [discs] * num_players
        self.discs = discs
        self.handicap: Sequence[int] = (0,) * num_players
        self.resigned: int | None = None
        self.pile_size = len(pile)
        self.is_over = False
        #: Whether the last move triggered a refill whose tiles have not been drawn yet.
        self.awaits_draw = True
        self.draw(pile)

    def copy(self) -> "Table":
        table = Table.__new__(Table)
        table.wheel, table.track, table.solo = self.wheel, self.track, self.solo
        table.discs_left, table.discs = self.discs_left.copy(), self.discs
        table.pile_size, table.is_over = self.pile_size, self.is_over
        table.awaits_draw = self.awaits_draw
        table.handicap, table.resigned = self.handicap, self.resigned
        return table

    def set_handicap(self, handicap: Sequence[int]) -> None:
        """Take discs away from the players before the first move."""
        self.handicap, self.discs_left = handicap, [self.discs - fewer for fewer in handicap]

    def resign(self, player: int) -> int:
        """End the game with this player in last place."""
        if self.is_over or self.solo:
            return Refusal.GAME_OVER if self.is_over else Refusal.RESIGN_IN_SOLO
        self.resigned, self.is_over = player, True
        return 0

    def take(self, tile: Tile, completed: int) -> None:
        """Take a tile, without drawing. `completed` is the player's new total of tasks."""
        discs_left = self.place_discs(self.track.order[0], completed)
        self.wheel = self.wheel.take(self.wheel.slot_of(tile.id))
        if self.solo:
            self.solo = Solo(self.solo.cost + tile.cost, self.solo.note)
        else:
            self.track = self.track.advance(tile.cost)
        if discs_left == 0 or self.wheel.num_tiles == 0:
            self.awaits_draw = discs_left > 0 and self.note() is None and self.pile_size > 0
            self.is_over = not self.awaits_draw
            self.end_phase()

    def place_discs(self, player: int, completed: int) -> int:
        """Put a disc on each of a player's `completed` tasks, and return the discs left."""
        self.discs_left[player] = left = max(0, self.discs - self.handicap[player] - completed)
        return left

    def call_for_refill(self) -> None:
        """Play a refill or end-phase move, without drawing the tiles yet."""
        self.end_phase()
        self.awaits_draw = self.pile_size > 0

    def end_phase(self) -> None:
        """Record the score of phase 1, if this is a solo game that is still in phase 1."""
        if self.solo and self.solo.note is None:
            self.solo = self.solo.end_phase(self.discs_left[0])

    def num_draws(self) -> int:
        """Return the number of tiles that are waiting to be drawn."""
        return min(self.wheel.num_gaps(), self.pile_size) if self.awaits_draw else 0

    def draw(self, pile: list[int]) -> None:
        """Carry out a pending refill, if there is one, from the undrawn part of `pile`."""
        if self.awaits_draw:
            top, self.pile_size = len(pile) - self.pile_size, self.pile_size - self.num_draws()
            self.wheel, self.awaits_draw = self.wheel.refill(pile[top:]), False

    def check_refill(self) -> int:
        if self.solo:
            return Refusal.REFILL_IN_SOLO
        if self.wheel.num_tiles > 2:
            return Refusal.WHEEL_TOO_FULL
        return Refusal.PILE_EMPTY if self.pile_size == 0 else 0

    def check_end_phase(self) -> int:
        if not self.solo:
            return Refusal.NOT_SOLO
        if self.solo.may_end_phase(self.discs_left[0]):
            return 0
        return Refusal.TOO_FEW_DISCS if self.solo.note is None else Refusal.PHASE_OVER

    def other_move(self) -> int | None:
        """Return the refill or end-phase move, if one of them is legal."""
        if self.is_over:
            return None
        if self.solo:
            return None if self.check_end_phase() else PACKED_END_PHASE
        return None if self.check_refill() else PACKED_REFILL

    def ranking(self) -> list[int]:
        return sorted(self.track.order, key=lambda p: (p == self.resigned, self.discs_left[p]))

    def winner(self) -> int | None:
        return self.ranking()[0] if self.is_over and not self.solo else None

    def ending(self) -> int | None:
        if self.resigned is not None:
            return RESIGNED
        return ending.of(self.discs_left) if self.is_over else None

    def phase(self) -> int | None:
        return 1 + (self.solo.note is not None) if self.solo else None

    def note(self) -> int | None:
        return self.solo.note if self.solo else None

    def score(self) -> int | None:
        return self.solo.score(self.discs_left[0]) if self.solo and self.is_over else None
