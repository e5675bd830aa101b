"""Reading a command's input: a saved game, a game in a log, a position, a code or a review."""

import argparse
import os
import re
from typing import TYPE_CHECKING

import nova_luna
from nova_luna import STANDARD_DECK, Deck, FormatError, Game, Position, SetupError
from nova_luna._cli import seats
from nova_luna._formats import document, files, positions, reviews
from nova_luna._values.words import counted

if TYPE_CHECKING:
    from nova_luna import Review


def add_table(parser: argparse.ArgumentParser, nargs: str | None = None) -> None:
    what = "a saved game, a position file or a position code"
    parser.add_argument("file", nargs=nargs, metavar="FILE", help=what)
    parser.add_argument(
        "--deck", metavar="FILE", help="the deck that a code uses, if it is a custom one"
    )
    add_game(parser)


def add_game(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--game", type=int, metavar="N", help="read game N of a match log, counting from 1"
    )


def add_search_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, help="the seed of the search (default: 0)")


def is_code(name: str) -> bool:
    return not os.path.exists(name) and re.fullmatch(r"[1-9][\w-]{11,}", name) is not None


def table(name: str, options: argparse.Namespace) -> Game | Position:
    """Read the game or position that a command-line argument refers to."""
    number = getattr(options, "game", None)
    if number is None and is_code(name):
        deck = STANDARD_DECK if options.deck is None else Deck.load(options.deck)
        with document.located(f"{name} is neither a file nor a valid code"):
            return Position.from_code(name, deck=deck)
    if options.deck is not None:
        raise SetupError("--deck cannot change the tiles of a saved game or position")
    with document.located(name):
        text, format = _read(name, number)
        if format == positions.FORMAT:
            return Position.from_json(text)
        if format == reviews.FORMAT:
            raise FormatError("this is a review; use 'nova-luna review', or open the game itself")
        game = Game.from_json(text, backend=getattr(options, "backend", None))
        return seats.name_players(game)


def game_or_review(path: str, number: int | None) -> "Game | Review":
    with document.located(path):
        text, format = _read(path, number)
        if format == reviews.FORMAT:
            return nova_luna.Review.from_json(text)
        if format == positions.FORMAT:
            raise FormatError("this is a position, with no moves to review; use 'nova-luna hint'")
        return seats.name_players(Game.from_json(text))


def _read(path: str, number: int | None) -> tuple[bytes, object]:
    """Return a document's text and the name of its format."""
    if number is None:
        with open(path, "rb") as file:
            text = file.read(files.MAX_SIZE + 1)
    else:
        text = _logged(path, number)
    try:
        return text, document.parse(text).member("format").value
    except FormatError:
        # A log has one JSON object on each line.
        if re.search(rb"\}\s*\n\{", text):
            raise FormatError("this is a log of several games; choose one with --game N") from None
        raise


def _logged(path: str, number: int) -> bytes:
    count = 0
    with open(path, "rb") as log:
        for count, line in enumerate(filter(bytes.strip, log), 1):
            if count == number:
                return line
    raise SetupError(f"there is no game {number}; it has {counted(count, 'game')}, numbered from 1")
