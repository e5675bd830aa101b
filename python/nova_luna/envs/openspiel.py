"""Importing this module registers the game ``nova_luna`` with OpenSpiel.

>>> import nova_luna.envs.openspiel, pyspiel
>>> pyspiel.load_game("nova_luna(players=3)").new_initial_state().is_chance_node()
True
"""

from typing import Any

import numpy as np

from nova_luna import STANDARD_DECK, Game, IllegalMoveError, Move, encoding
from nova_luna._engine.shapes import num_actions, observation_size
from nova_luna._game.setup import Setup
from nova_luna._values import checks
from nova_luna.envs import _common

try:
    import pyspiel
except ImportError as error:
    raise _common.missing("openspiel") from error

__all__: list[str] = []

#: Chance outcome i draws the tile with this id.
_IDS = list(STANDARD_DECK)
_FIRST_DRAWS = len(_IDS) - Game(seed=0).pile_size


def _game_type(is_solo: bool) -> Any:
    kind = pyspiel.GameType
    return kind(
        short_name="nova_luna",
        long_name="Nova Luna",
        dynamics=kind.Dynamics.SEQUENTIAL,
        chance_mode=kind.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kind.Information.PERFECT_INFORMATION,
        utility=kind.Utility.GENERAL_SUM if is_solo else kind.Utility.ZERO_SUM,
        reward_model=kind.RewardModel.TERMINAL,
        max_num_players=4,
        min_num_players=1,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"players": 2},
    )


class _SpielGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        players = checks.in_range("players", (params or {}).get("players", 2), 1, 4)
        is_solo = players == 1
        info = pyspiel.GameInfo(
            num_distinct_actions=num_actions(len(_IDS)),
            max_chance_outcomes=len(_IDS),
            num_players=players,
            min_utility=_common.worst_reward(Setup.of(1)) if is_solo else -1 / (players - 1),
            max_utility=0.0 if is_solo else 1.0,
            utility_sum=None if is_solo else 0.0,
            max_game_length=Setup.of(players).most_moves,
        )
        super().__init__(_game_type(is_solo), info, params or {})

    def new_initial_state(self) -> "_SpielState":
        return _SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        return len(_IDS)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        if params:
            raise ValueError(f"the observer takes no parameters, but got {params}")
        if iig_obs_type is None:
            return _Observer(is_public=True, recalls=False)
        return _Observer(iig_obs_type.public_info, iig_obs_type.perfect_recall)


class _SpielState(pyspiel.State):  # type: ignore[misc]
    """A move that draws tiles waits for chance nodes. Stored states use these attribute names."""

    def __init__(self, spiel_game: _SpielGame) -> None:
        super().__init__(spiel_game)
        self.game: Game | None = None
        self._waiting: Move | None = None
        self._draws = _FIRST_DRAWS
        self._drawn: list[int] = []

    def current_player(self) -> int:
        if self.game is None or self._draws:
            return int(pyspiel.PlayerId.CHANCE)
        return int(pyspiel.PlayerId.TERMINAL) if self.game.is_over else self.game.current_player

    def is_terminal(self) -> bool:
        return self.game is not None and self.game.is_over

    def chance_outcomes(self) -> list[tuple[int, float]]:
        unseen = set(_IDS if self.game is None else (tile.id for tile in self.game.unseen))
        unseen -= set(self._drawn)
        return [(outcome, 1 / len(unseen)) for outcome, id in enumerate(_IDS) if id in unseen]

    def _legal_actions(self, player: int) -> list[int]:
        return [] if self.game is None else encoding.action_mask(self.game).nonzero()[0].tolist()

    def _apply_action(self, action: int) -> None:
        if self.game is None or self._draws:
            self._draw(action)
            return
        move = encoding.decode(self.game, action)
        self._draws = self.game.num_draws(move)
        if self._draws:
            self._waiting = move
        else:
            self.game.play(move)

    def _draw(self, outcome: int) -> None:
        if outcome not in dict(self.chance_outcomes()):
            raise IllegalMoveError(f"chance outcome {outcome} is not a tile in the pile")
        self._drawn.append(_IDS[outcome])
        if len(self._drawn) < self._draws:
            return
        if self.game is None or self._waiting is None:
            self.game = Game(self.num_players(), pile=self._drawn, seed=0)
        else:
            self.game.play(self._waiting, deal=self._drawn)
        self._waiting, self._draws, self._drawn = None, 0, []

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"draw {_IDS[action]}"
        if self.game is None or action not in self._legal_actions(player):
            return f"action {action}"
        return str(encoding.decode(self.game, action))

    def returns(self) -> list[float]:
        players = self.num_players()
        if self.game is None:
            return [0.0] * players
        rewards = [_common.reward(self.game, player) for player in range(players)]
        # The losers share the loss, which makes the game zero-sum.
        return [reward / max(1, players - 1) if reward < 0 else reward for reward in rewards]

    def __str__(self) -> str:
        lines = [] if self.game is None else [str(self.game)]
        if self._draws:
            cause = self._waiting or "the start"
            lines.append(f"Drawing {self._draws} tiles for {cause}: {self._drawn}")
        return "\n".join(lines)


class _Observer:
    """The game has no private information, so an observer of only that sees nothing."""

    def __init__(self, is_public: bool, recalls: bool) -> None:
        self._is_public, self._recalls = is_public, recalls
        has_tensor = is_public and not recalls
        self.tensor = np.zeros(observation_size(len(_IDS)) if has_tensor else 0, np.float32)
        self.dict = {"observation": self.tensor} if has_tensor else {}

    def set_from(self, state: _SpielState, player: int) -> None:
        if self.dict:
            self.tensor[:] = 0 if state.game is None else encoding.observe(state.game, player)

    def string_from(self, state: _SpielState, player: int) -> str:
        if not self._is_public:
            return ""
        return str(state.history_str() if self._recalls else state)


pyspiel.register_game(_game_type(is_solo=False), _SpielGame)
