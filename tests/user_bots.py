"""Bots as users write them. Other processes import them from here."""

import json
import sys
import threading
import time
from pathlib import Path

import nova_luna as nl


def first_move(game, rng):
    return game.legal_moves()[0]


def dice(game, rng):
    return rng.choice(game.legal_moves())


def broken(game, rng):
    raise KeyError("no idea")


def cheat(game, rng):
    return "refill"


class Stubborn(Exception):
    """It pickles, but cannot be unpickled."""

    def __init__(self, what, why):
        super().__init__(f"{what} {why}")


def stubborn(game, rng):
    raise Stubborn("will", "not")


def locked(game, rng):
    raise RuntimeError("with a lock", threading.Lock())


def exhausted(game, rng):
    return next(move for move in game.legal_moves() if move == "no move")


def bad_json(game, rng):
    """Raises an error that loses its notes when it is pickled."""
    return json.loads("{")


def quitter(game, rng):
    sys.exit("enough")


def slow(game, rng):
    """A game takes about a minute."""
    time.sleep(1)
    return first_move(game, rng)


def slow_and_loud(game, rng):
    print("thinking", flush=True)
    return slow(game, rng)


def program(habit, *arguments, seconds=60):
    """A bot that runs `user_program.py`."""
    script = Path(__file__).with_name("user_program.py")
    return nl.bots.Program([sys.executable, "-S", script, habit, *arguments], seconds=seconds)
