"""Text layout in terminal columns, where color codes have no width and some characters have two."""

import itertools
from collections.abc import Iterable, Sequence

import wcwidth

_GAP = 4

width = wcwidth.width


def clip(text: str, columns: int) -> str:
    """Shorten the text to fit, ending it with three dots if anything was cut."""
    start = text[: 4 * columns]  # Combining accents have no width, so limit their number too.
    if start == text and width(text) <= columns:
        return text
    return wcwidth.clip(start, 0, columns - 3).rstrip() + "..."


def flow(items: Iterable[str], columns: int, between: str = " ", label: str = "") -> list[str]:
    """Put as many whole items on each line as fit. Later lines are indented to match the label."""
    lines: list[str] = []
    for item in items:
        if lines and width(lines[-1] + between + item) <= columns:
            lines[-1] += between + item
        else:
            lines.append((" " * len(label) if lines else label) + item)
    return lines


def wrap(text: str, columns: int, label: str = "") -> list[str]:
    return flow(text.split(), columns, label=label)


def hang(text: str, columns: int) -> list[str]:
    """Wrap the text, and indent every line after the first."""
    first, *rest = wrap(text, columns - 2)
    return [first, *(f"  {line}" for line in rest)]


def beside(blocks: Sequence[Sequence[str]]) -> list[str]:
    """Put blocks of lines side by side."""
    widths = [max(map(width, block)) + _GAP for block in blocks]
    rows = itertools.zip_longest(*blocks, fillvalue="")
    return ["".join(map(wcwidth.ljust, row, widths)).rstrip() for row in rows]
