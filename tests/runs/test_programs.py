"""Bots in processes of their own, and bots by their names."""

import itertools
import json
import pickle
import random
import subprocess
import sys
import time
import types
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil
import pytest

import nova_luna as nl
import user_bots
from helpers import DATA, ROOT, interrupted, played, python
from nova_luna.bots import _pipes, _process
from user_bots import program

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or limits")


@pytest.fixture
def diary(tmp_path):
    return tmp_path / "diary"


def entries(diary, kind):
    lines = (line.partition(" ") for line in diary.read_text().splitlines())
    return [rest for word, _, rest in lines if word == kind]


def assert_all_end(diary):
    def is_running(pid):
        try:
            return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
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


@pytest.mark.parametrize(
    ("habit", "words"),
    [
        ("hang", "no answer within 0.2 s"),
        ("parent", "no answer within 0.2 s"),
        ("flood", "answered 'xxx.*invalid move"),
        ("crash", r"exited with status 1 without answering; its standard error says: out of \[2J"),
        ("throw", r"status 3 .* says: Error: out of ideas at frame .* \[...\] .* at main"),
        pytest.param("abort", "was killed by signal 9", marks=posix),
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


def test_one_that_ignores_the_end_of_its_input_is_killed(diary):
    nl.match([program("deaf", diary), "random"], 1, discs=2)
    assert_all_end(diary)


def test_a_worker_keeps_one_copy_and_ends_it(diary):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        nl.match([program("first", diary), "random"], 3, discs=2, executor=pool)
        assert_all_end(diary)
    assert len(entries(diary, "closed")) == len(entries(diary, "start")) == 1


@posix
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_leaves_no_process(diary, workers):
    script = ["sh", "-c", f"echo start $$ >> {diary}; exec sleep 1000"]
    statement = f"nl.match([nl.bots.Program({script}, seconds=999)] * 2, 9, workers={workers})"
    diary.touch()
    assert interrupted(statement) == "KeyboardInterrupt"
    assert_all_end(diary)


@pytest.mark.parametrize("forfeit", [False, True])
def test_one_that_cannot_start_stops_the_match_before_any_game(tmp_path, forfeit):
    missing, log = nl.bots.Program([tmp_path / "missing", "; echo"]), tmp_path / "log"
    with pytest.raises(nl.NovaLunaError, match=r"cannot start the program .*missing"):
        nl.match(["random", "greedy", missing], 9, num_players=2, forfeit=forfeit, log=log)
    assert log.read_bytes() == b""
    with pytest.raises(nl.NovaLunaError, match="cannot start"):
        nl.match([lambda game, rng: missing(game), "random"], 1, forfeit=forfeit)


def test_one_that_starts_and_exits_forfeits():
    result = nl.match([nl.bots.Program([sys.executable, "-c", ""]), "random"], 2, forfeit=True)
    assert (result.forfeits, "exited with status 0" in str(result)) == ((4, 0), True)


def test_one_that_does_not_flush_is_told_so(monkeypatch):
    monkeypatch.setattr(_process, "START_UP", 0.01)
    code = "import sys; [print('refill') for line in sys.stdin]"
    with pytest.raises(nl.NovaLunaError, match="make sure it flushes"):
        nl.bots.Program([sys.executable, "-I", "-c", code], seconds=0.01)(nl.Game())


def test_an_answer_may_be_late_by_the_margin(monkeypatch):
    # A wide margin keeps a busy machine from failing this test.
    monkeypatch.setattr(_process, "MARGIN", 60)
    bot, game = program("punctual", seconds=0.05), nl.Game()
    assert bot(game) == bot(game) == game.legal_moves()[0]


def test_an_answer_that_is_waiting_counts_however_late_we_look(monkeypatch):
    bot, game, readable = program("first", seconds=1e-6), nl.Game(), _pipes.readable
    bot(game)

    def stalled(pipes, seconds):
        """Finds nothing, and does not get to run again until long after the answer has come."""
        monkeypatch.setattr(_pipes, "readable", readable)
        readable(pipes, 60)
        time.sleep(0.05)
        return []

    monkeypatch.setattr(_process, "MARGIN", 0)
    monkeypatch.setattr(_pipes, "readable", stalled)
    assert bot(game) == game.legal_moves()[0]


def test_a_pause_of_the_whole_match_costs_a_program_no_time(monkeypatch):
    bot, game, clock = program("punctual", seconds=0.01), nl.Game(), itertools.count(0, 1000)
    monkeypatch.setattr(_process, "MARGIN", 100)
    monkeypatch.setattr(_process, "time", types.SimpleNamespace(monotonic=clock.__next__))
    assert bot(game) == bot(game) == game.legal_moves()[0]


def test_standard_error_is_appended_to_a_file(tmp_path):
    script, path = Path(user_bots.__file__).with_name("user_program.py"), tmp_path / "errors"
    path.write_text("earlier\n")
    bot = nl.bots.Program([sys.executable, script, "crash"], seconds=60, stderr=path)
    nl.match([pickle.loads(pickle.dumps(bot)), "random"], 1, forfeit=True)
    assert path.read_text() == "earlier\n" + "out of \x1b[2J ideas\n" * 2
    bot = nl.bots.Program([sys.executable, script, "first"], stderr=tmp_path / "no" / "folder")
    with pytest.raises(nl.NovaLunaError, match=r"cannot write to .*folder"):
        nl.match([bot, "random"], 1, forfeit=True)


CONTEST = r"""
import resource, nova_luna as nl, numpy, nova_luna._runs.match
first = r's/.*"moves":\[{"move":"\([^"]*\)".*/\1/p'
script = 'echo start $$ >> "$1"; exec sed -un "$0"'
bots = [nl.bots.Program(["sh", "-c", script, first, %r], seconds=60) for _ in range(12)]
resource.setrlimit(resource.RLIMIT_NOFILE, (%d, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
print(sum(nl.match(bots, 4, seed=0, discs=1, deck=nl.Deck(list(nl.STANDARD_DECK.values())[:4]),
    forfeit=True, workers=2).forfeits))
"""


@posix
def test_open_files_grow_with_the_workers_and_not_with_the_entries(diary):
    done = python(CONTEST % (str(diary), 32))
    assert (done.stdout, done.stderr) == ("0\n", "")
    # Each of the 66 pairs plays its 8 games in one run, which at the end two workers may share.
    assert len(entries(diary, "start")) <= 12 + 2 * 66 + 2
    assert_all_end(diary)


@posix
def test_running_out_of_files_is_nobodys_forfeit(diary):
    done = python(CONTEST % (str(diary), 15))
    assert (done.stdout, "Too many open files" in done.stderr) == ("", True)
    assert_all_end(diary)


def test_the_bots_that_0_2_pickled():
    found = pickle.loads((DATA / "stored" / "matches-0.2" / "bots.pickle").read_bytes())
    assert repr(found[0]) == "Program(['./bot', '--fast'], seconds=2)"
    assert found[1:] == [nl.bots.Batched(max), nl.bots.Level(3)]


def test_a_bad_command():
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
        lambda: nl.bots.Search(iterations=10, workers=None),
    ],
)
def test_a_built_in_bots_printed_name_reads_back(make):
    tile = nl.Deck([nl.STANDARD_DECK[1]])
    names = nl.match([make(), make()], 1, deck=tile).names
    assert [nl.bots.get(name) for name in (*names, repr(make()))] == [make()] * 3
    assert nl.match(names, 1, deck=tile).names == names
    assert len(nl.simulate(1, bots=names, deck=tile)) == 1
    assert nl.Batch(1, deck=tile).bot_actions(names[0]).tolist() == [0]
    nl.Game(deck=tile).play_out(names[1])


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
        ("clever", "unknown bot 'clever'; choose from random, greedy"),
        ("", "unknown bot"),
        ("level-11", "unknown bot 'level-11'; choose from .* level-1 to level-10"),
        ("search(depth=3)", "search takes iterations=N, seconds=N"),
        ("greedy(3)", "greedy takes no settings"),
        ("level()", "level-1 to level-10"),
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
