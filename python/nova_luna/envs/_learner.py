"""What the single and the vector form of ``NovaLuna-v0`` share. Stored pickles name `Learner`."""

import numpy as np
from numpy.typing import NDArray

from nova_luna import Game, Position, SetupError
from nova_luna._game import referee
from nova_luna._game.setup import SetupArgs
from nova_luna._values import checks
from nova_luna.bots import Bot
from nova_luna.envs import _common, _seeds


class Learner:
    """One learner at a table of bots."""

    def __init__(
        self, num_players: int, opponent: Bot | str, seat: int | None, setup: SetupArgs
    ) -> None:
        self.model = Game(num_players, **setup)
        self.num_players, self.setup = self.model.num_players, setup
        self.opponent = referee.checked(opponent)
        self.seat = None if seat is None else checks.in_range("seat", seat, 0, num_players - 1)
        self.penalty = _common.worst_reward(self.model)
        if len(self.model.deck) < self.num_players:
            raise SetupError("with fewer tiles than players, a learner might never move")

    def seat_in(self, seed: _seeds.Seed, start: Position | None) -> _seeds.Seed | int:
        if self.seat is not None:
            return self.seat
        return _seeds.seat_of(seed, self.num_players) if start is None else start.current_player


def usable(masks: NDArray[np.bool_], is_over: NDArray[np.bool_] | bool) -> NDArray[np.bool_]:
    """Allows action 0 in a finished game, since a softmax over no action at all is NaN."""
    masks[..., 0] |= is_over
    return masks
