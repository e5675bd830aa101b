"""Games on the board. `tools/check_web.py` plays them in a browser."""

import json
import random
import re
import shutil

import pytest

import nova_luna as nl
from board_helpers import Visitor, attribute, lines, marks_in, tag, text_of
from helpers import DATA, played
from nova_luna._render.svg import PLAYER_COLORS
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
                assert re.search(f'"tile fresh[^>]*data-piece="tile{move.tile_id}"', page.text)
        else:
            assert {*json.loads(attribute(page, "data-choices"))} == {*map(str, game.legal_moves())}
            page = board.post(attribute(page, "data-play") + str(nl.bots.Greedy()(game)))
        assert len(board.game().history) == len(game.history) + 1
    assert f"{['Level 1', 'Ada'][game.winner]} won" in text_of(page)
    assert f"2 {'A Ada' if game.winner == 0 else '1 Level 1'} " in text_of(page)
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


@pytest.mark.parametrize(
    "kind", ["random", "greedy", "level-10", "search(iterations=1)", "mine:bot", "run:./bot"]
)
def test_a_level_stands_in_for_a_bot_that_the_board_cannot_run(board, backend, monkeypatch, kind):
    monkeypatch.setattr(nl.bots, "get", lambda name: pytest.fail(f"{name} was looked up"))
    monkeypatch.setattr(nl, "BACKEND", backend)
    board.start(BOT, ADA)
    game = board.game()
    game.metadata["kinds"][0] = kind
    game.save(board.file)
    page = board.post(board.url("bot"))
    assert len(board.game().history) == 1
    can_run = kind in ("random", "greedy") or (kind, backend) == ("level-10", "rust")
    assert (f"Level {10 if backend == 'rust' else 3} stands in" in page.text) != can_run


@pytest.mark.parametrize(
    "metadata",
    [
        {"kinds": ["level-2", "person"]},
        {"kinds": ["level-2", "person"], "names": ["Level 2", ""], "tokens": ["one"]},
    ],
)
def test_a_file_from_the_terminal_can_be_studied(board, metadata):
    board.start(ADA, BOT)
    game = played(nl.Game(seed=7), 3)
    game.metadata = metadata
    game.save(board.file)
    before, page = board.file.read_text(), board.get(board.url())
    assert page.request.path.endswith("/analysis")
    assert {"Level 2", "Player 2"} == set(re.findall('<bdi id="name.">(.*?)<', page.text))
    board.post(board.url("bot"))
    assert board.post(board.url("move") + "token=one", data="refill").status_code == 403
    assert "Level 2, Player 2" in board.post("/games", data=board.url()).text
    assert board.file.read_text() == before


def test_a_download_says_who_played_each_seat(board):
    board.finished(BOT, ADA)
    metadata = nl.Game.from_json(board.get(board.url("download")).text).metadata
    assert metadata == {"names": ["Level 1", "Ada"], "kinds": ["level-1", "person"]}


def test_people_share_a_screen(board):
    page = board.start(ADA, BEN, screen="shared")
    for name in "Ada", "Ben":
        assert f"Your turn, {name}" in text_of(page)
        page = board.post(attribute(page, "data-play") + str(board.game().legal_moves()[0]))
    page = board.post(attribute(tag(page, "undo"), "data-post"))
    assert len(board.game().history) == 1
    board.post(attribute(tag(page, "resign"), "data-post"))
    assert board.game().resigned == 1


def test_someone_who_follows_a_link_is_told_whose_it_is(board):
    board.start(ADA, BEN)
    assert "You are playing as Ben." in text_of(board.get(board.url(seat=1)))
    assert "You are watching this game." in text_of(board.get(board.url()))


def test_a_screen_reader_gets_each_tile_and_cell(board):
    board.start(ADA)
    game = nl.Game(1, pile=[14, 18, 15])
    game.play("14@0,0")
    game.play("18@1,0")
    board.replace(game)
    page = board.get(board.url(seat=0))
    assert {
        "Ada: turquoise 5 at 0,0. Open tasks need 2 red",
        "Ada: blue 1 at 1,0. No open tasks",
        "Offer 1: turquoise 6. Tasks: 2 blue; 2 yellow; 1 red",
        "Free cell 2,0, right of blue 1",
    } <= set(re.findall('aria-label="(.*?)"', page.text))
    assert "Ada places blue 1 at 1,0 and completes 1 task" in re.sub("<[^>]*>", "", page.text)
    assert "Ada places blue 1 and completes 1 task" in text_of(page)
    assert "under 100 is excellent" in page.text


def test_what_cannot_be_clicked_says_why(board):
    page = board.start(ADA, BOT)
    assert "only one or two tiles" in attribute(tag(page, "special"), "data-why")
    assert "not made a move" in attribute(tag(page, "undo"), "data-why")
    page = board.play(board.game().legal_moves()[0], seat=0)
    assert attribute(tag(page, "offer1"), "data-why") == "Wait for Level 1 to move."
    assert "watching" in attribute(tag(board.get(board.url()), "offer1"), "data-why")


def test_the_players_have_the_colors_of_the_pictures(board):
    with board.get("/static/style.css") as style:
        assert tuple(re.findall(r"--seat: (#\w+)", style.text)) == PLAYER_COLORS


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


def test_a_stale_page_learns_of_the_change_and_cannot_move(board):
    page = board.start(ADA)
    news, move = attribute(page, "data-poll"), board.game().legal_moves()[0]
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
    assert board.post(board.url("resign", seat=0) + "&seat=1").status_code == 403
    assert "Ada resigned" in text_of(board.post(board.url("resign", seat=0)))
    assert board.get(board.url("analysis") + "step=0").status_code == 200


@pytest.mark.rust
def test_a_hint_finds_the_winning_move(board):
    board.start(ADA, BOT)
    game = played(nl.Game(seed=7, discs=4), bot=nl.bots.Greedy(), seed=1)
    winner, _ = game.winner, game.undo()
    board.start(*[ADA if seat == winner else BOT for seat in range(2)])
    board.replace(game)
    assert board.post(board.url("hint")).status_code == 403
    advice = lines(board.post(board.url("hint", winner)))[-1]["html"]
    assert ">A 100%</b>" in advice
    game.play(advice.partition('data-move="')[2].partition('"')[0])
    assert game.winner == winner


@pytest.mark.rust
@pytest.mark.parametrize("is_refill_best", [False, True])
def test_a_hint_marks_only_the_best_move_and_tells_cells_apart(board, monkeypatch, is_refill_best):
    board.start(ADA, BOT)
    game = played(nl.Game(seed=7), 9, nl.bots.Greedy())
    board.start(*[ADA if seat == game.current_player else BOT for seat in range(2)])
    board.replace(game)
    moves = [nl.REFILL, *game.legal_moves()[:2]][:: 1 if is_refill_best else -1]
    ratings = [nl.Rating(move, 0.6 - n / 10, False, (move,)) for n, move in enumerate(moves)]
    monkeypatch.setattr(nl.bots.Search, "deepen", lambda *_, **__: [ratings])
    [line] = lines(board.post(board.url("hint", game.current_player)))
    assert marks_in(line["html"]) == {
        str(moves[0]): ("A 60%", True),
        str(moves[1]): ("B 50%", False),
        str(moves[2]): ("C 40%", False),
    }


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
