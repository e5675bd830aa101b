"""Bots in processes of their own, and bots by their names."""

import json
import random
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest

import nova_luna as nl
import user_bots
from helpers import ROOT, interrupted, played
from user_bots import program

linux = pytest.mark.skipif(sys.platform != "linux", reason="looks for processes in /proc")


@pytest.fixture
def diary(tmp_path):
    return tmp_path / "diary"


def entries(diary, kind):
    lines = (line.partition(" ") for line in diary.read_text().splitlines())
    return [rest for word, _, rest in lines if word == kind]


def assert_all_end(diary):
    def is_running(pid):
        try:
            return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
        except OSError:
            return False

    deadline = time.monotonic() + 30
    while running := list(filter(is_running, entries(diary, "start"))):
        assert time.monotonic() < deadline, running
        time.sleep(0.01)


def test_a_request_has_the_position_and_no_secret(backend, diary):
    game, bot = played(nl.Game(seed=1, handicap=[2, 0]), 12), program("first", diary, seconds=30)
    assert bot(game, random.Random(0)) == game.legal_moves()[0]
    [request] = map(json.loads, entries(diary, "request"))
    moves = [{"move": str(m), "completes": len(game.preview(m))} for m in game.legal_moves()]
    seed = request.pop("seed")
    position = json.loads(game.position().to_json())
    assert request == {"position": position, "moves": moves, "seconds": 30}
    assert (seed.isdigit(), int(seed) == random.Random(0).getrandbits(64)) == (True, False)
    del bot
    assert entries(diary, "closed") == entries(diary, "start")


@pytest.mark.parametrize(("habit", "workers"), [("first", 2), ("chatter", 1)])
def test_it_starts_once_for_each_worker_and_its_input_closes(diary, habit, workers):
    options = {"seed": 0, "discs": 3}
    result = nl.match({"it": program(habit, diary), "r": "random"}, 4, workers=workers, **options)
    assert str(result) == str(nl.match({"it": user_bots.first_move, "r": "random"}, 4, **options))
    assert sorted(entries(diary, "closed")) == sorted(entries(diary, "start"))
    assert 1 <= len(entries(diary, "start")) <= workers


@linux
@pytest.mark.parametrize(
    ("habit", "words"),
    [
        ("hang", "no answer within 0.2 s"),
        ("parent", "no answer within 0.2 s"),
        ("flood", "answered 'xxx.*is no move"),
        ("crash", r"ended without an answer; its standard error ends: out of \[2J ideas"),
        ("nonsense", "answered 'resign'"),
        ("illegal", "answered '1@99,99': "),
    ],
)
def test_a_program_that_fails_gets_an_error_or_forfeits(diary, habit, words):
    bots = [program(habit, diary, seconds=0.2 if "within" in words else 60), "random"]
    with pytest.raises(nl.NovaLunaError, match=f"{words}.*\nraised by bot run:"):
        nl.match(bots, 1, seed=0)
    assert nl.match(bots, 1, seed=0, forfeit=True).forfeits == (2, 0)
    assert len(entries(diary, "start")) == (6 if habit == "parent" else 3)
    assert_all_end(diary)


@linux
def test_one_that_ignores_the_end_of_its_input_is_killed(diary):
    nl.match([program("deaf", diary), "random"], 1, discs=2)
    assert_all_end(diary)


@linux
def test_a_worker_keeps_one_copy_and_ends_it(diary):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        nl.match([program("first", diary), "random"], 3, discs=2, executor=pool)
        assert_all_end(diary)
    assert len(entries(diary, "closed")) == len(entries(diary, "start")) == 1


@linux
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_leaves_no_process(diary, workers):
    script = ["sh", "-c", f"echo start $$ >> {diary}; exec sleep 1000"]
    statement = f"nl.match([nl.bots.Program({script}, seconds=999)] * 2, 9, workers={workers})"
    diary.touch()
    assert interrupted(statement) == "KeyboardInterrupt"
    assert_all_end(diary)


def test_one_that_cannot_start(tmp_path):
    bots = [nl.bots.Program([tmp_path / "missing", "; echo"]), "random"]
    with pytest.raises(nl.NovaLunaError, match="missing cannot start: "):
        nl.match(bots, 1)
    assert nl.match(bots, 2, forfeit=True).forfeits == (4, 0)
    with pytest.raises(TypeError, match="a list of words"):
        nl.bots.Program("./my-bot --fast")
    with pytest.raises(nl.SetupError, match="at least one word"):
        nl.bots.Program([])


@pytest.mark.rust
def test_the_example_in_rust(tmp_path):
    subprocess.run(["rustc", ROOT / "examples" / "bot.rs", "-o", tmp_path / "bot"], check=True)
    result = nl.match([nl.bots.Program([tmp_path / "bot"]), "random"], 5, seed=0)
    assert result.win_rates()[0] > 0.8


@pytest.mark.rust
@pytest.mark.parametrize(
    "make",
    [
        nl.bots.Random,
        nl.bots.Greedy,
        lambda: nl.bots.Level(10),
        lambda: nl.bots.Search(),
        lambda: nl.bots.Search(iterations=1000),
        lambda: nl.bots.Search(seconds=0.0001234567, workers=2),
    ],
)
def test_a_built_in_bots_printed_name_reads_back(make):
    tile = nl.Deck([nl.STANDARD_DECK[1]])
    names = nl.match([make(), make()], 1, deck=tile).names
    assert [nl.bots.get(name) for name in (*names, repr(make()))] == [make()] * 3


def test_names_of_modules_and_programs(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "quits_at_once.py").write_text("raise SystemExit")
    assert nl.bots.get("user_bots:dice") is user_bots.dice
    assert nl.bots.get("nova_luna.bots:Greedy") == nl.bots.Greedy()
    assert repr(nl.bots.get("run:'my bot' --a=b:c")) == "Program(['my bot', '--a=b:c'], seconds=5)"
    with pytest.raises(SystemExit, match="while loading bot quits_at_once:bot"):
        nl.bots.get("quits_at_once:bot")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("clever", "the names are random, greedy"),
        ("", "cannot load bot"),
        ("level-11", "from 1 to 10"),
        ("search(depth=3)", "depth"),
        ("search(seconds=os.abort())", "cannot load bot"),
        ("run:", "at least one word"),
        ("run:'open", "closing quotation"),
        ("no_such_module:bot", "there is no module no_such_module"),
        ("user_bots:nobody", "no function or class"),
        ("./bot.py:bot", "write it as module:name"),
    ],
)
def test_a_bad_name(name, words):
    with pytest.raises(nl.SetupError, match=words):
        nl.bots.get(name)
