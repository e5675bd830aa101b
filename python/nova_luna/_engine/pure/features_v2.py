"""Version 2 of the features of a position. The manual says what each column counts."""

from nova_luna._engine.pure import features
from nova_luna._engine.pure.features import Count
from nova_luna._engine.pure.rules import status, tasks
from nova_luna._engine.pure.rules.display import Contact, Display
from nova_luna._engine.pure.rules.state import State
from nova_luna._engine.pure.rules.tile import Tile
from nova_luna._engine.shapes import FIT_FEATURES, WHEEL_TILES

COLORS = range(4)


def state_row(state: State) -> list[float]:
    slots, moon = state.table.wheel.slots, state.table.wheel.moon
    wheel = [state.deck.tiles[id] for id in slots[moon:] + slots[:moon] if id]
    highest_cost, players = features.highest_cost(state), len(state.displays)
    counts = [(tile.cost, highest_cost) for tile in wheel] + _padding(wheel, 1)
    for offset in range(players):
        counts += _of_player(state, (state.table.track.order[0] + offset) % players, wheel)
    return features.state_row(state) + features.scaled(*counts)


def _padding(wheel: list[Tile], columns: int) -> list[Count]:
    """Return zeros in place of the tiles that are gone from the wheel."""
    return [(0, 1)] * ((WHEEL_TILES - len(wheel)) * columns)


def _of_player(state: State, player: int, wheel: list[Tile]) -> list[Count]:
    display, track = state.displays[player], state.table.track
    discs_left = state.table.discs_left[player]
    supply = [sum(tile.color == color for tile in wheel) for color in COLORS]
    contacts = [display.contact(cell) for cell in display.grid.free]
    supports = [[min(count, 4) for count in contact.support] for contact in contacts]
    longest = [max(support[color] for support in supports) for color in COLORS]
    touched = [4 - support.count(0) for support in supports]
    older = [[_gain_of_older(display, each, color) for each in contacts] for color in COLORS]
    completes, dots = zip(*map(max, older), strict=True)
    counts = [
        (discs_left, 16),
        (track.times[player] - track.times[track.order[0]], features.highest_cost(state)),
        (len(contacts), 16),
        (sum(colors >= 2 for colors in touched), 4),
        (sum(colors >= 3 for colors in touched), 2),
        (max(map(sum, supports)), 4),
        *((sum(most >= support for most in longest), 2) for support in (2, 3, 4)),
        *((count, 4) for count in _open_tasks(display, supply)),
        *((count, 2) for count in sorted(completes, reverse=True)[:2]),
        (sum(dots), 8),
        (sum(completes[color] for color in COLORS if supply[color]), 4),
    ]
    for tile in wheel:
        gains = []
        for contact, (older_tasks, older_dots) in zip(contacts, older[tile.color], strict=True):
            own_tasks, own_dots = _gain(tile.dots, display.missing_on(tile, contact))
            gains.append((older_tasks + own_tasks, older_dots + own_dots))
        most_tasks, most_dots = max(gains)
        extended = [longest[color] + supply[color] - (color == tile.color) for color in COLORS]
        prospects = tasks.between(tile.dots, tile.dots & ~tasks.supports(extended))
        counts += [(most_tasks, 2), (most_dots, 4), (prospects, 2), (most_tasks >= discs_left, 1)]
    return counts + _padding(wheel, len(FIT_FEATURES))


def _gain(before: int, after: int) -> tuple[int, int]:
    """Return the tasks completed and the dots served, given the missing dots before and after."""
    return tasks.between(before, after), (before & ~after).bit_count()


def _gain_of_older(display: Display, contact: Contact, color: int) -> tuple[int, int]:
    """Return what a tile of this color would do for the older tiles, on the cell of `contact`."""
    served = display.for_each_served(contact, color)
    gains = [_gain(display.missing[index], missing) for index, missing in served]
    return sum(completed for completed, _ in gains), sum(dots for _, dots in gains)


def _open_tasks(display: Display, supply: list[int]) -> list[int]:
    """Return the counts from `open_1` to `one_color`."""
    exposed = status.exposed(display)
    found, growing, supplied, one_color = [], [], [], 0
    for index, (_, cell) in enumerate(display.placed):
        can_grow = display.count_colors(display.reach[index] & exposed & ~(1 << index))
        free_sides = 4 - len(display.grid.neighbors(cell))
        for task in range(3):
            missing = tasks.counts(display.missing[index], task)
            sides = sum(missing[color] > 0 and not can_grow[color] for color in COLORS)
            if (size := sum(missing)) and sides <= free_sides:
                found.append(size)
                if sides == 0:
                    growing.append(size)
                if all(missing[color] <= supply[color] for color in COLORS):
                    supplied.append(size)
                one_color += size > 1 and size in missing
    return [
        *map(found.count, (1, 2, 3, 4)),
        *map(growing.count, (1, 2, 3)),
        *map(supplied.count, (1, 2, 3)),
        one_color,
    ]
