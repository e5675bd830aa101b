"""One self-contained HTML page that steps through a game."""

from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

from nova_luna._render.scene import Scene
from nova_luna._render.table import table_svg


def replay_html(title: str, frames: Sequence[tuple[str, Scene]]) -> str:
    """Each frame is a caption and a table."""
    template = Template(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    drawn = [
        f'<template data-caption="{escape(caption)}">{table_svg(scene)}</template>'
        for caption, scene in frames
    ]
    return template.substitute(title=escape(title), frames="\n".join(drawn), last=len(frames) - 1)
