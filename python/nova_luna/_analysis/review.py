"""What each move of a game cost, and what each draw brought."""

import math
import threading
from collections.abc import Iterable
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nova_luna._analysis import reasons, verdicts
from nova_luna._analysis.reasons import Course
from nova_luna._analysis.verdicts import Row
from nova_luna._engine import cancellation
from nova_luna._formats import positions, reviews
from nova_luna._formats.document import located
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._pickles import Recipe, fields_recipe, recipe
from nova_luna._progress import Progress, progress_bar
from nova_luna._render.page import replay_html
from nova_luna._render.review import page, picture, text
from nova_luna._render.review.report import NAME, Report, Verdict
from nova_luna._render.widths import fitted
from nova_luna._values import checks
from nova_luna._values.drawn import Drawn
from nova_luna._values.errors import FormatError
from nova_luna._values.moves import Move
from nova_luna.bots import Search
from nova_luna.bots._search import checked_stop

Rows: TypeAlias = tuple[Row, ...]


@dataclass(frozen=True)
class ReviewedMove:
    """A move, as :func:`review` judges it. Amounts are chances to win, or points in solo.

    The mover's chance after it is their chance before it, less ``loss``, plus ``luck``.
    """

    player: int
    """Who moved."""
    move: Move
    """The move that was played."""
    best: Move
    """The best move that the search found."""
    loss: float
    """The best move's value less this one's. It is never negative."""
    luck: float
    """The mover's value after the draw, less this move's value. Positive is good, in solo too.
    It is 0 where no tile was drawn."""
    label: str | None = None
    """``"inaccuracy"``, ``"mistake"`` or ``"blunder"`` from a rounded loss of 5%, 10% and 20%, or
    of 2, 5 and 10 points in solo. A smaller loss has ``None``."""
    line: tuple[Move, ...] = field(default=(), repr=False)
    """The move and the play expected after it, up to the first move that draws tiles."""
    best_line: tuple[Move, ...] = field(default=(), repr=False)
    """The same for the best move."""
    position: Position | None = field(default=None, repr=False)
    """The table before the move. Every move of a :class:`Review` has it."""

    def describe(self, names: Iterable[str] | None = None) -> str:
        """Why the best move is better, in a player's words.

        It tells what the two lines do for discs and time, and what they leave to the others.

        Args:
            names: A text for each player.

        Raises:
            SetupError: There is not one name for each player.
        """
        if self.position is None:
            return f"The move was {self.move}, and the best one is {self.best}."
        played, best = Course(self.position, self.line), Course(self.position, self.best_line)
        return reasons.describe(played, best, self.loss, self.position._names_to_show(names))

    def to_dict(self) -> dict[str, Any]:
        """Its fields but ``position`` as plain JSON values, with moves as their text."""
        return {
            "player": self.player,
            "move": str(self.move),
            "best": str(self.best),
            "loss": self.loss,
            "luck": self.luck,
            "label": self.label,
            "line": [str(move) for move in self.line],
            "best_line": [str(move) for move in self.best_line],
        }

    def __reduce__(self) -> Recipe:
        return fields_recipe(self)


def _reviewed(
    position: Position, line: tuple[Move, ...], best: tuple[Move, ...], loss: float, luck: Row
) -> ReviewedMove:
    player, label = position.current_player, verdicts.label(loss, position.num_players == 1)
    own = luck[player] if luck else 0.0
    return ReviewedMove(player, line[0], best[0], loss, own, label, line, best, position)


class Review(Drawn):
    """What :func:`review` returns. It prints as a report, and never changes.

    It keeps the game's moves and names, and nothing that tells the pile.
    """

    __slots__ = ("_chances", "_game", "_luck", "_moves", "_seed")

    _chances: Rows
    _game: Game
    #: For each move, what its draw brought each player. A row is empty without a draw.
    _luck: Rows
    _moves: tuple[ReviewedMove, ...]
    _seed: int

    @classmethod
    def _of(
        cls, game: Game, seed: int, moves: Iterable[ReviewedMove], chances: Rows, luck: Rows
    ) -> Self:
        review = cls.__new__(cls)
        review._game, review._seed = game, seed
        review._moves, review._chances, review._luck = tuple(moves), chances, luck
        return review

    @classmethod
    def _load(
        cls, game: Game, seed: int, moves: tuple[ReviewedMove, ...], chances: Rows, luck: Rows
    ) -> Self:
        """The pickles of release 0.1.0 call this by name. Their moves have no lines."""
        whole = (
            _reviewed(position, (each.move,), (each.best,), each.loss, row)
            for position, each, row in zip(game.positions(), moves, luck, strict=False)
        )
        return cls._of(game, seed, whole, chances, luck)

    @property
    def moves(self) -> tuple[ReviewedMove, ...]:
        """One for each move of the game's history."""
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
    def accuracy(self) -> tuple[float | None, ...]:
        """How well each player chose, from 0 to 100. It is ``None`` before their first real choice.

        A move counts the more, the more open the game was.
        """
        choices: list[list[tuple[float, float]]] = [[] for _ in self._chances[0]]
        for each, row in zip(self._moves, self._chances, strict=False):
            if each.position is not None and verdicts.has_choice(each.position):
                choices[each.player].append((row[each.player], each.loss))
        return tuple(verdicts.accuracy(own, len(choices) == 1) for own in choices)

    @property
    def seed(self) -> int:
        """The seed of the searches."""
        return self._seed

    def to_json(self) -> str:
        """The review as text to store or send. It never tells the pile.

        >>> review = nl.review(nl.Game(seed=7))
        >>> nl.Review.from_json(review.to_json()) == review
        True
        """
        game, players = self._game, range(self._game.num_players)
        draws: list[dict[str, Any]] = [
            {"move": number, "tiles": [tile.id for tile in event.drawn], "luck": luck}
            for number, (event, luck) in enumerate(zip(game.events(), self._luck, strict=True), 1)
            if event.drawn
        ]
        fields = {
            "players": game.num_players,
            "names": game._names_to_show(),
            "seed": str(self._seed),
            "accuracy": self.accuracy,
            "loss": [math.fsum(m.loss for m in self._moves if m.player == p) for p in players],
            "luck": [math.fsum(draw["luck"][player] for draw in draws) for player in players],
            "moves": [each.to_dict() for each in self._moves],
            "chances": self._chances,
            "start": positions.write_essentials(game.positions()[0]._engine, game.deck),
            "draws": draws,
            "resigned": game.resigned,
        }
        return reviews.write(fields)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read what :meth:`to_json` wrote. It searches nothing, and needs no Rust extension.

        Raises:
            FormatError: The text is no review, or is of a newer version.
        """
        record, moves = reviews.read(text), []
        with located("start"):
            game = Game.from_position(Position.from_json(record.start), seed=0)
        if game.num_players != len(record.chances[0]):
            raise FormatError("start must have a display for each player")
        for index, (line, best, loss, drawn, luck) in enumerate(record.moves):
            position = game.position()
            with located(f"moves[{index}]"):
                for each in line, best:
                    Course(position, each)
                if len(drawn) != game.num_draws(line[0]) or bool(drawn) != bool(luck):
                    raise FormatError("draws must list just the tiles that this move drew")
                game.play(line[0], deal=drawn)
            moves.append(_reviewed(position, line, best, loss, luck))
        if record.resigned is not None:
            with located("resigned"):
                game.resign(record.resigned)
        game.metadata["names"] = record.names
        lucks = tuple(entry.luck for entry in record.moves)
        return cls._of(_without_secrets(game), record.seed, moves, tuple(record.chances), lucks)

    def to_svg(self, *, names: Iterable[str] | None = None, narrow: bool = False) -> str:
        """A chart of the chances, with each player's accuracy and errors. Jupyter shows it inline.

        Args:
            names: A text for each player, instead of the game's ``metadata["names"]``.
            narrow: Draw one column, for a phone.

        Raises:
            SetupError: There is not one name for each player.
        """
        return picture.review_svg(self._report(names), narrow)

    def to_html(self, *, names: Iterable[str] | None = None) -> str:
        """A self-contained page that steps through the game, and explains each move.

        Args:
            names: As for :meth:`to_svg`.
        """
        return self._replay_page("Nova Luna", names)

    def _replay_page(self, title: str, names: Iterable[str] | None = None) -> str:
        report, engine = self._report(names), self._game._engine.copy()
        tiles, notes = self._game.deck, page.notes(report)
        return replay_html(f"{title}: {report.title}", engine, tiles, report.scene.names, notes)

    def _report(self, names: Iterable[str] | None = None) -> Report:
        scene, rows = self._game._scene(names), []
        short = scene.names and [fitted(name, NAME) for name in scene.names]
        for number, (each, luck) in enumerate(zip(self._moves, self._luck, strict=True), 1):
            assert each.position is not None
            played, best = Course(each.position, each.line), Course(each.position, each.best_line)
            reason = reasons.describe(played, best, each.loss, short)
            lines = played.events, best.events
            rows.append(Verdict(number, *lines, each.loss, each.label, luck, reason))
        return Report(scene, self._game.deck, rows, self._chances, self.accuracy)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __repr__(self) -> str:
        return text.review_text(self._report(), self._seed)

    def __eq__(self, other: object) -> bool:
        return self.to_json() == other.to_json() if isinstance(other, Review) else NotImplemented

    def __hash__(self) -> int:
        return hash((self._seed, self._moves, self._chances))

    def __reduce__(self) -> Recipe:
        return recipe("Review.from_json", self.to_json())


def review(
    game: Game,
    *,
    search: Search | None = None,
    seed: int | None = None,
    progress: Progress = False,
    stop: threading.Event | None = None,
) -> Review:
    """Judge every move of a game, finished or not, and tell errors from luck.

    A move's verdict may use the moves played after it up to the next draw, but never a draw that
    its player could not know. A resigned game is judged as an unfinished one. Ctrl-C stops it.

    >>> game = nl.Game(seed=7, discs=3)
    >>> game.play_out("greedy", seed=0)
    >>> review = nl.review(game, seed=0)
    >>> len(review.moves) == len(game.history), review.chances[-1, game.winner].item()
    (True, 1.0)

    Args:
        game: The game, which does not change.
        search: It rates each position, with its budget. Without it, ``Search()`` does.
        seed: From 0 to 2**64 - 1. Without it, one is drawn from the operating system.
        progress: Whether to show a progress bar, or a ``function(done, total)`` to call.
        stop: An event that cancels the review, from any thread.

    Raises:
        concurrent.futures.CancelledError: ``stop`` is set.
        SetupError: The seed is out of range.
        BackendError: The Rust extension is missing.
    """
    game, seed = _without_secrets(checks.instance("game", game, Game)), checks.seed_or_random(seed)
    search = Search() if search is None else checks.instance("search", search, Search)
    tables, outlooks, stop = game.positions(), [], checked_stop(stop)
    with progress_bar(len(tables), progress, "positions") as advance, cancellation.until(stop):
        for pair in verdicts.Judge(search, seed).backward(tables, game.history):
            outlooks.append(pair)
            advance(1)
    if len(outlooks) < len(tables):
        raise CancelledError("the review was stopped")
    outlooks.reverse()
    chances, moves, lucks = tuple(best.chances for _, best in outlooks), [], []
    for index, event in enumerate(game.events()):
        played, best = outlooks[index]
        loss = verdicts.gain(played.chances, best.chances)[event.player]
        lucks.append(verdicts.gain(played.chances, chances[index + 1]) if event.drawn else ())
        moves.append(_reviewed(tables[index], played.line, best.line, loss, lucks[-1]))
    return Review._of(game, seed, moves, chances, tuple(lucks))


def _without_secrets(game: Game) -> Game:
    """A plain copy with the history and the names, over a made-up pile."""
    copy = Game._of(game._setup, game._engine).determinize(0)
    if names := game._names_to_show():
        copy.metadata["names"] = names
    return copy
