"""Many games that step together, on numpy arrays."""

from __future__ import annotations

import functools
import random
import threading
from collections.abc import Iterable
from typing import Any, Self, SupportsIndex, TypeAlias, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nova_luna import _arrays as arrays
from nova_luna import encoding
from nova_luna._engine.protocol import BatchEngine, RustBatch
from nova_luna._engine.shapes import empty_columns, num_actions, observation_size
from nova_luna._game import agents, referee
from nova_luna._game.batch_referee import BatchReferee
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._game.setup import Setup, SetupArgs, takes_setup
from nova_luna._pickles import Recipe, recipe
from nova_luna._values import checks
from nova_luna._values.deck import Deck
from nova_luna._values.errors import IllegalMoveError, SetupError
from nova_luna._values.limits import MAX_BATCH
from nova_luna._values.moves import parse_move
from nova_luna.bots import Bot, Search

#: How a pickled game began: its seed and its starting position. It is None if the row's seed
#: dealt the game.
Origin: TypeAlias = tuple[int | None, Position | None] | None
#: A pickled row: the discs, the origin, the pile, the moves, the row's seed and its number of
#: resets. The handicap and the player who resigned follow, if the game has either.
StoredRow: TypeAlias = tuple[int, Origin, list[int], str, int, int, *tuple[Any, ...]]


class Batch:
    """Many games that step together, one per row, using the actions of :mod:`nova_luna.encoding`.

    Row *i* starts with the deal of game *i* of :func:`simulate` with the same seed. Every array
    that a batch returns is new, unless you pass it as ``out``. A batch can be copied and pickled.
    It releases the GIL during heavy calls, and threads that share a batch take turns.

    >>> batch = nl.Batch(1000, seed=0)
    >>> while not batch.is_over.all():
    ...     batch.step(batch.bot_actions("greedy"))
    >>> batch.winner.shape
    (1000,)

    Args:
        size: The number of rows, up to a million.
        num_players: From 1 to 4.
        seed: From 0 to 2**64 - 1. By default, the operating system supplies one.
        workers: The most threads that a call may use. By default, one for each core.
        discs, first_game, deck, backend, handicap: As for :class:`Game`.

    Raises:
        SetupError: An argument is out of range.
    """

    __slots__ = ("_engine", "_lock", "_seed", "_setup", "_size", "_workers")

    @takes_setup
    def __init__(
        self,
        size: int,
        *,
        num_players: int = 2,
        seed: int | None = None,
        workers: int | None = None,
        **setup: Unpack[SetupArgs],
    ) -> None:
        model, seed = Setup.of(num_players, **setup), checks.seed_or_random(seed)
        size = checks.in_range("size", size, 1, MAX_BATCH)
        self._set_up(model, model.rules.Batch.dealt(model.deal(0), size, seed), seed, workers)

    def _set_up(self, setup: Setup, engine: BatchEngine, seed: int, workers: int | None) -> Self:
        self._setup, self._engine, self._size, self._seed = setup, engine, len(engine), seed
        self._lock, self._workers = threading.RLock(), workers
        if workers is not None:
            self._workers = checks.workers(workers)
            engine.set_workers(self._workers)
        return self

    @classmethod
    def _of(cls, setup: Setup, engine: BatchEngine, seed: int, workers: int | None) -> Self:
        return cls.__new__(cls)._set_up(setup, engine, seed, workers)

    @classmethod
    def from_games(
        cls, games: Iterable[Game], *, seed: int | None = None, workers: int | None = None
    ) -> Self:
        """Make a batch from copies of these games. ``seed`` is used for bots and for later deals.

        Raises:
            SetupError: There are no games, or they differ in deck, players or backend.
        """
        given = checks.items("games", games, MAX_BATCH)
        listed = [checks.instance("a game", game, Game) for game in given]
        _require_size(len(listed))
        _require_alike([game._setup for game in listed], "the games of a batch")
        setup, seed = listed[0]._setup, checks.seed_or_random(seed)
        engine = setup.rules.Batch([game._engine for game in listed], seed)
        return cls._of(setup, engine, seed, workers)

    def __len__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} games, {np.count_nonzero(self.is_over)} of them over>"

    def copy(self) -> Self:
        """Return a batch that continues exactly as this one would, even after resets."""
        with self._lock:
            return self._of(self._setup, self._engine.copy(), self._seed, self._workers)

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def take(self, rows: ArrayLike) -> Self:
        """Return a new batch with copies of these rows, in this order. Rows may repeat.

        Each row keeps the seed of its bots, and later deals use this batch's seed.

        Args:
            rows: Row numbers, or a boolean mask.

        Raises:
            SetupError: There are no rows or over a million, or one is out of range.
        """
        listed = arrays.rows("rows", rows, len(self))
        _require_size(len(listed))
        with self._lock:
            return self._of(self._setup, self._engine.take(listed), self._seed, self._workers)

    def put(self, rows: ArrayLike, other: Batch) -> None:
        """Overwrite these rows with the rows of ``other``, including the seeds of their bots.

        Raises:
            SetupError: ``rows`` and ``other`` differ in length, a row is out of range or
                repeated, or the batches differ in deck, players or backend.
        """
        listed, other = arrays.rows("rows", rows, len(self)), checks.instance("other", other, Batch)
        _require_alike([self._setup, other._setup], "the two batches")
        if len(listed) != len(other):
            raise SetupError(
                f"rows must name {len(other)} rows, the size of other, not {len(listed)}"
            )
        if len(set(listed)) < len(listed):
            raise SetupError("rows names a row twice; each row of other needs its own place")
        other = self.copy() if other is self else other
        # Two threads that put each batch into the other must take the locks in the same order.
        first, second = sorted([self, other], key=id)
        with first._lock, second._lock:
            self._engine.put(listed, other._engine)

    def determinize(self, seeds: ArrayLike) -> Self:
        """Return a new batch whose row *i* is ``game(i).determinize(seeds[i])``.

        Bots use these seeds too, so copies of one row go on to play different games.

        Raises:
            SetupError: There is not one seed for each row, or one is out of range.
        """
        listed = arrays.in_range("seeds", "a seed", seeds, checks.MAX_SEED, len(self))
        batch = self.take(np.arange(len(self)))
        batch._engine.determinize(listed)
        return batch

    @property
    def num_actions(self) -> int:
        """The length of an action mask. It is 410 with the standard deck."""
        return num_actions(len(self._setup.deck))

    def action_mask(self, *, out: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
        """Return which actions are legal, in the shape ``(size, num_actions)``.

        ``out`` works as in :meth:`observe`.
        """
        masks = arrays.output(out, (len(self), self.num_actions), np.bool_)
        with self._lock:
            self._engine.action_mask(masks)
        return masks

    def action_gains(self, *, out: NDArray[np.int8] | None = None) -> NDArray[np.int8]:
        """Return each row's :func:`~nova_luna.encoding.action_gains`, in the shape of the mask.

        ``out`` works as in :meth:`observe`.
        """
        gains = arrays.output(out, (len(self), self.num_actions), np.int8)
        with self._lock:
            self._engine.action_gains(gains)
        return gains

    def features(self, version: int = 1) -> encoding.Features:
        """Return numbers to learn from, for each row and for each of its legal actions.

        Args:
            version: 1 or 2. Version 2 adds columns to ``states`` that describe the wheel and each
                player's display, which a network needs in order to predict who will win.

        Raises:
            SetupError: ``version`` is not 1 or 2.
        """
        with self._lock:
            return encoding.Features._of(self._engine, self._setup.num_players, version)

    def num_draws(self, actions: ArrayLike) -> NDArray[np.int64]:
        """Return how many tiles each row's action would draw, like :meth:`Game.num_draws`.

        A finished row ignores its action, and draws none.

        Raises:
            IllegalMoveError: An action is illegal. The message names its row.
            SetupError: There is not one action for each row.
        """
        given = arrays.integers("actions", actions, len(self))
        counts = np.empty(len(self), np.int64)
        with self._lock:
            self._engine.num_draws(arrays.as_int64(given), counts)
        if counts.min() < 0:
            raise _illegal_action(given, int(counts.argmin()))
        return counts

    def action_values(
        self, search: Search | None = None, *, seed: int | None = None
    ) -> NDArray[np.float32]:
        """Return a search's value for each action, in the shape of the mask, or NaN if illegal.

        The rows are spread over the batch's workers, and Ctrl-C stops the search.

        Args:
            search: By default ``Search()``, which takes a few hundredths of a second per row.
            seed: If given, row *i* gets ``search.analyze(game(i), random.Random(seed))``.
                Otherwise each search uses its row's seed, as in :meth:`bot_actions`.

        Raises:
            BackendError: The Rust extension is missing.
        """
        search = Search() if search is None else checks.instance("search", search, Search)
        bits = None if seed is None else referee.bits(random.Random(checks.seed_or_random(seed)))
        values = np.empty((len(self), self.num_actions), np.float32)
        with self._lock:
            self._rust_engine().action_values((search.iterations, search.seconds, 1), bits, values)
        return values

    def _rust_engine(self) -> RustBatch:
        """Return the engine, or a Rust copy of the twin's, for the calls that only Rust has."""
        if self._setup.backend == "rust":
            return cast(RustBatch, self._engine)
        rows = [self._row(row) for row in range(len(self))]
        batch = Batch.from_games([game._on("rust") for game, *_ in rows], workers=self._workers)
        for row, (_, seed, resets) in enumerate(rows):
            batch._engine.resume(row, seed, resets)
        return cast(RustBatch, batch._engine)

    def observe(
        self, players: ArrayLike | None = None, *, out: NDArray[np.int8] | None = None
    ) -> NDArray[np.int8]:
        """Return each row's observation.

        Args:
            players: The observer of each row, or one for all rows. By default, the player to move.
            out: A C-contiguous array of the right shape and dtype, to fill and return.

        Raises:
            SetupError: There is no such player, or an array has the wrong shape.
        """
        seats = None
        if players is not None:
            if isinstance(players, int | np.integer):
                players = np.full(len(self), players)
            seats = arrays.integers("players", players, len(self))
            for seat in seats.min(), seats.max():
                checks.in_range("a player", seat, 0, self._setup.num_players - 1)
        shape = len(self), observation_size(len(self._setup.deck))
        observations = arrays.output(out, shape, np.int8)
        with self._lock:
            self._engine.observe(None if seats is None else seats.astype(np.int64), observations)
        return observations

    def step(self, actions: ArrayLike, *, where: ArrayLike | None = None) -> None:
        """Play one action in each row. A finished row ignores its action.

        Args:
            actions: One for each row.
            where: A boolean for each row. Where it is false, the row ignores its action.

        Raises:
            IllegalMoveError: An action is illegal. The message names its row, and no row moves.
            SetupError: There is not one action, or one boolean, for each row.
        """
        given = arrays.integers("actions", actions, len(self))
        chosen = None if where is None else arrays.mask("where", where, len(self))
        with self._lock:
            row = self._engine.step(arrays.as_int64(given), chosen)
        if row is not None:
            raise _illegal_action(given, row)

    def _step_legal(self, actions: ArrayLike) -> NDArray[np.bool_]:
        """Play the actions that are legal, and return which rows moved."""
        given = arrays.integers("actions", actions, len(self))
        played = np.empty(len(self), np.bool_)
        with self._lock:
            self._engine.step_legal(arrays.as_int64(given), played)
        return played

    def reset(self, which: ArrayLike | None = None, *, seeds: ArrayLike | None = None) -> None:
        """Deal new games.

        Args:
            which: The rows, as a boolean mask or as numbers. By default, all rows.
            seeds: A seed for each of those rows. By default, the *k*-th reset of row *i* deals
                game ``k * size + i`` of the batch's seed.

        Raises:
            SetupError: A row or a seed is out of range, or an array has the wrong shape.
        """
        rows, listed = self._rows(which), None
        if seeds is not None:
            listed = arrays.in_range("seeds", "a seed", seeds, checks.MAX_SEED, len(rows))
        with self._lock:
            self._engine.reset(rows, listed)

    def _rows(self, which: ArrayLike | None) -> list[int]:
        return list(range(len(self))) if which is None else arrays.rows("which", which, len(self))

    def bot_actions(self, bot: Bot | str) -> NDArray[np.int64]:
        """Return the action that a bot chooses in each row, or -1 in a finished one.

        The bot's random choices depend on the row's seed and the number of moves so far, as in
        :func:`simulate`, so asking twice gives the same actions.

        Raises:
            SetupError: The bot's name is unknown.
            IllegalMoveError: The bot chose an illegal move.
        """
        with self._lock:
            return self._referee().actions(agents.resolve(bot))

    def _referee(self) -> BatchReferee:
        """Return a referee for the rows. Hold the lock if another thread may use the batch."""
        return BatchReferee(self._setup, self._engine, self._seed, self._workers)

    def game(self, i: SupportsIndex) -> Game:
        """Return a copy of the game in a row, with its history.

        Raises:
            SetupError: There is no such row.
        """
        return self._row(checks.in_range("the row", i, 0, len(self) - 1))[0]

    def _row(self, row: int) -> tuple[Game, int, int]:
        """Return a row's game, its seed, and how often it has been reset."""
        with self._lock:
            engine, seed, resets = self._engine.row(row)
        return Game._of(self._setup.like(engine), engine), seed, resets

    def _column(self, name: str, dtype: type[np.generic] = np.int64) -> NDArray[Any]:
        columns = empty_columns([name], len(self), self._setup.num_players, len(self._setup.deck))
        with self._lock:
            self._engine.write_columns(0, columns)
        column: NDArray[Any] = columns[name].astype(dtype, copy=False)
        return column

    def key(self) -> NDArray[np.uint64]:
        """Return each row's :meth:`Game.key`."""
        return self._column("key", np.uint64)

    @property
    def current_player(self) -> NDArray[np.int64]:
        """The player to move in each row."""
        return self._column("current_player")

    @property
    def is_over(self) -> NDArray[np.bool_]:
        """Which rows are finished. They stay that way until :meth:`reset`."""
        return self._column("is_over", np.bool_)

    @property
    def winner(self) -> NDArray[np.int64]:
        """The winner of each row. It is -1 until the end, and in solo."""
        return self._column("winner")

    @property
    def score(self) -> NDArray[np.int64] | None:
        """The solo score of each row, or -1 until its end. It is ``None`` with more players."""
        return self._column("score") if self._setup.num_players == 1 else None

    @property
    def pile_size(self) -> NDArray[np.int64]:
        """The number of tiles in each row's pile."""
        return self._column("pile_size")

    @property
    def discs_left(self) -> NDArray[np.int64]:
        """The discs left, in the shape ``(size, num_players)``."""
        return self._column("discs_left")

    @property
    def time(self) -> NDArray[np.int64]:
        """The players' times, in the shape ``(size, num_players)``."""
        return self._column("time")

    @property
    def ranking(self) -> NDArray[np.int64]:
        """The players, from first place to last so far, in the shape ``(size, num_players)``."""
        return self._column("ranking")

    def __reduce__(self) -> Recipe:
        def stored(index: int) -> StoredRow:
            game, seed, resets = self._row(index)
            start, pile = game._engine.start(), game._engine.pile()
            origin = game.seed, Position._of(game._setup, start) if start else None
            unseen = pile[len(pile) - start.pile_size if start else 0 :]
            row = game.discs, origin, unseen, " ".join(map(str, game.history)), seed, resets
            has_rulings = any(game.handicap) or game.resigned is not None
            return (*row, game.handicap, game.resigned) if has_rulings else row

        with self._lock:
            rows, setup = [stored(row) for row in range(len(self))], self._setup
        return recipe("Batch._load", setup.deck, setup.num_players, self._seed, self._workers, rows)

    @classmethod
    def _load(
        cls, deck: Deck, num_players: int, seed: int, workers: int | None, rows: list[StoredRow]
    ) -> Self:
        """Rebuild a pickled batch. Stored pickles depend on this name and these arguments."""
        games, parse = [], functools.cache(parse_move)
        for discs, origin, pile, moves, row_seed, _, *rulings in rows:
            game_seed, start = origin or (row_seed, None)
            handicap, resigned = rulings or (None, None)
            setup = Setup.of(num_players, discs, deck=deck, handicap=handicap)
            games.append(Game._of_pile(setup, start, pile, game_seed))
            for move in moves.split():
                games[-1].play(parse(move))
            if resigned is not None:
                games[-1].resign(resigned)
        batch = cls.from_games(games, seed=seed, workers=workers)
        for index, row in enumerate(rows):
            batch._engine.resume(index, row[4], row[5])
        return batch


def _illegal_action(actions: NDArray[Any], row: int) -> IllegalMoveError:
    return IllegalMoveError(f"row {row}: action {checks.shown(int(actions[row]))} is illegal")


def _require_size(size: int) -> None:
    if not 1 <= size <= MAX_BATCH:
        raise SetupError(f"a batch needs at least one game, and holds at most {MAX_BATCH:,}")


def _require_alike(setups: list[Setup], what: str) -> None:
    for name in "deck", "num_players", "backend":
        if any(getattr(setup, name) != getattr(setups[0], name) for setup in setups):
            raise SetupError(f"{what} must have the same {name}")
