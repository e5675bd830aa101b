"""Reviewing a game: what each move lost, and how lucky each draw was."""

from __future__ import annotations

import functools
import math
import threading
from collections.abc import Iterable
from concurrent.futures import CancelledError
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nova_luna._analysis import reasons, verdicts
from nova_luna._analysis.variation import Comparison, Variation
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
from nova_luna._render.review.report import NAME_WIDTH, Report, Verdict
from nova_luna._render.widths import fitted
from nova_luna._values import checks
from nova_luna._values.drawn import Drawn
from nova_luna._values.errors import FormatError
from nova_luna._values.moves import Move, Place
from nova_luna._values.tiles import Tile
from nova_luna.bots import Search
from nova_luna.bots._search import checked_stop

Rows: TypeAlias = tuple[Row, ...]


@dataclass(frozen=True)
class ReviewedMove:
    """One move of a :class:`Review`. Amounts are chances to win, or points in solo.

    The player's chance after the move is their chance before it, minus ``loss``, plus ``luck``.
    """

    player: int
    """The player who moved."""
    move: Move
    """The move that was played."""
    best: Move
    """The best move that the search found."""
    loss: float
    """How much less this move is worth than the best move. It is never negative."""
    luck: float
    """How much the tiles drawn after this move helped the player, or 0 if none were drawn.
    Positive is good, in solo too."""
    label: str | None = None
    """``"inaccuracy"``, ``"mistake"`` or ``"blunder"`` if the rounded loss is at least 5%, 10% or
    20%, or in solo 2, 5 or 10 points. Otherwise ``None``."""
    line: tuple[Move, ...] = field(default=(), repr=False)
    """The move and the play expected after it, up to the first move that draws tiles."""
    best_line: tuple[Move, ...] = field(default=(), repr=False)
    """The same for the best move."""
    position: Position | None = field(default=None, repr=False)
    """The position before the move. Every move of a :class:`Review` has it."""
    names: tuple[str, ...] | None = field(default=None, repr=False, compare=False)
    """The players' names, if the reviewed game has any."""

    def describe(self, names: Iterable[str] | None = None) -> str:
        """Explain in one short sentence why the best move was better.

        It gives the one difference between the two moves that matters most. If there is no simple
        reason, it says so and points to :attr:`line` and :attr:`best_line`.

        Args:
            names: A name for each player. The default is :attr:`names`.

        Raises:
            SetupError: ``names`` does not have one name per player.
        """
        if self.position is None:
            return "".join(map(str, self.describe_parts()))
        names = self.position._names_to_show(self.names if names is None else names)
        return reasons.spell(self.describe_parts(), self.position.deck, names)

    def describe_parts(self) -> tuple[str | int | Place | Tile, ...]:
        """The text of :meth:`describe` in parts, so that an app can show players and tiles its way.

        A ``str`` is plain text, with its own spaces and punctuation. An ``int`` is a player, a
        :class:`Place` is :attr:`best` or :attr:`move`, and a :class:`Tile` is any other tile that
        the reason mentions.
        """
        if self.position is None:
            return (f"The move played was {self.move}, and the best move was {self.best}.",)
        return reasons.explain(self._lines(), self.loss)

    def _lines(self) -> Comparison:
        assert self.position is not None
        best, played = self.best_line or (self.best,), self.line or (self.move,)
        return Comparison(Variation(self.position, best), Variation(self.position, played))

    def to_dict(self) -> dict[str, Any]:
        """All fields but ``position`` and ``names`` as plain JSON values. Moves are strings."""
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
    """The result of :func:`review`. It is immutable, and prints as a report.

    It contains the game's moves and names, and nothing that reveals the order of the pile.
    """

    __slots__ = ("_chances", "_game", "_luck", "_moves", "_seed")

    _chances: Rows
    _game: Game
    #: For each move, each player's luck in the draw after it. The row is empty if there was none.
    _luck: Rows
    _moves: tuple[ReviewedMove, ...]
    _seed: int

    @classmethod
    def _of(
        cls, game: Game, seed: int, moves: Iterable[ReviewedMove], chances: Rows, luck: Rows
    ) -> Self:
        review = cls.__new__(cls)
        review._game, review._seed = game, seed
        review._chances, review._luck, names = chances, luck, game._names_to_show()
        review._moves = tuple(replace(m, names=tuple(names) if names else None) for m in moves)
        return review

    @classmethod
    def _load(
        cls, game: Game, seed: int, moves: tuple[ReviewedMove, ...], chances: Rows, luck: Rows
    ) -> Self:
        """Pickles from release 0.1.0 call this by name. Their moves have no lines."""
        whole = (
            _reviewed(position, (each.move,), (each.best,), each.loss, row)
            for position, each, row in zip(game.positions(), moves, luck, strict=False)
        )
        return cls._of(game, seed, whole, chances, luck)

    @property
    def moves(self) -> tuple[ReviewedMove, ...]:
        """A :class:`ReviewedMove` for each move in the game's history."""
        return self._moves

    @property
    def chances(self) -> NDArray[np.float64]:
        """The chances to win, with a row for the start and each move, and a column per player.

        Each row sums to 1. In solo, the only column is the expected score. The array is read-only.

        >>> nl.review(nl.Game(num_players=3)).chances.shape
        (1, 3)
        """
        chances = np.array(self._chances, np.float64)
        chances.flags.writeable = False
        return chances

    @property
    def accuracy(self) -> tuple[float | None, ...]:
        """How well each player played, from 0 to 100, or ``None`` if they never had a real choice.

        Moves count for more in a close game than in one that is nearly decided.
        """
        choices: list[list[tuple[float, float]]] = [[] for _ in self._chances[0]]
        for each, row in zip(self._moves, self._chances, strict=False):
            if each.position is not None and verdicts.has_choice(each.position):
                choices[each.player].append((row[each.player], each.loss))
        return tuple(verdicts.accuracy(own, len(choices) == 1) for own in choices)

    @property
    def seed(self) -> int:
        """The seed that the searches used."""
        return self._seed

    def to_json(self) -> str:
        """Return the review as JSON, to store or send. It does not reveal the pile.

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
        """Read a review written by :meth:`to_json`. This does not need the Rust extension.

        Raises:
            FormatError: The text is not a review, or was written by a newer release.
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
                    Variation(position, each)
                if len(drawn) != game.num_draws(line[0]) or bool(drawn) != bool(luck):
                    raise FormatError("draws must list exactly the tiles that this move drew")
                game.play(line[0], deal=drawn)
            moves.append(_reviewed(position, line, best, loss, luck))
        if record.resigned is not None:
            with located("resigned"):
                game.resign(record.resigned)
        game.metadata["names"] = record.names
        lucks = tuple(entry.luck for entry in record.moves)
        return cls._of(_without_secrets(game), record.seed, moves, tuple(record.chances), lucks)

    def to_svg(self, *, names: Iterable[str] | None = None, narrow: bool = False) -> str:
        """Draw the chances, with each player's accuracy and errors. Jupyter shows it inline.

        Args:
            names: A name for each player. The default is the game's ``metadata["names"]``.
            narrow: Use a single column, to fit a phone.

        Raises:
            SetupError: ``names`` does not have one name per player.
        """
        return picture.review_svg(self._report(names), narrow)

    def to_html(self, *, names: Iterable[str] | None = None) -> str:
        """Return a self-contained web page that steps through the game and explains each move.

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
        short = scene.names and [fitted(name, NAME_WIDTH) for name in scene.names]
        for number, (each, luck) in enumerate(zip(self._moves, self._luck, strict=True), 1):
            best, played = each._lines()
            reason = functools.partial(each.describe, short)
            events = played.events, best.events
            rows.append(Verdict(number, *events, each.loss, each.label, luck, reason))
        return Report(
            scene, self._game.deck, rows, self._chances, self.accuracy, self._game.resigned
        )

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
    """Judge every move of a game, finished or not, and separate errors from luck.

    The same moves always get the same review, unless you change the seed or the search's budget.
    A move is never judged by a draw that its player could not have known. A resigned game is
    reviewed like an unfinished one. Ctrl-C stops the review.

    >>> game = nl.Game(seed=7, discs=3)
    >>> game.play_out("greedy", seed=0)
    >>> review = nl.review(game)
    >>> len(review.moves) == len(game.history), review.chances[-1, game.winner].item()
    (True, 1.0)

    Args:
        game: The game to review. It is not modified.
        search: The search that rates each position. The default is ``Search()``. A budget in
            seconds gives a slightly different review each time.
        seed: The seed for the searches, from 0 to 2**64 - 1. The default is 0.
        progress: Whether to show a progress bar, or a ``function(done, total)`` to call.
        stop: An event that any thread can set to cancel the review.

    Raises:
        concurrent.futures.CancelledError: ``stop`` is set.
        SetupError: The seed is out of range.
        BackendError: The Rust extension is missing.
    """
    game = _without_secrets(checks.instance("game", game, Game))
    seed = 0 if seed is None else checks.in_range("seed", seed, 0, checks.MAX_SEED)
    search = Search() if search is None else checks.instance("search", search, Search)
    states, evaluations, stop = game.positions(), [], checked_stop(stop)
    with progress_bar(len(states), progress, "positions") as advance, cancellation.until(stop):
        for pair in verdicts.Judge(search, seed).backward(states, game.history):
            evaluations.append(pair)
            advance(1)
    if len(evaluations) < len(states):
        raise CancelledError("the review was stopped")
    evaluations.reverse()
    chances, moves, lucks = tuple(best.chances for _, best in evaluations), [], []
    for index, event in enumerate(game.events()):
        played, best = evaluations[index]
        loss = verdicts.gain(played.chances, best.chances)[event.player]
        lucks.append(verdicts.gain(played.chances, chances[index + 1]) if event.drawn else ())
        moves.append(_reviewed(states[index], played.line, best.line, loss, lucks[-1]))
    return Review._of(game, seed, moves, chances, tuple(lucks))


def _without_secrets(game: Game) -> Game:
    """A copy that keeps the moves and the names, but has a made-up pile and no other metadata."""
    copy = Game._of(game._setup, game._engine).determinize(0)
    if names := game._names_to_show():
        copy.metadata["names"] = names
    return copy
