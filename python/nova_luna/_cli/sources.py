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


def add_table(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a saved game, a position's file or a code")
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
    if is_code(name):
        deck = STANDARD_DECK if options.deck is None else Deck.load(options.deck)
        with document.located(f"{name} is no file"):
            return Position.from_code(name, deck=deck)
    if options.deck is not None:
        raise SetupError("--deck cannot change the tiles of a saved game or position")
    with document.located(name):
        text = _text(name, getattr(options, "game", None))
        if _format(text) == positions.FORMAT:
            return Position.from_json(text)
        return Game.from_json(text, backend=getattr(options, "backend", None))


def game_or_review(path: str, number: int | None) -> "Game | Review":
    from nova_luna._formats import reviews

    with document.located(path):
        text = _text(path, number)
        is_review = _format(text) == reviews.FORMAT
        return nova_luna.Review.from_json(text) if is_review else Game.from_json(text)


def _format(text: bytes) -> object:
    try:
        return document.parse(text).member("format").value
    except FormatError as error:
        if "Extra data" in str(error):
            raise FormatError(f"{error}; if it is a log, choose a game with --game N") from None
        raise


def _text(path: str, number: int | None) -> bytes:
    if number is None:
        return files.read(path)
    count = 0
    with open(path, "rb") as log:
        for count, line in enumerate(filter(bytes.strip, log), 1):
            if count == number:
                return line
    raise SetupError(f"there is no game {number}; it has {counted(count, 'game')}, from 1 on")
