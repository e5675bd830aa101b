"""Playing many games."""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import replace
from typing import Unpack

import numpy as np

from nova_luna._engine import shapes
from nova_luna._engine.protocol import Columns
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._game.setup import SetupArgs, takes_setup
from nova_luna._progress import Progress, progress_bar
from nova_luna._runs import schedule
from nova_luna._runs.results import Results
from nova_luna._runs.run import Run
from nova_luna._values import checks
from nova_luna._values.limits import MAX_GAME_NUMBER, MAX_GAMES, MAX_RECORDED_GAMES
from nova_luna.bots import Bot


@takes_setup
def simulate(
    games: int,
    *,
    num_players: int | None = None,
    bots: Bot | str | Iterable[Bot | str] = "random",
    seed: int | None = None,
    first: int = 0,
    start: Game | Position | None = None,
    owners: bool = False,
    record: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress = False,
    **setup: Unpack[SetupArgs],
) -> Results:
    """Play whole games between bots. Built-in bots play inside Rust, on every core.

    Game *i* depends only on the set-up, the bots, ``seed`` and *i*, unless a bot keeps state or
    watches the clock. The backend, the workers, the executor and the number of games make no
    difference, and the pile is the same whichever bots play. An exception from a bot reaches you
    unchanged, with a note that names the bot, the game and the move.

    >>> results = nl.simulate(1000, num_players=2, seed=0)
    >>> round(float(results.num_moves.mean()))
    68

    Args:
        games: How many games to play: up to a billion, or 20 million if moves or owners are kept.
        num_players: From 1 to 4. The default is 2, or the number of players in ``start``.
        bots: One bot for all seats, or one for each.
        seed: From 0 to 2**64 - 1. By default, the operating system provides a random one.
        first: The number of the first game, for continuing an earlier run.
        start: A game or a position to continue from. Its unseen tiles are reshuffled each time.
        owners: Whether to record who took each tile.
        record: Whether to record every move, and which tasks were completed.
        workers: The number of threads. The default is one per core for built-in bots, and a single
            one for your own. With an executor, it is how many of its workers to keep busy.
        executor: Somewhere else to play the games, such as a process pool or a Dask cluster.
        progress: Whether to show a progress bar, or a ``function(done, total)`` to call instead.
        discs, first_game, deck, backend, handicap: As for :class:`Game`.

    Raises:
        SetupError: An argument is out of range, or conflicts with ``start``.
        IllegalMoveError: A bot played an illegal move.
    """
    run, details = Run.of(num_players, bots, seed, setup, start), ["owner"] if owners else []
    if record:
        details += ["completed", *shapes.MOVE_COLUMNS]
    elif not all(agent.replays for agent in run.agents):
        details += shapes.NOTATION_COLUMNS
    games = checks.in_range("games", games, 0, MAX_RECORDED_GAMES if details else MAX_GAMES)
    first = checks.in_range("first", first, 0, MAX_GAME_NUMBER - games)
    seats, tiles = run.setup.num_players, len(run.setup.deck)
    names = ["winner", "num_moves", "discs_left", "time", "ranking", *details]
    run = replace(run, columns=("score", *names) if seats == 1 else tuple(names))

    arrays, moves = (
        shapes.empty_columns(run.columns, games, seats, tiles),
        shapes.empty_moves(names, 0),
    )
    #: The pieces of each move column, by the number of their first game.
    pieces = {name: {-1: empty} for name, empty in moves.items()}

    def collect(numbers: range, columns: Columns) -> None:
        for name, array in arrays.items():
            array[numbers.start - first : numbers.stop - first] = columns[name]
        for name in pieces:
            pieces[name][numbers.start] = columns[name].copy()
        advance(len(numbers))

    with progress_bar(games, progress) as advance:
        stretch = schedule.Stretch(run, range(first, first + games))
        parallel = games > 1 and schedule.is_parallel(run.agents, run.setup.backend)
        schedule.play([stretch], collect, parallel=parallel, workers=workers, executor=executor)
    for name in moves:
        moves[name] = np.concatenate([piece for _, piece in sorted(pieces.pop(name).items())])
    return Results._of(run, tuple(agent.bot for agent in run.agents), first, arrays, moves)
