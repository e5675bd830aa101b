"""How a review judges moves. It works backward, so that losses and luck explain every change.

A move that draws no tiles is worth as much as the position after it. The alternatives are searched
equally far ahead, and the position before the move is worth as much as the best of them all.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from nova_luna._engine import cancellation
from nova_luna._engine.search import default_iterations
from nova_luna._game.position import Position
from nova_luna._game.referee import Stream
from nova_luna._values.checks import MAX_SEED
from nova_luna._values.moves import Move, Place
from nova_luna.bots import Search

#: Each player's chance to win, or in solo the expected score.
Row: TypeAlias = tuple[float, ...]

#: How many solo points count as much as a 100% chance to win.
POINTS_PER_CHANCE = 40
#: The smallest loss that gets each label, as a chance to win and in solo points.
LABELS = {"blunder": 0.2, "mistake": 0.1, "inaccuracy": 0.05}
SOLO_LABELS = {"blunder": 10, "mistake": 5, "inaccuracy": 2}
#: How many moves, besides the one played, may get a search of their own.
MAX_ALTERNATIVES = 3
#: A game is close while the best move's chance is within this distance of 50%.
CLOSE_MARGIN = 0.4
#: In a close game, the search of a single move gets this many times the normal budget.
CLOSE_EFFORT = 2
#: An alternative is only searched if it looks this much better than the best move so far.
TOLERANCE = 0.005
#: A move's weight in the accuracy once the game is decided. In an even game it is 0.25.
MIN_STAKE = 0.005
#: A loss of this many logits divides a move's accuracy by e.
DECAY = 0.25


class Evaluation(NamedTuple):
    """A line of play and the chances that it leads to. In a finished game the line is empty."""

    chances: Row
    line: tuple[Move, ...]
    proven: bool = False

    def value(self, player: int) -> float:
        """The value for a player. Higher is better, and solo scores are scaled like chances."""
        is_solo = len(self.chances) == 1
        return -self.chances[0] / POINTS_PER_CHANCE if is_solo else self.chances[player]


class Judge:
    """Uses one seed for all searches, so that they sample the same refills and are comparable."""

    def __init__(self, search: Search, seed: int) -> None:
        self._search, self._seed = search, seed

    def backward(
        self, positions: Sequence[Position], history: Sequence[Move]
    ) -> Iterator[tuple[Evaluation, Evaluation]]:
        """Evaluate the move played and the best move in each position, from last to first.

        No move was played in the last position, so both evaluations are the same there.
        """
        best = self._rate(positions[-1], CLOSE_EFFORT)[0]
        yield best, best
        for position, move in zip(positions[-2::-1], history[::-1], strict=True):
            played, best = self._judge(position, Evaluation(best.chances, (move, *best.line)))
            yield played, best

    def _judge(self, position: Position, played: Evaluation) -> tuple[Evaluation, Evaluation]:
        mover, move, ratings = position.current_player, played.line[0], self._rate(position, 1)
        is_close = position.num_players == 1 or abs(ratings[0].value(mover) - 0.5) < CLOSE_MARGIN
        effort = CLOSE_EFFORT if is_close else 1
        if position.num_draws(move):
            played = self._rate_move(position, move, effort)
        best, tried = played, {symmetry_key(position, move)}
        own = next(each for each in ratings if each.line[0] == move)
        for other in ratings:
            is_no_better = own.proven and other.value(mover) <= own.value(mover)
            margin = 0 if other.proven else TOLERANCE
            if is_no_better or other.value(mover) <= best.value(mover) + margin:
                break
            key = symmetry_key(position, other.line[0])
            if len(tried) <= MAX_ALTERNATIVES and key not in tried:
                tried.add(key)
                searched = (
                    other if other.proven else self._rate_move(position, other.line[0], effort)
                )
                best = max(best, searched, key=lambda each: each.value(mover))
        return played, best

    def _rate_move(self, position: Position, move: Move, effort: int) -> Evaluation:
        """Give one move a search of its own, which does not know the tiles that were drawn."""
        if position.num_draws(move):
            return self._rate(position, effort, [move])[0]
        then = self._rate(position.after(move), effort)[0]
        return then._replace(line=(move, *then.line))

    def _rate(
        self, position: Position, effort: int, moves: list[Move] | None = None
    ) -> list[Evaluation]:
        cancellation.check()
        if position.score is not None:
            return [Evaluation((float(position.score),), ())]
        if position.is_over:
            seats = range(position.num_players)
            return [Evaluation(tuple(float(seat == position.winner) for seat in seats), ())]
        search = self._search
        rater = search._rater(position, Stream(self._seed), moves)
        iterations = min(effort * (search.iterations or default_iterations()), MAX_SEED)
        rows = rater(None, effort * search.seconds) if search.seconds else rater(iterations, None)
        return [
            Evaluation(tuple(row or [-each.value]), each.line, each.proven) for each, row in rows
        ]


def symmetry_key(position: Position, move: Move) -> object:
    """A key that is equal for moves that differ only by rotating or mirroring the display."""
    if not isinstance(move, Place):
        return move
    display = position.players[position.current_player].display
    return move.tile_id, *((move.x - x) ** 2 + (move.y - y) ** 2 for x, y in display)


def has_choice(position: Position) -> bool:
    first, *others = position.legal_moves()
    return any(
        symmetry_key(position, move) != symmetry_key(position, first) for move in reversed(others)
    )


def gain(before: Row, after: Row) -> Row:
    """How much each player gained from one row to the next. In solo, a lower score is a gain."""
    if len(after) == 1:
        return (before[0] - after[0],)
    return tuple(now - then for then, now in zip(before, after, strict=True))


def rounded(loss: float, is_solo: bool) -> float:
    """A loss as it is shown: in whole percent, or in solo in tenths of a point."""
    return round(loss, 1 if is_solo else 2)


def label(loss: float, is_solo: bool) -> str | None:
    """Labels use the rounded loss, so that no inaccuracy is shown as losing 10%."""
    labels, shown = SOLO_LABELS if is_solo else LABELS, rounded(loss, is_solo)
    return next((name for name, least in labels.items() if shown >= least), None)


def accuracy(choices: Sequence[tuple[float, float]], is_solo: bool) -> float | None:
    """A player's accuracy, given their chance before each move and the loss of that move.

    The same error loses more in a close game than in a lopsided one. Each loss is therefore divided
    by what was at stake, which converts it to logits, and moves are weighted by that stake.
    """
    if not choices:
        return None
    points = total = 0.0
    for chance, loss in choices:
        middle, lost = (0.5, loss / POINTS_PER_CHANCE) if is_solo else (chance - loss / 2, loss)
        stake = max(middle * (1 - middle), MIN_STAKE)
        points += stake * math.exp(-lost / stake / DECAY)
        total += stake
    return 100 * (points / total)
