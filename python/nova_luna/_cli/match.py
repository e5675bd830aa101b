"""``nova-luna match``."""

import argparse
import json
import math
import os
import re
from typing import TYPE_CHECKING, Any

from nova_luna._cli import options as shared
from nova_luna._cli import output
from nova_luna._game import agents
from nova_luna._game.agents import AnyBot

if TYPE_CHECKING:
    from nova_luna._runs.director import Director

ABOUT = "compare bots fairly: each one plays every deal from every seat"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("bots", nargs="+", metavar="BOT", help=shared.BOT_NAMES)
    add("--against", nargs="+", metavar="BOT", help="a gauntlet: each bot plays only these")
    add("--deals", type=int, metavar="N", help="(default: 100, or up to 1000000 with --sprt)")
    test = "stop once it is clear whether the first of two bots is ELO1 stronger or only ELO0"
    add("--sprt", type=float, nargs=2, metavar=("ELO0", "ELO1"), help=test)
    add("--players", type=int, metavar="N", help="seats: with 2 every pair meets, and 1 is solo")
    add("--forfeit", action="store_true", help="a bot that fails loses the game, and play goes on")
    add("--log", metavar="FILE", help="write every finished game to this file")
    add("--resume", action="store_true", help="reuse the games in the log, and play the rest")
    add("--stderr", metavar="FOLDER", help="keep each program's standard error in a file there")
    shared.add_setup(parser)
    shared.add_running(parser)


def run(options: argparse.Namespace) -> None:
    # These import numpy, which the other commands and --help need not wait for.
    from nova_luna._runs.director import Director
    from nova_luna._runs.tournament import Tournament

    workers, typed = shared.workers(options), [*options.bots, *(options.against or [])]
    with output.diverted():
        entrants = list(_entrants(typed, options).items())
    bots, against = dict(entrants[: len(options.bots)]), dict(entrants[len(options.bots) :])
    tournament = Tournament.of(
        bots, against or None, options.players, options.seed, options.forfeit, shared.setup(options)
    )
    deals = (1_000_000 if options.sprt else 100) if options.deals is None else options.deals
    with Director(tournament, deals, options.sprt, options.progress) as director:
        director.open_log(options.log, options.resume, keep_seed=options.seed is not None)
        if options.stderr is not None:
            os.makedirs(options.stderr, exist_ok=True)
        try:
            with output.diverted():
                director.play(workers, None)
        finally:
            if options.json:
                print(json.dumps(_summary(director, typed)))
            else:
                print(director.result() or f"0 deals, seed {director.tournament.seed}")


def _entrants(typed: list[str], options: argparse.Namespace) -> dict[str, AnyBot]:
    from nova_luna._runs.tournament import distinct

    shared.check_bot_options(typed, options)
    stems = distinct(re.sub(r"\W+", "-", name.lower()).strip("-")[-100:] for name in typed)
    paths = [options.stderr and os.path.join(options.stderr, f"{stem}.txt") for stem in stems]
    resolved = [
        agents.resolve(shared.bot(n, options, p)) for n, p in zip(typed, paths, strict=True)
    ]
    # A user's bot keeps its module in its name, so that a log can tell old:bot from new:bot.
    names = distinct(a.name if a.kind else name for name, a in zip(typed, resolved, strict=True))
    return {name: agent.bot for name, agent in zip(names, resolved, strict=True)}


def _summary(director: "Director", typed: list[str]) -> dict[str, Any]:
    """A figure is None if it does not apply, is infinite, or no deal is complete."""
    result, tournament = director.result(), director.tournament
    report, seats = result and result._report(), tournament.setup.num_players
    return {
        "deals": report.deals if report else 0,
        "players": seats,
        "bots": typed,
        "names": tournament.names,
        "seed": str(tournament.seed),
        "win_rates": report.means.tolist() if report and seats > 1 else None,
        "mean_scores": report.means.tolist() if report and seats == 1 else None,
        # A single solo score gives no interval at all.
        "intervals": report.intervals.tolist() if report and seats * report.deals > 1 else None,
        "elo": _finite(report.elo.tolist()) if report and report.elo is not None else None,
        "forfeits": report and report.forfeits,
        "forfeit_reasons": report and [report.reasons.get(bot) for bot in range(len(typed))],
        "accepted": result and result.accepted,
        "games_from_log": report.reused if report else 0,
    }


def _finite(rows: list[list[float]]) -> list[list[float | None]]:
    return [[number if math.isfinite(number) else None for number in row] for row in rows]
