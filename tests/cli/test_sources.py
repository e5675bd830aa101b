"""Saves, positions, codes, logs and reviews, in each command that reads them."""

import json
import random
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

import nova_luna as nl
from helpers import COMMAND, made_up_deck, played
from nova_luna._cli import main

GAME = played(nl.Game(seed=1), 14)
CODE = GAME.position().to_code()
sources = pytest.mark.parametrize("source", ["game.json", "position.json", CODE])


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run the command in this process, and return its output or its error."""
    monkeypatch.chdir(tmp_path)
    GAME.save("game.json")
    (tmp_path / "position.json").write_text(GAME.position().to_json())

    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return capsys.readouterr()[bool(status)]

    return run


@sources
def test_show(run, source):
    assert run("show", source) == f"{GAME}\n"


@pytest.mark.rust
@sources
def test_hint_gives_the_searchs_ratings(run, source):
    ratings = nl.bots.Search(iterations=50).rate(GAME, random.Random(3))
    line = ["hint", source, "--iterations", 50, "--seed", 3]
    fields = json.loads(run(*line, "--top", 2, "--json"))
    assert (fields["player"], fields["seed"]) == (GAME.current_player, "3")
    assert [(row["move"], row["value"], row["line"]) for row in fields["moves"]] == [
        (str(each.move), each.value, list(map(str, each.line))) for each in ratings[:2]
    ]
    best, words = ratings[0], " ".join(run(*line).split())
    assert f"{best.move}, with a chance of about {best.value:.0%}, then Player " in words
    assert words.count("@") >= words.count("with a chance") == 5


@pytest.mark.rust
@pytest.mark.parametrize("players", [2, 4])
def test_a_hint_says_who_plays_each_move_and_is_the_same_every_time(run, players):
    game, names = played(nl.Game(players, seed=1), 12), ["Ada", "Ben", "Cy", "Dee"][:players]
    game.metadata["names"] = names
    game.save("named.json")
    line = ["hint", "named.json", "--iterations", 50, "--top", 1]
    text, [best] = run(*line), json.loads(run(*line, "--json"))["moves"]
    assert run(*line) == text
    game.play(best["move"])
    for turn in text.partition("then")[2].split(";"):
        name, *moves = turn.split()
        for move in moves:
            assert name == names[game.current_player]
            game.play(move)
    assert list(map(str, game.history[12:])) == best["line"]
    assert len(best["line"]) > 2


@pytest.mark.parametrize("source", ["position.json", CODE])
def test_a_game_from_a_position_gets_a_file_of_its_own(run, tmp_path, monkeypatch, source):
    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    assert "--resume nova-luna-1.json" in run(
        "play", "human", "human", "--resume", source, "--seed", 5
    )
    expected = nl.Game.from_position(GAME.position(), seed=5)
    assert (tmp_path / "nova-luna-1.json").read_text().startswith(expected.to_json()[:-1])
    assert "already exists" in run("play", "--resume", source, "--save", "position.json", status=2)
    assert (tmp_path / "position.json").read_text() == GAME.position().to_json()


@sources
def test_web_is_given_the_game_to_open(run, monkeypatch, source):
    given = {}
    monkeypatch.setattr("nova_luna._web.serve", lambda **settings: given.update(settings))
    run("web", source, "--games", "kept")
    assert str(given.pop("opened")) == str(GAME)
    assert given == {"host": "127.0.0.1", "port": 8000, "games": "kept"}


@pytest.mark.usefixtures("run")
def test_web_serves_the_board():
    line = [*COMMAND, "web", CODE, "--port", "0", "--games", "kept"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with build_opener(ProxyHandler({})).open(address, timeout=60) as page:
                assert b"Nova Luna" in page.read()
        finally:
            server.kill()


def test_web_says_which_extra_it_needs(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "waitress", None)
    assert "nova_luna[web]" in run("web", "--port", 0, "--games", "kept", status=2)


def test_a_code_of_another_deck(run):
    game = nl.Game(deck=made_up_deck(20), seed=0)
    game.deck.save("deck.csv")
    assert run("show", game.position().to_code(), "--deck", "deck.csv") == f"{game}\n"
    assert "a different deck" in run("show", game.position().to_code(), status=2)
    assert "--deck cannot change" in run("show", "game.json", "--deck", "deck.csv", status=2)


@pytest.mark.parametrize("count", [2, 5000])
def test_a_log_of_any_size_gives_its_games(run, tmp_path, count):
    (tmp_path / "log").write_text(f"{nl.Game().to_json()}\n" * (count - 1) + f"\n{GAME.to_json()}")
    assert run("show", "log", "--game", count) == f"{GAME}\n"
    assert "choose one with --game N" in run("show", "log", status=2)


def test_a_damaged_game_is_not_mistaken_for_a_log(run, tmp_path):
    for text in GAME.to_json() + " x", " " * 1_000_000 + GAME.to_json():
        (tmp_path / "game.json").write_text(text)
        assert "--game" not in run("show", "game.json", status=2)


def test_an_argument_that_is_neither_a_file_nor_a_code(run):
    assert "is neither a file nor a valid code: the code is incomplete" in run(
        "show", CODE[:-1], status=2
    )
    assert "1.json: No such file" in run("show", "1.json", status=2)


@pytest.mark.rust
def test_a_stored_review_is_read_without_a_search(run, tmp_path, monkeypatch):
    review = nl.review(GAME, search=nl.bots.Search(iterations=5), seed=0)
    stored = run("review", "game.json", "--json", "--iterations", 5, "--seed", 0)
    assert stored == review.to_json() + "\n"
    (tmp_path / "review.json").write_text(stored)
    monkeypatch.setattr(nl, "review", None)
    assert run("review", "review.json", "--svg", "out.svg") == f"{review}\n"
    assert (tmp_path / "out.svg").read_text(encoding="utf-8") == review.to_svg() + "\n"
    assert "leave out --seed" in run("review", "review.json", "--seconds", 1, status=2)
    assert "use 'nova-luna hint'" in run("review", "position.json", status=2)
    for command in ["show"], ["hint"], ["web"], ["play", "--resume"]:
        assert "use 'nova-luna review'" in run(*command, "review.json", status=2)
