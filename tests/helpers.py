"""Helpers that several test modules share."""

import html
import json
import os
import random
import re
import signal
import subprocess
import sys
import threading
import time
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import strategies as st

import nova_luna as nl

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
DECK = nl.STANDARD_DECK
COMMAND = [sys.executable, "-m", "nova_luna"]

#: The attributes that a game and a position share.
ATTRIBUTES = [
    *("num_players", "current_player", "turn_order", "players", "wheel", "moon", "offer"),
    *("pile_size", "unseen", "deck", "discs", "is_over", "ranking", "winner", "phase", "note"),
    *("score", "ending", "handicap", "resigned"),
]


def visible(view):
    return {name: getattr(view, name) for name in ATTRIBUTES} | {"moves": view.legal_moves()}


def played(game, moves=1000, bot=nl.bots.Random(), seed=0):  # noqa: B008
    """Return the game after a bot has made this many moves, or has finished it."""
    rng = random.Random(seed)
    for _ in range(moves):
        if not game.is_over:
            game.play(bot(game, rng))
    return game


def pile_of(game):
    return json.loads(game.to_json())["pile"]


def wheel(*tiles):
    """The slots, with these tiles from slot 1 on."""
    return [None, *tiles, *[None] * (11 - len(tiles))]


def command(*arguments, **options):
    options.setdefault("input", "")
    line = [*COMMAND, *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, timeout=300, **options)


def output(*arguments, **options):
    done = command(*arguments, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def python(code, **environment):
    env = os.environ | environment
    line = [sys.executable, "-c", code]
    return subprocess.run(line, capture_output=True, text=True, env=env, timeout=300)


def interrupted(statement):
    """The last line that a process writes after Ctrl-C in a statement that would take hours."""
    if sys.platform == "win32":
        pytest.skip("sends a POSIX signal")
    code = (
        "import signal, nova_luna as nl; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"nl.simulate(1); print(flush=True)\n{statement}"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as process:
        try:
            process.stdout.readline()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            return process.communicate(timeout=20)[1].splitlines()[-1]
        finally:
            process.kill()


def releases_the_gil(call, tries):
    """With a huge switch interval, another thread can only run if the call releases the GIL."""
    go, ran, interval = threading.Event(), [], sys.getswitchinterval()
    thread = threading.Thread(target=lambda: ran.append(go.wait()))
    call()  # The first call may import a module, which also releases the GIL.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        for _ in range(tries):
            if not ran:
                call()
        return bool(ran)
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def made_up_deck(size, seed=0, colors=4, most_tasks=3, costs=(1, 7), highest_id=9999):
    rng = random.Random(seed)

    def task():
        return "".join(rng.choices("TBRY"[:colors], k=rng.randint(1, 4)))

    def tile(id):
        tasks = [task() for _ in range(rng.randint(0, most_tasks))]
        return nl.Tile(id, rng.randrange(colors), rng.randint(*costs), tasks)

    return nl.Deck(map(tile, rng.sample(range(1, highest_id + 1), size)))


PLAYER_COUNTS = st.integers(1, 4)
seeds = st.integers(0, 2**64 - 1)
decks = st.just(DECK) | st.builds(
    made_up_deck,
    size=st.sampled_from([1, 2, 3, 11, 12, 13, 25, 40, 127, 128]),
    seed=st.integers(0, 1000),
    colors=st.sampled_from([1, 2, 4]),
    most_tasks=st.sampled_from([0, 3, 3]),
    costs=st.sampled_from([(1, 7), (1, 1), (1, 99), (99, 99)]),
)


@st.composite
def setups(draw, counts=PLAYER_COUNTS):
    players = draw(counts)
    discs = None if players == 1 else draw(st.sampled_from([None, None, 1, 4, 99]))
    setup = {"num_players": players, "discs": discs, "deck": draw(decks), "seed": draw(seeds)}
    if players > 1 and draw(st.sampled_from([False, False, True])):
        setup["handicap"] = [draw(st.integers(0, (discs or 20) - 1)) for _ in range(players)]
    return setup


@st.composite
def games(draw):
    """Games at any stage, on the default backend."""
    bot = draw(st.sampled_from([nl.bots.Random(), nl.bots.Greedy()]))
    moves = draw(st.sampled_from([0, 1, 5, 10, 12, 20, 40, 60, 1000]))
    return played(nl.Game(**draw(setups())), moves, bot, draw(seeds))


def arrays(results):
    """A run's arrays, as lists."""
    names = ["winner", "discs_left", "time", "num_moves", "score", "owner"]
    found = {name: getattr(results, name) for name in names}
    return {name: None if array is None else array.tolist() for name, array in found.items()}


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data)


def frames(page):
    """The caption and the two pictures of each step, joined as the page's script does."""
    parts = json.loads(re.search("const parts = (.*);", page)[1])

    def markup(number):
        part = parts[int(number)]
        return part.replace("'", '"') if isinstance(part, str) else "".join(map(markup, part))

    found = re.findall(r'<template data-wide="(\d+)" data-narrow="(\d+)">(.*)</template>', page)
    return [(html.unescape(words), markup(wide), markup(narrow)) for wide, narrow, words in found]
