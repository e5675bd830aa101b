"""Both backends against a separate, naive implementation of the rules."""

import json

import pytest

import nova_luna as nl
from helpers import DATA, DECK, ROOT, pile_of


def cases(name):
    lines = (DATA / "conformance" / f"{name}.jsonl").read_text().splitlines()
    assert lines
    return pytest.mark.parametrize("case", [json.loads(line) for line in lines])


@cases("shuffles")
def test_shuffle(backend, case):
    assert pile_of(nl.Game(seed=case["seed"])) == case["pile"]


@cases("displays")
def test_display(backend, case):
    display = nl.Display({(x, y): DECK[id] for id, x, y in case["tiles"]})
    assert display._backend == backend
    assert [list(display.support(x, y)) for _, x, y in case["tiles"]] == case["support"]
    assert list(map(list, display.completed())) == case["completed"]
    assert list(map(list, display.free_cells())) == case["free_cells"]


@cases("games")
def test_game(backend, case):
    game = nl.Game(case["num_players"], seed=case["seed"], discs=case["discs"])
    assert game.backend == backend
    for player, offer, count, index, move, discs_left in case["steps"]:
        moves = game.legal_moves()
        assert (game.current_player, [tile.id for tile in game.offer]) == (player, offer)
        assert (len(moves), str(moves[index])) == (count, move)
        game.play(move)
        assert game.players[player].discs_left == discs_left
    end = {
        "discs_left": [player.discs_left for player in game.players],
        "time": [player.time for player in game.players],
        "moon": game.moon,
        "wheel": [tile and tile.id for tile in game.wheel],
        "pile_size": game.pile_size,
    }
    end |= {"score": game.score} if game.num_players == 1 else {"ranking": list(game.ranking)}
    assert end == case["end"]
    assert game.is_over
    assert game.legal_moves() == []
    assert game.winner == case["end"].get("ranking", [None])[0]


@cases("perfts")
def test_perft(backend, case):
    game = nl.Game(case["num_players"], seed=case["seed"])
    for move in case["moves"]:
        game.play(move)
    assert [nl.perft(game, depth) for depth in range(len(case["counts"]) + 1)] == [
        1,
        *case["counts"],
    ]


def test_the_crate_and_the_package_have_one_tile_list():
    crate, package = (
        ROOT / "rust/core/src/rules/tiles.csv",
        ROOT / "python/nova_luna/_values/tiles.csv",
    )
    assert crate.read_bytes() == package.read_bytes()


def test_the_standard_deck_adds_up():
    assert [sum(tile.color == color for tile in DECK.values()) for color in nl.Color] == [17] * 4
    assert sum(len(tile.tasks) for tile in DECK.values()) == 128
    assert sum(tile.cost for tile in DECK.values()) == 268
