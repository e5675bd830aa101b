"""What the envs of Gymnasium and PettingZoo share: a set-up, spaces, render modes and pickles."""

import io
import tempfile
from operator import attrgetter
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Box, Discrete, Space
from numpy.typing import NDArray

from nova_luna import Game, SetupError
from nova_luna._engine.shapes import num_actions, observation_size
from nova_luna._game.setup import Setup
from nova_luna._pickles import recipe
from nova_luna._values import checks
from nova_luna.envs import _common, _learner

Observation = NDArray[np.float32]

_RENDER_MODES = ["ansi", "human", "rgb_array"]
METADATA = {"render_modes": _RENDER_MODES, "render_fps": 1}
#: A picture grows with the game, but the frames of a video must all have one size.
_WIDTH, _HEIGHT = 1280, 720


class Base:
    #: What pickles call the class, and the key under which they hold each private attribute.
    _KIND: ClassVar[str]
    _KEYS: ClassVar[dict[str, str]] = {}

    # These cannot be assigned, since the next deal would not follow them.
    num_players = property(attrgetter("_setup.num_players"))
    discs = property(attrgetter("_setup.discs"))
    handicap = property(attrgetter("_setup.handicap"))
    deck = property(attrgetter("_setup.deck"))
    backend = property(attrgetter("_setup.backend"))
    first_game = property()

    def _set_up(self, setup: Setup, render_mode: str | None, dtype: str = "float32") -> None:
        self._setup, self._dtype = setup, np.dtype(dtype)
        self.render_mode = _checked_mode(render_mode)
        spaces = self._new_spaces()
        vars(self).update(spaces)
        self._space_names = list(spaces)

    def _new_spaces(self) -> dict[str, Any]:
        """The attributes that hold spaces."""
        size = len(self._setup.deck)
        return {
            "observation_space": Box(-127, 127, (observation_size(size),), self._dtype.type),
            "action_space": Discrete(num_actions(size)),
        }

    def _spaces(self) -> list[Space[Any]]:
        """Each space with a random state of its own. Stored pickles rely on their order."""
        raise NotImplementedError

    def _draw(self, game: Game) -> Any:
        mode = _checked_mode(self.render_mode)
        if mode == "rgb_array":
            return frame(game.to_svg())
        if mode == "human":
            print(game, end="\n\n")
        return str(game) if mode == "ansi" else None

    def __reduce__(self) -> tuple[Any, ...]:
        """Spaces are built anew, and a new game stands for the set-up.

        A space that was neither seeded nor sampled has no random state yet, and each of its copies
        draws its own.
        """
        built = {"_setup", "_dtype", "_space_names", *self._space_names}
        rest = {name: value for name, value in vars(self).items() if name not in built}
        state = {
            "setup": _common.new_game(self._setup),
            "dtype": self._dtype.name,
            "render_mode": rest.pop("render_mode"),
            "random_states": {
                index: space.np_random.bit_generator.state
                for index, space in enumerate(self._spaces())
                if space._np_random is not None
            },
            **{key: rest.pop(name) for key, name in self._KEYS.items()},
            # Those of Gymnasium or PettingZoo, and the user's own.
            "attributes": rest,
        }
        if "_KIND" not in vars(type(self)):
            return object.__new__, (type(self),), state
        return *recipe("envs._blank", self._KIND), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_learner" in state or "_setup" in state:
            state = _learner.upgraded(state)
        vars(self).update(state["attributes"])
        vars(self).update({name: state[key] for key, name in self._KEYS.items()})
        self._set_up(state["setup"]._setup, state["render_mode"], state["dtype"])
        for index, random_state in state["random_states"].items():
            self._spaces()[index].np_random.bit_generator.state = random_state


def _checked_mode(mode: str | None) -> str | None:
    if mode not in (modes := [None, *_RENDER_MODES]):
        raise SetupError(f"render_mode must be one of {modes}, not {checks.shown(mode)}")
    return mode


def frame(svg: str) -> NDArray[np.uint8]:
    """The picture, fitted into the middle of a frame of its own background color."""
    # Stable-Baselines3 asks for `rgb_array` unbidden, so only a frame may need the extra.
    try:
        import resvg_py
        from PIL import Image, ImageFont
    except ImportError as error:
        raise _common.missing("render") from error

    # resvg drops text for which it finds no font, so it gets the one that comes with Pillow.
    font = ImageFont.load_default(size=10)
    assert isinstance(font, ImageFont.FreeTypeFont)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "font.ttf").write_bytes(font.font_bytes)
        png = resvg_py.svg_to_bytes(
            svg,
            width=_WIDTH,
            height=_HEIGHT,
            skip_system_fonts=True,
            font_dirs=[folder],
            sans_serif_family=font.getname()[0],
        )
    picture = Image.open(io.BytesIO(png))
    whole = Image.new("RGB", (_WIDTH, _HEIGHT), picture.getpixel((picture.width // 2, 1)))
    whole.paste(picture, ((_WIDTH - picture.width) // 2, (_HEIGHT - picture.height) // 2), picture)
    return np.array(whole)
