"""What a command reads: a saved game, a game in a log, a position's file or code, or a review."""

import argparse
import os
import re
from typing import TYPE_CHECKING

import nova_luna
from nova_luna import STANDARD_DECK, Deck, FormatError, Game, Position, SetupError
from nova_luna._formats import document, files, positions
from nova_luna._values.words import counted

if TYPE_CHECKING:
    from nova_luna import Review


def add_table(parser: argparse.ArgumentParser, nargs: str | None = None) -> None:
    what = "a saved game, a position's file or a code"
    parser.add_argument("file", nargs=nargs, metavar="FILE", help=what)
    parser.add_argument("--deck", metavar="FILE", help="the tiles of a code, if they are your own")
    add_game(parser)


def add_game(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--game", type=int, metavar="N", help="take a game of a match's log, from 1 on"
    )


def is_code(name: str) -> bool:
    return not os.path.exists(name) and re.fullmatch(r"[1-9][\w-]{11,}", name) is not None


def table(name: str, options: argparse.Namespace) -> Game | Position:
    """The game or the position that a word of the command line names."""
    number = getattr(options, "game", None)
    if number is None and is_code(name):
        deck = STANDARD_DECK if options.deck is None else Deck.load(options.deck)
        with document.located(f"{name} is no file"):
            return Position.from_code(name, deck=deck)
    if options.deck is not None:
        raise SetupError("--deck cannot change the tiles of a saved game or position")
    with document.located(name):
        text, format = _read(name, number)
        if format == positions.FORMAT:
            return Position.from_json(text)
        return Game.from_json(text, backend=getattr(options, "backend", None))


def game_or_review(path: str, number: int | None) -> "Game | Review":
    from nova_luna._formats import reviews

    with document.located(path):
        text, format = _read(path, number)
        is_review = format == reviews.FORMAT
        return nova_luna.Review.from_json(text) if is_review else Game.from_json(text)


def _read(path: str, number: int | None) -> tuple[bytes, object]:
    """A document's text, and the name of its format."""
    try:
        text = files.read(path) if number is None else _logged(path, number)
        return text, document.parse(text).member("format").value
    except FormatError as error:
        if number is None and re.search("Extra data|over the limit", str(error)):
            raise FormatError(f"{error}; if it is a log, choose a game with --game N") from None
        raise


def _logged(path: str, number: int) -> bytes:
    count = 0
    with open(path, "rb") as log:
        for count, line in enumerate(filter(bytes.strip, log), 1):
            if count == number:
                return line
    raise SetupError(f"there is no game {number}; it has {counted(count, 'game')}, from 1 on")
