"""What the adapters share: seeds, rewards and the error for a missing extra."""

from collections.abc import Mapping
from typing import Any

from nova_luna import _checks
from nova_luna._errors import SetupError
from nova_luna._game import Game
from nova_luna._pure import rng

#: A solo game's reward is minus its score, divided by this.
SCORE_SCALE = 100
_EPISODE_STREAM = 0xE915E915E915E915


def missing(*extras: str) -> ImportError:
    installs = " or ".join(f"'nova_luna[{extra}]'" for extra in extras)
    return ImportError(f"this needs an optional extra: pip install {installs}")


def checked_render_mode(mode: str | None, metadata: Mapping[str, Any]) -> str | None:
    if mode not in (modes := [None, *metadata["render_modes"]]):
        raise SetupError(f"render_mode must be one of {modes}, not {_checks.shown(mode)}")
    return mode


def next_seed(seed: int) -> int:
    """The seed of the episode after the one with this seed."""
    return rng.output(seed ^ _EPISODE_STREAM, 0)


def seat_of(seed: int, num_players: int) -> int:
    """A seat for the learner in the episode with this seed."""
    return rng.below(rng.output(seed ^ _EPISODE_STREAM, 1), num_players)


def reward(game: Game, player: int) -> float:
    """0 until the end. Then 1 for the winner and -1 for the others, or minus the scaled score."""
    if game.score is not None:
        return -game.score / SCORE_SCALE
    return 0.0 if game.winner is None else 1.0 if game.winner == player else -1.0


def worst_reward(game: Game) -> float:
    """A reward that no legal play falls below."""
    if game.num_players > 1:
        return -1.0
    costs = sorted((tile.cost for tile in game.deck.values()), reverse=True)
    # The dearest tiles in both phases, and the penalties for 8 discs and then for 21.
    return -(sum(costs[:11]) + sum(costs[:22]) + 10 * (8 + 21)) / SCORE_SCALE
