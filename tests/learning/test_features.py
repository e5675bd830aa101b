"""The features and the action values."""

import pickle
import random
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nova_luna as nl
from helpers import games, played, seeds
from nova_luna import encoding
from nova_luna.bots import Search

pytestmark = pytest.mark.usefixtures("backend")


def by_move(game):
    features = encoding.features(game)
    moves = dict(zip(game.legal_moves(), features.moves.tolist(), strict=True))
    return features.states.tolist(), moves


@given(games(), seeds)
def test_they_describe_each_legal_action_and_never_the_pile(game, seed):
    states, moves, row, action = features = encoding.features(game)
    assert [array.dtype for array in features] == [np.float32, np.float32, np.int64, np.int64]
    assert states.shape == (1, len(encoding.STATE_FEATURES))
    assert moves.shape == (len(action), len(encoding.MOVE_FEATURES))
    assert action.tolist() == encoding.action_mask(game).nonzero()[0].tolist()
    assert not row.any()
    assert all(0 <= value <= 4 for value in [*states.flat, *moves.flat])
    completes = 2 * moves[:, encoding.MOVE_FEATURES.index("completes")]
    assert completes.tolist() == encoding.action_gains(game)[action].clip(max=8).tolist()
    assert by_move(game) == by_move(game.position()) == by_move(game.determinize(seed))


@given(games(), st.permutations(range(4)), st.integers(0, 7), seeds)
def test_they_ignore_colors_ids_and_how_a_display_lies(game, colors, symmetry, seed):
    rng = random.Random(seed)

    def recolored(tile, id):
        tasks = ["".join("TBRY"[colors["TBRY".index(dot)]] for dot in str(t)) for t in tile.tasks]
        return nl.Tile(id, colors[tile.color], tile.cost, tasks[::-1])

    def moved(player, x, y):
        x, y = x - origins[player][0], y - origins[player][1]
        x, y = (y, x) if symmetry & 1 else (x, y)
        return -x if symmetry & 2 else x, -y if symmetry & 4 else y

    ids = rng.sample(range(1, 10_000), len(game.deck))
    tiles = {tile.id: recolored(tile, id) for tile, id in zip(game.deck.values(), ids, strict=True)}
    origins = [rng.choice([*player.display] or [(0, 0)]) for player in game.players]
    other = nl.Position(
        [
            {moved(seat, *cell): tiles[tile.id] for cell, tile in player.display.items()}
            for seat, player in enumerate(game.players)
        ],
        [tile and tiles[tile.id] for tile in game.wheel],
        game.moon,
        turn_order=game.turn_order,
        discs=game.discs,
        handicap=game.handicap,
        note=game.note,
        deck=nl.Deck(tiles.values()),
    )

    def image(move):
        if not isinstance(move, nl.Place):
            return move
        return nl.Place(tiles[move.tile_id].id, *moved(game.current_player, move.x, move.y))

    states, moves = by_move(game)
    assert by_move(other) == (states, {image(move): row for move, row in moves.items()})


@pytest.mark.rust
@given(games())
def test_the_backends_agree(game):
    rust, twin = (nl.Game.from_json(game.to_json(), backend=name) for name in ("rust", "python"))
    assert by_move(rust) == by_move(twin)


def test_a_position_counted_by_hand():
    faces = [("T", 2, ["BB", "R"]), ("R", 6, ["Y"]), ("B", 3, ["T", "BR"]), ("Y", 1, ["BBB"])]
    deck = nl.Deck(nl.Tile(id, "TBRY".index(c), *rest) for id, (c, *rest) in enumerate(faces, 1))
    game = nl.Game(deck=deck, pile=[1, 2, 3, 4], handicap=[19, 4])
    game.play("1@0,0")
    game.play("2@0,0")
    [state], moves = by_move(game)
    assert dict(zip(encoding.STATE_FEATURES, state, strict=True)) == pytest.approx(
        dict.fromkeys(encoding.STATE_FEATURES, 0)
        | {"rivals": 1 / 2, "wheel": 2 / 8, "head_start": 4 / 6, "discs_left": 1 / 16}
        | {"free_cells": 4 / 16, "missing_1": 1 / 4, "missing_2": 1 / 4}
        | {"rival_time": 4 / 6, "rival_discs_left": 1, "rival_missing_1": 1 / 4}
    )
    assert dict(zip(encoding.MOVE_FEATURES, moves[nl.Place(3, 1, 0)], strict=True)) == (
        dict.fromkeys(encoding.MOVE_FEATURES, 0)
        | {"cost": 3 / 6, "moves_again": 1, "wanted": 1 / 4, "wanted_on_wheel": 1 / 4}
        | {"neighbors": 1 / 2, "opened": 3 / 2, "support": 1 / 4, "completes": 1 / 2}
        | {"last_disc": 1, "own_dots": 1 / 4, "own_missing_2": 1 / 2, "own_colors": 2 / 2}
        | {"older_dots": 1 / 4, "primed": 1 / 2, "waiting": 2 / 2, "crowded": 1 / 2}
    )


@pytest.mark.parametrize(("players", "digest"), [(1, 1776642911), (2, 3016891893), (4, 3397560369)])
def test_they_never_change(players, digest):
    """Trained networks depend on them."""
    some = [
        played(nl.Game(players, seed=moves), moves, nl.bots.Greedy()) for moves in range(3, 40, 6)
    ]
    states, moves, *_ = nl.Batch.from_games(some).features()
    assert zlib.crc32(np.append(states, moves).astype("<f4").tobytes()) == digest


def test_those_of_a_batch_are_those_of_its_games(backend):
    size = 700 if backend == "rust" else 5
    batch = nl.Batch(size, seed=0, discs=3)
    for step in range(14):
        batch.step(batch.bot_actions("greedy"), where=np.arange(size) % 5 * 4 >= step)
    assert batch.is_over.any()
    features = pickle.loads(pickle.dumps(batch.features()))
    assert type(features) is nl.Features
    assert np.array_equal(batch.action_mask().nonzero(), [features.row, features.action])
    singles = [encoding.features(batch.game(row)) for row in range(size)]
    assert np.array_equal(features.states, np.vstack([each.states for each in singles]))
    assert np.array_equal(features.moves, np.vstack([each.moves for each in singles]))


@pytest.mark.rust
@settings(max_examples=10)
@given(games(), seeds)
def test_action_values_are_those_of_the_search(game, seed):
    search, batch = Search(iterations=30), nl.Batch.from_games([game] * 3, seed=seed)
    expected = np.full(batch.num_actions, np.nan, np.float32)
    for move, value in [] if game.is_over else search.analyze(game, random.Random(seed)):
        expected[encoding.encode(game, move)] = value
    values = batch.action_values(search, seed=seed)
    assert values.dtype == np.float32
    assert np.array_equal(values, [expected] * 3, equal_nan=True)
    if not game.is_over:
        values = batch.action_values(search)
        assert (values[range(3), batch.bot_actions(search)] == np.nanmax(values, axis=1)).all()


@pytest.mark.rust
def test_action_values_take_a_search():
    with pytest.raises(TypeError, match="search must be a Search"):
        nl.Batch(1).action_values("level-8")
