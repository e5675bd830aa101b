"""Checks the engines against simple statements of the rules, in normal and extreme games."""

import itertools
import random

import pytest
from hypothesis import given, settings

import naive
import nova_luna as nl
from helpers import DECK, games, made_up_deck, played, seeds, setups, visible, wheel

pytestmark = pytest.mark.usefixtures("backend")


def check_display(display):
    cells = dict(display)
    assert display.completed() == naive.completed(cells)
    assert display.free_cells() == naive.free_cells(cells)
    for at in cells:
        assert display.support(*at) == naive.support(cells, at)
        assert display.chain(*at) == naive.chain(cells, at)


@settings(max_examples=30)
@given(setups(), seeds)
def test_incremental_support_matches_a_flood_fill(setup, seed):
    game, rng = nl.Game(**setup), random.Random(seed)
    while not game.is_over:
        mover, move = game.current_player, rng.choice(game.legal_moves())
        before, preview = naive.completed(dict(game.players[mover].display)), game.preview(move)
        game.play(move)
        after = naive.completed(dict(game.players[mover].display))
        assert preview == sorted(set(after) - set(before))
        discs = game.discs - game.handicap[mover]
        assert game.players[mover].discs_left == max(0, discs - len(after))
    for player in game.players:
        check_display(player.display)


@given(games())
def test_is_legal_agrees_with_legal_moves(game):
    display = game.players[game.current_player].display
    near = [*display, *naive.free_cells(display), (1, 1)]
    # The Rust grid wraps around at 64 or 256, and a move's code at 1024.
    shifts = [(0, 0), (1, -1), (64, 0), (0, -64), (256, 0), (0, 256), (-1024, 1), (0, 1024)]
    cells = {(x + dx, y + dy) for x, y in near for dx, dy in shifts}
    ids = [tile.id for tile in (*filter(None, game.wheel), *game.unseen[:1])][:5]
    ids += [tile.id + wrap for tile in game.offer for wrap in (0, 2**16)]
    moves = {nl.Place(id, *cell) for id in ids for cell in cells} | {nl.REFILL, nl.END_PHASE}
    assert set(filter(game.is_legal, moves)) == set(game.legal_moves())


@settings(max_examples=30)
@given(setups(), seeds)
def test_undo_restores_everything(setup, seed):
    game, rng, past = nl.Game(**setup), random.Random(seed), []
    while not game.is_over:
        move = rng.choice(game.legal_moves())
        past.append((move, visible(game), game.to_json(), game.preview(move)))
        game.play(move)
    for move, seen, record, preview in reversed(past):
        assert game.undo() == move
        assert (visible(game), game.to_json(), game.preview(move)) == (seen, record, preview)
    with pytest.raises(nl.IllegalMoveError, match="no move to undo"):
        game.undo()


def line(dx, dy, length=128):
    return [(dx * step, dy * step) for step in range(length)]


def spiral(gap):
    cells, (x, y), (dx, dy) = [], (0, 0), (1, 0)
    for leg in itertools.count(2):
        for _ in range(gap * (leg // 2)):
            cells.append((x, y))
            x, y = x + dx, y + dy
        dx, dy = -dy, dx
        if len(cells) >= 128:
            return cells[:128]


DIRECTIONS = [(1, 0), (-1, 0), (0, 1), (0, -1)]
RINGS = [(x, y) for y in range(11) for x in range(13) if x % 2 == 0 or y % 2 == 0]
STAIRS = [((step + 1) // 2, step // 2) for step in range(128)]


@pytest.mark.parametrize("colors", [1, 2, 4])
@pytest.mark.parametrize(
    "shape",
    [
        *(line(*d, n) for d in DIRECTIONS for n in (62, 63, 128)),
        spiral(1),
        spiral(2),
        RINGS,
        STAIRS,
    ],
)
def test_extreme_displays(shape, colors):
    tiles = made_up_deck(len(shape), colors=colors).values()
    cells = [((x + 800, y - 800), tile) for (x, y), tile in zip(shape, tiles, strict=True)]
    random.Random(0).shuffle(cells)
    check_display(nl.Display(dict(cells)))


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_a_line_of_126_tiles_in_a_game(direction):
    deck = nl.Deck(nl.Tile(id, id % 2, 99 if id <= 2 else 1, ["TTTT"]) for id in range(1, 129))
    # Always taking the nearest tile draws them in order. Player 1 moves at times 1 and 100.
    game = nl.Game(pile=[3, 1, *range(4, 103), 2, *range(103, 129)], deck=deck)
    cells = [iter(line(*direction)), iter(line(*direction))]
    while not game.is_over:
        game.play(nl.Place(game.offer[0].id, *next(cells[game.current_player])))
    assert [len(player.display) for player in game.players] == [126, 2]
    check_display(game.players[0].display)
    assert nl.Game.from_json(game.to_json()).position() == game.position()


def test_more_players_than_tiles():
    game = played(nl.Game(4, deck=nl.Deck([DECK[17], DECK[1]]), pile=[17, 1]), bot=nl.bots.Greedy())
    assert [str(move) for move in game.history] == ["1@0,0", "17@0,0"]
    assert (game.turn_order, game.ranking, game.winner) == ((2, 3, 0, 1), (2, 3, 0, 1), 2)


def test_a_solo_game_won_in_phase_1():
    deck = nl.Deck(nl.Tile(id, nl.Color.RED, 2, ["R", "R", "R"]) for id in range(1, 31))
    game = nl.Game(1, deck=deck)
    while not game.is_over:
        assert (game.phase, game.note, game.score) == (1, None, None)
        game.play(game.legal_moves()[0])
    assert (len(game.history), game.pile_size, game.players[0].time) == (7, 19, 0)
    assert (game.phase, game.note, game.score, game.winner) == (2, 14, 28, None)


def test_a_solo_game_ends_when_the_refill_brings_nothing():
    game = played(nl.Game(1, deck=nl.Deck([DECK[17]])))
    assert (game.phase, game.note, game.score) == (2, 7 + 80, 87 + 7 + 210)


def test_the_last_to_arrive_moves_first():
    game = nl.Game(3, pile=[4, 5, 6])
    for id in 4, 5, 6:
        game.play(nl.Place(id, 0, 0))
    assert game.turn_order == (2, 1, 0)


def test_the_last_disc_ends_the_game_without_a_refill():
    position = nl.Position([{(0, 0): DECK[14]}, {(0, 0): DECK[17]}], wheel(18), 0, discs=1)
    game = nl.Game.from_position(position)
    game.play("18@0,1")
    assert (game.winner, game.offer, game.pile_size, game.players[0].time) == (0, (), 65, 6)


@pytest.mark.parametrize(("players", "discs"), [(2, 20), (3, 17), (4, 15)])
def test_first_game(players, discs):
    assert nl.Game(players, first_game=True).players[0].discs_left == discs
