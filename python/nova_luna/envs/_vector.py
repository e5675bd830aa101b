"""``NovaLuna-v0`` for many games at once. Stored specs name this module and class."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any, Unpack

import numpy as np
from gymnasium import Space
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from nova_luna import Batch, IllegalMoveError, Position, SetupError
from nova_luna._game import agents
from nova_luna._game.setup import SetupArgs, takes_setup
from nova_luna._values import checks
from nova_luna.bots import Bot
from nova_luna.envs import _common
from nova_luna.envs._base import METADATA, Base, Observation
from nova_luna.envs._gymnasium import checked_seat, checked_setup, nonempty_masks, setup_for_seat

Flags = NDArray[np.bool_]
Seeds = int | Sequence[int | None] | NDArray[np.integer[Any]] | None


class NovaLunaVectorEnv(Base, VectorEnv[Any, Any, Any]):
    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}
    _KIND = "vector"
    _KEYS = {
        "batch": "_batch",
        "max_steps": "_max_steps",
        "next_seeds": "_next_seeds",
        "seats": "_seats",
        "fixed_seats": "_fixed_seats",
        "bots": "_bots",
        "opponents": "_opponents",
        "next_opponents": "_next_opponents",
        "steps": "_steps",
        "ended": "_ended",
        "ended_in_reset": "_ended_in_reset",
        "has_start": "_has_start",
    }

    max_episode_steps = property(attrgetter("_max_steps"))

    @takes_setup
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
        self._batch = Batch(num_envs, num_players=num_players, **setup)
        size = self.num_envs = len(self._batch)
        self._set_up(checked_setup(num_players, setup), render_mode)
        self.metadata = {**self.metadata, "autoreset_mode": _checked_mode(autoreset_mode)}
        self._max_steps = _checked_limit(max_episode_steps)
        first = _common.checked_seed(self.np_random_seed)
        seeds = [_common.first_seed(first + row) for row in range(size)]
        #: The seed of each row's next episode, unless the user gives one or sets `np_random`.
        self._next_seeds = np.array(seeds, np.uint64)
        self._seats, self._steps = np.zeros(size, np.int64), np.zeros(size, np.int64)
        self.set_seat(seat)
        #: Each row's opponent in this episode and in the next, as an index into `_bots`.
        self._opponents, self._next_opponents = np.zeros(size, np.int64), np.zeros(size, np.int64)
        self._bots = [agents.resolve(opponent).bot]
        #: The rows whose episode has ended, and that are waiting for a reset.
        self._ended = np.zeros(size, np.bool_)
        #: The rows whose opponents ended the game before the learner's first move.
        self._ended_in_reset = np.zeros(size, np.bool_)
        #: The rows that started from a position.
        self._has_start = np.zeros(size, np.bool_)

    def _new_spaces(self) -> dict[str, Any]:
        singles = super()._new_spaces()
        batched = {name: batch_space(space, self.num_envs) for name, space in singles.items()}
        return batched | {f"single_{name}": space for name, space in singles.items()}

    def _spaces(self) -> list[Space[Any]]:
        singles = [self.single_observation_space, self.single_action_space]
        return [*singles, self.observation_space, self.action_space]

    @property
    def autoreset_mode(self) -> AutoresetMode:
        return AutoresetMode(self.metadata["autoreset_mode"])

    def set_opponent(self, bots: Bot | str | Sequence[Bot | str]) -> None:
        """Choose one bot for all rows, or one per row, starting with each row's next episode."""
        chosen = [agents.resolve(bot).bot for bot in self._for_each_row("opponents", bots)]
        both = [self._bots[index] for index in self._opponents] + chosen
        _, firsts, indices = np.unique(list(map(id, both)), return_index=True, return_inverse=True)
        self._bots = [both[first] for first in firsts]
        self._opponents, self._next_opponents = np.split(indices, 2)

    def set_seat(self, seats: int | Sequence[int | None] | None) -> None:
        """Choose one seat for all rows, or one per row, starting with each row's next episode."""
        chosen = [checked_seat(seat, self._setup) for seat in self._for_each_row("seats", seats)]
        self._fixed_seats = np.array([-1 if seat is None else seat for seat in chosen])

    opponent = property(
        lambda self: tuple(self._bots[index] for index in self._next_opponents),
        set_opponent,
        doc="The chosen opponent for each row.",
    )
    seat = property(
        lambda self: tuple(self._seats.tolist()), set_seat, doc="The learner's seat in each row."
    )

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Call a method of the single env for every row, as `SyncVectorEnv` does."""
        if not callable(getattr(self, name)):
            return self.get_attr(name)
        if name not in ("set_opponent", "set_seat", "action_masks", "render"):
            raise AttributeError(f"{name}() cannot be called for each row; call it directly")
        result = getattr(self, name)(*args, **kwargs)
        return (None,) * self.num_envs if result is None else tuple(result)

    def set_attr(self, name: str, values: Any) -> None:
        """Set one value for all rows, or one per row from a list, as `SyncVectorEnv` does."""
        if name not in ("opponent", "seat", "render_mode"):
            raise AttributeError(f"only opponent, seat and render_mode can be set, not {name!r}")
        setattr(self, name, values)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        value = getattr(self, name)
        return value if name in ("opponent", "seat") else (value,) * self.num_envs

    def _for_each_row(self, name: str, values: Any) -> list[Any]:
        if not _is_list(values):
            return [values] * self.num_envs
        if len(values) != self.num_envs:
            raise SetupError(f"expected {self.num_envs} {name}, one per row, but got {len(values)}")
        return list(values)

    def reset(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Reset row i with `seed + i`. `options["reset_mask"]` selects the rows to reset."""
        given, start = self._given_seeds(seed), _common.start_of(options, self._setup)
        which = np.zeros(self.num_envs, np.bool_)
        which[self._batch._rows((options or {}).get("reset_mask"))] = True
        if given:
            super().reset(seed=given[min(given)])
        for row, each in given.items():
            if which[row]:
                self._next_seeds[row] = _common.first_seed(each)
        self._begin(which, start)
        self._play_opponents()
        self._ended_in_reset[which] = self._batch.is_over[which]
        masks = self.action_masks()
        masks[~which] = False
        info = _info_entry("action_mask", masks.view(np.int8), which)
        return self._observe(self._batch, self._seats), info

    def _given_seeds(self, seed: Seeds) -> dict[int, int]:
        if seed is not None and not _is_list(seed):
            first = _common.checked_seed(seed)
            seed = range(first, first + self.num_envs)
        listed = enumerate(self._for_each_row("seeds", seed))
        return {row: _common.checked_seed(each) for row, each in listed if each is not None}

    def _begin(self, which: Flags, start: Position | None = None) -> None:
        """Start a new episode in these rows, without letting the opponents move yet."""
        rows, setup = which.nonzero()[0], self._setup
        if self.np_random_seed == _common.SET_BY_USER:
            self._next_seeds[rows] = _common.drawn_seeds(self.np_random, len(rows))
        seeds = self._next_seeds[rows]
        fixed, drawn = self._fixed_seats[rows], _common.drawn_seat(seeds, start, setup.num_players)
        seats = np.where(fixed < 0, drawn, fixed).astype(np.int64)
        if start is None:
            # A batch resets a row with the row's own discs and handicap, so correct those first.
            is_stale = self._has_start[rows]
            if any(setup.handicap):
                is_stale |= seats != self._seats[rows]
            if is_stale.any():
                games = [
                    _common.new_game(setup_for_seat(setup, seat))
                    for seat in range(setup.num_players)
                ]
                self._batch.put(rows[is_stale], Batch.from_games(games).take(seats[is_stale]))
            self._batch.reset(rows, seeds=seeds)
        elif len(rows):
            first = Batch.from_games([_common.new_game(setup, start=start)])
            self._batch.put(rows, first.take(np.zeros_like(rows)).determinize(seeds))
        self._next_seeds[rows], self._seats[rows] = _common.next_seed(seeds), seats
        self._opponents[rows] = self._next_opponents[rows]
        self._steps[rows], self._ended[rows], self._has_start[rows] = 0, False, start is not None

    def _play_opponents(self) -> None:
        others = (0b1111 ^ 1 << self._seats).astype(np.uint8)
        for index in [0] if len(self._bots) == 1 else np.unique(self._opponents):
            seats = np.where(self._opponents == index, others, 0)
            self._batch._referee().play_for(agents.resolve(self._bots[index]), seats)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        batch, is_playing = self._batch, ~self._ended
        if self.autoreset_mode is AutoresetMode.DISABLED and self._ended.any():
            raise IllegalMoveError(
                f"row {self._ended.argmax()}: the episode has ended, and autoreset is disabled; "
                'call reset(options={"reset_mask": ...})'
            )
        # Stepping a row whose episode has ended is harmless, because it is reset right afterward.
        is_illegal = is_playing & ~batch._step_legal(actions) & ~self._ended_in_reset
        self._ended_in_reset[:] = False
        self._steps += 1
        if self._ended.any():
            self._begin(self._ended)
        self._play_opponents()

        is_over = batch.is_over
        rewards = np.where(
            is_illegal, _common.worst_reward(self._setup), np.where(is_over, self._outcomes(), 0)
        )
        terminated, truncated = is_over | is_illegal, self._steps >= self._max_steps
        self._ended = terminated | truncated
        info = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and self._ended.any():
            info, is_playing = self._final_info(is_illegal), ~self._ended
            self._begin(self._ended)
            self._play_opponents()
        masks, everywhere = self.action_masks().view(np.int8), np.ones(self.num_envs, np.bool_)
        info |= _info_entry("action_mask", masks, everywhere)
        info |= _info_entry("illegal_action", is_illegal & is_playing, is_playing)
        return self._observe(batch, self._seats), rewards, terminated, truncated, info

    def _outcomes(self) -> NDArray[np.float64]:
        """Return each row's final reward. It is only meaningful for finished games."""
        if (score := self._batch.score) is not None:
            return -score / _common.SCORE_SCALE
        return np.where(self._batch.winner == self._seats, 1.0, -1.0)

    def _final_info(self, is_illegal: Flags) -> dict[str, Any]:
        """Return the last observation and info of the rows whose episodes have ended."""
        ended, rows = self._ended, self._ended.nonzero()[0]
        final, observations = self._batch.take(rows), np.full(self.num_envs, None, object)
        for row, observation in zip(rows, self._observe(final, self._seats[rows]), strict=True):
            observations[row] = observation
        masks = np.zeros((self.num_envs, final.num_actions), np.int8)
        masks[rows] = nonempty_masks(final.action_mask(), final.is_over)
        info = _info_entry("action_mask", masks, ended) | _info_entry(
            "illegal_action", is_illegal, ended
        )
        return _info_entry("final_obs", observations, ended) | _info_entry(
            "final_info", info, ended
        )

    def _observe(self, batch: Batch, seats: NDArray[np.int64]) -> Observation:
        if self.render_mode == "human":
            self._render(batch)
        return batch.observe(seats).astype(self._dtype, copy=False)

    def action_masks(self) -> Flags:
        return nonempty_masks(self._batch.action_mask(), self._batch.is_over)

    def render(self) -> tuple[Any, ...] | None:
        return None if self.render_mode is None else self._render(self._batch)

    def _render(self, batch: Batch) -> tuple[Any, ...]:
        return tuple(self._draw(batch.game(i)) for i in range(len(batch)))


def _is_list(values: object) -> bool:
    return isinstance(values, Sequence | np.ndarray) and not isinstance(values, str)


def _info_entry(key: str, values: Any, which: Flags) -> dict[str, Any]:
    """Pair an info key with a mask of the rows that have it. Omit it if no row does."""
    return {key: values, f"_{key}": which.copy()} if which.any() else {}


def _checked_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        names = [each.value for each in AutoresetMode]
        raise SetupError(
            f"autoreset_mode must be an AutoresetMode or one of {names}, not {checks.shown(mode)}"
        ) from None


def _checked_limit(steps: int | None) -> int:
    """Check `max_episode_steps`. As in `gymnasium.make`, both None and -1 mean no limit."""
    most = 2**63 - 1
    return most if steps in (None, -1) else checks.in_range("max_episode_steps", steps, 1, most)
