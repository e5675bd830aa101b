"""The words for what an engine refuses."""

from nova_luna._engine.protocol import Backend, Engine, Layout, LayoutError, Refusal, Refused
from nova_luna._values.checks import shown
from nova_luna._values.errors import IllegalMoveError, SetupError
from nova_luna._values.moves import Move, Place


def of_move(refusal: int, move: Move, engine: Engine, rules: Backend) -> IllegalMoveError:
    match Refusal(refusal), move:
        case Refusal.GAME_OVER, _:
            reason = "the game is over"
        case Refusal.NOT_ON_OFFER, Place(tile_id=id):
            offer = ", ".join(map(str, engine.offer()))
            reason = f"tile {shown(id)} is not on offer; the offer is {offer}"
        case Refusal.CELL_NOT_FREE, Place(x=x, y=y):
            reason = _why_not_free(x, y, engine)
        case Refusal.REFILL_IN_SOLO, _:
            reason = "a solo game has no refill by choice"
        case Refusal.WHEEL_TOO_FULL, _:
            tiles = sum(map(bool, engine.wheel()))
            reason = f"a refill needs a wheel of one or two tiles, and it holds {tiles}"
        case Refusal.PILE_EMPTY, _:
            reason = "there is nothing to refill with: the pile is empty"
        case Refusal.NOT_SOLO, _:
            reason = "only a solo game has a phase to end"
        case Refusal.PHASE_OVER, _:
            reason = "phase 1 has ended already"
        case _:
            placed = engine.discs - engine.discs_left(0)
            reason = f"ending the phase needs {rules.PHASE_DISCS} placed discs, not {placed}"
    return IllegalMoveError(reason)


def _why_not_free(x: int, y: int, engine: Engine) -> str:
    ids = {(x, y): id for id, x, y in engine.display(engine.current_player)}
    cell = f"{shown(x)},{shown(y)}"
    if not ids:
        return f"the first tile goes to cell 0,0, not {cell}"
    if (x, y) in ids:
        return f"cell {cell} already holds tile {ids[x, y]}"
    return f"cell {cell} shares no edge with a tile of player {engine.current_player}"


def of_layout(refused: Refused, layout: Layout, note: int | None) -> SetupError:
    """`note` is the one that the user gave."""
    error, numbers = refused
    match LayoutError(error):
        case LayoutError.SHARED_TIME:
            reason = f"turn_order is required, since players share the time {numbers[0]}"
        case LayoutError.AGAINST_TIMES:
            times = numbers[: len(layout.displays)]
            reason = f"turn_order {layout.turn_order} is against the players' times {times}"
        case LayoutError.NOTE_WITHOUT_SOLO:
            reason = "only a solo game has a note"
        case LayoutError.NOTE_OUT_OF_RANGE:
            reason = f"with this display, note must be from 1 to {numbers[0]}, not {shown(note)}"
        case LayoutError.TWO_WINNERS:
            reason = "two players have no discs left, but the game ends with the first"
        case LayoutError.WHEEL_NOT_REFILLED:
            reason = "the wheel is empty, but the rules would have refilled it from the pile"
        case LayoutError.NOTE_MISSING:
            reason = "a finished solo game needs its note"
        case LayoutError.CANNOT_RESIGN:
            reason = "neither a solo game nor a finished one can be resigned"
    return SetupError(reason)
