"""Options that several commands share."""

import argparse
import sys

from nova_luna import STANDARD_DECK, Deck, SetupError
from nova_luna._engine import backends
from nova_luna._engine.bots import LISTED
from nova_luna._game.referee import AnyBot
from nova_luna._game.setup import SetupArgs
from nova_luna._values import checks
from nova_luna.bots import Program, Search, get

BOT_NAMES = f"{LISTED}, search(iterations=N), module:name or run:command"


def add_deck(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--deck", metavar="FILE", help="tiles from a CSV or JSON file")
    add_seed(parser)


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, help="from 0 to 2**64-1 (default: a new one)")


def add_setup(parser: argparse.ArgumentParser) -> None:
    add_deck(parser)
    parser.add_argument("--discs", type=int, metavar="N", help="discs per player (default: 20)")
    parser.add_argument("--first-game", action="store_true", help="17 or 15 discs for 3 or 4")
    fewer = "for each player, how many discs fewer to place"
    parser.add_argument("--handicap", type=int, nargs="+", metavar="N", help=fewer)
    parser.add_argument("--backend", choices=backends.NAMES, help="(default: rust, if it is there)")
    add_budget(parser)
    limit = "the time that a program has for a move (default: 5)"
    parser.add_argument("--move-seconds", type=float, metavar="S", help=limit)


def add_budget(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seconds", type=float, metavar="S", help="search's time for a move")
    parser.add_argument("--iterations", type=int, metavar="N", help="or its repeatable budget")


def add_running(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, metavar="N", help="threads (default: every core)")
    parser.add_argument(
        "--progress",
        action=argparse.BooleanOptionalAction,
        default=sys.stderr.isatty(),
        help="show a progress bar (default: in a terminal)",
    )
    add_json(parser)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, for programs")


def deck(options: argparse.Namespace) -> Deck:
    return STANDARD_DECK if options.deck is None else Deck.load(options.deck)


def setup(options: argparse.Namespace) -> SetupArgs:
    return SetupArgs(
        discs=options.discs,
        first_game=options.first_game,
        deck=deck(options),
        backend=options.backend,
        handicap=options.handicap,
    )


def workers(options: argparse.Namespace) -> int | None:
    return None if options.workers is None else checks.workers(options.workers)


def bots(names: list[str], options: argparse.Namespace) -> list[AnyBot]:
    if "search" not in names and (options.seconds, options.iterations) != (None, None):
        raise SetupError(
            "--seconds and --iterations are for the bot 'search', which is not playing"
        )
    if options.move_seconds is not None and not any(name.startswith("run:") for name in names):
        raise SetupError("--move-seconds is for programs, and no bot's name starts with 'run:'")
    return [bot(name, options) for name in names]


def bot(name: str, options: argparse.Namespace) -> AnyBot:
    """The bot of a word of the command line. It may import a module, or name a program."""
    if name == "search":
        return Search(iterations=options.iterations, seconds=options.seconds)
    found = get(name)
    if name.startswith("run:") and isinstance(found, Program) and options.move_seconds is not None:
        return Program(found._command, seconds=options.move_seconds)
    return found
