"""The review and the analysis. A page's URL holds all of its state, so any page can be shared."""

import json

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue as Reply

import nova_luna as nl
from nova_luna._web import searches, seats, store

pages = Blueprint("study", __name__)


def read(id: str) -> nl.Game:
    game = store.read(id)
    if not seats.may_study(game):
        abort(403, "You can study this game once it is over.")
    return store.without_secrets(game)


def requested_step(game: nl.Game, default: int) -> int:
    """How many of the game's moves the page should show."""
    return min(max(request.args.get("step", default, int), 0), len(game.history))


def rewound(game: nl.Game, step: int) -> nl.Game:
    """The game after this many moves, with a reshuffled pile."""
    # Replay the moves, because a resigned game cannot be undone.
    earlier = nl.Game.from_position(game.positions()[0], seed=0)
    for event in game.events()[:step]:
        earlier.play(event.move, deal=event.drawn)
    earlier = earlier.determinize(0)
    earlier.metadata = game.metadata
    return earlier


def open_copy(opened: nl.Game | nl.Position) -> str:
    """Store a game or a position from elsewhere, and return the URL of its page."""
    game = nl.Game.from_position(opened, seed=0) if isinstance(opened, nl.Position) else opened
    page = "review" if game.is_over and game.history else "analysis"
    return f"/games/{store.add_copy(game)}/{page}"


@pages.post("/open")
def upload() -> Reply:
    data = request.get_data()
    if len(lines := data.strip().splitlines()) > 1 and _format(lines[0]):
        abort(400, f"This file is a match log. {store.OPEN_A_LOG}")
    try:
        match _format(data):
            case "nova-luna-position":
                return redirect(open_copy(nl.Position.from_json(data)), 303)
            case "nova-luna-game":
                game = nl.Game.from_json(data)
                page = ".review" if game.history else ".analysis"
                return redirect(url_for(page, id=store.add_copy(game)), 303)
            case "nova-luna-review":
                abort(400, "This is a review. Open the game itself, or run: nova-luna review FILE")
    except nl.FormatError as error:
        abort(400, f"This file cannot be opened: {error}.")
    abort(400, "This file is not a saved game or position. Choose a JSON file from Nova Luna.")


def _format(data: bytes) -> object:
    """The `format` field of a JSON document, or None for anything else."""
    try:
        return json.loads(data)["format"]
    except (ValueError, TypeError, KeyError, RecursionError):
        return None


@pages.get("/games/<id>/download")
def download(id: str) -> Reply:
    copy, kinds = read(id), seats.kinds(store.read(id))
    # Leave out the names of users' own bots, which may be command lines.
    if kinds and set(kinds) <= seats.KINDS.keys():
        copy.metadata["kinds"] = kinds
    name = f"attachment; filename=nova-luna-{id[:6]}.json"
    return copy.to_json(), {"Content-Type": "application/json", "Content-Disposition": name}


@pages.route("/games/<id>/analysis", methods=["GET", "POST"])
def analysis(id: str) -> Reply:
    whole = read(id)
    step = requested_step(whole, len(whole.history))
    return _analyze(rewound(whole, step), id=id, whole=whole, step=step)


@pages.route("/positions/<code>", methods=["GET", "POST"])
def position(code: str) -> Reply:
    game = nl.Game.from_position(nl.Position.from_code(code), seed=0)
    return _analyze(store.without_secrets(game), step=None)


def _analyze(game: nl.Game, **context: object) -> Reply:
    line = request.args.getlist("line")
    for move in line:
        game.play(move)
    if request.method == "POST":
        return searches.advice(game, seconds=searches.ANALYSIS_SECONDS)
    return render_template("analysis.html", game=game, line=line, **context)


@pages.route("/games/<id>/review", methods=["GET", "POST"])
def review(id: str) -> Reply:
    whole = read(id)
    if request.method == "POST":
        return searches.review(whole, store.review_path(id, whole))
    review = store.read_review(id, whole)
    if review is None:
        return render_template("reviewing.html", id=id, game=whole)
    step = requested_step(whole, len(whole.history))
    game = whole if step == len(whole.history) else rewound(whole, step)
    return render_template("review.html", id=id, whole=whole, step=step, game=game, review=review)
