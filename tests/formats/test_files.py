"""Writing loses nothing: not in the library, and not in any command."""

import errno
import os
import subprocess
import sys
import time

import pytest

import nova_luna as nl
from helpers import COMMAND, command
from nova_luna._formats import files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs links and /dev/stdout")
GAME = nl.Game(seed=1)
savers = pytest.mark.parametrize("save", [GAME.save, nl.STANDARD_DECK.save], ids=["game", "deck"])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    GAME.save("game.json")
    nl.STANDARD_DECK.save("deck.csv")
    (tmp_path / "mine.py").write_text("def bot(game, rng): return game.legal_moves()[0]\n")
    (tmp_path / "log").write_text("old\n")
    (tmp_path / "locked").write_text("old\n")
    (tmp_path / "locked").chmod(0o444)
    links = {"to-game": "game.json", "to-deck": "deck.csv", "to-new": "new", "to-saves": "saves/"}
    for name, target in (links | {"to-locked": "locked", "loop": "loop"}).items():
        os.symlink(target, name)
    os.symlink("/dev/stdout", "to-stdout")
    os.link("game.json", "hard-game")
    os.link("deck.csv", "hard-deck")
    return tmp_path


def contents(folder):
    return {
        path.name: os.readlink(path) if path.is_symlink() else path.read_bytes()
        for path in folder.iterdir()
        if path.name != "__pycache__"
    }


def redirected(line, path, mode="a"):
    with open(path, mode) as out:
        pipes = {"stdout": out, "stderr": subprocess.PIPE, "input": "", "text": True}
        return subprocess.run([*COMMAND, *line.split()], timeout=300, **pipes)


@savers
@pytest.mark.parametrize(
    ("path", "number"),
    [
        ("locked", errno.EACCES),
        ("to-locked", errno.EACCES),
        ("saves/", errno.ENOENT),
        ("saves/.", errno.ENOENT),
        ("to-saves", errno.ENOENT),
        ("saves/../log", errno.ENOENT),
        ("log/", errno.ENOTDIR),
        ("loop", errno.ELOOP),
        (".", errno.EISDIR),
        ("", errno.ENOENT),
    ],
)
def test_a_path_that_must_not_be_written(folder, save, path, number):
    before = contents(folder)
    with pytest.raises(OSError, match=os.strerror(number)) as caught:
        save(path)
    assert (caught.value.errno, caught.value.filename) == (number, path)
    assert contents(folder) == before


def test_a_link_to_a_new_file_stays_a_link(folder):
    GAME.save("to-new")
    assert (folder / "to-new").is_symlink()
    assert nl.Game.load("new").seed == 1


def test_the_owner_stays(folder):
    owner = (1234, 1234) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown("log", *owner)
    GAME.save("log")
    assert (os.stat("log").st_uid, os.stat("log").st_gid) == owner


def in_use(function, times):
    """The function as on Windows, where it fails while another program has the file."""
    refusals = iter(range(times))

    def refusing(*arguments):
        if next(refusals, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        return function(*arguments)

    return refusing


@savers
def test_saving_waits_for_a_reader(folder, monkeypatch, save):
    save("expected")
    monkeypatch.setattr(os, "replace", in_use(os.replace, 3))
    save("log")
    assert (folder / "log").read_text() == (folder / "expected").read_text()


def test_saving_gives_up_on_a_reader_that_stays(folder, monkeypatch):
    before, pauses = contents(folder), []
    monkeypatch.setattr(os, "replace", in_use(os.replace, 10**6))
    monkeypatch.setattr(time, "sleep", pauses.append)
    with pytest.raises(PermissionError, match="'log'"):
        GAME.save("log")
    assert 0.5 < sum(pauses) < 2
    assert contents(folder) == before


def test_loading_on_windows_waits_for_a_save(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(files, "open", in_use(open, 3), raising=False)
    assert nl.Game.load("game.json").seed == 1


@pytest.mark.parametrize("path", ["/dev/stdout", "/dev/fd/1", "to-stdout"])
def test_standard_output_by_name_adds_to_a_log(folder, path):
    assert redirected(f"show game.json --svg {path}", "log").returncode == 0
    assert (folder / "log").read_text() == f"old\n{GAME.to_svg()}\n"


def test_a_save_to_standard_output_keeps_its_place_among_prints(folder):
    code = "import nova_luna as nl; print(1); nl.Game(seed=1).save('/dev/stdout'); print(2)"
    with open("log", "w") as out:
        subprocess.run([sys.executable, "-c", code], stdout=out, check=True)
    assert (folder / "log").read_text() == f"1\n{GAME.to_json()}\n2\n"


def test_two_outputs_may_share_a_stream(folder):
    assert redirected("show game.json --svg - --html /dev/stdout", "log").returncode == 0
    text = (folder / "log").read_text()
    assert text.startswith(f"old\n{GAME.to_svg()}\n")
    assert "</html>" in text


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("arrange 1 --deck deck.csv --svg deck.csv", "would overwrite the input deck.csv"),
        ("arrange 1 --deck deck.csv --svg to-deck", "would overwrite"),
        ("arrange 1 --deck to-deck --svg hard-deck", "would overwrite"),
        ("arrange 1 --deck deck.csv --svg saves/../deck.csv", "No such file"),
        ("show game.json --svg new --html ./to-game", "would overwrite"),
        ("show hard-game --svg game.json", "would overwrite"),
        ("show game.json --svg game.json/", "Not a directory"),
        ("show game.json --svg new --html ./new", "are the same file"),
        ("show game.json --svg new --html to-new", "are the same file"),
        ("show game.json --svg deck.csv --html hard-deck", "are the same file"),
        ("show game.json --svg new --html locked", "locked: Permission denied"),
        ("play --deck deck.csv --save to-deck", "exists already"),
        ("play human mine:bot --save mine.py", "exists already"),
        ("play --save saves/", "saves/: No such file"),
        ("play --save saves/../game.json", "No such file"),
    ],
)
def test_a_command_refuses_before_it_writes(folder, line, words):
    before, done = contents(folder), command(*line.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("show game.json", "game.json"),
        ("show game.json --svg /dev/stdout", "hard-game"),
        ("show game.json --svg log --html", "log"),
        ("arrange 1 --svg log", "log"),
        ("simulate --games 1 --deck to-deck", "deck.csv"),
        ("match random mine:bot --deals 1", "mine.py"),
        ("play --resume game.json", "game.json"),
        ("play --save log", "log"),
    ],
)
def test_standard_output_is_an_output_too(folder, line, path):
    before, done = contents(folder), redirected(line, path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert contents(folder) == before


def test_a_resumed_game_goes_on_in_its_file_by_any_name():
    done = command(
        "play", "human", "human", "--resume", "game.json", "--save", "to-game", input="1"
    )
    assert (done.returncode, len(nl.Game.load("game.json").history)) == (0, 1)


def test_saving_from_within_a_game_spares_the_inputs(folder):
    before, paths = contents(folder), ["game.json", "to-game", "mine.py", "saves/../game.json"]
    line = "play human mine:bot --resume game.json --save new"
    done = command(*line.split(), input="".join(f"save {path}\n" for path in paths))
    assert done.stdout.count("Sorry") == len(paths)
    assert contents(folder) == before | {"new": (folder / "new").read_bytes()}
