"""Many games that step together. `protocol.BatchEngine` documents the methods."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from nova_luna._engine import rng
from nova_luna._engine.protocol import Array, Columns, Kind
from nova_luna._engine.pure import bots, columns, encoding, features, features_v2
from nova_luna._engine.pure.engine import Engine
from nova_luna._engine.pure.rules.game import Game


@dataclass(slots=True)
class Row:
    game: Game
    #: The seed of the game's deal and of its bots.
    seed: int
    #: How often the row has been reset.
    resets: int = 0

    def copy(self) -> "Row":
        return Row(self.game.copy(), self.seed, self.resets)

    def choose(self, bot: Kind) -> int | None:
        if self.game.state.table.is_over:
            return None
        return bots.choose(bot, self.game.state, rng.bot_bits(self.seed, len(self.game.past)))


class Batch:
    """To be atomic, a call changes copies of the rows and swaps them in with one assignment."""

    def __init__(self, games: Sequence[Engine], seed: int) -> None:
        self.rows = [Row(each.game.copy(), rng.output(seed, i)) for i, each in enumerate(games)]
        self.seed = seed

    @classmethod
    def dealt(cls, model: Engine, size: int, seed: int) -> Self:
        batch = cls([model] * size, seed)
        for row in batch.rows:
            row.game.restart(row.seed)
        return batch

    def __len__(self) -> int:
        return len(self.rows)

    def _copies(self) -> list[Row]:
        return [row.copy() for row in self.rows]

    def set_workers(self, workers: int) -> None:
        """Do nothing, because the twin only ever uses one thread."""

    def row(self, index: int) -> tuple[Engine, int, int]:
        row = self.rows[index]
        return Engine.of(row.game.copy()), row.seed, row.resets

    def resume(self, index: int, seed: int, resets: int) -> None:
        self.rows[index].seed, self.rows[index].resets = seed, resets

    def copy(self) -> Self:
        return self.take(range(len(self)))

    def take(self, rows: Sequence[int]) -> Self:
        batch = type(self)([], self.seed)
        batch.rows = [self.rows[i].copy() for i in rows]
        return batch

    def put(self, rows: Sequence[int], other: Self) -> None:
        copies = self._copies()
        for index, source in zip(rows, other._copies(), strict=True):
            copies[index].game, copies[index].seed = source.game, source.seed
        self.rows = copies

    def determinize(self, seeds: Sequence[int]) -> None:
        copies = self._copies()
        for row, seed in zip(copies, seeds, strict=True):
            row.game.determinize(seed)
            row.seed = seed
        self.rows = copies

    def reset(self, rows: Sequence[int], seeds: Sequence[int] | None) -> None:
        copies = self._copies()
        for nth, index in enumerate(rows):
            row = copies[index]
            row.resets += 1
            number = row.resets * len(copies) + index
            row.seed = rng.output(self.seed, number) if seeds is None else seeds[nth]
            row.game.restart(row.seed)
        self.rows = copies

    def step(self, actions: Array, chosen: Array | None) -> int | None:
        copies = self._copies()
        for index, (row, action) in enumerate(zip(copies, actions.tolist(), strict=True)):
            if (chosen is None or chosen[index]) and not row.game.state.table.is_over:
                packed = encoding.decode(row.game.state, action)
                if packed is None:
                    return index
                row.game.play(packed)
        self.rows = copies
        return None

    def step_legal(self, actions: Array, played: Array) -> None:
        copies = self._copies()
        for index, (row, action) in enumerate(zip(copies, actions.tolist(), strict=True)):
            packed = encoding.decode(row.game.state, action)
            played[index] = packed is not None and not row.game.play(packed)
        self.rows = copies

    def bot_actions(self, bot: Kind, out: Array) -> None:
        for index, row in enumerate(self.rows):
            packed = row.choose(bot)
            out[index] = -1 if packed is None else encoding.encode(row.game.state, packed)

    def play_for(self, bot: Kind, seats: Array) -> None:
        copies = self._copies()
        for row, own in zip(copies, seats.tolist(), strict=True):
            while own >> row.game.state.table.track.order[0] & 1 and (packed := row.choose(bot)):
                row.game.play(packed)
        self.rows = copies

    def num_legal_moves(self) -> int:
        return sum(len(row.game.state.legal_moves()) for row in self.rows)

    def features(self, states: Array, moves: Array, row: Array, action: Array) -> None:
        numbers = itertools.count()
        for index, state in enumerate(each.game.state for each in self.rows):
            states[index] = features.state_row(state)
            pairs = zip(state.legal_moves(), features.move_rows(state), strict=True)
            for (packed, values), number in zip(pairs, numbers, strict=False):
                moves[number], row[number] = values, index
                action[number] = encoding.encode(state, packed)

    def states_v2(self, out: Array) -> None:
        out[:] = [features_v2.state_row(row.game.state) for row in self.rows]

    def num_draws(self, actions: Array, out: Array) -> None:
        for index, (row, action) in enumerate(zip(self.rows, actions.tolist(), strict=True)):
            if (packed := encoding.decode(row.game.state, action)) is not None:
                out[index] = row.game.state.num_draws(packed)
            else:
                out[index] = 0 if row.game.state.table.is_over else -1

    def seeds(self, out: Array) -> None:
        out[:] = [row.seed for row in self.rows]

    def action_mask(self, out: Array) -> None:
        for row, mask in zip(self.rows, out, strict=True):
            encoding.action_mask(row.game.state, mask)

    def action_gains(self, out: Array) -> None:
        for row, gains in zip(self.rows, out, strict=True):
            encoding.action_gains(row.game.state, gains)

    def observe(self, seats: Array | None, out: Array) -> None:
        for index, row in enumerate(self.rows):
            seat = row.game.state.table.track.order[0] if seats is None else int(seats[index])
            encoding.observe(row.game.state, seat, out[index])

    def write_columns(self, skipped: int, out: Columns) -> None:
        writer = columns.Writer(out)
        for row in self.rows:
            writer.write(row.game, skipped)
