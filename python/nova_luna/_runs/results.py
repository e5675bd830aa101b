"""How the games of a run ended."""

from dataclasses import replace
from functools import cached_property
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from nova_luna._engine import shapes
from nova_luna._engine.protocol import RESIGNED, Columns
from nova_luna._game import referee
from nova_luna._game.game import Game
from nova_luna._game.referee import AnyBot
from nova_luna._pickles import Recipe, recipe
from nova_luna._runs.run import Run, rows
from nova_luna._values import checks
from nova_luna._values.errors import NovaLunaError, SetupError
from nova_luna._values.moves import END_PHASE, REFILL, Move, Place
from nova_luna._values.reports import ENDINGS
from nova_luna._values.words import counted

_OTHER_MOVES: dict[int, Move] = {1: REFILL, 2: END_PHASE}


class Results:
    """What :func:`simulate` returns: numpy arrays with a row for each game.

    ``len(results)`` is the number of games. Results pickle. Counts, scores, times, coordinates and
    ids are ``int64``; each array is stored narrow until it is first read.

    >>> results = nl.simulate(3, bots="greedy", seed=0)
    >>> results.winner.tolist(), results.num_moves.tolist()
    ([1, 1, 0], [36, 34, 32])
    """

    _run: Run
    _first: int
    _arrays: Columns
    #: All columns of the moves, or those that spell them, or none if the seed replays the games.
    _moves: Columns

    @classmethod
    def _of(cls, run: Run, first: int, arrays: Columns, moves: Columns) -> Self:
        results = cls.__new__(cls)
        # With the moves at hand the bots are not needed, and they might not pickle.
        results._run = replace(run, bots=()) if moves else run
        results._first, results._arrays, results._moves = first, arrays, moves
        return results

    def _wide(self, name: str) -> NDArray[np.int64]:
        array: NDArray[np.int64] = self._arrays[name].astype(np.int64, copy=False)
        self._arrays[name] = array
        return array

    @property
    def seed(self) -> int:
        """The seed of the run."""
        return self._run.seed

    @property
    def first(self) -> int:
        """The number of the game in row 0. The column ``game`` is this plus the row."""
        return self._first

    @property
    def winner(self) -> NDArray[np.int64]:
        """The seat that won, or -1 in solo."""
        return self._wide("winner")

    @property
    def discs_left(self) -> NDArray[np.int64]:
        """The discs left, with a column for each seat."""
        return self._wide("discs_left")

    @property
    def time(self) -> NDArray[np.int64]:
        """The final times, with a column for each seat."""
        return self._wide("time")

    @property
    def num_moves(self) -> NDArray[np.int64]:
        """The number of moves of every kind, after ``start``."""
        return self._wide("num_moves")

    @property
    def score(self) -> NDArray[np.int64] | None:
        """The solo score. It is ``None`` with more players."""
        return self._wide("score") if "score" in self._arrays else None

    @property
    def ranking(self) -> NDArray[np.int64] | None:
        """The seats, best first. It is ``None`` in a pickle from a release that did not keep it."""
        return self._wide("ranking") if "ranking" in self._arrays else None

    @property
    def owner(self) -> NDArray[np.int8] | None:
        """The seat that took each tile, by ascending id, or -1. It needs ``owners=True``."""
        return self._arrays.get("owner")

    @property
    def completed(self) -> NDArray[np.bool_] | None:
        """Whether each task of each tile, by ascending id, is completed at the end.

        It has the shape ``(games, tiles, 3)``, and needs ``record=True``.
        """
        return self._arrays.get("completed")

    @property
    def moves(self) -> dict[str, NDArray[np.int64]] | None:
        """Flat arrays with a row for each move, in the order played. They need ``record=True``.

        They are ``game`` (its number), ``player``, ``kind`` (0 place, 1 refill, 2 end-phase),
        ``tile``, ``x``, ``y``, ``discs_placed``, and ``offer_0`` to ``offer_2`` before the move.
        A 0 stands for no tile.
        """
        if self.completed is None:
            return None
        if "game" not in self._moves:
            wide = {name: array.astype(np.int64, copy=False) for name, array in self._moves.items()}
            self._moves = {"game": self._numbers().repeat(self._arrays["num_moves"]), **wide}
        return self._moves

    def _numbers(self) -> NDArray[np.int64]:
        return np.arange(len(self), dtype=np.int64) + self._first

    def columns(self) -> dict[str, NDArray[Any]]:
        """New flat arrays with a row for each game, which pandas and polars take as they are.

        They are ``game`` (its number), ``winner``, ``ending`` (the texts of :class:`Ending`),
        ``num_moves``, ``score`` in solo, and ``discs_left_0``, ``time_0``, ``place_0`` (from 1)
        and so on for each seat. Without a :attr:`ranking`, there are no places.

        >>> columns = nl.simulate(3, bots=["random", "greedy"], seed=0).columns()
        >>> columns["place_0"].tolist(), str(columns["ending"][0])
        ([2, 2, 2], 'last_disc')
        """
        arrays, endings = self._arrays, np.empty(len(self), np.int8)
        self._run.setup.rules.endings(arrays["discs_left"].astype(np.int16, "C"), endings)
        if self._run.start and self._run.start.resigned is not None:
            endings[:] = RESIGNED
        columns = {
            "game": self._numbers(),
            "winner": arrays["winner"].astype(np.int64),
            "ending": np.array([ending.value for ending in ENDINGS])[endings],
        }
        columns |= {n: arrays[n].astype(np.int64) for n in ("num_moves", "score") if n in arrays}
        by_seat = {"discs_left": arrays["discs_left"], "time": arrays["time"]}
        if "ranking" in arrays:
            by_seat["place"] = arrays["ranking"].argsort(axis=1) + 1
        for seat in range(self._run.setup.num_players):
            columns |= {f"{n}_{seat}": a[:, seat].astype(np.int64) for n, a in by_seat.items()}
        return columns

    def win_rates(self) -> NDArray[np.float64]:
        """The share of the games that each seat won. It is NaN without games.

        >>> nl.simulate(100, bots=["greedy", "random"], seed=0).win_rates().tolist()
        [1.0, 0.0]

        Raises:
            SetupError: The games are solo.
        """
        seats = range(self._run.setup.num_players)
        if len(seats) == 1:
            raise SetupError("solo games have no winner; look at their score")
        wins = [np.count_nonzero(self._arrays["winner"] == seat) for seat in seats]
        return np.array(wins, np.float64) / (len(self) or np.nan)

    def game(self, i: SupportsIndex) -> Game:
        """The game of row ``i``, finished and with its history.

        >>> results = nl.simulate(10, seed=0)
        >>> results.game(results.num_moves.argmin())
        <Game: 2 players, player 0 won, after 64 moves>

        Raises:
            SetupError: There is no such row.
            NovaLunaError: The arrays were edited, or the run is from a pickle of release 0.1,
                which kept no moves, and its bots cannot play the same game again.
        """
        row = checks.integer("the row", i)
        if not 0 <= row < len(self):
            hint = f"; row 0 is game {self._first}" if self._first else ""
            raise SetupError(f"there is no row {checks.shown(row)} among {len(self)} games{hint}")
        game = self._from_moves(row) if self._moves else self._from_bots(row)
        setup, names = self._run.setup, self._arrays.keys() - {"completed"}
        end = shapes.empty_columns(names, 1, setup.num_players, len(setup.deck))
        self._run.describe(game, end)
        if not all(np.array_equal(self._arrays[name][row], end[name][0]) for name in names):
            raise NovaLunaError(
                f"the replay of row {row} disagrees with its results: the arrays were edited, or "
                "a bot has changed since"
            )
        return game

    @cached_property
    def _first_moves(self) -> NDArray[np.int64]:
        return np.concatenate([[0], self._arrays["num_moves"].cumsum(dtype=np.int64)])

    def _from_moves(self, row: int) -> Game:
        game = self._run.deal(self._first + row, self._run.start)
        moves = rows(self._moves, *self._first_moves[row : row + 2])
        for kind, *place in zip(*(moves[name].tolist() for name in shapes.SPELLING), strict=True):
            game.play(_OTHER_MOVES.get(kind) or Place(*place))
        return game

    def _from_bots(self, row: int) -> Game:
        run, number = self._run, self._first + row
        lost = "release 0.1 kept no moves of this run, and"
        if changed := next(filter(referee.searches, run.bots), None):
            raise NovaLunaError(f"{lost} {referee.name(changed)} has changed since")
        game, is_certain = run.game(number, run.start), all(map(referee.replays, run.bots))
        if not is_certain and run.game(number, run.start).history != game.history:
            raise NovaLunaError(f"{lost} its bots play another game each time")
        return game

    def __len__(self) -> int:
        return len(self._arrays["winner"])

    def __repr__(self) -> str:
        return f"<Results of {len(self):,} games, seed {self.seed}>"

    def _repr_html_(self) -> str:
        """A row for each seat. It reads the narrow arrays, so a large run is not widened."""
        from nova_luna._render.rows import as_html

        arrays, seats = self._arrays, range(self._run.setup.num_players)
        title = f"<p>{counted(len(self), 'game')}, seed {self.seed}</p>"
        if not len(self):
            return title
        table = [["Player", "Wins" if len(seats) > 1 else "Mean score", "Mean discs left"]]
        for seat in seats:
            first = (
                f"{self.win_rates()[seat]:.1%}"
                if len(seats) > 1
                else f"{arrays['score'].mean():.1f}"
            )
            table.append([str(seat), first, f"{arrays['discs_left'][:, seat].mean():.2f}"])
        return title + as_html(table)

    def __reduce__(self) -> Recipe:
        run, arrays = self._run, self._arrays | {"moves": self._moves}
        start = run.start or Game._of(run.setup, run.setup.deal(0))
        return recipe(
            "Results._load", start, not run.start, run.bots, run.seed, self._first, arrays
        )

    @classmethod
    def _load(
        cls,
        start: Game,
        fresh: bool,
        bots: tuple[AnyBot, ...],
        seed: int,
        first: int,
        arrays: dict[str, Any],
    ) -> Self:
        """Stored pickles call this by name, with these arguments."""
        kept = {name: array for name, array in arrays.items() if array is not None}
        moves = {name: array for name, array in kept.pop("moves", {}).items() if name != "game"}
        return cls._of(Run(start._setup, None if fresh else start, bots, seed), first, kept, moves)
