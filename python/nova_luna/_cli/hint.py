"""``nova-luna hint``."""

import argparse
import json
import random

from nova_luna import Rating
from nova_luna._cli import options as shared
from nova_luna._cli import output, sources
from nova_luna._render import lines, prose, text
from nova_luna._values import checks
from nova_luna.bots import Search

ABOUT = "give the best moves of a position, with their values and lines"


def configure(parser: argparse.ArgumentParser) -> None:
    sources.add_table(parser)
    parser.add_argument("--top", type=int, default=5, metavar="N", help="moves (default: 5)")
    shared.add_seed(parser)
    shared.add_budget(parser)
    shared.add_json(parser)


def run(options: argparse.Namespace) -> None:
    table, seed = sources.table(options.file, options), checks.seed_or_random(options.seed)
    top = checks.in_range("--top", options.top, 1, 1000)
    search = Search(iterations=options.iterations, seconds=options.seconds)
    ratings = search.rate(table, random.Random(seed))
    if options.json:
        rows = [rating.to_dict() for rating in ratings[:top]]
        print(json.dumps({"player": table.current_player, "seed": str(seed), "moves": rows}))
        return
    style = output.style()
    print(*text.summary(table._scene(), style), sep="\n")
    # Placements that a turn or a mirror makes equal have one value, and get one line.
    distinct: dict[tuple[object, float], Rating] = {}
    for rating in ratings:
        distinct.setdefault((getattr(rating.move, "tile_id", None), rating.value), rating)
    for rating in list(distinct.values())[:top]:
        print(*lines.wrap(advice(rating, table.num_players), style.width), sep="\n")


def advice(rating: Rating, num_players: int) -> str:
    """A move, what it is worth, and the play that is expected after it."""
    if num_players == 1:
        outlook = f"with a score of {'at best' if rating.proven else 'about'} {-rating.value:.0f}"
    elif rating.proven:
        outlook = "which wins" if rating.value else "which loses against best play"
    else:
        outlook = f"with a chance of about {prose.chance(rating.value)}"
    line = " ".join(map(str, rating.line[1:]))
    return f"{rating.move}, {outlook}" + (f", then {line}" if line else "")
