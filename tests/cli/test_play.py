"""`nova-luna play`, through a real pseudo-terminal."""

import json
import os
import re
import signal
import sys

import pytest

import nova_luna as nl
from helpers import COMMAND, command, wheel

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
PROMPT = r"help\)> "


@pytest.fixture
def start(tmp_path):
    import pexpect

    children = []

    def start(*arguments, **environment):
        env = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | environment
        child = pexpect.spawn(
            COMMAND[0],
            [*COMMAND[1:], *arguments],
            cwd=tmp_path,
            env=env,
            encoding="utf-8",
            timeout=60,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        child.delaybeforesend = None
        children.append(child)
        return child

    yield start
    for child in children:
        child.close(force=True)


def answer(child, line):
    """Type a line, and return the output up to the next prompt."""
    child.sendline(line)
    child.expect(PROMPT)
    return child.before


def finish(child):
    rest = child.read()
    child.wait()
    return rest


@pytest.mark.parametrize("seats", [["human"], ["greedy", "human"], ["human", "random", "human"]])
def test_a_whole_game_by_numbers(start, tmp_path, backend, seats):
    child = start("play", *seats, "--seed", "3")
    while child.expect([PROMPT, "Game over"]) == 0:
        child.sendline("1")
    rest, game = finish(child), nl.Game.load(tmp_path / "nova-luna-1.json")
    assert (child.exitstatus, game.is_over, game.num_players) == (0, True, len(seats))
    names = game.metadata["names"]
    assert (f"score is {game.score}" if len(seats) == 1 else f"{names[game.winner]} wins") in rest


def test_typos_hints_undo_and_saving(start, tmp_path, backend):
    child = start("play", "human", "greedy", "--seed", "7")
    child.expect(PROMPT)
    for typo in "0", "4", "fish", "\u00b2":
        assert "a number from 1 to 3" in answer(child, typo)
    assert "not on offer" in answer(child, "9@0,0")
    assert "no move to undo" in answer(child, "undo")
    assert "quit" in answer(child, "help")
    number, move = re.findall(r"Hint: (\d)\) (\d+@0,0)", answer(child, "hint"))[0]
    assert f"Human places tile {move.replace('@', ' at ')}" in answer(child, number)
    assert f"Took back {move}" in answer(child, "UNDO")
    assert "No such file" in answer(child, "save nowhere/game.json")
    assert "Saved to my game.json" in answer(child, "save my game.json")
    assert "Human places tile 5 at 0,0" in answer(child, "5 @ 0, 0")
    child.sendline("quit")
    assert "nova-luna play --resume 'my game.json'" in finish(child)
    assert nl.Game.load(tmp_path / "my game.json").history[0] == nl.Place(5, 0, 0)


@pytest.mark.rust
def test_a_hint_says_wins_only_when_proven(start, tmp_path):
    """Whoever puts tile 18 beside their first tile wins, unless the game needs more discs."""
    deck, slots = nl.STANDARD_DECK, wheel(18, 5, 24, 11)
    displays = [{(0, 0): deck[14]}, {(0, 0): deck[63], (1, 0): deck[19]}]
    told = {}
    for discs in 1, 20:
        nl.Game.from_position(nl.Position(displays, slots, 0, discs=discs)).save(tmp_path / "g")
        child = start("play", "human", "human", "--resume", "g", NOVA_LUNA_BACKEND="rust")
        child.expect(PROMPT)
        told[discs] = re.findall(r"Hint: (\d)\) \S+, ([^\r,]*)", answer(child, "hint"))
        child.sendline("quit")
        finish(child)
    assert told[1][0] == ("1", "which wins")
    assert ("2", "which loses against best play") in told[1]
    assert sorted(number for number, _ in told[20]) == ["1", "2", "3"]
    assert all(re.fullmatch(r"with a chance of about \d\d?%", words) for _, words in told[20])


def test_the_tile_and_then_the_cell(start, tmp_path):
    child = start("play", "human", "--seed", "7", NO_COLOR="1")
    child.expect(PROMPT)
    assert "Human places tile 24 at 0,0" in answer(child, "1")
    assert "Where does #5 T3 TTR go?" in answer(child, "1")
    assert "a number from 1 to 4" in answer(child, "5")
    assert "Offer: 1) #5" in answer(child, "back")
    answer(child, "1")
    assert "Took back" not in answer(child, "undo")
    for tile, cell in ("2", "3"), ("1", "-1, 0"), ("1", "36@0,1"):
        answer(child, tile)
        answer(child, cell)
    history = nl.Game.load(tmp_path / "nova-luna-1.json").history
    assert list(map(str, history)) == ["24@0,0", "11@1,0", "56@-1,0", "36@0,1"]


def test_resuming_keeps_the_names_and_what_else_the_file_holds(tmp_path):
    fields = json.loads(nl.Game(seed=7).to_json()) | {"metadata": {"round": 2}, "app": [1]}
    (tmp_path / "game.json").write_text(json.dumps(fields))
    command("play", "human", "random", "--resume=game.json", "--names", "Ada", "Ben", cwd=tmp_path)
    done = command("play", "--resume", "game.json", input="24@0,0\n", cwd=tmp_path)
    assert "Ada places tile 24 at 0,0.\nBen places" in done.stdout
    saved = json.loads((tmp_path / "game.json").read_text())
    assert saved["metadata"] == {"round": 2, "names": ["Ada", "Ben"], "kinds": ["person", "random"]}
    assert saved["app"] == [1]


def test_a_save_that_fails_is_reported_until_one_works(start, tmp_path):
    child = start("play", "human", "greedy", "--save", "game.json")
    child.expect(PROMPT)
    (tmp_path / "game.json").chmod(0o444)
    assert answer(child, "1").count("not saved (game.json: Permission denied)") == 1
    assert "not saved" not in answer(child, "save other.json")
    assert nl.Game.load(tmp_path / "other.json").history


@pytest.mark.parametrize("ending", ["sendeof", "sendintr", "kill"])
def test_no_ending_loses_the_game(start, tmp_path, ending):
    (tmp_path / "nova-luna-1.json").write_text("another game")
    child = start("play", "human", "human", "--seed", "7")
    child.expect(PROMPT)
    answer(child, "2")
    getattr(child, ending)(*[signal.SIGKILL] * (ending == "kill"))
    assert "Traceback" not in finish(child)
    resumed = start("play", "--resume", "nova-luna-2.json")
    resumed.expect("Human 2 .*" + PROMPT)
    answer(resumed, "1")
    assert len(nl.Game.load(tmp_path / "nova-luna-2.json").history) == 2
    assert (tmp_path / "nova-luna-1.json").read_text() == "another game"


@pytest.mark.parametrize(("no_color", "is_colored"), [("", True), ("1", False)])
def test_color(start, no_color, is_colored):
    child = start("play", "human", NO_COLOR=no_color)
    child.expect(PROMPT)
    assert bool(re.search(r"\x1b\[[\d;]+m", child.before)) == is_colored


def test_a_progress_bar_shows_in_a_terminal(start):
    assert "0/30 " in finish(start("simulate", "--games", "30"))
    assert "0/30 " not in finish(start("simulate", "--games", "30", "--no-progress"))
