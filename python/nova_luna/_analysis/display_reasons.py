"""Reasons that come from comparing the mover's display after each of two placements."""

from collections.abc import Iterator

from nova_luna._analysis.variation import Comparison, Reason
from nova_luna._game.display import Display, Player
from nova_luna._values.moves import Place
from nova_luna._values.reports import Part, TaskStatus
from nova_luna._values.tiles import Color, Task, Tile
from nova_luna._values.words import counted

#: The weight that a reason gains if the lines bear it out.
CONFIRMED = 0.6
#: The weights of one more tile in a chain, and of one more disc that a future tile might place.
CHAIN_TILE, FUTURE_DISC = 0.2, 0.3


class Prospects:
    """What one more tile could do for a player."""

    def __init__(self, player: Player) -> None:
        display, self._discs_left = player.display, player.discs_left
        ids, before = {tile.id for tile in display.values()}, len(display.completed())
        spare_id = min(set(range(1, len(ids) + 2)) - ids)
        #: By color, for each free cell: the tasks of other tiles it completes, and its support.
        self._cells: list[list[tuple[int, tuple[int, ...]]]] = [[] for _ in Color]
        for color in Color:
            blank = Tile(spare_id, color, 1)
            for cell in display.free_cells():
                after = display.with_tile(blank, *cell)
                self._cells[color].append((len(after.completed()) - before, after.support(*cell)))

    def discs(self, tile: Tile) -> int:
        """The most discs that the tile can place."""
        most = max(
            others + sum(all(map(int.__le__, task, support)) for task in tile.tasks)
            for others, support in self._cells[tile.color]
        )
        return min(most, self._discs_left)

    def discs_for_color(self, color: Color) -> int:
        """The most discs that any tile of the color can place, not counting its own tasks."""
        return min(max(others for others, _ in self._cells[color]), self._discs_left)


def blocked_tasks(lines: Comparison) -> Iterator[Reason]:
    good, bad = (_tasks(line.display) for line in lines)
    if sum(task.blocked for task in bad.values()) <= sum(task.blocked for task in good.values()):
        return
    lost = [task for key, task in good.items() if key in bad and bad[key].blocked > task.blocked]
    for tile in dict.fromkeys(task.tile for task in lost):
        own = [task for task in lost if task.tile == tile]
        weight = sum(_promise(task) + CONFIRMED * _is_decisive(lines, task) for task in own)
        tasks = f"the move played blocks {counted(len(own), 'task')} of "
        yield Reason(weight, (tasks, _called(lines, tile), " for good"))


def nearer_task(lines: Comparison) -> Iterator[Reason]:
    good, bad = (_tasks(line.display) for line in lines)
    net = sum(map(_promise, good.values())) - sum(map(_promise, bad.values()))
    for key, task in good.items():
        other = bad.get(key)
        if other is None or task.completed or task.blocked or other.blocked:
            continue
        if all(map(int.__le__, task.missing, other.missing)) and task.missing != other.missing:
            gain = min(net, _promise(task) - _promise(other))
            less, more = (Task(*each.missing).describe() for each in (task, other))
            needs = f" then needs only {less}, instead of {more}"
            parts = "a task of ", _called(lines, task.tile), needs
            yield Reason(1.2 * gain + CONFIRMED * _is_decisive(lines, task), parts)


def own_tasks(lines: Comparison) -> Iterator[Reason]:
    """The better tile comes with more tasks that are nearly complete."""
    near = [
        [task for task in line.display.tasks() if task.tile == line.tile and _promise(task) == 0.5]
        for line in lines
    ]
    more, fewer = map(len, near)
    if more > fewer:
        confirmed = any(_is_decisive(lines, task) for task in near[0])
        words = f"this tile then has {counted(more, 'task')} with only one dot missing"
        words += f", and the tile played has {fewer or 'none'}"
        yield Reason(FUTURE_DISC * (more - fewer + confirmed), (words,))


def better_cell(lines: Comparison) -> Iterator[Reason]:
    """The display has a better cell for a tile that the mover takes later, or for a whole color."""
    best, played = lines
    if best.tile != played.tile or best.after_move.is_over or played.after_move.is_over:
        return
    good, bad = (Prospects(line.after_move.players[lines.mover]) for line in lines)
    # A task that one move has completed already must not count as a chance for the other.
    behind = max(0, played.events[0].discs_placed - best.events[0].discs_placed)
    for tile, event in list(best.taken.items())[1:]:
        more, fewer = good.discs(tile), bad.discs(tile)
        if event.player == lines.mover and event.discs_placed >= more > fewer + behind:
            rest = f" can then place {counted(more, 'disc')} instead of {fewer or 'none'}"
            yield Reason(lines.lasting(more - fewer - behind, lines.mover), (tile, rest))
    by_color = {color: (good.discs_for_color(color), bad.discs_for_color(color)) for color in Color}
    net = sum(more - fewer for more, fewer in by_color.values()) - behind
    for color, (more, fewer) in by_color.items():
        if more > fewer + behind and any(tile.color == color for tile in best.start.unseen):
            words = f"it leaves a cell where any {color.name.lower()} tile is sure"
            words += f" to place {counted(more, 'disc')}, instead of {fewer or 'none'}"
            yield Reason(FUTURE_DISC * min(net, more - fewer), (words,))


def longer_chain(lines: Comparison) -> Iterator[Reason]:
    longer, shorter = (
        len(line.display.chain(line.move.x, line.move.y))
        for line in lines
        if isinstance(line.move, Place)
    )
    if longer > shorter and lines.best.tile:
        words = f"it makes a chain of {longer} {lines.best.tile.color.name.lower()} tiles"
        words += f", instead of {shorter}" if shorter > 1 else ", instead of starting a new one"
        yield Reason(CHAIN_TILE * min(longer - shorter, 2), (words,))


def _tasks(display: Display) -> dict[tuple[int, int], TaskStatus]:
    return {(task.tile.id, task.index): task for task in display.tasks()}


def _promise(task: TaskStatus) -> float:
    """What a task is worth in discs: 1 once it is complete, and half as much per missing dot."""
    return 0.0 if task.blocked else 0.5 ** sum(task.missing)


def _is_decisive(lines: Comparison, task: TaskStatus) -> bool:
    """Whether the task is completed in the best line only."""
    good, bad = (line.end.players[lines.mover].display.completed() for line in lines)
    return (task.tile.id, task.index) in set(good) - set(bad)


def _called(lines: Comparison, tile: Tile) -> Part:
    return "this tile" if tile == lines.best.tile else tile
