"""Draws the manual's pictures with the library and reruns the study at the start of a build."""

import random
import subprocess
import sys
from pathlib import Path

from sphinx.application import Sphinx

import nova_luna as nl

DOCS = Path(__file__).parent.parent
OUT = DOCS / "_generated"


def mid_game() -> nl.Game:
    game, rng = nl.Game(seed=7), random.Random(1)
    for _ in range(26):
        game.play(nl.bots.Greedy()(game, rng))
    return game


def display(*tiles: tuple[int, int, int]) -> nl.Display:
    return nl.Display({(x, y): nl.STANDARD_DECK[id] for id, x, y in tiles})


def generate(app: Sphinx) -> None:
    eight = [nl.STANDARD_DECK[id] for id in (1, 2, 3, 8, 17, 18, 35, 52)]
    pictures: dict[str, nl.Game | nl.Display | nl.Tile] = {
        "start": nl.Game(seed=7),
        "table": mid_game(),
        "tile": nl.STANDARD_DECK[15],
        "chain": display((63, 0, 0), (18, 1, 0), (19, 2, 0)),
        "twice": display((11, 0, 0), (18, 1, 0), (19, 1, 1), (20, 0, 1)),
        "itself": display((36, 0, 0), (35, 1, 0), (38, 2, 0), (40, 3, 0)),
        "shared": display((17, 0, 0), (18, 1, 0), (35, 0, 1), (52, -1, 0)),
        "arranged": nl.arrange(eight, seed=0).display,
        "whole-deck": nl.arrange(nl.STANDARD_DECK, seconds=60, seed=0).display,
    }
    OUT.mkdir(exist_ok=True)
    for name, thing in pictures.items():
        (OUT / f"{name}.svg").write_text(thing.to_svg(), encoding="utf-8")
    for color in nl.Color:
        tiles = [tile for tile in nl.STANDARD_DECK.values() if tile.color == color]
        figures = "".join(
            f"<figure>{t.to_svg()}<figcaption>{t}</figcaption></figure>" for t in tiles
        )
        gallery = f'<div class="gallery">{figures}</div>'
        (OUT / f"{color.name.lower()}.html").write_text(gallery, encoding="utf-8")
    subprocess.run(
        [sys.executable, DOCS.parent / "examples" / "study.py", "--out", OUT], check=True
    )


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("builder-inited", generate)
    return {"parallel_read_safe": True}
