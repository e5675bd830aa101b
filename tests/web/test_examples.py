"""The web game under examples/. `tools/check_web.py` plays it in a browser."""

import html
import importlib
import random
import re
import sys

import pytest

import nova_luna as nl
from helpers import ROOT

WEB = ROOT / "examples" / "web"


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """A function that starts the app anew on one folder, and gives a client."""
    monkeypatch.syspath_prepend(WEB)
    yield lambda: importlib.import_module("app").create_app(tmp_path).test_client()
    del sys.modules["app"], sys.modules["store"]


class Table:
    def __init__(self, client, folder, *seats):
        form = {}
        for n, (name, kind) in enumerate(seats):
            form |= {f"name{n}": name, f"kind{n}": kind}
        self.client, self.links = client, client.post("/", data=form).location
        self.url = self.links.partition("links")[0]
        self.file = folder / f"{self.url.split('/')[2]}.json"
        self.tokens = list(dict.fromkeys(re.findall(r"token=(\w+)", client.get(self.links).text)))

    def game(self):
        return nl.Game.load(self.file)

    def get(self, path="", **query):
        return self.client.get(self.url + path, query_string=query)

    def play(self, move, **query):
        return self.client.post(self.url + "move", data=str(move), query_string=query)


@pytest.fixture
def table(serve, tmp_path):
    return Table(serve(), tmp_path, ("<i>Ada", "person"), ("Ben", "person"))


def test_a_whole_game_against_a_bot_and_across_a_restart(serve, tmp_path):
    table, rng = Table(serve(), tmp_path, ("", "greedy"), ("Ada", "person")), random.Random(0)
    [token] = table.tokens
    while not (game := table.game()).is_over:
        if len(game.players[1].display) == 5:
            table.client = serve()
        assert table.play(nl.bots.Greedy()(game, rng), token=token).status_code == 204
    page = table.get(token=token).text
    log = [event.describe(names=["Greedy 0", "Ada"]) for event in game.events()]
    assert re.findall("<li>(.*?)</li>", page)[::-1] == log
    assert "The game is over" in page
    assert "data-offer" not in page
    assert table.get("replay").text == game.to_html()


def test_only_the_movers_token_moves(table):
    move, before = table.game().legal_moves()[0], table.file.read_text()
    host = table.links.partition("token=")[2]
    assert table.play(move).status_code == 403
    for token in "", "\u6708", table.tokens[1], host:
        assert table.play(move, token=token).status_code == 403
    for text in "refill", "", "1@9,9", "\u6708":
        assert table.play(text, token=table.tokens[0]).status_code == 400
    assert table.play("1" * 20_000, token=table.tokens[0]).status_code == 413
    assert table.file.read_text() == before
    assert table.play(move, token=table.tokens[0]).status_code == 204
    assert table.game().history == (move,)


def test_no_page_tells_the_pile_or_a_token(table):
    def pages():
        asked = [table.get(path) for path in ("", "table.svg", "replay", "links")]
        asked += [table.get(path, token=table.tokens[0]) for path in ("", "links")]
        return [(page.status_code, page.text) for page in asked]

    before, game = pages(), table.game()
    assert [status for status, _ in before] == [200, 200, 200, 403, 200, 403]
    assert ["data-offer" in before[n][1] for n in (0, 4)] == [False, True]
    other = game.determinize(1)
    other.metadata = game.metadata | {"tokens": [table.tokens[0], "other"], "host": "other"}
    other.save(table.file)
    assert pages() == before
    assert not any(table.tokens[0] in text for _, text in before)


def test_names_stay_text(table):
    table.play(table.game().legal_moves()[0], token=table.tokens[0])
    for page in table.get(), table.get("replay"), table.client.get(table.links):
        assert "&lt;i&gt;Ada" in page.text
        assert "<i>" not in page.text


def test_news_previews_and_progress(table):
    game = table.game()
    move = max(game.legal_moves(), key=lambda move: len(game.deck[move.tile_id].tasks))
    assert table.get(known=0).status_code == 204
    assert table.get("table.svg", preview=move, narrow="").text == game.to_svg(
        preview=move, narrow=True
    )
    table.play(move, token=table.tokens[0])
    page = table.get(known=0).text
    tasks = [f"Tile {move.tile_id} needs {t.describe()}" for t in game.deck[move.tile_id].tasks]
    assert re.findall(r"Tile \d+ needs .*", page) == tasks

    link = re.search('href="(/positions/.*?)"', page)[1]
    assert table.game().position().to_svg() in table.client.get(link).text
    cut = table.client.get(link[:-1])
    assert (cut.status_code, "cut or mistyped" in cut.text) == (400, True)


def test_a_solo_game_offers_to_end_the_phase(serve, tmp_path):
    table = Table(serve(), tmp_path, ("Ada", "person"))
    game = nl.Game(1, seed=7)
    game.metadata = table.game().metadata
    while not game.is_legal(nl.END_PHASE):
        game.play(nl.bots.Greedy()(game, random.Random(0)))
    game.save(table.file)
    [move] = re.findall('data-move="(.*?)"', table.get(token=table.tokens[0]).text)
    table.play(move, token=table.tokens[0])
    assert table.game().phase == 2


def test_bots_play_without_rust(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(nl, "BACKEND", "python")
    table = Table(serve(), tmp_path, ("", "person"), ("", "random"))
    offered = re.findall('<option value="(search|level-.*?)"', table.client.get("/").text)
    assert set(offered) == {"level-1", "level-2", "level-3"}
    game = table.game()
    game.metadata["kinds"][1] = "search"
    game.save(table.file)
    table.play(game.legal_moves()[0], token=table.tokens[0])
    assert table.game().events()[1].player == 1


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ({}, "from 1 to 4"),
        ({"kind0": "clever"}, "Choose a person or a bot for each seat"),
        ({"kind0": "person", "name2": "Cleo"}, "Choose a person or a bot for Cleo"),
        ({"kind0": "person", "name0": "a" * 41}, "at most 40 characters"),
    ],
)
def test_a_bad_form_starts_no_game(serve, tmp_path, form, words):
    page = serve().post("/", data=form)
    assert (page.status_code, words in html.unescape(page.text)) == (400, True)
    assert list(tmp_path.iterdir()) == []


def test_a_missing_or_damaged_game(table):
    assert [table.client.get(f"/games/{id}/").status_code for id in ("0" * 16, "x" * 999)] == [
        404
    ] * 2
    table.file.write_text("{")
    assert (table.get().status_code, table.file.name in table.get().text) == (500, False)


def test_the_example_uses_public_names_only():
    sources = [*WEB.glob("*.py"), *WEB.glob("templates/*")]
    assert len(sources) > 2
    for source in sources:
        assert not re.search(r"(?<!self)\._[a-z]", source.read_text(encoding="utf-8")), source
