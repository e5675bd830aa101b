"""``nova-luna arrange``."""

import argparse
import json

import nova_luna
from nova_luna._cli import options as shared
from nova_luna._cli import output
from nova_luna._render import text
from nova_luna._values.deck import id_in

ABOUT = "arrange tiles so that they complete as many tasks as possible"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ids",
        nargs="*",
        type=int,
        metavar="ID",
        help="the tiles to arrange (default: the whole deck)",
    )
    parser.add_argument(
        "--seconds", type=float, default=5.0, metavar="S", help="the time limit (default: 5)"
    )
    output.add_documents(parser, "svg")
    shared.add_deck(parser)
    shared.add_json(parser)


def run(options: argparse.Namespace) -> None:
    output.check(options)
    deck = shared.deck(options)
    tiles = [deck[id_in(deck, id)] for id in options.ids or deck]
    best = nova_luna.arrange(tiles, seconds=options.seconds, seed=options.seed)
    completed, tasks = best.display.completed(), sum(len(tile.tasks) for tile in tiles)
    if options.json:
        cells = [{"tile": tile.id, "x": x, "y": y} for (x, y), tile in best.display.items()]
        report = json.dumps({"display": cells, "completed": completed, "optimal": best.optimal})
    else:
        verdict = "the most possible" if best.optimal else "the most found within the time limit"
        report = text.display(best.display._board(), output.style())
        report += f"\n\n{len(completed)} of {tasks} tasks completed: {verdict}."
    output.write(options, report, svg=best.display.to_svg)
