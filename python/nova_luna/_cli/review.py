"""``nova-luna review``."""

import argparse

import nova_luna
from nova_luna import Game, SetupError
from nova_luna._cli import options as shared
from nova_luna._cli import output, sources
from nova_luna.bots import Search

ABOUT = "find the worst moves of a saved game, and how much of it was luck"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a saved game, or a review saved with --json")
    sources.add_game(parser)
    output.add_documents(parser, "svg", "html")
    sources.add_search_seed(parser)
    shared.add_budget(parser)
    shared.add_running(parser)


def run(options: argparse.Namespace) -> None:
    # This is slow to import, so only this command imports it.
    from nova_luna._render.review.text import review_text

    output.check(options)
    review = sources.game_or_review(options.file, options.game)
    if isinstance(review, Game):
        workers = options.workers
        search = Search(iterations=options.iterations, seconds=options.seconds, workers=workers)
        seed, progress = options.seed, options.progress
        review = nova_luna.review(review, search=search, seed=seed, progress=progress)
    elif (options.seed, options.iterations, options.seconds) != (None, None, None):
        raise SetupError(
            f"{options.file} is already a review; leave out --seed, --seconds and --iterations"
        )
    output.write(
        options,
        review.to_json()
        if options.json
        else review_text(review._report(), review.seed, output.style()),
        svg=review.to_svg,
        html=lambda: review._replay_page(output.title(options.file)),
    )
