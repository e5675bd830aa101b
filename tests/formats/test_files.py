"""Saving loses nothing."""

import errno
import os
import stat
import subprocess
import sys

import pytest

import nova_luna as nl

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs links and /dev/stdout")
GAME = nl.Game(seed=1)
savers = pytest.mark.parametrize("save", [GAME.save, nl.STANDARD_DECK.save], ids=["game", "deck"])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log").write_text("old\n")
    (tmp_path / "locked").write_text("old\n")
    (tmp_path / "locked").chmod(0o444)
    links = {"to-new": "new", "to-log": "log", "to-locked": "locked", "to-stdout": "/dev/stdout"}
    for name, target in (links | {"loop": "loop"}).items():
        os.symlink(target, name)
    return tmp_path


def contents(folder):
    return {
        path.name: os.readlink(path) if path.is_symlink() else path.read_bytes()
        for path in folder.iterdir()
    }


@savers
@pytest.mark.parametrize(
    ("path", "number"),
    [
        ("locked", errno.EACCES),
        ("to-locked", errno.EACCES),
        ("saves/", errno.ENOENT),
        ("saves/.", errno.ENOENT),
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


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666])
def test_a_link_and_the_mode_stay_and_nobody_may_read_more_meanwhile(folder, monkeypatch, mode):
    def chmod(path, mode, real=os.chmod):
        seen.append(stat.S_IMODE(os.stat(path).st_mode))
        real(path, mode)

    seen = []
    os.chmod("log", mode)
    monkeypatch.setattr(os, "chmod", chmod)
    GAME.save("to-log")
    assert (seen, stat.S_IMODE(os.stat("log").st_mode)) == ([0o600], mode)
    assert (folder / "to-log").is_symlink()
    assert nl.Game.load("log").seed == 1


def test_the_owner_stays():
    owner = (1234, 1234) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown("log", *owner)
    GAME.save("log")
    assert (os.stat("log").st_uid, os.stat("log").st_gid) == owner


def test_the_content_and_then_the_name_reach_the_disk(folder, monkeypatch):
    def fsync(descriptor):
        is_folder = stat.S_ISDIR(os.fstat(descriptor).st_mode)
        seen.append((is_folder, (folder / "log").read_text() == "old\n"))

    seen = []
    monkeypatch.setattr(os, "fsync", fsync)
    GAME.save("log")
    assert seen == [(False, True), (True, False)]


def test_a_pipe_gets_the_text_and_stays_a_pipe(folder):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        GAME.save("pipe")
        assert reader.read() == f"{GAME.to_json()}\n"
    assert (folder / "pipe").is_fifo()


def test_an_open_file_keeps_what_it_holds(folder):
    with open("log", "a") as log:
        GAME.save(f"/dev/fd/{log.fileno()}")
    assert (folder / "log").read_text() == f"old\n{GAME.to_json()}\n"


@pytest.mark.parametrize(("path", "mode"), [("/dev/stdout", "w"), ("to-stdout", "a")])
def test_a_save_to_standard_output_keeps_its_place_among_prints(folder, path, mode):
    code = f"import nova_luna as nl; print(1); nl.Game(seed=1).save({path!r}); print(2)"
    with open("log", mode) as out:
        subprocess.run([sys.executable, "-c", code], stdout=out, check=True)
    old = "old\n" if mode == "a" else ""
    assert (folder / "log").read_text() == f"{old}1\n{GAME.to_json()}\n2\n"
