"""Explain a move: collect the ways in which the best move beats it, and give the main one."""

from collections.abc import Iterator, Sequence

from nova_luna._analysis import display_reasons, line_reasons, verdicts
from nova_luna._analysis.variation import Comparison, Reason
from nova_luna._values.deck import Deck
from nova_luna._values.moves import REFILL, Move, Place
from nova_luna._values.reports import Part
from nova_luna._values.tiles import Tile
from nova_luna._values.words import player_name

#: A difference that is worth fewer discs than this explains nothing.
MIN_WEIGHT = 0.2


def explain(lines: Comparison, loss: float) -> tuple[Part, ...]:
    best, played = lines
    if played.move == best.move:
        return _subject(played.move), " was the best move."
    if not verdicts.rounded(loss, lines.is_solo):
        return _subject(played.move), " was about as good as the best move."
    is_same_tile = best.tile is not None and best.tile == played.tile
    reason = max(_reasons(lines, is_same_tile), key=lambda each: each.weight, default=None)
    better = "better" if verdicts.label(loss, lines.is_solo) else "slightly better"
    verdict = f" was a {better} placement" if is_same_tile else f" was {better}"
    if loss == 1 and not lines.is_solo:
        verdict = " would have won by force"
    if reason is None or reason.weight < MIN_WEIGHT:
        advice = "but there is no simple reason why. Compare the two lines."
        return _subject(best.move), f"{verdict}, {advice}"
    return _subject(best.move), f"{verdict}: ", *reason.parts, "."


def spell(parts: Sequence[Part], deck: Deck, names: Sequence[str] | None) -> str:
    """Players know a tile by its color and cost. Its id tells it from others that share those."""

    def face(tile: Tile) -> str:
        return f"{tile.color.name.lower()} {tile.cost}"

    def word(part: Part) -> str:
        if isinstance(part, Place):
            return f"{face(deck[part.tile_id])} ({part})"
        if isinstance(part, Tile):
            return f"{face(part)} (#{part.id})"
        return player_name(part, names) if isinstance(part, int) else part

    text = "".join(map(word, parts))
    return text[0].upper() + text[1:]


def _subject(move: Move) -> Part:
    if isinstance(move, Place):
        return move
    return "Refilling" if move is REFILL else "Ending phase 1"


def _reasons(lines: Comparison, is_same_tile: bool) -> Iterator[Reason]:
    yield from line_reasons.own_win(lines)
    if not is_same_tile:
        yield from line_reasons.opponents_win(lines)
        yield from line_reasons.first_pick(lines)
    if lines.best.tile is None or lines.played.tile is None:
        yield from line_reasons.tile_or_refill(lines)
        return
    yield from line_reasons.discs_now(lines)
    yield from display_reasons.blocked_tasks(lines)
    yield from display_reasons.nearer_task(lines)
    yield from display_reasons.better_cell(lines)
    yield from line_reasons.later_tile(lines)
    if is_same_tile:
        yield from display_reasons.longer_chain(lines)
    else:
        yield from display_reasons.own_tasks(lines)
        yield from line_reasons.lower_cost(lines)
        yield from line_reasons.tile_left(lines)
        yield from line_reasons.tile_avoided(lines)
