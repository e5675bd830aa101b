"""``nova-luna show``."""

import argparse

from nova_luna import Game, Position
from nova_luna._cli import output
from nova_luna._formats import document, files, positions
from nova_luna._render import text

ABOUT = "print or draw a saved game or position"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    output.add_documents(parser, "svg", "html")


def run(options: argparse.Namespace) -> None:
    output.check(options)
    with document.located(options.file):
        content = files.read(options.file)
        is_position = document.parse(content).member("format").value == positions.FORMAT
        shown = Position.from_json(content) if is_position else Game.from_json(content)
    is_drawn = options.svg or options.html
    output.write(
        options,
        None if is_drawn else text.table(shown._scene(), output.style()),
        svg=shown.to_svg,
        html=lambda: shown._replay_page(output.title(options.file)),
    )
