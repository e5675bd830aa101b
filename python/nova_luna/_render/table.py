"""The whole table, as SVG: the wheel and the time track, and a panel for each player."""

import math
import re
import textwrap
from html import escape

from nova_luna._render import svg
from nova_luna._render.pieces import SIDE, draw_display, draw_tile, empty_cell, highlight
from nova_luna._render.scene import Scene
from nova_luna._render.svg import Picture, box, circle, element, moved, text
from nova_luna._render.widths import fitted
from nova_luna._values.moves import END_PHASE, REFILL, Place
from nova_luna._values.words import counted, player_name

GAP = 14
RADIUS = 226
#: The side of the square that holds the wheel.
WHEEL = 2 * RADIUS + SIDE + 2 * GAP
TRACK_STEPS = 10
HEADER = 62
#: The width available for a name in the middle of the wheel, in ems.
HEADLINE_NAME = 8.5


def table_svg(scene: Scene, narrow: bool = False) -> str:
    wheel = _draw_wheel(scene)
    if len(scene.seats) > 1:
        wheel = _stacked([wheel, _draw_track(scene)])
    wheel = wheel._replace(body=element("g", wheel.body, data_wheel=""))
    grids = [draw_display(seat.board, scene.labels) for seat in scene.seats]
    body, width, height = (_in_one_column if narrow else _side_by_side)(scene, wheel, grids)
    background = box(0, 0, width, height, rx=18, fill=svg.NIGHT)
    label = ". ".join(filter(None, [f"Nova Luna: {headline(scene)}", scene.reason]))
    return svg.document(Picture(background + body, width, height), label)


def headline(scene: Scene, room: float = HEADLINE_NAME) -> str:
    """Whose turn it is or who won. In solo, the phase or the score."""
    player = scene.winner if scene.mover is None else scene.mover
    if len(scene.seats) == 1 or player is None:
        return scene.status.capitalize()
    name = fitted(player_name(player, scene.names), room)
    return f"{name} won" if scene.mover is None else f"{name} to move"


def _side_by_side(scene: Scene, wheel: Picture, grids: list[Picture]) -> Picture:
    """Put the players' panels to the right of the wheel, two to a row."""
    # Very wide displays get a row each, or the picture would be too wide to read on a page.
    columns = 1 if max(grid.width for grid in grids) > 2 * WHEEL else min(2, len(grids))
    rows = [grids[start : start + columns] for start in range(0, len(grids), columns)]
    widths = [max(380, *(g.width + 20 for g in grids[c::columns])) for c in range(columns)]
    heights = [HEADER + max(grid.height for grid in row) + 10 for row in rows]
    spare = max(0, wheel.height - sum(heights) - GAP * (len(rows) - 1))
    heights = [height + spare / len(rows) for height in heights]

    height = sum(heights) + GAP * (len(rows) + 1)
    parts = [moved(wheel.body, GAP, (height - wheel.height) / 2)]
    for player, grid in enumerate(grids):
        row, column = divmod(player, columns)
        x = wheel.width + sum(widths[:column]) + GAP * (column + 2)
        y = sum(heights[:row]) + GAP * (row + 1)
        parts.append(moved(_draw_panel(scene, player, grid, widths[column], heights[row]), x, y))
    return Picture("".join(parts), wheel.width + sum(widths) + GAP * (columns + 2), height)


def _in_one_column(scene: Scene, wheel: Picture, grids: list[Picture]) -> Picture:
    """Put the players' panels under the wheel, and shrink any display that is wider than it."""
    rows = [wheel]
    for player, grid in enumerate(grids):
        scale = min(1, (WHEEL - 20) / grid.width)
        shrunk = Picture(moved(grid.body, 0, 0, scale), grid.width * scale, grid.height * scale)
        height = HEADER + shrunk.height + 10
        panel = _draw_panel(scene, player, shrunk, WHEEL, height)
        rows.append(Picture(moved(panel, 0, GAP), WHEEL, GAP + height))
    body, width, height = _stacked(rows)
    return Picture(moved(body, GAP, GAP), width + 2 * GAP, height + 2 * GAP)


def _stacked(pictures: list[Picture]) -> Picture:
    body, y = "", 0.0
    for picture in pictures:
        body, y = body + moved(picture.body, 0, y), y + picture.height
    return Picture(body, max(picture.width for picture in pictures), y)


def _draw_wheel(scene: Scene) -> Picture:
    middle = WHEEL / 2
    parts = [circle(middle, middle, RADIUS, fill="none", stroke=svg.PANEL, stroke_width=46)]
    for slot, tile in enumerate(scene.wheel):
        sine, cosine = math.sin(slot * math.tau / 12), math.cos(slot * math.tau / 12)
        x, y = middle + RADIUS * sine - SIDE / 2, middle - RADIUS * cosine - SIDE / 2
        if slot == scene.moon:
            parts.append(moved(_draw_moon(), x + SIDE / 2, y + SIDE / 2))
        elif tile is None:
            parts.append(empty_cell(x, y))
        else:
            parts.append(moved(draw_tile(tile, labels=scene.labels), x, y))
        if tile in scene.offer and scene.mover is not None:
            parts.append(highlight(x, y))
    lines = _details(scene)
    top = middle - 12 * len(lines) - 4
    parts.append(text(headline(scene), middle, top, 24, svg.LIGHT, font_weight=700))
    for row, line in enumerate(lines):
        parts.append(text(line, middle, top + 34 + 24 * row, 17, svg.MUTED))
    return Picture("".join(parts), WHEEL, WHEEL)


def _details(scene: Scene) -> list[str]:
    """The lines under the headline."""
    lines = textwrap.wrap(scene.reason or "", 30)
    lines.append(f"{counted(scene.pile_size, 'tile')} in the pile")
    move = scene.last_move
    if isinstance(move, Place) and scene.labels:
        lines.append(f"Last move: tile {move.tile_id} at {move.x},{move.y}")
    elif move in (REFILL, END_PHASE):
        lines.append(f"Last move: {'a refill' if move is REFILL else 'end of phase 1'}")
    return lines


def _draw_moon() -> str:
    crescent = "M1-28A28 28 0 1 0 28 1A20.5 20.5 0 1 1 1-28z"
    return element("path", element("title", "The moon"), d=crescent, fill=svg.PAPER)


def _draw_marker(scene: Scene, player: int, x: float, y: float) -> str:
    marker = circle(x, y, 13, fill=svg.PLAYER_COLORS[player], stroke=svg.NIGHT, stroke_width=1.5)
    sign = _marker_text(scene, player)
    return marker + text(sign, x, y, 15 if len(sign) == 1 else 12, svg.NIGHT, font_weight=700)


def _marker_text(scene: Scene, player: int) -> str:
    """The player's number or, without labels, a unique abbreviation of their name."""
    if scene.labels or not scene.names:
        return str(player)
    words: list[list[str]] = [re.findall(r"\w+", name) or [""] for name in scene.names]
    for word, length in (0, 1), (0, 2), (-1, 2):
        signs = [each[word][:length].capitalize() for each in words]
        if signs[player] and signs.count(signs[player]) == 1:
            return signs[player]
    return str(player + 1)


def _draw_track(scene: Scene) -> Picture:
    """The part of the time track that the markers are on. The top of a stack moves first."""
    times = [seat.time for seat in scene.seats]
    shown = list(range(min(times), min(times) + TRACK_STEPS))
    if max(times) not in shown:
        shown = sorted(set(times))
    height, step = 38 + 25 * len(times), (WHEEL - 70) / TRACK_STEPS
    parts = [box(0, 0, WHEEL, height, rx=12, fill=svg.PANEL)]
    parts.append(text("Time", 34, height - 16, 13, svg.MUTED))
    for column, time in enumerate(shown):
        x = 62 + step * (column + 0.5)
        parts.append(box(x - 17, height - 30, 34, 2, fill=svg.LINE))
        parts.append(text(time, x, height - 16, 13, svg.MUTED))
        stack = [player for player in reversed(scene.turn_order) if times[player] == time]
        for level, player in enumerate(stack):
            parts.append(_draw_marker(scene, player, x, height - 44 - 25 * level))
    return Picture("".join(parts), WHEEL, height)


def _draw_panel(scene: Scene, player: int, grid: Picture, width: float, height: float) -> str:
    edge = svg.PLAYER_COLORS[player] if player in (scene.mover, scene.winner) else svg.PANEL
    x, y = (width - grid.width) / 2 - 4, HEADER + (height - HEADER - grid.height) / 2 - 5
    body = (
        box(0, 0, width, height, rx=12, fill=svg.PANEL, stroke=edge, stroke_width=1.5)
        + _draw_marker(scene, player, 28, 32)
        + _draw_name(player_name(player, scene.names), 52, 22, width - 64)
        + text(scene.standing(player), 52, 45, 17, svg.MUTED, text_anchor="start")
        + moved(grid.body, x, y)
    )
    return element("g", body, data_player=player)


def _draw_name(name: str, x: float, y: float, width: float) -> str:
    """A truncated name gets a tooltip that shows more of it."""
    size = 19
    shown = fitted(name, width / size)
    label = text(shown, x, y, size, svg.LIGHT, font_weight=700, text_anchor="start")
    tooltip = element("title", escape(fitted(name, 200)))
    return label if shown == name else element("g", tooltip + label)
