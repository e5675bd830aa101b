"""SVG elements, and the palette.

The elements use no ids, classes or style sheets, so pictures on one page cannot affect each other.
"""

from html import escape
from typing import NamedTuple

NIGHT, PANEL, LINE = "#10152b", "#1b2242", "#46517f"
LIGHT, MUTED, PAPER = "#f2f4ff", "#aab3d9", "#fffcf2"
#: The color of previews, which no tile has.
PINK = "#ff7ae6"
#: The tiles' backgrounds and text, indexed by `Color`. The backgrounds differ in lightness too.
FILLS = ("#4fd8c8", "#2f62d9", "#dd4a35", "#ffd23f")
INKS = (NIGHT, "#ffffff", "#ffffff", NIGHT)
#: One color for each seat. People with red-green color blindness can tell them apart too.
PLAYER_COLORS = ("#5cb8ff", "#ffab40", "#f2f4ff", "#c77dbb")
# resvg draws no text unless a listed font is installed, and maps `sans-serif` to a single font.
_FONTS = (
    "system-ui, 'Segoe UI', Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', 'Noto Sans', "
    "Roboto, FreeSans, sans-serif"
)


class Picture(NamedTuple):
    """SVG elements, and the size of the box that they fill from the origin."""

    body: str
    width: float
    height: float


def element(name: str, content: str = "", /, **attributes: str | float) -> str:
    def formatted(value: str | float) -> str:
        return escape(value) if isinstance(value, str) else f"{round(value, 2):g}"

    attrs = "".join(f' {key.replace("_", "-")}="{formatted(v)}"' for key, v in attributes.items())
    return f"<{name}{attrs}>{content}</{name}>" if content else f"<{name}{attrs}/>"


def moved(body: str, x: float, y: float, scale: float = 1) -> str:
    scaled = "" if scale == 1 else f" scale({scale:.4f})"
    return element("g", body, transform=f"translate({round(x, 1):g} {round(y, 1):g}){scaled}")


def text(words: object, x: float, y: float, size: float, fill: str, **more: str | float) -> str:
    """Text that is centered vertically on `y`, without relying on `dominant-baseline`."""
    content = escape(str(words))
    return element("text", content, x=x, y=y + 0.35 * size, font_size=size, fill=fill, **more)


def box(x: float, y: float, width: float, height: float, **more: str | float) -> str:
    return element("rect", x=x, y=y, width=width, height=height, **more)


def circle(x: float, y: float, radius: float, **more: str | float) -> str:
    return element("circle", cx=x, cy=y, r=radius, **more)


def symbol(color: int, x: float, y: float, radius: float, fill: str) -> str:
    """A circle for turquoise, a square for blue, a triangle for red and a diamond for yellow."""
    if color == 0:
        return circle(x, y, radius, fill=fill)
    corners = (
        [(-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)],
        [(0, -1.1), (1.12, 0.88), (-1.12, 0.88)],
        [(0, -1.2), (1.1, 0), (0, 1.2), (-1.1, 0)],
    )[color - 1]
    points = " ".join(f"{x + dx * radius:.1f},{y + dy * radius:.1f}" for dx, dy in corners)
    return element("polygon", points=points, fill=fill)


def document(picture: Picture, label: str) -> str:
    width, height = round(picture.width), round(picture.height)
    return element(
        "svg",
        picture.body,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        # `block-size:auto` acts like `height:auto`, which would make CairoSVG draw nothing.
        style="max-width:100%;block-size:auto",
        role="img",
        aria_label=label,
        font_family=_FONTS,
        text_anchor="middle",
    )
