"""Pictures, by the pixels that CairoSVG and resvg paint."""

import io
import re

import pytest
import resvg_py
from PIL import Image, ImageChops, ImageColor

import nova_luna as nl
from helpers import DECK, played, wheel
from nova_luna._render.svg import FILLS, PINK

pytestmark = pytest.mark.system_fonts

GAME = played(nl.Game(seed=7), 12, nl.bots.Greedy())
DISPLAY = nl.Display({(x, 0): DECK[id] for x, id in enumerate([1, 18, 35, 52])})


def by_cairosvg(svg):
    try:
        import cairosvg
    except OSError:
        pytest.fail("CairoSVG needs the cairo library: on Debian, install libcairo2", pytrace=False)
    return cairosvg.svg2png(svg)


@pytest.fixture(params=[by_cairosvg, resvg_py.svg_to_bytes], ids=["cairosvg", "resvg"])
def paint(request):
    return lambda svg: Image.open(io.BytesIO(request.param(svg))).convert("RGB")


def pixels(image, color):
    counts = {rgb: count for count, rgb in image.getcolors(2**24)}
    return counts.get(ImageColor.getrgb(color), 0)


def changed(image, other):
    """The box around the pixels that differ."""
    return ImageChops.difference(image, other).getbbox()


@pytest.mark.parametrize(
    ("thing", "colors"),
    [(DECK[18], FILLS[1:2]), (DISPLAY, FILLS), (GAME, FILLS)],
    ids=["tile", "display", "game"],
)
def test_tiles_and_text_are_painted(paint, thing, colors):
    svg = thing.to_svg()
    image = paint(svg)
    assert min(pixels(image, color) for color in colors) > 2000
    without_text = paint(re.sub("<text.*?</text>", "", svg))
    assert changed(image, without_text), "no text: on Debian, install fonts-dejavu-core"


def test_a_preview_is_painted(paint):
    assert pixels(paint(GAME.to_svg(preview=GAME.legal_moves()[0])), PINK) > 100


@pytest.mark.parametrize("letter", ["W", "o", "\u6708", "\u0428"])
def test_a_long_name_stays_in_its_room(paint, letter):
    game = nl.Position([{}, {}], wheel(1), 0)
    short = paint(game.to_svg(names=["i", "i"]))
    _, top, right, bottom = changed(short, paint(game.to_svg(names=["i", letter * 99])))
    assert right < short.width - 16
    assert bottom - top < 30
    area = (0, 0, 570, 570)
    long = paint(game.to_svg(names=[letter * 99, "i"]))
    left, _, right, _ = changed(short.crop(area), long.crop(area))
    # The tiles to the left and right of the wheel's middle leave this much free.
    assert 104 < left < right < 476


def test_the_common_fonts_are_named():
    """resvg draws no text unless one of the listed fonts is installed."""
    for font in "Arial", "Helvetica", "DejaVu Sans", "Liberation Sans", "Noto Sans":
        assert font in DECK[1].to_svg()
