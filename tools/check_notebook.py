"""Run a notebook of pictures and replays, and use nbconvert's export of it in headless Chromium."""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import nbconvert
import nbformat
from selenium.webdriver import Keys

import nova_luna as nl
from browser import PHONE, WIDE, Browser, chromium

CELLS = [
    """from IPython.display import HTML
import nova_luna as nl
game, other = nl.Game(seed=7, discs=6), nl.Game(4, seed=1)
game.play_out("greedy", seed=0)
other.play_out("greedy", seed=0)
game.metadata["names"] = ["Ada", "Ben"]
review = nl.review(game, search=nl.bots.Search(iterations=100), seed=0)""",
    "other",
    "game.position()",
    "game.players[0]",
    "nl.STANDARD_DECK",
    "nl.Display({(x, 0): nl.STANDARD_DECK[x + 1] for x in range(30)})",
    "nl.arrange(game.offer)",
    "review",
    "nl.simulate(1000, seed=0)",
    "nl.match(['random', 'greedy'], 10, seed=0)",
    "HTML(game.to_html())",
    "HTML(other.to_html())",
    "HTML(review.to_html())",
]
PICTURES, TABLES = 7, 2

#: The computed styles of the notebook's own elements, which our output must not change.
LOOK = """
    return ["body", "h1", ".jp-RenderedMarkdown p", ".jp-RenderedMarkdown a"].map((selector) => {
        const style = getComputedStyle(document.querySelector(selector));
        return [style.background, style.color, style.colorScheme, style.font, style.margin];
    });"""
#: For each picture and replay, whether it fits its cell and keeps its aspect ratio.
FITS = """
    const outputs = [...document.querySelectorAll(".jp-OutputArea-output")];
    return outputs.flatMap((output) => {
        const shown = output.querySelector(".nova-luna-replay, img");
        if (!shown) return [];
        const { right, width, height } = shown.getBoundingClientRect();
        const warped = Math.abs((width * shown.naturalHeight) / shown.naturalWidth - height) > 2;
        const edge = output.closest(".jp-Cell").getBoundingClientRect().right;
        return width > 100 && right <= edge && output.scrollWidth <= output.clientWidth && !warped;
    });"""


def notebook(cells: list[str]) -> Any:
    make = nbformat.v4
    heading = make.new_markdown_cell("# A study\n\nWith [a link](#here).")
    return make.new_notebook(cells=[heading, *map(make.new_code_cell, cells)])


def export(cells: list[str], path: Path) -> str:
    # The export would fetch these scripts from the network.
    exporter = nbconvert.HTMLExporter(mathjax_url="data:,", require_js_url="data:,")
    if cells:
        exporter.register_preprocessor(nbconvert.preprocessors.ExecutePreprocessor(), enabled=True)
    path.write_text(exporter.from_notebook_node(notebook(cells))[0], encoding="utf-8")
    return path.as_uri()


def use(browser: Browser, look: object) -> None:
    def counts() -> list[str]:
        script = "return [...document.querySelectorAll('.count')].map((each) => each.textContent)"
        return [text.split()[0] for text in browser.script(script)]

    browser.expect("three replays", lambda: counts() == ["0", "0", "0"])
    browser.script(
        "document.querySelectorAll('.nova-luna-replay').forEach((r, n) => r.id = 'r' + n)"
    )
    browser.click("#r0 [data-key=ArrowRight]")
    browser.click("#r1 [data-key=ArrowRight]")
    browser.press(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT)
    browser.shoot("notebook-replay")
    browser.click('#r2 .moves [data-step="4"]')
    browser.expect("each at its own step", lambda: counts() == ["1", "3", "4"])
    browser.shows("#r0 .caption", "Ada places")
    browser.shows("#r2 article:not([hidden])", "Move 5")
    browser.shoot("notebook-review")
    browser.expect("pictures that fit", lambda: browser.script(FITS) == [True] * (PICTURES + 3))
    browser.expect("tables", lambda: browser.count(".jp-OutputArea-output:has(table)") == TABLES)
    browser.expect("the notebook's own look", lambda: browser.script(LOOK) == look)


def use_alone(browser: Browser, path: Path) -> None:
    """Open a review's page, which includes a replay, as a standalone file."""
    game = nl.Game(seed=7, discs=6)
    game.play_out("greedy", seed=0)
    review = nl.review(game, search=nl.bots.Search(iterations=100), seed=0)
    path.write_text(review.to_html(), encoding="utf-8")
    for size in WIDE, PHONE:
        browser.open(path.as_uri(), size)
        browser.press(Keys.END)
        browser.shows("main", f"Player {game.winner} won")
        browser.click("[data-part=plot]")
        browser.shows(".count", f"{round(0.15 * len(game.history))} /")
        browser.shoot(f"page-{size[0]}")
    browser.expect("one column", lambda: browser.find("main svg").rect["height"] > PHONE[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--screenshots", type=Path, help="save screenshots in this folder")
    screenshots = parser.parse_args().screenshots
    with tempfile.TemporaryDirectory() as folder, chromium(screenshots) as browser:
        empty, full = (
            export([], Path(folder, "empty.html")),
            export(CELLS, Path(folder, "full.html")),
        )
        for size in (700, 900), (1200, 900):
            browser.open(empty, size)
            look = browser.script(LOOK)
            browser.open(full, size)
            use(browser, look)
        use_alone(browser, Path(folder, "review.html"))
    print("Stepped through two replays and a review in one notebook.")


if __name__ == "__main__":
    main()
