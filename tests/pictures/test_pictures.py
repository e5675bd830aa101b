"""SVG and text."""

import base64
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings

import nova_luna as nl
from helpers import DECK, games, played, wheel
from nova_luna._render import prose
from nova_luna._render.svg import PANEL, PINK, PLAYER_COLORS


def elements(svg):
    return [(each.tag.partition("}")[2], each) for each in ElementTree.fromstring(svg).iter()]


def tiles_in(svg):
    titles = [
        each.text for tag, each in elements(svg) if tag == "title" and each.text != "The moon"
    ]
    return sorted(titles)


def titles(tiles):
    return sorted(f"Tile {tile.id}: {tile}" for tile in tiles)


def data(svg, name):
    """The values of a data attribute, sorted."""
    return sorted(re.findall(f' data-{name}="(.*?)"', svg))


def texts(svg):
    return [each.text for tag, each in elements(svg) if tag == "text"]


def pairs(rows):
    return sorted(f"{first},{second}" for first, second in rows)


def place(root, wanted):
    """The total offset that the enclosing groups give an element."""
    if root is wanted:
        return 0, 0
    [child] = [child for child in root if wanted in child.iter()]
    moved = re.match(r"translate\((.*?) (.*?)\)|", root.get("transform", ""))
    x, y = place(child, wanted)
    return round(x + float(moved[1] or 0), 1), round(y + float(moved[2] or 0), 1)


@settings(max_examples=30)
@given(games())
def test_the_table_shows_the_seen_tiles_and_their_discs(game):
    svg, seen = game.to_svg(), set(game.deck.values()) - set(game.unseen)
    assert tiles_in(svg) == titles(seen)
    ticks = [each for tag, each in elements(svg) if tag == "path" and each.get("fill") == "none"]
    assert len(ticks) == sum(len(player.display.completed()) for player in game.players)
    assert {int(id) for id in re.findall(r"#(\d+)", str(game))} == {tile.id for tile in seen}
    assert str(game).isascii()


@settings(max_examples=30)
@given(games())
def test_the_data_attributes(game):
    svg, seen = game.to_svg(), set(game.deck.values()) - set(game.unseen)
    assert data(svg, "tile") == sorted(str(tile.id) for tile in seen)
    assert data(svg, "task") == pairs((tile.id, i) for tile in seen for i in range(len(tile.tasks)))
    panels = ElementTree.fromstring(svg).findall(".//*[@data-player]")
    assert [int(panel.get("data-player")) for panel in panels] == [*range(game.num_players)]
    for seat, (panel, player) in enumerate(zip(panels, game.players, strict=True)):
        inside = ElementTree.tostring(panel, encoding="unicode")
        moves = seat == game.current_player and not game.is_over
        assert data(inside, "tile") == sorted(str(tile.id) for tile in player.display.values())
        assert data(inside, "cell") == pairs(player.display.free_cells() if moves else [])


def test_a_free_cell_is_painted_all_over():
    [area, _] = ElementTree.fromstring(nl.Game(seed=7).to_svg()).find(".//*[@data-cell='0,0']")
    assert (area.get("width"), area.get("height"), area.get("fill")) == ("72", "72", PANEL)


def test_a_ghost_marks_its_tasks_and_does_not_count_as_a_tile():
    game = nl.Game(num_players=1, pile=[14, 18])
    game.play("14@0,0")
    plain, svg = game.to_svg(), game.to_svg(preview="18@1,0")
    for name in "tile", "task", "cell":
        assert data(svg, name) == data(plain, name)
    assert tiles_in(svg) == tiles_in(plain)
    assert (texts(plain).count("#18"), texts(svg).count("#18")) == (1, 2)

    root = ElementTree.fromstring(svg)
    frame, ring = root.findall(f".//{{*}}g[@pointer-events='none']//*[@stroke='{PINK}']")
    assert place(root, frame) == place(root, root.find(".//*[@data-cell='1,0']"))
    task = root.find(".//*[@data-task='14,1']/{*}rect")
    assert place(root, ring) == place(root, task)
    assert [float(ring.get(f"c{axis}")) - float(task.get(axis)) for axis in "xy"] == [15, 15]
    assert PINK not in plain


def test_a_game_marks_its_last_move_and_a_position_has_none():
    def frames(view):
        root = ElementTree.fromstring(view.to_svg())
        found = root.findall(".//*[@data-player]//*[@stroke='#ffffff']")
        tile = root.find(f".//*[@data-tile='{move.tile_id}']")
        return [place(root, frame) == place(root, tile) for frame in found]

    game = played(nl.Game(seed=7), 9, nl.bots.Greedy())
    move = game.history[-1]
    assert (frames(game), frames(game.position())) == ([True], [])
    assert f"Last move: tile {move.tile_id} at {move.x},{move.y}" in texts(game.to_svg())
    game.play(nl.REFILL)
    assert frames(game) == []
    assert "Last move: a refill" in texts(game.to_svg())


@pytest.mark.parametrize("ending", list(nl.Ending)[:4])
def test_a_picture_says_why_the_game_ended(ending):
    setup = {"num_players": 1} if ending == "out_of_tiles" else {"discs": 99}
    setup = {"discs": 2} if ending == "last_disc" else setup
    finished = (played(nl.Game(**setup, seed=seed), seed=seed) for seed in range(200))
    game = next(game for game in finished if game.ending == ending)
    words = " ".join(texts(game.to_svg()))
    assert prose.REASONS[list(nl.Ending).index(ending)] in words
    assert (f"score {game.score}" if game.score else f"Player {game.winner} won") in words


def test_names_stay_text():
    names = ['</text><a b="&">', "Zo\u00eb\x00\ud800\n\u202e!", ""]
    svg = nl.Game(3).to_svg(names=names)
    assert {names[0], "Zo\u00eb !", "Player 2"} <= set(texts(svg))
    assert "a" not in dict(elements(svg))


@pytest.mark.parametrize("letters", ["W", "\u6708", "a\u0301", "\u0301", "\ufdfd", "\u200b"])
def test_a_long_name_is_cut_and_moves_nothing(letters):
    game = nl.Game(seed=7)
    svg = game.to_svg(names=[letters * 1_000_000, "Ben"])
    assert sum("\u2026" in text for text in texts(svg)) == 2
    assert len(svg) < len(game.to_svg()) + 1000
    assert elements(svg)[0][1].get("viewBox") == elements(game.to_svg())[0][1].get("viewBox")


def test_pictures_cannot_disturb_each_other():
    display = nl.Display({(7, -900): DECK[17]})
    for thing in DECK[7], display, nl.Display(), nl.Game(4), nl.Game(1).position():
        assert thing._repr_svg_() == thing.to_svg()
        for tag, each in elements(thing.to_svg()):
            assert tag not in ("style", "script", "defs", "use", "image")
            assert not {"id", "class"} & set(each.attrib)
    assert tiles_in(display.to_svg()) == titles([DECK[17]])


def test_colors_differ_in_shape_too():
    def symbol(color):
        tag, shape = elements(nl.Tile(1, color, 1).to_svg())[4]
        return tag, shape.get("points")

    assert len({symbol(color) for color in nl.Color}) == 4


def test_the_text_of_a_table():
    position = nl.Position(
        [{(0, 0): DECK[14], (1, 0): DECK[18]}, {(0, 0): DECK[17]}], wheel(4, 52), 0
    )
    assert str(position).splitlines() == [
        "2 players, player 0 to move. 63 tiles in the pile. Turn order: 0, 1.",
        "Offer: #4 T3 BYY | #52 Y1",
        "",
        "Player 0: 19 discs left, time 6",
        "      x=-1  x=0     x=1     x=2",
        "y=-1        .       .",
        "y=0   .     #14 T5  #18 B1  .",
        "            RR *",
        "y=1         .       .",
        "",
        "Player 1: 20 discs left, time 7",
        "     x=0",
        "y=0  #17 T7",
        "     BR RY BY",
    ]


def test_a_long_line_is_cut_into_bands():
    text = str(nl.Display({(x, 0): DECK[x + 1] for x in range(40)}))
    assert max(map(len, text.splitlines())) <= 100
    assert re.findall(r"x=(\S+)", text) == [str(x) for x in range(-1, 41)]


@settings(max_examples=15)
@given(games())
def test_without_labels_there_are_no_ids_or_coordinates(game):
    display = game.players[0].display
    for thing in game, display, game.deck, next(iter(game.deck.values())):
        svg = thing.to_svg(labels=False)
        assert not re.search(r"#\d|[Tt]ile \d", " ".join(texts(svg) + tiles_in(svg)))
        for name in "tile", "task", "cell":
            assert data(svg, name) == data(thing.to_svg(), name)
    assert sorted(texts(display.to_svg(labels=False))) == sorted(
        str(t.cost) for t in display.values()
    )


def test_without_labels_players_go_by_their_initials():
    svg = nl.Game(4).to_svg(names=["Ada", "ben", "Anna Lee", "Anna Ng"], labels=False)
    assert [texts(svg).count(sign) for sign in ("Ad", "B", "Le", "Ng")] == [2, 2, 2, 2]


def test_each_player_has_a_color():
    root = ElementTree.fromstring(nl.Game(4).to_svg())
    markers = root.findall(".//*[@data-player]/{*}circle")
    assert tuple(marker.get("fill") for marker in markers) == PLAYER_COLORS


def test_several_previews_stand_on_their_cells_with_their_texts():
    game = nl.Game(num_players=1, pile=[14, 18, 19, 20])
    game.play("14@0,0")
    marks = {"18@1,0": "61%", nl.Place(19, 0, 1): "<b>&", "20@0,1": "7%", "18@-1,0": "x" * 999}
    root = ElementTree.fromstring(game.to_svg(preview=marks))
    for move, words in marks.items():
        [label] = [e for e in root.findall(".//{*}text") if e.text[:3] == words[:3]]
        cell = root.find(f".//*[@data-cell='{str(move).partition('@')[2]}']")
        (x, y), (left, top) = place(root, label), place(root, cell)
        assert (x, 0 <= y - top < 72, len(label.text) < 10) == (left, True, True)
    assert game.to_svg(preview=["18@1,0"]) == game.to_svg(preview="18@1,0")
    assert game.to_svg(preview=[]) == game.to_svg()
    with pytest.raises(nl.IllegalMoveError):
        game.to_svg(preview=["18@1,0", "18@5,5"])
    with pytest.raises(TypeError, match="preview label"):
        game.to_svg(preview={"18@1,0": 0.61})


def test_what_a_notebook_shows():
    game = played(nl.Game(seed=7), 6)
    player = game.players[0]
    for thing in game, game.position(), player, player.display, DECK:
        source = re.fullmatch('<img src="[^,]*,(.*?)".*max-width:100%">', thing._repr_html_())[1]
        assert base64.b64decode(source).decode() == thing._repr_svg_()
    assert tiles_in(DECK._repr_svg_()) == titles(DECK.values())
    assert tiles_in(player._repr_svg_()) == titles(player.display.values())
    assert f"{player.discs_left} discs left, time {player.time}" in texts(player._repr_svg_())


@pytest.mark.rust
def test_an_arrangement_and_a_review_in_a_notebook():
    best = nl.arrange(DECK[id] for id in (17, 18, 35, 52))
    assert "3 tasks, the most possible" in texts(best._repr_svg_())
    for thing in best, nl.review(nl.Game(seed=7), search=nl.bots.Search(iterations=1)):
        assert thing._repr_html_().startswith("<img")


def test_results_in_a_notebook():
    duel, solo = nl.simulate(8, seed=0), nl.simulate(8, num_players=1, seed=0)
    assert f"<td>1</td><td>{duel.win_rates()[1]:.1%}</td>" in duel._repr_html_()
    assert f"<td>0</td><td>{solo.score.mean():.1f}</td>" in solo._repr_html_()
    assert nl.simulate(0, seed=0)._repr_html_() == "<p>0 games, seed 0</p>"
