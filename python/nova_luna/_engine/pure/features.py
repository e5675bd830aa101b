"""Numbers that a small network can learn from. The manual says what each one counts."""

from collections.abc import Iterable

from nova_luna._engine.pure.rules import tasks
from nova_luna._engine.pure.rules.display import Display
from nova_luna._engine.pure.rules.state import State
from nova_luna._engine.pure.rules.tile import Tile
from nova_luna._engine.shapes import MOVE_FEATURES
from nova_luna._values.moves import PACKED_END_PHASE, PACKED_REFILL, ROW

LIMIT = 4

#: A count and its unit.
Count = tuple[int, int]


def state_row(state: State) -> list[float]:
    table, times = state.table, state.table.track.times
    mover, cost_unit = table.track.order[0], highest_cost(state)
    rivals = sorted(table.track.order[1:], key=table.discs_left.__getitem__)[:1]
    points = table.solo.cost + (table.solo.note or table.solo.cost) if table.solo else 0
    return scaled(
        (len(state.displays) - 1, 2),
        (table.wheel.num_tiles, 8),
        (table.pile_size, len(state.pile)),
        (_head_start(state) or 0, cost_unit),
        (table.discs_left[mover], 16),
        (len(state.display().grid.free), 16),
        *((count, 4) for count in _backlog(state.display().missing)),
        (sum(times[rival] - times[mover] for rival in rivals), cost_unit),
        (sum(table.discs_left[rival] for rival in rivals), 16),
        *((count, 4) for count in _backlog(state.displays[rivals[0]].missing if rivals else [])),
        (table.note() is not None, 1),
        (points, 16 * cost_unit),
    )


def move_rows(state: State) -> list[list[float]]:
    """Return a row for each legal move, in order."""
    if state.table.is_over:
        return []
    rows, cells = [], state.display().grid.free_cells()
    for tile in map(state.deck.tiles.__getitem__, state.table.wheel.offer):
        start = [0.0, 0.0, *scaled(*_of_tile(state, tile))]
        rows += [start + scaled(*_of_placement(state, tile, cell)) for cell in cells]
    if other := state.table.other_move():
        kind = [float(other == PACKED_REFILL), float(other == PACKED_END_PHASE)]
        rows.append(kind + [0.0] * (len(MOVE_FEATURES) - len(kind)))
    return rows


def scaled(*counts: Count) -> list[float]:
    return [min(count / unit, LIMIT) for count, unit in counts]


def highest_cost(state: State) -> int:
    return max(tile.cost for tile in state.deck.tiles.values())


def _head_start(state: State) -> int | None:
    """Return the time that the mover can spend and still move again."""
    order, times = state.table.track.order, state.table.track.times
    return times[order[1]] - times[order[0]] if len(order) > 1 else None


def _sizes(dots: int) -> list[int]:
    """Return the number of dots in each task."""
    return [(dots >> tasks.LANE * task & 0xFFFF).bit_count() for task in range(3)]


def _backlog(tiles: Iterable[int]) -> list[int]:
    """Count the tasks that miss one dot, two, and more, given each tile's missing dots."""
    sizes = [min(size, 3) for dots in tiles for size in _sizes(dots)]
    return [sizes.count(size) for size in (1, 2, 3)]


def _untouched(dots: int, support: list[int]) -> set[int]:
    """Return the colors that a tile misses and does not touch. Each needs a free side."""
    return {color for color in range(4) if tasks.has_color(dots, color) and not support[color]}


def _of_tile(state: State, tile: Tile) -> list[Count]:
    wheel, time = state.table.wheel, _head_start(state)
    wanted = [sum(tasks.has_color(dots, tile.color) for dots in d.missing) for d in state.displays]
    own = wanted.pop(state.table.track.order[0])
    others = [state.deck.tiles[id] for id in wheel.slots if id and id != tile.id]
    return [
        (tile.cost, highest_cost(state)),
        (wheel.offer.index(tile.id), 2),
        (time is None or tile.cost <= time, 1),
        (own, 4),
        (sum(wanted), 4 * max(len(wanted), 1)),
        (sum(tasks.has_color(other.dots, tile.color) for other in others), 4),
    ]


def _of_placement(state: State, tile: Tile, cell: int) -> list[Count]:
    display, grid = state.display(), state.display().grid
    contact, neighbors = display.contact(cell), grid.neighbors(cell)
    missing, completes = display.missing_on(tile, contact), display.gain(tile, contact)
    opened = {cell - ROW, cell - 1, cell + 1, cell + ROW} - grid.free - grid.tiles.keys()
    older = [(display.missing[i], dots) for i, dots in display.for_each_served(contact, tile.color)]
    primed = sum(
        now <= 1 < then
        for before, after in older
        for then, now in zip(_sizes(before), _sizes(after), strict=True)
    )
    waiting = [missing, *(after for _, after in older)]
    sides = [_sides(display, index, tile.color) for index in neighbors]
    return [
        (len(neighbors), 2),
        (len(opened), 2),
        (sum(contact.support), 4),
        (contact.support[tile.color], 2),
        (completes, 2),
        (completes >= state.table.discs_left[state.table.track.order[0]], 1),
        ((tile.dots & ~missing).bit_count(), 4),
        *((count, 2) for count in _backlog([missing])),
        (len(_untouched(missing, contact.support)), 2),
        (sum((before & ~after).bit_count() for before, after in older), 4),
        (primed, 2),
        (sum(tasks.has_color(dots, tile.color) for dots in waiting), 2),
        (sum(needed > 0 for needed, _ in sides), 2),
        (sum(needed > left for needed, left in sides), 1),
    ]


def _sides(display: Display, index: int, color: int) -> tuple[int, int]:
    """Return the free sides that a tile would need and have, after a new neighbor of `color`."""
    support = display.count_colors(display.reach[index] & ~(1 << index))
    needed = _untouched(display.missing[index], support) - {color}
    return len(needed), 3 - len(display.grid.neighbors(display.placed[index][1]))
