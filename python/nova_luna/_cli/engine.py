"""``nova-luna engine``."""

import argparse
import json
import os
import sys
from functools import lru_cache

from nova_luna import Deck, Game, Position
from nova_luna._cli import options as shared
from nova_luna._cli import output
from nova_luna._formats import document, positions, records
from nova_luna._game import referee
from nova_luna._values import checks

ABOUT = "let a bot answer a match's requests, from standard input"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help=shared.BOT_NAMES)
    shared.add_budget(parser)
    parser.set_defaults(move_seconds=None)


def run(options: argparse.Namespace) -> None:
    with output.diverted() as answers:
        [bot] = shared.bots([options.bot], options)
        for number, line in enumerate(filter(bytes.strip, sys.stdin.buffer), 1):
            place = f"request {number}"
            with document.located(place):
                request = document.parse(line)
                position = _position(request.member("position"))
                seed = checks.seed_or_random(records.read_seed(request.member("seed")))
            move = referee.ask(bot, Game.from_position(position, seed=0), seed, 0, place)
            os.write(answers, f"{move}\n".encode())


def _position(fields: document.Field) -> Position:
    """As `Position.from_json`, which would spend most of a move's time on the same deck again."""
    head = {name: fields.member(name).value for name in ("format", "version", "deck")}
    deck, discs = _deck(json.dumps(head)), fields.member("discs").of(int)
    return Position._of_layout(positions.read(fields, deck), discs, deck)


@lru_cache(maxsize=1)
def _deck(head: str) -> Deck:
    fields = document.load(head, positions.FORMAT, positions.VERSION)
    return positions.read_deck(fields.member("deck"))
