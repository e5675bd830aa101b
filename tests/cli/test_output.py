"""What the command writes to files and to streams, and what it refuses to."""

import os
import shlex
import subprocess
import sys

import pytest

import nova_luna as nl
from helpers import COMMAND, command, output

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
PRINTING = ["show game.json", "simulate --games 1", "match random random", "play human"]


@pytest.fixture(autouse=True)
def _with_a_saved_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nl.Game(seed=1).save("game.json")


def shell(line, **options):
    line = f"{shlex.join(COMMAND)} {line}"
    return subprocess.run(line, shell=True, capture_output=True, text=True, timeout=60, **options)


@pytest.mark.parametrize(
    "line",
    [
        "match random mine:\u010d --deals 1",
        "simulate --games 1 --bots mine:\u010d",
        "play human --save \u010d.json",
    ],
)
def test_a_character_that_the_output_lacks_is_spelled_out(tmp_path, line):
    code = "def \u010d(game, rng): return game.legal_moves()[0]"
    (tmp_path / "mine.py").write_text(code, encoding="utf-8")
    done = command(*line.split(), env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, done.stderr) == (0, "")
    assert "\\u010d" in done.stdout


def test_bytes_that_are_no_text_cost_only_their_line():
    line = [*COMMAND, "play", "human", "--save", "new.json", "--seed", "7"]
    env = os.environ | {"PYTHONIOENCODING": "utf-8"}
    subprocess.run(
        line, input=b"\xef\xbb\xbf24@0,0\r\n\xff\n5@1,0\n", env=env, check=True, timeout=60
    )
    assert len(nl.Game.load("new.json").history) == 2


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@posix
@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("show --svg game*.json", "--svg would overwrite"),
        ("review --html game*.json", "--html would overwrite"),
        ("arrange 1 --svg game.json", "which is not a .svg file"),
        ("show game.json --svg link.svg", "which is not a .svg file"),
        ("show game.json --svg new.svg --html old.svg", "which is not a .html file"),
        ("show game.json --html ''", "--html needs a file name"),
        ("show game.json --svg new --html ./new", "cannot both write to ./new"),
        ("show game.json --svg --html", "cannot both write to standard output"),
        ("show game.json --svg - --html /dev/stdout", "cannot both write to standard output"),
        ("review game.json --html --json", "cannot both write to standard output"),
        ("arrange 1 --svg - --json", "cannot both write to standard output"),
        ("show game.json --svg new.svg --html nowhere/page.html", "folder does not exist"),
        ("play --save link.svg", "already exists"),
    ],
)
def test_a_command_refuses_before_it_writes(tmp_path, line, words):
    nl.Game(seed=2).save("game2.json")
    (tmp_path / "old.svg").write_text("<svg/>")
    (tmp_path / "link.svg").symlink_to("game2.json")
    before, done = contents(tmp_path), shell(line, input="")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr
    assert contents(tmp_path) == before


@posix
def test_a_picture_replaces_a_picture_behind_a_link(tmp_path):
    (tmp_path / "old.SVG").write_text("<svg/>")
    (tmp_path / "link").symlink_to("old.SVG")
    output("show", "game.json", "--svg", "link")
    assert (tmp_path / "old.SVG").read_text() == nl.Game(seed=1).to_svg() + "\n"


@pytest.mark.rust
def test_a_dash_is_standard_output(tmp_path):
    picture = output("arrange", 17, 18, "--svg", "-")
    assert (picture[:4], picture[-7:]) == ("<svg", "</svg>\n")
    assert list(contents(tmp_path)) == ["game.json"]


@posix
def test_standard_output_by_name_adds_to_a_log(tmp_path):
    (tmp_path / "log").write_text("old\n")
    assert shell("show game.json --svg /dev/stdout >> log").returncode == 0
    assert (tmp_path / "log").read_text() == f"old\n{nl.Game(seed=1).to_svg()}\n"


def into_a_closed_pipe(line):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as out:
        pipes = {"input": b"help\n", "stdout": out, "stderr": subprocess.PIPE}
        done = subprocess.run([*COMMAND, *line.split()], timeout=60, **pipes)
    return done.returncode, done.stderr


@posix
@pytest.mark.parametrize("line", PRINTING)
def test_a_reader_that_has_gone_ends_the_command_quietly(line):
    assert into_a_closed_pipe(line) == (141, b"")


@posix
@pytest.mark.parametrize(
    "line",
    [
        "show game.json --svg --html out",
        pytest.param("review game.json --iterations 1 --html out", marks=pytest.mark.rust),
        pytest.param("arrange 17 --svg out", marks=pytest.mark.rust),
    ],
)
def test_and_costs_no_file(tmp_path, line):
    assert into_a_closed_pipe(line) == (141, b"")
    assert "</svg>" in (tmp_path / "out").read_text()


@posix
def test_an_output_that_cannot_be_written_gets_one_line():
    done = shell("show game.json 1</dev/null")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


@posix
def test_streams_that_are_closed_are_not_needed(tmp_path):
    assert shell("play human --save new.json <&- >&- 2>&-").returncode == 0
    done = shell("simulate --games 3 --progress <&- 2>&-")
    assert (done.returncode, done.stdout[:7]) == (0, "3 games")


@posix
def test_the_hint_to_resume_works_as_it_stands(tmp_path):
    (tmp_path / "mine.py").write_text("def bot(game, rng): return game.legal_moves()[0]")
    hint = command("play", "human", "mine:bot", "--save=-Ann's game").stdout.splitlines()[-1]
    assert shell(hint.partition("nova-luna ")[2], input="1\n").returncode == 0
    assert nl.Game.load("-Ann's game").history
