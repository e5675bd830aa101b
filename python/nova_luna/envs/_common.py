"""What the adapters share: rewards, the position to start from, and a missing extra's error."""

from collections.abc import Mapping
from typing import Any

from nova_luna._engine import backends
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._game.setup import SetupArgs
from nova_luna._values import checks
from nova_luna._values.errors import SetupError

#: A solo game's reward is minus its score, divided by this.
SCORE_SCALE = 100


def missing(*extras: str) -> ImportError:
    # Double quotes are the ones that every shell knows, Windows' cmd too.
    installs = " or ".join(f'"nova_luna[{extra}]"' for extra in extras)
    return ImportError(f"this needs an optional extra: pip install {installs}")


def start_of(options: Mapping[str, Any] | None, model: Game) -> Position | None:
    """The position that the options of a reset ask for. It must fit the env's agents and spaces."""
    given = (options or {}).get("position")
    if given is None:
        return None
    position = checks.instance('options["position"]', given, Position)
    if position.num_players != model.num_players:
        raise SetupError(
            f"the position has num_players={position.num_players}, "
            f"and the environment has num_players={model.num_players}"
        )
    if position.deck != model.deck:
        raise SetupError("the position has another deck than the environment")
    if position.is_over:
        raise SetupError("an episode cannot start from a position in which the game is over")
    return position


def new_game(num_players: int, setup: SetupArgs, seed: int, start: Position | None) -> Game:
    if start is None:
        return Game(num_players, seed=seed, **setup)
    return Game.from_position(start, seed=seed, backend=setup.get("backend"))


def reward(game: Game, player: int) -> float:
    """0 until the end. Then 1 for the winner and -1 for the others, or minus the scaled score."""
    if game.score is not None:
        return -game.score / SCORE_SCALE
    return 0.0 if game.winner is None else 1.0 if game.winner == player else -1.0


def worst_reward(game: Game) -> float:
    """A reward that no legal play falls below."""
    if game.num_players > 1:
        return -1.0
    return -backends.compiled(game.deck, game.backend).worst_score() / SCORE_SCALE
