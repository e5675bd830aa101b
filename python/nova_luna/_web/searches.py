"""Searches, within limits. A long one answers in lines of JSON, until its client leaves."""

import json
import os
import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from pathlib import Path

from flask import Response, abort, render_template, request, stream_with_context

import nova_luna as nl
from nova_luna._web import store, views

#: How many analyses, hints and reviews may run at once, and how many bots may think.
MAX_SEARCHES, MAX_BOTS = 8, 24
NEEDS_RUST = (
    "Levels 4 to 10, hints, reviews and the values of moves need the Rust core, which this "
    'installation lacks. "nova-luna --version" tells how to get it.'
)

_searches, _bots = threading.Semaphore(MAX_SEARCHES), threading.Semaphore(MAX_BOTS)
#: Bots take turns at the cores. All at once they would be no quicker, and would slow the pages.
_cores = threading.Semaphore(os.cpu_count() or 1)


class Leaving(threading.Event):
    """It is set once the client of this request has closed its connection."""

    def __init__(self) -> None:
        super().__init__()
        self.has_left = request.environ.get("waitress.client_disconnected", lambda: False)

    def is_set(self) -> bool:
        return bool(self.has_left())


@contextmanager
def _one_of(places: threading.Semaphore, refusal: str) -> Iterator[None]:
    if not places.acquire(blocking=False):
        abort(503, refusal)
    try:
        yield
    finally:
        places.release()


@contextmanager
def searching() -> Iterator[None]:
    if nl.BACKEND != "rust":
        abort(501, NEEDS_RUST)
    with _one_of(_searches, f"The board runs at most {MAX_SEARCHES} searches at once. Try again."):
        yield


def bot_move(kind: str, position: nl.Position) -> nl.Move:
    bot: Callable[[nl.Position], nl.Move]
    if kind in ("random", "greedy"):
        bot = nl.bots.Random() if kind == "random" else nl.bots.Greedy()
    else:
        bot = nl.bots.Level(min(level(kind), highest_level()))
    with _one_of(_bots, f"At most {MAX_BOTS} bots think at once. Yours is waiting."), _cores:
        return bot(position)


def level(kind: str) -> int:
    """It is 0 for a person. Stored games may also name "search", "greedy" and "random"."""
    return 10 if kind == "search" else int(kind.partition("-")[2] or 0)


def highest_level() -> int:
    return 10 if nl.BACKEND == "rust" else 3


def advice(game: nl.Game, seconds: float) -> Response:
    """The best moves, ever more closely rated."""
    if game.is_over:
        abort(409, "The game is over.")

    def lines() -> Iterator[dict[str, object]]:
        for ratings in nl.bots.Search(seconds=seconds).deepen(game, stop=Leaving()):
            best = _worth_showing(ratings)
            marks = {each.move: views.value(game, each.value) for each in best}
            yield {"html": render_template("advice.html", game=game, ratings=best, marks=marks)}

    return _stream(lines())


def _worth_showing(ratings: list[nl.Rating]) -> list[nl.Rating]:
    """The three best moves, and the best of each other tile of the offer."""
    tiles = [each.move.tile_id if isinstance(each.move, nl.Place) else None for each in ratings]
    return [each for n, each in enumerate(ratings) if n < 3 or tiles[n] not in tiles[:n]]


def review(game: nl.Game, path: Path) -> Response:
    """Tells its progress, and writes the review to the path."""
    stop, shares = Leaving(), queue.SimpleQueue[float | None]()

    def tell(done: int, total: int) -> None:
        shares.put(done / total)

    def work() -> None:
        try:
            store.write_review(path, nl.review(game, seed=0, progress=tell, stop=stop))
        except CancelledError:
            pass
        finally:
            shares.put(None)

    def lines() -> Iterator[dict[str, object]]:
        threading.Thread(target=work, daemon=True).start()
        for share in iter(shares.get, None):
            yield {"progress": share}
        yield {"reviewed": path.exists()}

    return _stream(lines())


def _stream(lines: Iterator[dict[str, object]]) -> Response:
    place = ExitStack()
    place.enter_context(searching())
    texts = stream_with_context(json.dumps(line) + "\n" for line in lines)
    response = Response(texts, mimetype="application/x-ndjson")
    response.call_on_close(place.close)
    return response
