"""What `nova-luna play` shows at each prompt of whole games, and names in any text."""

import builtins
import io
import random
import re
import sys
import unicodedata

import pytest

import nova_luna as nl
from helpers import made_up_deck, played
from nova_luna._cli import main

NAMES = ["\u6708" * 40, "\x1b[2J\x9b\x07Ben\r\n\u202e", "e\u0301" * 9 + "\u0301" * 5000, "W" * 999]
#: Always the first cell builds a tower, and the middle one a long row.
PLAYERS = {
    "first": lambda count, rng: 1,
    "middle": lambda count, rng: count // 2 + 1,
    "any": lambda count, rng: rng.randint(1, count),
}


class Console(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def play(tmp_path, monkeypatch):
    """Plays at a terminal of 80 by 24. Returns what each answer was followed by."""
    monkeypatch.chdir(tmp_path)
    for name, value in {"COLUMNS": "80", "LINES": "24", "TERM": "xterm", "NO_COLOR": ""}.items():
        monkeypatch.setenv(name, value)

    def play(arguments, respond):
        console, screens = Console(), []

        def take(prompt=""):
            screens.append(re.sub(r"\x1b\[[\d;]+m", "", console.getvalue() + prompt))
            console.seek(0)
            console.truncate()
            return screens[-1]

        monkeypatch.setattr(sys, "stdin", Console())
        monkeypatch.setattr(sys, "stdout", console)
        monkeypatch.setattr(builtins, "input", lambda prompt: str(respond(take(prompt))))
        assert main(["play", "--save", "game.json", *map(str, arguments)]) == 0
        take()
        return screens

    return play


def columns(line):
    wide = sum(unicodedata.east_asian_width(character) == "W" for character in line)
    return sum(not unicodedata.combining(character) for character in line) + wide


def assert_fit(screens):
    for screen in screens:
        lines = screen.split("\n")
        assert len(lines) <= 24, screen
        assert max(map(columns, lines)) <= 80, screen
        assert all(line.isprintable() for line in lines), screen


class Person:
    """Reads every page of a question, and checks that it offers exactly the legal moves."""

    def __init__(self, choose, asides=()):
        self.choose, self.asides, self.rng = choose, asides, random.Random(0)
        self.read, self.tile, self.meant = "", None, []

    def __call__(self, screen):
        self.read += screen
        if "Enter for more" in screen:
            return ""
        read, self.read = self.read, ""
        if self.asides and self.rng.random() < 0.2:
            return self.rng.choice(self.asides)
        game = nl.Game.load("game.json")
        assert all(game.history[number] == move for number, move in self.meant)
        if "Where does" in screen:
            moves = [m for m in game.legal_moves() if getattr(m, "tile_id", 0) == self.tile]
            display = " ".join(re.findall(r"y=-?\d+  .*", read))
            numbers = {int(n) for n in re.findall(r"(?<= )(\d+)\)", display)}
            assert numbers == set(range(1, len(moves) + 1)), read
            number = self.choose(len(moves), self.rng)
            self.meant.append((len(game.history), moves[number - 1]))
            return number
        for number, tile in enumerate(game.offer, 1):
            assert f"{number}) #{tile.id} " in screen
        count = len(game.offer)
        if not isinstance(other := game.legal_moves()[-1], nl.Place):
            count += 1
            assert f"{count}) {other}" in screen
        number = self.choose(count, self.rng)
        self.tile = game.offer[number - 1].id if number <= len(game.offer) else None
        return number


@pytest.mark.parametrize("player", PLAYERS)
@pytest.mark.parametrize("bots", [[], ["random"], ["human", "greedy"], ["random"] * 3], ids=len)
def test_every_prompt_of_a_game_fits(play, bots, player):
    screens = play(["human", *bots, "--seed", 7], Person(PLAYERS[player]))
    assert_fit(screens)
    assert "Game over" in screens[-1]


def test_so_it_does_with_long_names_and_other_answers(play):
    person = Person(PLAYERS["any"], asides=["hint", "help", "table", "log", "save", "x" * 200])
    seats = ["human", "random", "greedy", "random"]
    budget = ["--iterations", 1] * (nl.BACKEND == "rust")
    assert_fit(play([*seats, "--seed", 1, *budget, "--names", *NAMES], person))


def test_a_display_that_no_screen_holds_comes_in_parts(play):
    made_up_deck(128, colors=4, costs=(90, 99)).save("deck.csv")
    arguments = ["human", "random", "--deck", "deck.csv", "--discs", 99, "--seed", 0]
    screens = play(arguments, Person(lambda count, rng: rng.choice([1, count // 2 + 1])))
    assert_fit(screens)
    assert any("(part 2 of" in screen for screen in screens)


def test_help_wraps_between_words(play, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    monkeypatch.setenv("LINES", "60")
    answers = iter(["help", "quit"])
    help = play(["human"], lambda screen: next(answers))[1]
    assert max(map(len, help.splitlines())) <= 50
    assert "its color (Turquoise, Blue, Red, Yellow), its cost in time" in " ".join(help.split())


@pytest.fixture
def _after_a_costly_tile(play):
    """A game whose first tile gives the other player twenty moves in a row."""
    nl.Deck([nl.Tile(1, 0, 20, []), *(nl.Tile(id, 0, 1, []) for id in range(2, 41))]).save("deck")
    nl.Game(pile=[1], seed=0, deck=nl.Deck.load("deck")).save("start.json")


@pytest.mark.usefixtures("_after_a_costly_tile")
def test_a_script_is_told_every_move_and_no_more(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("1\n"))
    main(["play", "human", "random", "--resume", "start.json"])
    told = capsys.readouterr().out
    assert re.findall(r"plays (\S+)\.\n", told) == list(
        map(str, nl.Game.load("start.json").history)
    )
    assert "more move" not in told


@pytest.mark.usefixtures("_after_a_costly_tile")
def test_moves_that_have_no_room_are_in_the_log(play):
    answers = iter([1, "log", "quit"])
    screens = play(["human", "random", "--resume", "start.json"], lambda screen: next(answers))
    events = nl.Game.load("game.json").events()
    told = screens[1].count(" plays ")
    assert f"Then {len(events) - told} more moves, and the wheel is refilled" in screens[1]
    assert events[-1].describe() in " ".join(screens[2].split())
    assert_fit(screens)


@pytest.mark.parametrize("players", [1, 2])
def test_every_forced_refill_is_told(play, players):
    screens = play([*["human"] * players, "--seed", 7], lambda screen: 1)
    words, game = " ".join("".join(screens).split()), nl.Game.load("game.json")
    drawn = [len(event.drawn) for event in game.events() if event.drawn]
    assert drawn
    assert list(map(int, re.findall(r"empty, and is refilled with (\d+) tile", words))) == drawn
    assert (f"Phase 1 is over, with a note of {game.note}." in words) == (players == 1)


def test_a_tie_break_is_told(play):
    nl.Deck([nl.Tile(1, 0, 3, []), nl.Tile(2, 0, 3, [])]).save("deck")
    end = play(["human", "human", "--deck", "deck", "--names", "Ada", "Ben"], lambda screen: 1)[-1]
    assert "tied on discs" in end
    assert "Ben wins the tie-break. Ranking: Ben, Ada." in end


def test_names_in_a_games_text_stay_text_and_stay_short():
    game = played(nl.Game(4, seed=1), 4)
    plain = str(game)
    game.metadata["names"] = NAMES
    assert all(line.isprintable() and columns(line) <= 100 for line in str(game).split("\n"))
    assert "\nWWWWWWWWWWWWW...: 20 discs left" in str(game)
    assert len(str(game)) < len(plain) + 400


def test_names_that_look_alike_are_told_apart():
    game = nl.Game(3)
    game.metadata["names"] = ["Bartholomew the First", "Bartholomew the Second", ""]
    assert "Turn order: Bartholom... (0), Bartholom... (1), Player 2." in str(game)


def test_a_name_is_measured_as_the_output_spells_it(tmp_path, monkeypatch):
    game = nl.Game()
    game.metadata["names"] = ["\u6708" * 8, "Ren\u00e9"]
    game.save(tmp_path / "game.json")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    main(["show", str(tmp_path / "game.json")])
    assert b"Turn order: \\u6708\\u6708\\..., Ren\xe9." in sys.stdout.buffer.getvalue()
