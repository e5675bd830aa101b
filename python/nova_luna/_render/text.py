"""The table as text, with or without terminal colors. Everything except the names is ASCII."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from nova_luna._engine.protocol import Cell
from nova_luna._render import lines
from nova_luna._render.scene import Board, Scene
from nova_luna._values.moves import Move
from nova_luna._values.tiles import LETTERS, Tile
from nova_luna._values.words import counted, player_name

WIDTH = 100
NAME_WIDTH = 16
_GAP = 2
# Backgrounds of the 256-color palette, each with the foreground that reads best on it.
_STYLES = ("48;5;43;38;5;16", "48;5;26;38;5;231", "48;5;160;38;5;231", "48;5;220;38;5;16")

#: The lines to write in each cell of a display.
Labels: TypeAlias = dict[Cell, list[str]]


class Style(NamedTuple):
    color: bool = False
    #: A display that is wider than this is split into bands of columns.
    width: int = WIDTH
    encoding: str = "utf-8"

    def paint(self, text: str, tile: Tile | None) -> str:
        return f"\x1b[{_STYLES[tile.color]}m{text}\x1b[0m" if self.color and tile else text

    def face(self, tile: Tile) -> str:
        return self.paint(f"#{tile.id} {tile}", tile)


PLAIN = Style()


def names(scene: Scene, style: Style) -> list[str]:
    """The players' names, shortened and fit for the encoding. Duplicates get a seat number."""
    given = [player_name(player, scene.names) for player in range(len(scene.seats))]
    encoded = [n.encode(style.encoding, "backslashreplace").decode(style.encoding) for n in given]
    short = [lines.clip(name, NAME_WIDTH) for name in encoded]
    return [
        name if short.count(name) == 1 else f"{lines.clip(name, NAME_WIDTH - 4)} ({player})"
        for player, name in enumerate(short)
    ]


def in_order(scene: Scene, style: Style, players: Sequence[int]) -> str:
    shown = names(scene, style)
    return ", ".join(shown[player] if scene.names else str(player) for player in players)


def variation(moves: Iterable[tuple[int, Move]], names: Sequence[str]) -> str:
    """A line of play, given each move with its player: "Ada 5@0,0 9@1,0; Ben refill"."""
    turns = []
    for player, turn in itertools.groupby(moves, lambda pair: pair[0]):
        played = " ".join(str(move) for _, move in turn)
        turns.append(f"{names[player]} {played}" if len(names) > 1 else played)
    return "; ".join(turns)


def table(scene: Scene, style: Style = PLAIN) -> str:
    text = summary(scene, style)
    text += listing("Offer: ", list(map(style.face, scene.offer)), style)
    text += upcoming(scene, style)
    for player, seat in enumerate(scene.seats):
        text += ["", heading(scene, style, player), display(seat.board, style)]
    return "\n".join(text)


def displays(scene: Scene, style: Style, last: int, free: Mapping[Cell, str]) -> list[str]:
    """Every display, two side by side if they fit, ending with the display of player `last`.

    Free cells are shown only for that player, with the labels in `free`.
    """
    blocks = []
    for player, seat in sorted(enumerate(scene.seats), key=lambda pair: pair[0] == last):
        board = seat.board._replace(free=free if player == last else ())
        blocks.append([heading(scene, style, player), *display(board, style, free).split("\n")])
    text: list[str] = []
    while blocks:
        pair = lines.beside(blocks[:2])
        fits = max(map(lines.width, pair)) <= style.width
        text += ["", *(pair if fits else blocks[0])]
        del blocks[: 2 if fits else 1]
    return text[1:]


def summary(scene: Scene, style: Style) -> list[str]:
    """Whose turn it is or how the game ended, the pile, and the turn order."""
    status, shown = scene.status.capitalize(), names(scene, style)
    if scene.names and len(shown) > 1:
        if scene.mover is not None:
            status = f"{len(shown)} players, {shown[scene.mover]} to move"
        elif scene.winner is not None:
            status = f"{len(shown)} players, {shown[scene.winner]} won"
    sentences = [status, scene.reason, f"{counted(scene.pile_size, 'tile')} in the pile"]
    if len(shown) > 1 and scene.mover is not None:
        sentences.append(f"Turn order: {in_order(scene, style, scene.turn_order)}")
    wrapped = (lines.wrap(f"{sentence}.", style.width) for sentence in sentences if sentence)
    return lines.flow((line for sentence in wrapped for line in sentence), style.width)


def heading(scene: Scene, style: Style, player: int) -> str:
    return f"{names(scene, style)[player]}: {scene.standing(player)}"


def listing(label: str, entries: Sequence[str], style: Style) -> Iterator[str]:
    """List three entries per line, which is the size of an offer."""
    for start in range(0, len(entries), 3):
        indent = " " * len(label) if start else label
        yield from lines.flow(entries[start : start + 3], style.width, " | ", indent)


def upcoming(scene: Scene, style: Style) -> Iterator[str]:
    """The wheel's tiles that follow the offer."""
    return listing("Then:  ", list(map(style.face, scene.clockwise()[len(scene.offer) :])), style)


def display(board: Board, style: Style = PLAIN, free: Mapping[Cell, str] | None = None) -> str:
    """Two lines for each tile, with a star for a completed task. `free` labels free cells."""
    if not board.cells and not board.free:
        return "(no tiles)"
    labels: Labels = {cell: [free[cell] if free else "."] for cell in board.free}
    for cell, tile in board.cells.items():
        tasks = enumerate(tile.tasks)
        words = ("*" if (tile.id, i) in board.completed else str(task) for i, task in tasks)
        labels[cell] = [f"#{tile.id} {LETTERS[tile.color]}{tile.cost}", " ".join(words)]
    return "\n\n".join(map("\n".join, _bands(board, labels, style)))


def _bands(board: Board, labels: Labels, style: Style) -> list[list[str]]:
    """Split a display into as many bands of columns as it takes to fit the width."""
    xs, ys = board.ranges()
    margin = max(len(f"y={y}") for y in ys)
    cut: list[dict[int, int]] = [{}]
    for x in xs:
        width = max(len(text) for y in ys for text in (f"x={x}", *labels.get((x, y), ())))
        if cut[-1] and margin + sum(w + _GAP for w in (*cut[-1].values(), width)) > style.width:
            cut.append({})
        cut[-1][x] = width

    def line(label: str, texts: list[str]) -> str:
        return (" " * _GAP).join([label.ljust(margin), *texts]).rstrip()

    def band(widths: dict[int, int]) -> Iterator[str]:
        yield line("", [f"x={x}".ljust(width) for x, width in widths.items()])
        for y in ys:
            row = {x: labels.get((x, y), ("",)) for x in widths}
            for part in range(max(map(len, row.values()))):
                texts = [
                    style.paint("".join(row[x][part : part + 1]).ljust(w), board.cells.get((x, y)))
                    for x, w in widths.items()
                ]
                yield line("" if part else f"y={y}", texts)

    return [list(band(widths)) for widths in cut]
