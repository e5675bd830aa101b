"""Helpers for the templates. Ids and coordinates are shown only to visitors who ask for them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import segno
from flask import request
from markupsafe import Markup, escape

import nova_luna as nl

Cell = tuple[int, int]

_TRACK_SPACES = 8
_SIDES = {"right of": (-1, 0), "left of": (1, 0), "below": (0, -1), "above": (0, 1)}


class Mark(NamedTuple):
    """A label for a move, shown on its cell or its button."""

    text: str
    is_best: bool = False
    #: Ties the move to its row in a list.
    letter: str = ""


def shows_labels() -> bool:
    return "Labels" in request.headers


def picture(tile: nl.Tile) -> Markup:
    """Screen readers skip the picture, so the element around it needs a label."""
    return _picture(tile, shows_labels())


@lru_cache(maxsize=1024)
def _picture(tile: nl.Tile, labels: bool) -> Markup:
    return Markup(f'<span aria-hidden="true">{tile.to_svg(labels=labels)}</span>')


def qr_code(url: str) -> Markup:
    return Markup(segno.make_qr(url).svg_inline(omitsize=True, light="white"))


def choices(game: nl.Game) -> dict[str, list[tuple[int, int]]]:
    """Each legal move, with the tasks that it would complete."""
    return {str(move): game.preview(move) for move in game.legal_moves()}


def last_tile(game: nl.Game) -> list[int]:
    return [move.tile_id for move in game.history[-1:] if isinstance(move, nl.Place)]


def verdict_marks(made: nl.ReviewedMove, tried: nl.Move | None = None) -> dict[nl.Move, Mark]:
    marks = {tried: Mark("yours")} if tried else {}
    return marks | {made.move: Mark("played"), made.best: Mark("best", is_best=True)}


def marked_cells(marks: Mapping[nl.Move, Mark]) -> dict[Cell, list[tuple[nl.Place, Mark]]]:
    cells: dict[Cell, list[tuple[nl.Place, Mark]]] = {}
    for move, mark in marks.items():
        if isinstance(move, nl.Place):
            cells.setdefault((move.x, move.y), []).append((move, mark))
    return cells


def tasks_by_tile(display: nl.Display) -> dict[int, list[nl.TaskStatus]]:
    tasks: dict[int, list[nl.TaskStatus]] = {tile.id: [] for tile in display.values()}
    for status in display.tasks():
        tasks[status.tile.id].append(status)
    return tasks


def placed_tile(name: str, x: int, y: int, tile: nl.Tile, tasks: list[nl.TaskStatus]) -> Markup:
    """The attributes of a tile in a display. A template is much slower at this."""
    label = f"{escape(name)}: {tile_name(tile)} at {x},{y}. {_describe_tasks(tasks)}"
    done = " ".join(str(task.index) for task in tasks if task.completed)
    return Markup(
        f'role="img" aria-label="{label}" style="--x:{x};--y:{y}" '
        f'data-piece="tile{tile.id}" data-done="{done}"'
    )


def bounds(display: nl.Display) -> str:
    """The display's outermost columns and rows, as CSS variables."""
    xs, ys = zip(*(display or [(0, 0)]), strict=True)
    return f"--left:{min(xs)};--right:{max(xs)};--top:{min(ys)};--bottom:{max(ys)}"


def track(game: nl.Game) -> dict[int, list[int]]:
    """The spaces of the time track to show, each with its stack of players from the bottom up."""
    times = [player.time for player in game.players]
    spaces: Sequence[int] = range(min(times), min(times) + _TRACK_SPACES)
    if max(times) not in spaces:
        spaces = sorted(set(times))
    return {time: [s for s in reversed(game.turn_order) if times[s] == time] for time in spaces}


def line_events(position: nl.Position, line: Iterable[nl.Move]) -> list[nl.Event]:
    game = nl.Game.from_position(position, seed=0)
    for move in line:
        game.play(move)
    return game.events()


def tile_name(tile: nl.Tile) -> str:
    """A tile as players call it, by its color and cost."""
    return f"{tile.color.name.lower()} {tile.cost}"


def describe_tile(tile: nl.Tile) -> str:
    """A tile on the wheel, for a screen reader."""
    tasks = "; ".join(task.describe() for task in tile.tasks)
    return f"{tile_name(tile)}. {f'Tasks: {tasks}' if tasks else 'No tasks'}"


@cache
def missing(dots: tuple[int, int, int, int], is_blocked: bool) -> str:
    return nl.Task(*dots).describe() + (" (blocked)" if is_blocked else "")


def _describe_tasks(tasks: Iterable[nl.TaskStatus]) -> str:
    """What a placed tile still needs, for a screen reader."""
    needs = [missing(task.missing, task.blocked) for task in tasks if not task.completed]
    return f"Open tasks need {'; '.join(needs)}" if needs else "No open tasks"


def describe_cell(display: nl.Display, x: int, y: int) -> str:
    """A cell and its neighbors, for a screen reader."""
    neighbors = [
        f"{side} {tile_name(tile)}"
        for side, (dx, dy) in _SIDES.items()
        if (tile := display.get((x + dx, y + dy)))
    ]
    return ", ".join([f"{x},{y}", *neighbors])


def chip(tile: nl.Tile, cell: str = "", mark: Mark | None = None) -> Markup:
    """A tile's name in its color. Screen readers always get the cell, since they cannot see it."""
    if shows_labels():
        label = f" #{tile.id}{cell}"
    else:
        label = cell and f'<span class="unseen">{cell}</span>'
    text = tile_name(tile) + label + (f" ({escape(mark.text)})" if mark else "")
    return Markup(f'<b class="chip {tile.color.name.lower()}" data-about="{tile.id}">{text}</b>')


def move(game: nl.Game, move: nl.Move, mark: Mark | None = None) -> str:
    if isinstance(move, nl.Place):
        return chip(game.deck[move.tile_id], f" at {move.x},{move.y}", mark)
    return "Refill" if move is nl.REFILL else "End phase 1"


def words(
    game: nl.Game,
    parts: Iterable[str | int | nl.Place | nl.Tile],
    marks: Mapping[nl.Move, Mark] = {},
) -> Markup:
    """A sentence from the library's `describe_parts`, with names for seats and chips for tiles."""

    def html(part: str | int | nl.Place | nl.Tile) -> str:
        if isinstance(part, nl.Place):
            return move(game, part, marks.get(part))
        if isinstance(part, nl.Tile):
            return chip(part)
        return name(game, part) if isinstance(part, int) else part

    return Markup().join(map(html, parts))


def spoken_move(game: nl.Game, made: nl.Move) -> str:
    if isinstance(made, nl.Place):
        return f"{tile_name(game.deck[made.tile_id])} at {made.x},{made.y}"
    return move(game, made)


def name(game: nl.Game, seat: int) -> Markup:
    unbroken = game.metadata["names"][seat].replace(" ", "\N{NO-BREAK SPACE}")
    return Markup(f'<bdi class="seat{seat}">{escape(unbroken)}</bdi>')


def initial(name: str) -> str:
    """The text on a player's marker: "3" for Level 3, "P3" for Player 3, and "A" for Ada."""
    word, _, rest = name.partition(" ")
    number = rest.partition(" ")[0]
    if word == "Level" and number.isdecimal():
        return number[:2]
    return word[:1].upper() + (number if number.isdecimal() and len(number) == 1 else "")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def value(game: nl.Game, value: float) -> str:
    """A chance to win, or a score in solo. Only a proven result is shown as 0% or 100%."""
    if game.num_players == 1:
        return f"{abs(value):.0f}"
    return f"{value if value in (0, 1) else min(max(value, 0.01), 0.99):.0%}"


def value_after_loss(game: nl.Game, best: float, loss: float) -> str:
    """The value of a move that loses this much compared with the best one."""
    return value(game, round(best + loss if game.num_players == 1 else best - loss, 9))


def amount(game: nl.Game, amount: float) -> str:
    """The size of a loss or a gain. It is empty if that would round to zero."""
    if game.num_players == 1:
        return f"{abs(amount):.1f} points" if round(amount, 1) else ""
    return f"{abs(amount):.0%}" if round(abs(amount) * 100) else ""
