"""Use the board in a headless browser: learn, play, review, analyze and follow a real table."""

import argparse
import random
import re
import sys
import tempfile
from functools import partial
from operator import eq
from pathlib import Path

from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

import nova_luna as nl
from browser import LAPTOP, PHONE, SIDEWAYS, WIDE, ZOOMED, Browser, chromium, firefox
from installation import Installation
from web_player import (
    INSTRUMENTS,
    Board,
    double_click,
    fill_form,
    hears,
    place,
    play_until,
    sees_large_cells,
    sees_moves,
    sees_no_labels,
    sees_whole,
    start,
    take_turn,
)

ADA = "Ada <b>&{0}"
#: The moves that solve each chapter of the lesson.
SOLUTIONS = [
    "43@0,0 60@1,0",
    "18@0,1",
    "19@2,0",
    "17@0,1",
    "23@1,0 63@0,1",
    "refill 22@-1,0",
    "48@0,1",
]
#: From now on, each response takes 50 ms longer, and `lose` requests are never answered.
SLOW_NETWORK = """
    const fetchNow = fetch;
    window.lose = 0;
    window.fetch = async (url, options) => {
        const never = (_, fail) => options.signal.addEventListener("abort", fail);
        await new Promise(lose-- > 0 ? never : (resume) => setTimeout(resume, 50));
        return fetchNow(url, options);
    };"""
#: Sends a key that the driver cannot type, and returns whether the page let it through.
KEY = """
    const options = { bubbles: true, cancelable: true, ...arguments[0] };
    return document.activeElement.dispatchEvent(new KeyboardEvent("keydown", options));"""


def take_the_lesson(browser: Browser, board: Board) -> None:
    browser.open(board.home, LAPTOP)
    browser.click("#learn")
    for number, line in enumerate(SOLUTIONS, 1):
        browser.expect("the next chapter", lambda: browser.count("[data-choices]"))
        browser.expect("no glide between chapters", lambda: not browser.script("return moved"))
        browser.open(browser.driver.current_url, [SIDEWAYS, LAPTOP, PHONE][number % 3])
        sees_large_cells(browser, 32)
        for part in "#panel section", "#status", "#wheel", "#actions":
            sees_whole(browser, part)
        browser.shoot(f"lesson{number}")
        if number == 2:
            place(browser, nl.Place(55, 0, 1))
            browser.shows("h1", "Not quite")
            browser.click("#again")
            browser.shows("h1", "Give it one")
        for move in line.split():
            place_and_wait(browser, nl.parse_move(move))
        browser.shows("h1", "Well done")
        browser.shoot(f"lesson{number}-solved")
        browser.script("moved.length = 0")
        browser.click("#go")
    browser.shows("#displays", "Level 1")


def place_and_wait(browser: Browser, move: nl.Move) -> None:
    before = browser.driver.current_url
    place(browser, move)
    browser.expect(f"the move {move}", lambda: browser.driver.current_url != before)


def use_the_form(browser: Browser, board: Board) -> None:
    def value(name: str) -> object:
        return browser.find(f"#play [name={name}]").get_property("value")

    fill_form(browser, board, WIDE, (ADA, "person"), ("", "level-1"))
    browser.find("[name=name2]").send_keys("Cleo")
    browser.expect("a name to fill its seat", lambda: value("kind2") == "person")
    browser.find("[name=first]").click()
    Select(browser.find("[name=handicap0]")).select_by_value("3")
    for row in 2, 1:
        Select(browser.find(f"[name=kind{row}]")).select_by_value("")
    # The name, the handicap and the shorter game no longer apply, so this starts a solo game.
    games = len(list(board.folder.iterdir()))
    double_click(browser, "#play button", lambda: browser.count("#board"))
    browser.shows("#status", "under 100")
    browser.expect("one new game", lambda: len(list(board.folder.iterdir())) == games + 1)
    browser.driver.back()
    browser.shows("#games", "Your turn")
    browser.expect("the last choices", lambda: (value("name0"), value("kind1")) == (ADA, ""))
    browser.click("#games a")
    browser.shows("h1", f"Your turn, {ADA}")


def play_against_a_bot(browser: Browser, board: Board) -> None:
    with board.running():
        start(browser, board, WIDE, (ADA, "person"), ("Luna", "level-5"))
        board.replace(browser, nl.Game(seed=7), WIDE)
        for selector, why in [
            ("[data-cell]", "First choose"),
            (".slot > div", "three outlined"),
            ("#wheel", "Empty places"),
            ("#special", "one or two tiles"),
            (".player.seat1", "belongs to Luna"),
        ]:
            browser.click(selector)
            browser.shows("#notice", why)
        browser.click("#help")
        browser.shows("dialog", "Chains")
        browser.shoot("rules")
        browser.press(Keys.ESCAPE)

        take_turn(browser, board)
        browser.shows("h1", "Your turn")
        hears(browser, "Luna places")
        browser.press("T")
        sees_moves(browser, 0)
        browser.script(KEY, {"key": "é", "code": "Digit2"})
        hears(browser, "Offer 2")
        browser.press(Keys.ENTER)
        browser.expect("a move by keys", lambda: browser.count("#log li"))
        browser.shows("h1", "Your turn")
        browser.expect("the focus on the offer", lambda: browser.count("#offer1:focus"))
        held = {"key": "Enter", "repeat": True}
        browser.expect("a held Enter to be ignored", lambda: not browser.script(KEY, held))
        tile = browser.find(".seat1 .origin .tile")
        browser.expect(
            "an owner and a cell", lambda: re.match(r"Luna: .* at ", tile.accessible_name)
        )
        made = len(board.game(browser).history)
        browser.press("1", Keys.ARROW_DOWN, Keys.ARROW_RIGHT, Keys.ENTER)
        browser.expect("a move by arrows", lambda: browser.count("#log li") > made)
        browser.expect("it at 1,0", lambda: str(board.game(browser).history[made]).endswith("@1,0"))
        browser.shows("h1", "Your turn")
        double_click(browser, "#undo", lambda: browser.count("#log li") == made)
    browser.shows("#notice", "not answering")
    with board.running():
        take_turn(browser, board, shot="play-wide")
        browser.shows("h1", "Your turn")
        browser.click("#hint")
        hears(browser, "Best move")
        browser.expect("one best move", lambda: browser.count("#table .best:not(.row *)") == 1)
        sees_no_labels(browser)
        browser.shoot("hint-wide")
        browser.click("#resign")
        browser.driver.switch_to.alert.accept()
        browser.shows("h1", "Luna won")


def play_late_on_each_screen(browser: Browser, board: Board) -> None:
    """The first seat's display is 5 tiles wide and 6 high, and the last move refilled the wheel."""
    start(browser, board, WIDE, ("Ada", "person"), *[("", "level-1")] * 3)
    for size, pixels in (LAPTOP, 55), (PHONE, 36), (SIDEWAYS, 32), (ZOOMED, 28):
        board.replace(
            browser, play_until(nl.Game(4, seed=120, discs=30), 55, *["greedy"] * 4), size
        )
        sees_large_cells(browser, pixels)
        for part in ("#status", "#wheel", "#displays") if size != ZOOMED else ():
            sees_whole(browser, part)
        places = [browser.find(part).rect for part in ("#wheel", ".player.seat3")]
        take_turn(browser, board, shot=f"play-{size[0]}")
        browser.shows("h1", "Your turn")
        now = [browser.find(part).rect for part in ("#wheel", ".player.seat3")]
        browser.expect(f"nothing to jump from {places} to {now}", partial(eq, places, now))


def learn_from_mistakes_and_play_again(browser: Browser, board: Board) -> None:
    start(browser, board, LAPTOP, ("Ada", "person"), ("", "level-3"))
    # A seeded opening makes sure that there are mistakes to find.
    board.replace(browser, play_until(nl.Game(seed=7, discs=8), 12, "random", "level-3"), LAPTOP)
    while take_turn(browser, board):
        pass
    browser.shows("#result", "Level 3")
    browser.shoot("result")
    browser.click("#learn")
    browser.shows("h1", "Find a better move 1 of")
    review, count = board.review(browser), browser.count(".dots a")
    made = review.moves[int(browser.find("main").get_dom_attribute("data-scene"))]
    browser.shoot("mistake")
    place(browser, made.move)
    browser.shows("h1", "That's the move from the game")
    place(browser, made.best)
    browser.shows("h1", "That's the best move")
    hears(browser, f"{made.best.x},{made.best.y} (best)" if isinstance(made.best, nl.Place) else "")
    browser.shoot("mistake-solved")
    browser.press(Keys.ARROW_RIGHT)
    browser.shows("h1", "The better line 1 of")
    browser.click("#played-1")
    browser.shows("h1", "After the move played 1 of")

    browser.open(browser.driver.current_url, PHONE)
    for number in range(2, count + 1):
        browser.find("#go").send_keys(Keys.ENTER)
        browser.shows("h1", f"Find a better move {number} of {count}")
        sees_whole(browser, "#answer")
        browser.find("#answer").send_keys(Keys.ENTER)
        browser.shows("h1", "The best move was")
        sees_whole(browser, "#displays")
        browser.shoot("mistake-phone")
    browser.click("#go")
    browser.shows("h1", "That was the last one")
    browser.expect("the way back", lambda: "token=" in browser.link("Back to the game"))
    browser.click("#rematch")
    browser.shows("h1", "Your turn, Ada")
    browser.expect("swapped seats", lambda: board.game(browser).metadata["names"][1] == "Ada")
    browser.open(board.home, LAPTOP)
    browser.shows("#games", " won")
    browser.shoot("home")


def share_a_screen(browser: Browser, board: Board) -> None:
    names = ["Ada", "Ben", "Cleo", "Dev"]
    start(browser, board, LAPTOP, *[(name, "person") for name in names])
    box = browser.find(".player.seat3").rect
    browser.expect("the whole width", lambda: box["x"] + box["width"] > LAPTOP[0] - 40)
    for name in names:
        browser.shows("h1", f"Your turn, {name}")
        take_turn(browser, board)
    pieces = {"moon", "marker0", f"tile{board.game(browser).players[0].display[0, 0].id}"}
    browser.expect("pieces to glide", lambda: pieces <= set(browser.script("return moved")))
    browser.expect("the display to stay put", lambda: browser.find(".player.seat3").rect == box)


def play_without_cookies_or_motion(browser: Browser, board: Board) -> None:
    start(browser, board, LAPTOP, ("Ada", "person"))
    is_blocked = "try { localStorage.length; return false } catch { return true }"
    browser.expect("blocked storage", lambda: browser.script(is_blocked))
    take_turn(browser, board)
    browser.expect("nothing to glide", lambda: not browser.script("return moved"))
    browser.driver.back()
    browser.shows("#games", "Your turn")


def play_with_a_friend(browser: Browser, board: Board) -> None:
    fill_form(browser, board, PHONE, ("Ada", "person"), ("Ben", "person"))
    browser.find("[value=own]").click()
    browser.shoot("home-phone")
    browser.click("#play button")
    browser.shows("main", "only on this computer")
    browser.click("[data-copy]")
    browser.shows("#notice", "Link copied")
    browser.shoot("links")
    ada, ben = browser.link("Play as Ada"), browser.link("Play as Ben")
    browser.open(board.home, PHONE)
    browser.expect("the links in the list", lambda: browser.link("Links"))
    browser.open(ben, WIDE)
    browser.click("#offer1")
    browser.shows("#notice", "Wait for Ada")
    browser.script(f"{SLOW_NETWORK} lose = 1")
    browser.expect("a lost poll", lambda: browser.script("return lose < 1"))
    bens = browser.driver.current_window_handle
    browser.driver.switch_to.new_window("window")
    browser.open(ada, WIDE)
    take_turn(browser, board)
    browser.expect("no help", lambda: not browser.count("#hint, #undo"))
    browser.click("#resign")
    browser.driver.switch_to.alert.accept()
    browser.click("#rematch")
    browser.shows("h1", "Ben to move")
    browser.driver.close()
    browser.driver.switch_to.window(bens)
    browser.shows("#rematch", "Join the rematch")
    browser.expect("the old notice to go", lambda: not browser.find("#notice").text)
    browser.click("#rematch")
    browser.shows("h1", "Your turn, Ben")
    take_turn(browser, board)
    browser.open(browser.link("Replay"), PHONE)
    browser.press(Keys.END)
    browser.shows(".caption", "Ben places")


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
    browser.shows("#notice", "not a saved game")
    browser.script(drop, game.to_json())
    browser.expect("a review", lambda: browser.count("#chart"))
    url, review = browser.driver.current_url, board.review(browser)
    step = max(range(len(review.moves)), key=lambda step: review.moves[step].loss)
    for size in PHONE, SIDEWAYS, WIDE:
        browser.open(url, size)
        browser.click(f"#error{step}")
        browser.shows("#verdict", str(review.moves[step].label).capitalize())
        sees_no_labels(browser)
        browser.shoot(f"review-{size[0]}")
    browser.script(SLOW_NETWORK)
    browser.press(Keys.HOME, *[Keys.ARROW_RIGHT] * 20)
    browser.shows("h1", "Move 21 ")
    browser.click("#verdict a[href*=analysis]")
    browser.expect("an analysis", lambda: browser.count("#best1"))


def analyze_a_link(browser: Browser, board: Board) -> None:
    game = nl.Game(3, seed=7)
    for seed in range(22):
        game.play(nl.bots.Greedy()(game, random.Random(seed)))
    for size in PHONE, WIDE:
        browser.open(f"{board.home}positions/{game.position().to_code()}", size)
        browser.shows("#marks .tag", "%")
        browser.shoot(f"analysis-{size[0]}")
    place(browser, game.legal_moves()[0])
    sees_moves(browser, 1)
    focus = "const best = document.querySelector('#best1'); best?.focus(); return !!best"
    browser.expect("the best move", lambda: browser.script(focus))
    browser.press(Keys.ENTER)
    sees_moves(browser, 2)
    browser.click("#first")
    sees_moves(browser, 0)
    browser.click("#labels")
    browser.shows("#wheel", f"#{game.offer[0].id}")
    browser.click("#labels")
    browser.expect("no ids", lambda: "#" not in browser.find("#wheel").text)


def pick(browser: Browser, tiles: list[nl.Tile]) -> None:
    for tile in tiles:
        browser.click(f'[data-pick="{tile.id}"]')
    browser.click("[data-pick][aria-pressed=false]")
    browser.shows("#notice", "Every slot is full")
    browser.shoot("picker")
    browser.click("#done")


def follow_a_table(browser: Browser, board: Board) -> None:
    real = nl.Game(seed=3)
    browser.open(board.home, PHONE)
    browser.find("summary").click()
    for row, name in enumerate(["Ada", "Ben"]):
        browser.find(f"#follow [name=name{row}]").send_keys(name)
    browser.click("#follow button")
    browser.click("#done")
    browser.shows("#notice", "picked 0 of 11")
    pick(browser, [tile for tile in real.wheel if tile])
    browser.shows("h1", "Ada to move")
    while not (real.last_event and real.last_event.drawn):
        move = nl.bots.Greedy()(real, random.Random(0))
        place(browser, move, len(real.preview(move)))
        real.play(move)
        if real.events()[-1].drawn:
            pick(browser, [*real.events()[-1].drawn[:-1], real.unseen[0]])
        sees_moves(browser, len(real.history))

    # The last tile picked for that refill was wrong, so correct it.
    browser.click("#undo")
    sees_moves(browser, len(real.history) - 1)
    place(browser, move)
    pick(browser, [real.unseen[0], real.events()[-1].drawn[-1]])
    sees_moves(browser, len(real.history))
    browser.expect("the real position", lambda: board.game(browser).position() == real.position())
    browser.click(".player.seat1")
    browser.shows(".player.seat1.main", f"left, time {real.players[1].time}")
    browser.click(".player.seat0")
    browser.click("#hint")
    hears(browser, "Best move")
    browser.shoot("table")
    # The first tap on a row shows its move, and the second plays it, however soon it follows.
    browser.click("#best1")
    browser.click("#best1")
    sees_moves(browser, len(real.history) + 1)


SCENARIOS = [
    use_the_form,
    take_the_lesson,
    play_late_on_each_screen,
    learn_from_mistakes_and_play_again,
    share_a_screen,
    play_with_a_friend,
    review_a_file,
    analyze_a_link,
    follow_a_table,
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dist", type=Path, help="install and check the wheel in this folder")
    parser.add_argument("--screenshots", type=Path, help="save screenshots in this folder")
    parser.add_argument("--firefox", action="store_true", help="use Firefox instead of Chromium")
    options = parser.parse_args()
    launch = firefox if options.firefox else chromium
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "nova_luna"]
        if options.dist:
            site, [wheel] = Installation(Path(scratch)), options.dist.resolve().glob("*-abi3-*.whl")
            site.install(f"{wheel}[web]")
            command = [str(site.bin / "nova-luna")]
        board = Board(command, Path(scratch, "games"))
        with launch(options.screenshots) as browser:
            browser.run_on_every_page(INSTRUMENTS)
            play_against_a_bot(browser, board)
            with board.running():
                for scenario in SCENARIOS:
                    scenario(browser, board)
        with board.running(), launch(options.screenshots, restricted=True) as browser:
            browser.run_on_every_page(INSTRUMENTS)
            play_without_cookies_or_motion(browser, board)
    print("Learned, played, reviewed, analyzed and followed a real table in the browser.")


if __name__ == "__main__":
    main()
