"""The board's review and analysis."""

import re

import pytest

import nova_luna as nl
from board_helpers import Visitor, attribute, lines, marks_in, tag, text_of
from helpers import DATA, made_up_deck, pile_of, played


@pytest.fixture
def board(tmp_path):
    return Visitor(tmp_path)


@pytest.fixture
def _quick_reviews(monkeypatch):
    review, search = nl.review, nl.bots.Search(iterations=30)
    monkeypatch.setattr(nl, "review", lambda game, **more: review(game, search=search, **more))


def reviewed(board, game):
    board.upload(game)
    *progress, last = lines(board.post(board.url("review")))
    shares = [line["progress"] for line in progress]
    assert (shares, shares[-1], last) == (sorted(shares), 1, {"reviewed": True})
    [file] = board.folder.glob("*.review")
    return nl.Review.from_json(file.read_text())


@pytest.mark.rust
@pytest.mark.usefixtures("_quick_reviews")
@pytest.mark.parametrize("players", [1, 2, 3])
def test_every_step_of_a_review_is_in_a_players_words(board, players):
    game = played(nl.Game(players, seed=7), 24)
    game.metadata["names"] = ["<i>{1}", "tile 99", "Zo\u00eb"][:players]
    review = reviewed(board, game)
    assert any(each.label for each in review.moves)
    for step, each in enumerate(review.moves):
        page = board.get(board.url("review") + f"step={step}")
        words = text_of(page)
        assert "<i>" not in page.text
        assert not re.search(r"[#@]\d|\d,-?\d|[Tt]iles? (?!99)\d", words)
        assert f"{game.metadata['names'][each.player]} " in words
        assert (f"{str(each.label).capitalize()} costs" in words) == bool(each.label)
        assert not re.search(r"\b0% better|costs 0%| 0\.0 points|\b0%\.", words)
    labeled = board.get(board.url("review") + "step=0", headers={"Labels": "yes"})
    assert f"#{game.history[0].tile_id} at 0,0" in text_of(labeled)


@pytest.mark.rust
@pytest.mark.usefixtures("_quick_reviews")
def test_an_error_is_tried_again(board):
    """Three moves win at once here, and a move without a disc loses by force."""
    game = nl.Game(seed=2, discs=4)
    game.play_out("greedy", seed=0)
    game.undo()
    others = [move for move in game.legal_moves() if not game.preview(move)]
    game.play(others[0])
    made = reviewed(board, game).moves[-1]
    page = board.get(board.url("retry") + f"step={len(game.history) - 1}")
    assert made.label
    assert marks_in(page.text) == {str(made.move): ("played", False)}

    def verdict(move):
        return text_of(board.get(attribute(page, "data-visit") + str(move)))

    assert "Chance to win: 0%, vs. 100% with the best move" in text_of(page)
    assert "That's the best move Chance to win: 100%, vs. 0%" in verdict(made.best)
    assert "That's the move from the game" in verdict(made.move)
    winning = next(move for move in ("14@-2,1", "14@0,1") if move != str(made.best))
    assert "about as good as the best Chance to win: 100%" in verdict(winning)
    assert "That's no better Chance to win: 0%, vs. 100%" in verdict(others[-1])


@pytest.mark.rust
@pytest.mark.usefixtures("_quick_reviews")
@pytest.mark.parametrize("players", [1, 2])
def test_one_button_leads_through_the_worst_moves_and_both_lines(board, players):
    board.start(*[("Ada", "person"), ("", "level-1")][:players])
    game = played(nl.Game(players, seed=7))
    board.replace(game)
    start = attribute(tag(board.get(board.url(seat=0)), "learn"), "href")
    lines(board.post(attribute(board.get(start), "data-search")))
    [file] = board.folder.glob("*.review")
    own = [each for each in nl.Review.from_json(file.read_text()).moves if each.player == 0]
    errors = [each for each in own if each.label]
    worst = sorted(errors, key=lambda each: -each.loss)[:5]
    assert len(errors) > 5

    page = board.get(start)
    for made in sorted(worst, key=errors.index):
        assert made.position.to_code() in page.text
        assert "The better line" not in page.text
        played_value, best_value = map(
            int, re.search(r": (\d+)%?, vs. (\d+)", text_of(page)).groups()
        )
        gain = played_value - best_value if players == 1 else (best_value - played_value) / 100
        assert gain == pytest.approx(made.loss, abs=1 if players == 1 else 0.02)
        page = board.get(attribute(tag(page, "answer"), "href"))
        for name, line in ("best", made.best_line), ("played", made.line):
            step = board.get(attribute(tag(page, f"{name}-1"), "href"))
            for _ in line[1:]:
                step = board.get(attribute(tag(step, "next"), "href"))
            end = nl.Game.from_position(made.position)
            for move in line:
                end.play(move)
            shown = nl.Position.from_code(re.search(r"/positions/([\w-]+)", step.text)[1])
            assert (shown.players, attribute(tag(step, "next"), "href")) == (end.players, None)
        page = board.get(attribute(tag(page, "go"), "href"))
    assert "your 5 worst moves" in text_of(page)
    assert attribute(tag(page, "own-seat"), "href") == f"/games/{board.id}/"
    assert board.post(attribute(tag(page, "rematch"), "data-post")).status_code == 200


@pytest.mark.rust
@pytest.mark.usefixtures("_quick_reviews")
def test_a_review_marks_a_refill_that_is_best(board):
    review = reviewed(board, played(nl.Game(seed=7), bot=lambda game, _: game.legal_moves()[0]))
    steps = [n for n, each in enumerate(review.moves) if each.label and each.best is nl.REFILL]
    page = board.get(board.url("review") + f"step={steps[0]}")
    expected = {"refill": ("best", True), str(review.moves[steps[0]].move): ("played", False)}
    assert marks_in(page.text) == expected


@pytest.mark.rust
@pytest.mark.usefixtures("_quick_reviews")
def test_the_board_and_the_library_give_one_review(board):
    game = played(nl.Game(seed=7), 14)
    assert reviewed(board, game).moves == nl.review(game).moves


@pytest.mark.parametrize(
    ("name", "words"),
    [("review-v1.json", "nova-luna review FILE"), ("match-log-v1.jsonl", "--game N")],
)
def test_another_kind_of_file_says_what_to_do(board, name, words):
    page = board.post("/open", data=(DATA / "stored" / name).read_bytes())
    assert (page.status_code, words in text_of(page)) == (400, True)


def test_a_damaged_file_and_a_game_without_moves(board):
    page = board.post("/open", data='{"format": "nova-luna-game", "version": 1}')
    assert "This file cannot be opened: num_players" in text_of(page)
    assert board.upload(nl.Game()).request.path.endswith("/analysis")


def test_a_dropped_position_opens(board):
    position = played(nl.Game(3, seed=7), 9).position()
    assert position.to_code() in board.post("/open", data=position.to_json()).text


@pytest.mark.rust
@pytest.mark.usefixtures("_quick_reviews")
def test_a_review_is_kept_only_for_the_game_as_it_stood(board):
    board.start(("", "level-1"), ("", "level-1"))
    for _ in range(2):
        board.post(board.url("bot"))
        assert "Reviewing" in board.get(board.url("review")).text
        lines(board.post(board.url("review")))
        assert "Chance to win" in board.get(board.url("review")).text
    assert len(list(board.folder.glob("*.review"))) == 1


@pytest.mark.rust
@pytest.mark.usefixtures("_quick_reviews")
def test_a_second_review_of_a_game_never_deletes_the_first(board, monkeypatch):
    reviewed(board, played(nl.Game(seed=7), 3))
    deleted = []
    monkeypatch.setattr("pathlib.Path.unlink", lambda path, **_: deleted.append(path))
    assert (lines(board.post(board.url("review")))[-1], deleted) == ({"reviewed": True}, [])


def test_an_analysis_shows_each_position_and_goes_on_over_a_made_up_pile(board):
    game = played(nl.Game(seed=7, handicap=[2, 0]), 14, nl.bots.Greedy())
    game.resign(1)
    board.upload(game)
    for step, position in enumerate(game.positions()):
        assert position.to_code() in board.get(board.url("analysis") + f"step={step}").text
    page, real = board.get(board.url("analysis") + "step=10"), game.positions()[11]
    assert game.events()[10].drawn
    page = board.get(attribute(page, "data-visit") + str(game.history[10]))
    line = nl.Position.from_code(re.search(r"/positions/([\w-]+)", page.text)[1])
    assert (line.players, line.wheel == real.wheel) == (real.players, False)
    assert "made up" in page.text
    assert game.positions()[10].to_code() in board.get(attribute(page, '"ArrowLeft" href')).text
    assert board.get(attribute(page, "data-visit") + "1@9,9").status_code == 400


def test_a_link_opens_unless_it_is_incomplete(board):
    position = played(nl.Game(3, seed=7), 9).position()
    link = f"/positions/{position.to_code()}"
    seen = set(position.deck) - {tile.id for tile in position.unseen}
    assert sorted(map(int, re.findall(r'data-piece="tile(\d+)"', board.get(link).text))) == sorted(
        seen
    )
    cut = board.get(link[:-1])
    assert (cut.status_code, "incomplete or mistyped" in cut.text) == (400, True)


def test_a_copy_keeps_no_pile_and_no_metadata_but_names(board):
    game = played(nl.Game(seed=7), 5)
    game.metadata = {"names": ["Ada" * 99, 7], "tokens": ["secret", "secret"], "kinds": ["run:x"]}
    board.upload(game)
    for text in board.file.read_text(), board.get(board.url("download")).text:
        copy = nl.Game.from_json(text)
        assert (copy.history, copy.seed) == (game.history, None)
        assert copy.metadata == {"names": [("Ada" * 99)[:40], "7"]}
        assert pile_of(copy) != pile_of(game)
    board.upload(game)
    assert len(list(board.folder.iterdir())) == 1
    for page in "move", "back", "resign", "hint":
        assert board.post(board.url(page), data=str(game.legal_moves()[0])).status_code == 403


@pytest.mark.parametrize("is_position", [False, True])
def test_what_the_command_names_is_opened(tmp_path, is_position):
    game = played(nl.Game(seed=7, deck=made_up_deck(40)), 5)
    board = Visitor(tmp_path, opened=game.position() if is_position else game)
    page = board.get(board.client.application.config["START"])
    assert re.findall(r'data-offer="(\d+)"', page.text) == [str(tile.id) for tile in game.offer]
