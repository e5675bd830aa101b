"""What `nova-luna play` shows and does at each prompt, and names in any text."""

import builtins
import io
import random
import re
import sys

import pytest
from wcwidth import width

import nova_luna as nl
from helpers import command, pile_of, played
from nova_luna._cli import main
from nova_luna._cli.hint import advice

NAMES = ["\u6708" * 40, "\x1b[2J\x9b\x07Ben\r\n\u202e", "e\u0301" * 9 + "\u0301" * 5000, "W" * 999]
#: Always choosing the first cell builds a tower, and the middle one builds a long row.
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
    """Play in an 80 by 24 terminal, and return the output that follows each answer."""
    monkeypatch.chdir(tmp_path)
    for name, value in {"COLUMNS": "80", "LINES": "24", "TERM": "xterm", "NO_COLOR": ""}.items():
        monkeypatch.setenv(name, value)

    def play(arguments, respond):
        """`respond` is a function of the screen, or a list of answers."""
        if isinstance(respond, list):
            answers = iter([*respond, "quit"])
            return play(arguments, lambda screen: next(answers))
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


def assert_fit(screens):
    for line in "\n".join(screens).split("\n"):
        assert line.isprintable()
        assert width(line) <= 80, line


class Person:
    """Checks that a question shows every display, and offers exactly the legal moves."""

    def __init__(self, choose):
        self.choose, self.rng, self.tile, self.meant = choose, random.Random(0), None, []

    def __call__(self, screen):
        game = nl.Game.load("game.json")
        assert all(game.history[number] == move for number, move in self.meant)
        shown = set(map(int, re.findall(r"#(\d+) ", screen)))
        assert shown >= {tile.id for each in game.players for tile in each.display.values()}
        if "Where does" in screen:
            moves = [m for m in game.legal_moves() if getattr(m, "tile_id", 0) == self.tile]
            display = " ".join(re.findall(r"y=-?\d+  .*", screen))
            numbers = {int(n) for n in re.findall(r"(?<= )(\d+)\)", display)}
            assert numbers == set(range(1, len(moves) + 1)), screen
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
def test_every_question_of_a_game(play, bots, player):
    screens = play(["human", *bots, "--seed", 7], Person(PLAYERS[player]))
    assert_fit(screens)
    assert "Game over" in screens[-1]


def test_long_names_and_other_answers_keep_to_the_width(play):
    seats = ["human", "random", "greedy", "random"]
    budget = ["--iterations", 1] * (nl.BACKEND == "rust")
    answers = [1, 1, "hint", 1, "help", "table", "log", "save", "x" * 200]
    assert_fit(play([*seats, "--seed", 1, *budget, "--names", *NAMES], answers))


@pytest.mark.parametrize(("value", "shown"), [(0.9999, "99%"), (0.0001, "1%")])
def test_an_estimate_never_looks_certain(value, shown):
    move = nl.Place(5, 0, 0)
    told = advice(nl.Rating(move, value, False, (move,)), nl.Game(seed=7).position(), "AB")
    assert told == f"5@0,0, with a chance of about {shown}"


@pytest.mark.parametrize("seats", [["human"], ["human", "random", "human"]])
def test_every_move_is_announced_with_the_players_name(play, seats):
    words = " ".join("".join(play([*seats, "--seed", 7], lambda screen: 1)).split())
    game = nl.Game.load("game.json")
    names = ["Human"] if len(seats) == 1 else ["Human 1", "random", "Human 2"]
    assert re.search(".*".join(re.escape(e.describe(names=names)) for e in game.events()), words)
    assert "Player" not in words
    assert (f"Phase 1 is over, and scored {game.note} points." in words) == (len(seats) == 1)


def before_a_draw(tiles_left):
    """Save and return a two-player game with this many tiles on the wheel."""
    game = nl.Game(seed=7)
    while sum(map(bool, game.wheel)) > tiles_left:
        game.play(game.legal_moves()[0])
    game.save("game.json")
    return game


@pytest.mark.parametrize(("tiles_left", "move"), [(2, -1), (1, 0)], ids=["refill", "forced"])
def test_several_people_cannot_take_back_a_draw(play, tiles_left, move):
    game = before_a_draw(tiles_left)
    game.play(game.legal_moves()[move])
    answers = [game.history[-1], game.legal_moves()[0], "undo", "undo"]
    screens = play(["human", "human", "--resume", "game.json"], answers)
    assert "Took back" in screens[3]
    assert "cannot be taken back" in screens[4]
    assert nl.Game.load("game.json").to_json().startswith(game.to_json()[:-1])


def test_several_people_cannot_take_back_a_bots_draw(play):
    nl.Deck(nl.Tile(id, 0, 1, []) for id in range(1, 30)).save("deck")
    game = nl.Game(3, seed=0, deck=nl.Deck.load("deck"))
    while not game.last_event or not game.last_event.drawn:
        game.play(game.legal_moves()[0])
    seats = ["greedy" if seat == game.last_event.player else "human" for seat in range(3)]
    game.undo()
    game.save("game.json")
    assert "cannot be taken back" in play([*seats, "--resume", "game.json"], ["undo"])[1]


def test_one_person_can_take_back_a_draw_without_learning_the_pile(play):
    game = before_a_draw(2)
    seats = ["human" if seat == game.current_player else "greedy" for seat in range(2)]
    screens = play([*seats, "--resume", "game.json", "--names", "A", "B"], ["refill", "undo"] * 2)
    after = nl.Game.load("game.json")
    assert (after.history, after.metadata["names"]) == (game.history, ["A", "B"])
    assert (after.seed, pile_of(after) == pile_of(game)) == (None, False)
    assert screens[1].partition("Offer")[2] != screens[3].partition("Offer")[2]


@pytest.mark.parametrize("players", [1, 3])
def test_a_pipe_gives_moves_as_text_to_the_same_dialogue(tmp_path, players):
    game = played(nl.Game(players, seed=5))
    answers = "".join(f"{line}\n" for line in ["help", "", "table", "log", 0, *game.history])
    done = command("play", *["human"] * players, "--seed", 5, input=answers, cwd=tmp_path)
    assert nl.Game.load(tmp_path / "nova-luna-1.json").history == game.history
    assert "Offer: 1) #" in done.stdout


def test_numbers_from_a_pipe_mean_what_they_do_in_a_terminal(play, tmp_path):
    play(["human", "--seed", 7], [2, 3, 1])
    done = command("play", "human", "--seed", 7, input="2\n3\n1\n", cwd=tmp_path)
    history = nl.Game.load("nova-luna-1.json").history
    assert (done.returncode, len(history)) == (0, 2)
    assert history == nl.Game.load("game.json").history


@pytest.mark.rust
def test_a_hint_tells_the_cells_of_one_tile_apart_and_is_the_same_every_time(play):
    played(nl.Game(seed=7), 6).save("game.json")
    line = ["human", "human", "--resume", "game.json", "--iterations", 30]
    screens = play(line, [1, "hint", "hint"])
    moves = re.findall(r"Hint: (?:\d+\) )?(\S+), with", screens[2])
    assert len(set(moves)) == 3 > len({nl.parse_move(move).tile_id for move in moves})
    assert screens[2] == screens[3]


def test_saving_from_within_a_game_replaces_no_other_file(play, tmp_path):
    nl.Game(seed=1).save("start.json")
    (tmp_path / "link").symlink_to("start.json")
    screens = play(["--resume", "start.json", "human", "human"], ["save start.json", "save link"])
    assert all("already exists" in screen for screen in screens[1:3])
    assert (tmp_path / "start.json").read_text() == nl.Game(seed=1).to_json() + "\n"


def test_a_handicap_and_a_resignation(play):
    screens = play(["human", "greedy", "--handicap", 3, 0, "--names", "Ada", "Ben"], [1, "resign"])
    game = nl.Game.load("game.json")
    assert (game.handicap, game.resigned) == ((3, 0), 0)
    assert "Ada: 17 discs left, time 0, handicap 3" in screens[0]
    assert "Ada resigned.\nGame over. Ben wins." in screens[-1]
    assert re.search(r"Ada resigned.*handicap 3", str(game), re.DOTALL)


@pytest.mark.rust
def test_the_end_points_to_the_review(play):
    assert "nova-luna review game.json" in play(["human", "human"], ["resign"])[-1]


def test_solo_cannot_be_resigned(play):
    assert "Sorry: you cannot resign a solo game" in play(["human"], ["resign"])[1]


def test_a_tie_break_is_announced(play):
    nl.Deck([nl.Tile(1, 0, 3, []), nl.Tile(2, 0, 3, [])]).save("deck")
    end = play(["human", "human", "--deck", "deck", "--names", "Ada", "Ben"], lambda screen: 1)[-1]
    assert "tied on discs" in end
    assert "Ben wins the tie-break. Ranking: Ben, Ada." in end


def test_names_in_a_games_text_stay_text_and_stay_short():
    game = played(nl.Game(4, seed=1), 4)
    plain = str(game)
    game.metadata["names"] = NAMES
    assert all(line.isprintable() and width(line) <= 100 for line in str(game).split("\n"))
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
