"""Tiles and displays, as SVG."""

from collections.abc import Collection
from functools import lru_cache

from nova_luna._engine.protocol import Cell, TaskRef
from nova_luna._render import svg
from nova_luna._render.scene import Board
from nova_luna._render.svg import Picture, box, circle, element, moved, symbol, text
from nova_luna._values.tiles import Task, Tile
from nova_luna._values.words import counted

#: The side of a tile, the step from one cell to the next, and the room for coordinates.
SIDE, STEP, AXIS = 72, 75, 26
_TASK_CENTERS = ((53, 19), (19, 53), (53, 53))
_DOT_OFFSETS = (
    [(0, 0)],
    [(-6.2, 0), (6.2, 0)],
    [(0, -6.6), (-6.2, 4.2), (6.2, 4.2)],
    [(-5.6, -5.6), (5.6, -5.6), (-5.6, 5.6), (5.6, 5.6)],
)


def tile_svg(tile: Tile) -> str:
    return svg.document(Picture(draw_tile(tile), SIDE, SIDE), f"Tile {tile.id}: {tile}")


def display_svg(board: Board) -> str:
    grid = draw_display(board)
    width, height = grid.width + 20, grid.height + 16
    body = box(0, 0, width, height, rx=12, fill=svg.PANEL) + moved(grid.body, 6, 2)
    label = f"A display of {counted(len(board.cells), 'tile')}"
    return svg.document(Picture(body, width, height), label)


def draw_tile(tile: Tile, completed: Collection[TaskRef] = ()) -> str:
    return _draw_tile(tile, tuple((tile.id, i) in completed for i in range(len(tile.tasks))))


# A replay draws the same tiles for every move.
@lru_cache(maxsize=512)
def _draw_tile(tile: Tile, done: tuple[bool, ...]) -> str:
    """The symbol, cost and id in one corner, and a task in each of the others."""
    parts = [element("title", f"Tile {tile.id}: {tile}"), _draw_face(tile)]
    for index, (task, (x, y)) in enumerate(zip(tile.tasks, _TASK_CENTERS, strict=False)):
        body = _draw_disc(x, y) if done[index] else _draw_task(task, x, y)
        parts.append(element("g", body, data_task=f"{tile.id},{index}"))
    return element("g", "".join(parts), data_tile=tile.id)


def _draw_face(tile: Tile) -> str:
    ink = svg.INKS[tile.color]
    return (
        box(0, 0, SIDE, SIDE, rx=9, fill=svg.FILLS[tile.color])
        + symbol(tile.color, 11, 14, 5, ink)
        + text(tile.cost, 26.5, 14, 19 if tile.cost < 10 else 13, ink, font_weight=700)
        + text(f"#{tile.id}", 19, 29.5, 9.5 if tile.id < 1000 else 8, ink)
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
    """A frame around the tile whose corner is here."""
    side, style = SIDE + 4, {"fill": "none", "stroke": color, "pointer_events": "none", **more}
    return box(x - 2, y - 2, side, side, rx=11, stroke_width=3, **style)


def empty_cell(x: float, y: float) -> str:
    outline = box(x + 8, y + 8, SIDE - 16, SIDE - 16, rx=9, fill="none", stroke=svg.LINE)
    return element("g", outline, stroke_width=1.5, stroke_dasharray="5 4")


def _draw_free_cell(cell: Cell) -> str:
    # Only what is painted takes a click, so the whole cell is.
    area = box(0, 0, SIDE, SIDE, fill=svg.PANEL)
    return element("g", area + empty_cell(0, 0), data_cell="{},{}".format(*cell))


def _draw_ghost(tile: Tile) -> str:
    """It has no title and no data attributes, since it is no tile of the display."""
    tasks = [_draw_task(task, *at) for task, at in zip(tile.tasks, _TASK_CENTERS, strict=False)]
    faint = element("g", _draw_face(tile) + "".join(tasks), opacity=0.6)
    blank = box(0, 0, SIDE, SIDE, fill=svg.PANEL)
    return blank + faint + highlight(0, 0, svg.PINK, stroke_dasharray="8 5")


def _draw_ring(index: int) -> str:
    """Marks a task that the ghost would complete."""
    x, y = _TASK_CENTERS[index]
    return "".join(
        circle(x, y, 16.5, fill="none", stroke=color, stroke_width=width)
        for color, width in ((svg.NIGHT, 7), (svg.PINK, 4))
    )


def draw_display(board: Board) -> Picture:
    """The tiles and the free cells, with x along the top and y down the left."""
    xs, ys = board.ranges()

    # Places follow from the cell alone, so that a replay can reuse them when the display grows.
    def at(cell: Cell, body: str) -> str:
        return moved(body, STEP * cell[0], STEP * cell[1])

    parts = [] if board.cells or board.free else [empty_cell(0, 0)]
    parts += [at(cell, _draw_free_cell(cell)) for cell in board.free]
    parts += [at(cell, draw_tile(tile, board.completed)) for cell, tile in board.cells.items()]
    cells = {tile.id: cell for cell, tile in board.cells.items()}
    if board.newest in cells:
        parts.append(at(cells[board.newest], highlight(0, 0)))
    if board.ghost:
        cell, tile = board.ghost
        cells[tile.id] = cell
        rings = "".join(at(cells[id], _draw_ring(index)) for id, index in board.ghost_completes)
        parts.append(element("g", at(cell, _draw_ghost(tile)) + rings, pointer_events="none"))
    left, top = AXIS - STEP * xs[0], AXIS - STEP * ys[0]
    columns = "".join(text(x, STEP * x + SIDE / 2, AXIS / 2, 13, svg.MUTED) for x in xs)
    rows = "".join(text(y, AXIS / 2 - 1, STEP * y + SIDE / 2, 13, svg.MUTED) for y in ys)
    body = moved(columns, left, 0) + moved(rows, 0, top) + moved("".join(parts), left, top)
    return Picture(body, AXIS + STEP * len(xs), AXIS + STEP * len(ys))
