"""A folder of games that release 0.2.0 wrote opens whole. The expected values never change."""

import json
import shutil

import pytest

import nova_luna as nl
from board_helpers import Visitor, attribute, text_of
from helpers import DATA

AGAINST_A_BOT, BETWEEN_PEOPLE = "d727cff44cc9c7b1", "0548f69ff7f72b52"
REAL_TABLE, COPY, REVIEWED = "6789d067138d2e8d", "60dda92c578b52e3", "e7a9bcd5ca0af97d"


@pytest.fixture
def board(tmp_path):
    return Visitor(shutil.copytree(DATA / "stored" / "board-v1", tmp_path / "games"))


def enter(board, id):
    board.enter(board.get(f"/games/{id}/"))
    return board.game()


@pytest.mark.parametrize(
    ("id", "moves", "key"),
    [(AGAINST_A_BOT, 14, 11805170824504419159), (BETWEEN_PEOPLE, 9, 5408109916032307262)],
)
def test_a_game_goes_on_with_its_links(board, id, moves, key):
    before = enter(board, id)
    assert (len(before.history), before.key()) == (moves, key)
    while (game := board.game()).current_player == 0:
        page = board.get(board.url(seat=0))
        page = board.post(attribute(page, "data-play") + str(game.legal_moves()[0]))
    if id == AGAINST_A_BOT:
        board.post(attribute(page, "data-bot"))
    else:
        links = board.get(board.url("links") + f"token={before.metadata['host']}")
        assert all(token in links.text for token in before.metadata["tokens"])
        assert "Zoë" in text_of(links)
        board.play(game.legal_moves()[0], seat=game.current_player)
    after = board.game()
    assert (after.history[:-1], after.history[:moves]) == (game.history, before.history)
    for name in "kinds", "tokens", "host":
        assert after.metadata[name] == before.metadata[name]


def test_a_real_table_still_has_the_tiles_that_were_picked(board):
    game = enter(board, REAL_TABLE)
    assert game.key() == 2535976834855703136
    page = board.play(game.legal_moves()[0], seat=0)
    picked = json.loads(attribute(page, "data-picked"))
    assert picked == [2, 23, 51, 59, 45, 60, 13, 3, 49, 1, 20]
    board.post(attribute(page, "action"), data={"deal": picked})
    assert [tile.id for tile in board.game().last_event.drawn] == picked


def test_a_copy_opens_for_analysis(board):
    enter(board, COPY)
    copy = nl.Game.from_json(board.get(board.url("download")).text)
    assert (len(copy.history), copy.key()) == (19, 13644669276656386082)
    assert copy.position().to_code() in board.get(board.url("analysis")).text


def test_a_review_opens_without_a_search(board):
    assert enter(board, REVIEWED).key() == 531664513570201103
    words = text_of(board.get(board.url("review") + "step=4"))
    for expected in "Move 5 of 22 blunder", "Ada accuracy 36", "Level 3 accuracy 30":
        assert expected in words
