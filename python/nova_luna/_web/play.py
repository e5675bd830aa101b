"""Playing a game, against people and bots or alongside a real table."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue as Reply

import nova_luna as nl
from nova_luna._web import searches, seats, store

pages = Blueprint("play", __name__)

_STALE = "The game has changed since this page was loaded. Take another look."


def moves_to_take_back(game: nl.Game) -> int:
    """How many moves to undo to get back before a person's last move, without undoing a draw."""
    if seats.may_get_help(game) and game.resigned is None:
        for count, event in enumerate(reversed(game.events()), 1):
            if event.drawn and not seats.is_real_table(game):
                break
            if event.player in seats.people(game):
                return count
    return 0


def since_last_move(game: nl.Game, seat: int) -> list[int]:
    """The tiles that the others have placed since this player's last move."""
    theirs = takewhile(lambda event: event.player != seat, reversed(game.events()))
    return [event.move.tile_id for event in theirs if isinstance(event.move, nl.Place)]


def url(page: str, id: str, game: nl.Game | None = None, move: str | None = None) -> str:
    """A URL with the visitor's token. Given the game, it is valid only until the game changes."""
    known = None if game is None else _state(game)
    return url_for(f"play.{page}", id=id, token=request.args.get("token"), known=known, move=move)


def picked_tiles(needed: int) -> list[int]:
    """The tiles that the visitor picked for the wheel of a real table."""
    ids = request.form.getlist("deal", int)
    if len(ids) != needed:
        abort(400, f"Pick a tile for each slot. You have picked {len(ids)} of {needed}.")
    return ids


def _state(game: nl.Game) -> str:
    return store.version(game) + ("-rematch" if "rematch" in game.metadata else "")


def _is_stale(game: nl.Game) -> bool:
    """Whether the game has changed since the visitor's page was made."""
    return request.args.get("known", _state(game)) != _state(game)


@contextmanager
def _changing(id: str) -> Iterator[nl.Game]:
    with store.change(id) as game:
        if _is_stale(game):
            abort(409, _STALE)
        yield game


@pages.get("/games/<id>/")
def table(id: str) -> Reply:
    game = store.read(id)
    if not seats.kinds(game):
        return redirect(url_for("study.analysis", id=id))
    own = seats.own(game)
    if "known" in request.args and not _is_stale(game):
        return "", 204
    return render_template("game.html", id=id, game=game, own=own)


@pages.post("/games/<id>/move")
def move(id: str) -> Reply:
    text = request.args.get("move") or request.get_data(as_text=True)
    with _changing(id) as game:
        if game.current_player not in seats.own(game):
            abort(403, "It is not your turn.")
        needed = game.num_draws(text) if seats.is_real_table(game) else 0
        if needed and "deal" not in request.form:
            return redirect(url("refill", id, game, move=text), 303)
        game.play(text, deal=picked_tiles(needed) if needed else None)
        if needed:
            game.metadata.pop("picked", None)
    return redirect(url("table", id), 303)


@pages.get("/games/<id>/refill")
def refill(id: str) -> Reply:
    """Ask which tiles a move at a real table has drawn."""
    game, text = store.read(id), request.args["move"]
    if _is_stale(game) or not seats.is_real_table(game):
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
    """Play one move for a bot. Pages ask for one at a time, so that players can follow them."""
    seen = store.read(id)
    if seats.is_bots_turn(seen) and not _is_stale(seen):
        move = searches.bot_move(seats.kinds(seen)[seen.current_player], seen.position())
        with store.change(id) as game:
            if _state(game) == _state(seen):
                game.play(move)
    return redirect(url("table", id), 303)


@pages.post("/games/<id>/back")
def take_back(id: str) -> Reply:
    with _changing(id) as game:
        if not (count := moves_to_take_back(game)):
            abort(403, "There is no move that you can take back.")
        if game.last_event and game.last_event.drawn:
            # Perhaps only one of the picked tiles was wrong, so the next refill starts from them.
            game.metadata["picked"] = [tile.id for tile in game.last_event.drawn]
        for _ in range(count):
            game.undo()
    return redirect(url("table", id), 303)


@pages.post("/games/<id>/resign")
def resign(id: str) -> Reply:
    with store.change(id) as game:
        own, seat = seats.own(game), request.args.get("seat", type=int)
        if not own or seat not in (None, *own):
            abort(403, "You can only resign for yourself.")
        game.resign(own[0] if seat is None else seat)
    return redirect(url("table", id), 303)


@pages.post("/games/<id>/hint")
def hint(id: str) -> Reply:
    game = store.read(id)
    if not seats.may_get_help(game):
        abort(403, "Hints are only for players who have no opponent on another device.")
    if _is_stale(game):
        abort(409, _STALE)
    return searches.advice(game, seconds=searches.HINT_SECONDS)


@pages.get("/games/<id>/replay")
def replay(id: str) -> Reply:
    policy = "default-src 'unsafe-inline'; img-src 'self'; frame-ancestors 'none'"
    return store.read(id).to_html(), {"Content-Security-Policy": policy}
