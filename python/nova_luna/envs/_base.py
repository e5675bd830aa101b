"""The base of the Gymnasium and PettingZoo envs: setup, spaces, rendering and pickling."""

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
#: The picture grows during a game, but all frames of a video must be the same size.
_WIDTH, _HEIGHT = 1280, 720


class Base:
    #: The class's name in pickles, and a map from each pickled key to its private attribute.
    _KIND: ClassVar[str]
    _KEYS: ClassVar[dict[str, str]] = {}

    # These are read-only, because assigning them would have no effect on the next game.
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
        """Build the spaces, keyed by attribute name."""
        size = len(self._setup.deck)
        return {
            "observation_space": Box(-127, 127, (observation_size(size),), self._dtype.type),
            "action_space": Discrete(num_actions(size)),
        }

    def _spaces(self) -> list[Space[Any]]:
        """List the spaces that have their own random state. Stored pickles rely on the order."""
        raise NotImplementedError

    def _draw(self, game: Game) -> Any:
        mode = _checked_mode(self.render_mode)
        if mode == "rgb_array":
            return frame(game.to_svg())
        if mode == "human":
            print(game, end="\n\n")
        return str(game) if mode == "ansi" else None

    def __reduce__(self) -> tuple[Any, ...]:
        """Store the setup as a new game, and leave the spaces to be rebuilt on loading.

        A space that was never seeded or sampled has no random state yet, so each copy of it gets
        its own.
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
            # The attributes that Gymnasium, PettingZoo or the user added.
            "attributes": rest,
        }
        if "_KIND" not in vars(type(self)):
            return object.__new__, (type(self),), state
        return *recipe("envs._blank", self._KIND), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_learner" in state or "_setup" in state:
            state = _learner.upgraded(state)
        vars(self).update(state["attributes"])
        for key, name in self._KEYS.items():
            # Ray and Dask unpickle arrays as read-only views, but `step` writes to them.
            value = state[key]
            vars(self)[name] = value.copy() if isinstance(value, np.ndarray) else value
        self._set_up(state["setup"]._setup, state["render_mode"], state["dtype"])
        for index, random_state in state["random_states"].items():
            self._spaces()[index].np_random.bit_generator.state = random_state


def _checked_mode(mode: str | None) -> str | None:
    if mode not in (modes := [None, *_RENDER_MODES]):
        raise SetupError(f"render_mode must be one of {modes}, not {checks.shown(mode)}")
    return mode


def frame(svg: str) -> NDArray[np.uint8]:
    """Render the SVG, centered in a fixed-size frame that has the same background color."""
    # Import late: Stable-Baselines3 sets `rgb_array` by default, even if it never renders.
    try:
        import resvg_py
        from PIL import Image, ImageFont
    except ImportError as error:
        raise _common.missing("render") from error

    # resvg drops text if it finds no font, so give it the font that ships with Pillow.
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
