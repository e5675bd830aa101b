"""Bots as users write them. Other processes import them from here."""

import threading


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
