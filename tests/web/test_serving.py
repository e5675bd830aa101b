"""What the board keeps secret, whom it refuses, and its limits."""

import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

import nova_luna as nl
from board_helpers import Visitor, text_of
from helpers import ROOT, played
from nova_luna._web import searches, serve, store

WEB = ROOT / "python" / "nova_luna" / "_web"


@pytest.fixture
def board(tmp_path):
    board = Visitor(tmp_path, host="Club.test")
    board.links = board.start(("<i>Ada", "person"), ("Ben", "person"))
    return board


def test_it_uses_public_names_alone():
    sources = [*WEB.glob("*.py"), *WEB.glob("templates/*")]
    assert len(sources) > 10
    for source in sources:
        text = source.read_text(encoding="utf-8").replace("nova_luna._web", "")
        assert not re.search(r"\._[a-z]|from nova_luna import|nova_luna\.", text), source


def test_it_needs_nothing_from_the_network():
    for source in *WEB.glob("static/*"), *WEB.glob("templates/*"):
        assert not re.search(r"https?://(?!www.w3.org)", source.read_text(encoding="utf-8")), source


@pytest.mark.parametrize("is_over", [False, True])
def test_no_page_reveals_the_pile_or_another_token(board, is_over):
    def pages():
        names = "", "replay", "links", "analysis", "review", "download", "retry", "refill"
        urls = [board.url(name, seat) + "&move=refill" for name in names for seat in (None, 0)]
        return [(page.status_code, page.text) for page in map(board.get, urls)]

    game = played(nl.Game(seed=7), 12)
    if is_over:
        game.resign(0)
    board.replace(game)
    before, other = pages(), game.determinize(1)
    assert [status for status, _ in before].count(200) == (14 if is_over else 6)
    other.metadata = game.metadata | {"tokens": [game.metadata["tokens"][0], "2"], "host": "3"}
    other.save(board.file)
    assert pages() == before
    assert not any(game.metadata["tokens"][0] in text for _, text in before[::2])


def test_names_stay_text(board):
    page = board.play(board.game().legal_moves()[0], seat=0)
    for each in page, board.get(board.url("replay")), board.links:
        assert "&lt;i&gt;Ada" in each.text
        assert "<i>" not in each.text


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((host, 200) for host in ("localhost:80", "127.0.0.1:8000", "[::1]:8000", "club.test")),
        *((host, 403) for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test")),
    ],
)
def test_host_names(board, host, status):
    assert board.get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_are_refused(board, headers):
    assert board.get(board.url(), headers=headers).status_code == 403
    assert board.post(board.url("resign", seat=0), headers=headers).status_code == 403
    assert not board.game().is_over


def test_a_link_from_another_site_may_be_followed(board):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert board.get(board.url(), headers=headers).status_code == 200
    assert board.post(board.url("resign", seat=0), headers=headers).status_code == 403


def test_limits_on_uploads_and_games(board, monkeypatch):
    large = board.post("/open", data=" " * 1_000_001)
    assert (large.status_code, "1 MB" in large.text) == (413, True)
    for text in "", "{", "[]", '{"format": "nova-luna-game"}':
        assert board.post("/open", data=text).status_code == 400
    monkeypatch.setattr(store, "MAX_GAMES", 1)
    for page in (
        board.post("/", data={"kind0": "person"}),
        board.post("/open", data=nl.Game().to_json()),
    ):
        assert (page.status_code, "at most 1 games" in text_of(page)) == (503, True)
    with pytest.raises(nl.SetupError, match="already holds 1 games; move some out"):
        Visitor(board.folder, opened=nl.Game())
    assert list(board.folder.iterdir()) == [board.file]


def test_a_port_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(nl.SetupError, match=f"port {port} is in use.*--port"):
            serve(port=port, games=tmp_path)


def test_a_folder_that_cannot_be_created(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(nl.SetupError, match=r"cannot create the folder .* --games"):
        Visitor(tmp_path / "file")


def test_a_missing_or_damaged_game(board):
    assert {board.get(f"/games/{id}/").status_code for id in ("0" * 16, "x" * 99)} == {404}
    url = board.url()
    board.file.write_text('{"format": "secret"}')
    page = board.get(url)
    assert (page.status_code, "damaged" in page.text, "secret" in page.text) == (500, True, False)


#: The board, with analyses that never end by themselves, and a warning as on a busy machine.
PROGRAM = """
import logging, signal, sys
from nova_luna._cli import main
from nova_luna._web import searches

def advice(game, seconds, advise=searches.advice):
    logging.getLogger("waitress.queue").warning("Task queue depth is 1")
    return advise(game, 3600)

searches.advice = advice
# A shell that runs the tests in the background makes them ignore Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(main())
"""


class Server:
    def __init__(self, folder, stack):
        line = [sys.executable, "-c", PROGRAM, "web", "--port=0", f"--games={folder}"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.stack, self.process = stack, stack.enter_context(subprocess.Popen(line, **pipes))
        stack.callback(self.process.kill)
        self.port = int(re.search(r"//127.0.0.1:(\d+)/", self.process.stdout.readline())[1])

    def ask(self, method, url, body=None):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=300)
        self.stack.enter_context(closing(connection)).request(method, url, body)
        return connection, connection.getresponse()


def test_a_stalled_client_holds_nobody_up_and_a_kill_loses_no_move(board):
    move = board.game().legal_moves()[0]
    with ExitStack() as stack:
        server = Server(board.folder, stack)
        stalled = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        head = f"POST {board.url('move', 0)} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 6\r\n"
        stalled.sendall(f"{head}\r\n2".encode())
        assert server.ask("POST", board.url("move", 0), str(move))[1].status == 303
    assert board.game().history == (move,)


@pytest.mark.rust
def test_searches_are_limited_and_end_when_their_clients_leave(tmp_path):
    link = f"/positions/{nl.Game(seed=7).position().to_code()}"
    with ExitStack() as stack:
        server = Server(tmp_path, stack)
        running = [server.ask("POST", link) for _ in range(searches.MAX_SEARCHES)]
        assert {response.status for _, response in running} == {200}
        _, refused = server.ask("POST", link)
        assert (refused.status, b"at most 8 searches" in refused.read()) == (503, True)
        assert server.ask("GET", link)[1].status == 200
        for connection, response in running:
            response.close()
            connection.close()
        end = time.monotonic() + 300
        while server.ask("POST", link)[1].status == 503:
            assert time.monotonic() < end
            time.sleep(0.1)
        if sys.platform != "win32":
            server.process.send_signal(signal.SIGINT)
            assert server.process.wait(300) == 130
            assert server.process.stderr.read() == "nova-luna web: stopped\n"


def test_the_server_of_the_manual():
    page = (ROOT / "docs" / "apps.md").read_text(encoding="utf-8")
    program = {"__name__": "server"}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], program)
    client, game = program["app"].test_client(), program["game"]
    assert game.to_svg(labels=False) in client.get("/").text
    assert client.post("/move", json="1@9,9").status_code == 400
    client.post("/move", json=str(game.legal_moves()[0]))
    assert (len(game.history) > 1, game.current_player) == (True, 0)
