"""Games in a folder, one file each. A file reveals the pile and the tokens, so it is never sent.

Besides the seats, a game's metadata may hold the token of its `host`, the id of its `rematch`, and
for a real table, the form that set it up (`table`) and the tiles of an undone refill (`picked`).
"""

import hashlib
import re
import secrets
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from flask import abort, current_app

import nova_luna as nl
from nova_luna._web import seats

MAX_GAMES, MAX_UPLOAD = 5000, 1_000_000
OPEN_A_LOG = "To open one game from a match log, run: nova-luna web FILE --game N"
TOO_LARGE = f"This file is over the limit of 1 MB, so it is not a saved game. {OPEN_A_LOG}"

#: A lock for each game, held only while its file is being read and written.
_locks: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


def add(game: nl.Game, id: str | None = None) -> str:
    folder, id = _folder(), id or secrets.token_hex(8)
    if sum(1 for _ in folder.glob("*.json")) >= MAX_GAMES:
        abort(503, f"The board keeps at most {MAX_GAMES:,} games. Move some out of its folder.")
    game.save(folder / f"{id}.json")
    return id


def add_copy(game: nl.Game) -> str:
    """The same game always gets the same id, so that its review is found again."""
    copy = without_secrets(game)
    id = _digest(copy.to_json())
    return id if (_folder() / f"{id}.json").exists() else add(copy, id)


def without_secrets(game: nl.Game) -> nl.Game:
    """A copy with a reshuffled pile, and with the players' names as its only metadata."""
    copy = game.determinize(0)
    copy.metadata["names"] = seats.names(game)
    return copy


def read(id: str) -> nl.Game:
    path = _path(id)
    with _locks[path]:
        return _load(path)


@contextmanager
def change(id: str) -> Iterator[nl.Game]:
    """Lend a game to one request at a time, and save it unless that request fails."""
    path = _path(id)
    with _locks[path]:
        game = _load(path)
        yield game
        game.save(path)


def last_played(id: str) -> datetime:
    return datetime.fromtimestamp(_path(id).stat().st_mtime)


def version(game: nl.Game) -> str:
    """A hash of the moves and the position. Stored reviews have it in their file names."""
    return _digest(f"{game.history} {game.key()}")


def read_review(id: str, game: nl.Game) -> nl.Review | None:
    """Returns None if the review is missing or incomplete, so that it is made again."""
    try:
        return nl.Review.from_json(review_path(id, game).read_bytes())
    except (FileNotFoundError, nl.FormatError):
        return None


def review_path(id: str, game: nl.Game) -> Path:
    return _path(id).with_suffix(f".{version(game)}.review")


def write_review(path: Path, review: nl.Review) -> None:
    """Save a review, and delete any reviews of earlier stages of the same game."""
    # Two players may review a game at once, and one must not delete what the other has just saved.
    for old in set(path.parent.glob(f"{path.name.partition('.')[0]}.*.review")) - {path}:
        old.unlink(missing_ok=True)
    path.write_text(review.to_json(), encoding="utf-8")


def _folder() -> Path:
    return Path(current_app.config["GAMES"])


def _path(id: str) -> Path:
    path = _folder() / f"{id}.json"
    if not re.fullmatch("[0-9a-f]{16}", id) or not path.exists():
        abort(404, "This game is not in the board's folder.")
    return path


def _load(path: Path) -> nl.Game:
    try:
        game = nl.Game.load(path)
    except nl.FormatError as error:
        # The message may quote secrets from the file, so only the server's log gets it.
        current_app.logger.error("%s", error)
        abort(500, "This game's file is damaged. The board's terminal has the details.")
    game.metadata["names"] = seats.names(game)
    return game


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
