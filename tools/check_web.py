"""Use the board in headless Chromium: play, review, analyze, and follow a real table."""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

import nova_luna as nl
from browser import PHONE, WIDE, Browser, chromium
from installation import Installation

ADA = "Ada <b>&{0}"


class Board:
    """The command's process, and its folder of games."""

    def __init__(self, command: list[str], folder: Path) -> None:
        self.command, self.folder, self.port = command, folder, 0

    @contextmanager
    def running(self) -> Iterator[None]:
        """It ends as in a crash, and starts again on the same port."""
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
        """The one that the browser shows."""
        return nl.Game.load(self.folder / f"{browser.driver.current_url.split('/')[4]}.json")


def place(browser: Browser, game: nl.Game, move: nl.Move, finger: bool, shot: str = "") -> None:
    if not isinstance(move, nl.Place):
        browser.point_at(f'#offer [data-move="{move}"]', finger, click=True)
        return
    tile, cell = f'[data-tile="{move.tile_id}"]', f'[data-cell="{move.x},{move.y}"]'
    browser.point_at(f"#offer {tile}" if finger else f"#table {tile}", finger, click=True)
    browser.point_at(cell, finger)
    browser.expect("a ghost", lambda: browser.count(".ghost"))
    browser.expect("its tasks", lambda: browser.count(".completes") == len(game.preview(move)))
    if shot:
        browser.shoot(shot)
    browser.point_at(cell, finger, click=True)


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


def sees_change(browser: Browser, selector: str) -> None:
    first = browser.expect(selector, lambda: browser.find(selector).text)
    browser.expect(f"{selector} to change", lambda: browser.find(selector).text != first)


def start(browser: Browser, board: Board, size: tuple[int, int], *seats: tuple[str, str]) -> None:
    browser.open(board.home, size)
    for row, (name, kind) in enumerate(seats):
        browser.find(f"#play [name=name{row}]").send_keys(name)
        Select(browser.find(f"#play [name=kind{row}]")).select_by_value(kind)
    Select(browser.find("#play [name=handicap0]")).select_by_value("2")
    browser.shoot(f"home-{size[0]}")
    browser.click("#play button")


def take_turn(browser: Browser, board: Board, finger: bool = False, shot: str = "") -> None:
    browser.expect("a turn", lambda: browser.count("[data-choices]"))
    game = board.game(browser)
    made, move = len(game.history), nl.bots.Greedy()(game)
    place(browser, game, move, finger, shot)
    browser.expect(f"the move {move}", lambda: browser.count("#log li") > made)
    browser.expect("it saved", lambda: board.game(browser).history[made] == move)


def play_against_a_bot(browser: Browser, board: Board) -> None:
    with board.running():
        start(browser, board, WIDE, (ADA, "person"), ("Luna", "level-5"))
        browser.shows("h1", f"Your turn, {ADA}")
        take_turn(browser, board)
        browser.expect("the bot's move, marked", lambda: browser.count(".fresh"))
        browser.shows("h1", "Your turn")
        browser.press("t")
        sees_moves(browser, 0)
        browser.press("2", Keys.ENTER)
        browser.expect("a move by keys", lambda: browser.count("#log li"))
        browser.shows("h1", "Your turn")
        made = len(board.game(browser).history)
        browser.press("1", Keys.ARROW_DOWN, Keys.ARROW_RIGHT, Keys.ENTER)
        browser.expect("a move by arrows", lambda: browser.count("#log li") > made)
        browser.expect("it at 1,0", lambda: str(board.game(browser).history[made]).endswith("@1,0"))
    browser.shows("#notice", "The server does not answer.")
    with board.running():
        for _ in range(3):
            take_turn(browser, board, shot="play-wide")
        browser.shows("h1", "Your turn")
        browser.click("#hint")
        browser.expect("a hint on the cells", lambda: browser.count("[data-preview] text"))
        sees_no_labels(browser)
        browser.shoot("hint-wide")

        browser.open(browser.driver.current_url, PHONE)
        browser.expect("a phone's layout", lambda: browser.count(".own"))
        take_turn(browser, board, finger=True, shot="play-phone")
        browser.shows("h1", "Your turn")
        for part in "#offer", ".own":
            sees_whole(browser, part)
        browser.click("#resign")
        browser.driver.switch_to.alert.accept()
        browser.shows("h1", "Luna won")
        browser.click("#actions .main")
        browser.expect("a review", lambda: browser.count("#chart"))


def play_with_a_friend(browser: Browser, board: Board) -> None:
    start(browser, board, PHONE, ("Ada", "person"), ("Ben", "person"))
    browser.shows("h1", "The table is set")
    browser.shoot("links")
    ada, ben = browser.link("Play as Ada"), browser.link("Play as Ben")
    browser.open(ben, WIDE)
    browser.shows("h1", "Ada to move")
    bens = browser.driver.current_window_handle
    browser.driver.switch_to.new_window("window")
    browser.open(ada, WIDE)
    take_turn(browser, board)
    browser.expect("no help", lambda: not browser.count("#hint, #undo"))
    browser.driver.close()
    browser.driver.switch_to.window(bens)
    browser.shows("h1", "Your turn, Ben")
    browser.open(browser.link("Replay"), PHONE)
    browser.press(Keys.END)
    browser.shows(".caption", "Ada places")


def review_a_file(browser: Browser, board: Board) -> None:
    game = nl.Game(seed=7, discs=12)
    game.play_out(["greedy", "level-3"], seed=0)
    game.metadata["names"] = ["Ada", "Ben"]
    browser.open(board.home, WIDE)
    drop = """
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([arguments[0]], "game.json"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));"""
    browser.script(drop, "{")
    browser.shows("#notice", "JSON")
    browser.script(drop, game.to_json())
    browser.expect("progress", lambda: browser.find("#progress").get_property("value"))
    browser.shoot("reviewing")
    browser.expect("a review", lambda: browser.count("#chart"))
    url = browser.driver.current_url
    [file] = board.folder.glob(f"{url.split('/')[4]}.*.review")
    review = nl.Review.from_json(file.read_text())
    step = max(range(len(review.moves)), key=lambda step: review.moves[step].loss)
    worst, before = review.moves[step], nl.Game.from_position(game.positions()[step])
    for size in PHONE, WIDE:
        browser.open(url, size)
        if size == PHONE:
            browser.expect("a phone's layout", lambda: browser.count(".own"))
        browser.shoot(f"summary-{size[0]}")
        browser.click(f'.error .row[href$="step={step}"]')
        browser.shows("#verdict", f"{str(worst.label).capitalize()}: it loses")
        sees_no_labels(browser)
        browser.shoot(f"review-{size[0]}")
    browser.click("#verdict .main")
    browser.shows("h1", "Find a better move")
    place(browser, before, worst.move, finger=False)
    browser.shows("h1", "That is the move of the game")
    place(browser, before, worst.best, finger=False)
    browser.shows("h1", "That is the best move")
    browser.shoot("retry")
    browser.click("#answer")
    browser.shows("h1", f"Move {step + 1} ")
    browser.press(Keys.ARROW_LEFT)
    browser.shows("h1", f"Move {step} " if step else "Move 1 ")
    browser.click("#verdict a[href*=analysis]")
    browser.expect("an analysis", lambda: browser.count("#best1"))


def analyze_a_link(browser: Browser, board: Board) -> None:
    game = nl.Game(3, seed=7)
    for seed in range(22):
        game.play(nl.bots.Greedy()(game, random.Random(seed)))
    for size in PHONE, WIDE:
        browser.open(f"{board.home}positions/{game.position().to_code()}", size)
        sees_change(browser, "#advice:has(#best1)")
        browser.expect("them on their cells", lambda: "%" in browser.find("[data-preview]").text)
        browser.shoot(f"analysis-{size[0]}")
    place(browser, game, game.legal_moves()[0], finger=False)
    sees_moves(browser, 1)
    focus = "const best = document.querySelector('#best1'); best?.focus(); return !!best"
    browser.expect("the best move", lambda: browser.script(focus))
    browser.press(Keys.ENTER)
    sees_moves(browser, 2)
    browser.shoot("line")
    browser.click("#first")
    sees_moves(browser, 0)
    browser.click("#labels")
    browser.shows("#table", f"#{game.offer[0].id}")
    browser.click("#labels")
    browser.expect("no ids", lambda: "#" not in browser.find("#table").text)


def pick(browser: Browser, tiles: list[nl.Tile]) -> None:
    for tile in tiles:
        browser.point_at(f'[data-pick="{tile.id}"]', finger=True)
    browser.expect("a full wheel", lambda: browser.find("#done").is_enabled())
    browser.shoot("picker")
    browser.point_at("#done", finger=True)


def follow_a_table(browser: Browser, board: Board) -> None:
    real = nl.Game(seed=3)
    browser.open(board.home, PHONE)
    for row, name in enumerate(["Ada", "Ben"]):
        browser.find(f"#follow [name=name{row}]").send_keys(name)
    browser.click("#follow button")
    pick(browser, [tile for tile in real.wheel if tile])
    browser.shows("h1", "Ada to move")
    while not (real.last_event and real.last_event.drawn):
        move = nl.bots.Greedy()(real, random.Random(0))
        place(browser, real, move, finger=True)
        real.play(move)
        if real.events()[-1].drawn:
            pick(browser, [*real.events()[-1].drawn[:-1], real.unseen[0]])
        sees_moves(browser, len(real.history))

    # The last tile of that refill was a slip.
    browser.click("#undo")
    sees_moves(browser, len(real.history) - 1)
    place(browser, board.game(browser), move, finger=True)
    pick(browser, [real.unseen[0], real.events()[-1].drawn[-1]])
    sees_moves(browser, len(real.history))
    browser.expect("the real position", lambda: board.game(browser).position() == real.position())
    browser.shows("#score", f"{real.players[1].discs_left} left, time {real.players[1].time}")
    browser.click("#hint")
    browser.expect("advice", lambda: browser.count("#best3"))
    browser.shoot("table")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dist", type=Path, help="a folder whose wheel to install and check")
    parser.add_argument("--screenshots", type=Path, help="a folder to save some in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chromium(options.screenshots) as browser:
        command = [sys.executable, "-m", "nova_luna"]
        if options.dist:
            site, [wheel] = Installation(Path(scratch)), options.dist.resolve().glob("*-abi3-*.whl")
            site.install(f"{wheel}[web]")
            command = [str(site.bin / "nova-luna")]
        board = Board(command, Path(scratch, "games"))
        play_against_a_bot(browser, board)
        with board.running():
            for use in play_with_a_friend, review_a_file, analyze_a_link, follow_a_table:
                use(browser, board)
    print("Played, reviewed, analyzed and followed a table in the browser.")


if __name__ == "__main__":
    main()
