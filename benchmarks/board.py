"""How quickly the board responds while 20 games against level 10 and 4 analyses run."""

import html
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import nova_luna as nl

GAMES, ANALYSES, SECONDS = 20, 4, 15
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def visit(port: int, method: str, url: str, body: str = "") -> str:
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request(method, url, body, FORM)
        response = connection.getresponse()
        text = response.read().decode()
    if response.status >= 400:
        raise RuntimeError(f"status {response.status} for {url}")
    return visit(port, "GET", response.headers["Location"]) if response.status == 303 else text


def attribute(page: str, name: str) -> str:
    found = re.search(f"data-{name}=(['\"])(.*?)\\1", page)
    return html.unescape(found[2]) if found else ""


def play(port: int, done: threading.Event) -> int:
    """Play without pausing, which loads the server far more than a person would."""
    page, moves = "", 0
    while not done.is_set():
        if choices := attribute(page, "choices"):
            move = random.choice([*json.loads(choices)])
            page = visit(port, "POST", attribute(page, "play") + move)
        elif bot := attribute(page, "bot"):
            page, moves = visit(port, "POST", bot), moves + 1
        else:
            page = visit(port, "POST", "/", "kind0=person&kind1=level-10")
    return moves


def analyze(port: int, done: threading.Event) -> None:
    while not done.is_set():
        visit(port, "POST", f"/positions/{nl.Game().position().to_code()}")


def measure(port: int) -> None:
    game = nl.Game(seed=7)
    for seed in range(30):
        game.play(nl.bots.Greedy()(game, random.Random(seed)))
    done, waits = threading.Event(), list[float]()
    with ThreadPoolExecutor(GAMES + ANALYSES) as pool:
        games = [pool.submit(play, port, done) for _ in range(GAMES)]
        analyses = [pool.submit(analyze, port, done) for _ in range(ANALYSES)]
        try:
            end = time.perf_counter() + SECONDS
            while (started := time.perf_counter()) < end:
                visit(port, "GET", f"/positions/{game.position().to_code()}")
                waits.append(1000 * (time.perf_counter() - started))
                time.sleep(0.1)
        finally:
            done.set()
    for analysis in analyses:
        analysis.result()
    print(f"{sum(each.result() for each in games)} moves of level 10 in {SECONDS} s")
    print(f"{len(waits)} pages: median {statistics.median(waits):.0f} ms, max {max(waits):.0f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        line = [sys.executable, "-m", "nova_luna", "web", "--port=0", f"--games={folder}"]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                measure(int(re.findall(r":(\d+)/", server.stdout.readline())[0]))
            finally:
                server.kill()


if __name__ == "__main__":
    main()
