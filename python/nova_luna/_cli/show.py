"""``nova-luna show``."""

import argparse

from nova_luna import Game
from nova_luna._cli import output, sources
from nova_luna._formats.document import located
from nova_luna._render import text
from nova_luna._runs.log import forfeits_of

ABOUT = "print or draw a saved game or position"


def configure(parser: argparse.ArgumentParser) -> None:
    sources.add_table(parser)
    output.add_documents(parser, "svg", "html")


def run(options: argparse.Namespace) -> None:
    output.check(options)
    shown = sources.table(options.file, options)
    scene, style = shown._scene(), output.style()
    table, names = text.table(scene, style), text.names(scene, style)
    with located(options.file):
        forfeits = forfeits_of(shown) if isinstance(shown, Game) else []
    if forfeits:
        table += "\n"
    for seat, move, reason in forfeits:
        table += f"\n{names[seat]} forfeited at move {move}: {reason}"
    output.write(
        options,
        None if options.svg or options.html else table,
        svg=shown.to_svg,
        html=lambda: shown._replay_page(output.title(options.file)),
    )
