"""Which of a spreadsheet's columns hold tasks, and what becomes of those that mean nothing."""

from collections import defaultdict
from typing import TypeAlias

from nova_luna._formats.decks import headings, tasks
from nova_luna._formats.decks.doubts import Doubts
from nova_luna._formats.decks.headings import TASK_KINDS, Field
from nova_luna._formats.decks.rows import Row
from nova_luna._formats.decks.values import clean, is_blank
from nova_luna._values.checks import shown
from nova_luna._values.errors import FormatError
from nova_luna._values.limits import MAX_TASKS

#: The cells that have text, by line.
Column: TypeAlias = dict[int, str]


def tasks_of(
    header: Row, fields: dict[int, Field], tiles: list[Row], doubts: Doubts
) -> list[tuple[Field, Column]]:
    """The columns of tasks. The cells of columns without a field end in an error or in `doubts`."""
    columns: dict[int, Column] = defaultdict(dict)
    for row in tiles:
        for index, cell in row.cells.items():
            columns[index][row.number] = cell
    named = {index: field for index, field in fields.items() if field.kind in TASK_KINDS}
    if [field.kind for field in named.values()] == ["tasks"]:
        named = dict.fromkeys(named, Field("tasks"))  # The number of "Tasks (3)" is a remark.
    found = [(field, columns[index]) for index, field in named.items()]
    has_room = len(named) < MAX_TASKS and Field("tasks") not in named.values()
    merged = _under_merged_heading(header, named)
    for index in sorted(columns.keys() - fields.keys()):
        column, heading = columns[index], header.cells.get(index, "")
        name = f"the column {shown(heading)}" if heading else f"the unnamed column {index + 1}"
        spilled = {}
        if index in merged:
            spilled = _spilled(column, columns.get(index - 1, {}))
        elif has_room:
            _refuse_tasks(name, column)
        elif headings.is_missing(heading) and _has_long_task(column):
            spilled = _tasks_in(column)
        if spilled:
            found.append((Field("task", headings.MAX_NUMBER + 1 + index), spilled))
        is_certain = index in merged and _has_long_task(spilled)
        for line, cell in column.items():
            if line not in spilled:
                doubts.add(f"{name} is not used", f"line {line}", cell)
            elif not is_certain:
                doubts.add(f"{name} is read as tasks", f"line {line}", cell)
    return found


def _under_merged_heading(header: Row, named: dict[int, Field]) -> list[int]:
    """The columns without a heading that follow "Tasks", as a heading merged over them leaves."""
    indexes = []
    for start in (index for index, field in named.items() if field.number is None):
        for index in range(start + 1, start + 1 + MAX_TASKS):
            if not headings.is_missing(header.cells.get(index, "")):
                break
            indexes.append(index)
    return indexes


def _spilled(column: Column, before: Column) -> Column:
    """The tasks in a column without a heading. A `y` may be a yellow dot, or a tick."""
    found = _tasks_in(column)
    if any(clean(cell) != "y" for cell in found.values()):
        return found
    is_like_tasks = all(
        is_blank(cell) or (line in found and before.get(line, "").isupper() == cell.isupper())
        for line, cell in column.items()
    )
    return found if is_like_tasks and found.keys() <= before.keys() else {}


def _tasks_in(column: Column) -> Column:
    return {line: cell for line, cell in column.items() if tasks.dots(cell)}


def _has_long_task(column: Column) -> bool:
    """A single dot proves little: `Y` is also yes, and `T` true."""
    return any(len(tasks.dots(cell)) > 1 for cell in column.values())


def _refuse_tasks(name: str, column: Column) -> None:
    cells = {line: cell for line, cell in column.items() if not is_blank(cell)}
    if _has_long_task(cells) and _tasks_in(cells) == cells:
        line, cell = next(iter(cells.items()))
        raise FormatError(
            f"line {line}: {shown(cell)} looks like a task, but {name} is none of "
            "task1, task2 and task3"
        )
