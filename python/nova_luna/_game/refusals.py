"""Turns an engine's error codes into exceptions with messages."""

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
            reason = "you cannot choose to refill in a solo game"
        case Refusal.WHEEL_TOO_FULL, _:
            tiles = sum(map(bool, engine.wheel()))
            reason = f"you can only refill when the wheel has one or two tiles, but it has {tiles}"
        case Refusal.PILE_EMPTY, _:
            reason = "you cannot refill because the pile is empty"
        case Refusal.NOT_SOLO, _:
            reason = "you can only end the phase in a solo game"
        case Refusal.PHASE_OVER, _:
            reason = "phase 1 has already ended"
        case _:
            placed = engine.discs - engine.discs_left(0)
            needed = rules.PHASE_DISCS
            reason = f"you must place {needed} discs to end the phase, and have placed {placed}"
    return IllegalMoveError(reason)


def _why_not_free(x: int, y: int, engine: Engine) -> str:
    ids = {(x, y): id for id, x, y in engine.display(engine.current_player)}
    cell = f"{shown(x)},{shown(y)}"
    if not ids:
        return f"the first tile must go on cell 0,0, not {cell}"
    if (x, y) in ids:
        return f"cell {cell} already holds tile {ids[x, y]}"
    return f"cell {cell} does not share an edge with any tile in the player's display"


def of_layout(refused: Refused, layout: Layout, note: int | None) -> SetupError:
    """Explain why a position is invalid. `note` is the value that the user passed."""
    error, numbers = refused
    match LayoutError(error):
        case LayoutError.SHARED_TIME:
            reason = f"turn_order is required, because several players are at time {numbers[0]}"
        case LayoutError.AGAINST_TIMES:
            times = numbers[: len(layout.displays)]
            reason = f"turn_order {layout.turn_order} does not match the players' times {times}"
        case LayoutError.NOTE_WITHOUT_SOLO:
            reason = "note is the score of phase 1, so it only applies to a solo game"
        case LayoutError.NOTE_OUT_OF_RANGE:
            reason = f"with this display, note must be from 1 to {numbers[0]}, not {shown(note)}"
        case LayoutError.TWO_WINNERS:
            reason = "two players have no discs left, but the game ends as soon as one runs out"
        case LayoutError.WHEEL_NOT_REFILLED:
            reason = "the wheel is empty, but the rules would have refilled it from the pile"
        case LayoutError.NOTE_MISSING:
            reason = "a finished solo game needs note, the score of phase 1"
        case LayoutError.CANNOT_RESIGN:
            reason = "a player cannot resign a solo game or a game that is already over"
    return SetupError(reason)
