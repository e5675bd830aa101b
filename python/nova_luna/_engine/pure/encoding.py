"""Positions and moves as numbers, for machine learning. The manual documents the layout."""

from nova_luna._engine.protocol import Array
from nova_luna._engine.pure.rules import tasks
from nova_luna._engine.pure.rules.state import State
from nova_luna._engine.pure.rules.tile import Tile
from nova_luna._engine.shapes import max_cells, observation_parts
from nova_luna._values.limits import SLOTS
from nova_luna._values.moves import (
    CELL_BITS,
    CELL_MASK,
    PACKED_END_PHASE,
    PACKED_REFILL,
    unpack_cell,
)

OTHER_MOVES = [PACKED_REFILL, PACKED_END_PHASE]


def encode(state: State, packed: int) -> int | None:
    """Return the action for a move, or None if the move is illegal."""
    if state.check(packed):
        return None
    if packed < 0:
        return 3 * max_cells(len(state.pile)) + OTHER_MOVES.index(packed)
    offered = state.table.wheel.offer.index(packed >> CELL_BITS)
    return offered * max_cells(len(state.pile)) + state.display().grid.free_cells().index(
        packed & CELL_MASK
    )


def decode(state: State, action: int) -> int | None:
    """Return the move for an action, or None if the action is illegal."""
    offered, index = divmod(action, max_cells(len(state.pile)))
    if offered == 3 and index < len(OTHER_MOVES):
        return OTHER_MOVES[index] if OTHER_MOVES[index] == state.table.other_move() else None
    offer, cells = state.table.wheel.offer, state.display().grid.free_cells()
    if state.table.is_over or not 0 <= offered < len(offer) or index >= len(cells):
        return None
    return offer[offered] << CELL_BITS | cells[index]


def action_mask(state: State, out: Array) -> None:
    out[:] = False
    table, cells = state.table, max_cells(len(state.pile))
    if not table.is_over:
        for offered in range(len(table.wheel.offer)):
            out[offered * cells :][: len(state.display().grid.free)] = True
        out[3 * cells :] = not table.check_refill(), not table.check_end_phase()


def action_gains(state: State, out: Array) -> None:
    out[:] = 0
    cells, free = max_cells(len(state.pile)), len(state.display().grid.free)
    for number, (_, gain) in enumerate([] if state.table.is_over else state.for_each_gain()):
        out[number // free * cells + number % free] = min(gain, 127)


def observe(state: State, seat: int, out: Array) -> None:
    players = [*range(seat, len(state.displays)), *range(seat)]
    offer = [_tile_row(state.deck.tiles[id]) for id in state.table.wheel.offer]
    shapes = observation_parts(len(state.pile))
    out[:] = [
        *_table_row(state, seat),
        *_padded([_player_row(state, player) for player in players], *shapes["players"]),
        *_padded(offer, *shapes["offer"]),
        *_padded(_tile_rows(state, players), *shapes["tiles"]),
        *_padded(_cell_rows(state, seat), *shapes["cells"]),
    ]


def _padded(rows: list[list[int]], count: int, width: int) -> list[int]:
    return [number for row in rows for number in row] + [0] * ((count - len(rows)) * width)


def _table_row(state: State, seat: int) -> list[int]:
    table = state.table
    setup = [len(state.displays), seat, table.discs, table.wheel.moon, table.pile_size]
    return [*setup, table.phase() or 0, *divmod(table.note() or 0, 100), table.is_over]


def _player_row(state: State, player: int) -> list[int]:
    track = state.table.track
    lead = min(track.times[player] - min(track.times), 127)
    return [track.players_ahead(player) + 1, state.table.discs_left[player], lead]


def _tile_row(tile: Tile) -> list[int]:
    dots = [count for task in range(3) for count in tasks.counts(tile.dots, task)]
    return [*(tile.color == color for color in range(4)), tile.cost, *dots]


def _tile_rows(state: State, players: list[int]) -> list[list[int]]:
    rows = {id: [0, 0, 0, 0] for id in state.deck.tiles}
    for slot, id in enumerate(state.table.wheel.slots):
        if id:
            rows[id][0] = (slot - state.table.wheel.moon) % SLOTS
    for owner, player in enumerate(players, 1):
        for tile, cell in state.displays[player].placed:
            rows[tile.id] = [0, owner, *unpack_cell(cell)]
    return list(rows.values())


def _cell_rows(state: State, seat: int) -> list[list[int]]:
    display, rows = state.displays[seat], []
    for cell in [] if state.table.is_over else display.grid.free_cells():
        missing = [display.missing[neighbor] for neighbor in display.grid.neighbors(cell)]
        wanted = [sum(tasks.has_color(dots, color) for dots in missing) for color in range(4)]
        rows.append([*unpack_cell(cell), *display.contact(cell).support, *wanted])
    return rows
