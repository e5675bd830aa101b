"""The render modes, which all environments share."""

from typing import Any

from nova_luna._game.game import Game
from nova_luna._values import checks
from nova_luna._values.errors import SetupError

MODES = ["ansi", "human", "rgb_array"]
METADATA = {"render_modes": MODES, "render_fps": 1}


def checked(mode: str | None) -> str | None:
    if mode not in (modes := [None, *MODES]):
        raise SetupError(f"render_mode must be one of {modes}, not {checks.shown(mode)}")
    return mode


def render(game: Game, mode: str | None) -> Any:
    if mode == "rgb_array":
        # Stable-Baselines3 asks for this mode unbidden, so only a frame may need the extra.
        from nova_luna.envs import _frames

        return _frames.rasterize(game.to_svg())
    if mode == "human":
        print(game, end="\n\n")
    return str(game) if mode == "ansi" else None
