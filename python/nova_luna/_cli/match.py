"""``nova-luna match``."""

import argparse
import json

import nova_luna
from nova_luna._cli import options as shared
from nova_luna._cli import output

ABOUT = "compare bots fairly: each plays every deal from every seat"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bots", nargs="+", metavar="BOT", help=shared.BOT_NAMES)
    parser.add_argument("--deals", type=int, default=100, metavar="N", help="(default: 100)")
    parser.add_argument("--players", type=int, metavar="N", help="1 lets each bot play solo")
    shared.add_setup(parser)
    shared.add_running(parser)


def run(options: argparse.Namespace) -> None:
    with output.diverted():
        result = nova_luna.match(
            shared.bots(options.bots, options),
            options.deals,
            num_players=options.players,
            seed=options.seed,
            workers=options.workers,
            progress=options.progress,
            **shared.setup(options),
        )
    if not options.json:
        print(result)
        return
    is_solo = result.num_players == 1
    summary = {
        "deals": result.deals,
        "players": result.num_players,
        "bots": options.bots,
        "seed": str(result.seed),
        "win_rates": None if is_solo else result.win_rates().tolist(),
        "mean_scores": result.mean_scores().tolist() if is_solo else None,
        # One score gives an endless interval, which JSON cannot spell.
        "intervals": None if is_solo and result.deals == 1 else result.intervals().tolist(),
    }
    print(json.dumps(summary))
