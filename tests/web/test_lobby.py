"""Starting games, rematches, links and the list of games."""

import os
import re
from datetime import datetime
from types import SimpleNamespace

import ifaddr
import pytest
import segno

import nova_luna as nl
from board_helpers import Visitor, attribute, tag, text_of
from nova_luna._web import network

ADA, BEN = ("Ada", "person"), ("Ben", "person")


@pytest.fixture
def board(tmp_path):
    return Visitor(tmp_path)


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ({}, "1 to 4 players"),
        ({"kind0": "run:true"}, "Choose a person or a level for each seat"),
        ({"kind0": "person", "name2": "Cleo"}, "Choose a person or a level for Cleo"),
        ({"kind0": "person", "name0": "a" * 41}, "at most 40 characters"),
        ({"kind0": "person", "handicap0": "3"}, "handicap"),
    ],
)
def test_a_bad_form_starts_no_game(board, form, words):
    page = board.post("/", data=form)
    assert (page.status_code, words in text_of(page)) == (400, True)
    assert list(board.folder.iterdir()) == []


def test_nobody_is_called_player_0(board):
    board.start(("", "person"), ("", "person"), ("", "level-1"), ("", "level-1"))
    assert board.game().metadata["names"] == ["Player 1", "Player 2", "Level 1", "Level 1 (2)"]
    markers = re.findall(r'data-piece="supply."><i[^>]*>(.*?)<', board.get(board.url()).text)
    assert markers == ["P1", "P2", "1", "1"]
    game = board.game()
    game.metadata["names"][:2] = "Player 0", "Player 1"
    game.save(board.file)
    assert "<title>Player 1, Player 2, Level 1" in board.get(board.url()).text
    board.upload(nl.Game())
    assert "Player 1 to move" in text_of(board.get(board.url()))


def test_no_two_players_have_the_same_name(board):
    board.start(("Ada (2)", "person"), ADA, ADA, ADA)
    assert board.game().metadata["names"] == ["Ada (2)", "Ada", "Ada (3)", "Ada (4)"]


def test_drawing_lots_keeps_each_player_whole(board, monkeypatch):
    monkeypatch.setattr("random.shuffle", list.reverse)
    page = board.start(ADA, ("", "level-1"), handicap0=2, draw="on")
    game = board.game()
    assert (game.metadata["names"], game.handicap) == (["Level 1", "Ada"], (0, 2))
    assert (game.metadata["kinds"][0], bool(attribute(page, "data-bot"))) == ("level-1", True)


@pytest.mark.parametrize(("button", "level"), [("rematch", 1), ("harder", 2)])
def test_a_rematch_keeps_the_setup_and_lets_the_next_player_start(board, button, level):
    bots = ("", "level-1"), ("Luna", "level-1")
    old = board.finished(ADA, *bots, first="on", handicap0=3)
    page = board.get(board.url(seat=0))
    page = board.enter(board.post(attribute(tag(page, button), "data-post")))
    game = board.game()
    assert game.metadata["names"] == [f"Level {level}", "Luna", "Ada"]
    assert game.metadata["kinds"] == [f"level-{level}", f"level-{level}", "person"]
    assert (game.discs, game.handicap, game.history) == (17, (0, 0, 3), ())
    assert page.request.args["token"] == game.metadata["tokens"][2] != old.metadata["tokens"][0]
    assert board.post(board.url("rematch", 2)).status_code == 403


def test_solo_is_played_again(board):
    game = board.finished(ADA)
    page = board.get(board.url(seat=0))
    assert f"{game.score} points Lower is better" in text_of(page)
    cost = sum(tile.cost for tile in game.players[0].display.values())
    assert f"Phase 1 {game.note} Cost of all your tiles {cost}" in text_of(page)
    left = game.players[0].discs_left
    assert (f"left {10 * left}" in text_of(page)) == bool(left)
    assert 'id="harder"' not in page.text
    assert "Your turn, Ada" in text_of(board.post(attribute(tag(page, "rematch"), "data-post")))


def test_friends_on_two_devices_join_one_rematch(board):
    board.finished(ADA, BEN)
    waiting = attribute(board.get(board.url(seat=1)), "data-poll")
    assert board.post(board.url("rematch")).status_code == 403
    assert board.get(waiting).status_code == 204
    adas = board.post(board.url("rematch", 0))
    bens = board.post(attribute(tag(board.get(waiting), "rematch"), "data-post"))
    assert adas.request.path == bens.request.path
    assert ("Ben to move" in text_of(adas), "Your turn, Ben" in text_of(bens)) == (True, True)


def test_the_list_has_every_game_with_its_winner_and_date(board):
    game = board.finished(ADA, ("", "level-1"))
    os.utime(board.file, (0, datetime(2026, 3, 9, 12).timestamp()))
    remembered = [board.url(seat=0), "/games/0123456789abcdef/?token=1"]
    for _ in range(9):
        remembered.append(attribute(board.start(ADA, BEN), "data-remember"))
    remembered.append(board.url(seat=0))
    page = board.post("/games", data="\n".join(f"http://localhost{url}" for url in remembered))
    assert f"9 Mar 2026 {game.metadata['names'][game.winner]} won" in text_of(page)
    assert [page.text.count(each) for each in ("<time", ">Links<", "Your turn")] == [10, 9, 1]
    assert board.game().metadata["tokens"][1] not in page.text
    assert text_of(page).endswith(" won"), "the game that was played longest ago comes last"


@pytest.mark.parametrize(
    ("addresses", "asked", "origin"),
    [
        (["192.168.1.5", "10.0.0.2"], "localhost:8000", "http://192.168.1.5:8000"),
        (["192.168.1.5"], "0.0.0.0:8000", "http://192.168.1.5:8000"),
        (["192.168.1.5", "10.0.0.2"], "10.0.0.2:8000", "http://10.0.0.2:8000"),
        (["fd00::2"], "[::1]:81", "http://[fd00::2]:81"),
        ([], "127.0.0.1:8000", "http://127.0.0.1:8000"),
    ],
)
def test_links_work_from_another_device_or_say_why_not(tmp_path, addresses, asked, origin):
    board = Visitor(tmp_path, addresses=addresses)
    page = board.get(attribute(board.start(ADA, BEN), "data-remember"), headers={"Host": asked})
    links = re.findall('readonly value="(.*?)"', page.text)
    assert links == [origin + board.url(seat=seat).rstrip("?") for seat in (0, 1, None)]
    assert ("--host 0.0.0.0" in page.text) == (not addresses)
    code = segno.make_qr(links[1]).svg_inline(omitsize=True, light="white")
    assert (code in page.text) == bool(addresses)


@pytest.mark.parametrize(
    ("bound", "addresses"),
    [
        ("0.0.0.0", ["192.168.1.5", "172.17.0.1"]),
        ("::", ["fd00::2"]),
        ("172.17.0.1", ["172.17.0.1"]),
        ("127.0.0.1", []),
    ],
)
def test_the_addresses_for_other_devices(monkeypatch, bound, addresses):
    found = "127.0.0.1", "172.17.0.1", ("fe80::1", 0, 2), "192.168.1.5", ("fd00::2", 0, 0)
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=ip) for ip in found])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    assert network.public_addresses(bound) == addresses
