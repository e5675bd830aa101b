"""Recorded games, and the columns of a run."""

import itertools
import pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nova_luna as nl
import user_bots
from helpers import DATA, arrays, played, setups


def moves_by_hand(game, row, skipped):
    played = list(zip(game.positions(), game.events(), strict=False))[skipped:]
    for number, (position, event) in enumerate(played):
        move = event.move
        what = (
            (0, move.tile_id, move.x, move.y)
            if isinstance(move, nl.Place)
            else (1 if move is nl.REFILL else 2, 0, 0, 0)
        )
        offer = [*(tile.id for tile in position.offer), 0, 0][:3]
        yield row, number, event.player, *what, event.discs_placed, *offer


def record(results):
    return [results.completed.tolist(), {name: a.tolist() for name, a in results.moves.items()}]


@settings(max_examples=20)
@given(setups(), st.sampled_from(["random", "greedy", user_bots.dice]), st.sampled_from([0, 7]))
def test_the_record_holds_the_games_that_are_played_without_it(backend, setup, bot, opening):
    options = {**setup, "bots": bot, "first": 5, "owners": True}
    if opening:
        options["start"] = played(nl.Game(**setup), opening)
    plain, results = nl.simulate(3, **options), nl.simulate(3, **options, record=True)
    assert (plain.moves, plain.completed, arrays(plain)) == (None, None, arrays(results))
    expected, skipped = [], len(options["start"].history) if opening else 0
    for row in range(3):
        game = plain.game(row)
        done = {task for player in game.players for task in player.display.completed()}
        assert results.completed[row].tolist() == [
            [(id, n) in done for n in range(3)] for id in game.deck
        ]
        assert results.game(row).to_json() == game.to_json()
        assert tuple(results.ranking[row]) == game.ranking
        expected += moves_by_hand(game, 5 + row, skipped)
    assert list(zip(*(array.tolist() for array in results.moves.values()), strict=True)) == expected


def test_the_names_and_types_of_a_record(backend):
    for games in 0, 2:
        results = nl.simulate(games, num_players=1, record=True)
        assert list(results.moves) == [
            *("game", "number", "player", "kind", "tile", "x", "y", "discs_placed"),
            *("offer_0", "offer_1", "offer_2"),
        ]
        numbers = [
            *results.moves.values(),
            *(a for n, a in results.columns().items() if n != "ending"),
        ]
        assert {array.dtype.name for array in numbers} == {"int64"}
        assert (results.completed.shape, results.completed.dtype) == ((games, 68, 3), bool)
        assert len(results.columns()["ending"]) == games


def test_a_recorded_game_asks_no_bot(backend):
    counter = itertools.count()
    results = nl.simulate(
        2, record=True, bots=lambda game, rng: game.legal_moves()[-(next(counter) % 2)]
    )
    asked = next(counter)
    assert [len(results.game(row).history) for row in (0, 1)] == results.num_moves.tolist()
    assert next(counter) == asked + 1


@pytest.mark.rust
def test_the_record_does_not_depend_on_who_plays_the_chunks():
    options = {"seed": 1, "record": True, "bots": "greedy"}
    expected = nl.simulate(3000, workers=1, **options)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        others = [
            nl.simulate(3000, workers=4, **options),
            nl.simulate(3000, executor=pool, **options),
        ]
    for results in *others, pickle.loads(pickle.dumps(expected)):
        assert record(results) == record(expected)
        assert results.game(2999).to_json() == expected.game(2999).to_json()


@pytest.mark.parametrize("players", [1, 3])
def test_columns_say_what_the_games_did(backend, players):
    results = nl.simulate(12, num_players=players, seed=0, first=9, record=True)
    rows = []
    for row in range(12):
        game = results.game(row)
        rows.append(
            {"game": 9 + row, "winner": -1 if players == 1 else game.winner, "ending": game.ending}
        )
        rows[-1] |= {"num_moves": len(game.history)} | (
            {"score": game.score} if players == 1 else {}
        )
        for seat, player in enumerate(game.players):
            rows[-1][f"discs_left_{seat}"], rows[-1][f"time_{seat}"] = (
                player.discs_left,
                player.time,
            )
            rows[-1][f"place_{seat}"] = game.ranking.index(seat) + 1
    assert pd.DataFrame(results.columns()).to_dict("records") == rows
    assert pl.DataFrame(results.columns()).to_dicts() == rows
    assert (
        pl.DataFrame(results.moves).shape
        == pd.DataFrame(results.moves).shape
        == (results.num_moves.sum(), 11)
    )


def test_the_results_of_an_older_pickle_leave_out_what_is_unknown(backend):
    results = pickle.loads((DATA / "stored" / "values-v1.pickle").read_bytes())["results"]
    for each in results, pickle.loads(pickle.dumps(results)):
        assert (each.ranking, each.moves, each.completed) == (None, None, None)
        assert not [name for name in each.columns() if name.startswith("place")]
        assert each.columns()["ending"][1] == each.game(1).ending


def test_a_stored_record(backend):
    found = pickle.loads((DATA / "stored" / "runs-v1.pickle").read_bytes())
    results = found["results"]
    assert [results.game(row).to_json() for row in range(len(results))] == found["games"]
    assert np.array_equal(results.ranking[:, 0], results.winner)


def test_the_parts_of_a_split_run_join_as_the_whole_does(backend):
    def joined(*parts):
        games = pd.concat(pd.DataFrame(part.columns()) for part in parts)
        return pd.concat(pd.DataFrame(part.moves) for part in parts).merge(games, on="game")

    parts = [nl.simulate(3, seed=0, first=first, record=True) for first in (0, 3)]
    assert (parts[1].first, parts[1].columns()["game"].tolist()) == (3, [3, 4, 5])
    assert joined(*parts).equals(joined(nl.simulate(6, seed=0, record=True)))


def test_a_stored_part_of_a_run_gets_its_games_numbers(backend):
    results = pickle.loads((DATA / "stored" / "pickles-v1" / "replayed-split.pickle").read_bytes())
    assert set(results.moves["game"]) == set(results.columns()["game"]) == {3, 4, 5}
