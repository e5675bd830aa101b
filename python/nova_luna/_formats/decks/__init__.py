"""Deck files, in CSV and JSON, as people and other programs really save them."""

import os
import re

from nova_luna._formats import document, files
from nova_luna._formats.decks import entries, from_csv, from_json
from nova_luna._tiles import MAX_TASKS, Tile


def read(path: str | os.PathLike[str]) -> list[Tile]:
    with document.blame(os.fspath(path)):
        text = files.read(path)
        # A title such as "[draft]" starts no JSON, and a misnamed CSV file has no braces.
        is_named_json = os.fsdecode(path).lower().endswith(".json") and "{" in text
        is_json = is_named_json or re.match(r'\s*(\{\s*["}]|\[\s*[][{"])', text)
        return entries.tiles_of(from_json.read(text) if is_json else from_csv.read(text))


def write(path: str | os.PathLike[str], tiles: list[Tile]) -> None:
    lines = ["id,color,cost,task1,task2,task3"]
    for tile in tiles:
        tasks = [*map(str, tile.tasks), *[""] * (MAX_TASKS - len(tile.tasks))]
        lines.append(",".join([str(tile.id), tile.color.name.lower(), str(tile.cost), *tasks]))
    files.write(path, "\n".join(lines) + "\n")
