"""One self-contained HTML page that steps through a game."""

import json
import re
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import NamedTuple

from nova_luna._engine.protocol import Engine
from nova_luna._render.scene import Scene, scene_of
from nova_luna._render.table import headline, table_svg
from nova_luna._render.widths import fitted
from nova_luna._values.deck import Deck
from nova_luna._values.moves import Place
from nova_luna._values.reports import Event

#: The maximum width of a name in a caption, in ems.
_NAME_WIDTH = 30
#: An element without child elements, a closing tag, or an opening tag.
_TOKEN = re.compile(r"(<[^>]*/>|<[^>]*>[^<]+</[^>]*>)|(</[^>]*>)|(<[^>]*>)")

#: A piece of markup, or the indexes of the parts that make it up.
_Part = str | tuple[int, ...]


class Notes(NamedTuple):
    """What a page shows besides the game. A step is the number of moves made."""

    #: Text to add to the caption of a step.
    remarks: Mapping[int, str] = {}
    #: A legal placement to preview at a step.
    previews: Mapping[int, Place] = {}
    #: Extra HTML. Its script may call `show(step)` on its parent, and listen for "step" events.
    aside: str = ""


_NO_NOTES = Notes()


def replay_html(
    title: str,
    engine: Engine,
    deck: Deck,
    names: Sequence[str] | None,
    notes: Notes = _NO_NOTES,
) -> str:
    template = Template(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    parts: dict[_Part, int] = {}
    frames = []
    for step in range(len(engine.history()), -1, -1):
        previews = {notes.previews[step]: ""} if step in notes.previews else {}
        scene = scene_of(engine, deck, names, previews)
        wide, narrow = (_store(table_svg(scene, narrow), parts) for narrow in (False, True))
        row = engine.last_event()
        caption = _caption(scene, Event._of(row, deck) if row else None)
        caption = escape(f"{caption} {notes.remarks.get(step, '')}".rstrip())
        frames.append(f'<template data-wide="{wide}" data-narrow="{narrow}">{caption}</template>')
        engine = engine.unresigned()
        engine.undo()
    return template.substitute(
        title=escape(title),
        frames="\n".join(reversed(frames)),
        aside=notes.aside,
        last=len(frames) - 1,
        # All text in the parts is escaped, so none can end the script.
        parts=json.dumps(list(parts), separators=(",", ":")),
    )


def _caption(scene: Scene, event: Event | None) -> str:
    names = scene.names and [fitted(name, _NAME_WIDTH) for name in scene.names]
    words = event.describe(names=names) if event else "The start of the game."
    return f"{words} {scene.reason}. {headline(scene, _NAME_WIDTH)}." if scene.reason else words


def _store(picture: str, parts: dict[_Part, int]) -> int:
    """Add a picture to the parts, and return its index.

    A move changes little of the picture, so storing each element only once keeps the page small.
    """
    groups: list[list[int]] = [[]]
    # Single quotes are shorter in JSON, because they need no escaping.
    for leaf, closing, opening in _TOKEN.findall(picture.replace('"', "'")):
        if opening:
            groups.append([])
        token = leaf or closing or opening
        # The long <svg> tag changes often, but most of its attributes do not, so split it up.
        pieces = re.split("(?<=')(?= )", token) if token.startswith("<svg") else [token]
        groups[-1] += [parts.setdefault(piece, len(parts)) for piece in pieces]
        if closing:
            group = tuple(groups.pop())
            groups[-1].append(parts.setdefault(group, len(parts)))
    return groups[0][0]
