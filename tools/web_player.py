"""Runs the board, and plays on it in a browser as a person would."""

import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import nova_luna as nl
from browser import Browser

#: Shortens the pause before a bot's move, and keeps a notice up until a slow machine has seen it.
#: It also records the URL of each POST in `posted`, and each piece that is animated in `moved`.
INSTRUMENTS = """
    const [{ setTimeout, fetch }, { animate }] = [window, Element.prototype];
    Object.assign(window, { posted: [], moved: [] });
    window.setTimeout = (call, delay, ...more) =>
        setTimeout(call, delay > 3000 ? 100 * delay : delay / 4, ...more);
    window.fetch = (url, options) => {
        if (options.method === "POST") posted.push(url);
        return fetch(url, options);
    };
    Element.prototype.animate = function (...options) {
        moved.push(this.dataset.piece);
        return animate.apply(this, options);
    };"""


class Board:
    """The board's process, and its folder of games."""

    def __init__(self, command: list[str], folder: Path) -> None:
        self.command, self.folder, self.port = command, folder, 0

    @contextmanager
    def running(self) -> Iterator[None]:
        """The process is killed at the end, as in a crash. The next one uses the same port."""
        line = [*self.command, "web", f"--port={self.port}", f"--games={self.folder}"]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
            try:
                found = process.stdout and re.search(r"127.0.0.1:(\d+)", process.stdout.readline())
                if not found:
                    sys.exit("the board did not start")
                self.port, self.home = int(found[1]), f"http://{found[0]}/"
                yield
            finally:
                process.kill()

    def game(self, browser: Browser) -> nl.Game:
        """The game that the browser is showing."""
        return nl.Game.load(self.folder / f"{_id(browser)}.json")

    def replace(self, browser: Browser, game: nl.Game, size: tuple[int, int]) -> None:
        """Swap the game on the screen for a prepared one with the same players."""
        game.metadata = self.game(browser).metadata
        game.save(self.folder / f"{_id(browser)}.json")
        browser.open(browser.driver.current_url, size)

    def review(self, browser: Browser) -> nl.Review:
        [file] = self.folder.glob(f"{_id(browser)}.*.review")
        return nl.Review.from_json(file.read_text(encoding="utf-8"))


def _id(browser: Browser) -> str:
    return browser.driver.current_url.split("/")[4]


def fill_form(
    browser: Browser, board: Board, size: tuple[int, int], *seats: tuple[str, str]
) -> None:
    """Enter a name and a kind for each seat. This is much faster than typing them."""
    enter = """
        for (const [name, value] of Object.entries(arguments[0])) {
            const field = document.querySelector("#play").elements[name];
            field.value = value;
            field.dispatchEvent(new Event("input", { bubbles: true }));
        }"""
    browser.open(board.home, size)
    for row, (name, kind) in enumerate([*seats, *[("", "")] * (4 - len(seats))]):
        browser.script(enter, {f"name{row}": name, f"kind{row}": kind})


def start(browser: Browser, board: Board, size: tuple[int, int], *seats: tuple[str, str]) -> None:
    fill_form(browser, board, size, *seats)
    browser.click("#play button")
    browser.shows("h1", "Your turn")


def play_until(game: nl.Game, moves: int, *bots: str) -> nl.Game:
    """Let seeded bots make at least this many moves, until it is the first seat's turn."""
    rng = random.Random(0)
    while len(game.history) < moves or game.current_player != 0:
        game.play(nl.bots.get(bots[game.current_player])(game, rng))
    return game


def place(browser: Browser, move: nl.Move, tasks: int | None = None, shot: str = "") -> None:
    """Make a move. `tasks` is how many its preview must show."""
    if not isinstance(move, nl.Place):
        browser.click(f'#special[data-move="{move}"]')
        return
    cell = f'[data-cell="{move.x},{move.y}"]'
    browser.click(f'[data-offer="{move.tile_id}"]')
    browser.hover(cell)
    browser.expect("a preview", lambda: browser.count(".ghost"))
    browser.expect("its tasks", lambda: tasks in (None, browser.count(".ring")))
    if shot:
        browser.shoot(shot)
    browser.click(cell)


def double_click(browser: Browser, selector: str, has_worked: Callable[[], object]) -> None:
    """Check that only the first click counts, whether the next page arrives early or late.

    The clicks are scripted, because on a busy machine two real ones may be too far apart.
    """
    click = """
        for (const detail of arguments[1]) {
            const event = new MouseEvent("click", { detail, bubbles: true, cancelable: true });
            document.querySelector(arguments[0])?.dispatchEvent(event);
        }"""
    browser.script("posted.length = 0;" + click, selector, [1, 2])
    browser.expect(f"a click on {selector} to work", has_worked)
    browser.script(click, selector, [2])
    browser.expect("one request", lambda: browser.script("return posted.length") == 1)


def take_turn(browser: Browser, board: Board, bot: str = "greedy", shot: str = "") -> bool:
    """Wait for a person's turn, and play this bot's move. Returns False if the game is over."""
    browser.expect("a turn", lambda: browser.count("[data-choices], #result"))
    game = board.game(browser)
    if game.is_over:
        return False
    made, move = len(game.history), nl.bots.get(bot)(game, random.Random(0))
    assert not isinstance(move, str)
    place(browser, move, len(game.preview(move)), shot)
    browser.expect(f"the move {move}", lambda: browser.count("#log li") > made)
    browser.expect("it to be saved", lambda: board.game(browser).history[made] == move)
    return True


def sees_moves(browser: Browser, number: int) -> None:
    browser.expect(f"{number} moves in the log", lambda: browser.count("#log li") == number)


def sees_no_labels(browser: Browser) -> None:
    visible_text = """
        const main = document.querySelector("main").cloneNode(true);
        main.querySelectorAll(".unseen").forEach((each) => each.remove());
        return main.textContent;"""
    text = browser.script(visible_text)
    browser.expect("no ids or coordinates", lambda: not re.search(r"[#@]\d|\d,-?\d|ile \d", text))


def sees_whole(browser: Browser, selector: str) -> None:
    script = """
        const { top, bottom } = document.querySelector(arguments[0]).getBoundingClientRect();
        return top >= 0 && bottom <= innerHeight;"""
    browser.expect(f"all of {selector}", lambda: browser.script(script, selector))


def sees_large_cells(browser: Browser, pixels: int) -> None:
    browser.expect(f"cells of {pixels} px", lambda: browser.find(".cell").rect["width"] >= pixels)


def hears(browser: Browser, words: str) -> None:
    announced = "return document.querySelector('#announcer').textContent"
    browser.expect(f"{words!r} to be announced", lambda: words in browser.script(announced))
