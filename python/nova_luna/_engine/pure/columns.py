"""Writes the state of games into the named arrays of `shapes.COLUMNS`."""

import itertools
from collections.abc import Callable

from nova_luna._engine.protocol import Array, Columns
from nova_luna._engine.pure.rules import ending, key
from nova_luna._engine.pure.rules.game import Game
from nova_luna._engine.pure.rules.state import State
from nova_luna._engine.shapes import MOVE_COLUMNS
from nova_luna._values.moves import CELL_BITS, CELL_MASK, unpack_cell


def _completed(state: State) -> list[list[bool]]:
    done = {task for display in state.displays for task in display.completed()}
    return [[(id, index) in done for index in range(3)] for id in state.deck.tiles]


_VALUES: dict[str, Callable[[State], object]] = {
    "current_player": lambda state: state.table.track.order[0],
    "is_over": lambda state: state.table.is_over,
    "winner": lambda state: state.table.winner(),
    "score": lambda state: state.table.score(),
    "pile_size": lambda state: state.table.pile_size,
    "discs_left": lambda state: state.table.discs_left,
    "time": lambda state: state.table.track.times,
    "ranking": lambda state: state.table.ranking(),
    "key": key.of,
    "completed": _completed,
    "owner": State.owners,
}


class Writer:
    """Writes one game after another."""

    def __init__(self, out: Columns) -> None:
        self.out, self.games, self.moves = out, itertools.count(), itertools.count()

    def write(self, game: Game, skipped: int = 0) -> None:
        """Write the next row, leaving out the first `skipped` moves."""
        row = next(self.games)
        for name in self.out.keys() - MOVE_COLUMNS.keys():
            value = len(game.past) - skipped if name == "num_moves" else _VALUES[name](game.state)
            self.out[name][row] = -1 if value is None else value
        if "kind" in self.out:
            for values, move in zip(_moves(game)[skipped:], self.moves, strict=False):
                for name in self.out.keys() & values.keys():
                    self.out[name][move] = values[name]


def _moves(game: Game) -> list[dict[str, int]]:
    rows = []
    for (packed, before), after in zip(game.past, game.tables()[1:], strict=True):
        player, offer = before.track.order[0], [*before.wheel.offer, 0, 0]
        x, y = unpack_cell(packed & CELL_MASK) if packed >= 0 else (0, 0)
        discs = before.discs_left[player] - after.discs_left[player]
        move = {"kind": max(0, -packed), "tile": max(0, packed >> CELL_BITS), "x": x, "y": y}
        offered = {f"offer_{index}": offer[index] for index in range(3)}
        rows.append({"player": player, **move, "discs_placed": discs, **offered})
    return rows


def endings(discs_left: Array, out: Array) -> None:
    out[:] = [ending.of(row) for row in discs_left.tolist()]
