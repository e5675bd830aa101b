"""Runs the board, and plays on it in a browser as a person would."""

import random
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from selenium.webdriver.support.select import Select

import nova_luna as nl
from browser import Browser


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

    def review(self, browser: Browser) -> nl.Review:
        [file] = self.folder.glob(f"{_id(browser)}.*.review")
        return nl.Review.from_json(file.read_text(encoding="utf-8"))


def _id(browser: Browser) -> str:
    return browser.driver.current_url.split("/")[4]


def fill_form(
    browser: Browser,
    board: Board,
    size: tuple[int, int],
    *seats: tuple[str, str],
    handicap: int = 0,
) -> None:
    browser.open(board.home, size)
    for row, (name, kind) in enumerate([*seats, *[("", "")] * (4 - len(seats))]):
        browser.find(f"#play [name=name{row}]").clear()
        browser.find(f"#play [name=name{row}]").send_keys(name)
        Select(browser.find(f"#play [name=kind{row}]")).select_by_value(kind)
        Select(browser.find(f"#play [name=handicap{row}]")).select_by_value(str(handicap))


def place(browser: Browser, move: nl.Move, tasks: int | None = None, shot: str = "") -> None:
    """Make a move, with a finger on a phone. `tasks` is how many its preview must show."""
    finger = browser.is_phone
    if not isinstance(move, nl.Place):
        browser.point_at(f'#special[data-move="{move}"]', finger, clicks=1)
        return
    cell = f'[data-cell="{move.x},{move.y}"]'
    browser.point_at(f'[data-offer="{move.tile_id}"]', finger, clicks=1)
    browser.point_at(cell, finger)
    browser.expect("a preview", lambda: browser.count(".ghost"))
    browser.expect("its tasks", lambda: tasks in (None, browser.count(".ring")))
    if shot:
        browser.shoot(shot)
    browser.point_at(cell, finger, clicks=1)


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
    text = browser.script("return document.querySelector('main').textContent")
    browser.expect("no ids or coordinates", lambda: not re.search(r"[#@]\d|\d,-?\d|ile \d", text))


def sees_whole(browser: Browser, selector: str) -> None:
    script = """
        const { top, bottom } = document.querySelector(arguments[0]).getBoundingClientRect();
        return top >= 0 && bottom <= innerHeight;"""
    browser.expect(f"all of {selector}", lambda: browser.script(script, selector))


def hears(browser: Browser, words: str) -> None:
    announced = "return document.querySelector('#announcer').textContent"
    browser.expect(f"{words!r} to be announced", lambda: words in browser.script(announced))
