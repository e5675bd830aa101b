"""The features and the action values."""

import json
import pickle
import random
import re
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
import nova_luna as nl
from helpers import DATA, ROOT, games, made_up_deck, played, seeds, wheel
from nova_luna import encoding
from nova_luna.bots import Search

pytestmark = pytest.mark.usefixtures("backend")


def by_move(game, version=2):
    features = encoding.features(game, version=version)
    moves = dict(zip(game.legal_moves(), features.moves.tolist(), strict=True))
    return features.states.tolist(), moves


@given(games(), seeds)
def test_features_cover_each_legal_action_and_never_reveal_the_pile(game, seed):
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
def test_features_ignore_colors_ids_and_orientation(game, colors, symmetry, seed):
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
    [state], moves = by_move(game, version=1)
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


@given(games())
def test_version_2_only_adds_columns_to_the_states(game):
    old, new = (encoding.features(game, version=version) for version in (1, 2))
    names = encoding.state_features(game.num_players, version=2)
    assert names[:16] == encoding.state_features(game.num_players) == encoding.STATE_FEATURES
    assert new.states.shape == (1, len(set(names))) == (1, 27 + 68 * game.num_players)
    assert new.states.dtype == np.float32
    assert 0 <= new.states.min() <= new.states.max() <= 4
    assert all(map(np.array_equal, old, new._replace(states=new.states[:, :16])))


def named(game):
    names = encoding.state_features(game.num_players, version=2)
    return dict(zip(names, encoding.features(game, version=2).states[0].tolist(), strict=True))


@settings(max_examples=25)
@given(games())
def test_version_2_shows_the_best_placement_of_each_tile_for_each_player(game):
    """The expected values come from trying every cell with the naive rules."""

    def progress(cells):
        tasks = [(task, naive.support(cells, at)) for at in cells for task in cells[at].tasks]
        served = [(sum(map(min, task, support)), sum(task)) for task, support in tasks]
        return np.array([sum(dots == size for dots, size in served), sum(n for n, _ in served)])

    found, slots = named(game), [*game.wheel[game.moon :], *game.wheel[: game.moon]]
    for index, tile in list(enumerate(filter(None, slots)))[::5]:
        highest = max(each.cost for each in game.deck.values())
        assert found[f"wheel_{index}_cost"] == pytest.approx(tile.cost / highest)
        for offset in range(game.num_players):
            player = game.players[(game.current_player + offset) % game.num_players]
            if len(cells := dict(player.display)) <= 15:
                best = max(tuple(progress(cells | {at: tile})) for at in naive.free_cells(cells))
                tasks, dots = best - progress(cells)
                prefix = f"player_{offset}_wheel_{index}"
                assert found[f"{prefix}_completes"] == min(tasks / 2, 4)
                assert found[f"{prefix}_dots"] == min(dots / 4, 4)
                assert found[f"{prefix}_last_disc"] == (tasks >= player.discs_left)


def test_a_position_of_version_2_counted_by_hand():
    """Player 1, who moves second, has this display. The blue tile has one free side.

    T T
    B R
    Y
    """
    faces = [
        ("T", 1, ["TT", "RRR"]),  # Misses a turquoise dot and 3 red ones, and touches no red.
        ("T", 1, []),
        ("B", 1, ["BB", "TTT", "RY"]),  # Misses 2 blue dots and a turquoise one. RY is done.
        ("R", 1, ["BRY"]),  # Misses red and yellow, and has two free sides for them.
        ("Y", 1, ["TRYY"]),  # Misses three colors, and has three free sides.
        ("T", 4, ["TT", "YYY"]),
        ("R", 2, []),
    ]
    deck = nl.Deck(nl.Tile(id, "TBRY".index(c), *rest) for id, (c, *rest) in enumerate(faces, 1))
    display = dict(zip([(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)], deck.values(), strict=False))
    position = nl.Position([{}, display], wheel(deck[6], None, deck[7]), 0, discs=4, deck=deck)
    found = {name: value for name, value in named(position).items() if value}
    assert {name: found[name] for name in found if name.startswith("wheel_")} == {
        "wheel_0_cost": 4 / 4,
        "wheel_1_cost": 2 / 4,
    }
    assert {name[9:]: found[name] for name in found if name.startswith("player_0")} == {
        "discs_left": 4 / 16,
        "free_cells": 1 / 16,
    }
    assert {name[9:]: found[name] for name in found if name.startswith("player_1")} == (
        {"discs_left": 3 / 16, "time": 5 / 4}
        | {"free_cells": 9 / 16, "two_colors": 1 / 4, "best_support": 2 / 4}
        | {"support_2": 1 / 2}
        | {"open_1": 2 / 4, "open_2": 2 / 4, "open_3": 1 / 4, "open_4": 1 / 4}
        | {"growing_1": 2 / 4, "supplied_1": 2 / 4, "one_color": 2 / 4}
        # Turquoise completes two tasks, with a dot each. At 1,2, red and yellow each serve a
        # dot of the red tile and a dot of the yellow one. Blue serves one dot.
        | {"demand_1": 2 / 2, "demand_dots": 7 / 8, "demand_on_wheel": 2 / 4}
        | {"wheel_0_completes": 3 / 2, "wheel_0_dots": 4 / 4, "wheel_0_prospects": 1 / 2}
        | {"wheel_0_last_disc": 1, "wheel_1_dots": 2 / 4}
    )


@pytest.mark.rust
@pytest.mark.parametrize("length", [20, 100, 128])
def test_the_backends_agree_on_a_long_line_of_tiles(length):
    deck = made_up_deck(128, colors=3)
    tiles = list(deck.values())
    line = {(x, 0): tile for x, tile in enumerate(tiles[:length])}
    position = nl.Position([{}, line], wheel(*tiles[length:][:11]), 0, discs=99, deck=deck)
    rust, twin = (nl.Game.from_position(position, backend=name) for name in ("rust", "python"))
    assert by_move(rust) == by_move(twin)


def test_the_stored_sample_of_version_2():
    """Trained networks depend on these numbers."""
    samples = json.loads((DATA / "stored" / "features-v2.json").read_text())
    assert len(samples) >= 8
    for sample in samples:
        found = named(nl.Position.from_json(json.dumps(sample["position"])))
        assert list(found.values()) == np.float32(sample["states"]).tolist()
        assert zlib.crc32(" ".join(found).encode()) == sample["names_crc32"]


def test_the_manual_has_every_column():
    text = (ROOT / "docs" / "features.md").read_text()
    for name in *encoding.state_features(1, version=2), *encoding.MOVE_FEATURES:
        assert f"`{re.sub(r'^(player_0_)?(wheel_[0-9]+_)?', '', name)}`" in text


@pytest.mark.parametrize(("players", "digest"), [(1, 1776642911), (2, 3016891893), (4, 3397560369)])
def test_version_1_never_changes(players, digest):
    """Trained networks depend on them."""
    some = [
        played(nl.Game(players, seed=moves), moves, nl.bots.Greedy()) for moves in range(3, 40, 6)
    ]
    states, moves, *_ = nl.Batch.from_games(some).features()
    assert zlib.crc32(np.append(states, moves).astype("<f4").tobytes()) == digest


@pytest.mark.parametrize("version", [1, 2])
def test_a_batch_has_the_features_of_its_games(backend, version):
    size = 700 if backend == "rust" else 5
    batch = nl.Batch(size, seed=0, discs=3)
    for step in range(14):
        batch.step(batch.bot_actions("greedy"), where=np.arange(size) % 5 * 4 >= step)
    assert batch.is_over.any()
    features = pickle.loads(pickle.dumps(batch.features(version)))
    assert type(features) is nl.Features
    assert np.array_equal(batch.action_mask().nonzero(), [features.row, features.action])
    singles = [encoding.features(batch.game(row), version) for row in range(size)]
    assert np.array_equal(features.states, np.vstack([each.states for each in singles]))
    assert np.array_equal(features.moves, np.vstack([each.moves for each in singles]))
    assert features.starts.dtype == np.int64
    assert features.starts.tolist() == [0, *np.cumsum([len(each.moves) for each in singles])]


@pytest.mark.rust
@settings(max_examples=10)
@given(games(), seeds)
def test_action_values_agree_with_the_search(game, seed):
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
