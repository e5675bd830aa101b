"""Nova Luna for PettingZoo. Stored pickles rely on the class's name and its arguments."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nova_luna import Game, IllegalMoveError, encoding
from nova_luna._engine import shapes
from nova_luna._game.setup import Setup, SetupArgs
from nova_luna._values import checks
from nova_luna.envs import _common

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ImportError as error:
    raise _common.missing("pettingzoo") from error

from nova_luna.envs._base import METADATA, Base, Observation

Seen = dict[str, NDArray[Any]]


def _outcome(name: str) -> Any:
    """An attribute that checks for the end of the game when read, since resigning is not a step."""

    def read(env: "NovaLunaAEC") -> Any:
        if env.game.is_over:
            env._end()
        return env.__dict__[name]

    return property(read, lambda env, value: env.__dict__.update({name: value}))


class NovaLunaAEC(Base, AECEnv):  # type: ignore[misc]
    metadata = {"name": "nova_luna_v0", "is_parallelizable": False, **METADATA}
    _KIND = "pettingzoo"

    terminations: dict[str, bool] = _outcome("terminations")
    rewards: dict[str, float] = _outcome("rewards")
    _cumulative_rewards: dict[str, float] = _outcome("_cumulative_rewards")

    game: Game
    state_space: spaces.Box
    observation_spaces: dict[str, spaces.Dict]
    action_spaces: dict[str, spaces.Space[np.int64]]
    _num_actions: int
    _observation_size: int
    # PettingZoo has no type annotations.
    agent_iter: Callable[..., Iterable[str]]

    def __init__(self, num_players: int, render_mode: str | None, setup: SetupArgs) -> None:
        super().__init__()
        checked = Setup.of(num_players, **setup)
        self.possible_agents = [f"player_{seat}" for seat in range(checked.num_players)]
        self._set_up(checked, render_mode)
        self.reset(checks.seed_or_random(None))

    def _new_spaces(self) -> dict[str, Any]:
        actions, observations = {}, {}
        for agent in self.possible_agents:
            plain = super()._new_spaces()
            actions[agent] = plain["action_space"]
            mask = spaces.Box(0, 1, (actions[agent].n,), np.int8)
            observations[agent] = spaces.Dict(
                observation=plain["observation_space"], action_mask=mask
            )
        state = super()._new_spaces()["observation_space"]
        tiles = len(self._setup.deck)
        return {
            "action_spaces": actions,
            "observation_spaces": observations,
            "state_space": state,
            "_num_actions": shapes.num_actions(tiles),
            "_observation_size": shapes.observation_size(tiles),
        }

    def _spaces(self) -> list[spaces.Space[Any]]:
        parts = [part for space in self.observation_spaces.values() for part in space.values()]
        return [self.state_space, *self.action_spaces.values(), *parts]

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        start = _common.start_of(options, self._setup)
        if seed is None:
            seed = _common.next_seed(checks.seed_or_random(self.game.seed))
        self.game = _common.new_game(self._setup, checks.seed_or_random(seed), start)
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[self.game.current_player]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> Seen:
        # This and `step` call the engine directly, since the checks in `encoding` would take longer
        # than the work itself.
        seat, engine = self.possible_agents.index(agent), self.game._engine
        mask, seen = (
            np.zeros(self._num_actions, np.bool_),
            np.empty(self._observation_size, np.int8),
        )
        if seat == engine.current_player:
            engine.action_mask(mask)
        engine.observe(seat, seen)
        return {"observation": seen.astype(self._dtype), "action_mask": mask.view(np.int8)}

    def last(self, observe: bool = True) -> tuple[Seen, float, bool, bool, dict[str, Any]]:
        """Like PettingZoo's own method, but checks only once whether the game is over."""
        if self.game._engine.is_over:
            self._end()
        agent, own = self.agent_selection, self.__dict__
        seen: Any = self.observe(agent) if observe else None
        reward, is_terminated = own["_cumulative_rewards"][agent], own["terminations"][agent]
        return seen, reward, is_terminated, self.truncations[agent], self.infos[agent]

    def state(self) -> Observation:
        """The game has no private information, so any observation shows the whole position."""
        return encoding.observe(self.game, 0).astype(self._dtype)

    def step(self, action: int | np.integer[Any] | None) -> None:
        if not self.agents:
            raise IllegalMoveError("the game is over; call reset()")
        selected, terminations = self.agent_selection, self.__dict__["terminations"]
        if terminations[selected] or self.truncations[selected]:
            # The game cannot go on without one of its players.
            for agent, is_terminated in terminations.items():
                self.truncations[agent] |= not is_terminated
            self._was_dead_step(action)
            return
        # After a resignation there is no move to play, and only the rewards are left to give out.
        engine = self.game._engine
        if not engine.is_over:
            number = int(action) if type(action) is np.int64 else checks.integer("action", action)
            move = engine.decode(number) if 0 <= number < self._num_actions else None
            if move is None or engine.play(move):
                self.game.play(encoding.decode(self.game, number))  # Raises the right error.
        self.agent_selection = self.possible_agents[engine.current_player]
        if engine.is_over:
            self._end()
        if self.render_mode == "human":
            self.render()

    def _end(self) -> None:
        """Give out the rewards. They come only at the end, so earlier steps have none to clear."""
        agents, terminations = self.possible_agents, self.__dict__["terminations"]
        if len(terminations) == len(agents) and not all(terminations.values()):
            self.terminations = dict.fromkeys(agents, True)
            self.rewards = {a: _common.reward(self.game, seat) for seat, a in enumerate(agents)}
            self._accumulate_rewards()

    def render(self) -> Any:
        return self._draw(self.game)

    def close(self) -> None:
        """There is nothing to release."""
