"""The board in the browser. It uses the library's public names alone, and holds no rule."""

import os
import socket
import threading
from importlib.util import find_spec
from pathlib import Path

import nova_luna as nl


def serve(
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    games: str | os.PathLike[str] | None = None,
    opened: nl.Game | nl.Position | None = None,
) -> None:
    """Print the board's address, and serve it until Ctrl-C. Port 0 takes any free one."""
    if not (find_spec("flask") and find_spec("waitress")):
        raise nl.SetupError('the board needs Flask and waitress: pip install "nova_luna[web]"')
    if not 0 <= port < 2**16:
        raise nl.SetupError(f"the port must be from 0 to 65535, not {port}")
    from waitress.server import create_server

    from nova_luna._web import app, searches, store

    folder = Path.home() / ".nova-luna" / "games" if games is None else Path(games)
    family, address = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    address = "localhost" if host in ("", "0.0.0.0", "::") else address
    with socket.create_server((host, port), family=family) as listener:
        board = app.create_app(folder, host, opened)
        # Otherwise the first visitors would each compile them, all at once.
        for name in board.jinja_env.list_templates():
            board.jinja_env.get_template(name)
        server = create_server(
            board,
            sockets=[listener],
            # Some threads are always left for pages.
            threads=searches.MAX_SEARCHES + searches.MAX_BOTS + 16,
            connection_limit=200,
            channel_timeout=30,
            # Only with this does waitress notice that a client has left.
            channel_request_lookahead=1,
            # The board's own refusal is clearer, and comes first.
            max_request_body_size=10 * store.MAX_UPLOAD,
        )
        print(f"Open http://{address}:{listener.getsockname()[1]}{board.config['START']}")
        print(f"Games are kept in {folder}. Ctrl-C stops the board.", flush=True)
        # In the main thread, waitress would answer Ctrl-C by waiting for the searches.
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        while thread.is_alive():
            thread.join(0.5)
