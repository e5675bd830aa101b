"""Tasks, as cells spell them. Whether `BB Y` is one task or two depends on the column."""

import re
from typing import NamedTuple, TypeAlias

from nova_luna._formats.decks.values import COLORS, LONGEST, clean, is_blank
from nova_luna._values.checks import shown
from nova_luna._values.errors import FormatError
from nova_luna._values.limits import MAX_DOTS
from nova_luna._values.tiles import COLOR_NAMES, Task

#: A cell's text, or the items of a list. An item in brackets was a list itself.
Cell: TypeAlias = str | list[str]

_BARS = "[|/;]"
_ITEM = re.compile(r"""[\[(][^][()]*[\])]|'[^']*'|"[^"]*"|[^,\s]+""")


class Reading(NamedTuple):
    #: The text of each task.
    parts: list[str]
    #: Whether the cell may as well mean other tasks.
    is_doubtful: bool


def cell_of(text: str) -> Cell:
    """The items of a list as Python, numpy or JSON writes it. A blank has no items."""
    if is_blank(text):
        return []
    found = re.fullmatch(r"\[(.*)\]|\((.*)\)", text.strip(), re.DOTALL)
    if not found or len(text) > LONGEST:
        return text
    inside = found[1] or found[2] or ""
    if not re.search("""['"[(]""", inside):
        return [] if is_blank(inside) else inside
    return [item.strip("'\"") for item in _ITEM.findall(inside)]


def dots(text: str) -> list[int]:
    """The colors of a task's dots, from letters or names. There are none if it is no task."""
    found = [dot for word in _words(text) for dot in ([word] if word in COLORS else word)]
    is_task = len(found) <= MAX_DOTS and all(dot in COLORS for dot in found)
    return [COLORS[dot] for dot in found] if is_task else []


def task_of(text: str) -> Task:
    if not (colors := dots(text)):
        raise FormatError(f"{shown(text.strip())} is no task: write 1 to 4 of T, B, R and Y")
    return Task(*map(colors.count, range(len(COLOR_NAMES))))


def must_be_several(cell: Cell) -> bool:
    """Whether nobody would write one task like this: `BB | Y`, `["BB", "Y"]` or `TTR BB`."""
    if isinstance(cell, list):
        return _are_groups(_filled(cell))
    is_too_long = _are_groups(_words(cell)) and not dots(cell)
    return is_too_long or _are_groups(_parts(cell, "[|;\n]| / "))


def has_groups(cell: Cell) -> bool:
    """Whether a cell has several parts that are not just single dots, as `BB Y` has."""
    return must_be_several(cell) or (isinstance(cell, str) and _are_groups(_words(cell)))


def may_be_several(cell: Cell) -> bool:
    """Whether a cell is more than a plain run of dots, as `BB Y` and `B/Y` are."""
    if isinstance(cell, list):
        return must_be_several(cell) or any(map(may_be_several, _filled(cell)))
    return has_groups(cell) or len(_parts(cell, f"{_BARS}|\n")) > 1


def as_one(cell: Cell, is_alone: bool) -> Reading:
    """A cell of a column for one task. `is_alone` says that no other column has tasks."""
    parts = _filled(cell) if isinstance(cell, list) else _parts(cell, f"{_BARS}|\n")
    text = " ".join(parts) if isinstance(cell, list) else cell
    return Reading(_filled([text]), _are_groups(parts) or (is_alone and may_be_several(cell)))


def as_several(cell: Cell) -> Reading:
    """A cell of a column for all of a tile's tasks."""
    if isinstance(cell, list):
        parts = _filled(cell)
        return Reading(parts, len(parts) == 1 and may_be_several(parts[0]))
    if bars := set(re.findall(_BARS, clean(cell))):
        parts = _parts(clean(cell), _BARS)
        is_nested = len(bars) > 1 and not _are_groups(parts)
        return Reading(parts, is_nested or any(map(may_be_several, _parts(cell, _BARS))))
    joined = "+".join(part.strip() for part in cell.split("+"))
    groups = [clean(group).split() for group in _parts(joined, "[,\n]")]
    words = [word for group in groups for word in group]
    is_nested = 1 < len(groups) < len(words)
    if len(words) <= 1 or _are_groups(words):
        parts = _filled(words)
        is_dashed = len(parts) > 1 and not _are_groups(parts)
        return Reading(parts, is_nested or is_dashed or any(map(may_be_several, parts)))
    if is_nested or "\n" in cell.strip():
        return Reading([" ".join(group) for group in groups], False)
    raise FormatError(f"{shown(cell.strip())} may be one task or several; part tasks with |")


def _words(text: str) -> list[str]:
    plain = clean(text)
    if re.fullmatch(r"\[.*\]|\(.*\)", plain):
        plain = re.sub("['\"]", " ", plain[1:-1])
    return [word for word in re.split("[ ,;+/|-]+", plain) if word]


def _filled(parts: list[str]) -> list[str]:
    return [part for part in parts if not is_blank(part) and part not in ("[]", "()")]


def _parts(text: str, separator: str) -> list[str]:
    return _filled(re.split(separator, text))


def _are_groups(parts: list[str]) -> bool:
    """Whether there are several parts, and they are not single dots."""
    return len(parts) > 1 and not all(clean(part) in COLORS for part in parts)
