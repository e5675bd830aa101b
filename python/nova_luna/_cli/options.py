"""Options that several commands share."""

import argparse
import importlib
import operator
import os
import sys
from typing import cast

from nova_luna import STANDARD_DECK, Deck, SetupError
from nova_luna._engine import backends
from nova_luna._engine.bots import LISTED, NAMES
from nova_luna._game import referee
from nova_luna._game.referee import AnyBot
from nova_luna._game.setup import SetupArgs
from nova_luna.bots import Search

BOT_NAMES = f"{LISTED}, or your own as module:name"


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


def bots(names: list[str], options: argparse.Namespace) -> list[AnyBot]:
    if "search" not in names and (options.seconds, options.iterations) != (None, None):
        raise SetupError(
            "--seconds and --iterations are for the bot 'search', which is not playing"
        )
    return [bot(name, options) for name in names]


def bot(name: str, options: argparse.Namespace) -> AnyBot:
    if name == "search":
        return Search(iterations=options.iterations, seconds=options.seconds)
    if name in NAMES:
        return referee.checked(name)
    module, _, attribute = name.partition(":")
    if not module or not attribute:
        raise SetupError(f"{name!r} is no bot; choose {BOT_NAMES}")
    # Unlike `python -m`, an installed command does not look in the current folder by itself.
    sys.path.insert(0, os.getcwd())
    try:
        source = importlib.import_module(module)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            raise SetupError(f"cannot load bot {name}: {error}") from None
        error.add_note(f"raised by bot {name} as it was loaded")
        raise
    try:
        found = operator.attrgetter(attribute)(source)
    except AttributeError as error:
        raise SetupError(f"cannot load bot {name}: {error}") from None
    try:
        made = found() if isinstance(found, type) else found
    except (Exception, SystemExit) as error:
        error.add_note(f"raised by bot {name} as it was loaded")
        raise
    if not callable(made):
        raise SetupError(f"cannot load bot {name}: it is not callable")
    return cast(AnyBot, made)
