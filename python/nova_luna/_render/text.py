"""The table as plain text, or in the colors of a terminal. All but the names is ASCII."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from nova_luna._engine.protocol import Cell
from nova_luna._render import lines
from nova_luna._render.scene import Board, Scene
from nova_luna._values.tiles import LETTERS, Tile
from nova_luna._values.words import counted, player_name

WIDTH = 100
NAME_WIDTH = 16
_GAP = 2
# Backgrounds of the 256-color palette, each with the foreground that reads best on it.
_STYLES = ("48;5;43;38;5;16", "48;5;26;38;5;231", "48;5;160;38;5;231", "48;5;220;38;5;16")

#: The lines to write in each cell of a display.
Labels: TypeAlias = Mapping[Cell, Sequence[str]]


class Style(NamedTuple):
    color: bool = False
    #: Wider displays are cut into bands of columns.
    width: int = WIDTH
    encoding: str = "utf-8"

    def paint(self, text: str, tile: Tile | None) -> str:
        return f"\x1b[{_STYLES[tile.color]}m{text}\x1b[0m" if self.color and tile else text

    def face(self, tile: Tile) -> str:
        return self.paint(f"#{tile.id} {tile}", tile)


PLAIN = Style()


def names(scene: Scene, style: Style) -> list[str]:
    """What to call each player: short, in the style's encoding, and told apart by the seat."""
    given = [player_name(player, scene.names) for player in range(len(scene.seats))]
    spelled = [n.encode(style.encoding, "backslashreplace").decode(style.encoding) for n in given]
    short = [lines.clip(name, NAME_WIDTH) for name in spelled]
    return [
        name if short.count(name) == 1 else f"{lines.clip(name, NAME_WIDTH - 4)} ({player})"
        for player, name in enumerate(short)
    ]


def in_order(scene: Scene, style: Style, players: Sequence[int]) -> str:
    called = names(scene, style)
    return ", ".join(called[player] if scene.names else str(player) for player in players)


def table(scene: Scene, style: Style = PLAIN, last: int | None = None) -> str:
    """The displays come by seat, except that the one of player `last` ends the text."""
    text = summary(scene, style)
    text += _listing("Offer: ", list(scene.offer), style)
    text += _listing("Then:  ", scene.clockwise()[len(scene.offer) :], style)
    for player, seat in sorted(enumerate(scene.seats), key=lambda pair: pair[0] == last):
        text += ["", heading(scene, style, player), display(seat.board, style)]
    return "\n".join(text)


def summary(scene: Scene, style: Style) -> list[str]:
    """Whose turn it is or how the game ended, the pile, and the turn order."""
    status, called = scene.status.capitalize(), names(scene, style)
    if scene.names and len(called) > 1:
        if scene.mover is not None:
            status = f"{len(called)} players, {called[scene.mover]} to move"
        elif scene.winner is not None:
            status = f"{len(called)} players, {called[scene.winner]} won"
    sentences = [status, scene.reason, f"{counted(scene.pile_size, 'tile')} in the pile"]
    if len(called) > 1 and scene.mover is not None:
        sentences.append(f"Turn order: {in_order(scene, style, scene.turn_order)}")
    wrapped = (lines.wrap(f"{sentence}.", style.width) for sentence in sentences if sentence)
    return lines.flow((line for sentence in wrapped for line in sentence), style.width)


def heading(scene: Scene, style: Style, player: int) -> str:
    return f"{names(scene, style)[player]}: {scene.standing(player)}"


def _listing(label: str, tiles: list[Tile], style: Style) -> Iterator[str]:
    """Three tiles to a line, as many as an offer has."""
    for start in range(0, len(tiles), 3):
        faces = map(style.face, tiles[start : start + 3])
        yield from lines.flow(faces, style.width, " | ", " " * len(label) if start else label)


def display(board: Board, style: Style = PLAIN) -> str:
    """Two lines for each tile. A star is a completed task, and a dot a free cell."""
    if not board.cells and not board.free:
        return "(no tiles)"
    labels = {**dict.fromkeys(board.free, (".",)), **in_full(board)}
    return "\n\n".join(map("\n".join, bands(board, labels, board.ranges()[1], style)))


def in_full(board: Board) -> Labels:
    def label(tile: Tile) -> tuple[str, str]:
        tasks = enumerate(tile.tasks)
        spelled = ("*" if (tile.id, i) in board.completed else str(t) for i, t in tasks)
        return f"#{tile.id} {LETTERS[tile.color]}{tile.cost}", " ".join(spelled)

    return {cell: label(tile) for cell, tile in board.cells.items()}


def bands(board: Board, labels: Labels, ys: range, style: Style) -> list[list[str]]:
    """Those rows of a display, cut into as many bands of columns as the width demands."""
    margin = max(len(f"y={y}") for y in ys)
    cut: list[dict[int, int]] = [{}]
    for x in board.ranges()[0]:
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
