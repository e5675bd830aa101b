"""The board in the browser. It uses only the library's public names, and implements no rules."""

import errno
import logging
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
    """Print the board's address, and serve it until Ctrl-C. Port 0 picks a free port."""
    if not all(map(find_spec, ["flask", "ifaddr", "segno", "waitress"])):
        raise nl.SetupError('the board needs a few more packages: pip install "nova_luna[web]"')
    if not 0 <= port < 2**16:
        raise nl.SetupError(f"the port must be from 0 to 65535, not {port}")
    from waitress.server import create_server

    from nova_luna._web import app, network, searches, store

    folder = Path.home() / ".nova-luna" / "games" if games is None else Path(games)
    with _listen(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        addresses = network.public_addresses(bound)
        board = app.create_app(folder, host, opened, addresses)
        # Compile the templates now, or the first visitors would all compile them at once.
        for name in board.jinja_env.list_templates():
            board.jinja_env.get_template(name)
        # waitress warns about its queue on a busy machine, which a player can do nothing about.
        logging.getLogger("waitress").setLevel(logging.ERROR)
        server = create_server(
            board,
            sockets=[listener],
            # Leave some threads free for pages, however many searches are running.
            threads=searches.MAX_SEARCHES + searches.MAX_BOTS + 16,
            connection_limit=200,
            channel_timeout=30,
            # waitress needs this to notice that a client has disconnected.
            channel_request_lookahead=1,
            # Well above the board's own limit, which has a clearer message.
            max_request_body_size=10 * store.MAX_UPLOAD,
        )
        # A browser keeps its list of games per address, so print the default one where it works.
        local = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "localhost"}.get(host, host)
        print(f"Open {network.origin(local, port)}{board.config['START']}")
        if others := [f"{network.origin(each, port)}/" for each in addresses if each != host]:
            print(f"On other devices in your network, open {' or '.join(others)}")
        print(f"Games are saved in {folder}. Press Ctrl-C to stop the board.", flush=True)
        # In the main thread, waitress would respond to Ctrl-C by waiting for running searches.
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        while thread.is_alive():
            thread.join(0.5)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = f"port {port} is in use, perhaps by another board; choose another with --port"
        elif error.errno == errno.EACCES:
            problem = f"you are not allowed to use port {port}; choose a higher one with --port"
        else:
            problem = f"cannot listen on {host!r}; give --host this computer's address, or 0.0.0.0"
        raise nl.SetupError(problem) from None
