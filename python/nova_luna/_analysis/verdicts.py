"""How a review judges: backward through the game, so that the books balance.

Without a draw, a move is worth what the next position turned out to be worth. Its rivals are
searched equally far ahead, and the position before it is worth as much as the best of them.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from nova_luna._engine import cancellation
from nova_luna._engine.search import default_iterations
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._game.referee import Stream
from nova_luna._values.checks import MAX_SEED
from nova_luna._values.moves import Move, Place
from nova_luna.bots import Search

#: Each player's chance to win, or in solo the expected score.
Row: TypeAlias = tuple[float, ...]

#: The solo points that weigh as much as a chance of 100%.
POINTS_PER_CHANCE = 40
#: The least loss of each label, in chances and in points.
LABELS = {"blunder": 0.2, "mistake": 0.1, "inaccuracy": 0.05}
SOLO_LABELS = {"blunder": 10, "mistake": 5, "inaccuracy": 2}
#: The most moves that get a search of their own beside the one played.
RIVALS = 3
#: All values come from those searches, so they get this many times the budget while the game is
#: open: while the best move's chance is this near to even.
CLOSER, OPEN = 2, 0.4
#: A rival needs none unless it looks this much better than the best move so far.
TOLERANCE = 0.005
#: What a move counts in an accuracy when the game is decided, beside 0.25 when it is even.
MIN_STAKE = 0.005
#: A move's accuracy falls to 1/e with each loss of so many logits.
DECAY = 0.25


class Outlook(NamedTuple):
    """A line of play, and what it leads to. That of a finished game has no move."""

    chances: Row
    line: tuple[Move, ...]
    proven: bool = False

    def value(self, player: int) -> float:
        """Higher is better, and solo is on the scale of a chance."""
        is_solo = len(self.chances) == 1
        return -self.chances[0] / POINTS_PER_CHANCE if is_solo else self.chances[player]


class Judge:
    """All its searches have one seed, so that they try the same refills and luck cancels out."""

    def __init__(self, search: Search, seed: int) -> None:
        self._search, self._seed = search, seed

    def backward(
        self, positions: Sequence[Position], history: Sequence[Move]
    ) -> Iterator[tuple[Outlook, Outlook]]:
        """The played and the best outlook of each position, from the last, where both are one."""
        best = self._rate(positions[-1], CLOSER)[0]
        yield best, best
        for position, move in zip(positions[-2::-1], history[::-1], strict=True):
            played, best = self._judge(position, Outlook(best.chances, (move, *best.line)))
            yield played, best

    def _judge(self, position: Position, played: Outlook) -> tuple[Outlook, Outlook]:
        mover, move, ratings = position.current_player, played.line[0], self._rate(position, 1)
        is_open = position.num_players == 1 or abs(ratings[0].value(mover) - 0.5) < OPEN
        effort = CLOSER if is_open else 1
        if position.num_draws(move):
            played = self._after(position, move, effort)
        best, shapes = played, {shape(position, move)}
        own = next(each for each in ratings if each.line[0] == move)
        for rival in ratings:
            is_no_better = own.proven and rival.value(mover) <= own.value(mover)
            margin = 0 if rival.proven else TOLERANCE
            if is_no_better or rival.value(mover) <= best.value(mover) + margin:
                break
            if len(shapes) <= RIVALS and shape(position, rival.line[0]) not in shapes:
                shapes.add(shape(position, rival.line[0]))
                closer = rival if rival.proven else self._after(position, rival.line[0], effort)
                best = max(best, closer, key=lambda outlook: outlook.value(mover))
        return played, best

    def _after(self, position: Position, move: Move, effort: int) -> Outlook:
        """What a move is worth by a search of its own, which sees no draw."""
        if position.num_draws(move):
            return self._rate(position, effort, [move])[0]
        game = Game.from_position(position, seed=0)
        game.play(move)
        then = self._rate(game.position(), effort)[0]
        return then._replace(line=(move, *then.line))

    def _rate(
        self, position: Position, effort: int, moves: list[Move] | None = None
    ) -> list[Outlook]:
        cancellation.check()
        if position.score is not None:
            return [Outlook((float(position.score),), ())]
        if position.is_over:
            seats = range(position.num_players)
            return [Outlook(tuple(float(seat == position.winner) for seat in seats), ())]
        search = self._search
        rater = search._rater(position, Stream(self._seed), moves)
        iterations = min(effort * (search.iterations or default_iterations()), MAX_SEED)
        rows = rater(None, effort * search.seconds) if search.seconds else rater(iterations, None)
        return [Outlook(tuple(row or [-each.value]), each.line, each.proven) for each, row in rows]


def shape(position: Position, move: Move) -> object:
    """It is the same for moves that a turn or a mirror makes equal: they keep all distances."""
    if not isinstance(move, Place):
        return move
    display = position.players[position.current_player].display
    return move.tile_id, *((move.x - x) ** 2 + (move.y - y) ** 2 for x, y in display)


def has_choice(position: Position) -> bool:
    first, *others = position.legal_moves()
    return any(shape(position, move) != shape(position, first) for move in reversed(others))


def gain(before: Row, after: Row) -> Row:
    """What a change brought each player. In solo a lower score is the better one."""
    if len(after) == 1:
        return (before[0] - after[0],)
    return tuple(now - then for then, now in zip(before, after, strict=True))


def label(loss: float, is_solo: bool) -> str | None:
    """It goes by the loss as it is shown, so that no inaccuracy is said to lose 10%."""
    labels, shown = (SOLO_LABELS, round(loss, 1)) if is_solo else (LABELS, round(loss, 2))
    return next((name for name, least in labels.items() if shown >= least), None)


def accuracy(choices: Sequence[tuple[float, float]], is_solo: bool) -> float | None:
    """From the mover's chance before each of their choices, and its loss.

    An error costs the more chance, the more open the game is. So a loss is measured against that
    stake, which turns it into logits, and the moves of a decided game count for next to nothing.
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
