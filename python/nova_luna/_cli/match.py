"""``nova-luna match``."""

import argparse
import json
from typing import TYPE_CHECKING, Any

from nova_luna._cli import options as shared
from nova_luna._cli import output
from nova_luna._game import referee

if TYPE_CHECKING:
    from nova_luna._runs.match import Match

ABOUT = "compare bots fairly: each plays every deal from every seat"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("bots", nargs="+", metavar="BOT", help=shared.BOT_NAMES)
    add("--deals", type=int, default=100, metavar="N", help="(default: 100)")
    add("--players", type=int, metavar="N", help="2 lets every pair meet, and 1 each play solo")
    add("--forfeit", action="store_true", help="a bot that fails loses the game, and play goes on")
    add("--log", metavar="FILE", help="keep every game there, and play only those that it lacks")
    shared.add_setup(parser)
    shared.add_running(parser)


def run(options: argparse.Namespace) -> None:
    # These import numpy, which the other commands and --help need not wait for.
    from nova_luna._runs.match import Match
    from nova_luna._runs.tournament import distinct

    workers = shared.workers(options)
    with output.diverted():
        bots = shared.bots(options.bots, options)
    # With its module in its name, a log can tell old:bot from new:bot.
    typed = zip(options.bots, bots, strict=True)
    names = distinct(referee.built_in_name(bot) or name for name, bot in typed)
    entrants, setup = dict(zip(names, bots, strict=True)), shared.setup(options)
    match = Match(
        entrants, options.deals, options.players, options.seed, options.forfeit, options.log, setup
    )
    try:
        with output.diverted():
            match.play(workers, None, options.progress)
    finally:
        if options.json:
            print(json.dumps(_summary(match, options.bots)))
        else:
            print(match.result() or f"0 deals, seed {match.tournament.seed}")
            for name, reason in match.reasons.items():
                print(f"\nA forfeit of {name}: {reason}")


def _summary(match: "Match", typed: list[str]) -> dict[str, Any]:
    """What does not apply is None, as is every figure of a match that stopped in its first deal."""
    result, seats = match.result(), match.tournament.setup.num_players
    # One score gives an endless interval, which JSON cannot spell.
    has_intervals = result and (seats > 1 or result.deals > 1)
    return {
        "deals": result.deals if result else 0,
        "players": seats,
        "bots": typed,
        "names": match.tournament.names,
        "seed": str(match.tournament.seed),
        "win_rates": result.win_rates().tolist() if result and seats > 1 else None,
        "mean_scores": result.mean_scores().tolist() if result and seats == 1 else None,
        "intervals": result.intervals().tolist() if result and has_intervals else None,
        "elo": result.elo().tolist() if result and seats == 2 else None,
        "forfeits": result.forfeits if result else None,
    }
