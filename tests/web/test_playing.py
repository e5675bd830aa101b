"""Games on the board. `tools/check_web.py` plays them in a browser."""

import json
import random
import shutil

import pytest

import nova_luna as nl
from board_helpers import Visitor, attribute, lines, text_of
from helpers import DATA, played
from nova_luna._web import searches

ADA, BEN, BOT = ("Ada", "person"), ("Ben", "person"), ("", "level-1")


@pytest.fixture
def board(tmp_path):
    return Visitor(tmp_path)


def test_a_whole_game_against_a_bot_one_move_at_a_time(board):
    page = board.start(BOT, ADA, handicap0=16, handicap1=15)
    assert board.game().handicap == (16, 15)
    while not (game := board.game()).is_over:
        board.client = Visitor(board.folder).client
        if game.current_player == 0:
            page = board.post(attribute(page, "data-bot"))
            if isinstance(move := board.game().history[-1], nl.Place):
                assert move.tile_id in json.loads(attribute(page, "data-fresh"))
        else:
            assert {*json.loads(attribute(page, "data-choices"))} == {*map(str, game.legal_moves())}
            page = board.post(attribute(page, "data-play") + str(nl.bots.Greedy()(game)))
        assert len(board.game().history) == len(game.history) + 1
    assert f"{['Level 1', 'Ada'][game.winner]} won" in text_of(page)
    assert board.get(board.url("replay")).text == game.to_html()


def test_a_game_of_the_example_goes_on(board):
    board.id, board.file = "0123456789abcdef", board.folder / "0123456789abcdef.json"
    shutil.copy(DATA / "stored" / "game-v1-web.json", board.file)
    before = board.game()
    assert "Your turn, Ada" in text_of(board.get(board.url(seat=0)))
    assert "Play as Ada" in board.get(f"{board.url('links')}token={before.metadata['host']}").text
    while board.game().current_player == 0:
        page = board.play(board.game().legal_moves()[0], seat=0)
    board.post(attribute(page, "data-bot"))
    assert (board.game().last_event.player, board.game().metadata) == (1, before.metadata)


@pytest.mark.parametrize("kind", ["random", "greedy", "search", "level-10"])
def test_every_stored_bot_plays_and_says_if_it_lacks_rust(board, backend, monkeypatch, kind):
    monkeypatch.setattr(nl, "BACKEND", backend)
    board.start(BOT, ADA)
    game = board.game()
    game.metadata["kinds"][0] = kind
    game.save(board.file)
    page = board.post(board.url("bot"))
    assert len(board.game().history) == 1
    stands_in = backend == "python" and kind in ("search", "level-10")
    assert ("Level 3 stands in" in page.text) == stands_in


def test_without_rust_the_rest_says_what_it_needs(board, monkeypatch):
    monkeypatch.setattr(nl, "BACKEND", "python")
    assert searches.NEEDS_RUST in text_of(board.get("/"))
    board.start(ADA, ("", "level-3"))
    refused = [board.post("/", data={"kind0": "level-4"}), board.post(board.url("hint", 0))]
    board.upload(played(nl.Game(seed=7), 3))
    refused += [board.post(board.url(page)) for page in ("review", "analysis")]
    assert {(page.status_code, searches.NEEDS_RUST in text_of(page)) for page in refused} == {
        (501, True)
    }
    assert board.get(board.url("analysis")).status_code == 200


def test_only_the_movers_token_moves(board):
    board.start(ADA, BEN)
    game, before = board.game(), board.file.read_text()
    move = game.legal_moves()[0]
    for token in "", "token=", "token=\u6708", f"token={game.metadata['host']}":
        assert board.post(board.url("move") + token, data=str(move)).status_code == 403
    assert board.play(move, seat=1).status_code == 403
    for text in "refill", "", "1@9,9", "\u6708", "resign":
        assert board.play(text, seat=0).status_code == 400
    board.post(board.url("bot"))
    assert board.file.read_text() == before
    board.play(move, seat=0)
    assert board.game().history == (move,)


def test_a_page_hears_of_news_and_cannot_act_on_old(board):
    page = board.start(ADA)
    news, move = attribute(page, "data-news"), board.game().legal_moves()[0]
    assert board.get(news).status_code == 204
    board.play(move, seat=0)
    assert board.get(news).status_code == 200
    late = board.post(attribute(page, "data-play") + str(board.game().legal_moves()[0]))
    assert (late.status_code, board.game().history) == (409, (move,))


def test_a_bot_thinks_without_a_lock_and_yields_to_a_take_back(board, monkeypatch):
    def think(kind, position):
        board.post(board.url("back", seat=0))
        return position.legal_moves()[0]

    board.start(ADA, BOT)
    board.play(board.game().legal_moves()[0], seat=0)
    monkeypatch.setattr(searches, "bot_move", think)
    assert board.post(board.url("bot")).status_code == 200
    assert board.game().history == ()


def test_take_backs_go_as_far_as_the_last_draw(board):
    board.start(ADA, BOT)
    board.replace(played(nl.Game(seed=7), 16, nl.bots.Greedy()))
    events = board.game().events()
    [draw] = [n for n, event in enumerate(events) if event.drawn]
    own = [n for n, event in enumerate(events) if event.player == 0 and n > draw]
    assert len(own) > 1
    for number in reversed(own):
        board.post(board.url("back", seat=0))
        assert len(board.game().history) == number
    assert board.post(board.url("back", seat=0)).status_code == 403
    assert len(board.game().history) == own[0]


def test_between_people_there_is_no_help_until_one_resigns(board):
    board.start(ADA, BEN, BOT)
    page = board.play(board.game().legal_moves()[0], seat=0)
    assert "/positions/" not in page.text
    for name in "hint", "back", "review", "analysis":
        assert board.post(board.url(name, seat=0)).status_code == 403
    assert board.get(board.url("download")).status_code == 403
    assert board.post(board.url("resign")).status_code == 403
    assert "Ada resigned" in text_of(board.post(board.url("resign", seat=0)))
    assert board.get(board.url("analysis") + "step=0").status_code == 200


@pytest.mark.rust
def test_a_hint_comes_in_the_players_terms(board):
    board.start(ADA, BOT)
    game = played(nl.Game(seed=7, discs=4), bot=nl.bots.Greedy(), seed=1)
    winner, _ = game.winner, game.undo()
    board.start(*[ADA if seat == winner else BOT for seat in range(2)])
    board.replace(game)
    assert board.post(board.url("hint")).status_code == 403
    advice = lines(board.post(board.url("hint", winner)))[-1]["html"]
    assert ">100%</text>" in advice
    game.play(advice.partition('data-move="')[2].partition('"')[0])
    assert game.winner == winner


@pytest.mark.parametrize(("players", "seed"), [(1, 1), (2, 2), (4, 3)])
def test_a_real_table_is_followed_to_its_end(board, players, seed):
    real, rng = nl.Game(players, seed=seed), random.Random(seed)
    names = "&".join(f"name{seat}=P{seat}" for seat in range(players))
    wheel = [tile.id for tile in real.wheel if tile]
    assert board.post(f"/wheel?table&{names}", data={"deal": wheel[1:]}).status_code == 400
    page = board.enter(board.post(f"/wheel?table&{names}", data={"deal": wheel}))
    again = board.get(attribute(page, 'data-key="t" href'))
    assert json.loads(attribute(again, "data-picked")) == wheel
    while not real.is_over:
        before, move = real.position(), nl.bots.Greedy()(real, rng)
        real.play(move)
        page = board.post(attribute(page, "data-play") + str(move))
        if drawn := [tile.id for tile in real.last_event.drawn]:
            assert page.text.count("data-pick=") == before.pile_size
            assert page.text.count('name="deal"') == len(drawn)
            board.post(attribute(page, "action"), data={"deal": drawn[::-1]})
            board.post(board.url("back", seat=0))
            assert board.game().position() == before
            page = board.play(move, seat=0)
            assert json.loads(attribute(page, "data-picked")) == drawn[::-1]
            page = board.post(attribute(page, "action"), data={"deal": drawn})
        assert board.game().position() == real.position()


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
