"""The Flask app: which requests it accepts, its error pages, and the pages without a game."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from flask import Flask, Response, abort, render_template, request
from flask.typing import ResponseReturnValue as Reply
from werkzeug.exceptions import HTTPException

import nova_luna as nl
from nova_luna._web import (
    lesson,
    lobby,
    mistakes,
    network,
    play,
    searches,
    seats,
    store,
    study,
    views,
)

_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


def create_app(
    folder: Path,
    host: str = "localhost",
    opened: nl.Game | nl.Position | None = None,
    addresses: Sequence[str] = (),
) -> Flask:
    """`addresses` are those at which other devices can reach the board."""
    app = Flask(__name__)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        problem = f"cannot create the folder {folder} ({error.strerror})"
        raise nl.SetupError(f"{problem}; choose another with --games") from None
    app.config.update(
        GAMES=folder, START="/", ADDRESSES=addresses, MAX_CONTENT_LENGTH=store.MAX_UPLOAD
    )
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        nl=nl, lobby=lobby, play=play, searches=searches, seats=seats, store=store, views=views
    )
    for module in lobby, play, study, mistakes, lesson:
        app.register_blueprint(module.pages)
    if opened is not None:
        with app.app_context():
            try:
                app.config["START"] = study.open_copy(opened)
            except HTTPException:
                full = f"{folder} already holds {store.MAX_GAMES:,} games"
                raise nl.SetupError(f"{full}; move some out, or use --games FOLDER") from None

    @app.get("/")
    def home() -> Reply:
        return render_template("home.html")

    @app.get("/rules")
    def rules() -> Reply:
        return render_template("rules.html")

    @app.before_request
    def refuse_other_sites() -> None:
        # Against DNS rebinding: another site could point its own name at this computer.
        name = urlsplit(f"//{request.host}").hostname or ""
        if name not in ("localhost", host.lower()) and not network.is_address(name):
            abort(403, "Open the board as localhost, by its IP address, or by the --host name.")
        if _is_from_another_site():
            abort(403, "The board does not accept requests from other sites.")

    @app.after_request
    def add_security_headers(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        response.headers.setdefault("Cache-Control", "no-store")
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    @app.errorhandler(nl.NovaLunaError)
    def library_error(error: nl.NovaLunaError) -> Reply:
        message = f"{str(error)[:1].upper()}{str(error)[1:]}."
        return render_template("error.html", message=message), 400

    @app.errorhandler(OSError)
    def disk_error(error: OSError) -> Reply:
        message = f"The board cannot use its folder of games: {error.strerror}."
        return render_template("error.html", message=message), 500

    @app.errorhandler(HTTPException)
    def http_error(error: HTTPException) -> Reply:
        message = store.TOO_LARGE if error.code == 413 else error.description
        return render_template("error.html", message=message), error.code or 500

    return app


def _is_from_another_site() -> bool:
    """Following a link from an email or a chat is allowed, since a GET changes nothing."""
    if request.origin is not None:
        return request.origin.partition("://")[2] != request.host
    is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    return request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_link
