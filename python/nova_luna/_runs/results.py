"""How the games of a run ended."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from nova_luna._engine import shapes
from nova_luna._engine.protocol import RESIGNED, Columns
from nova_luna._game import agents
from nova_luna._game.agents import AnyBot
from nova_luna._game.game import Game
from nova_luna._pickles import Recipe, recipe
from nova_luna._runs.run import Run, rows
from nova_luna._values import checks
from nova_luna._values.errors import BackendError, NovaLunaError, SetupError
from nova_luna._values.reports import ENDINGS
from nova_luna._values.words import counted


class Results:
    """What :func:`simulate` returns: numpy arrays with a row for each game.

    ``len(results)`` is the number of games. Results can be pickled. Counts, scores, times,
    coordinates and ids are ``int64``;
    to save memory, each array is only widened when you first read it.

    >>> results = nl.simulate(3, bots="greedy", seed=0)
    >>> results.winner.tolist(), results.num_moves.tolist()
    ([1, 1, 0], [36, 34, 32])
    """

    #: It has no agents, so that results can be unpickled where their bots cannot play.
    _run: Run
    #: The bots, if they are needed to replay the games.
    _bots: tuple[AnyBot, ...]
    _first: int
    _arrays: Columns
    #: All the move columns, only those needed for a replay, or none if the seed is enough.
    _moves: Columns

    @classmethod
    def _of(
        cls, run: Run, bots: tuple[AnyBot, ...], first: int, arrays: Columns, moves: Columns
    ) -> Self:
        results = cls.__new__(cls)
        # If the moves are kept, the bots are not needed, and they might not pickle.
        results._run, results._bots = replace(run, agents=()), () if moves else bots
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
        """The solo score, or ``None`` if there is more than one player."""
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

        The columns are ``game`` (the game's number), ``number`` (the move's index within its game,
        from 0, not counting the moves of ``start``), ``player``, ``kind`` (0 for a placement, 1 for
        a refill, 2 for the end of the phase), ``tile``, ``x``, ``y``, ``discs_placed``, and
        ``offer_0`` to ``offer_2``, which are the tiles on offer before the move. 0 means no tile.
        """
        if self.completed is None:
            return None
        if "game" not in self._moves:
            wide = {name: array.astype(np.int64, copy=False) for name, array in self._moves.items()}
            counts, firsts = self._arrays["num_moves"], self._first_moves
            number = np.arange(firsts[-1]) - firsts[:-1].repeat(counts)
            self._moves = {"game": self._numbers().repeat(counts), "number": number, **wide}
        return self._moves

    def _numbers(self) -> NDArray[np.int64]:
        return np.arange(len(self), dtype=np.int64) + self._first

    def columns(self) -> dict[str, NDArray[Any]]:
        """New flat arrays with a row for each game, which pandas and polars accept as they are.

        The columns are ``game`` (its number), ``winner``, ``ending`` (a value of :class:`Ending`),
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
        """The share of the games that each seat won. It is NaN if there are no games.

        >>> nl.simulate(100, bots=["greedy", "random"], seed=0).win_rates().tolist()
        [1.0, 0.0]

        Raises:
            SetupError: The games are solo.
        """
        seats = range(self._run.setup.num_players)
        if len(seats) == 1:
            raise SetupError("solo games have no winner; use their score instead")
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
        self._run.fill(game, end)
        if not all(np.array_equal(self._arrays[name][row], end[name][0]) for name in names):
            raise NovaLunaError(
                f"replaying row {row} gives a different result; either the arrays were edited, "
                "or a bot has changed since the run"
            )
        return game

    @cached_property
    def _first_moves(self) -> NDArray[np.int64]:
        return np.concatenate([[0], self._arrays["num_moves"].cumsum(dtype=np.int64)])

    def _from_moves(self, row: int) -> Game:
        moves = rows(self._moves, *self._first_moves[row : row + 2])
        return self._run.replay(self._first + row, moves)

    def _from_bots(self, row: int) -> Game:
        number, lost = self._first + row, "release 0.1 did not keep the moves of this run, and"
        for bot in self._bots:
            try:
                agent = agents.resolve(bot)
            except BackendError:
                # Only the bots that search need the extension, so installing it would not help.
                raise NovaLunaError(f"{lost} {bot} has changed since") from None
            if agent.searches:
                raise NovaLunaError(f"{lost} {agent.name} has changed since")
        run = replace(self._run, agents=tuple(map(agents.resolve, self._bots)))
        game, is_certain = run.game(number, run.start), all(agent.replays for agent in run.agents)
        if not is_certain and run.game(number, run.start).history != game.history:
            raise NovaLunaError(f"{lost} its bots play a different game each time")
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
            "Results._load", start, not run.start, self._bots, run.seed, self._first, arrays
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
        # The columns `game` and `number` are worked out again when they are needed.
        known = shapes.MOVE_COLUMNS
        moves = {name: array for name, array in kept.pop("moves", {}).items() if name in known}
        return cls._of(
            Run(start._setup, None if fresh else start, (), seed), bots, first, kept, moves
        )
