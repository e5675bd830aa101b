"""``nova-luna hint``."""

import argparse
import itertools
import json
import random
from collections.abc import Sequence

from nova_luna import Game, Position, Rating
from nova_luna._cli import options as shared
from nova_luna._cli import output, sources
from nova_luna._render import lines, prose, text
from nova_luna._values import checks
from nova_luna.bots import Search

ABOUT = "show the best moves in a position, with their values and lines"


def configure(parser: argparse.ArgumentParser) -> None:
    sources.add_table(parser)
    parser.add_argument(
        "--top", type=int, default=5, metavar="N", help="how many moves to show (default: 5)"
    )
    sources.add_search_seed(parser)
    shared.add_budget(parser)
    shared.add_json(parser)


def run(options: argparse.Namespace) -> None:
    table, seed = (
        sources.table(options.file, options),
        checks.in_range("seed", options.seed or 0, 0, checks.MAX_SEED),
    )
    top = checks.in_range("--top", options.top, 1, 1000)
    search = Search(iterations=options.iterations, seconds=options.seconds)
    ratings = search.rate(table, random.Random(seed))
    if options.json:
        rows = [rating.to_dict() for rating in ratings[:top]]
        print(json.dumps({"player": table.current_player, "seed": str(seed), "moves": rows}))
        return
    style, scene = output.style(), table._scene()
    position, names = (
        table.position() if isinstance(table, Game) else table,
        text.names(scene, style),
    )
    print(*text.summary(scene, style), sep="\n")
    # Placements that differ only by a rotation or a mirror have the same value. Show one of them.
    distinct: dict[tuple[object, float], Rating] = {}
    for rating in ratings:
        distinct.setdefault((getattr(rating.move, "tile_id", None), rating.value), rating)
    for rating in list(distinct.values())[:top]:
        print(*lines.hang(advice(rating, position, names), style.width), sep="\n")


def advice(rating: Rating, position: Position, names: Sequence[str]) -> str:
    """A move, its value, and the play expected after it, with the player of each move."""
    if position.num_players == 1:
        outlook = f"with a score of {'at best' if rating.proven else 'about'} {-rating.value:.0f}"
    elif rating.proven:
        outlook = "which wins" if rating.value else "which loses against best play"
    else:
        outlook = f"with a chance of about {prose.chance(rating.value)}"
    # Only the last move of a line can draw tiles, and the position after it is not needed.
    positions = itertools.accumulate(rating.line[:-1], Position.after, initial=position)
    replies = [(at.current_player, move) for at, move in zip(positions, rating.line, strict=True)]
    line = text.variation(replies[1:], names)
    return f"{rating.move}, {outlook}" + (f", then {line}" if line else "")
