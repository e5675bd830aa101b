"""``NovaLuna-v0``: one learner against bots, or solo. Stored pickles hold its attributes."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from numpy.typing import NDArray

from nova_luna import IllegalMoveError, encoding
from nova_luna._game import referee
from nova_luna._game.setup import SetupArgs
from nova_luna._values import checks
from nova_luna.bots import Bot
from nova_luna.envs import _common, _rendering, _seeds, _spaces
from nova_luna.envs._learner import Learner, usable


class NovaLunaEnv(gymnasium.Env[NDArray[np.int8], np.int64]):
    metadata = {**_rendering.METADATA}
    # Older pickles lack these two attributes.
    _was_reset = True
    #: The opponents ended the game before the learner's first move, and no step has told of it.
    _ended_in_reset = False

    def __init__(
        self,
        num_players: int = 2,
        opponent: Bot | str = "greedy",
        seat: int | None = None,
        render_mode: str | None = None,
        **setup: Unpack[SetupArgs],
    ) -> None:
        self._learner = Learner(num_players, opponent, seat, setup)
        self.render_mode = _rendering.checked(render_mode)
        self.game, self.seat = self._learner.model, 0
        self.observation_space = _spaces.observations(self.game.deck)
        self.action_space = _spaces.actions(self.game.deck)
        self._seed, self._was_reset = _seeds.first_seed(self.np_random_seed), False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.int8], dict[str, Any]]:
        start = _common.start_of(options, self._learner.model)
        if seed is not None:
            seed = _seeds.checked(seed)
        super().reset(seed=seed)
        self._seed = self._next_seed() if seed is None else _seeds.first_seed(seed)
        self.seat = self._learner.seat_in(self._seed, start)
        self.game = _common.new_game(
            self._learner.num_players, self._learner.setup, self._seed, start
        )
        self._play_opponents()
        self._was_reset, self._ended_in_reset = True, self.game.is_over
        return self._show()

    def _next_seed(self) -> int:
        if self.np_random_seed == _seeds.SET_BY_USER:
            return int(_seeds.drawn(self.np_random, 1)[0])
        return _seeds.next_seed(self._seed) if self._was_reset else self._seed

    def step(self, action: np.int64) -> tuple[NDArray[np.int8], float, bool, bool, dict[str, Any]]:
        try:
            if not self._ended_in_reset:
                self.game.play(encoding.decode(self.game, checks.integer("action", action)))
        except IllegalMoveError:
            reward, is_illegal = self._learner.penalty, True
        else:
            self._play_opponents()
            reward, is_illegal = _common.reward(self.game, self.seat), False
        self._ended_in_reset = False
        observation, info = self._show()
        info["illegal_action"] = is_illegal
        return observation, reward, self.game.is_over or is_illegal, False, info

    def _play_opponents(self) -> None:
        game, bot = self.game, self._learner.opponent
        while not game.is_over and game.current_player != self.seat:
            game.play(referee.ask(bot, game, self._seed, len(game.history), f"seed {self._seed}"))

    def _show(self) -> tuple[NDArray[np.int8], dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self.action_masks().view(np.int8)}
        return encoding.observe(self.game, self.seat), info

    def action_masks(self) -> NDArray[np.bool_]:
        return usable(encoding.action_mask(self.game), self.game.is_over)

    def render(self) -> Any:
        return _rendering.render(self.game, self.render_mode)
