"""Reviews of games: their numbers, and their table, picture and page."""

import copy
import dataclasses
import json
import pickle
import re
from xml.etree import ElementTree

import numpy as np
import pytest

import nova_luna as nl
from helpers import (
    DATA,
    DECK,
    ROOT,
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

NAMES = ["</script><!--$title", "<b onclick='x'>&amp;\"", "\x1b[2J\u202e\ud800Ben", "\u6708" * 9999]
STORED = DATA / "stored" / "review-v1.pickle"


def reviewed(game, seed=0):
    return nl.review(game, search=nl.bots.Search(iterations=30), seed=seed)


def sample(players, moves=1000, **setup):
    """Poor moves and refills among better ones."""
    return played(nl.Game(players, seed=3, **setup), moves, nl.bots.Level(2))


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
        assert each.luck == (pytest.approx(change + each.loss) if event.drawn else 0)
    assert any(each.loss for each in review.moves)
    assert any(each.luck for each in review.moves)


@pytest.mark.rust
def test_a_win_that_is_thrown_away_costs_everything():
    review = nl.review(last_disc())
    assert [(each.best.tile_id, each.loss) for each in review.moves] == [(18, 1), (18, 0)]
    assert review.chances.tolist() == [[1, 0], [0, 1], [0, 1]]
    assert re.search(r"Player 0 +1 +5@1,0 +18@\S+ +100%$", str(review))


@pytest.mark.rust
def test_of_those_who_wait_the_one_about_to_win_has_the_chance():
    """Player 0 cannot keep a blue tile from player 1, who moves next and wins with it."""
    displays = [{(0, 0): DECK[id]} for id in (63, 14, 32)]
    position = nl.Position(displays, wheel(18, 19, 20, 21), 0, turn_order=[0, 1, 2], discs=1)
    assert nl.review(nl.Game.from_position(position)).chances.tolist() == [[0, 1, 0]]


@pytest.mark.rust
@pytest.mark.parametrize("players", [1, 2, 3])
def test_there_is_no_hindsight(players):
    game = sample(players, 16)
    whole = reviewed(game)
    assert reviewed(game.determinize(9)) == whole
    drawing = next(index for index, event in enumerate(game.events()) if event.drawn)
    while len(game.history) > drawing:
        game.undo()
    prefix = reviewed(game)
    assert prefix.moves == whole.moves[:drawing]
    assert prefix.chances.tolist() == whole.chances[: drawing + 1].tolist()
    first, lucks = whole.moves[drawing], set()
    # Solo scores are whole points, so two draws can be equally lucky.
    for start in (0, 10, 20):
        game.play(first.move, deal=pile_of(game)[::-1][start : start + 3])
        other = reviewed(game).moves[-1]
        assert (other.best, other.loss) == (first.best, first.loss)
        lucks.add(other.luck)
        game.undo()
    assert lucks - {first.luck}


@pytest.mark.rust
@pytest.mark.parametrize("players", [1, 2])
def test_nor_does_the_way_to_a_position_count(players):
    game = sample(players, 15)
    whole, position = reviewed(game), nl.Position.from_code(game.positions()[-2].to_code())
    resumed = nl.Game.from_position(position, seed=5)
    resumed.play(game.history[-1])
    [last] = reviewed(resumed).moves
    assert (last.best, last.loss) == (whole.moves[-1].best, whole.moves[-1].loss)


@pytest.mark.rust
def test_the_seed_repeats_it_on_both_backends_and_any_threads():
    first = reviewed(sample(2, 12, backend="rust"), seed=None)
    search = nl.bots.Search(iterations=30, workers=2)
    assert nl.review(sample(2, 12, backend="python"), search=search, seed=first.seed) == first


@pytest.mark.rust
def test_a_review_is_a_value_that_tells_nothing_of_the_pile():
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


def test_the_stored_review_opens_and_is_the_manuals_picture(backend):
    review = pickle.loads(STORED.read_bytes())
    game = nl.Game(seed=7)
    for each in review.moves:
        assert (game.current_player, game.is_legal(each.best)) == (each.player, True)
        game.play(each.move)
    assert (review.seed, review.chances[-1, game.winner]) == (0, 1)
    assert "Ada" in str(review)
    assert len(frames(review.to_html())) == len(game.history) + 1
    assert (ROOT / "docs" / "review.svg").read_text(encoding="utf-8") == review.to_svg() + "\n"


GAMES = {
    "solo": lambda: sample(1),
    "two": lambda: sample(2),
    "unfinished": lambda: sample(3, 20),
    "long": lambda: sample(4, deck=made_up_deck(128, most_tasks=1), discs=99),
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
            if own and max(own)[0] > 0.1:
                _, number, worst = max(own, key=lambda row: row[0])
                assert f" {number} {worst.move} {worst.best} " in " ".join(form.split())


@pytest.mark.rust
def test_the_page_shows_the_better_move_in_the_position_before():
    game = last_disc()
    review = nl.review(game)
    names, best = ["Ada", "Ben"], review.moves[0].best
    (words, picture, _), (later, _, _), _ = frames(review.to_html(names=names))
    assert f"next plays 5@1,0, which loses 100%. Better is {best}" in words
    assert picture == game.positions()[0].to_svg(names=names, preview=best)
    assert "Ben has a chance of 100%, and next plays 18@2,0, which loses nothing." in later


@pytest.mark.rust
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
    for wrong in {"game": game.position()}, {"search": "search"}, {"progress": 1}, {"seed": 0.5}:
        with pytest.raises(TypeError, match=f"{next(iter(wrong))} must be"):
            nl.review(**{"game": game} | wrong)
    with pytest.raises(nl.SetupError, match="seed must be from 0"):
        nl.review(game, seed=-1)
    for draw in nl.Review.to_svg, nl.Review.to_html:
        with pytest.raises(nl.SetupError, match="one text for each player"):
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
    fields = json.loads(done.stdout)
    assert fields["chances"] == review.chances.tolist()
    assert review.moves == tuple(
        nl.ReviewedMove(**each | {key: nl.parse_move(each[key]) for key in ("move", "best")})
        for each in fields["moves"]
    )
    luck = sum(-each.luck if each.player else each.luck for each in review.moves)
    assert fields["luck"] == pytest.approx([luck, -luck])
    assert fields["loss"][1] == pytest.approx(sum(m.loss for m in review.moves if m.player))
