"""``nova-luna simulate``."""

import argparse
import json
import math
import time
from collections.abc import Iterable
from typing import Any

from nova_luna._cli import options as shared
from nova_luna._cli import output
from nova_luna._engine.protocol import LAST_DISC, Columns
from nova_luna._game import referee
from nova_luna._progress import progress_bar
from nova_luna._values import checks
from nova_luna._values.limits import MAX_GAME_NUMBER
from nova_luna._values.words import counted

ABOUT = "play many games between bots, and sum them up"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--games", type=int, default=10_000, metavar="N", help="(default: 10000)")
    parser.add_argument(
        "--players", type=int, metavar="N", help="1 to 4 (default: 2, or as --bots)"
    )
    parser.add_argument(
        "--bots",
        nargs="+",
        default=["random"],
        metavar="BOT",
        help=f"one for all seats, or one for each: {shared.BOT_NAMES} (default: random)",
    )
    shared.add_setup(parser)
    shared.add_running(parser)


def run(options: argparse.Namespace) -> None:
    with output.diverted():
        summary = _summarize(options)
    print(json.dumps(summary) if options.json else "\n".join(_lines(summary)))


def _summarize(options: argparse.Namespace) -> dict[str, Any]:
    """Adds the chunks up as they come, so that any number of games fits in memory."""
    # These import numpy, which the other commands and --help need not wait for.
    import numpy as np

    from nova_luna._runs import schedule
    from nova_luna._runs.run import Run
    from nova_luna._runs.statistics import Tally

    games = checks.in_range("--games", options.games, 1, MAX_GAME_NUMBER)
    bots = shared.bots(options.bots, options)
    players = len(bots) if options.players is None and len(bots) > 1 else options.players
    if players is not None:
        checks.in_range("--players", players, 1, 4)
    run = Run.of(players, bots if len(bots) > 1 else bots[0], options.seed, shared.setup(options))
    wins = [Tally() for _ in run.bots]
    moves, placed, last_disc, score = Tally(), Tally(), Tally(), Tally()

    def collect(numbers: range, columns: Columns) -> None:
        for seat, tally in enumerate(wins):
            tally.add(columns["winner"] == seat)
        moves.add(columns["num_moves"])
        placed.add((run.setup.discs - columns["discs_left"]).sum(axis=1))
        endings = np.empty(len(numbers), np.int8)
        run.setup.rules.endings(columns["discs_left"], endings)
        last_disc.add(endings == LAST_DISC)
        score.add(columns["score"])
        advance(len(numbers))

    started = time.perf_counter()
    with progress_bar(games, options.progress) as advance:
        schedule.play(run, range(games), collect, options.workers)
    seconds, is_solo = time.perf_counter() - started, len(wins) == 1
    return {
        "games": games,
        "players": len(wins),
        "bots": [referee.name(bot) for bot in run.bots],
        "seed": str(run.seed),
        "wins": None if is_solo else [tally.total for tally in wins],
        "win_rates": None if is_solo else [tally.mean() for tally in wins],
        "intervals": None if is_solo else [tally.rate_interval() for tally in wins],
        "mean_score": score.mean() if is_solo else None,
        "score_interval": score.interval() if is_solo and games > 1 else None,
        "mean_moves": moves.mean(),
        "mean_discs_placed": placed.mean(),
        "endings": {"last_disc": last_disc.total, "out_of_tiles": games - last_disc.total},
        "backend": run.setup.backend,
        "seconds": seconds,
        "games_per_second": games / seconds,
    }


def _lines(summary: dict[str, Any]) -> Iterable[str]:
    games, players = summary["games"], counted(summary["players"], "player")
    yield f"{counted(games, 'game')}, {players}, seed {summary['seed']}\n"
    if summary["wins"] is None:
        low, high = summary["score_interval"] or (-math.inf, math.inf)
        yield f"bot      {summary['bots'][0]}"
        yield f"score    {summary['mean_score']:.2f} (95% interval {low:.2f} to {high:.2f})"
    else:
        width = max(map(len, summary["bots"]))
        yield f"seat  {'bot':{width}}  {'wins':>13}  win rate  95% interval"
        seats = zip(summary["bots"], summary["wins"], summary["intervals"], strict=True)
        for seat, (bot, wins, (low, high)) in enumerate(seats):
            rate = f"{wins / games:8.2%}  {low:.2%} to {high:.2%}"
            yield f"{seat:<4}  {bot:{width}}  {wins:13,}  {rate}"
        yield ""
    placed, by_disc = summary["mean_discs_placed"], summary["endings"]["last_disc"] / games
    yield f"length   {summary['mean_moves']:.2f} moves and {placed:.2f} discs placed, on average"
    yield f"endings  {by_disc:.1%} on a last disc, {1 - by_disc:.1%} out of tiles"
    yield f"backend  {summary['backend']}"
    yield f"speed    {summary['games_per_second']:,.0f} games a second ({summary['seconds']:.2f} s)"
