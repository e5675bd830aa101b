"""``NovaLuna-v0`` for many games at once, on a `Batch`. Stored pickles hold its attributes."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from gymnasium import Space
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from nova_luna import Batch, Game, IllegalMoveError, Position, SetupError
from nova_luna._game.setup import SetupArgs
from nova_luna._values import checks
from nova_luna.bots import Bot
from nova_luna.envs import _common, _rendering, _seeds, _spaces
from nova_luna.envs._learner import Learner, usable

Flags = NDArray[np.bool_]


class NovaLunaVectorEnv(VectorEnv[Any, Any, Any]):
    metadata = {**_rendering.METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        num_players: int = 2,
        opponent: Bot | str = "greedy",
        seat: int | None = None,
        render_mode: str | None = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **setup: Unpack[SetupArgs],
    ) -> None:
        self._learner = Learner(num_players, opponent, seat, setup)
        self._batch = Batch(num_envs, num_players=num_players, **setup)
        self.num_envs = len(self._batch)
        self.render_mode = _rendering.checked(render_mode)
        self.autoreset_mode = _checked_mode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self._max_steps = _checked_limit(max_episode_steps)
        self._build_spaces()
        first = _seeds.checked(self.np_random_seed)
        seeds = [_seeds.first_seed(first + row) for row in range(self.num_envs)]
        #: The seed of each row's next episode, unless the user gives one or sets `np_random`.
        self._next_seeds = np.array(seeds, np.uint64)
        self._seats = np.zeros(self.num_envs, np.int64)
        self._steps = np.zeros(self.num_envs, np.int64)
        #: The rows whose episode has ended, and which wait for a reset.
        self._ended = np.zeros(self.num_envs, np.bool_)
        #: The rows whose opponents ended the game before the learner's first move.
        self._ended_in_reset = np.zeros(self.num_envs, np.bool_)
        #: The rows that began from a position.
        self._has_start = np.zeros(self.num_envs, np.bool_)

    def _build_spaces(self) -> None:
        self.single_observation_space = _spaces.observations(self._learner.model.deck)
        self.single_action_space = _spaces.actions(self._learner.model.deck)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[NDArray[np.int8], dict[str, Any]]:
        """Row i gets `seed + i`. `options["reset_mask"]` picks rows, as in `SyncVectorEnv`."""
        given, start = self._given_seeds(seed), _common.start_of(options, self._learner.model)
        which = np.zeros(self.num_envs, np.bool_)
        which[self._batch._rows((options or {}).get("reset_mask"))] = True
        if given:
            super().reset(seed=given[min(given)])
        for row, each in given.items():
            if which[row]:
                self._next_seeds[row] = _seeds.first_seed(each)
        self._begin(which, start)
        self._batch._play_until(self._learner.opponent, self._seats)
        self._ended_in_reset[which] = self._batch.is_over[which]
        masks = self.action_masks()
        masks[~which] = False
        info = _entry("action_mask", masks.view(np.int8), which)
        return self._show(self._batch, self._seats), info

    def _given_seeds(self, seed: int | Sequence[int | None] | None) -> dict[int, int]:
        if seed is None:
            return {}
        if not isinstance(seed, Sequence):
            first = _seeds.checked(seed)
            seed = range(first, first + self.num_envs)
        if len(seed) != self.num_envs:
            raise SetupError(f"there must be {self.num_envs} seeds, not {len(seed)}")
        return {row: _seeds.checked(each) for row, each in enumerate(seed) if each is not None}

    def _begin(self, which: Flags, start: Position | None = None) -> None:
        """Starts an episode in these rows. Their opponents have yet to move."""
        rows, model = which.nonzero()[0], self._learner.model
        if self.np_random_seed == _seeds.SET_BY_USER:
            self._next_seeds[rows] = _seeds.drawn(self.np_random, len(rows))
        seeds = self._next_seeds[rows]
        if start is None:
            # A row is dealt anew with its own number of discs, which a position may have changed.
            if len(changed := (which & self._has_start).nonzero()[0]):
                self._batch.put(changed, _repeated(model, len(changed)))
            self._batch.reset(rows, seeds=seeds)
        elif len(rows):
            game = Game.from_position(start, backend=model.backend)
            self._batch.put(rows, _repeated(game, len(rows)).determinize(seeds))
        self._next_seeds[rows] = _seeds.next_seed(seeds)
        self._seats[rows] = self._learner.seat_in(seeds, start)
        self._steps[rows], self._ended[rows], self._has_start[rows] = 0, False, start is not None

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        batch, is_playing = self._batch, ~self._ended
        if self.autoreset_mode is AutoresetMode.DISABLED and self._ended.any():
            raise IllegalMoveError(
                f"row {self._ended.argmax()}: the episode has ended, and autoreset is disabled; "
                'call reset(options={"reset_mask": ...})'
            )
        # A row that has ended may take its action too, since it is dealt anew right away.
        is_illegal = is_playing & ~batch._step_legal(actions) & ~self._ended_in_reset
        self._ended_in_reset[:] = False
        self._steps += 1
        if self._ended.any():
            self._begin(self._ended)
        batch._play_until(self._learner.opponent, self._seats)

        is_over = batch.is_over
        rewards = np.where(
            is_illegal, self._learner.penalty, np.where(is_over, self._outcomes(), 0)
        )
        terminated, truncated = is_over | is_illegal, self._steps >= self._max_steps
        self._ended = terminated | truncated
        info = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and self._ended.any():
            info, is_playing = self._final_info(is_illegal), ~self._ended
            self._begin(self._ended)
            batch._play_until(self._learner.opponent, self._seats)
        masks, everywhere = self.action_masks().view(np.int8), np.ones(self.num_envs, np.bool_)
        info |= _entry("action_mask", masks, everywhere)
        info |= _entry("illegal_action", is_illegal & is_playing, is_playing)
        return self._show(batch, self._seats), rewards, terminated, truncated, info

    def _outcomes(self) -> NDArray[np.float64]:
        """The reward of each row, for those that are over."""
        if (score := self._batch.score) is not None:
            return -score / _common.SCORE_SCALE
        return np.where(self._batch.winner == self._seats, 1.0, -1.0)

    def _final_info(self, is_illegal: Flags) -> dict[str, Any]:
        """The last observation and info of the rows that have ended."""
        ended, rows = self._ended, self._ended.nonzero()[0]
        final, observations = self._batch.take(rows), np.full(self.num_envs, None, object)
        for row, observation in zip(rows, self._show(final, self._seats[rows]), strict=True):
            observations[row] = observation
        masks = np.zeros((self.num_envs, final.num_actions), np.int8)
        masks[rows] = usable(final.action_mask(), final.is_over)
        info = _entry("action_mask", masks, ended) | _entry("illegal_action", is_illegal, ended)
        return _entry("final_obs", observations, ended) | _entry("final_info", info, ended)

    def _show(self, batch: Batch, seats: NDArray[np.int64]) -> NDArray[np.int8]:
        if self.render_mode == "human":
            self._render(batch)
        return batch.observe(seats)

    def action_masks(self) -> Flags:
        return usable(self._batch.action_mask(), self._batch.is_over)

    def render(self) -> tuple[Any, ...] | None:
        return None if self.render_mode is None else self._render(self._batch)

    def _render(self, batch: Batch) -> tuple[Any, ...]:
        return tuple(_rendering.render(batch.game(i), self.render_mode) for i in range(len(batch)))

    def _all_spaces(self) -> list[Space[Any]]:
        singles = [self.single_observation_space, self.single_action_space]
        return [*singles, self.observation_space, self.action_space]

    def __getstate__(self) -> dict[str, Any]:
        return _spaces.pickled(self, self._all_spaces())

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._build_spaces()
        _spaces.restore(self, self._all_spaces())


def _entry(key: str, values: Any, which: Flags) -> dict[str, Any]:
    """Gymnasium pairs each key of an info with the rows that have it, and omits it without any."""
    return {key: values, f"_{key}": which.copy()} if which.any() else {}


def _repeated(game: Game, size: int) -> Batch:
    return Batch.from_games([game]).take(np.zeros(size, np.int64))


def _checked_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        names = [each.value for each in AutoresetMode]
        raise SetupError(
            f"autoreset_mode must be an AutoresetMode or one of {names}, not {checks.shown(mode)}"
        ) from None


def _checked_limit(steps: int | None) -> int:
    """As in `gymnasium.make`, both None and -1 mean no limit."""
    most = 2**63 - 1
    return most if steps in (None, -1) else checks.in_range("max_episode_steps", steps, 1, most)
