"""SVG and text."""

import re
from xml.etree import ElementTree

from hypothesis import given, settings

import nova_luna as nl
from helpers import DECK, games, wheel


def elements(svg):
    return [(each.tag.partition("}")[2], each) for each in ElementTree.fromstring(svg).iter()]


def tiles_in(svg):
    titles = [
        each.text for tag, each in elements(svg) if tag == "title" and each.text != "The moon"
    ]
    return sorted(titles)


def titles(tiles):
    return sorted(f"Tile {tile.id}: {tile}" for tile in tiles)


@settings(max_examples=30)
@given(games())
def test_the_table_shows_the_seen_tiles_and_their_discs(game):
    svg, seen = game.to_svg(), set(game.deck.values()) - set(game.unseen)
    assert tiles_in(svg) == titles(seen)
    ticks = [each for tag, each in elements(svg) if tag == "path" and each.get("fill") == "none"]
    assert len(ticks) == sum(len(player.display.completed()) for player in game.players)
    assert {int(id) for id in re.findall(r"#(\d+)", str(game))} == {tile.id for tile in seen}
    assert str(game).isascii()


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
