"""`Search.rate`, through Python. The crate's tests check its proofs against a plain solver."""

import dataclasses
import json
import pickle
import random

import pytest
from hypothesis import assume, given, settings

import nova_luna as nl
from helpers import DATA, games, interrupted, played, seeds
from nova_luna.bots import Search

pytestmark = pytest.mark.rust


@settings(max_examples=25)
@given(games(), seeds)
def test_every_legal_move_is_rated_with_a_legal_line(backend, game, seed):
    assume(not game.is_over)
    search = Search(iterations=300)
    ratings = search.rate(game, random.Random(seed))
    assert sorted(rating.move for rating in ratings) == sorted(game.legal_moves())
    assert [(r.move, r.value) for r in ratings] == search.analyze(game, random.Random(seed))
    assert ratings == Search(iterations=300, workers=3).rate(game.position(), random.Random(seed))
    for rating in ratings:
        assert game.num_players == 1 or rating.proven == (rating.value in (0, 1))
        assert rating.line[0] == rating.move
        ahead = game.determinize(0)
        for move in rating.line:
            assert ahead.pile_size == game.pile_size
            ahead.play(move)


def test_different_moves_get_different_values():
    game = played(nl.Game(seed=3), 16, bot=Search(iterations=50))
    values = [rating.value for rating in Search().rate(game, random.Random(0))]
    assert len(set(values)) > 0.8 * len(values)


def test_forced_wins_are_found_and_proven():
    lines = (DATA / "tactics.jsonl").read_text().splitlines()
    proven = 0
    for tactic in map(json.loads, lines):
        game = nl.Game(2, seed=tactic["seed"])
        for move in tactic["moves"].split():
            game.play(move)
        ratings = Search().rate(game, random.Random(0))
        assert all(r.value == (str(r.move) in tactic["best"]) for r in ratings if r.proven)
        proven += ratings[0].proven
        assert str(ratings[0].move) in tactic["best"], tactic["seed"]
    assert proven >= 0.95 * len(lines)


@pytest.mark.parametrize(
    ("code", "least", "most"),
    [
        # The tree search wrongly takes the first position for a win and the second for a loss.
        ("1YltsW0pA18ZZRElh2twhZC8mrutS6oQFglS9irkJ-eCpm6yhtq6mmWAtIZRhCAggfCsErQ", 0, 0.25),
        ("1YltsW0pSEfeJWJRFelqKcsKSfkpiti8ASZDVAngvwMKNtLdI1kDfLG5U6mhAVUOqQA4rZ_s", 1, 1),
    ],
)
def test_a_one_sided_value_is_checked_one_move_later(code, least, most):
    game = nl.Game.from_position(nl.Position.from_code(code))
    mover, best = game.current_player, Search().rate(game, random.Random(0))[0]
    assert least <= best.value <= most
    for move in best.line:
        game.play(move)
    assert not best.proven or (game.winner == mover) == best.value


def test_named_moves_are_rated_once_each():
    game = nl.Game(seed=7)
    first, second, _ = game.legal_moves()
    ratings = Search(iterations=100).rate(game, moves=iter([second, str(first), second]))
    assert sorted(rating.move for rating in ratings) == sorted([first, second])


def test_a_move_rated_alone_has_about_its_value_among_all():
    game = played(nl.Game(seed=5), 12, bot=Search(iterations=50))
    for rating in Search().rate(game, random.Random(0))[::8]:
        [alone] = Search().rate(game, random.Random(0), moves=[rating.move])
        assert alone.value == pytest.approx(rating.value, abs=0.1)


@pytest.mark.parametrize(
    ("moves", "error", "words"),
    [
        ([], nl.SetupError, "moves is empty"),
        (["5@0,0", "17@0,0"], nl.IllegalMoveError, "tile 17 is not on offer"),
        ([nl.REFILL], nl.IllegalMoveError, "you can only refill when"),
        (["five"], nl.FormatError, "five"),
        ("5@0,0", TypeError, "moves must be a list of moves"),
        (nl.REFILL, TypeError, "moves must be a list of moves"),
        ([5], TypeError, "move"),
    ],
)
def test_bad_moves(moves, error, words):
    with pytest.raises(error, match=words):
        Search().rate(nl.Game(seed=7), moves=moves)


@pytest.mark.parametrize("moves", [None, ["5@0,0"]])
def test_a_finished_game_cannot_be_rated(moves):
    with pytest.raises(nl.IllegalMoveError, match="the game is over"):
        Search().rate(played(nl.Game()), moves=moves)


def test_reports_are_rows_of_plain_values():
    rating = nl.Rating(nl.Place(9999, -127, -127), -12345.678912, False, (nl.REFILL,) * 12)
    assert len(repr(rating)) <= 100
    row = {
        "move": "9999@-127,-127",
        "value": rating.value,
        "proven": False,
        "line": ["refill"] * 12,
    }
    assert rating.to_dict() == row
    event = nl.Event(1, nl.Place(18, 1, 0), ((14, 1),), 1, (nl.STANDARD_DECK[5],))
    row = {"player": 1, "move": "18@1,0", "completed": [[14, 1]], "discs_placed": 1, "drawn": [5]}
    assert event.to_dict() == row


def test_a_rating_is_a_value():
    rating = Search(iterations=10).rate(nl.Game(seed=7))[0]
    assert {pickle.loads(pickle.dumps(rating)), rating} == {rating}
    with pytest.raises(dataclasses.FrozenInstanceError):
        rating.value = 1.0


@pytest.mark.parametrize("players", [2, 3])
def test_search_beats_greedy_with_a_shuffled_and_repriced_deck(players):
    rng, tiles = random.Random(players), list(nl.STANDARD_DECK.values())
    donors = rng.sample(tiles, len(tiles))
    deck = nl.Deck(
        nl.Tile(tile.id, tile.color, rng.randint(1, 9), donor.tasks)
        for tile, donor in zip(tiles, donors, strict=True)
    )
    bots = [Search(iterations=100), *["greedy"] * (players - 1)]
    assert nl.match(bots, 60 // players, deck=deck, seed=1).win_rates()[0] >= 0.95


@pytest.mark.parametrize("players", [1, 2])
def test_ctrl_c_stops_a_rating(players):
    statement = f"nl.bots.Search(seconds=9999).rate(nl.Game({players}))"
    assert interrupted(statement) == "KeyboardInterrupt"
