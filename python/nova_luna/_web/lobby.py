"""Starting games: from the form, at a real table, or as a rematch. Also links and the game list."""

import random
import secrets
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, count
from typing import NamedTuple
from urllib.parse import parse_qs, urlencode, urlsplit

from flask import Blueprint, abort, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue as Reply
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import HTTPException

import nova_luna as nl
from nova_luna._web import network, play, searches, seats, store

pages = Blueprint("lobby", __name__)


class Entrant(NamedTuple):
    name: str
    kind: str
    handicap: int
    token: str


def _entrants(form: MultiDict[str, str]) -> list[Entrant]:
    """One for each row of the form that is filled in. At a real table, everyone is a person."""
    entrants, is_real = list[Entrant](), "table" in form
    shared = secrets.token_hex(16) if is_real or form.get("screen") == "shared" else None
    for row in range(4):
        name = form.get(f"name{row}", "").strip()
        kind = form.get(f"kind{row}", seats.PERSON if name and is_real else "")
        if not name and not kind:
            continue
        if len(name) > seats.MAX_NAME:
            abort(400, f"A name can have at most {seats.MAX_NAME} characters.")
        if kind not in seats.KINDS:
            abort(400, f"Choose a person or a level for {name or 'each seat'}.")
        if seats.LEVELS.get(kind, 0) > searches.highest_level():
            abort(501, searches.NEEDS_RUST)
        name = name or seats.default_name(kind, len(entrants))
        handicap = form.get(f"handicap{row}", 0, int)
        entrants.append(Entrant(name, kind, handicap, shared or secrets.token_hex(16)))
    if not entrants:
        abort(400, "A game needs 1 to 4 players.")
    return entrants


def _new_game(
    entrants: Sequence[Entrant],
    *,
    pile: list[int] | None = None,
    first_game: bool = False,
    discs: int | None = None,
) -> nl.Game:
    given, kinds, handicap, tokens = zip(*entrants, strict=True)
    # No seed is given, so nobody can work out the pile.
    game = nl.Game(len(given), pile=pile, first_game=first_game, discs=discs, handicap=handicap)
    names = list[str]()
    for name in given:
        numbered = (f"{name} ({number})" for number in count(2))
        names.append(next(each for each in chain([name], numbered) if each not in names))
    game.metadata = {"names": names, "kinds": list(kinds), "tokens": list(tokens)}
    return game


def _enter(id: str, game: nl.Game) -> Reply:
    """Go to a game that is played on one screen."""
    people = seats.people(game)
    token = game.metadata["tokens"][people[0]] if people else None
    return redirect(url_for("play.table", id=id, token=token), 303)


@pages.post("/")
def start() -> Reply:
    entrants = _entrants(request.form)
    if "draw" in request.form:
        random.shuffle(entrants)
    game = _new_game(entrants, first_game="first" in request.form)
    game.metadata["host"] = host = secrets.token_hex(16)
    id = store.add(game)
    if seats.is_on_several_devices(game):
        return redirect(url_for(".links", id=id, token=host), 303)
    return _enter(id, game)


@pages.route("/wheel", methods=["GET", "POST"])
def wheel() -> Reply:
    """Start following a real table, by picking the tiles on its wheel."""
    entrants, first_game = _entrants(request.args), "first" in request.args
    game = _new_game(entrants, first_game=first_game)
    needed, picked = len(game.deck) - game.pile_size, request.args.getlist("picked", int)
    if request.method == "GET":
        tiles = game.deck.values()
        return render_template("pick.html", tiles=tiles, needed=needed, picked=picked, back="/")
    picked = play.picked_tiles(needed)
    game = _new_game(entrants, pile=picked, first_game=first_game)
    game.metadata["table"] = urlencode(request.args.to_dict() | {"picked": picked}, doseq=True)
    return _enter(store.add(game), game)


def next_level(game: nl.Game) -> int | None:
    """The level above the game's strongest bot, if there is one and a person is playing."""
    level = max((seats.LEVELS.get(kind, 0) for kind in seats.kinds(game)), default=0)
    return level + 1 if seats.people(game) and 0 < level < searches.highest_level() else None


def may_rematch(game: nl.Game) -> bool:
    """A rematch on several devices reuses the players' tokens, so only they may start it."""
    is_allowed = seats.own(game) if seats.is_on_several_devices(game) else seats.kinds(game)
    return bool(is_allowed) and game.is_over and not seats.is_real_table(game)


def _rematch(game: nl.Game, tokens: Sequence[str]) -> nl.Game:
    """A new game for the same players, in which the next one starts."""
    entrants = list(map(Entrant, seats.names(game), seats.kinds(game), game.handicap, tokens))
    if "harder" in request.args and next_level(game):
        entrants = [_one_level_up(each) for each in entrants]
    return _new_game([*entrants[1:], entrants[0]], discs=game.discs)


def _one_level_up(entrant: Entrant) -> Entrant:
    if entrant.kind not in seats.LEVELS:
        return entrant
    kind = f"level-{seats.LEVELS[entrant.kind] + 1}"
    name = seats.KINDS[kind] if entrant.name.startswith(seats.KINDS[entrant.kind]) else entrant.name
    return Entrant(name, kind, entrant.handicap, entrant.token)


@pages.post("/games/<id>/rematch")
def rematch(id: str) -> Reply:
    game = store.read(id)
    if not may_rematch(game):
        abort(403, "Only the players of a finished game can start a rematch.")
    if not seats.is_on_several_devices(game):
        again = _rematch(game, [secrets.token_hex(16)] * game.num_players)
        return _enter(store.add(again), again)
    # The first player to ask starts the rematch, and the others join it.
    with store.change(id) as game:
        if "rematch" not in game.metadata:
            game.metadata["rematch"] = store.add(_rematch(game, game.metadata["tokens"]))
    return redirect(play.url("table", game.metadata["rematch"]), 303)


@pages.get("/games/<id>/links")
def links(id: str) -> Reply:
    game = store.read(id)
    if not seats.is_host(game, request.args.get("token", "")):
        abort(403, "Only the person who started this game can see its links.")
    asked = urlsplit(request.host_url)
    addresses = list(current_app.config["ADDRESSES"])
    if asked.hostname and not network.is_own_device(asked.hostname):
        addresses = [asked.hostname]
    chosen = request.args.get("address")
    addresses.sort(key=lambda address: address != chosen)
    origin = network.origin(addresses[0], asked.port or 80) if addresses else request.host_url[:-1]
    return render_template("links.html", id=id, game=game, origin=origin, addresses=addresses)


@pages.post("/games")
def listing() -> Reply:
    """Describe the games at the addresses that a browser remembers, one on each line."""
    tokens: dict[str, list[str]] = {}
    for address in map(urlsplit, request.get_data(as_text=True).split()):
        id = address.path.removeprefix("/games/").partition("/")[0]
        tokens.setdefault(id, []).extend(parse_qs(address.query).get("token", []))
    games = []
    for id, own in tokens.items():
        # The browser may also remember games from another folder.
        with suppress(HTTPException):
            games.append((id, store.read(id), list(dict.fromkeys(own)), store.last_played(id)))
    games.sort(key=lambda entry: entry[-1], reverse=True)
    return render_template("listing.html", games=games)
