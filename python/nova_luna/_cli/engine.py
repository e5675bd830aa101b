"""``nova-luna engine``."""

import argparse
import os
import sys

from nova_luna import Game, Position
from nova_luna._cli import options as shared
from nova_luna._cli import output
from nova_luna._formats import document, records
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
                position = Position.from_json(document.dump(request.member("position").of(dict)))
                seed = checks.seed_or_random(records.read_seed(request.member("seed")))
            move = referee.ask(bot, Game.from_position(position, seed=0), seed, 0, place)
            os.write(answers, f"{move}\n".encode())
