"""`nova-luna match` with logs, forfeits and programs, and `nova-luna engine`."""

import json
import shlex
import sys

import pytest

import nova_luna as nl
from helpers import COMMAND, command, output

MINE = """
import os
print("loading")
calls = iter(range(100))
def first(game, rng): print("thinking"); os.write(1, b"raw"); return game.legal_moves()[0]
def broken(game, rng): raise ValueError("no idea")
def tired(game, rng, error=ValueError):
    if next(calls, None) is None: raise error
    return game.legal_moves()[0]
def stopped(game, rng): return tired(game, rng, KeyboardInterrupt)
"""


@pytest.fixture(autouse=True)
def _with_my_bots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for module in "mine", "other":
        (tmp_path / f"{module}.py").write_text(MINE)


def first(game, rng):
    return game.legal_moves()[0]


def summary(*arguments, status=0):
    done = command("match", *arguments, "--json")
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


@pytest.mark.rust
def test_bots_with_settings_and_a_handicap():
    names = ["search(iterations=1)", "search(iterations=2)", "greedy", "greedy"]
    fields = summary(*names, "--players", 2, "--deals", 1, "--seed", 0, "--handicap", 0, 0, 9, 0)
    result = nl.match(map(nl.bots.get, names), 1, num_players=2, seed=0, handicap=[0, 0, 9, 0])
    assert (fields["names"], fields["elo"]) == (list(result.names), result.elo().tolist())


def test_a_forfeit_tells_its_reason_and_a_log_keeps_the_time_limit(tmp_path):
    line = ["match", "run:./nope", "greedy", "--deals", 1, "--forfeit", "--log", "log"]
    assert "./nope cannot start" in command(*line, cwd=tmp_path).stdout
    assert "./nope cannot start" in command("show", "log", "--game", 1, cwd=tmp_path).stdout
    assert "other bots, " in command(*line, "--move-seconds", 9, cwd=tmp_path).stderr


def test_forfeits_and_a_log(tmp_path):
    line = ["greedy", "mine:broken", "--forfeit", "--log", "log"]
    seed = summary(*line, "--deals", 1)["seed"]
    fields = summary(*line, "--deals", 2)
    assert (fields["seed"], fields["forfeits"], fields["win_rates"]) == (seed, [0, 4], [1, 0])
    games = list(map(nl.Game.from_json, (tmp_path / "log").read_text().splitlines()))
    assert output("show", "log", "--game", 4) == f"{games[3]}\n\nForfeited: ValueError: no idea\n"
    assert "there is no game 5; it has 4 games" in command("show", "log", "--game", 5).stderr
    done = command("match", "greedy", "other:broken", *line[2:])
    assert (done.returncode, done.stdout) == (2, "")
    assert "the log has other bots" in done.stderr


@pytest.mark.rust
def test_a_review_of_a_logged_game(tmp_path):
    nl.match(["greedy", "random"], 1, seed=0, discs=2, log="log")
    game = nl.Game.from_json((tmp_path / "log").read_text().splitlines()[1])
    review = nl.review(game, search=nl.bots.Search(iterations=1), seed=0)
    assert output("review", "log", "--game", 2, "--iterations", 1, "--seed", 0) == f"{review}\n"


@pytest.mark.parametrize(("bot", "status"), [("tired", 1), ("stopped", 130)])
def test_a_match_that_is_stopped_prints_what_it_has(bot, status):
    fields = summary("random", f"mine:{bot}", "--discs", 1, status=status)
    result = nl.match(["random", first], fields["deals"], seed=int(fields["seed"]), discs=1)
    assert fields["win_rates"] == result.win_rates().tolist()


def test_or_at_least_its_seed():
    assert command("match", "random", "mine:broken", "--seed", 8).stdout == "0 deals, seed 8\n"
    assert summary("random", "mine:broken", status=1)["win_rates"] is None


def test_an_engine_plays_as_its_bot_does_whatever_that_prints():
    engine = "run:" + shlex.join([*COMMAND, "engine", "mine:first"])
    fields = summary(engine, "random", "--deals", 3, "--seed", 1, "--handicap", 2, 0)
    result = nl.match([first, "random"], 3, seed=1, handicap=[2, 0])
    assert fields["intervals"] == result.intervals().tolist()


def test_an_engine_repeats_its_answers_and_refuses_a_bad_request():
    position = json.loads(nl.Game(seed=7).position().to_json())
    requests = [json.dumps({"position": position, "seed": str(n % 20)}) for n in range(40)]
    done = command("engine", "random", input="\n".join([*requests, "{}"]))
    answers = done.stdout.splitlines()
    assert (set(answers), answers[:20]) == ({"24@0,0", "5@0,0", "11@0,0"}, answers[20:])
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "request 41: position is missing" in done.stderr


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        ("input(); print('fish')", 2, "answered 'fish'"),
        (
            "print(json.loads(input())['moves'][0]['move'], flush=True); input(); input()",
            1,
            "0.1 s",
        ),
    ],
)
def test_a_program_that_fails_gets_one_line(code, status, words):
    program = "run:" + shlex.join([sys.executable, "-c", f"import json; {code}"])
    done = command("match", program, "random", "--move-seconds", 0.1)
    assert (done.returncode, done.stderr.count("\n")) == (status, 1)
    assert words in done.stderr


@pytest.mark.parametrize("seat", ["run:python mine.py", "mine:first", "search(workers=999)", [1]])
def test_a_saved_game_names_only_built_in_bots(tmp_path, seat):
    fields = json.loads(nl.Game().to_json()) | {"seats": [seat, "human"]}
    (tmp_path / "game.json").write_text(json.dumps(fields))
    done = command("play", "--resume", "game.json")
    assert (done.returncode, done.stdout) == (2, "")
    assert "name the seats again" in done.stderr
