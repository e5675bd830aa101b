"""The command, as a shell runs it. `test_play.py` covers the dialogue."""

import json
import os
import re
from xml.etree.ElementTree import canonicalize

import pytest

import nova_luna as nl
from helpers import DATA, ROOT, Page, command, output, played

TESTS = ROOT / "tests"


def test_version_and_help():
    assert output("--version").startswith(f"nova-luna {nl.__version__}\n")
    listing = output("--help")
    for name in "simulate", "play", "web", "show", "hint", "review", "match", "engine", "arrange":
        assert name in listing
        assert f"usage: nova-luna {name}" in output(name, "--help")


def test_simulate_sums_up_what_the_library_gives(backend):
    arguments = ["simulate", "--games", 50, "--players", 3, "--seed", 4, "--discs", 9]
    arguments += ["--handicap", 2, 0, 1]
    summary, results = (
        json.loads(output(*arguments, "--json")),
        nl.simulate(50, num_players=3, seed=4, discs=9, handicap=[2, 0, 1]),
    )
    assert (summary["backend"], summary["seed"]) == (backend, "4")
    assert summary["win_rates"] == results.win_rates().tolist()
    assert summary["mean_moves"] == results.num_moves.mean()
    assert summary["mean_discs_placed"] == ([7, 9, 8] - results.discs_left).sum() / 50
    assert summary["endings"]["last_disc"] == (results.discs_left == 0).sum()
    text = output(*arguments)
    for rate, (low, high) in zip(summary["win_rates"], summary["intervals"], strict=True):
        assert low < rate < high
        assert f"{rate:.2%}  {low:.2%} to {high:.2%}" in text
    assert re.search(rf"backend  {backend}\nspeed .* games a second", text)


def test_simulate_solo_with_a_deck_file():
    deck = DATA / "decks" / "unicode-text.txt"
    arguments = ["simulate", "--games", 9, "--players", 1, "--seed", 0, "--deck", deck]
    mean = nl.simulate(9, num_players=1, seed=0, deck=nl.Deck.load(deck)).score.mean()
    assert json.loads(output(*arguments, "--json"))["mean_score"] == mean
    assert f"score    {mean:.2f}" in output(*arguments)


def test_match_with_a_users_bot():
    summary = json.loads(
        output("match", "greedy", "user_bots:dice", "--deals", 5, "--json", cwd=TESTS)
    )
    assert (summary["bots"], summary["win_rates"]) == (["greedy", "user_bots:dice"], [1.0, 0.0])
    expected = nl.match(["greedy", "random"], 5, num_players=1, seed=1)
    assert (
        output("match", "greedy", "random", "--players", 1, "--deals", 5, "--seed", 1)
        == f"{expected}\n"
    )


def test_an_illegal_move_by_a_bot_gets_one_line():
    done = command("match", "random", "user_bots:cheat", "--seed", 3, cwd=TESTS)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "bot cheat (seat 1, game 0 of seed 3, move 2)" in done.stderr


@pytest.mark.parametrize(
    ("line", "code", "error"),
    [
        ("match random", "def bot(game, rng): sys.exit()", "SystemExit"),
        ("simulate --bots", "def bot(game, rng): open('nowhere')", "FileNotFoundError"),
        ("simulate --bots", "sys.exit(0)", "SystemExit"),
        ("simulate --bots", "import nowhere", "ModuleNotFoundError"),
        ("match random", "class bot:\n def __init__(self): sys.exit()", "SystemExit"),
        ("play", "def bot(game, rng): input()", "EOFError"),
        ("play", "def bot(game, rng): raise BrokenPipeError", "BrokenPipeError"),
    ],
)
def test_a_bot_that_raises_or_exits_gets_its_traceback(tmp_path, line, code, error):
    (tmp_path / "mine.py").write_text(f"import sys\n{code}")
    done = command(*line.split(), "mine:bot", cwd=tmp_path)
    assert done.returncode == 1
    assert re.search(rf'mine.py", line \d.*\n{error}', done.stderr, re.DOTALL)


@pytest.mark.parametrize("line", ["simulate --games 1 --bots", "match --deals 1 random"])
def test_what_a_bot_prints_goes_to_standard_error(tmp_path, line):
    (tmp_path / "mine.py").write_text(
        "import os; print('loading')\n"
        "def bot(game, rng): print('thinking'); os.write(1, b'raw'); return game.legal_moves()[0]"
    )
    done = command(*line.split(), "mine:bot", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["players"] == 2
    assert "loading\n" in done.stderr
    assert "thinking\nraw" in done.stderr


@pytest.mark.parametrize(("error", "status"), [("KeyboardInterrupt", 130), ("ValueError", 1)])
@pytest.mark.parametrize("calls", [0, 400])
def test_a_run_that_is_stopped_prints_what_it_has(tmp_path, error, status, calls):
    (tmp_path / "mine.py").write_text(
        f"calls = iter(range({calls}))\n"
        "def bot(game, rng):\n"
        f"    if next(calls, None) is None: raise {error}\n"
        "    return game.legal_moves()[0]"
    )
    done = command("simulate", "--bots", "mine:bot", "random", "--json", cwd=tmp_path)
    summary = json.loads(done.stdout)
    assert (done.returncode, summary["games"] > 0) == (status, calls > 0)
    if calls:
        bots = [lambda game, rng: game.legal_moves()[0], "random"]
        results = nl.simulate(summary["games"], bots=bots, seed=int(summary["seed"]))
        assert summary["mean_moves"] == results.num_moves.mean()
    text = command("simulate", "--bots", "mine:bot", "--seed", 4, cwd=tmp_path).stdout
    assert re.match(r"\d+ games?, 2 players, seed 4\n", text)


@pytest.mark.parametrize("line", ["--version", "simulate", "play"])
def test_an_unknown_backend_gets_one_line(tmp_path, line):
    done = command(line, cwd=tmp_path, env=os.environ | {"NOVA_LUNA_BACKEND": "Rust"})
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "NOVA_LUNA_BACKEND must be 'rust' or 'python', not 'Rust'" in done.stderr


@pytest.mark.rust
def test_arrange(tmp_path):
    assert "3 of 3 tasks completed: the most possible" in output(
        "arrange", 17, 18, 35, 52, "--svg", tmp_path / "best.svg"
    )
    assert "Tile 52" in (tmp_path / "best.svg").read_text()
    best = json.loads(output("arrange", "--deck", DATA / "decks" / "clean.csv", "--json"))
    assert (len(best["display"]), best["optimal"]) == (4, True)


@pytest.mark.parametrize("as_position", [False, True])
def test_show(tmp_path, as_position):
    game = played(nl.Game(seed=1), 14)
    (tmp_path / "saved").write_text((game.position() if as_position else game).to_json())
    assert output("show", tmp_path / "saved") == f"{game}\n"
    assert (
        output("show", tmp_path / "saved", "--svg")
        == f"{(game.position() if as_position else game).to_svg()}\n"
    )
    assert output("show", tmp_path / "saved", "--html", tmp_path / "page.html") == ""
    assert "<title>saved</title>" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_show_writes_the_librarys_documents(tmp_path):
    game = played(nl.Game(seed=1), 3)
    game.metadata["names"] = ["Ada", "\u010ce\u0148ek"]
    game.save(tmp_path / "Nova Luna")
    output("show", "Nova Luna", "--svg", "out.svg", "--html", "out.html", cwd=tmp_path)
    assert (tmp_path / "out.svg").read_text(encoding="utf-8") == game.to_svg() + "\n"
    assert (tmp_path / "out.html").read_text(encoding="utf-8") == game.to_html() + "\n"
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    narrow = output("show", "Nova Luna", "--svg", cwd=tmp_path, env=env)
    assert canonicalize(narrow) == canonicalize(game.to_svg())


def test_the_page_is_self_contained_and_keeps_a_name_as_text(tmp_path):
    name, game = "a&amp;'$title \u010d.json", played(nl.Game(seed=7), 2)
    game.save(tmp_path / name)
    page = Page(output("show", tmp_path / name, "--html"))
    assert name in page.texts
    assert not {"src", "href"} & {key for key, _ in page.attributes}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "required"),
        ("dance", "invalid choice"),
        ("simulate --games many", "invalid int"),
        ("simulate --games 0", "--games must be from 1"),
        ("simulate --players 5", "--players must be from 1 to 4"),
        ("simulate --seed -1", "seed must be from 0"),
        ("simulate --bots clever", "unknown bot 'clever'; choose from"),
        ("match level-1 level-11", "unknown bot 'level-11'"),
        ("simulate --bots nowhere:bot", "cannot load bot 'nowhere:bot'"),
        ("simulate --bots os:nothing", "no function or class"),
        ("simulate --bots os:sep", "os:sep"),
        ("simulate --seconds 1", "not playing"),
        ("simulate --deck missing.csv", "missing.csv: No such file"),
        ("match random random --deck game.json", "error: game.json: "),
        ("match search random --seconds nan", "seconds must be above 0"),
        ("match random random --move-seconds 1", "--move-seconds applies to programs"),
        ("match random random --workers 0", "workers must be from 1"),
        ("web --port 70000 --games games", "the port must be from 0"),
        ("arrange 1 1", "tile 1 appears more than once"),
        ("arrange 99", "tile 99 is not in the deck"),
        ("review game.json --iterations 0", "iterations must be from 1"),
        ("play --save game.json", "already exists"),
        ("play --resume game.json --seed 0", "--seed cannot be used with --resume"),
        ("play --resume game.json --handicap 1 0", "--handicap cannot be used with --resume"),
        ("play --handicap 20 0", "a handicap must be from 0 to 19"),
        ("play --names Ada", "2 names, one for each seat"),
        ("play --resume game.json human", "2 seats, but you named 1"),
    ],
)
def test_bad_arguments_get_one_line(tmp_path, arguments, words):
    nl.Game(seed=1).save(tmp_path / "game.json")
    done = command(*arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr
    assert nl.Game.load(tmp_path / "game.json").seed == 1
