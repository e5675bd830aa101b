"""Builds a state from a position that a user describes, and checks it against the rules."""

from nova_luna._engine.protocol import Layout, LayoutError, Refused
from nova_luna._engine.pure.rules import pile as piles
from nova_luna._engine.pure.rules.deck import Deck
from nova_luna._engine.pure.rules.display import Display
from nova_luna._engine.pure.rules.solo import Solo
from nova_luna._engine.pure.rules.state import State
from nova_luna._engine.pure.rules.table import Table
from nova_luna._engine.pure.rules.track import Track
from nova_luna._engine.pure.rules.wheel import Wheel
from nova_luna._values.moves import pack_cell


def state(layout: Layout, deck: Deck, discs: int) -> State | Refused:
    """Return the state for a layout, with the unseen tiles in sorted order."""
    seen = [id for rows in layout.displays for id, _, _ in rows] + list(filter(None, layout.wheel))
    built = State.new(deck, len(layout.displays), discs, piles.deal(list(deck.tiles), 0, seen))
    table, costs = built.table, []
    table.set_handicap(layout.handicap)
    for player, rows in enumerate(layout.displays):
        display = Display.of((deck.tiles[id], pack_cell(x, y)) for id, x, y in rows)
        built.displays[player] = display
        costs.append(sum(tile.cost for tile, _ in display.placed))
        table.place_discs(player, display.num_completed)
    if table.solo:
        table.solo = Solo(costs[0], layout.note)
    elif isinstance(ordered := track(layout, costs), Track):
        table.track = ordered
    else:
        return ordered
    table.wheel = Wheel(list(layout.wheel), layout.moon)
    table.pile_size = len(deck.tiles) - len(seen)
    table.is_over = table.wheel.num_tiles == 0 or 0 in table.discs_left
    if refused := check_note(layout, table) or check_end(table):
        return refused
    if layout.resigned is not None and table.resign(layout.resigned):
        return LayoutError.CANNOT_RESIGN, []
    return built


def track(layout: Layout, times: list[int]) -> Track | Refused:
    if not layout.turn_order:
        if shared := [time for time in times if time and times.count(time) > 1]:
            return LayoutError.SHARED_TIME, shared[:1]
    elif [times[player] for player in layout.turn_order] != sorted(times):
        return LayoutError.AGAINST_TIMES, times
    return Track(layout.turn_order or range(len(times)), times)


def check_note(layout: Layout, table: Table) -> Refused | None:
    if layout.note is None:
        return None
    if table.solo is None:
        return LayoutError.NOTE_WITHOUT_SOLO, []
    highest = table.solo.highest_note()
    return None if 1 <= layout.note <= highest else (LayoutError.NOTE_OUT_OF_RANGE, [highest])


def check_end(table: Table) -> Refused | None:
    if table.discs_left.count(0) > 1:
        return LayoutError.TWO_WINNERS, []
    if not table.is_over or table.note() is not None:
        return None
    if table.pile_size and 0 not in table.discs_left:
        return LayoutError.WHEEL_NOT_REFILLED, []
    return (LayoutError.NOTE_MISSING, []) if table.solo else None
