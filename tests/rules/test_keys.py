"""Keys, and playing a game out."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nova_luna as nl
import user_bots
from helpers import DATA, DECK, games, played, seeds, wheel

pytestmark = pytest.mark.usefixtures("backend")


def splitmix(state):
    z = (state + 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


def key_by_the_manual(game):
    order = sum(game.turn_order.index(seat) * 4**seat for seat in range(game.num_players))
    items = [(5, 256 * game.num_players + game.discs, 256 * game.moon + order, game.note or 0)]
    items += [(4, tile.id, slot, 0) for slot, tile in enumerate(game.wheel) if tile]
    for seat, player in enumerate(game.players):
        items += [(seat, tile.id, x, y) for (x, y), tile in player.display.items()]
    items += [(6, seat, fewer, 0) for seat, fewer in enumerate(game.handicap) if fewer]
    items += [] if game.resigned is None else [(7, game.resigned, 0, 0)]
    key = 0
    for item in items:
        key ^= splitmix(int.from_bytes(b"".join((n % 2**16).to_bytes(2) for n in item)))
    return key


@given(games(), seeds)
def test_a_key_matches_the_manual_and_depends_only_on_the_position(game, seed):
    typed = nl.Position.from_json(game.position().to_json())
    assert {game.key(), game.determinize(seed).key(), typed.key()} == {key_by_the_manual(game)}


def test_stored_keys():
    for name, key in json.loads((DATA / "stored" / "keys-v1.json").read_text()).items():
        assert nl.Game.load(DATA / "stored" / name).key() == int(key)


def test_other_positions_have_other_keys():
    found, game = {}, played(nl.Game(seed=1), 6)

    def visit(depth):
        assert found.setdefault(game.key(), game.position().to_code()) == game.position().to_code()
        for move in game.legal_moves() if depth else ():
            game.play(move)
            visit(depth - 1)
            game.undo()

    visit(2)
    tied = [{(0, 0): DECK[4]}, {(0, 0): DECK[5]}]
    orders = {nl.Position(tied, wheel(1), 0, turn_order=o).key() for o in ([0, 1], [1, 0])}
    assert len(found) > 400
    assert len(orders) == 2


@settings(max_examples=20)
@given(games(), seeds, st.sampled_from([nl.bots.Random(), nl.bots.Greedy()]))
def test_a_playout_is_the_same_in_the_engine_in_python_and_in_a_batch(game, seed, bot):
    batch, history = nl.Batch.from_games([game]).determinize([seed]), game.history
    fast, slow = game.determinize(seed), game.determinize(seed)
    fast.play_out(bot, seed=seed)
    slow.play_out(lambda game, rng: bot(game, rng), seed=seed)
    while not batch.is_over.all():
        batch.step(batch.bot_actions(bot))
    assert fast.is_over
    assert fast.history[: len(history)] == history
    assert fast.to_json() == slow.to_json() == batch.game(0).to_json()


@pytest.mark.parametrize(
    "bots",
    [
        ["greedy", "random", "random"],
        ["greedy", user_bots.dice, "random"],
        pytest.param(["search", "random", "random"], marks=pytest.mark.rust),
    ],
)
def test_a_playout_of_a_new_game_is_the_game_of_a_run(bots):
    expected = nl.simulate(1, num_players=3, bots=bots, seed=5, discs=2).game(0)
    game = nl.Game(3, seed=expected.seed, discs=2)
    game.play_out(bots, seed=expected.seed)
    assert game.to_json() == expected.to_json()


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"bot": "clever"}, nl.SetupError, "unknown bot"),
        ({"bot": ["random"]}, nl.SetupError, "each of the 2 seats"),
        ({"bot": nl.bots.Greedy}, TypeError, "not a class"),
        ({"seed": -1}, nl.SetupError, "seed must be"),
        ({"bot": ["random", user_bots.cheat]}, nl.IllegalMoveError, "bot cheat"),
        ({"bot": ["random", user_bots.broken]}, KeyError, "raised by bot broken"),
    ],
)
def test_a_playout_that_fails_changes_nothing(arguments, error, words):
    game = nl.Game()
    with pytest.raises(error, match=words):
        game.play_out(**arguments)
    assert game.history == ()
