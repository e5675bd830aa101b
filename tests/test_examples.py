"""The programs under examples/."""

import http.client
import random
import re
import subprocess
import sys

import pytest

import nova_luna as nl
from helpers import ROOT


@pytest.fixture
def server():
    """A function that asks the example server, and the two players' tokens."""
    line = [sys.executable, ROOT / "examples" / "server.py", "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        links = [re.search(r"127.0.0.1:(\d+)/#\d-(\w+)", process.stdout.readline()) for _ in "01"]

        def ask(path, move=None, token=""):
            connection = http.client.HTTPConnection("127.0.0.1", int(links[0][1]), timeout=30)
            connection.request(
                "POST" if move else "GET", path, move, {"Authorization": f"Bearer {token}"}
            )
            with connection.getresponse() as response:
                return response.status, response.read().decode()

        yield ask, [link[2] for link in links]
        process.kill()


def test_a_whole_game_against_the_server(server):
    (ask, tokens), rng = server, random.Random(0)
    position = nl.Position.from_json(ask("/position")[1])
    assert ask("/move", "refill", tokens[1]) == (403, "it is not your turn")
    assert ask("/move", "refill", tokens[0])[0] == ask("/move", b"\xff", tokens[0])[0] == 400
    assert (ask("/")[0], ask("/game")[0]) == (200, 404)
    while not position.is_over:
        status, text = ask(
            "/move", str(rng.choice(position.legal_moves())), tokens[position.current_player]
        )
        position = nl.Position.from_json(text)
        assert (status, text) == (200, position.to_json())
    assert ask("/table.svg") == (200, position.to_svg())
    assert position.winner in (0, 1)


@pytest.mark.rust
def test_the_trained_policy_beats_the_random_bot():
    line = [sys.executable, ROOT / "examples" / "train_policy.py", "--deals", "100"]
    printed = subprocess.check_output(line, text=True)
    assert float(re.search(r"Policy +([\d.]+)%", printed)[1]) >= 90
