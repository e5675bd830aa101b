"""Helpers for the tests of the environments."""

import pytest

import nova_luna as nl
from helpers import played

each_table = pytest.mark.parametrize("players", [1, 2, 3, 4])


def before_the_winning_move():
    """A position with 3 discs each that the greedy bot wins at once, and the loser's seat."""
    game = played(nl.Game(seed=1, discs=3), bot=nl.bots.Greedy())
    game.undo()
    return game.position(), 1 - game.current_player


def payoffs(game, loss=-1.0):
    if game.num_players == 1:
        return [-game.score / 100]
    return [1.0 if seat == game.winner else loss for seat in range(game.num_players)]


def deals(env, *seeds):
    return [(env.reset(seed=seed), env.unwrapped.game.seed)[1] for seed in seeds]
