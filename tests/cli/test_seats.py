"""How `nova-luna play` stores who plays each seat, and what the commands call the players."""

import json
import shlex
import shutil
import sys

import pytest

import nova_luna as nl
from helpers import DATA
from nova_luna._cli import main
from nova_luna._game import referee


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run the command in this process, with a person who quits at once. Return its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("builtins.input", lambda prompt: print(prompt) or "quit")

    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return capsys.readouterr()[bool(status)]

    return run


def saved():
    return nl.Game.load("game.json")


def resume_line(output):
    return shlex.split(output.splitlines()[-1].partition("nova-luna ")[2])


def test_a_game_of_the_board_keeps_its_seats_and_everything_else(run):
    game = nl.Game(seed=7)
    game.metadata = {"names": ["Level 2", "Ada"], "kinds": ["level-2", "person"], "tokens": [1, 2]}
    game.save("game.json")
    output = run("play", "--resume", "game.json")
    assert output.startswith("Level 2 places")
    assert "\nAda (tile, hint" in output
    assert (saved().metadata, len(saved().history)) == (game.metadata, 1)


@pytest.mark.parametrize(
    ("sample", "kinds", "names"),
    [
        ("game-v1-seats.json", ["level-2", "person", "greedy"], ["level-2", "Human", "greedy"]),
        ("game-v1-play.json", ["person", "level-2"], ["Ada", "Robot"]),
        ("game-v1-web.json", ["person", "level-2"], ["Ada", "Level-2 1"]),
    ],
)
def test_stored_games_open_with_their_seats(run, tmp_path, sample, kinds, names):
    shutil.copy(DATA / "stored" / sample, "game.json")
    history = saved().history
    assert all(f"\n{name}: " in run("show", "game.json") for name in names)
    assert f"\n{names[kinds.index('person')]} (tile" in run("play", "--resume", "game.json")
    assert (saved().metadata["kinds"], saved().metadata["names"]) == (kinds, names)
    assert saved().history[: len(history)] == history
    assert "seats" not in json.loads((tmp_path / "game.json").read_text())


@pytest.mark.rust
@pytest.mark.parametrize(
    "arguments", ["human search --iterations 1", "--iterations 1", "human search(iterations=1)"]
)
def test_the_resume_line_brings_back_the_same_search(run, monkeypatch, arguments):
    line = resume_line(run("play", *arguments.split(), "--save", "game.json", "--seed", 7))
    asked, ask = set(), referee.ask
    monkeypatch.setattr(referee, "ask", lambda *args: asked.add(args[0].bot) or ask(*args))
    game = saved()
    game.play("5@0,0")
    game.save("game.json")
    run(*line)
    assert asked == {nl.bots.Search(iterations=1)}


@pytest.mark.rust
def test_a_new_budget_replaces_the_saved_one(run):
    run("play", "human", "search", "level-1", "--seconds", 0.5, "--save", "game.json")
    assert saved().metadata["kinds"] == ["person", "search(seconds=0.5)", "level-1"]
    run("play", "--resume", "game.json", "--iterations", 2)
    assert saved().metadata["kinds"] == ["person", "search(iterations=2)", "level-1"]


@pytest.mark.rust
def test_the_resume_line_names_a_program_with_its_time_limit(run):
    seats = ["human", "run:./my-bot --fast", "search"]
    line = resume_line(
        run("play", *seats, "--move-seconds", 30, "--iterations", 1, "--save", "game.json")
    )
    seats[2] = "search(iterations=1)"
    assert line == ["play", "--resume", "game.json", *seats, "--move-seconds", "30.0"]
    assert resume_line(run(*line)) == line


def test_other_seats_rename_only_the_players_who_had_no_name_of_their_own(run):
    run("play", "human", "greedy", "greedy", "--save", "game.json")
    assert saved().metadata["names"] == ["Human", "greedy", "greedy#2"]
    run("play", "--resume", "game.json", "--names", "Ada", "Greedy", "Robot")
    run("play", "human", "random", "level-1", "--resume", "game.json")
    assert saved().metadata["names"] == ["Ada", "random", "Robot"]


@pytest.mark.parametrize("field", ["seats", "kinds"])
@pytest.mark.parametrize("seat", ["mine:bot", "run:touch ran", "greedy#:", "level-11", 7])
def test_a_file_never_imports_a_module_or_starts_a_program(run, tmp_path, field, seat):
    (tmp_path / "mine.py").write_text("open('ran', 'w').close()")
    seats = {field: [seat, "human"]}
    text = json.dumps(
        json.loads(nl.Game().to_json()) | (seats if field == "seats" else {"metadata": seats})
    )
    (tmp_path / "game.json").write_text(text)
    run("show", "game.json")
    if seat == "greedy#:":
        assert " places tile" in run("play", "--resume", "game.json")
    else:
        assert "name the seats again" in run("play", "--resume", "game.json", status=2)
        assert (tmp_path / "game.json").read_text() == text
    assert not (tmp_path / "ran").exists()
