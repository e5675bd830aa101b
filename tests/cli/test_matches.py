"""`nova-luna match` with logs, forfeits and programs, and `nova-luna engine`."""

import functools
import json
import math
import os
import shlex
import signal
import subprocess
import sys

import pytest

import nova_luna as nl
from helpers import COMMAND, command, output, played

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
    elo = [[None if math.isinf(x) else x for x in row] for row in result.elo().tolist()]
    assert (fields["names"], fields["elo"]) == (list(result.names), elo)


def test_a_program_that_is_not_built_yet_loses_no_game(tmp_path):
    done = command("match", "run:./nope", "greedy", "--forfeit", "--log", "log")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "cannot start the program ./nope" in done.stderr
    assert (tmp_path / "log").read_text() == ""


def test_a_log_keeps_the_time_limit_and_the_reasons_and_a_folder_the_errors(tmp_path):
    bots = ["run:" + shlex.join([sys.executable, "-c", "exit('oh no')"])] * 2
    line = ["match", *bots, "--deals", 1, "--forfeit", "--log", "log", "--resume"]
    for more in ["--stderr", "errors"], []:
        assert output(*line, *more).count("its standard error says: oh no") == 2
    assert [set(path.read_text().splitlines()) for path in tmp_path.glob("errors/*.txt")] == [
        {"oh no"}
    ] * 2
    assert "seconds=5), not as " in command(*line, "--move-seconds", 9).stderr


def test_forfeits_and_a_log(tmp_path):
    line = ["greedy", "mine:broken", "--forfeit", "--log", "log"]
    seed = summary(*line, "--deals", 1)["seed"]
    assert "already has games" in command("match", *line).stderr
    fields = summary(*line, "--deals", 2, "--resume")
    assert (fields["seed"], fields["forfeits"], fields["win_rates"]) == (seed, [0, 4], [1, 0])
    assert fields["forfeit_reasons"] == [None, "ValueError: no idea"]
    assert (fields["games_from_log"], fields["elo"][1][1], fields["accepted"]) == (2, None, None)
    shown = output("show", "log", "--game", 4)
    assert shown.endswith("\n\nmine:broken forfeited at move 1: ValueError: no idea\n")
    assert "there is no game 5" in command("show", "log", "--game", 5).stderr
    done = command("match", "greedy", "other:broken", *line[2:], "--resume")
    assert (done.returncode, done.stdout) == (2, "")
    assert "the log has the bot mine:broken" in done.stderr


def test_a_gauntlet_and_a_sequential_test():
    fields = summary("greedy", "--against", "random", "greedy", "--deals", 3, "--seed", 0)
    result = nl.match(["greedy"], 3, against=["random", "greedy"], seed=0)
    assert fields["names"] == ["greedy", "random", "greedy#2"]
    assert fields["win_rates"] == result.win_rates().tolist()
    fields = summary("level-2", "greedy", "--sprt", -10, 20, "--seed", 0)
    result = nl.match(["level-2", "greedy"], 1000, sprt=(-10, 20), seed=0)
    assert (fields["accepted"], fields["deals"]) == (False, result.deals)


@pytest.mark.skipif(sys.platform != "linux", reason="looks for the process in /proc")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_stops_the_programs_and_prints_the_seed(tmp_path, name):
    os.mkfifo("pid")
    stuck = "run:sh -c 'read line; echo $$ > pid; exec sleep 1000'"
    line = [*COMMAND, "match", stuck, "random", "--seed", "8", "--move-seconds", "999"]
    number = getattr(signal, name)
    # The tests themselves may be running under `nohup`.
    reset = functools.partial(signal.signal, number, signal.SIG_DFL)
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True, preexec_fn=reset) as process:
        pid = (tmp_path / "pid").read_text().strip()
        process.send_signal(number)
        assert process.communicate(timeout=60)[0] == "0 deals, seed 8\n"
    assert (process.returncode, os.path.exists(f"/proc/{pid}")) == (128 + number, False)


@pytest.mark.rust
@pytest.mark.parametrize("budget", [["--seconds", 10**6], ["--iterations", 10**15]])
def test_an_engine_fits_its_search_to_the_time_of_the_request(budget):
    game = nl.Game(seed=7)
    request = json.dumps({"position": game.position().to_dict(), "seed": "1", "seconds": 0.05})
    assert game.is_legal(output("engine", "search", *budget, input=request).strip())


@pytest.mark.rust
def test_a_search_that_fits_the_time_answers_as_it_would_without_a_limit():
    games = [played(nl.Game(seed=seed), 15) for seed in range(8)]
    requests = [{"position": game.position().to_dict(), "seed": "1"} for game in games]
    lines = [json.dumps(each | more) for more in ({}, {"seconds": 999}) for each in requests]
    answers = output("engine", "search(iterations=100)", input="\n".join(lines)).split()
    assert answers[:8] == answers[8:]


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
