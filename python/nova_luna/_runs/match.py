"""Fair matches between bots."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack
from typing import BinaryIO, Unpack

import numpy as np

from nova_luna._game.setup import SetupArgs
from nova_luna._progress import Progress, progress_bar
from nova_luna._runs import log as logs
from nova_luna._runs import schedule
from nova_luna._runs.standings import MatchResult
from nova_luna._runs.tournament import Played, Tournament
from nova_luna._values import checks
from nova_luna._values.errors import SetupError
from nova_luna._values.limits import MAX_MATCH_GAMES
from nova_luna.bots import Bot, Program


def match(
    bots: Iterable[Bot | str] | Mapping[str, Bot | str],
    deals: int,
    *,
    num_players: int | None = None,
    seed: int | None = None,
    forfeit: bool = False,
    log: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress = False,
    **setup: Unpack[SetupArgs],
) -> MatchResult:
    """Let bots play the same deals from every seat, so that luck cancels out.

    With two seats, every pair of bots plays each deal both ways round. Three or four seats take
    just that many bots, which rotate. The deals are those of :func:`simulate` with the same seed.

    >>> result = nl.match({"careful": "greedy", "careless": "level-1"}, 100, seed=0)
    >>> result.names, result.win_rates().tolist()
    (('careful', 'careless'), [0.915, 0.085])

    Args:
        bots: Up to 100 bots, or a mapping from names to bots.
        deals: How many deals to play, for at most 100 million games in all.
        num_players: The seats. Without it there is one for each bot, or two for over four bots.
            With 1, each bot plays the deals solo.
        seed: As for :func:`simulate`. Without it, a ``log`` that has games gives its own.
        forfeit: Whether a bot that raises, exits, plays an illegal move or runs out of time resigns
            that game. Otherwise its error ends the match, as it does in :func:`simulate`.
        log: A file that gets a line for each finished game, which :meth:`Game.from_json` reads.
            The games that it holds already are not played again.
        workers: As for :func:`simulate`.
        executor: As for :func:`simulate`.
        progress: Whether to show a progress bar, or a ``function(done, total)`` to call instead.
        **setup: ``discs``, ``first_game``, ``handicap``, ``deck`` and ``backend``, as for
            :class:`Game`. The handicap has a number for each bot, and follows it from seat to seat.

    Raises:
        SetupError: An argument is out of range, the bots do not fit the seats, a solo match is to
            have forfeits, or the log is that of another match.
        FormatError: The file is no log. It is left as it is.
        OSError: The log cannot be read or written.
        IllegalMoveError: A bot played an illegal move.
    """
    games = Match(bots, deals, num_players, seed, forfeit, log, setup)
    games.play(workers, executor, progress)
    result = games.result()
    assert result is not None
    return result


class Match:
    """A match and its outcomes so far, which outlive an error or Ctrl-C."""

    def __init__(
        self,
        bots: Iterable[Bot | str] | Mapping[str, Bot | str],
        deals: int,
        num_players: int | None,
        seed: int | None,
        forfeit: bool,
        log: str | os.PathLike[str] | None,
        setup: SetupArgs,
    ) -> None:
        tournament = Tournament.of(bots, num_players, seed, forfeit, log is not None, setup)
        seatings = len(tournament.seatings)
        deals = checks.in_range("deals", deals, 1, MAX_MATCH_GAMES // seatings)
        #: A row for each game. That of a game which is still to be played is all -1.
        self._outcomes = np.full((deals * seatings, tournament.setup.num_players + 1), -1, np.int16)
        if log is not None:
            if os.path.exists(log) and not os.path.isfile(log):
                raise SetupError(f"the log {os.fspath(log)} must be a plain file")
            with open(log, "a+b") as file:
                tournament, logged = logs.resume(file, tournament, has_seed=seed is not None)
            for number in filter(range(len(self._outcomes)).__contains__, logged):
                self._outcomes[number] = logged[number]
        self.tournament, self._log = tournament, log
        #: For the name of each bot that forfeited in this call, one of its reasons.
        self.reasons: dict[str, str] = {}

    def play(self, workers: int | None, executor: Executor | None, progress: Progress) -> None:
        """Plays the games that are missing."""
        is_missing = self._outcomes[:, -1] < 0
        edges = np.flatnonzero(np.diff(is_missing, prepend=False, append=False)).tolist()
        with ExitStack() as stack:
            advance = stack.enter_context(progress_bar(int(is_missing.sum()), progress))
            file = None if self._log is None else stack.enter_context(open(self._log, "ab"))
            for bot in self.tournament.bots:
                if isinstance(bot, Program):
                    stack.callback(bot.close)

            def collect(numbers: range, seatings: list[Played]) -> None:
                self._add(seatings, file)
                advance(len(numbers))

            for missing in map(range, edges[::2], edges[1::2]):
                schedule.play(self.tournament, missing, collect, workers, executor)

    def _add(self, seatings: list[Played], file: BinaryIO | None) -> None:
        for numbers, outcomes, lines, reasons in seatings:
            self.reasons = reasons | self.reasons
            self._outcomes[numbers.start : numbers.stop : numbers.step] = outcomes
            if file:
                file.write("".join(f"{line}\n" for line in lines).encode())
                file.flush()

    def result(self) -> MatchResult | None:
        """The standings after the deals that are complete, if there are any."""
        names, seed, seatings = (
            self.tournament.names,
            self.tournament.seed,
            self.tournament.seatings,
        )
        by_deal = self._outcomes.reshape(-1, len(seatings), self._outcomes.shape[1])
        complete = by_deal[(by_deal[:, :, -1] >= 0).all(axis=1)]
        return MatchResult._of(names, seed, seatings, complete) if len(complete) else None
