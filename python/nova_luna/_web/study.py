"""The review and the analysis. A page's address says all that it shows, so any can be shared."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue as Reply

import nova_luna as nl
from nova_luna._web import play, searches, store

pages = Blueprint("study", __name__)


def _read(id: str) -> nl.Game:
    game = store.read(id)
    if not play.may_study(game):
        abort(403, "A game can be studied once it is over.")
    return store.without_secrets(game)


def _step(game: nl.Game, default: int) -> int:
    """The number of moves made."""
    return min(max(request.args.get("step", default, int), 0), len(game.history))


def _after(game: nl.Game, step: int) -> nl.Game:
    """The game as it stood then, over a made-up pile. A resigned game has no `undo`."""
    earlier = nl.Game.from_position(game.positions()[0], seed=0)
    for event in game.events()[:step]:
        earlier.play(event.move, deal=event.drawn)
    earlier = earlier.determinize(0)
    earlier.metadata = game.metadata
    return earlier


@pages.post("/open")
def upload() -> Reply:
    game = nl.Game.from_json(request.get_data())
    return redirect(url_for(".review", id=store.add_copy(game)), 303)


@pages.get("/games/<id>/download")
def download(id: str) -> Reply:
    name = f"attachment; filename=nova-luna-{id[:6]}.json"
    return _read(id).to_json(), {"Content-Type": "application/json", "Content-Disposition": name}


@pages.route("/games/<id>/analysis", methods=["GET", "POST"])
def analysis(id: str) -> Reply:
    whole = _read(id)
    step = _step(whole, len(whole.history))
    return _analyze(_after(whole, step), id=id, whole=whole, step=step)


@pages.route("/positions/<code>", methods=["GET", "POST"])
def position(code: str) -> Reply:
    game = nl.Game.from_position(nl.Position.from_code(code), seed=0)
    return _analyze(store.without_secrets(game), step=None)


def _analyze(game: nl.Game, **context: object) -> Reply:
    line = request.args.getlist("line")
    for move in line:
        game.play(move)
    if request.method == "POST":
        return searches.advice(game, seconds=20)
    return render_template("analysis.html", game=game, line=line, **context)


@pages.route("/games/<id>/review", methods=["GET", "POST"])
def review(id: str) -> Reply:
    whole = _read(id)
    if request.method == "POST":
        return searches.review(whole, store.review_path(id, whole))
    review = store.read_review(id, whole)
    if review is None:
        return render_template("reviewing.html", id=id, game=whole)
    step = _step(whole, len(whole.history))
    game = whole if step == len(whole.history) else _after(whole, step)
    return render_template("review.html", id=id, whole=whole, step=step, game=game, review=review)


@pages.get("/games/<id>/retry")
def retry(id: str) -> Reply:
    """The position before a move, to find a better one in."""
    whole = _read(id)
    review, step = store.read_review(id, whole), _step(whole, 0)
    if review is None or step == len(whole.history):
        return redirect(url_for(".review", id=id))
    game, made = _after(whole, step), review.moves[step]
    tried = nl.parse_move(request.args["move"]) if "move" in request.args else None
    loss = None if tried is None else _loss(game, tried, made, review.chances[step, made.player])
    context = {"id": id, "step": step, "made": made, "tried": tried, "loss": loss}
    return render_template("retry.html", game=game, **context)


def _loss(game: nl.Game, tried: nl.Move, made: nl.ReviewedMove, before: float) -> float:
    """What a move loses against the review's best one, judged as the review would."""
    if tried in (made.move, made.best):
        return made.loss if tried == made.move else 0.0
    trial = nl.Game.from_position(game.position(), seed=0)
    trial.play(tried)
    with searches.searching():
        judged = nl.review(trial, seed=0)
    # The best move of this small review may be worth more or less than that of the whole one.
    shortfall = float(before - judged.chances[0, made.player])
    return max(0.0, judged.moves[0].loss + (shortfall if game.num_players > 1 else -shortfall))
