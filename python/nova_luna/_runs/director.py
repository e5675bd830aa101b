"""Running a match: which games are missing, in what order to play them, and when to stop."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from nova_luna._formats.document import located
from nova_luna._game.agents import Agent
from nova_luna._game.referee import Forfeit
from nova_luna._progress import Progress, progress_bar
from nova_luna._runs import log, outcomes, schedule
from nova_luna._runs.logfile import LogFile
from nova_luna._runs.schedule import Stretch
from nova_luna._runs.sprt import SequentialTest
from nova_luna._runs.standings import MatchResult
from nova_luna._runs.tournament import Played, Table, Tournament
from nova_luna._values import checks
from nova_luna._values.errors import SetupError
from nova_luna._values.limits import MAX_MATCH_GAMES


class Director(ExitStack):
    """A match and its outcomes so far, which are still there after an error or Ctrl-C.

    Leaving the `with` block closes the log and stops the programs.
    """

    def __init__(
        self,
        tournament: Tournament,
        deals: int,
        sprt: tuple[float, float] | None,
        progress: Progress,
    ) -> None:
        super().__init__()
        self.tournament, self._progress = tournament, progress
        self._seats, tables = tournament.setup.num_players, len(tournament.groups)
        self._deals = checks.in_range("deals", deals, 1, MAX_MATCH_GAMES // (tables * self._seats))
        if sprt is not None and (len(tournament.entrants), self._seats) != (2, 2):
            raise SetupError("a sequential test compares exactly two bots, on two seats")
        self._test = None if sprt is None else SequentialTest(sprt)
        #: A row for each table, with a column for each of its games.
        self._outcomes = np.full((tables, self._deals * self._seats), outcomes.NOT_PLAYED, np.int16)
        #: For each deal, how many of its games came from the log.
        self._reused = np.zeros(self._deals, np.int16)
        #: For each entrant that forfeited, the game number, table and reason of its first forfeit.
        self._first_forfeits: dict[int, tuple[int, int, str]] = {}
        self._log: LogFile | None = None

    def open_log(self, path: str | os.PathLike[str] | None, resume: bool, keep_seed: bool) -> None:
        """Takes over the games of the log. The file changes only if all of them fit this match."""
        if checks.flag("resume", resume) and path is None:
            raise SetupError("there is no log to resume from; give its path as well")
        if path is None:
            return
        self._log = file = LogFile(path)
        self.callback(file.close)
        shown = not callable(self._progress) and self._progress and file.size > 0
        with progress_bar(file.size, shown, "bytes of the log") as advance:
            for count, line in enumerate(file.lines(), 1):
                advance(len(line))
                if not line.strip():
                    continue
                with located(place := f"{file.name}, line {count}"):
                    logged = log.read(line)
                if not resume:
                    raise SetupError(
                        f"the log {file.name} already has games; to reuse them, pass resume=True "
                        "(--resume on the command line), or else choose a new file"
                    )
                if not keep_seed:
                    self.tournament, keep_seed = replace(self.tournament, seed=logged.seed), True
                self._reuse(logged, place)
        file.start_writing()

    def _reuse(self, logged: log.LoggedGame, place: str) -> None:
        if difference := self.tournament.difference(logged):
            raise SetupError(f"{place}: the log has {difference}; give this match a log of its own")
        # A log may hold more than this match asks for: later deals, or pairs that do not meet.
        seating = self.tournament.seating_numbers.get(logged.names)
        if seating is None or logged.deal >= self._deals:
            return
        table, shift = divmod(seating, self._seats)
        game, number = logged.game, logged.deal * self._seats + shift
        if self._outcomes[table, number] == outcomes.NOT_PLAYED:
            outcome = outcomes.of_game(game.ranking, logged.forfeits)
            self._outcomes[table, number] = outcome if game.score is None else game.score
            self._reused[logged.deal] += 1
            self._note_forfeits(table, number, logged.forfeits)

    def play(self, workers: int | None, executor: Executor | None) -> None:
        """Plays the missing games, or as many as the sequential test needs."""
        if self._is_decided():
            return
        tournament, missing = self.tournament, (self._outcomes == outcomes.NOT_PLAYED).sum(axis=1)
        tables = [
            table for table in tournament.tables(self._log is not None) if missing[table.number]
        ]
        agents = [entrant.agent for entrant in tournament.entrants]
        for agent in agents:
            if agent.processes:
                self.callback(agent.processes.close)
        if roll_call := _RollCall.of(tables):
            job = [Stretch(roll_call, range(1))]
            schedule.play(job, lambda *_: None, parallel=False, workers=1, executor=executor)

        def collect(numbers: range, played: Played) -> bool:
            if self._log:
                self._log.write(played.lines)
            for number, forfeits in played.forfeits.items():
                self._note_forfeits(played.table, number, forfeits)
            self._outcomes[played.table, numbers.start : numbers.stop] = played.outcomes
            advance(len(numbers))
            return self._is_decided()

        parallel = schedule.is_parallel(agents, tournament.setup.backend)
        with progress_bar(int(missing.sum()), self._progress) as advance:
            stretches = self._stretches(tables)
            schedule.play(stretches, collect, parallel=parallel, workers=workers, executor=executor)

    def _stretches(self, tables: list[Table]) -> Iterator[Stretch[Played]]:
        """The missing games, in rounds that double in length.

        Short rounds give a stopped match some complete deals to show. Long ones seldom restart a
        program, and fill a batched bot's batches.
        """
        agents = [entrant.agent for entrant in self.tournament.entrants]
        if len(tables) == 1:
            first_round = self._deals
        elif any(agent.ask_rows for agent in agents):
            first_round = schedule.BATCHED_SIZES[0]
        elif all(agent.replays for agent in agents):
            first_round = 1024  # These games take microseconds.
        else:
            first_round = 16 if any(agent.processes for agent in agents) else 4
        start, stop = 0, first_round * self._seats
        while start < self._outcomes.shape[1]:
            for table in tables:
                is_missing = self._outcomes[table.number, start:stop] == outcomes.NOT_PLAYED
                edges = start + np.flatnonzero(np.diff(is_missing, prepend=False, append=False))
                for first, last in edges.reshape(-1, 2).tolist():
                    yield Stretch(table, range(first, last))
            start, stop = stop, 2 * stop

    def _note_forfeits(self, table: int, number: int, forfeits: list[Forfeit]) -> None:
        seating = self.tournament.seatings[table * self._seats + number % self._seats]
        for seat, _, reason in forfeits:
            entrant, new = seating[seat], (number, table, reason)
            self._first_forfeits[entrant] = min(new, self._first_forfeits.get(entrant, new))

    def _is_decided(self) -> bool:
        """Gives the sequential test every further deal that is complete, in order."""
        test, by_deal = self._test, self._outcomes[0].reshape(-1, self._seats)
        while test and test.accepted is None:
            deals = by_deal[test.deals : test.deals + 4096]
            if not len(deals := deals[: _leading(deals.min(axis=1) != outcomes.NOT_PLAYED)]):
                break
            # The first bot has seat 0 in the first game of a deal, and seat 1 in the second.
            test.add((outcomes.seat_in_place(deals, 0) == [0, 1]).sum(axis=1))
        return test is not None and test.accepted is not None

    def result(self) -> MatchResult | None:
        """The standings up to the first deal that is incomplete, or None if that is the first."""
        tournament, test = self.tournament, self._test
        by_deal = self._outcomes.reshape(-1, self._deals, self._seats).swapaxes(0, 1)
        self._is_decided()
        is_played = self._outcomes.min(axis=0) != outcomes.NOT_PLAYED
        deals = test.deals if test else _leading(is_played) // self._seats
        if not deals:
            return None
        return MatchResult._of(
            tournament.names,
            tournament.seed,
            tournament.seatings,
            by_deal[:deals].copy().reshape(deals, -1),
            reused=int(self._reused[:deals].sum()),
            reasons={entrant: first[2] for entrant, first in self._first_forfeits.items()},
            sprt=(*test.bounds, test.accepted) if test else None,
        )


def _leading(flags: NDArray[np.bool_]) -> int:
    """How many flags are true before the first false one."""
    return len(flags) if flags.all() else int(flags.argmin())


@dataclass(frozen=True)
class _RollCall:
    """A job that starts each program once, so that a missing one stops the match at once."""

    agents: tuple[Agent, ...]
    #: How many of them play at the first table. Those are left running.
    first: int

    @classmethod
    def of(cls, tables: list[Table]) -> "_RollCall | None":
        programs = {id(a.bot): a for table in tables for a in table.agents if a.processes}
        if not programs:
            return None
        return cls(
            tuple(programs.values()), len({id(a.bot) for a in tables[0].agents} & {*programs})
        )

    def play(self, numbers: range) -> None:
        for index, agent in enumerate(self.agents):
            assert agent.processes
            agent.processes.start(keep=index < self.first)
