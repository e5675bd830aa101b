"""Lines for a terminal, measured in its columns: colors take none, and some characters two."""

import itertools
from collections.abc import Iterable, Sequence

import wcwidth

_GAP = 4

width = wcwidth.width


def clip(text: str, columns: int) -> str:
    """The text, or as much of its start as fits with three dots."""
    start = text[: 4 * columns]  # Accents take no column, and could pile up without end.
    if start == text and width(text) <= columns:
        return text
    return wcwidth.clip(start, 0, columns - 3).rstrip() + "..."


def flow(items: Iterable[str], columns: int, between: str = " ", label: str = "") -> list[str]:
    """As many whole items to a line as fit. Later lines are indented as far as the label."""
    lines: list[str] = []
    for item in items:
        if lines and width(lines[-1] + between + item) <= columns:
            lines[-1] += between + item
        else:
            lines.append((" " * len(label) if lines else label) + item)
    return lines


def wrap(text: str, columns: int, label: str = "") -> list[str]:
    return flow(text.split(), columns, label=label)


def beside(blocks: Sequence[Sequence[str]]) -> list[str]:
    """Blocks of lines, from left to right."""
    widths = [max(map(width, block)) + _GAP for block in blocks]
    rows = itertools.zip_longest(*blocks, fillvalue="")
    return ["".join(map(wcwidth.ljust, row, widths)).rstrip() for row in rows]
