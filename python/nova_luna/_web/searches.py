"""Runs a limited number of searches. Long ones stream JSON lines until the client leaves."""

import json
import os
import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from pathlib import Path
from string import ascii_uppercase

from flask import Response, abort, render_template, request, stream_with_context

import nova_luna as nl
from nova_luna._web import seats, store, views

#: How many analyses, hints and reviews may run at once, and how many bots may think at once.
MAX_SEARCHES, MAX_BOTS = 8, 24
HINT_SECONDS, ANALYSIS_SECONDS = 2, 20
NEEDS_RUST = (
    "Levels 4 to 10, hints, reviews and move ratings need the Rust core, which is not installed. "
    'Run "nova-luna --version" to see how to get it.'
)

_searches, _bots = threading.Semaphore(MAX_SEARCHES), threading.Semaphore(MAX_BOTS)
#: One bot per core. More at once would finish no sooner, and would slow down the pages.
_cores = threading.Semaphore(os.cpu_count() or 1)


class Disconnected(threading.Event):
    """An event that is set once the client of this request has closed its connection."""

    def __init__(self) -> None:
        super().__init__()
        self.has_left = request.environ.get("waitress.client_disconnected", lambda: False)

    def is_set(self) -> bool:
        return bool(self.has_left())


@contextmanager
def _acquire_or_refuse(slots: threading.Semaphore, message: str) -> Iterator[None]:
    if not slots.acquire(blocking=False):
        abort(503, message)
    try:
        yield
    finally:
        slots.release()


@contextmanager
def searching() -> Iterator[None]:
    if nl.BACKEND != "rust":
        abort(501, NEEDS_RUST)
    busy = f"The board runs at most {MAX_SEARCHES} searches at once. Try again in a moment."
    with _acquire_or_refuse(_searches, busy):
        yield


def highest_level() -> int:
    return 10 if nl.BACKEND == "rust" else 3


def _needs_stand_in(kind: str) -> bool:
    """Whether the highest level has to play for this bot.

    A bot's name comes from a file, so it never goes to `nl.bots.get`, which can run programs.
    """
    if kind in (seats.PERSON, "random", "greedy"):
        return False
    return kind not in seats.LEVELS or seats.LEVELS[kind] > highest_level()


def has_stand_in(game: nl.Game) -> bool:
    return any(map(_needs_stand_in, seats.kinds(game)))


def bot_move(kind: str, position: nl.Position) -> nl.Move:
    bot: Callable[[nl.Position], nl.Move]
    if kind in ("random", "greedy"):
        bot = nl.bots.Random() if kind == "random" else nl.bots.Greedy()
    else:
        bot = nl.bots.Level(highest_level() if _needs_stand_in(kind) else seats.LEVELS[kind])
    busy = f"At most {MAX_BOTS} bots can think at once. Yours will move shortly."
    with _acquire_or_refuse(_bots, busy), _cores:
        return bot(position)


def advice(game: nl.Game, seconds: float) -> Response:
    """Stream the best moves, with ratings that improve as the search goes on."""
    if game.is_over:
        abort(409, "The game is over.")

    def lines() -> Iterator[dict[str, object]]:
        for ratings in nl.bots.Search(seconds=seconds).deepen(game, stop=Disconnected()):
            best = _worth_showing(ratings)
            marks = {
                each.move: views.Mark(views.value(game, each.value), each is best[0], letter)
                for letter, each in zip(ascii_uppercase, best, strict=False)
            }
            yield {"html": render_template("advice.html", game=game, ratings=best, marks=marks)}

    return _stream(lines())


def _worth_showing(ratings: list[nl.Rating]) -> list[nl.Rating]:
    """The three best moves, and the best move with each other tile on offer."""
    tiles = [each.move.tile_id if isinstance(each.move, nl.Place) else None for each in ratings]
    return [each for n, each in enumerate(ratings) if n < 3 or tiles[n] not in tiles[:n]]


def review(game: nl.Game, path: Path) -> Response:
    """Stream the progress of a review, and save the review to the path."""
    stop, fractions = Disconnected(), queue.SimpleQueue[float | None]()

    def report(done: int, total: int) -> None:
        fractions.put(done / total)

    def work() -> None:
        try:
            store.write_review(path, nl.review(game, progress=report, stop=stop))
        except CancelledError:
            pass
        finally:
            fractions.put(None)

    def lines() -> Iterator[dict[str, object]]:
        threading.Thread(target=work, daemon=True).start()
        for fraction in iter(fractions.get, None):
            yield {"progress": fraction}
        yield {"reviewed": path.exists()}

    return _stream(lines())


def _stream(lines: Iterator[dict[str, object]]) -> Response:
    slot = ExitStack()
    slot.enter_context(searching())
    texts = stream_with_context(json.dumps(line) + "\n" for line in lines)
    response = Response(texts, mimetype="application/x-ndjson")
    response.call_on_close(slot.close)
    return response
