"""``nova-luna review``."""

import argparse

import nova_luna
from nova_luna import Game, SetupError
from nova_luna._cli import options as shared
from nova_luna._cli import output, sources
from nova_luna.bots import Search

ABOUT = "find a saved game's costliest moves, and how much was luck"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a saved game, or a review from --json")
    sources.add_game(parser)
    output.add_documents(parser, "svg", "html")
    shared.add_seed(parser)
    shared.add_budget(parser)
    shared.add_running(parser)


def run(options: argparse.Namespace) -> None:
    # These are slow to import, and the other commands and --help need not wait for them.
    from nova_luna._render.review.text import review_text
    from nova_luna._runs.schedule import cores

    output.check(options)
    review = sources.game_or_review(options.file, options.game)
    if isinstance(review, Game):
        workers = cores() if options.workers is None else options.workers
        search = Search(iterations=options.iterations, seconds=options.seconds, workers=workers)
        seed, progress = options.seed, options.progress
        review = nova_luna.review(review, search=search, seed=seed, progress=progress)
    elif (options.seed, options.iterations, options.seconds) != (None, None, None):
        raise SetupError(f"{options.file} is a finished review, so it takes no seed or budget")
    output.write(
        options,
        review.to_json()
        if options.json
        else review_text(review._report(), review.seed, output.style()),
        svg=review.to_svg,
        html=lambda: review._replay_page(output.title(options.file)),
    )
