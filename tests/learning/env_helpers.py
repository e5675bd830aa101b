"""What the tests of the environments share."""

import nova_luna as nl
from helpers import played


def before_the_winning_move():
    """A position with 3 discs each that the greedy bot wins at once, and the loser's seat."""
    game = played(nl.Game(seed=1, discs=3), bot=nl.bots.Greedy())
    game.undo()
    return game.position(), 1 - game.current_player
