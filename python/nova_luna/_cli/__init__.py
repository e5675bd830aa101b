"""The ``nova-luna`` command. Each subcommand has a module with `ABOUT`, `configure`, `run`."""

import argparse
import io
import os
import sys
import traceback
from collections.abc import Sequence
from typing import NoReturn

from nova_luna import IllegalMoveError, NovaLunaError, __version__
from nova_luna._cli import arrange, engine, hint, match, output, play, review, show, simulate, web
from nova_luna._engine import backends
from nova_luna._values.words import printable

COMMANDS = {
    "simulate": simulate,
    "play": play,
    "web": web,
    "show": show,
    "hint": hint,
    "review": review,
    "match": match,
    "engine": engine,
    "arrange": arrange,
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {printable(message)}\n")


class Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(f"nova-luna {__version__}\n{backends.report()}")
        parser.exit()


def make_parser() -> Parser:
    parser = Parser(prog="nova-luna", description="Play, simulate and study Nova Luna.")
    parser.add_argument("--version", action=Version, nargs=0, help="show the version and backend")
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
    _prepare_streams()
    program = "nova-luna"
    try:
        try:
            options = make_parser().parse_args(arguments)
            program += f" {options.command}"
            COMMANDS[options.command].run(options)
        finally:
            _flush()
    except KeyboardInterrupt:
        print(f"{program}: stopped", file=sys.stderr)
        return 130
    except (Exception, SystemExit) as error:
        return _report(program, error)
    return 0


def _prepare_streams() -> None:
    """No character is an error, and a stream that was closed leads nowhere."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # Without this, Python complains again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _report(program: str, error: BaseException) -> int:
    notes = " ".join(getattr(error, "__notes__", []))  # They name the bot that raised it.
    if notes.startswith("raised by bot run:"):  # A program has no traceback here.
        print(f"{program}: error: {printable(f'{error}; {notes}')}", file=sys.stderr)
        return 2 if isinstance(error, IllegalMoveError) else 1
    if notes:
        traceback.print_exception(error)
        return 1
    if isinstance(error, BrokenPipeError):
        return 141  # The reader has gone, as `head` does, and that is no news to the user.
    if not isinstance(error, NovaLunaError | OSError):
        raise error
    print(f"{program}: error: {output.cause(error)}", file=sys.stderr)
    return 2
