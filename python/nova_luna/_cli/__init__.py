"""The ``nova-luna`` command. Each subcommand has a module with `ABOUT`, `configure`, `run`."""

import argparse
import contextlib
import io
import os
import signal
import sys
import traceback
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

from nova_luna import NovaLunaError, __version__
from nova_luna._cli import arrange, engine, hint, match, output, play, review, show, simulate, web
from nova_luna._engine import backends
from nova_luna._game.faults import Fault, fault_of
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


class Terminated(KeyboardInterrupt):
    """Raised for SIGTERM and SIGHUP, so that a command cleans up as it does after Ctrl-C."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 1 if a bot failed, 2 for bad input, or 128 plus a signal."""
    _prepare_streams()
    program = "nova-luna"
    try:
        try:
            options = make_parser().parse_args(arguments)
            program += f" {options.command}"
            with _stopping_on_signals():
                COMMANDS[options.command].run(options)
        finally:
            _flush()
    except KeyboardInterrupt as stop:
        print(f"{program}: stopped", file=sys.stderr)
        return 128 + int(stop.args[0] if isinstance(stop, Terminated) else signal.SIGINT)
    except (Exception, SystemExit) as error:
        return _report(program, error)
    return 0


@contextlib.contextmanager
def _stopping_on_signals() -> Iterator[None]:
    wanted = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    # Under `nohup`, SIGHUP stays ignored.
    handled = [number for number in wanted if signal.getsignal(number) == signal.SIG_DFL]

    def handle_with(handler: Any) -> None:
        for number in handled:
            signal.signal(number, handler)

    def stop(number: int, frame: object) -> None:
        # A terminal that closes sends SIGHUP twice, and the second must not cut the cleanup short.
        handle_with(signal.SIG_IGN)
        raise Terminated(number)

    handle_with(stop)
    try:
        yield
    finally:
        handle_with(signal.SIG_DFL)


def _prepare_streams() -> None:
    """Replaces closed streams with the null device, and escapes what the output cannot encode."""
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
    fault = fault_of(error)
    if fault is Fault.EXCEPTION:
        traceback.print_exception(error)
        return 1
    if isinstance(error, BrokenPipeError):
        return 141  # The reader has stopped reading, as `head` does, which needs no message.
    if not isinstance(error, NovaLunaError | OSError):
        raise error
    # The notes name the bot, the game and the move.
    parts = [output.cause(error), *map(printable, getattr(error, "__notes__", []))]
    print(f"{program}: error: {'; '.join(parts)}", file=sys.stderr)
    return 1 if fault is Fault.NO_ANSWER else 2
