"""``nova-luna show``."""

import argparse

from nova_luna import Game
from nova_luna._cli import output, sources
from nova_luna._render import text
from nova_luna._values.words import printable

ABOUT = "print or draw a saved game or position"


def configure(parser: argparse.ArgumentParser) -> None:
    sources.add_table(parser)
    output.add_documents(parser, "svg", "html")


def run(options: argparse.Namespace) -> None:
    output.check(options)
    shown = sources.table(options.file, options)
    table = text.table(shown._scene(), output.style())
    if isinstance(shown, Game) and (reason := shown.metadata.get("forfeit")):
        table += f"\n\nForfeited: {printable(str(reason))}"
    output.write(
        options,
        None if options.svg or options.html else table,
        svg=shown.to_svg,
        html=lambda: shown._replay_page(output.title(options.file)),
    )
