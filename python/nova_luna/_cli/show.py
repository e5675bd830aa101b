"""``nova-luna show``."""

import argparse

from nova_luna import Game, Position
from nova_luna._cli import documents, streams
from nova_luna._formats import document, files, positions
from nova_luna._render import text

ABOUT = "print or draw a saved game or position"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    documents.add_options(parser)


def run(options: argparse.Namespace) -> None:
    documents.check(options)
    with document.located(options.file):
        content = files.read(options.file)
        is_position = document.parse(content).member("format").value == positions.FORMAT
        shown = Position.from_json(content) if is_position else Game.from_json(content)
    documents.write(shown, options)
    if not options.svg and not options.html:
        print(text.table(shown._scene(), streams.style()))
