"""The Flask app: who may ask, how it refuses, and the first page."""

import ipaddress
from pathlib import Path
from urllib.parse import urlsplit

from flask import Flask, Response, abort, render_template, request
from flask.typing import ResponseReturnValue as Reply
from werkzeug.exceptions import HTTPException

import nova_luna as nl
from nova_luna._web import play, searches, store, study, views

_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


def create_app(
    folder: Path, host: str = "localhost", opened: nl.Game | nl.Position | None = None
) -> Flask:
    app = Flask(__name__)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    app.config.update(GAMES=folder, START="/", MAX_CONTENT_LENGTH=store.MAX_UPLOAD)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(nl=nl, play=play, searches=searches, store=store, views=views)
    app.register_blueprint(play.pages)
    app.register_blueprint(study.pages)
    if opened is not None:
        game = nl.Game.from_position(opened, seed=0) if isinstance(opened, nl.Position) else opened
        with app.app_context():
            page = "review" if game.is_over and game.history else "analysis"
            app.config["START"] = f"/games/{store.add_copy(game)}/{page}"

    @app.get("/")
    def home() -> Reply:
        return render_template("home.html")

    @app.before_request
    def refuse_strangers() -> None:
        # A foreign page could reach the board through a name of its own that leads here.
        name = urlsplit(f"//{request.host}").hostname or ""
        if name not in ("localhost", host.lower()) and not _is_address(name):
            abort(403, "The board answers only to localhost, an address or the name of --host.")
        if _is_from_another_site():
            abort(403, "The board takes no requests from other sites.")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        response.headers.setdefault("Cache-Control", "no-store")
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    @app.errorhandler(nl.NovaLunaError)
    def explain(error: nl.NovaLunaError) -> Reply:
        return render_template("error.html", message=str(error)), 400

    @app.errorhandler(OSError)
    def blame_the_disk(error: OSError) -> Reply:
        message = f"The board cannot use its folder of games: {error.strerror}."
        return render_template("error.html", message=message), 500

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Reply:
        message = store.TOO_LARGE if error.code == 413 else error.description
        return render_template("error.html", message=message), error.code or 500

    return app


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _is_from_another_site() -> bool:
    """A link in a mail or a chat may still be followed, since showing a page changes nothing."""
    if request.origin is not None:
        return request.origin.partition("://")[2] != request.host
    is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    return request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_link
