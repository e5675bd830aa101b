"""A 64-bit hash of a position. Users store these keys, so the algorithm must never change."""

from nova_luna._engine import rng
from nova_luna._engine.pure.rules.state import State
from nova_luna._values.moves import unpack_cell


def of(state: State) -> int:
    """XOR the hashes of each placed tile, each tile on the wheel, and the rest of the table."""
    table, order = state.table, 0
    key = 0 if table.resigned is None else hash(7, table.resigned, 0, 0)
    for player, display in enumerate(state.displays):
        order |= table.track.players_ahead(player) << 2 * player
        if table.handicap[player]:
            key ^= hash(6, player, table.handicap[player], 0)
        for tile, cell in display.placed:
            key ^= hash(player, tile.id, *unpack_cell(cell))
    for slot, id in enumerate(table.wheel.slots):
        key ^= hash(4, id, slot, 0) if id else 0
    setup = len(state.displays) << 8 | table.discs
    return key ^ hash(5, setup, table.wheel.moon << 8 | order, table.note() or 0)


def hash(a: int, b: int, c: int, d: int) -> int:
    return rng.output(a << 48 | b << 32 | (c & 0xFFFF) << 16 | d & 0xFFFF, 0)
