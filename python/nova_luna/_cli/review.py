"""``nova-luna review``."""

import argparse
import json
from typing import Any

import nova_luna
from nova_luna import Game, SetupError
from nova_luna._cli import documents, streams
from nova_luna._cli import options as shared
from nova_luna.bots import Search

ABOUT = "find a saved game's costliest moves, and how much was luck"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    documents.add_options(parser)
    shared.add_seed(parser)
    shared.add_budget(parser)
    shared.add_running(parser)


def run(options: argparse.Namespace) -> None:
    # These are slow to import, and the other commands and --help need not wait for them.
    from nova_luna._render.review.text import review_text
    from nova_luna._runs.schedule import cores

    is_piped = documents.STANDARD_OUTPUT in (options.svg, options.html)
    if options.json and is_piped:
        raise SetupError("--json needs standard output, so give --svg or --html a file")
    documents.check(options)
    workers = cores() if options.workers is None else options.workers
    search = Search(iterations=options.iterations, seconds=options.seconds, workers=workers)
    game = Game.load(options.file)
    review = nova_luna.review(game, search=search, seed=options.seed, progress=options.progress)
    try:
        if options.json:
            print(json.dumps(_fields(game, review)))
        elif not is_piped:
            print(review_text(review._report(), review.seed, streams.style()))
    finally:
        # A reader that has gone must not cost the files.
        documents.write(review, options)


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
