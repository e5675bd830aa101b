"""Splitting a spreadsheet's text into its header and its rows."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from nova_luna._formats.decks.doubts import Doubts
from nova_luna._formats.decks.headings import COLOR, COST, Field, field_of
from nova_luna._formats.decks.values import COLORS, clean
from nova_luna._values.checks import shown
from nova_luna._values.errors import FormatError

DELIMITERS = ",;\t|"
#: The header starts among this many lines with text, spans at most this many lines, and names the
#: color and the cost among this many headings.
HEADER_SEARCH, HEADER_LINES, HEADINGS_SEARCH = 200, 20, 2500
#: No decoded text has a lone surrogate.
_END = "\ud800"


class Row(NamedTuple):
    #: Those of its first and its last line, from 1.
    number: int
    last: int
    #: The cells that have text, by column.
    cells: dict[int, str]

    @property
    def place(self) -> str:
        return f"line {self.number}"

    def has_hash(self) -> bool:
        return clean(self.cells.get(0, "")).startswith("#")

    def only_cell(self) -> str | None:
        return self.cells.get(0) if len(self.cells) == 1 else None


@dataclass(frozen=True)
class Header:
    row: Row
    delimiter: str
    #: The delimiter inside the one cell, where a spreadsheet has put each line in its first column.
    inner: str | None
    color: int
    cost: int

    def fits(self, cells: dict[int, str]) -> bool:
        """Whether there is a color and a number where a tile has them."""
        has_color = clean(cells.get(self.color, "")) in COLORS
        return has_color and re.search("[0-9]", cells.get(self.cost, "")) is not None

    def tile_in(self, line: str) -> dict[int, str] | None:
        """The cells of a tile that this text is, with any delimiter."""
        if not re.search("[0-9]", line):
            return None
        splits = (_cells(line, delimiter) for delimiter in DELIMITERS if delimiter in line)
        return next(filter(self.fits, splits), None)

    def unpacked(self, row: Row) -> Row:
        """The row, split again if all of it stands in its first cell."""
        if (line := row.only_cell()) is None:
            return row
        cells = _cells(line, self.inner) if self.inner else self.tile_in(line)
        return row if cells is None else row._replace(cells=cells)


def split(text: str, doubts: Doubts) -> tuple[Header, Iterator[Row]]:
    lines = io.StringIO(text, newline=None).readlines()
    header = _find_header(lines)
    for number, line in enumerate(lines[: header.row.number - 1], 1):
        if not line.startswith("#") and header.tile_in(line):
            doubts.add("tiles above the header are not used", f"line {number}", line.strip())
    start = header.row.last
    return header, map(header.unpacked, _rows(lines[start:], start, header.delimiter))


def _rows(lines: Iterable[str], before: int, delimiter: str) -> Iterator[Row]:
    """The rows that have text. `before` is the number of the lines before these."""
    # A quote that is never closed would swallow the later tiles in silence, and so this mark too.
    reader = csv.reader(chain(lines, [_END]), delimiter=delimiter, skipinitialspace=True)
    number = before + 1
    try:
        for row in reader:
            if row == [_END]:
                return
            if row and row[-1].endswith(_END):
                raise FormatError(f"line {number}: a quote is opened and never closed")
            if cells := {index: cell for index, cell in enumerate(row) if cell and clean(cell)}:
                yield Row(number, before + reader.line_num, cells)
            number = before + reader.line_num + 1
    except csv.Error as error:
        raise FormatError(f"line {number}: {error}") from None


def _first_row(lines: list[str], before: int, delimiter: str) -> Row:
    """The row that these lines start with. It has no cells if they do not parse."""
    nothing = Row(before + 1, before + 1, {})
    try:
        return next(_rows(lines, before, delimiter), nothing)
    except FormatError:
        return nothing


def _cells(line: str, delimiter: str) -> dict[int, str]:
    return _first_row([line], 0, delimiter).cells or {0: line}


def _find_header(lines: list[str]) -> Header:
    """The row that names a color and a cost. Of several above the tiles, the others are titles."""
    found: Header | None = None
    with_text = (index for index, line in enumerate(lines) if re.search(r"\w", line))
    for index in islice(with_text, HEADER_SEARCH):
        if found and index < found.row.last:
            continue
        window = lines[index : index + HEADER_LINES]
        if header := _header_at(window, index):
            if found is None or _replaces(header, found):
                found = header
        elif found:
            row = found.unpacked(_first_row(window, index, found.delimiter))
            if len(row.cells) != 1 and not row.has_hash():
                break
    if found is None:
        first = next((line.strip() for line in lines if line.strip()), "")
        start = f"starts with {shown(first)}" if first else "is empty"
        raise FormatError(
            "no line is a header with the columns color and cost, such as "
            f"id,color,cost,task1,task2,task3; the file {start}"
        )
    return found


def _replaces(later: Header, earlier: Header) -> bool:
    if later.row.has_hash() and clean(later.row.cells[0]) != "#":
        # It is a comment, unless the earlier one is.
        return earlier.row.has_hash() and 0 not in fields_of(earlier.row.cells)
    return later.row.cells != earlier.row.cells


def _header_at(lines: list[str], before: int) -> Header | None:
    rows = {delimiter: _first_row(lines, before, delimiter) for delimiter in DELIMITERS}
    for delimiter, row in rows.items():
        if header := _as_header(row, delimiter, None):
            return header
    # With the wrong delimiter, a spreadsheet puts each line in one cell. Its own delimiter is the
    # one that leaves nothing else in that cell.
    for delimiter, row in sorted(rows.items(), key=lambda pair: len(pair[1].only_cell() or "")):
        if line := row.only_cell():
            for inner in filter(line.__contains__, DELIMITERS):
                if header := _as_header(row._replace(cells=_cells(line, inner)), delimiter, inner):
                    return header
    return None


def _as_header(row: Row, delimiter: str, inner: str | None) -> Header | None:
    first = row.cells.get(0, "")
    if "\n" in first and first.endswith('"'):
        return None  # A title has opened a quote, and the header's first one has closed it.
    # Shorter texts name no color and no cost.
    likely = ((index, cell) for index, cell in row.cells.items() if len(cell) >= len("cost"))
    fields = fields_of(dict(islice(likely, HEADINGS_SEARCH)))
    columns = {field: index for index, field in fields.items()}
    if COLOR in columns and COST in columns:
        return Header(row, delimiter, inner, columns[COLOR], columns[COST])
    return None


def fields_of(headings: dict[int, str]) -> dict[int, Field]:
    """What the columns hold, as far as their headings tell."""
    fields = {index: field for index, text in headings.items() if (field := field_of(text))}
    # numpy starts a header with "#". But "# tasks" beside columns of tasks is their number.
    if 0 not in fields and (first := field_of(headings.get(0, "").lstrip(" #"))):
        kinds = {field.kind[:4] for field in fields.values()}
        if first.number is not None or first.kind[:4] not in kinds:
            return {0: first} | fields
    return fields
