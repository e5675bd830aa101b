"""The ``nova-luna`` command. Each subcommand has a module with `ABOUT`, `configure`, `run`."""

import argparse
import sys
from collections.abc import Sequence
from typing import NoReturn

from nova_luna import NovaLunaError, __version__
from nova_luna._cli import arrange, match, play, review, show, simulate, streams
from nova_luna._engine import backends
from nova_luna._values.words import printable

COMMANDS = {
    "simulate": simulate,
    "play": play,
    "show": show,
    "review": review,
    "match": match,
    "arrange": arrange,
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {printable(message)}\n")


def make_parser() -> Parser:
    parser = Parser(prog="nova-luna", description="Play, simulate and study Nova Luna.")
    parser.formatter_class = argparse.RawDescriptionHelpFormatter  # It keeps the version's lines.
    version = f"nova-luna {__version__}\n{backends.report()}"
    parser.add_argument("--version", action="version", version=version)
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
    program = "nova-luna"
    with streams.guarded():
        try:
            try:
                options = make_parser().parse_args(arguments)
            finally:
                sys.stdout.flush()  # --help and --version print, and exit at once.
            program += f" {options.command}"
            COMMANDS[options.command].run(options)
            sys.stdout.flush()
        except KeyboardInterrupt:
            _tell(program, "stopped")
            return 130
        except Exception as error:
            return _report(program, error)
    return 0


def _report(program: str, error: Exception) -> int:
    if notes := getattr(error, "__notes__", None):
        _tell(program, f"error: {type(error).__name__}: {error}; {'; '.join(notes)}")
        return 1
    if isinstance(error, BrokenPipeError):
        return 141  # The reader has gone, as `head` does, and that is no news to the user.
    if isinstance(error, OSError) and error.filename:
        _tell(program, f"error: {error.filename}: {error.strerror}")
    elif isinstance(error, NovaLunaError | OSError):
        _tell(program, f"error: {error}")
    else:
        raise error
    return 2


def _tell(program: str, message: str) -> None:
    print(f"{program}: {printable(message)}", file=sys.stderr)
