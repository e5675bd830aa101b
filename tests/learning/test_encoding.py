"""The encoding is lossless, depends only on the position, and has the layout in the manual."""

import numpy as np
import pytest
from hypothesis import given

import naive
import nova_luna as nl
from helpers import games, made_up_deck, played, seeds, wheel
from nova_luna import encoding

pytestmark = pytest.mark.usefixtures("backend")


def position_of(observation, deck, handicap=None):
    """Undo `observe`, using only the tables in the manual."""
    parts = {name: part.tolist() for name, part in encoding.split(observation).items()}
    players, seat, discs, moon, _, phase, hundreds, rest, _ = parts["table"]
    displays, slots = [{} for _ in range(players)], [None] * 12
    for tile, (distance, owner, x, y) in zip(deck.values(), parts["tiles"], strict=True):
        if distance:
            slots[(moon + distance) % 12] = tile
        if owner:
            displays[(seat + owner - 1) % players][x, y] = tile
    order = sorted(
        range(players), key=lambda player: parts["players"][(player - seat) % players][0]
    )
    note = 100 * hundreds + rest if phase == 2 else None
    return nl.Position(
        displays,
        slots,
        moon,
        turn_order=order,
        discs=discs,
        note=note,
        deck=deck,
        handicap=handicap,
    )


@given(games(), seeds)
def test_an_observation_holds_the_position_and_nothing_more(game, seed):
    typed = nl.Position.from_json(game.position().to_json())
    for player in range(game.num_players):
        observation = encoding.observe(game, player)
        assert position_of(observation, game.deck, game.handicap) == typed
        for other in typed, game.determinize(seed):
            assert (encoding.observe(other, player) == observation).all()


@pytest.mark.parametrize("length", [127, 128])
@pytest.mark.parametrize("step", [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_the_longest_lines_and_the_highest_note_fit(length, step):
    deck = made_up_deck(128, most_tasks=0, colors=1, costs=(99, 99))
    tiles = list(deck.values())
    line = {(step[0] * n, step[1] * n): tile for n, tile in enumerate(tiles[:length])}
    position = nl.Position([line], wheel(*tiles[length:]), 0, note=99 * length + 80, deck=deck)
    assert position_of(encoding.observe(position, 0), deck) == position
    check_cells(position, 0)
    assert encoding.action_mask(position).sum() == len(position.legal_moves())


def check_cells(game, player):
    cells, expected = dict(game.players[player].display), []
    for at in [] if game.is_over else naive.free_cells(cells):
        neighbors = [(cells[n], naive.support(cells, n)) for n in naive.around(*at) if n in cells]
        wanted = [
            sum(any(t[c] > has[c] for t in tile.tasks) for tile, has in neighbors) for c in range(4)
        ]
        expected.append([*at, *naive.support(cells, at), *wanted])
    found = encoding.split(encoding.observe(game, player))["cells"]
    assert found[: len(expected)].tolist() == expected
    assert not found[len(expected) :].any()


@given(games())
def test_the_parts_for_learners(game):
    player = game.num_players - 1
    check_cells(game, player)
    parts = encoding.split(encoding.observe(game, player))
    assert parts["table"][[4, 8]].tolist() == [game.pile_size, game.is_over]
    for row, tile in zip(parts["offer"].tolist(), game.offer, strict=False):
        dots = [count for task in tile.tasks for count in task]
        assert row == [*np.eye(4)[tile.color], tile.cost, *dots, *[0] * (12 - len(dots))]
    assert not parts["offer"][len(game.offer) :].any()
    lead = game.players[player].time - game.players[game.current_player].time
    assert parts["players"][0, 1:].tolist() == [game.players[player].discs_left, min(lead, 127)]


@given(games())
def test_actions_are_the_legal_moves_in_order(game):
    mask, moves, cells = encoding.action_mask(game), game.legal_moves(), 2 * len(game.deck)
    actions = mask.nonzero()[0].tolist()
    assert [encoding.decode(game, action) for action in actions] == moves
    assert [encoding.encode(game, move) for move in moves] == actions
    free = game.players[game.current_player].display.free_cells()
    for action, move in zip(actions, moves, strict=True):
        if isinstance(move, nl.Place):
            assert move == nl.Place(game.offer[action // cells].id, *free[action % cells])
        else:
            assert action == 3 * cells + (move is nl.END_PHASE)
    for action in [*(~mask).nonzero()[0], -1, len(mask), 10**30]:
        with pytest.raises(nl.IllegalMoveError, match="is illegal"):
            encoding.decode(game, action)


def test_bad_arguments():
    game = played(nl.Game(seed=7), 3)
    with pytest.raises(nl.IllegalMoveError, match="not on offer"):
        encoding.encode(game, "99@0,0")
    with pytest.raises(nl.SetupError, match="player must be from 0 to 1"):
        encoding.observe(game, 2)
    with pytest.raises(nl.SetupError, match="length 5"):
        encoding.split(np.zeros(5, np.int8))
