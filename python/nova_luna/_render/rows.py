"""Tables for a terminal or a notebook. The first row holds the headings."""

from collections.abc import Sequence
from html import escape


def as_text(rows: Sequence[Sequence[str]]) -> str:
    """The first column is left-aligned, and the others are right-aligned."""
    from wcwidth import ljust, width

    first, *others = (max(map(width, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([ljust(name, first), *map(str.rjust, cells, others)]).rstrip()
        for name, *cells in rows
    )


def as_html(rows: Sequence[Sequence[str]]) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    body = "".join(row(cells, "td") for cells in rows[1:])
    return f"<table><thead>{row(rows[0], 'th')}</thead><tbody>{body}</tbody></table>"
