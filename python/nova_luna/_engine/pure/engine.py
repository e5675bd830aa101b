"""The twin's implementation of `protocol.Engine`, which documents these methods."""

import struct
import threading
from collections.abc import Callable, Sequence
from typing import Any, Self, TypeVar

from nova_luna._engine.protocol import (
    PLACED,
    Array,
    Cell,
    Columns,
    Kind,
    Layout,
    PlacedRow,
    Refused,
    SeatRow,
    TaskRef,
)
from nova_luna._engine.pure import bots, columns, encoding
from nova_luna._engine.pure.rules.deck import Deck
from nova_luna._engine.pure.rules.game import Game
from nova_luna._values.moves import Move, move_of, unpack_cell
from nova_luna._values.reports import EventRow

T = TypeVar("T")


class Engine:
    """One game. Each change is made to a copy, which then replaces `game` in one assignment.

    Neither Ctrl-C nor another thread can see a half-played move, and only changes need the lock.
    """

    __slots__ = ("game", "lock")

    def __init__(
        self, deck: Deck, discs: int, handicap: Sequence[int], top: Sequence[int], seed: int
    ) -> None:
        self.game, self.lock = Game(deck, discs, handicap, top, seed), threading.RLock()

    @classmethod
    def of(cls, game: Game) -> Self:
        engine = cls.__new__(cls)
        engine.game, engine.lock = game, threading.RLock()
        return engine

    @classmethod
    def from_layout(cls, deck: Deck, discs: int, layout: Layout) -> Self | Refused:
        game = Game.from_layout(deck, discs, layout)
        return cls.of(game) if isinstance(game, Game) else game

    def _change(self, change: Callable[..., T], *args: Any) -> T:
        with self.lock:
            game = self.game.copy()
            result = change(game, *args)
            self.game = game
        return result

    def play(self, packed: int) -> int:
        return self._change(Game.play, packed)

    def play_out(self, kinds: Sequence[Kind], seed: int) -> None:
        self._change(bots.play_out, kinds, seed)

    def undo(self) -> Move | None:
        packed = self._change(Game.undo)
        return None if packed is None else move_of(packed)

    def resign(self, player: int) -> int:
        return self._change(Game.resign, player)

    def deal(self, top: Sequence[int]) -> None:
        self._change(Game.deal, top)

    def determinize(self, seed: int) -> None:
        self._change(Game.determinize, seed)

    def set_seed(self, seed: int | None) -> None:
        self._change(Game.set_seed, seed)

    def replace(self, before: Self, after: Self) -> bool:
        with self.lock:
            own, then = ((each.history(), each.pile(), each.resigned) for each in (self, before))
            if is_unchanged := own == then:
                self.game = after.game
        return is_unchanged

    def copy(self) -> Self:
        return self.of(self.game)

    def position(self) -> Self:
        return self.of(self.game.position())

    def start(self) -> Self | None:
        start = self.game.start()
        return self.of(start) if start else None

    def unresigned(self) -> Self:
        return self.of(self.game.unresigned())

    def key(self) -> int:
        return self.game.key()

    @property
    def seed(self) -> int | None:
        return self.game.seed

    @property
    def num_players(self) -> int:
        return len(self.game.state.displays)

    @property
    def current_player(self) -> int:
        return self.game.state.table.track.order[0]

    @property
    def discs(self) -> int:
        return self.game.state.table.discs

    @property
    def moon(self) -> int:
        return self.game.state.table.wheel.moon

    @property
    def pile_size(self) -> int:
        return self.game.state.table.pile_size

    @property
    def is_over(self) -> bool:
        return self.game.state.table.is_over

    @property
    def winner(self) -> int | None:
        return self.game.state.table.winner()

    @property
    def ending(self) -> int | None:
        return self.game.state.table.ending()

    @property
    def phase(self) -> int | None:
        return self.game.state.table.phase()

    @property
    def note(self) -> int | None:
        return self.game.state.table.note()

    @property
    def score(self) -> int | None:
        return self.game.state.table.score()

    @property
    def resigned(self) -> int | None:
        return self.game.state.table.resigned

    def handicap(self) -> list[int]:
        return list(self.game.state.table.handicap)

    def turn_order(self) -> list[int]:
        return self.game.state.table.track.order.copy()

    def ranking(self) -> list[int]:
        return self.game.state.table.ranking()

    def wheel(self) -> list[int | None]:
        return self.game.state.table.wheel.slots.copy()

    def offer(self) -> list[int]:
        return self.game.state.table.wheel.offer.copy()

    def pile(self) -> list[int]:
        return self.game.state.pile.copy()

    def time(self, player: int) -> int:
        return self.game.state.table.track.times[player]

    def discs_left(self, player: int) -> int:
        return self.game.state.table.discs_left[player]

    def display(self, player: int) -> list[PlacedRow]:
        placed = self.game.state.displays[player].placed
        return [(tile.id, *unpack_cell(cell)) for tile, cell in placed]

    def completed(self, player: int) -> list[TaskRef]:
        return self.game.state.displays[player].completed()

    def free_cells(self) -> list[Cell]:
        return list(map(unpack_cell, self.game.state.display().grid.free_cells()))

    def write_columns(self, skipped: int, out: Columns) -> None:
        columns.Writer(out).write(self.game, skipped)

    def history(self) -> list[Move]:
        return [move_of(packed) for packed, _ in self.game.past]

    def legal_moves(self) -> list[Move]:
        return list(map(move_of, self.game.state.legal_moves()))

    def seats(self) -> list[SeatRow]:
        now = self.copy()

        def packed(player: int) -> bytes:
            return b"".join([struct.pack(PLACED, *row) for row in now.display(player)])

        return [(now.time(p), now.discs_left(p), packed(p)) for p in range(now.num_players)]

    def last_event(self) -> EventRow | None:
        return self.game.last_event()

    def events(self) -> list[EventRow]:
        return self.game.events()

    def check(self, packed: int) -> int:
        return self.game.check(packed)

    def preview(self, packed: int) -> tuple[int, list[TaskRef]]:
        game = self.game
        refusal = game.check(packed)
        return refusal, [] if refusal else game.preview(packed)

    def num_draws(self, packed: int) -> int:
        return self.game.num_draws(packed)

    def perft(self, depth: int) -> int:
        return self.game.perft(depth)

    def choose(self, bot: Kind, bits: int) -> int | None:
        state = self.game.state
        return None if state.table.is_over else bots.choose(bot, state, bits)

    def encode(self, packed: int) -> int | None:
        return encoding.encode(self.game.state, packed)

    def decode(self, action: int) -> int | None:
        return encoding.decode(self.game.state, action)

    def action_mask(self, out: Array) -> None:
        encoding.action_mask(self.game.state, out)

    def action_gains(self, out: Array) -> None:
        encoding.action_gains(self.game.state, out)

    def observe(self, player: int, out: Array) -> None:
        encoding.observe(self.game.state, player, out)
