"""The ``nova-luna`` command. Each subcommand has a module with `ABOUT`, `configure`, `run`."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from nova_luna import NovaLunaError, __version__
from nova_luna._cli import arrange, match, play, show, simulate

COMMANDS = {"simulate": simulate, "play": play, "show": show, "match": match, "arrange": arrange}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {' '.join(message.split())}\n")


def make_parser() -> Parser:
    parser = Parser(prog="nova-luna", description="Play, simulate and study Nova Luna.")
    parser.add_argument("--version", action="version", version=f"nova-luna {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, module in COMMANDS.items():
        # An abbreviation that works today could become ambiguous with a later option.
        about = module.ABOUT
        module.configure(
            commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        )
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 2 for bad input, 1 for a user's bot that raised, 130 for Ctrl-C."""
    options = make_parser().parse_args(arguments)
    try:
        COMMANDS[options.command].run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _fail(options, "stopped", 130)
    except Exception as error:
        if notes := getattr(error, "__notes__", None):
            return _fail(options, f"error: {type(error).__name__}: {error}; {'; '.join(notes)}", 1)
        if isinstance(error, BrokenPipeError):
            # The reader has gone. Without this, Python complains again as it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        if isinstance(error, OSError) and error.filename:
            return _fail(options, f"error: {error.filename}: {error.strerror}", 2)
        if isinstance(error, NovaLunaError | OSError):
            return _fail(options, f"error: {error}", 2)
        raise
    return 0


def _fail(options: argparse.Namespace, message: str, status: int) -> int:
    print(f"nova-luna {options.command}: {' '.join(message.splitlines())}", file=sys.stderr)
    return status
