"""Learning from mistakes: try each of a player's worst moves again, and compare the lines."""

from collections.abc import Collection

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue as Reply

import nova_luna as nl
from nova_luna._web import searches, store, study

pages = Blueprint("mistakes", __name__)

MAX_MISTAKES = 5
#: A try counts as right if it loses less than this: a chance to win, or points in solo.
_TOLERANCE, _SOLO_TOLERANCE = 0.025, 1.0


@pages.get("/games/<id>/retry")
def retry(id: str) -> Reply:
    """Show the position before move `step`. A step past the last move shows the closing page."""
    whole = study.read(id)
    review = store.read_review(id, whole)
    if review is None:
        return render_template("reviewing.html", id=id, game=whole)
    total, players = len(whole.history), request.args.getlist("seat", int)
    if not players and (step := study.requested_step(whole, 0)) < total:
        players = [review.moves[step].player]
    steps = _worst(review, players)
    step = study.requested_step(whole, steps[0] if steps else total)
    context = {"id": id, "review": review, "players": players, "step": step}
    if step == total:
        original = store.read(id)
        return render_template(
            "retried.html", game=whole, original=original, steps=steps, **context
        )

    game, made = study.rewound(whole, step), review.moves[step]
    context |= {"made": made, "steps": sorted({*steps, step})}
    if "move" in request.args:
        tried = nl.parse_move(request.args["move"])
        loss = _loss(game, tried, made, review.chances[step, made.player])
        tolerance = _SOLO_TOLERANCE if game.num_players == 1 else _TOLERANCE
        context |= {"tried": tried, "loss": loss, "is_right": loss < tolerance}
    elif (shown := request.args.get("line")) in ("best", "played"):
        line = made.best_line if shown == "best" else made.line
        ply = min(max(request.args.get("ply", 0, int), 0), len(line))
        for move in line[:ply]:
            game.play(move)
        context |= {"shown": shown, "ply": ply}
    return render_template("retry.html", game=game, **context)


def _worst(review: nl.Review, players: Collection[int]) -> list[int]:
    """The indices of these players' costliest errors, in the order they were played."""
    errors = [n for n, each in enumerate(review.moves) if each.label and each.player in players]
    return sorted(sorted(errors, key=lambda n: -review.moves[n].loss)[:MAX_MISTAKES])


def _loss(game: nl.Game, tried: nl.Move, made: nl.ReviewedMove, before: float) -> float:
    """What a move loses compared with the review's best move, judged as the review would."""
    if tried in (made.move, made.best):
        return made.loss if tried == made.move else 0.0
    trial = nl.Game.from_position(game.position(), seed=0)
    trial.play(tried)
    with searches.searching():
        judged = nl.review(trial)
    # This one-move review may rate the position differently from the review of the whole game.
    shortfall = float(before - judged.chances[0, made.player])
    return max(0.0, judged.moves[0].loss + (shortfall if game.num_players > 1 else -shortfall))
