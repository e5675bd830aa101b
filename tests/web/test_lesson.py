"""The lesson and the rules. `tools/check_web.py` takes the lesson in a browser."""

import pytest

import nova_luna as nl
from board_helpers import Visitor, attribute, tag, text_of
from nova_luna._web.lesson import CHAPTERS


@pytest.fixture
def board(tmp_path):
    return Visitor(tmp_path)


def follow(board, page, line):
    for move in line.split():
        assert "Well done" not in page.text
        page = board.get(attribute(page, "data-visit") + move)
    assert attribute(page, "data-choices") is None
    return page


def test_each_chapter_can_be_failed_and_then_solved(board):
    page = board.get("/learn")
    for wrong, right in [
        ("", "22@0,0 43@1,0"),
        ("18@2,0", "18@0,1"),
        ("19@-2,0", "19@2,0"),
        ("17@0,-1", "17@0,1"),
        ("63@1,0", "23@1,0 63@0,1"),
        ("54@0,1", "refill 22@0,1"),
        ("48@2,0", "48@0,1"),
    ]:
        if wrong:
            page = follow(board, page, wrong)
            assert "Not quite" in text_of(page)
            page = board.get(attribute(tag(page, "again"), "href"))
        page = follow(board, page, right)
        assert "Well done" in text_of(page)
        if following := attribute(tag(page, "go"), "href"):
            page = board.get(following)
    assert "Play level 1" in text_of(page)
    assert list(board.folder.iterdir()) == []


@pytest.mark.parametrize(
    ("number", "solutions"),
    [
        (2, {"18@0,-1", "18@-1,0", "18@0,1"}),
        (3, {"19@1,-1", "19@2,0", "19@1,1"}),
        (4, {"17@0,1"}),
        (6, set()),
        (7, {"48@0,1"}),
    ],
)
def test_only_the_moves_that_a_chapter_praises_solve_it(number, solutions):
    def solves(move):
        game = chapter.start()
        game.play(move)
        return chapter.is_solved(game)

    chapter = CHAPTERS[number - 1]
    placements = [move for move in chapter.start().legal_moves() if move is not nl.REFILL]
    assert set(map(str, filter(solves, placements))) == solutions


@pytest.mark.parametrize(("number", "move"), [(1, "22@0,0"), (5, "23@1,0"), (6, "refill")])
def test_the_goal_moves_on_after_the_first_of_two_moves(board, number, move):
    chapter, words = (
        CHAPTERS[number - 1],
        text_of(board.get(f"/learn?chapter={number}&line={move}")),
    )
    assert chapter.next_goal
    assert (chapter.goal in words, chapter.next_goal in words) == (False, True)


def test_a_wrong_address(board):
    assert board.get("/learn?chapter=0").status_code == 404
    assert board.get("/learn?line=1@9,9").status_code == 400


def test_the_rules_are_one_click_from_a_game(board):
    page = board.start(("Ada", "person"))
    assert "Refilling the wheel" in board.get(attribute(tag(page, "help"), "href")).text
