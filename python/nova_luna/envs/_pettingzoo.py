"""Nova Luna for PettingZoo. Stored pickles name this module, its class and their attributes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nova_luna import Game, IllegalMoveError, encoding
from nova_luna._game.setup import SetupArgs
from nova_luna._values import checks
from nova_luna.envs import _common, _rendering, _seeds

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ImportError as error:
    raise _common.missing("pettingzoo") from error

from nova_luna.envs import _spaces


class NovaLunaAEC(AECEnv):  # type: ignore[misc]
    metadata = {"name": "nova_luna_v0", "is_parallelizable": False, **_rendering.METADATA}

    def __init__(self, num_players: int, render_mode: str | None, setup: SetupArgs) -> None:
        super().__init__()
        self.render_mode = _rendering.checked(render_mode)
        self._setup = setup
        self.game = Game(num_players, **setup)
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.num_players)]
        deck = self.game.deck
        self.action_spaces = {agent: _spaces.actions(deck) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=_spaces.observations(deck),
                action_mask=spaces.Box(0, 1, encoding.action_mask(self.game).shape, np.int8),
            )
            for agent in self.possible_agents
        }
        self.state_space = _spaces.observations(deck)
        self.reset()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        start = _common.start_of(options, self.game)
        if seed is None:
            seed = _seeds.next_seed(checks.seed_or_random(self.game.seed))
        self.game = _common.new_game(self.game.num_players, self._setup, seed, start)
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[self.game.current_player]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        seat, mask = self.possible_agents.index(agent), encoding.action_mask(self.game)
        if seat != self.game.current_player:
            mask[:] = False
        return {"observation": encoding.observe(self.game, seat), "action_mask": mask.view(np.int8)}

    def state(self) -> NDArray[np.int8]:
        """Nothing is private, so any one observation tells the whole position."""
        return encoding.observe(self.game, 0)

    def step(self, action: int | None) -> None:
        game = self.game
        if not self.agents:
            raise IllegalMoveError("the game is over; call reset()")
        if game.is_over:
            self._was_dead_step(action)
            return
        game.play(encoding.decode(game, checks.integer("action", action)))
        self.agent_selection = self.possible_agents[game.current_player]
        # Rewards come at the end alone, so until then there are none to clear or add up.
        if game.is_over:
            self.rewards = {a: _common.reward(game, seat) for seat, a in enumerate(self.agents)}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        return _rendering.render(self.game, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _all_spaces(self) -> list[spaces.Space[Any]]:
        parts = [part for space in self.observation_spaces.values() for part in space.values()]
        return [self.state_space, *self.action_spaces.values(), *parts]

    def __reduce__(self) -> tuple[Any, ...]:
        state = _spaces.pickled(self, self._all_spaces())
        return type(self), (self.game.num_players, self.render_mode, self._setup), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        _spaces.restore(self, self._all_spaces())
