"""Games that are played here, by people and bots, or that follow a real table."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from urllib.parse import urlencode

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue as Reply
from werkzeug.datastructures import MultiDict

import nova_luna as nl
from nova_luna._web import searches, store

pages = Blueprint("play", __name__)

KINDS = {"person": "Person"} | {f"level-{n}": f"Level {n}" for n in range(1, 11)}


def new_game(form: MultiDict[str, str], pile: list[int] | None = None) -> nl.Game:
    """Each row of the form that is filled in makes a seat. At a real table, all are people."""
    names, kinds, handicap = list[str](), list[str](), list[int]()
    for row in range(4):
        name = form.get(f"name{row}", "").strip()
        kind = form.get(f"kind{row}", "person" if name and "table" in form else "")
        if not name and not kind:
            continue
        if len(name) > store.MAX_NAME:
            abort(400, f"A name has at most {store.MAX_NAME} characters.")
        if kind not in KINDS:
            abort(400, f"Choose a person or a level for {name or 'each seat'}.")
        if searches.level(kind) > searches.highest_level():
            abort(501, searches.NEEDS_RUST)
        name = name or (f"Player {len(names)}" if kind == "person" else KINDS[kind])
        names.append(f"{name} ({len(names) + 1})" if name in names else name)
        kinds.append(kind)
        handicap.append(form.get(f"handicap{row}", 0, int))
    if not names:
        abort(400, "A game needs 1 to 4 players.")
    # No seed is given, so nobody can guess it.
    game = nl.Game(len(names), pile=pile, first_game="first" in form, handicap=handicap)
    tokens = [secrets.token_hex(16) for _ in names]
    game.metadata = {"names": names, "kinds": kinds, "tokens": tokens}
    return game


def has_token(token: str) -> bool:
    return secrets.compare_digest(request.args.get("token", "").encode(), token.encode())


def people(game: nl.Game) -> list[int]:
    return [seat for seat, kind in enumerate(game.metadata.get("kinds", [])) if kind == "person"]


def own_seats(game: nl.Game) -> list[int]:
    """The seats of whoever asks: none for a spectator, and all at a real table."""
    seats = [seat for seat in people(game) if has_token(game.metadata["tokens"][seat])]
    if "token" in request.args and not seats:
        abort(403, "This link belongs to no seat of the game.")
    return seats


def may_help(game: nl.Game) -> bool:
    """Hints and take-backs are for one who plays against bots alone, and for a real table."""
    return [] != own_seats(game) == people(game)


def may_study(game: nl.Game) -> bool:
    return game.is_over or "table" in game.metadata or not people(game)


def moves_to_take_back(game: nl.Game) -> int:
    """Back to before the asker's last move. Whoever has seen a draw cannot unsee it."""
    if may_help(game) and game.resigned is None:
        for count, event in enumerate(reversed(game.events()), 1):
            if event.drawn and "table" not in game.metadata:
                break
            if event.player in people(game):
                return count
    return 0


def since_last_move(game: nl.Game, seat: int) -> list[int]:
    """The tiles that the others have placed since a player's last move."""
    theirs = takewhile(lambda event: event.player != seat, reversed(game.events()))
    return [event.move.tile_id for event in theirs if isinstance(event.move, nl.Place)]


def is_bots_turn(game: nl.Game) -> bool:
    return not game.is_over and game.metadata["kinds"][game.current_player] != "person"


def url(page: str, id: str, game: nl.Game | None = None, move: str | None = None) -> str:
    """It keeps the asker's token. With the game, the request is good only until that changes."""
    known = None if game is None else store.version(game)
    return url_for(f"play.{page}", id=id, token=request.args.get("token"), known=known, move=move)


def _is_news(game: nl.Game) -> bool:
    return request.args.get("known", store.version(game)) != store.version(game)


@contextmanager
def _changing(id: str) -> Iterator[nl.Game]:
    with store.change(id) as game:
        if _is_news(game):
            abort(409, "The game has moved on. Look again.")
        yield game


def _dealt(needed: int) -> list[int]:
    ids = request.form.getlist("deal", int)
    if len(ids) != needed:
        abort(400, f"Pick {needed} tiles, not {len(ids)}.")
    return ids


@pages.post("/")
def start() -> Reply:
    game = new_game(request.form)
    game.metadata["host"] = host = secrets.token_hex(16)
    id, seats = store.add(game), people(game)
    if len(seats) > 1:
        return redirect(url_for(".links", id=id, token=host), 303)
    token = game.metadata["tokens"][seats[0]] if seats else None
    return redirect(url_for(".table", id=id, token=token), 303)


@pages.route("/wheel", methods=["GET", "POST"])
def wheel() -> Reply:
    """A real table starts with the tiles of its wheel."""
    game = new_game(request.args)
    needed, picked = len(game.deck) - game.pile_size, request.args.getlist("picked", int)
    if request.method == "GET":
        tiles = game.deck.values()
        return render_template("pick.html", tiles=tiles, needed=needed, picked=picked, back="/")
    game = new_game(request.args, _dealt(needed))
    token = game.metadata["tokens"][0]
    form = urlencode(request.args.to_dict() | {"picked": _dealt(needed)}, doseq=True)
    game.metadata |= {"tokens": [token] * game.num_players, "table": form}
    return redirect(url_for(".table", id=store.add(game), token=token), 303)


@pages.get("/games/<id>/links")
def links(id: str) -> Reply:
    game = store.read(id)
    if "host" not in game.metadata or not has_token(game.metadata["host"]):
        abort(403, "Only the game's host may see its links.")
    return render_template("links.html", id=id, game=game)


@pages.get("/games/<id>/")
def table(id: str) -> Reply:
    game = store.read(id)
    if "kinds" not in game.metadata:
        return redirect(url_for("study.analysis", id=id))
    seats = own_seats(game)
    if "known" in request.args and not _is_news(game):
        return "", 204
    return render_template("game.html", id=id, game=game, seats=seats)


@pages.post("/games/<id>/move")
def move(id: str) -> Reply:
    text = request.args.get("move") or request.get_data(as_text=True)
    with _changing(id) as game:
        if game.current_player not in own_seats(game):
            abort(403, "It is not your turn.")
        needed = game.num_draws(text) if "table" in game.metadata else 0
        if needed and "deal" not in request.form:
            return redirect(url("refill", id, game, move=text), 303)
        game.play(text, deal=_dealt(needed) if needed else None)
        if needed:
            game.metadata.pop("picked", None)
    return redirect(url("table", id), 303)


@pages.get("/games/<id>/refill")
def refill(id: str) -> Reply:
    """Asks which tiles a move at a real table has drawn."""
    game, text = store.read(id), request.args["move"]
    if _is_news(game) or "table" not in game.metadata:
        return redirect(url("table", id))
    return render_template(
        "pick.html",
        tiles=game.unseen,
        needed=game.num_draws(text),
        picked=game.metadata.get("picked", []),
        action=url("move", id, game, move=text),
        back=url("table", id),
    )


@pages.post("/games/<id>/bot")
def bot(id: str) -> Reply:
    """Any page that shows the game asks for one move at a time, so that each can be seen."""
    seen = store.read(id)
    if "kinds" in seen.metadata and is_bots_turn(seen) and not _is_news(seen):
        move = searches.bot_move(seen.metadata["kinds"][seen.current_player], seen.position())
        with store.change(id) as game:
            if store.version(game) == store.version(seen):
                game.play(move)
    return redirect(url("table", id), 303)


@pages.post("/games/<id>/back")
def take_back(id: str) -> Reply:
    with _changing(id) as game:
        if not (count := moves_to_take_back(game)):
            abort(403, "There is no move that you may take back.")
        if game.last_event and game.last_event.drawn:
            # The slip may be one tile of many, so the next refill starts from these.
            game.metadata["picked"] = [tile.id for tile in game.last_event.drawn]
        for _ in range(count):
            game.undo()
    return redirect(url("table", id), 303)


@pages.post("/games/<id>/resign")
def resign(id: str) -> Reply:
    with store.change(id) as game:
        if len(seats := own_seats(game)) != 1:
            abort(403, "Only a player can resign.")
        game.resign(seats[0])
    return redirect(url("table", id), 303)


@pages.post("/games/<id>/hint")
def hint(id: str) -> Reply:
    game = store.read(id)
    if not may_help(game):
        abort(403, "There are hints only against bots, and at a real table.")
    if _is_news(game):
        abort(409, "The game has moved on. Look again.")
    return searches.advice(game, seconds=2)


@pages.get("/games/<id>/replay")
def replay(id: str) -> Reply:
    policy = "default-src 'unsafe-inline'; frame-ancestors 'none'"
    return store.read(id).to_html(), {"Content-Security-Policy": policy}
