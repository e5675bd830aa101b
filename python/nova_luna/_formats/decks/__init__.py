"""Deck files, in CSV and JSON, as people and other programs really save them.

Every cell with text, titles and comments aside, is used, or is named in an error or a doubt.
"""

import contextlib
import os
import re
from collections.abc import Iterable

from nova_luna._formats import document, files
from nova_luna._formats.decks import entries, from_csv, from_json
from nova_luna._formats.decks.doubts import Doubts
from nova_luna._values.errors import FormatError
from nova_luna._values.limits import MAX_TASKS
from nova_luna._values.tiles import COLOR_NAMES, Tile

#: How the files start that people mistake for CSV.
_OTHER_FORMATS = {
    rb"PK\x03\x04": "a workbook (.xlsx, .ods, .numbers) or another zip file",
    rb"\xd0\xcf\x11\xe0": "an .xls workbook or another Office file",
    rb"%PDF-": "a PDF file",
    rb"\{\\rtf": "rich text (.rtf)",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": "XML or HTML",
    rb"\x1f\x8b": "compressed with gzip",
    rb"PAR1\x15": "a Parquet file",
    rb"SQLite format 3\x00": "an SQLite database",
}


def read(path: str | os.PathLike[str]) -> tuple[list[Tile], str | None]:
    """The tiles, and a warning about the cells that were not used or may mean something else."""
    name, doubts = os.fsdecode(path), Doubts()
    with document.located(name):
        _refuse_other_formats(path)
        tiles = _tiles(files.read(path), name, doubts)
    message = doubts.message()
    return tiles, f"{name}: {message}" if message else None


def _tiles(text: str, name: str, doubts: Doubts) -> list[Tile]:
    # A title such as "[draft]" starts no JSON, and a misnamed CSV file has no braces.
    is_named_json = name.lower().endswith(".json") and "{" in text
    is_json = is_named_json or re.match(r'\s*(\{\s*["}]|\[\s*[][{"])', text)
    return entries.tiles_of((from_json if is_json else from_csv).read(text, doubts), doubts)


def _refuse_other_formats(path: str | os.PathLike[str]) -> None:
    head = b""
    # A pipe cannot be read twice. A file that does not open is left to `files.read`, which retries.
    if os.path.isfile(path):
        with contextlib.suppress(OSError), open(path, "rb") as file:
            head = file.read(100)
    for start, format in _OTHER_FORMATS.items():
        if re.match(start, head):
            raise FormatError(f"this is {format}; save the tiles as CSV")


def write(path: str | os.PathLike[str], tiles: Iterable[Tile]) -> None:
    lines = ["id,color,cost,task1,task2,task3"]
    for tile in tiles:
        tasks = [*map(str, tile.tasks), *[""] * (MAX_TASKS - len(tile.tasks))]
        lines.append(",".join([str(tile.id), COLOR_NAMES[tile.color], str(tile.cost), *tasks]))
    files.write(path, "\n".join(lines) + "\n")
