"""A web server for one two-player game. It keeps the `Game`, and sends only the `Position`."""

import argparse
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import nova_luna as nl

PAGE = """<!doctype html><title>Nova Luna</title><div id="table"></div><p id="moves"></p>
<script>
const [seat, token] = location.hash.slice(1).split("-");
let shown;
async function update() {
  const text = await (await fetch("position")).text();
  if (text === shown) return;
  const position = JSON.parse(shown = text);
  document.getElementById("table").innerHTML = await (await fetch("table.svg")).text();
  const mine = position.current_player === Number(seat) ? position.legal_moves : [];
  document.getElementById("moves").replaceChildren(...mine.map((move) => {
    const post = {method: "POST", headers: {Authorization: `Bearer ${token}`}, body: move};
    const onclick = () => fetch("move", post).then(update);
    return Object.assign(document.createElement("button"), {textContent: move, onclick});
  }));
}
update();
setInterval(update, 1000);
</script>"""

game = nl.Game(num_players=2)  # No seed is given, so nobody can guess it.
tokens = [secrets.token_hex(16) for _ in game.players]
lock = threading.Lock()


class Handler(BaseHTTPRequestHandler):
    timeout = 10

    def do_GET(self) -> None:
        with lock:
            position = game.position()
        match self.path:
            case "/":
                self.reply(200, PAGE, "text/html")
            case "/position":
                self.reply(200, position.to_json(), "application/json")
            case "/table.svg":
                self.reply(200, position.to_svg(), "image/svg+xml")
            case _:
                self.reply(404, "there is no such page")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if self.path != "/move" or len(length) > 2 or not length.isdecimal():
            self.reply(400, "post one move, of under 100 bytes, to /move")
            return
        move = self.rfile.read(int(length)).decode(errors="replace")
        given = self.headers.get("Authorization", "").removeprefix("Bearer ")
        with lock:
            if not secrets.compare_digest(given.encode(), tokens[game.current_player].encode()):
                self.reply(403, "it is not your turn")
                return
            try:
                game.play(move)
            except nl.NovaLunaError as error:
                self.reply(400, str(error))
            else:
                self.reply(200, game.position().to_json(), "application/json")

    def reply(self, status: int, text: str, kind: str = "text/plain") -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *args: object) -> None:
        """Stay quiet, since the pages ask every second."""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8000)
    with ThreadingHTTPServer(("127.0.0.1", parser.parse_args().port), Handler) as server:
        for seat, token in enumerate(tokens):
            print(
                f"Player {seat}: http://127.0.0.1:{server.server_port}/#{seat}-{token}", flush=True
            )
        server.serve_forever()
