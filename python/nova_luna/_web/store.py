"""Games in a folder, a file each. A file tells the pile and the tokens, so it is never sent.

A game's metadata has, for each seat, its `names`, its `kinds` ("person" or a bot) and its `tokens`;
the token of the `host`; and at a real `table`, the form that set it up. A copy of a game from
elsewhere has only names.
"""

import hashlib
import re
import secrets
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flask import abort, current_app

import nova_luna as nl

MAX_GAMES, MAX_NAME, MAX_UPLOAD = 5000, 40, 1_000_000
TOO_LARGE = "That is over the limit of 1 MB, which no saved game reaches."

#: A lock for each game, which is held only while its file is read and written.
_locks: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


def add(game: nl.Game, id: str | None = None) -> str:
    folder, id = _folder(), id or secrets.token_hex(8)
    if sum(1 for _ in folder.glob("*.json")) >= MAX_GAMES:
        abort(503, f"The board keeps at most {MAX_GAMES:,} games. Move some out of its folder.")
    game.save(folder / f"{id}.json")
    return id


def add_copy(game: nl.Game) -> str:
    """The same game gets the same id, and so finds its review again."""
    copy = without_secrets(game)
    id = _digest(copy.to_json())
    return id if (_folder() / f"{id}.json").exists() else add(copy, id)


def without_secrets(game: nl.Game) -> nl.Game:
    """A copy over a made-up pile, with a name for each player and no other metadata."""
    copy, names = game.determinize(0), game.metadata.get("names")
    if not isinstance(names, list) or len(names) != game.num_players:
        names = [""] * game.num_players
    copy.metadata["names"] = [
        str(name)[:MAX_NAME].encode(errors="replace").decode() or f"Player {number}"
        for number, name in enumerate(names)
    ]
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


def version(game: nl.Game) -> str:
    """It changes with every move and take-back, and tells nothing of the pile."""
    return _digest(f"{game.history} {game.key()}")


def read_review(id: str, game: nl.Game) -> nl.Review | None:
    """One that is missing or cut short is simply made again."""
    try:
        return nl.Review.from_json(review_path(id, game).read_bytes())
    except (FileNotFoundError, nl.FormatError):
        return None


def review_path(id: str, game: nl.Game) -> Path:
    return _path(id).with_suffix(f".{version(game)}.review")


def write_review(path: Path, review: nl.Review) -> None:
    """It replaces those of the game as it stood earlier."""
    for old in path.parent.glob(f"{path.name.partition('.')[0]}.*.review"):
        old.unlink(missing_ok=True)
    path.write_text(review.to_json(), encoding="utf-8")


def _folder() -> Path:
    return Path(current_app.config["GAMES"])


def _path(id: str) -> Path:
    path = _folder() / f"{id}.json"
    if not re.fullmatch("[0-9a-f]{16}", id) or not path.exists():
        abort(404, "There is no such game.")
    return path


def _load(path: Path) -> nl.Game:
    try:
        return nl.Game.load(path)
    except nl.FormatError as error:
        # Its words may quote the file, so they are for the server's log alone.
        current_app.logger.error("%s", error)
        abort(500, "The file of this game is damaged.")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
