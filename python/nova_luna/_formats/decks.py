"""Deck files in CSV and JSON. Only the headings, never other rows, decide how a row is read."""

import csv
import functools
import io
import json
import os
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import islice, zip_longest
from typing import Any, TypeAlias

from nova_luna._formats import document, files, positions
from nova_luna._values.checks import shown
from nova_luna._values.deck import Deck
from nova_luna._values.errors import FormatError
from nova_luna._values.limits import MAX_DOTS, MAX_TASKS, MAX_TILES
from nova_luna._values.tiles import COLOR_NAMES, Task, Tile, invalid_task

#: A tile's location, such as "line 3", its headings or keys, and the matching values.
Row: TypeAlias = tuple[str, list[str], list[Any]]

MAX_ROWS, MAX_COLUMNS, MAX_TITLES = 1000, 100, 199
#: Other code pages would only affect notes, and a wrongly guessed Asian one can hide a delimiter.
ENCODINGS = "utf_8 utf_16 utf_16_le utf_16_be utf_32 cp1252 cp1250 cp1251 latin_1".split()  # noqa: SIM905
TASK_COLUMNS = ("task1", "task2", "task3")
SYNONYMS = {
    **dict.fromkeys(["tileid", "tile", "number", "no", "nr", "#"], "id"),
    **dict.fromkeys(["colour", "tilecolor", "tilecolour"], "color"),
    **dict.fromkeys(["time", "timecost"], "cost"),
    **dict.fromkeys(["quantity", "qty"], "copies"),
}
COLORS = {word: color for color, name in enumerate(COLOR_NAMES) for word in (name, name[0])}
COLORS |= dict.fromkeys(["teal", "cyan", "c"], COLORS["turquoise"])
BLANKS = {"", "-", "\u2013", "\u2014", "[]", "{}", "n/a", "na", "nan", "none", "null"}
NOTES = ("note", "comment")
#: Words in a heading that suggest that the column gives the number of copies of each tile.
COUNT_WORDS = re.compile(
    r"\b(count|cnt|amount|amt|cop(y|ies)|quantit(y|ies)|qua?nt|qty|number|num|no of|nr of|many"
    r"|multipl\w+|freq\w*|dup(e|licate)?|repe(at|tition)|occur\w+|instance|times|total"
    r"|pieces|pcs|tiles|cards|in deck|per deck|anzahl)s?\b|^#\s|^[nx\u00d7]$"
)


def write(path: str | os.PathLike[str], deck: Deck) -> None:
    tiles = [positions.write_tile(tile) for tile in deck.values()]
    if os.fsdecode(path).lower().endswith(".json"):
        lines = ["[", ",\n".join(f"  {json.dumps(tile)}" for tile in tiles), "]"]
    else:
        lines = ["id,color,cost,task1,task2,task3"]
        for id, color, cost, tasks in map(dict.values, tiles):
            lines.append(f"{id},{color},{cost}," + ",".join([*tasks, "", "", ""][:MAX_TASKS]))
    files.write(path, "\n".join(lines) + "\n")


def read(path: str | os.PathLike[str]) -> list[Tile]:
    name = os.fsdecode(path)
    with open(name, "rb") as file, document.located(name):
        data = file.read(files.MAX_SIZE + 1)
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise FormatError("this is a workbook; save the sheet with the tiles as CSV")
        if len(data) > files.MAX_SIZE:
            raise FormatError("the file is over the limit of 1 MB; keep only the tiles")
        text = _decode(data)
        is_named_json = name.lower().endswith(".json") and "{" in text
        is_json = is_named_json or re.match(r'\s*(\{\s*["}]|\[\s*[][{"])', text)
        return _tiles(_json_rows(text) if is_json else _csv_rows(text))


def _decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # The library expects prose. By default it rejects a table as noise, or ranks valid UTF-8 low.
    matches = from_bytes(data, threshold=100, cp_isolation=ENCODINGS)
    return str(min(matches, key=lambda match: match.encoding != "utf_8" or b"\0" in data))


def _json_rows(text: str) -> Iterator[Row]:
    tiles = document.parse(text).value
    if isinstance(tiles, dict):
        # Any other list or object might also hold tiles, so it is not safe to ignore.
        keys = [k for k, v in tiles.items() if isinstance(v, list | dict) and v]
        keys = [key for key in keys if not _field(key).startswith(NOTES)]
        if others := [key for key in keys if _field(key) not in ("tiles", "deck")] or keys[1:]:
            key = shown(others[0])
            raise FormatError(f'unexpected key {key}; put all tiles in one list, under "tiles"')
        tiles = tiles[keys[0]] if keys else []
    if not isinstance(tiles, list) or len(tiles) > MAX_ROWS:
        raise FormatError(f"a deck must be a list of at most {MAX_TILES} tiles")
    for number, tile in enumerate(tiles, 1):
        if not isinstance(tile, dict):
            raise FormatError(f'tile {number}: write a tile like {{"color": "red", "cost": 5}}')
        yield f"tile {number}", list(tile), list(tile.values())


def _csv_rows(text: str) -> Iterator[Row]:
    tables = {delimiter: _table(text, delimiter) for delimiter in ",;\t|"}
    headers = [
        (line, delimiter)
        for delimiter, table in tables.items()
        for line, cells in islice(table.items(), MAX_TITLES + 1)
        if _is_header(cells)
    ]
    if not headers:
        first = shown(text.lstrip().partition("\n")[0].strip())
        raise FormatError(
            f"no header row found (the file starts with {first}); add the row "
            "id,color,cost,task1,task2,task3 above the tiles, with each heading in its own cell"
        )
    start, delimiter = min(headers)
    header = tables[delimiter][start]
    fields = [_field(heading) for heading in header[:MAX_COLUMNS]]
    color, cost = fields.index("color"), fields.index("cost")

    def is_tile(cells: list[str]) -> bool:
        has_both = len(cells) > max(color, cost)
        return has_both and _word(cells[color]) in COLORS and _word(cells[cost])[:1].isdigit()

    for count, (line, cells) in enumerate(tables[delimiter].items(), 1):
        whole = "".join(cells)
        if count > MAX_ROWS or any(cells[MAX_COLUMNS:]):
            limits = f"{MAX_ROWS} rows and {MAX_COLUMNS} columns"
            raise FormatError(f"line {line}: the limit is {limits}; keep only the tiles")
        if any(is_tile(inner.split(delimiter)) for inner in whole.split("\n")[1:]):
            raise FormatError(f"line {line}: an unclosed quote hides the tiles below; remove it")
        if _is_comment(cells, fields[0]) or re.fullmatch(r"[-=:\s\x1a]*", whole):
            continue
        if line < start and is_tile(cells):
            raise FormatError(f"line {line}: this tile is above the header row; move it below")
        if line > start and cells != header:
            yield f"line {line}", header[:MAX_COLUMNS], cells[:MAX_COLUMNS]


def _table(text: str, delimiter: str) -> dict[int, list[str]]:
    """Return the non-empty rows, keyed by the line number where each starts."""
    lines = io.StringIO(text.rstrip(), newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = islice(filter(any, reader), MAX_ROWS + 1)
        return {reader.line_num - "".join(cells).count("\n"): cells for cells in rows}
    except csv.Error:
        raise FormatError(f"line {reader.line_num}: the row is too long; shorten it") from None


def _is_header(cells: list[str]) -> bool:
    is_comment = cells[0].startswith("#") and cells[0].strip() != "#"
    return not is_comment and {"color", "cost"} <= set(map(_field, cells[:MAX_COLUMNS]))


def _is_comment(cells: list[str], first_field: str) -> bool:
    is_id = first_field == "id" and re.fullmatch(r"#\d+\s*", cells[0])
    is_failed_formula = re.fullmatch("#N/A|#[A-Z/0]+[!?]", cells[0])
    return cells[0].startswith("#") and not is_id and not is_failed_formula


def _tiles(rows: Iterable[Row]) -> list[Tile]:
    tiles: list[Tile] = []
    places: dict[int, str] = {}
    first: tuple[str, str] | None = None
    for place, headings, cells in rows:
        with document.located(place):
            values, tasks = _values(headings, cells)
            color, cost = _color(values.get("color")), _number("cost", values.get("cost"))
            copies = 1 if _is_blank(values.get("copies")) else _number("copies", values["copies"])
            id = _number("id", values["id"]) if "id" in values else None
            has_hash = "#" in _word(values.get("id"))
            style = "no id" if id is None else "an id with #" if has_hash else "an id"
            first = first or (style, place)
            if style != first[0]:
                raise FormatError(
                    f"this tile has {style}, but {first[1]} has {first[0]}; write all ids the "
                    "same way, and put a space after the # of a comment"
                )
            if id is not None and copies != 1:
                raise FormatError("copies cannot share an id; remove the ids, or list each copy")
            if len(tiles) + copies > MAX_TILES:
                raise FormatError(f"a deck can have at most {MAX_TILES} tiles; remove some")
            for _ in range(copies):
                tiles.append(Tile(len(tiles) + 1 if id is None else id, color, cost, tasks))
        if id is not None and places.setdefault(id, place) != place:
            both = f"{places[id].replace(' ', 's ')} and {place.split()[1]}"
            raise FormatError(f"{both} both have id {id}; give each tile its own id")
    if not tiles:
        raise FormatError("no tiles found; add at least one row that does not start with #")
    return tiles


def _values(headings: list[str], cells: list[Any]) -> tuple[dict[str, Any], list[Task]]:
    """Return a row's values by field, and its tasks. Reject any cell that is unsafe to ignore."""
    fields = [_field(heading) for heading in headings]
    numbered = [field for field in TASK_COLUMNS if field in fields]
    task_fields = ["tasks"] if "tasks" in fields else numbered or ["task"]
    has_all_tasks = "tasks" in fields or (len(numbered) == 3 if numbered else "task" in fields)
    values: dict[str, Any] = {}
    extra_tasks, last = [], ""
    for index, (heading, field, cell) in enumerate(zip_longest(headings, fields, cells)):
        last = field or last
        if field in ("id", "color", "cost", "copies", *task_fields) and field not in values:
            values[field] = cell
        elif _is_blank(cell) or (not field and index == 0):
            continue
        elif not field and last in ("task", "tasks"):
            extra_tasks.append(_task(cell))
        elif not field:
            raise FormatError(f"{shown(cell)} has no heading; name column {index + 1} or clear it")
        elif field in values and not field.startswith("task"):
            raise FormatError(
                f"{shown(heading)} is a second {field} column; remove it, or rename it to 'note'"
            )
        elif not field.startswith(NOTES) and _suggests_copies(heading):
            raise FormatError(
                f"{shown(heading)} looks like a count. If it is the number of copies of the tile, "
                "rename it to 'copies'; otherwise start its name with 'note'"
            )
        elif field.startswith("task") or not (
            has_all_tasks or field == "name" or field.startswith(NOTES)
        ):
            raise FormatError(
                f"{shown(heading)} might hold a task. A tile has at most three tasks, under either "
                "'tasks' or 'task1' to 'task3'; use those headings, or start this one with 'note'"
            )
    tasks = [task for field in task_fields for task in _tasks(field, values.get(field))]
    return values, tasks + extra_tasks


@functools.lru_cache
def _field(heading: str) -> str:
    """Normalize a heading. Parentheses are dropped, as in "Cost (1-7)", except in "Task (1)"."""
    name = re.sub(r"[\s_.:*-]", "", _word(heading[:100]))
    name = re.sub(r"^task[(#]*0?(\d)\)?$", r"task\1", name)
    name = name.partition("(")[0] or name
    # pandas calls a column without a heading "Unnamed: 3".
    return "" if re.fullmatch(r"unnamed\d+", name) else SYNONYMS.get(name, name)


@functools.lru_cache
def _suggests_copies(heading: str) -> bool:
    """Whether a heading looks like a count, and does not say that it counts parts of a tile."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=#)", " ", heading[:100])
    words = " ".join(re.findall(r"[a-z]+|[#\u00d7]", spaced.lower()))
    return bool(COUNT_WORDS.search(words)) and not re.search(r"\b(task|dot|disc)s?\b", words)


def _word(value: Any) -> str:
    text = "" if value is None else str(value)
    return text.replace("\u200b", "").replace("\ufeff", "").strip().lower()


def _is_blank(value: Any) -> bool:
    return _word(value) in BLANKS


def _number(name: str, value: Any) -> int:
    found = re.fullmatch(r"#?([0-9]{1,9}([.,][0-9]{0,20})?(e[-+]?0?[0-9])?)", _word(value))
    if not found or (number := Decimal(found[1].replace(",", "."))) % 1:
        raise FormatError(f"the {name} must be a whole number, not {shown(_word(value))}")
    if found[2] in (".000", ",000") and not found[3]:
        raise FormatError(f"the {name} {found[1]} might mean thousands; write it with digits only")
    return int(number)


def _color(value: Any) -> int:
    if _word(value) not in COLORS:
        problem = "the color is missing" if _is_blank(value) else f"unknown color {shown(value)}"
        raise FormatError(
            f"{problem}; the colors are turquoise, blue, red and yellow. "
            "If this row is not a tile, start it with #"
        )
    return COLORS[_word(value)]


def _tasks(field: str, value: Any) -> list[Task]:
    """Parse a cell's tasks. Single dots are separate tasks only in a list or between bars."""
    text, is_separated = re.sub(r" ?\+ ?", "+", _word(value)), field == "tasks"
    if field in TASK_COLUMNS or isinstance(value, dict):
        parts = [value]
    elif isinstance(value, list):
        parts = value
    elif text.startswith("[") and text.endswith("]"):
        parts = re.findall(r"""\[[^][]*\]|'[^']*'|"[^"]*"|[^,\s]+""", text[1:-1])
    elif re.search(r"[|/;\n]", text) and not _is_blank(text):
        parts, is_separated = re.split(r"[|/;\n]", text), True
    else:
        parts, is_separated = text.split("," if "," in text else None), False
    parts = list(islice((part for part in parts if not _is_blank(part)), MAX_TASKS + 2))
    are_dots = len(parts) > 1 and all(_word(part).strip("'\"") in COLORS for part in parts)
    # "BB+Y" could be one task with three dots, or two tasks.
    is_sum = field not in TASK_COLUMNS and re.search(r"\b[tcbry]{2,4}\+|\+[tcbry]{2,4}\b", text)
    if (are_dots or is_sum) and not is_separated:
        raise FormatError(
            f"{shown(value)} could be one task or several; write BY for one, or B | Y for two"
        )
    return [_task(part) for part in parts]


def _task(value: Any) -> Task:
    """Parse one task from letters, color names, a list of either, or a count for each color."""
    words = value
    if isinstance(value, dict) and all(n in range(MAX_DOTS + 1) for n in value.values()):
        words = [color for color, count in value.items() for _ in range(int(count))]
    words = re.findall(r"""[^][\s,+'"]+""", _word(words))
    dots = [dot for word in words for dot in ([word] if word in COLORS else word)]
    if not 1 <= len(dots) <= MAX_DOTS or not all(dot in COLORS for dot in dots):
        raise invalid_task(value)
    colors = [COLORS[dot] for dot in dots]
    return Task(*map(colors.count, range(len(COLOR_NAMES))))
