"""The command with streams that are closed, full or narrow. Windows is simulated."""

import ctypes
import errno
import io
import os
import shlex
import subprocess
import sys
from types import SimpleNamespace

import pytest

import nova_luna as nl
from helpers import COMMAND, command
from nova_luna._cli import main, streams

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
PRINTING = ["--help", "show game.json", "simulate --games 1", "match random random", "play human"]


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
    line = [*COMMAND, "play", "human", "--save", "new.json"]
    env = os.environ | {"PYTHONIOENCODING": "utf-8"}
    subprocess.run(line, input=b"\xef\xbb\xbf1\r\n\xff\n1\n", env=env, check=True, timeout=60)
    assert len(nl.Game.load("new.json").history) == 2


@posix
@pytest.mark.parametrize("redirection", ["<&-", "0>/dev/null"])
def test_an_input_that_cannot_be_read_is_an_empty_one(redirection):
    done = shell(f"play human {redirection}")
    assert (done.returncode, done.stderr) == (0, "")
    assert "The game is saved" in done.stdout


@posix
@pytest.mark.parametrize("line", PRINTING)
@pytest.mark.parametrize("redirection", [">&-", "1</dev/null"])
def test_an_output_that_cannot_be_written_gets_one_line(line, redirection):
    done = shell(f"{line} {redirection}", input="1\n")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "error: standard output: " in done.stderr


@posix
def test_files_are_written_without_any_stream(tmp_path):
    assert shell("show game.json --svg out.svg <&- >&- 2>&-").returncode == 0
    assert (tmp_path / "out.svg").read_text() == nl.Game(seed=1).to_svg() + "\n"


@posix
@pytest.mark.rust
def test_arrange_draws_its_picture_without_an_output(tmp_path):
    assert shell("arrange 17 --svg out.svg >&-").returncode == 2
    assert "Tile 17" in (tmp_path / "out.svg").read_text()


@posix
@pytest.mark.parametrize("redirection", ["2>&-", "2</dev/null"])
def test_a_result_needs_no_standard_error(redirection):
    done = shell(f"simulate --games 3 --progress {redirection}")
    assert (done.returncode, done.stdout[:7]) == (0, "3 games")
    done = shell(f"show missing.json {redirection}")
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize("line", PRINTING)
def test_a_reader_that_has_gone_ends_the_command_quietly(line):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as out:
        pipes = {"input": b"1\n", "stdout": out, "stderr": subprocess.PIPE}
        done = subprocess.run([*COMMAND, *line.split()], timeout=60, **pipes)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("line", PRINTING)
def test_so_does_the_error_that_windows_gives_for_it(capsys, monkeypatch, line):
    class Pipe(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", Pipe())
    assert (main(line.split()), capsys.readouterr().err) == (141, "")


@pytest.mark.parametrize(
    ("platform", "path", "quoted"),
    [
        ("linux", "my game.json", "'my game.json'"),
        ("linux", "-1.json", shlex.quote(f".{os.sep}-1.json")),
        ("win32", r"C:\games\friday-1.json", r"C:\games\friday-1.json"),
        ("win32", r"C:\my games\Ann's.json", '"C:\\my games\\Ann\'s.json"'),
        ("win32", "a&b.json", '"a&b.json"'),
        ("win32", "a%OS%.json", '"a"^%"OS"^%".json"'),
    ],
)
def test_a_path_is_quoted_for_the_shell_at_hand(monkeypatch, platform, path, quoted):
    monkeypatch.setattr(sys, "platform", platform)
    assert streams.quoted(path) == quoted


@posix
def test_the_hint_to_resume_works_as_it_stands(tmp_path):
    (tmp_path / "mine.py").write_text("def bot(game, rng): return game.legal_moves()[0]")
    hint = command("play", "human", "mine:bot", "--save=-Ann's game").stdout.splitlines()[-1]
    assert shell(hint.partition("nova-luna ")[2], input="1\n").returncode == 0
    assert nl.Game.load("-Ann's game").history


@pytest.mark.parametrize(("is_console", "obeys"), [(1, 1), (1, 0), (0, 0)])
def test_a_windows_console_gets_color_only_if_it_agrees(monkeypatch, is_console, obeys):
    modes = []
    kernel = SimpleNamespace(
        GetConsoleMode=lambda console, mode: is_console,
        SetConsoleMode=lambda console, mode: modes.append(mode) or obeys,
    )
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys, "stdout", SimpleNamespace(isatty=lambda: True, fileno=lambda: 1))
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=int))
    assert (streams.style().color, modes) == (bool(obeys), [4] * is_console)
