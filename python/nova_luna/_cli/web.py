"""``nova-luna web``."""

import argparse

from nova_luna import SetupError
from nova_luna._cli import sources

ABOUT = "play, review and analyze on a board in the browser"


def configure(parser: argparse.ArgumentParser) -> None:
    sources.add_table(parser, nargs="?")
    add = parser.add_argument
    add("--port", type=int, default=8000, metavar="N", help="0 picks a free port (default: 8000)")
    reach = "0.0.0.0 lets other devices connect (default: 127.0.0.1, only this computer)"
    add("--host", default="127.0.0.1", help=reach)
    add("--games", metavar="FOLDER", help="where games are saved (default: ~/.nova-luna/games)")


def run(options: argparse.Namespace) -> None:
    from nova_luna._web import serve

    if options.file is None and (options.game, options.deck) != (None, None):
        raise SetupError("--game and --deck need a file or a code to open")
    opened = None if options.file is None else sources.table(options.file, options)
    serve(host=options.host, port=options.port, games=options.games, opened=opened)
