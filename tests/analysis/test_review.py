"""Reviews of games: their numbers, and their table, picture and page."""

import copy
import dataclasses
import json
import pickle
import re
import threading
from concurrent.futures import CancelledError
from xml.etree import ElementTree

import numpy as np
import pytest

import nova_luna as nl
from helpers import (
    DATA,
    DECK,
    Page,
    command,
    frames,
    interrupted,
    made_up_deck,
    output,
    pile_of,
    played,
    wheel,
)
from nova_luna._render.svg import PINK

NAMES = ["</script><!--$title", "<b onclick='x'>&amp;\"", "\x1b[2J\u202e\ud800Ben", "\u6708" * 9999]
LABELS = [None, "inaccuracy", "mistake", "blunder"]
STORED = DATA / "stored" / "review-v1.pickle"


def reviewed(game, seed=0):
    return nl.review(game, search=nl.bots.Search(iterations=30), seed=seed)


def sample(players, moves=1000, **setup):
    """A game with some poor moves and refills among better ones."""
    return played(nl.Game(players, seed=3, **setup), moves, nl.bots.Level(2))


def resigned(game, player):
    game.resign(player)
    return game


def last_disc():
    """Whoever puts tile 18 beside tile 14 wins. Player 0 could, but leaves it to player 1."""
    displays = [{(0, 0): DECK[14]}, {(0, 0): DECK[63], (1, 0): DECK[19]}]
    position = nl.Position(displays, wheel(18, 5, 11), 0, discs=1)
    game = nl.Game.from_position(position, seed=0)
    game.play("5@1,0")
    game.play("18@2,0")
    return game


@pytest.mark.rust
@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_the_numbers_add_up(players):
    game = sample(players)
    before, review = game.to_json(), reviewed(game)
    assert game.to_json() == before
    assert review.chances.shape == (len(game.history) + 1, players)
    if players == 1:
        assert review.chances[-1, 0] == game.score
    else:
        assert review.chances.sum(axis=1) == pytest.approx(1)
        assert review.chances.min() >= 0
        assert review.chances[-1, game.winner] == 1
    values, positions = review.chances * (-1 if players == 1 else 1), game.positions()
    for index, (each, event) in enumerate(zip(review.moves, game.events(), strict=True)):
        assert (each.player, each.move) == (event.player, event.move)
        assert positions[index].is_legal(each.best)
        assert each.loss >= 0
        assert each.loss == 0 or each.best != each.move
        change = values[index + 1, each.player] - values[index, each.player]
        assert change == pytest.approx(each.luck - each.loss, abs=1e-12)
        assert event.drawn or each.luck == 0
        assert (each.line[0], each.best_line[0]) == (each.move, each.best)
        assert each.position == positions[index]
        steps = [1.95, 4.95, 9.95] if players == 1 else [0.045, 0.095, 0.195]
        assert each.label == LABELS[sum(each.loss >= step for step in steps)]
    assert any(each.loss for each in review.moves)
    assert any(each.luck for each in review.moves)


@pytest.mark.rust
def test_a_win_that_is_thrown_away_costs_everything():
    review = nl.review(last_disc())
    assert [(each.best.tile_id, each.loss) for each in review.moves] == [(18, 1), (18, 0)]
    assert review.chances.tolist() == [[1, 0], [0, 1], [0, 1]]
    assert re.search(r"Player 0 +1 +5@1,0 +18@\S+ +100% +blunder\n", str(review))
    assert "Played: Player 0 5@1,0; Player 1 18@2,0\n      Better: Player 0 18@" in str(review)
    assert review.accuracy == pytest.approx((0, 100), abs=0.01)


@pytest.mark.rust
@pytest.mark.parametrize(("name", "number"), [("lost-in-one", 33), ("won-then-lost", 32)])
def test_a_long_win_that_is_thrown_away_is_a_blunder(name, number):
    game = nl.Game.load(DATA / f"{name}.json")
    resumed = nl.Game.from_position(game.positions()[number - 1])
    for move in game.history[number - 1 :]:
        resumed.play(move)
    first = nl.review(resumed, seed=0).moves[0]
    assert (first.loss, first.label) == (1, "blunder")


@pytest.mark.rust
def test_a_solo_move_that_keeps_the_score_loses_nothing():
    position = nl.Position.from_code("1YltsWwqYAQQwuJ-HkJeYLehuSkmoCwkkejigI0AED3hJ")
    game = nl.Game.from_position(position)
    game.play("32@-3,-2")
    review = nl.review(game, seed=0)
    assert (review.moves[0].loss, review.chances.tolist()) == (0, [[113], [113]])


@pytest.mark.rust
def test_a_rotated_move_has_the_same_verdict():
    found = set()
    for cell in "1,0", "0,-1", "-1,0", "0,1":
        game = nl.Game(1, seed=4)
        game.play("13@0,0")
        game.play(f"52@{cell}")
        review = nl.review(game, search=nl.bots.Search(iterations=600), seed=0)
        found.add((review.moves[1].loss, *review.chances.flat))
        assert review.moves[1].best.tile_id != 52 or review.moves[1].loss == 0
    assert len(found) == 1


@pytest.mark.rust
def test_accuracy_favors_the_better_player_and_needs_a_choice():
    game = nl.Game(seed=1)
    game.play_out(["level-1", "level-9"], seed=0)
    weak, strong = reviewed(game).accuracy
    assert 0 < weak < strong - 15 < 85
    assert reviewed(sample(3, 1)).accuracy[1:] == (None, None)
    # The last tile fits on four cells, which are all alike.
    deck = nl.Deck([DECK[14], DECK[63], DECK[18]])
    last = nl.Position([{(0, 0): 14}, {(0, 0): 63}], wheel(18), 0, turn_order=[0, 1], deck=deck)
    game = nl.Game.from_position(last)
    assert reviewed(played(game)).accuracy == (None, None)


@pytest.mark.rust
def test_a_resigned_game_is_judged_as_an_unfinished_one():
    game = sample(2, 12, handicap=[0, 5])
    before, review = reviewed(game), reviewed(resigned(game, 0))
    assert (review.moves, review.chances.tolist()) == (before.moves, before.chances.tolist())
    assert review != before
    assert str(review).startswith(
        "Review of 12 moves, seed 0: Player 1 won after Player 0 resigned\n"
    )
    pictures = [[picture for _, picture, _ in frames(r.to_html())] for r in (before, review)]
    assert pictures[0][:-1] == pictures[1][:-1]


@pytest.mark.rust
def test_progress_is_reported_for_every_position():
    calls, search = [], nl.bots.Search(iterations=1)
    nl.review(sample(2, 3), search=search, progress=lambda *counts: calls.append(counts))
    assert calls[-4:] == [(1, 4), (2, 4), (3, 4), (4, 4)]


@pytest.mark.rust
def test_stop_cancels_it():
    stop = threading.Event()
    search = nl.bots.Search(iterations=30)
    assert nl.review(sample(2, 5), search=search, seed=0, stop=stop) == reviewed(sample(2, 5))
    threading.Timer(0.05, stop.set).start()
    for game in sample(2), nl.Game.from_position(sample(2).position()):
        with pytest.raises(CancelledError):
            nl.review(game, search=nl.bots.Search(seconds=1e4), stop=stop)


@pytest.mark.rust
def test_a_waiting_player_who_is_about_to_win_gets_the_whole_chance():
    """Player 0 cannot keep a blue tile from player 1, who moves next and wins with it."""
    displays = [{(0, 0): DECK[id]} for id in (63, 14, 32)]
    position = nl.Position(displays, wheel(18, 19, 20, 21), 0, turn_order=[0, 1, 2], discs=1)
    assert nl.review(nl.Game.from_position(position)).chances.tolist() == [[0, 1, 0]]


@pytest.mark.rust
@pytest.mark.parametrize("players", [1, 2, 3])
def test_no_verdict_knows_a_later_draw(players):
    game = sample(players, 16)
    whole = reviewed(game)
    assert reviewed(game.determinize(9)) == whole
    drawing = next(index for index, event in enumerate(game.events()) if event.drawn)
    while len(game.history) > drawing:
        game.undo()
    first, lucks = whole.moves[drawing], set()
    # Solo scores are whole points, so two draws can be equally lucky.
    for start in (0, 10, 20):
        game.play(first.move, deal=pile_of(game)[::-1][start : start + 11])
        *earlier, other = reviewed(game).moves
        assert tuple(earlier) == whole.moves[:drawing]
        assert other == dataclasses.replace(first, luck=other.luck)
        lucks.add(other.luck)
        game.undo()
    assert lucks - {first.luck}


@pytest.mark.rust
@pytest.mark.parametrize("players", [1, 2])
def test_a_verdict_does_not_depend_on_earlier_moves(players):
    game = sample(players, 15)
    whole, position = reviewed(game), nl.Position.from_code(game.positions()[-2].to_code())
    resumed = nl.Game.from_position(position, seed=5)
    resumed.play(game.history[-1])
    [last] = reviewed(resumed).moves
    assert (last.best, last.loss) == (whole.moves[-1].best, whole.moves[-1].loss)


@pytest.mark.rust
def test_one_game_has_one_review_on_both_backends_and_any_threads():
    first = nl.review(sample(2, 12, backend="rust"), search=nl.bots.Search(iterations=30))
    search = nl.bots.Search(iterations=30, workers=2)
    assert nl.review(sample(2, 12, backend="python"), search=search, seed=None) == first
    assert first == reviewed(sample(2, 12), seed=0) != reviewed(sample(2, 12), seed=1)


@pytest.mark.rust
def test_the_command_agrees_with_a_copy_over_a_made_up_pile_as_the_board_keeps_it(tmp_path):
    game = nl.Game.from_position(sample(2, 8).position(), seed=1)
    played(game, 4).save(tmp_path / "game.json")
    copy = game.determinize(0)
    copy.metadata["names"] = ["Ada", "Ben"]
    printed = nl.Review.from_json(output("review", "game.json", "--json", cwd=tmp_path))
    review = nl.review(copy)
    assert any(event.drawn for event in game.events())
    assert (printed.moves, printed.accuracy) == (review.moves, review.accuracy)


@pytest.mark.rust
@pytest.mark.parametrize("player", [0, 1])
def test_every_form_mentions_a_resignation_even_in_a_decided_game(player):
    game = last_disc()
    game.undo()
    game.metadata["names"] = ["Ada", "Ben"]
    review, name = nl.review(resigned(game, player)), game.metadata["names"][player]
    assert review.chances[-1].tolist() == [0, 1]
    for form in str(review), review.to_svg(), review.to_svg(narrow=True), review.to_html():
        assert f"{name} resigned" in form


def before_a_refill():
    """The wheel has only two tiles that cost 7, and nothing that either would complete."""
    position = nl.Position([{(0, 0): 1}, {(0, 0): 2}], wheel(17, 34), 0)
    return nl.Game.from_position(position, seed=0)


@pytest.mark.rust
def test_the_page_marks_a_refill_that_is_best_and_no_placement():
    game = before_a_refill()
    game.play("34@1,0")
    review = nl.review(game)
    page = review.to_html()
    assert (review.moves[0].best, bool(review.moves[0].label)) == (nl.REFILL, True)
    assert frames(page)[0][1] == game.positions()[0].to_svg()
    marks = dict(re.findall(r'<svg data-on="(.*?)">(.*?)</svg>', page))
    assert marks.keys() == {"wheel", "1,0"}
    assert ("better: refill" in marks["wheel"], "played" in marks["1,0"]) == (True, True)
    assert (PINK in marks["wheel"], PINK in marks["1,0"]) == (True, False)


def test_no_form_says_that_a_move_or_a_draw_is_worth_0_percent(backend):
    fields = json.loads((DATA / "stored" / "review-v1.json").read_text())
    for move in fields["moves"]:
        move["loss"] = min(move["loss"], 0.004)
    for draw in fields["draws"]:
        draw["luck"] = [0.004, -0.004]
    review = nl.Review.from_json(json.dumps(fields))
    page = review.to_html()
    assert "about as good as the best move" in page
    assert not re.search(r"(loses|worth) [-+]?0%", page + str(review))


@pytest.mark.rust
def test_a_review_is_a_value_that_does_not_reveal_the_pile():
    game = sample(3, 14)
    game.metadata = {"names": ["Ada", "Ben", "Cy"], "token": "secret"}
    review = reviewed(game)
    data, text = pickle.dumps(review), str(review)
    assert len({review, pickle.loads(data), copy.deepcopy(review), reviewed(game)}) == 1
    assert review != reviewed(game, seed=1)
    other = game.determinize(1)
    other.metadata["names"] = game.metadata["names"]
    assert pickle.dumps(reviewed(other)) == data
    game.undo()
    game.metadata["names"][0] = "Eve"
    assert str(review) == text
    with pytest.raises(ValueError, match="read-only"):
        review.chances[0, 0] = 1
    with pytest.raises(AttributeError):
        review.moves = ()
    with pytest.raises(dataclasses.FrozenInstanceError):
        review.moves[0].loss = 0


def test_the_pickle_of_the_first_release_opens_and_draws(backend):
    review = pickle.loads(STORED.read_bytes())
    game = nl.Game(seed=7)
    for each in review.moves:
        assert (game.current_player, game.is_legal(each.best)) == (each.player, True)
        game.play(each.move)
    assert (review.seed, review.chances[-1, game.winner]) == (0, 1)
    assert "Ada" in str(review)
    assert len(frames(review.to_html())) == len(game.history) + 1
    assert "Accuracy" in review.to_svg()
    assert nl.Review.from_json(review.to_json()) == review


GAMES = {
    "solo": lambda: sample(1),
    "two": lambda: sample(2),
    "unfinished": lambda: sample(3, 20),
    "long": lambda: sample(4, deck=made_up_deck(128, most_tasks=1), discs=99),
    "handicap": lambda: sample(2, handicap=[9, 0]),
    "resigned": lambda: resigned(sample(3, 8), 1),
    "no moves": lambda: sample(2, 0),
    "no moves, solo": lambda: sample(1, 0),
    "over at the start": lambda: nl.Game.from_position(sample(2).position()),
    "from a position": lambda: played(nl.Game.from_position(sample(2, 9).position(), seed=1), 9),
}


@pytest.mark.rust
@pytest.mark.parametrize("name", GAMES)
def test_every_form_shows_the_costliest_moves_and_keeps_names_as_text(name):
    game = GAMES[name]()
    game.metadata["names"] = NAMES[: game.num_players]
    review = reviewed(game)
    table, page = str(review), review.to_html()
    assert nl.Review.from_json(review.to_json()).moves == review.moves
    assert all(line.isprintable() and len(line) <= 80 for line in table.split("\n"))
    assert (page.count("</script>"), page.count("<!--")) == (2, 0)
    assert not {"src", "href", "onclick"} & {key for key, _ in Page(page).attributes}
    assert len(frames(page)) == len(review.chances)
    forms = [table, " ".join(Page(page).texts)]
    for narrow in False, True:
        picture = ElementTree.fromstring(review.to_svg(narrow=narrow).encode())
        lines = [line.get("points").split() for line in picture.findall(".//{*}polyline")]
        assert list(map(len, lines)) == [len(review.chances)] * game.num_players
        forms.append(" ".join(picture.itertext()))
    for form in forms:
        assert "</script>" in form
        for player in range(game.num_players):
            own = [(m.loss, n, m) for n, m in enumerate(review.moves, 1) if m.player == player]
            if own and max(own)[0] > (2 if game.num_players == 1 else 0.05):
                _, number, worst = max(own, key=lambda row: row[0])
                assert f" {number} {worst.move} {worst.best} " in " ".join(form.split())


@pytest.mark.rust
def test_the_page_shows_the_better_move_in_the_position_before():
    game = last_disc()
    review = nl.review(game)
    names, best = ["Ada", "Ben"], review.moves[0].best
    page = review.to_html(names=names)
    assert frames(page)[0][1] == game.positions()[0].to_svg(names=names, preview=best)
    words = " ".join(Page(page).texts)
    assert "Blunder: it loses 100%, which leaves a winning chance of 0%." in words
    assert review.moves[0].describe(names) in words
    assert re.search(r"Played +Ada: 5@1,0 +Ben: 18@2,0 \(1 disc\) +Better +Ada: 18@", words)
    cells = [cell for key, cell in Page(page).attributes if key == "data-on"]
    assert cells == [f"{best.x},{best.y}", "1,0", "2,0"]


@pytest.mark.rust
@pytest.mark.system_fonts
def test_the_chart_is_drawn_by_cairosvg():
    import io

    import cairosvg
    from PIL import Image

    png = cairosvg.svg2png(nl.review(last_disc()).to_svg().encode())
    pixels = np.array(Image.open(io.BytesIO(png)).convert("RGB"))
    start = pixels[:300, 70:120]
    heights = [
        (start == color).all(axis=2).nonzero()[0] for color in [(92, 184, 255), (255, 171, 64)]
    ]
    assert heights[0].max() < heights[1].min()


@pytest.mark.rust
def test_bad_arguments():
    game = nl.Game()
    for wrong in {"game": game.position()}, {"search": "search"}, {"seed": 0.5}:
        with pytest.raises(TypeError, match=f"{next(iter(wrong))} must be"):
            nl.review(**{"game": game} | wrong)
    with pytest.raises(nl.SetupError, match="seed must be from 0"):
        nl.review(game, seed=-1)
    for draw in nl.Review.to_svg, nl.Review.to_html:
        with pytest.raises(nl.SetupError, match="one for each player"):
            draw(reviewed(game), names=["Ada"])


@pytest.mark.rust
def test_ctrl_c_stops_it():
    statement = "nl.review(nl.simulate(1, seed=0).game(0), search=nl.bots.Search(seconds=1e4))"
    assert interrupted(statement) == "KeyboardInterrupt"


@pytest.mark.rust
def test_the_command_gives_what_the_library_does(tmp_path):
    game = sample(2, 25)
    game.save(tmp_path / "Nova Luna")
    review, line = reviewed(game), ["review", "Nova Luna", "--seed", 0, "--iterations", 30]
    assert output(*line, "--html", "a.html", "--svg", "a.svg", cwd=tmp_path) == f"{review}\n"
    assert (tmp_path / "a.html").read_text(encoding="utf-8") == review.to_html() + "\n"
    assert (tmp_path / "a.svg").read_text(encoding="utf-8") == review.to_svg() + "\n"
    assert output(*line, "--html", cwd=tmp_path) == review.to_html() + "\n"
    done = command(*line, "--json", "--progress", cwd=tmp_path)
    assert "0/26 " in done.stderr
    assert nl.Review.from_json(done.stdout) == review
