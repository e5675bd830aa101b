"""A display on a screen of few lines, with as much detail as there is room for."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from nova_luna._render import lines, text
from nova_luna._render.scene import Board
from nova_luna._render.text import Labels, Style
from nova_luna._values.tiles import LETTERS, Tile


class Part(NamedTuple):
    """A display, or as much of one as a screen holds."""

    lines: list[str]
    #: What is left out, if anything.
    remark: str = ""


def fit(board: Board, free: Labels, style: Style, height: int) -> list[Part]:
    """One part if any detail allows that, and otherwise several. `free` labels the free cells."""
    if not board.cells and not board.free:
        return [Part([text.display(board)])]
    with_tasks = [
        (text.in_full(board), ""),
        (_shortened(board, _on_two_lines), "open tasks only"),
        (_shortened(board, lambda words: [" ".join(words)]), "open tasks only"),
    ]
    colors = _shortened(board, lambda words: words[:1]), "colors only"
    for details in with_tasks, [colors]:
        # A tall display is folded into strips that stand side by side, but only if it must be.
        for most_strips in 1, style.width:
            for labels, remark in details:
                strips = list(_strips(board, {**free, **labels}, style, height))
                if len(strips) <= most_strips and all(len(bands) == 1 for bands in strips):
                    folded = lines.beside([bands[0] for bands in strips])
                    if max(map(lines.width, folded)) <= style.width:
                        return [Part(folded, remark)]
    return parts(board, {**free, **colors[0]}, style, height)


def parts(board: Board, labels: Labels, style: Style, height: int) -> list[Part]:
    if not labels:
        return [Part([text.display(board)])]
    cut = [band for bands in _strips(board, labels, style, height) for band in bands]
    return [
        Part(band, f"part {number} of {len(cut)}" if len(cut) > 1 else "")
        for number, band in enumerate(cut, 1)
    ]


def _shortened(board: Board, arrange: Callable[[list[str]], list[str]]) -> Labels:
    """Labels made from each tile's color and open tasks."""

    def words(tile: Tile) -> list[str]:
        tasks = (t for i, t in enumerate(tile.tasks) if (tile.id, i) not in board.completed)
        return [f"[{LETTERS[tile.color]}]", *map(str, tasks)]

    return {cell: arrange(words(tile)) for cell, tile in board.cells.items()}


def _on_two_lines(words: list[str]) -> list[str]:
    half = (len(words) + 1) // 2
    return [" ".join(part) for part in (words[:half], words[half:]) if part]


def _strips(board: Board, labels: Labels, style: Style, height: int) -> Iterator[list[list[str]]]:
    """The bands of each run of rows that fits the height, under its line of column numbers."""
    xs, ys = board.ranges()
    start, used = ys.start, 1
    for y in ys:
        needed = max(len(labels.get((x, y), ())) for x in xs)
        if used + needed > height and y > start:
            yield text.bands(board, labels, range(start, y), style)
            start, used = y, 1
        used += needed
    yield text.bands(board, labels, range(start, ys.stop), style)
