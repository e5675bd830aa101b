"""Adapters for PettingZoo, Gymnasium and OpenSpiel. Each needs the extra with the same name.

Importing this package registers ``NovaLuna-v0`` with Gymnasium.
"""

import typing as _typing
from importlib import import_module as _import_module
from importlib.util import find_spec as _find_spec

from nova_luna._game.setup import SetupArgs as _SetupArgs
from nova_luna._game.setup import takes_setup as _takes_setup
from nova_luna.envs._common import missing as _missing

if _typing.TYPE_CHECKING:
    from nova_luna.envs._pettingzoo import NovaLunaAEC as _AEC
else:
    _AEC = _typing.Any

__all__ = ["pettingzoo_env"]


@_takes_setup
def pettingzoo_env(
    num_players: int = 2, *, render_mode: str | None = None, **setup: _typing.Unpack[_SetupArgs]
) -> _AEC:
    """Create a PettingZoo AEC environment.

    ``discs``, ``first_game``, ``deck``, ``backend`` and ``handicap`` work as in
    :class:`~nova_luna.Game`.

    >>> env = nl.envs.pettingzoo_env(num_players=3)
    >>> env.reset(seed=7)
    >>> env.agent_selection
    'player_0'

    Raises:
        ImportError: PettingZoo is not installed.
        SetupError: An argument is out of range.
    """
    from nova_luna.envs._pettingzoo import NovaLunaAEC

    return NovaLunaAEC(num_players, render_mode, setup)


def _blank(kind: str) -> object:
    """Create an uninitialized env for unpickling. Stored pickles rely on this name."""
    classes = {
        "gymnasium": "NovaLunaEnv",
        "vector": "NovaLunaVectorEnv",
        "pettingzoo": "NovaLunaAEC",
    }
    return object.__new__(getattr(_import_module(f"{__name__}._{kind}"), classes[kind]))


def _register() -> None:
    try:
        import gymnasium
    except ImportError as error:
        # OpenSpiel is the only adapter that works without Gymnasium.
        if _find_spec("pyspiel") is None:
            raise _missing("gymnasium", "pettingzoo", "openspiel") from error
    else:
        gymnasium.register(
            "NovaLuna-v0",
            entry_point="nova_luna.envs._gymnasium:NovaLunaEnv",
            vector_entry_point="nova_luna.envs._vector:NovaLunaVectorEnv",
        )


_register()
