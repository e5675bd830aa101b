"""Options that several commands share."""

import argparse
import sys

from nova_luna import STANDARD_DECK, Deck, SetupError
from nova_luna._engine import backends
from nova_luna._engine.bots import LISTED
from nova_luna._game.agents import AnyBot
from nova_luna._game.setup import SetupArgs
from nova_luna._values import checks
from nova_luna.bots import Program, Search, get
from nova_luna.bots._names import command_of

BOT_NAMES = f"{LISTED}, search(iterations=N), module:name or run:command"


def add_deck(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--deck", metavar="FILE", help="use the tiles in a CSV or JSON file")
    add_seed(parser)


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, help="from 0 to 2**64-1 (default: random)")


def add_setup(parser: argparse.ArgumentParser) -> None:
    add_deck(parser)
    parser.add_argument("--discs", type=int, metavar="N", help="discs per player (default: 20)")
    parser.add_argument(
        "--first-game", action="store_true", help="use 17 or 15 discs for 3 or 4 players"
    )
    fewer = "how many fewer discs each player has to place"
    parser.add_argument("--handicap", type=int, nargs="+", metavar="N", help=fewer)
    parser.add_argument("--backend", choices=backends.NAMES, help="(default: rust, if installed)")
    add_budget(parser)
    limit = "a program's time limit for each move (default: 5)"
    parser.add_argument("--move-seconds", type=float, metavar="S", help=limit)


def add_budget(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seconds", type=float, metavar="S", help="how long to search for each move"
    )
    parser.add_argument(
        "--iterations",
        type=int,
        metavar="N",
        help="or a fixed amount of search, which is repeatable",
    )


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
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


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
    check_bot_options(names, options)
    return [bot(name, options) for name in names]


def check_bot_options(names: list[str], options: argparse.Namespace) -> None:
    """Refuses options that would have no effect on any of these bots."""
    if "search" not in names and (options.seconds, options.iterations) != (None, None):
        raise SetupError(
            "--seconds and --iterations apply to the bot 'search', which is not playing"
        )
    for option in "move_seconds", "stderr":
        if getattr(options, option, None) is not None and not any(map(command_of, names)):
            flag = option.replace("_", "-")
            raise SetupError(f"--{flag} applies to programs, but no bot's name starts with 'run:'")


def bot(name: str, options: argparse.Namespace, stderr: str | None = None) -> AnyBot:
    """The bot that a command-line argument names. This may import a module."""
    if name == "search":
        return Search(iterations=options.iterations, seconds=options.seconds)
    if (command := command_of(name)) is None:
        return get(name)
    seconds = getattr(options, "move_seconds", None)
    return Program(command, stderr=stderr, **({} if seconds is None else {"seconds": seconds}))
