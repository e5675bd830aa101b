"""Finding the tiles among a spreadsheet's rows."""

import re
from collections.abc import Iterable

from nova_luna._formats.decks import columns, rows, tasks
from nova_luna._formats.decks.doubts import Doubts
from nova_luna._formats.decks.entries import Entry, Table
from nova_luna._formats.decks.headings import COMMENT, ID, Field, field_of
from nova_luna._formats.decks.rows import Header, Row
from nova_luna._formats.decks.values import clean
from nova_luna._values.checks import shown
from nova_luna._values.errors import FormatError
from nova_luna._values.limits import MAX_TILES


def read(text: str, doubts: Doubts) -> Table:
    header, body = rows.split(text, doubts)
    fields = rows.fields_of(header.row.cells)
    _check_header(header.row, fields)
    tiles = _tile_rows(header, fields, body, doubts)
    id = next((index for index, field in fields.items() if field == ID), None)
    entries = {
        row.number: Entry(
            unit="line",
            number=row.number,
            id=None if id is None else row.cells.get(id, ""),
            color=row.cells.get(header.color, ""),
            cost=row.cells.get(header.cost, ""),
            tasks=[],
        )
        for row in tiles
    }
    task_columns = columns.tasks_of(header.row, fields, tiles, doubts)
    for field, column in task_columns:
        for line, cell in column.items():
            entries[line].tasks.append((field, tasks.cell_of(cell)))
    return Table(list(entries.values()), len(task_columns) == 1)


def _check_header(header: Row, fields: dict[int, Field]) -> None:
    named: dict[str, str] = {}
    for index, field in fields.items():
        if field == COMMENT:
            continue
        name = field.kind if field.number is None else f"task{field.number}"
        if name in named:
            both = f"{shown(named[name])} and {shown(header.cells[index])}"
            raise FormatError(
                f"{header.place}: the columns {both} both give the {name}; rename one"
            )
        named[name] = header.cells[index]


def _tile_rows(
    header: Header, fields: dict[int, Field], body: Iterable[Row], doubts: Doubts
) -> list[Row]:
    """The rows that are meant as tiles, up to the first that is one too many."""
    plain: list[Row] = []
    hashed: list[Row] = []
    for row in body:
        _check_quotes(header, row, doubts)
        cells = {index: cell for index, cell in row.cells.items() if fields.get(index) != COMMENT}
        text = " ".join(cells.values())
        if _is_comment(header, fields, row):
            hashed.append(row)
        elif re.fullmatch(r"[-=_:+*|~.,;\s\u2013\u2014]*", text):
            continue  # Delimiters alone, or a line that is drawn across the table.
        elif _is_header(header, row):
            for index, cell in cells.items():
                if (field_of(cell) or clean(cell)) != _meaning(header, fields, index):
                    doubts.add("a repeated header differs from the first", row.place, cell)
        elif not any(index in fields and re.search(r"\w", cell) for index, cell in cells.items()):
            doubts.add("rows that hold no tile are not used", row.place, text)
        else:
            plain.append(row)
            if len(plain) > MAX_TILES:
                break
    if not plain:
        # Where every row starts with "#", that marks no comment.
        return [row for row in hashed if _may_be_tile(header, row)][: MAX_TILES + 1]
    for row in hashed:
        if 0 not in fields and header.fits(row.cells) and re.match(r"#\w", row.cells[0]):
            doubts.add("tiles that start with # are taken for comments", row.place, row.cells[0])
    return plain


def _is_comment(header: Header, fields: dict[int, Field], row: Row) -> bool:
    if not row.has_hash():
        return False
    # A formula that failed shows #REF! or #N/A. A column of the user's own may hold #1 or #ff0000.
    value = r"#(n/a|[\w/]+[!?])" if 0 in fields else r"#(n/a|[\w/]+[!?]|[0-9]+|[0-9a-f]{3,8})"
    return not (header.fits(row.cells) and re.fullmatch(value, clean(row.cells[0])))


def _may_be_tile(header: Header, row: Row) -> bool:
    has_cells = header.color in row.cells and header.cost in row.cells
    return header.fits(row.cells) or (has_cells and not clean(row.cells[0]).startswith("# "))


def _is_header(header: Header, row: Row) -> bool:
    return all(
        field_of(row.cells.get(index, "")) == field_of(header.row.cells[index])
        for index in (header.color, header.cost)
    )


def _meaning(header: Header, fields: dict[int, Field], index: int) -> Field | str:
    return fields.get(index) or clean(header.row.cells.get(index, ""))


def _check_quotes(header: Header, row: Row, doubts: Doubts) -> None:
    """A stray quote takes all the lines up to the next one into its cell."""
    if row.last > row.number:
        lines = (line for cell in row.cells.values() for line in cell.split("\n"))
        if line := next(filter(header.tile_in, lines), None):
            place = f"lines {row.number} to {row.last}"
            doubts.add("tiles inside a quoted cell are not used", place, line)
