"""Use the board in a headless browser: learn, play, review, analyze and follow a real table."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from selenium.webdriver import Keys

import nova_luna as nl
from browser import LAPTOP, PHONE, SIDEWAYS, WIDE, ZOOMED, Browser, chromium, firefox
from installation import Installation
from web_player import (
    Board,
    fill_form,
    hears,
    place,
    sees_moves,
    sees_no_labels,
    sees_whole,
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
RECORD_MOTION = """
    const { animate } = Element.prototype;
    window.moved = [];
    Element.prototype.animate = function (...options) {
        moved.push(this.dataset.piece);
        return animate.apply(this, options);
    };"""
KEY = (
    "document.body.dispatchEvent(new KeyboardEvent('keydown', { bubbles: true, ...arguments[0] }))"
)


def take_the_lesson(browser: Browser, board: Board) -> None:
    for size in LAPTOP, PHONE:
        browser.open(board.home, size)
        browser.click("#learn")
        for number, line in enumerate(SOLUTIONS, 1):
            browser.expect("the next chapter", lambda: browser.count("[data-choices]"))
            browser.expect("large cells", lambda: browser.find(".cell").rect["width"] >= 36)
            browser.shoot(f"lesson{number}-{size[0]}")
            if number == 2:
                place(browser, nl.Place(55, 0, 1))
                browser.shows("h1", "Not quite")
                browser.click("#again")
                browser.shows("h1", "Give it one")
            for move in line.split():
                place_and_wait(browser, nl.parse_move(move))
            browser.shows("h1", "Well done")
            browser.shoot(f"lesson{number}-solved-{size[0]}")
            browser.click("#go")
        browser.shows("#displays", "Level 1")


def place_and_wait(browser: Browser, move: nl.Move) -> None:
    before = browser.driver.current_url
    place(browser, move)
    browser.expect(f"the move {move}", lambda: browser.driver.current_url != before)


def play_against_a_bot(browser: Browser, board: Board) -> None:
    with board.running():
        fill_form(browser, board, WIDE, (ADA, "person"), ("Luna", "level-5"))
        browser.click("#play button", times=2)
        browser.shows("h1", f"Your turn, {ADA}")
        browser.expect("one game", lambda: len(list(board.folder.iterdir())) == 1)
        browser.driver.back()
        browser.shows("#games", "Your turn")
        browser.expect("the name", lambda: browser.find("#play input").get_property("value") == ADA)
        browser.click("#games a")

        for selector, why in ("[data-cell]", "First choose"), (".slot > div", "three numbered"):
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
        browser.press(Keys.ENTER)
        browser.expect("a move by keys", lambda: browser.count("#log li"))
        browser.shows("h1", "Your turn")
        browser.expect("the focus on the offer", lambda: browser.count("#offer1:focus"))
        made = len(board.game(browser).history)
        browser.press("1", Keys.ARROW_DOWN, Keys.ARROW_RIGHT, Keys.ENTER)
        browser.expect("a move by arrows", lambda: browser.count("#log li") > made)
        browser.expect("it at 1,0", lambda: str(board.game(browser).history[made]).endswith("@1,0"))
        browser.shows("h1", "Your turn")
        browser.click("#undo", times=2)
        sees_moves(browser, made)
    browser.shows("#notice", "not answering")
    with board.running():
        sees_moves(browser, made)
        for _ in range(4):
            take_turn(browser, board, shot="play-wide")
        browser.shows("h1", "Your turn")
        browser.click("#hint")
        hears(browser, "Best move")
        browser.expect("one best move", lambda: browser.count("#table .best:not(.row *)") == 1)
        sees_no_labels(browser)
        browser.shoot("hint-wide")

        for size in ZOOMED, SIDEWAYS, PHONE:
            browser.open(browser.driver.current_url, size)
            browser.expect("large cells", lambda: browser.find(".cell").rect["width"] >= 30)
            take_turn(browser, board, shot=f"play-{size[0]}")
            browser.shows("h1", "Your turn")
            for part in ("#wheel", "#displays") if browser.is_phone else ():
                sees_whole(browser, part)
        browser.click("#resign")
        browser.driver.switch_to.alert.accept()
        browser.shows("h1", "Luna won")
        browser.click("#review")
        browser.expect("a review", lambda: browser.count("#chart"))


def learn_from_mistakes_and_play_again(browser: Browser, board: Board) -> None:
    fill_form(browser, board, LAPTOP, ("Ada", "person"), ("", "level-3"), handicap=10)
    browser.click("#play button")
    while take_turn(browser, board, "random"):
        pass
    browser.shows("#result", "Level 3")
    browser.shoot("result")
    browser.click("#learn")
    browser.shows("h1", "Find a better move")
    review, count = board.review(browser), browser.count(".dots a")
    for number in range(1, count + 1):
        browser.shows("aside", f"Mistake {number} of {count}")
        step = int(browser.find("aside small").text.split()[1]) - 1
        browser.shoot("mistake")
        place(browser, review.moves[step].move)
        browser.shows("h1", "That's the move from the game")
        place(browser, review.moves[step].best)
        browser.shows("h1", "That's the best move")
        browser.shoot("mistake-solved")
        browser.press(Keys.ARROW_RIGHT)
        browser.shows("h1", "The better line 1 of")
        browser.click("#played-1")
        browser.shows("h1", "After the move played 1 of")
        browser.click("#go")
    browser.shows("h1", "That was the last one")
    browser.click("#rematch")
    browser.shows("h1", "Your turn, Ada")
    browser.expect("swapped seats", lambda: board.game(browser).metadata["names"][1] == "Ada")
    browser.open(board.home, LAPTOP)
    browser.shows("#games", " won")
    browser.shoot("home")


def share_a_screen(browser: Browser, board: Board) -> None:
    names = ["Ada", "Ben", "Cleo", "Dev"]
    fill_form(browser, board, LAPTOP, *[(name, "person") for name in names])
    browser.click("#play button")
    browser.shows("h1", "Your turn, Ada")
    browser.script(RECORD_MOTION)
    box = browser.find(".player.seat3").rect
    browser.expect("the whole width", lambda: box["x"] + box["width"] > LAPTOP[0] - 40)
    for name in names:
        browser.shows("h1", f"Your turn, {name}")
        take_turn(browser, board)
    pieces = {"moon", "marker0", f"tile{board.game(browser).players[0].display[0, 0].id}"}
    browser.expect("pieces to glide", lambda: pieces <= set(browser.script("return moved")))
    browser.expect("the display to stay put", lambda: browser.find(".player.seat3").rect == box)


def play_with_a_friend(browser: Browser, board: Board) -> None:
    fill_form(browser, board, PHONE, ("Ada", "person"), ("Ben", "person"))
    browser.find("[value=own]").click()
    browser.shoot("home-phone")
    browser.click("#play button")
    browser.shows("main", "only on this computer")
    browser.shoot("links")
    ada, ben = browser.link("Play as Ada"), browser.link("Play as Ben")
    browser.open(board.home, PHONE)
    browser.expect("the links in the list", lambda: browser.link("Links"))
    browser.open(ben, WIDE)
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
        browser.shows("#verdict", f"{str(review.moves[step].label).capitalize()}: it loses")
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
        browser.point_at(f'[data-pick="{tile.id}"]', finger=True)
    browser.expect("a full wheel", lambda: browser.find("#done").is_enabled())
    browser.shoot("picker")
    browser.point_at("#done", finger=True)


def follow_a_table(browser: Browser, board: Board) -> None:
    real = nl.Game(seed=3)
    browser.open(board.home, PHONE)
    browser.find("summary").click()
    for row, name in enumerate(["Ada", "Ben"]):
        browser.find(f"#follow [name=name{row}]").send_keys(name)
    browser.click("#follow button")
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
    browser.shows(".player.seat1", f"left, time {real.players[1].time}")
    browser.click("#hint")
    browser.expect("advice", lambda: browser.count("#best3"))
    browser.shoot("table")


USES = [
    take_the_lesson,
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
    with tempfile.TemporaryDirectory() as scratch, launch(options.screenshots) as browser:
        command = [sys.executable, "-m", "nova_luna"]
        if options.dist:
            site, [wheel] = Installation(Path(scratch)), options.dist.resolve().glob("*-abi3-*.whl")
            site.install(f"{wheel}[web]")
            command = [str(site.bin / "nova-luna")]
        board = Board(command, Path(scratch, "games"))
        play_against_a_bot(browser, board)
        with board.running():
            for use in USES:
                use(browser, board)
    print("Learned, played, reviewed, analyzed and followed a real table in the browser.")


if __name__ == "__main__":
    main()
