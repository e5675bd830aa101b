"""``nova-luna engine``."""

import argparse
import os
import sys
import threading
from dataclasses import replace

from nova_luna import Game, Move, Position
from nova_luna._cli import options as shared
from nova_luna._cli import output
from nova_luna._engine import rng
from nova_luna._formats import document, records
from nova_luna._game import agents, referee
from nova_luna._values import checks
from nova_luna.bots import Search

ABOUT = "run a bot as a program that answers a match's requests on standard input"
#: The share of a request's time that a search may use. The rest is for reading and answering.
SHARE = 0.8


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help=shared.BOT_NAMES)
    shared.add_budget(parser)


def run(options: argparse.Namespace) -> None:
    with output.diverted() as answers:
        [bot] = shared.bots([options.bot], options)
        agent = agents.resolve(bot)
        for number, line in enumerate(filter(bytes.strip, sys.stdin.buffer), 1):
            with document.located(place := f"request {number}"):
                request = document.parse(line)
                position = Position.from_json(document.dump(request.member("position").of(dict)))
                seed = checks.seed_or_random(records.read_seed(request.member("seed")))
                seconds = request.of(dict).get("seconds")
            if type(bot) is Search and isinstance(seconds, int | float) and seconds > 0:
                move = _search_in_time(bot, position, seed, SHARE * min(seconds, 1e6))
            else:
                move = referee.ask(agent, Game.from_position(position, seed=0), seed, 0, place)
            os.write(answers, f"{move}\n".encode())


def _search_in_time(search: Search, position: Position, seed: int, seconds: float) -> Move:
    stream = referee.Stream(rng.bot_seed(seed, 0))
    if search.seconds:
        return replace(search, seconds=min(search.seconds, seconds))(position, stream)
    stop = threading.Event()
    timer = threading.Timer(seconds, stop.set)
    timer.start()
    try:
        return search.rate(position, stream, stop=stop)[0].move
    finally:
        timer.cancel()
