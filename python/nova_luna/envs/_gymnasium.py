"""``NovaLuna-v0``: one learner against bots, or solo. Stored specs name this module and class."""

from operator import attrgetter
from typing import Any, Unpack

import gymnasium
import numpy as np
from numpy.typing import NDArray

from nova_luna import IllegalMoveError, SetupError, encoding
from nova_luna._game import agents, referee
from nova_luna._game.setup import Setup, SetupArgs, takes_setup
from nova_luna._values import checks
from nova_luna.bots import Bot
from nova_luna.envs import _common
from nova_luna.envs._base import METADATA, Base, Observation


class NovaLunaEnv(Base, gymnasium.Env[Observation, np.int64]):
    metadata = {**METADATA}
    _KIND = "gymnasium"
    _KEYS = {
        "seed": "_seed",
        "was_reset": "_was_reset",
        "ended": "_ended",
        "seat": "_seat",
        "fixed_seat": "_fixed_seat",
        "opponent": "_opponent",
        "next_opponent": "_next_opponent",
    }

    @takes_setup
    def __init__(
        self,
        num_players: int = 2,
        opponent: Bot | str = "greedy",
        seat: int | None = None,
        render_mode: str | None = None,
        **setup: Unpack[SetupArgs],
    ) -> None:
        self._set_up(checked_setup(num_players, setup), render_mode)
        self.set_opponent(opponent)
        self.set_seat(seat)
        self._opponent, self._seat = opponent, self._fixed_seat or 0
        self._seed, self._was_reset = _common.first_seed(self.np_random_seed), False
        self.game = _common.new_game(setup_for_seat(self._setup, self._seat), self._seed)
        #: Whether `step` has already reported that the game is over.
        self._ended = False

    def set_opponent(self, bot: Bot | str) -> None:
        """Choose the bot for all other seats, starting with the next episode."""
        self._next_opponent = agents.resolve(bot).bot

    def set_seat(self, seat: int | None) -> None:
        """Choose the learner's seat, or None for a random one, starting with the next episode."""
        self._fixed_seat = checked_seat(seat, self._setup)

    # The setters are what `set_attr` reaches in Gymnasium's vector envs.
    opponent = property(attrgetter("_next_opponent"), set_opponent, doc="The chosen opponent.")
    seat = property(attrgetter("_seat"), set_seat, doc="The learner's seat in this episode.")

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        start = _common.start_of(options, self._setup)
        if seed is not None:
            seed = _common.checked_seed(seed)
        super().reset(seed=seed)
        self._seed = self._next_seed() if seed is None else _common.first_seed(seed)
        drawn = _common.drawn_seat(self._seed, start, self._setup.num_players)
        self._seat = drawn if self._fixed_seat is None else self._fixed_seat
        self.game = _common.new_game(setup_for_seat(self._setup, self._seat), self._seed, start)
        self._opponent, self._was_reset, self._ended = self._next_opponent, True, False
        self._play_opponents()
        return self._observe()

    def _next_seed(self) -> int:
        if self.np_random_seed == _common.SET_BY_USER:
            return int(_common.drawn_seeds(self.np_random, 1)[0])
        return _common.next_seed(self._seed) if self._was_reset else self._seed

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        try:
            # If the game ended outside `step`, ignore the action and just report the reward.
            if self._ended or not self.game.is_over:
                self.game.play(encoding.decode(self.game, action))
        except IllegalMoveError:
            reward, is_illegal = _common.worst_reward(self._setup), True
        else:
            self._play_opponents()
            reward, is_illegal = _common.reward(self.game, self._seat), False
        self._ended = self.game.is_over
        observation, info = self._observe()
        # TorchRL needs a numpy value, and `SyncVectorEnv` would stack `np.bool_` as objects.
        info["illegal_action"] = np.array(is_illegal)
        return observation, reward, self._ended or is_illegal, False, info

    def _play_opponents(self) -> None:
        game, seed, agent = self.game, self._seed, agents.resolve(self._opponent)
        while not game.is_over and game.current_player != self._seat:
            game.play(referee.ask(agent, game, seed, len(game.history), f"seed {seed}"))

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self.action_masks().view(np.int8)}
        return encoding.observe(self.game, self._seat).astype(self._dtype), info

    def action_masks(self) -> NDArray[np.bool_]:
        return nonempty_masks(encoding.action_mask(self.game), self.game.is_over)

    def render(self) -> Any:
        return self._draw(self.game)

    def _spaces(self) -> list[gymnasium.Space[Any]]:
        return [self.observation_space, self.action_space]


def checked_setup(num_players: int, arguments: SetupArgs) -> Setup:
    setup = Setup.of(num_players, **arguments)
    if len(setup.deck) < setup.num_players:
        raise SetupError(
            "the deck needs at least one tile per player, so that the learner can move"
        )
    return setup


def setup_for_seat(setup: Setup, seat: int) -> Setup:
    """Rotate the handicaps so that the learner gets the first, and the next seats get the rest."""
    return setup._replace(handicap=setup.handicap[-seat:] + setup.handicap[:-seat])


def checked_seat(seat: int | None, setup: Setup) -> int | None:
    return None if seat is None else checks.in_range("seat", seat, 0, setup.num_players - 1)


def nonempty_masks(
    masks: NDArray[np.bool_], is_over: NDArray[np.bool_] | bool
) -> NDArray[np.bool_]:
    """Allow action 0 in a finished game, because a softmax over no actions gives NaN."""
    masks[..., 0] |= is_over
    return masks
