"""Playing many games."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import replace
from typing import Unpack

import numpy as np

from nova_luna._engine import shapes
from nova_luna._engine.protocol import Columns
from nova_luna._game import referee
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._game.setup import SetupArgs
from nova_luna._progress import Progress, progress_bar
from nova_luna._runs import schedule
from nova_luna._runs.results import Results
from nova_luna._runs.run import Run
from nova_luna._values import checks
from nova_luna._values.limits import MAX_GAME_NUMBER, MAX_GAMES, MAX_RECORDED_GAMES
from nova_luna.bots import Bot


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

    Game *i* depends only on the set-up, the bots, ``seed`` and *i*: not on the backend, the
    workers, the executor or the number of games, unless a bot keeps state or watches the clock.
    Its pile does not depend on the bots either. An error that a bot raises comes out as it is,
    with a note that names the bot, the game and the move.

    >>> results = nl.simulate(1000, num_players=2, seed=0)
    >>> round(float(results.num_moves.mean()))
    68

    Args:
        games: How many to play: up to a billion, or 20 million where moves or owners are kept.
        num_players: From 1 to 4: 2 unless this or ``start`` says otherwise.
        bots: One bot for all seats, or one for each.
        seed: From 0 to 2**64 - 1. Without it, one is drawn from the operating system.
        first: The number of the first game, to go on with a run.
        start: A game or a position to play on from, with its unseen tiles reshuffled each time.
        owners: Whether to record who took each tile.
        record: Whether to give every move as arrays, and the tasks that were completed.
        workers: The number of threads: every core for built-in bots, and one for your own. With
            an executor, how many of its workers to keep busy.
        executor: Where to play instead, such as a process pool or a Dask cluster.
        progress: Whether to show a progress bar, or a ``function(done, total)`` to call instead.
        **setup: ``discs``, ``first_game``, ``handicap``, ``deck`` and ``backend``, as for
            :class:`Game`.

    Raises:
        SetupError: An argument is out of range, or in conflict with ``start``.
        IllegalMoveError: A bot played an illegal move.
    """
    run, details = Run.of(num_players, bots, seed, setup, start), ["owner"] if owners else []
    if record:
        details += ["completed", *shapes.MOVE_COLUMNS]
    elif not all(map(referee.replays, run.bots)):
        details += shapes.SPELLING
    games = checks.in_range("games", games, 0, MAX_RECORDED_GAMES if details else MAX_GAMES)
    first = checks.in_range("first", first, 0, MAX_GAME_NUMBER - games)
    seats, tiles = run.setup.num_players, len(run.setup.deck)
    names = ["winner", "num_moves", "discs_left", "time", "ranking", *details]
    run = replace(run, columns=("score", *names) if seats == 1 else tuple(names))

    arrays, moves = (
        shapes.empty_columns(run.columns, games, seats, tiles),
        shapes.empty_moves(names, 0),
    )
    #: For each column of the moves, its pieces by their first game.
    pieces = {name: {-1: empty} for name, empty in moves.items()}

    def collect(numbers: range, columns: Columns) -> None:
        for name, array in arrays.items():
            array[numbers.start - first : numbers.stop - first] = columns[name]
        for name in pieces:
            pieces[name][numbers.start] = columns[name].copy()
        advance(len(numbers))

    with progress_bar(games, progress) as advance:
        schedule.play(run, range(first, first + games), collect, workers, executor)
    for name in moves:
        moves[name] = np.concatenate([piece for _, piece in sorted(pieces.pop(name).items())])
    return Results._of(run, first, arrays, moves)
