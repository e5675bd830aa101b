"""What a move did. Events are computed on demand, so they cost nothing during play."""

from nova_luna._engine.pure.rules.state import State
from nova_luna._engine.pure.rules.table import Table
from nova_luna._values.moves import CELL_BITS, CELL_MASK
from nova_luna._values.reports import EventRow


def of(before: Table, packed: int, state: State) -> EventRow:
    """Return the event for the move that led from the table `before` to `state`."""
    player, completed = before.track.order[0], []
    if packed >= 0:
        display = state.displays[player].copy()
        display.remove_last()
        completed = display.preview(state.deck.tiles[packed >> CELL_BITS], packed & CELL_MASK)
    discs_placed = before.discs_left[player] - state.table.discs_left[player]
    drawn = state.pile[len(state.pile) - before.pile_size : state.num_drawn()]
    return player, packed, completed, discs_placed, drawn
