"""`ReviewedMove.describe`, on lines whose facts can be counted by hand."""

import pytest

import nova_luna as nl
from helpers import DECK, wheel

NAMES = ["Ada", "Ben"]


def described(position, line, best_line, loss=0.3):
    played, best = (tuple(map(nl.parse_move, each.split())) for each in (line, best_line))
    move = nl.ReviewedMove(0, played[0], best[0], loss, 0.0, None, played, best, position)
    return move.describe(NAMES[: position.num_players])


def table(*tiles, **setup):
    """Tile 14 has the task B, and 18 is blue. Ada is 2 behind on the time track."""
    assert (str(DECK[14]), str(DECK[18]), str(DECK[1])) == ("T5 RR B", "B1", "T1")
    return nl.Position([{(0, 0): 14}, {(0, 0): 63, (1, 0): 19}], wheel(*tiles), 0, **setup)


def test_discs_and_time():
    assert described(table(18, 5, 11), "11@1,0", "18@1,0") == (
        "18@1,0 is better than 11@1,0. It places 1 disc at once, costs 1 instead of 4 and lets Ada "
        "move again. With 18@1,0, Ada spends 1 time on 1 disc. "
        "With 11@1,0, Ada spends 4 time on no disc."
    )


def test_what_a_move_leaves_to_another():
    words = described(table(18, 5, 11, discs=1), "5@1,0 18@2,0", "18@1,0", loss=1)
    assert words.startswith("18@1,0 wins by force, and 5@1,0 loses. ")
    assert "5@1,0 leaves tile 18 to Ben, who places 1 disc with it." in words
    assert words.endswith("Ben spends 1 time on 1 disc, and Ben wins with 18@2,0.")


def test_a_refill_tells_the_odds_and_not_the_tiles():
    position = table(11, 5)
    words = described(position, "11@1,0 refill", "refill")
    assert "After a refill, Ada gets the first pick of the new tiles, not Ben." in words
    games = [nl.Game.from_position(table(tile.id)) for tile in position.unseen]
    better = sum(
        any(game.preview(move) for move in game.legal_moves()) or game.offer[0].cost < 4
        for game in games
    )
    assert f" {better} of the 63 unseen tiles would place more discs than 11@1,0," in words


def test_a_blocked_task():
    display = {(0, 0): 14, (1, 0): 1, (-1, 0): 52, (0, 1): 53}
    position = nl.Position([display], wheel(54, 5), 0)
    assert "54@0,-1 blocks 2 tasks of tile 14 for good." in described(position, "54@0,-1", "54@0,2")


def test_the_best_move_and_bad_names():
    words = described(table(18, 5, 11), "18@1,0", "18@1,0", loss=0)
    assert words.startswith("The search finds nothing better than 18@1,0. With 18@1,0, Ada spends")
    move = nl.ReviewedMove(
        0, nl.REFILL, nl.REFILL, 0, 0, None, (nl.REFILL,), (nl.REFILL,), table(5)
    )
    with pytest.raises(nl.SetupError, match="one text for each player"):
        move.describe(names=["Ada"])
