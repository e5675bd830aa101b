"""``nova-luna show``."""

import argparse

from nova_luna._cli import output, sources
from nova_luna._render import text

ABOUT = "print or draw a saved game or position"


def configure(parser: argparse.ArgumentParser) -> None:
    sources.add_table(parser)
    output.add_documents(parser, "svg", "html")


def run(options: argparse.Namespace) -> None:
    output.check(options)
    shown = sources.table(options.file, options)
    is_drawn = options.svg or options.html
    output.write(
        options,
        None if is_drawn else text.table(shown._scene(), output.style()),
        svg=shown.to_svg,
        html=lambda: shown._replay_page(output.title(options.file)),
    )
