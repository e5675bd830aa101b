"""``nova-luna review``."""

import argparse
import json
from typing import Any

import nova_luna
from nova_luna import Game
from nova_luna._cli import options as shared
from nova_luna._cli import output
from nova_luna.bots import Search

ABOUT = "find a saved game's costliest moves, and how much was luck"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    output.add_documents(parser, "svg", "html")
    shared.add_seed(parser)
    shared.add_budget(parser)
    shared.add_running(parser)


def run(options: argparse.Namespace) -> None:
    # These are slow to import, and the other commands and --help need not wait for them.
    from nova_luna._render.review.text import review_text
    from nova_luna._runs.schedule import cores

    output.check(options)
    workers = cores() if options.workers is None else options.workers
    search = Search(iterations=options.iterations, seconds=options.seconds, workers=workers)
    game = Game.load(options.file)
    review = nova_luna.review(game, search=search, seed=options.seed, progress=options.progress)
    output.write(
        options,
        json.dumps(_fields(game, review))
        if options.json
        else review_text(review._report(), review.seed, output.style()),
        svg=review.to_svg,
        html=lambda: review._replay_page(output.title(options.file)),
    )


def _fields(game: Game, review: "nova_luna.Review") -> dict[str, Any]:
    report = review._report()
    return {
        "players": game.num_players,
        "names": game._names_to_show(),
        "seed": str(review.seed),
        "moves": [vars(m) | {"move": str(m.move), "best": str(m.best)} for m in review.moves],
        "chances": review.chances.tolist(),
        "loss": list(map(report.loss, report.players)),
        "luck": list(map(report.luck, report.players)),
    }
