"""`match`: fair matches between bots."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from typing import Unpack

from nova_luna._game.setup import SetupArgs, takes_setup
from nova_luna._progress import Progress
from nova_luna._runs.director import Director
from nova_luna._runs.standings import MatchResult
from nova_luna._runs.tournament import Tournament
from nova_luna.bots import Bot


@takes_setup
def match(
    bots: Iterable[Bot | str] | Mapping[str, Bot | str],
    deals: int,
    *,
    against: Iterable[Bot | str] | Mapping[str, Bot | str] | None = None,
    sprt: tuple[float, float] | None = None,
    num_players: int | None = None,
    seed: int | None = None,
    forfeit: bool = False,
    log: str | os.PathLike[str] | None = None,
    resume: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress = False,
    **setup: Unpack[SetupArgs],
) -> MatchResult:
    """Let bots play the same deals from every seat, and return the standings.

    With two seats, every pair of bots plays each deal both ways round. Three or four seats take
    exactly that many bots, which rotate. The deals are those of :func:`simulate` with the same
    seed. :doc:`/matches` is the guide.

    >>> result = nl.match({"careful": "greedy", "careless": "level-1"}, 100, seed=0)
    >>> result.names, result.win_rates().tolist()
    (('careful', 'careless'), [0.915, 0.085])

    Args:
        bots: Up to 100 bots, or a mapping from names to bots.
        deals: How many deals to play, for at most 100 million games in all.
        against: The opponents of a gauntlet, as a list or a mapping. Each of ``bots`` plays each
            of these, with two seats, and no other pair meets. In the result they follow ``bots``.
        sprt: ``(elo0, elo1)``, for two bots. The match stops as soon as a sequential test can tell
            whether the first bot is ``elo1`` stronger than the second, or only ``elo0``. Both
            error rates are 5%, and ``deals`` is the limit. See :attr:`MatchResult.accepted`.
        num_players: The number of seats. By default there is one for each bot, or two if there are
            more than four bots. With 1, each bot plays the deals solo.
        seed: As for :func:`simulate`. A resumed match uses the seed of its log by default.
        forfeit: If true, a bot that raises an exception, exits, plays an illegal move or runs out
            of time loses that game, and the others play on. If false, its error stops the match.
            A problem with the machine, such as a program that cannot start, always stops it.
        log: A file that gets a line for each finished game. :meth:`Game.from_json` reads a line.
        resume: Whether to reuse the games in ``log``, and play only the missing ones. Without it,
            a log that already has games is refused.
        workers: As for :func:`simulate`.
        executor: As for :func:`simulate`.
        progress: Whether to show a progress bar, or a ``function(done, total)`` to call instead.
        discs, first_game, deck, backend, handicap: As for :class:`Game`. The handicap has a number
            for each bot, and follows that bot from seat to seat.

    Raises:
        SetupError: An argument is out of range, or the bots do not fit the seats. Or the log is in
            use, belongs to another match, or has games although ``resume`` is false.
        FormatError: The file is not a match log. It is left unchanged.
        OSError: The log cannot be read or written.
        IllegalMoveError: A bot played an illegal move.
        NovaLunaError: A program cannot start, or gave no answer.
    """
    tournament = Tournament.of(bots, against, num_players, seed, forfeit, setup)
    with Director(tournament, deals, sprt, progress) as director:
        director.open_log(log, resume, keep_seed=seed is not None)
        director.play(workers, executor)
    result = director.result()
    assert result is not None
    return result
