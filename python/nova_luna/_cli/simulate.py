"""``nova-luna simulate``."""

import argparse
import copy
import json
import math
import time
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from nova_luna._cli import options as shared
from nova_luna._cli import output
from nova_luna._engine.protocol import Columns
from nova_luna._progress import progress_bar
from nova_luna._values import checks
from nova_luna._values.limits import MAX_GAME_NUMBER
from nova_luna._values.words import counted

if TYPE_CHECKING:
    from nova_luna._runs.run import Run
    from nova_luna._runs.statistics import Tally

ABOUT = "play many games between bots, and print a summary"

Tallies: TypeAlias = "dict[str, Tally]"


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
    """Adds the games up as they come, so that memory use does not grow with their number."""
    # These import numpy, which the other commands and --help need not wait for.
    from nova_luna._runs import schedule
    from nova_luna._runs.statistics import Tally

    games = checks.in_range("--games", options.games, 1, MAX_GAME_NUMBER)
    workers = shared.workers(options)
    with output.diverted():
        run = _run_of(options)
    tallies: Tallies = defaultdict(Tally)

    def collect(numbers: range, columns: Columns) -> None:
        nonlocal tallies
        tallies = _added(tallies, run, columns)  # In one step, since Ctrl-C may come at any time.
        advance(len(numbers))

    started = time.perf_counter()
    try:
        with output.diverted(), progress_bar(games, options.progress) as advance:
            parallel = schedule.is_parallel(run.agents, run.setup.backend)
            stretch = schedule.Stretch(run, range(games))
            schedule.play([stretch], collect, parallel=parallel, workers=workers)
    finally:
        summary = _summary(run, tallies, time.perf_counter() - started)
        print(json.dumps(summary) if options.json else "\n".join(_lines(summary)))


def _run_of(options: argparse.Namespace) -> "Run":
    from nova_luna._runs.run import Run

    bots = shared.bots(options.bots, options)
    players = len(bots) if options.players is None and len(bots) > 1 else options.players
    if players is not None:
        checks.in_range("--players", players, 1, 4)
    return Run.of(players, bots if len(bots) > 1 else bots[0], options.seed, shared.setup(options))


def _added(tallies: Tallies, run: "Run", columns: Columns) -> Tallies:
    tallies, discs_left = copy.deepcopy(tallies), columns["discs_left"]
    for seat in range(len(run.agents)):
        tallies[f"wins {seat}"].add(columns["winner"] == seat)
    at_start = sum(run.setup.discs - fewer for fewer in run.setup.handicap)
    tallies["placed"].add(at_start - discs_left.sum(axis=1))
    tallies["last_disc"].add((discs_left == 0).any(axis=1))
    tallies["moves"].add(columns["num_moves"])
    tallies["score"].add(columns["score"])
    return tallies


def _summary(run: "Run", tallies: Tallies, seconds: float) -> dict[str, Any]:
    """A figure is None if it does not apply, or if no game was finished."""
    games, score, last_disc = tallies["moves"].count, tallies["score"], tallies["last_disc"].total
    wins = [tallies[f"wins {seat}"] for seat in range(len(run.agents))]
    has_wins, has_score = games and len(wins) > 1, games and len(wins) == 1
    return {
        "games": games,
        "players": len(wins),
        "bots": [agent.name for agent in run.agents],
        "seed": str(run.seed),
        "wins": [tally.total for tally in wins] if has_wins else None,
        "win_rates": [tally.mean() for tally in wins] if has_wins else None,
        "intervals": [tally.rate_interval() for tally in wins] if has_wins else None,
        "mean_score": score.mean() if has_score else None,
        "score_interval": score.interval() if has_score and games > 1 else None,
        "mean_moves": tallies["moves"].mean() if games else None,
        "mean_discs_placed": tallies["placed"].mean() if games else None,
        "endings": {"last_disc": last_disc, "out_of_tiles": games - last_disc},
        "backend": run.setup.backend,
        "seconds": seconds,
        "games_per_second": games / seconds,
    }


def _lines(summary: dict[str, Any]) -> Iterable[str]:
    games, players = summary["games"], counted(summary["players"], "player")
    yield f"{counted(games, 'game')}, {players}, seed {summary['seed']}"
    if not games:
        return
    yield ""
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
