"""The page that steps through a game. `tools/check_notebook.py` opens it in a browser."""

import re

import pytest

import nova_luna as nl
from helpers import frames, played
from nova_luna._render.table import table_svg


def test_each_step_has_its_words_and_its_pictures():
    game = played(nl.Game(seed=7, discs=4), bot=nl.bots.Greedy())
    names = game.metadata["names"] = ["</script><!--", "O'Neil \"\\\u6708"]
    page = game.to_html()
    assert (page.count("</script>"), page.count("<!--")) == (1, 0)
    captions = ["The start of the game.", *(event.describe(names=names) for event in game.events())]
    captions[-1] += f" The last disc was placed. {names[game.winner]} won."
    for frame in reversed(frames(page)):
        assert frame == (captions.pop(), game.to_svg(), table_svg(game._scene(), narrow=True))
        if captions:
            game.undo()
    assert captions == []


@pytest.mark.parametrize("players", [2, 4])
def test_the_longest_games_are_under_300_kb(players):
    """Every tile is placed, in long thin displays, and every refill is made."""
    game = played(nl.Game(players, seed=2, discs=99), bot=lambda game, _: game.legal_moves()[-1])
    assert len(game.history) > 68
    assert len(game.to_html(names=["\u6708" * 9999] * players).encode()) < 300_000


def test_the_page_needs_nothing_else_and_never_shows_the_pile():
    game = played(nl.Game(seed=7), 15)
    page = game.to_html()
    assert page == game.determinize(1).to_html()
    assert not {int(id) for id in re.findall(r"Tile (\d+)", page)} & {t.id for t in game.unseen}
    assert not re.search(r"src=|href=|url\(|@import|fetch", page)
