"""What each move of a game cost, and what each draw brought."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nova_luna._engine import cancellation, rng
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._game.referee import Stream
from nova_luna._pickles import Recipe, fields_recipe, recipe
from nova_luna._progress import progress_bar
from nova_luna._render.page import replay_html
from nova_luna._render.review import page, picture, text
from nova_luna._render.review.report import Report, Verdict
from nova_luna._values import checks
from nova_luna._values.moves import Move
from nova_luna.bots import Search

#: A number for each player.
Row: TypeAlias = tuple[float, ...]
Rows: TypeAlias = tuple[Row, ...]


@dataclass(frozen=True)
class ReviewedMove:
    """A move, as :func:`review` judges it. Amounts are chances to win, or points in solo.

    >>> game = nl.Game(seed=7)
    >>> game.play("5@0,0")
    >>> [first] = nl.review(game).moves
    >>> first.player, first.move, first.loss >= 0, first.luck
    (0, Place(5, 0, 0), True, 0.0)
    >>> nl.Game(seed=7).is_legal(first.best)
    True
    """

    player: int
    """Who moved."""
    move: Move
    """The move that was played."""
    best: Move
    """The move that the search rates highest."""
    loss: float
    """The best move's value less this one's. It is never negative."""
    luck: float
    """The mover's value after the draw, less this move's value. Positive is good, in solo too.
    It is 0 where no tile was drawn."""

    def __reduce__(self) -> Recipe:
        return fields_recipe(self)


class Review:
    """What :func:`review` returns. It prints as a table, and never changes.

    It keeps the game's moves and names, and nothing that tells the pile.

    >>> review = nl.review(nl.Game(num_players=3, seed=7))
    >>> str(review).splitlines()[-1]
    'No costly move.'
    """

    __slots__ = ("_chances", "_game", "_luck", "_moves", "_seed")

    _chances: Rows
    _game: Game
    #: For each move, what its draw brought each player. A row is empty without a draw.
    _luck: Rows
    _moves: tuple[ReviewedMove, ...]
    _seed: int

    @classmethod
    def _load(
        cls, game: Game, seed: int, moves: tuple[ReviewedMove, ...], chances: Rows, luck: Rows
    ) -> Self:
        """Stored pickles call this by name, with these arguments."""
        review = cls.__new__(cls)
        review._game, review._seed = game, seed
        review._moves, review._chances, review._luck = moves, chances, luck
        return review

    @property
    def moves(self) -> tuple[ReviewedMove, ...]:
        """One for each move of the game's history.

        >>> nl.review(nl.Game()).moves
        ()
        """
        return self._moves

    @property
    def chances(self) -> NDArray[np.float64]:
        """Each player's chance to win, at the start and after each move, by player.

        Each row sums to 1. In solo, the one column is the expected score. The array is read-only.

        >>> nl.review(nl.Game(num_players=3)).chances.shape
        (1, 3)
        """
        chances = np.array(self._chances, np.float64)
        chances.flags.writeable = False
        return chances

    @property
    def seed(self) -> int:
        """The seed of the searches.

        >>> nl.review(nl.Game(), seed=5).seed
        5
        """
        return self._seed

    def to_svg(self, *, names: Iterable[str] | None = None, narrow: bool = False) -> str:
        """A chart of the chances, with each player's costliest moves. Jupyter shows it inline.

        >>> nl.review(nl.Game()).to_svg(names=["Ada", "Ben"])[:4]
        '<svg'

        Args:
            names: A text for each player, instead of the game's ``metadata["names"]``.
            narrow: Draw one column, for a phone.

        Raises:
            SetupError: There is not one name for each player.
        """
        return picture.review_svg(self._report(names), narrow)

    def to_html(self, *, names: Iterable[str] | None = None) -> str:
        """A self-contained page that steps through the game, with the chart and the verdicts.

        >>> nl.review(nl.Game()).to_html()[:15]
        '<!doctype html>'

        Args:
            names: As for :meth:`to_svg`.
        """
        return self._replay_page("Nova Luna", names)

    def _replay_page(self, title: str, names: Iterable[str] | None = None) -> str:
        report, engine = self._report(names), self._game._engine.copy()
        tiles, notes = self._game.deck, page.notes(report)
        return replay_html(f"{title}: {report.title}", engine, tiles, report.scene.names, notes)

    def _report(self, names: Iterable[str] | None = None) -> Report:
        verdicts = [
            Verdict(index + 1, each.player, each.move, each.best, each.loss, self._luck[index])
            for index, each in enumerate(self._moves)
        ]
        return Report(self._game._scene(names), verdicts, self._chances)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __repr__(self) -> str:
        return text.review_text(self._report(), self._seed)

    def __eq__(self, other: object) -> bool:
        return self._parts() == other._parts() if isinstance(other, Review) else NotImplemented

    def __hash__(self) -> int:
        return hash((self._seed, self._moves, self._chances))

    def _parts(self) -> tuple[object, ...]:
        return (
            self._seed,
            self._moves,
            self._chances,
            self._game.position(),
            self._game._names_to_show(),
        )

    def __reduce__(self) -> Recipe:
        return recipe(
            "Review._load", self._game, self._seed, self._moves, self._chances, self._luck
        )


def review(
    game: Game, *, search: Search | None = None, seed: int | None = None, progress: bool = False
) -> Review:
    """Rate every position of a game, finished or not, and tell errors from luck.

    There is no hindsight: a move's ``best`` and ``loss`` depend on the position before it, the
    move, the budget and the seed alone. Ctrl-C stops it.

    >>> game = nl.Game(seed=7, discs=3)
    >>> game.play_out("greedy", seed=0)
    >>> review = nl.review(game, seed=0)
    >>> len(review.moves) == len(game.history), review.chances[-1, game.winner].item()
    (True, 1.0)

    Args:
        game: The game, which does not change.
        search: It rates each position, with its budget. Without it, ``Search()`` does.
        seed: From 0 to 2**64 - 1. Without it, one is drawn from the operating system.
        progress: Whether to show a progress bar.

    Raises:
        SetupError: The seed is out of range.
        BackendError: The Rust extension is missing.
    """
    game, seed = _without_secrets(checks.instance("game", game, Game)), checks.seed_or_random(seed)
    search = Search() if search is None else checks.instance("search", search, Search)
    positions, outlooks = game.positions(), []
    with progress_bar(len(positions), progress, "positions") as advance:
        for position, move in zip_longest(positions, game.history):
            cancellation.check()
            outlooks.append(_outlook(position, move, search, seed))
            advance(1)
    moves, luck = [], []
    for event, before, after in zip(game.events(), outlooks, outlooks[1:], strict=False):
        assert before.best is not None
        luck.append(_luck(before.expected, after.chances) if event.drawn else ())
        own = luck[-1][event.player] if event.drawn else 0.0
        moves.append(ReviewedMove(event.player, event.move, before.best, before.loss, own))
    chances = tuple(outlook.chances for outlook in outlooks)
    return Review._load(game, seed, tuple(moves), chances, tuple(luck))


def _without_secrets(game: Game) -> Game:
    """A plain copy with the history and the names, over a made-up pile."""
    copy = Game._of(game._setup, game._engine).determinize(0)
    if names := game._names_to_show():
        copy.metadata["names"] = names
    return copy


class _Outlook(NamedTuple):
    """A position, and the move that was played in it, if any."""

    #: Its row of `Review.chances`.
    chances: Row
    best: Move | None = None
    loss: float = 0.0
    #: The row that the move promised, before any draw.
    expected: Row = ()


def _outlook(position: Position, move: Move | None, search: Search, seed: int) -> _Outlook:
    if position.score is not None:
        return _Outlook((float(position.score),))
    if position.is_over:
        return _Outlook(
            tuple(float(seat == position.winner) for seat in range(position.num_players))
        )
    stream = Stream(rng.output(seed, position.key()))
    if position.num_players == 1:
        return _solo_outlook(position, move, search, stream)
    rows = {each.move: tuple(row) for each, row in search._rate_with_chances(position, stream)}
    best, mover = next(iter(rows)), position.current_player
    played = rows[move or best]
    return _Outlook(rows[best], best, rows[best][mover] - played[mover], played)


def _solo_outlook(
    position: Position, move: Move | None, search: Search, stream: Stream
) -> _Outlook:
    (best, value), loss = search.analyze(position, stream)[0], 0.0
    if move is not None and move != best:
        # A search of all moves hardly plans after a poor one, which then looks worse than it is.
        pair = {each.move: each.value for each in search.rate(position, stream, moves=[best, move])}
        best = next(iter(pair))
        loss = pair[best] - pair[move]
    return _Outlook((-value,), best, loss, (loss - value,))


def _luck(expected: Row, after: Row) -> Row:
    """What a draw brought each player. In solo a lower score is the better one."""
    if len(after) == 1:
        return (expected[0] - after[0],)
    return tuple(now - then for then, now in zip(expected, after, strict=True))
