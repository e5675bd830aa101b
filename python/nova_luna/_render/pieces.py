"""Tiles and displays, as SVG."""

from collections.abc import Collection, Sequence
from functools import lru_cache

import wcwidth

from nova_luna._engine.protocol import Cell, TaskRef
from nova_luna._render import svg
from nova_luna._render.scene import Board, Ghost
from nova_luna._render.svg import Picture, box, circle, element, moved, symbol, text
from nova_luna._render.widths import fitted
from nova_luna._values.tiles import Color, Task, Tile
from nova_luna._values.words import counted, printable

#: The side of a tile, the distance between cells, and the margin for coordinates.
SIDE, STEP, AXIS = 72, 75, 26
_DECK_ROW = 9
_TASK_CENTERS = ((53, 19), (19, 53), (53, 53))
_DOT_OFFSETS = (
    [(0, 0)],
    [(-6.2, 0), (6.2, 0)],
    [(0, -6.6), (-6.2, 4.2), (6.2, 4.2)],
    [(-5.6, -5.6), (5.6, -5.6), (-5.6, 5.6), (5.6, 5.6)],
)


def tile_svg(tile: Tile, labels: bool = True) -> str:
    return svg.document(Picture(draw_tile(tile, labels=labels), SIDE, SIDE), _title(tile, labels))


def deck_svg(tiles: Collection[Tile], labels: bool) -> str:
    """Each color starts a new row, and its tiles are sorted by cost."""
    rows = []
    for color in Color:
        own = sorted((tile for tile in tiles if tile.color == color), key=lambda tile: tile.cost)
        rows += [own[start : start + _DECK_ROW] for start in range(0, len(own), _DECK_ROW)]
    body = "".join(
        moved(draw_tile(tile, labels=labels), STEP * x + 10, STEP * y + 10)
        for y, row in enumerate(rows)
        for x, tile in enumerate(row)
    )
    width, height = STEP * max(map(len, rows)) + 17, STEP * len(rows) + 17
    background = box(0, 0, width, height, rx=12, fill=svg.PANEL)
    label = f"A deck of {counted(len(tiles), 'tile')}"
    return svg.document(Picture(background + body, width, height), label)


def display_svg(board: Board, labels: bool = True, caption: str = "") -> str:
    grid, top = draw_display(board, labels), 34 if caption else 0
    width, height = max(grid.width + 20, 10 * len(caption) + 28), top + grid.height + 16
    body = box(0, 0, width, height, rx=12, fill=svg.PANEL)
    if caption:
        body += text(caption, width / 2, 22, 17, svg.LIGHT)
    body += moved(
        grid.body, (width - grid.width) / 2 - (4 if labels else 0), top + (2 if labels else 8)
    )
    label = f"A display of {counted(len(board.cells), 'tile')}"
    return svg.document(Picture(body, width, height), label)


def draw_tile(tile: Tile, completed: Collection[TaskRef] = (), labels: bool = True) -> str:
    done = tuple((tile.id, index) in completed for index in range(len(tile.tasks)))
    return _draw_tile(tile, done, labels)


# A replay draws the same tiles for every move.
@lru_cache(maxsize=1024)
def _draw_tile(tile: Tile, done: tuple[bool, ...], labels: bool) -> str:
    """The symbol, cost and id in one corner, and a task in each of the others."""
    parts = [element("title", _title(tile, labels)), _draw_face(tile, labels)]
    for index, (task, (x, y)) in enumerate(zip(tile.tasks, _TASK_CENTERS, strict=False)):
        body = _draw_disc(x, y) if done[index] else _draw_task(task, x, y)
        parts.append(element("g", body, data_task=f"{tile.id},{index}"))
    return element("g", "".join(parts), data_tile=tile.id)


def _title(tile: Tile, labels: bool) -> str:
    if labels:
        return f"Tile {tile.id}: {tile}"
    tasks = "; ".join(task.describe() for task in tile.tasks)
    face = f"{tile.color.name.capitalize()} tile, cost {tile.cost}"
    return f"{face}. Tasks: {tasks}" if tasks else f"{face}. No tasks"


def _draw_face(tile: Tile, labels: bool) -> str:
    ink, y = svg.INKS[tile.color], 14 if labels else 19
    return (
        box(0, 0, SIDE, SIDE, rx=9, fill=svg.FILLS[tile.color])
        + symbol(tile.color, 11, y, 5, ink)
        + text(tile.cost, 26.5, y, 19 if tile.cost < 10 else 13, ink, font_weight=700)
        + (text(f"#{tile.id}", 19, 29.5, 9.5 if tile.id < 1000 else 8, ink) if labels else "")
    )


def _draw_task(task: Task, x: float, y: float) -> str:
    colors = [color for color, count in enumerate(task) for _ in range(count)]
    radius = (6.5, 5, 4.8, 4.4)[len(colors) - 1]
    dots = "".join(
        symbol(color, x + dx, y + dy, radius, svg.FILLS[color])
        for color, (dx, dy) in zip(colors, _DOT_OFFSETS[len(colors) - 1], strict=True)
    )
    outlined = element("g", dots, stroke=svg.NIGHT, stroke_width=0.8, stroke_linejoin="round")
    return box(x - 15, y - 15, 30, 30, rx=9, fill=svg.PAPER) + outlined


def _draw_disc(x: float, y: float) -> str:
    tick = element(
        "path",
        d=f"M{x - 6} {y}l4.5 4.5 7.5-9",
        fill="none",
        stroke=svg.LIGHT,
        stroke_width=2.6,
        stroke_linecap="round",
        stroke_linejoin="round",
    )
    return circle(x, y, 13.5, fill=svg.NIGHT, stroke=svg.LIGHT, stroke_width=1.5) + tick


def highlight(x: float, y: float, color: str = "#ffffff", **more: str) -> str:
    """A frame around the tile whose top left corner is at this point."""
    side, style = SIDE + 4, {"fill": "none", "stroke": color, "pointer_events": "none", **more}
    return box(x - 2, y - 2, side, side, rx=11, stroke_width=3, **style)


def empty_cell(x: float, y: float) -> str:
    outline = box(x + 8, y + 8, SIDE - 16, SIDE - 16, rx=9, fill="none", stroke=svg.LINE)
    return element("g", outline, stroke_width=1.5, stroke_dasharray="5 4")


def _draw_free_cell(cell: Cell) -> str:
    # Only painted areas receive clicks, so fill the whole cell.
    area = box(0, 0, SIDE, SIDE, fill=svg.PANEL)
    return element("g", area + empty_cell(0, 0), data_cell="{},{}".format(*cell))


def _draw_ghosts(ghosts: Sequence[Ghost], first: Ghost, labels: bool) -> str:
    """The previews on one cell. Unlike real tiles, they have no title or data attributes."""
    parts = [
        box(0, 0, SIDE, SIDE, fill=svg.PANEL),
        highlight(0, 0, svg.PINK, stroke_dasharray="8 5"),
    ]
    if len(ghosts) == 1:
        [ghost], tile = ghosts, ghosts[0].tile
        tasks = [_draw_task(task, *at) for task, at in zip(tile.tasks, _TASK_CENTERS, strict=False)]
        parts.append(element("g", _draw_face(tile, labels) + "".join(tasks), opacity=0.6))
        return "".join(parts) + _draw_tag(ghost.text, 4, 47, SIDE - 8, 24, ghost is first)
    # Moves that share a cell each get a strip with the color, the cost and the text.
    height = SIDE / len(ghosts) - 1
    for row, ghost in enumerate(ghosts):
        tile, ink = ghost.tile, svg.INKS[ghost.tile.color]
        strip = (
            box(0, 0, SIDE, height, rx=7, fill=svg.FILLS[tile.color])
            + symbol(tile.color, 7, height / 2, 3.5, ink)
            + text(tile.cost, 18, height / 2, 14 if tile.cost < 10 else 10, ink, font_weight=700)
            + _draw_tag(ghost.text, 25, 2, 45, height - 4, ghost is first)
        )
        parts.append(moved(strip, 0, row * (height + 1)))
    return "".join(parts)


def _draw_tag(words: str, x: float, y: float, width: float, height: float, stands_out: bool) -> str:
    """A preview's label. Longer text is drawn smaller, and truncated after about eight letters."""
    if not (words := fitted(printable(words), 6)):
        return ""
    fill, ink = (svg.PINK, svg.NIGHT) if stands_out else (svg.NIGHT, svg.LIGHT)
    size = min(18, (width - 3) / max(0.72 * wcwidth.width(words), 1))
    label = text(words, x + width / 2, y + height / 2, size, ink, font_weight=700)
    return box(x, y, width, height, rx=7, fill=fill) + label


def _draw_ring(index: int) -> str:
    """Marks a task that the ghost would complete."""
    x, y = _TASK_CENTERS[index]
    return "".join(
        circle(x, y, 16.5, fill="none", stroke=color, stroke_width=width)
        for color, width in ((svg.NIGHT, 7), (svg.PINK, 4))
    )


def draw_display(board: Board, labels: bool = True) -> Picture:
    """The tiles and the free cells. With labels, x runs along the top and y down the left."""
    xs, ys = board.ranges()

    # An offset depends only on the cell, so a replay can reuse the element as the display grows.
    def at(cell: Cell, body: str) -> str:
        return moved(body, STEP * cell[0], STEP * cell[1])

    parts = [] if board.cells or board.free else [empty_cell(0, 0)]
    parts += [at(cell, _draw_free_cell(cell)) for cell in board.free]
    parts += [
        at(cell, draw_tile(tile, board.completed, labels)) for cell, tile in board.cells.items()
    ]
    cells = {tile.id: cell for cell, tile in board.cells.items()}
    if board.newest in cells:
        parts.append(at(cells[board.newest], highlight(0, 0)))
    if board.ghosts:
        first, marks = board.ghosts[0], []
        for cell in dict.fromkeys(ghost.cell for ghost in board.ghosts):
            here = [ghost for ghost in board.ghosts if ghost.cell == cell]
            marks.append(at(cell, _draw_ghosts(here, first, labels)))
        # With several ghosts, it would be unclear which one a ring belongs to.
        if len(board.ghosts) == 1:
            marks += [at(cells.get(id, first.cell), _draw_ring(i)) for id, i in first.completes]
        parts.append(element("g", "".join(marks), pointer_events="none", data_preview=""))
    if not labels:
        body = moved("".join(parts), -STEP * xs[0], -STEP * ys[0])
        return Picture(body, STEP * len(xs) - 3, STEP * len(ys) - 3)
    left, top = AXIS - STEP * xs[0], AXIS - STEP * ys[0]
    columns = "".join(text(x, STEP * x + SIDE / 2, AXIS / 2, 13, svg.MUTED) for x in xs)
    rows = "".join(text(y, AXIS / 2 - 1, STEP * y + SIDE / 2, 13, svg.MUTED) for y in ys)
    body = moved(columns, left, 0) + moved(rows, 0, top) + moved("".join(parts), left, top)
    return Picture(body, AXIS + STEP * len(xs), AXIS + STEP * len(ys))
