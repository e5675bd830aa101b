"""Setting a game up, refusing moves, dealing, and keeping the pile secret."""

import copy
import itertools
import pickle
import sys
import threading

import pytest
from hypothesis import given

import nova_luna as nl
from helpers import DECK, games, interrupted, pile_of, played, seeds, visible, wheel

pytestmark = pytest.mark.usefixtures("backend")


@pytest.mark.parametrize(
    ("setup", "error", "words"),
    [
        ({"num_players": 0}, nl.SetupError, "from 1 to 4, not 0"),
        ({"num_players": 10**30}, nl.SetupError, "from 1 to 4"),
        ({"num_players": 2.0}, TypeError, "num_players must be an integer"),
        ({"seed": -1}, nl.SetupError, "seed must be from 0"),
        ({"seed": 2**64}, nl.SetupError, "seed must be from 0"),
        ({"seed": "7"}, TypeError, "seed must be an integer"),
        ({"discs": 0}, nl.SetupError, "discs must be from 1 to 99"),
        ({"discs": 20, "first_game": True}, nl.SetupError, "either discs or first_game"),
        ({"first_game": "no"}, TypeError, "True or False"),
        (
            {"num_players": 1, "first_game": True},
            nl.SetupError,
            "first_game needs two or more players",
        ),
        ({"num_players": 1, "discs": 20}, nl.SetupError, "21 discs"),
        ({"pile": [1, 1]}, nl.SetupError, "tile 1 appears more than once"),
        ({"pile": itertools.repeat(1)}, nl.SetupError, "tile 1 appears more than once"),
        ({"pile": [2**16 + 1]}, nl.SetupError, "tile 65537 is not in the deck"),
        ({"pile": {1, 2}}, TypeError, "sequence"),
        ({"pile": "12"}, TypeError, "sequence"),
        ({"deck": [DECK[1]]}, TypeError, "must be a Deck"),
        ({"backend": "c"}, nl.SetupError, "'rust' or 'python'"),
    ],
)
def test_bad_setup(setup, error, words):
    with pytest.raises(error, match=words):
        nl.Game(**setup)


def test_a_drawn_seed_repeats_the_game():
    game = nl.Game()
    assert pile_of(nl.Game(seed=game.seed)) == pile_of(game) != pile_of(nl.Game())


def test_the_seed_shuffles_only_what_lies_beneath_a_given_top():
    rest = nl.Deck(tile for tile in DECK.values() if tile.id not in (9, 3))
    assert pile_of(nl.Game(seed=5, pile=[9, 3])) == [9, 3, *pile_of(nl.Game(seed=5, deck=rest))]


def at(*displays, tiles=(17, 4, 52), **more):
    return nl.Game.from_position(nl.Position(displays, wheel(*tiles), 0, **more), seed=0)


ONE = {(0, 0): DECK[1]}


@pytest.mark.parametrize(
    ("make", "move", "reason"),
    [
        (lambda: at({}, {}), "9@0,0", "tile 9 is not on offer; the offer is 17, 4, 52"),
        (
            lambda: at({}),
            nl.Place(-(10**5000), 0, 0),
            r"tile -\(a number of 16610 bits\) is not .*",
        ),
        (lambda: at({}, {}), "4@0,1", "the first tile must go on cell 0,0, not 0,1"),
        (lambda: at(ONE), "4@0,0", "cell 0,0 already holds tile 1"),
        (
            lambda: at(ONE),
            "4@1,1",
            "cell 1,1 does not share an edge with any tile in the player's display",
        ),
        (
            lambda: at(ONE),
            f"4@{2**64},1",
            f"cell {2**64},1 does not share an edge with any tile in the player's display",
        ),
        (
            lambda: at({}, {}),
            "refill",
            "you can only refill when the wheel has one or two tiles, but it has 3",
        ),
        (lambda: at({}, tiles=[4]), "refill", "you cannot choose to refill in a solo game"),
        (lambda: nl.Game(deck=nl.Deck([DECK[1]])), "refill", ".* the pile is empty"),
        (lambda: at({}, {}), "end-phase", "you can only end the phase in a solo game"),
        (
            lambda: at(ONE),
            "end-phase",
            "you must place 8 discs to end the phase, and have placed 0",
        ),
        (lambda: at(ONE, note=81), "end-phase", "phase 1 has already ended"),
        (lambda: played(nl.Game()), "refill", "the game is over"),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(make, move, reason):
    game = make()
    before = game.to_json()
    assert not game.is_legal(move)
    deal = [tile.id for tile in game.unseen[-1:]]
    for attempt in game.play, game.preview, lambda move: game.play(move, deal=deal):
        with pytest.raises(nl.IllegalMoveError, match=f"^{reason}$"):
            attempt(move)
    assert game.to_json() == before


@pytest.mark.parametrize("move", [None, 17, (17, 0, 0), DECK[17]])
def test_a_move_of_the_wrong_type(move):
    with pytest.raises(TypeError, match="a Move or a string"):
        at({}, {}).play(move)


def test_a_tile_and_its_id_serve_alike():
    assert nl.Game(seed=0, pile=[DECK[5], 6]).to_json() == nl.Game(seed=0, pile=[5, 6]).to_json()
    slots = [None, 4, *[None] * 10]
    assert nl.Position([{(0, 0): 5}, {}], slots, 0) == nl.Position(
        [{(0, 0): DECK[5]}, {}], slots, 0
    )
    with pytest.raises(nl.SetupError, match="not in the deck"):
        nl.Game(pile=[nl.Tile(5, nl.Color.RED, 9)])


def test_a_deal_is_saved_and_stays_through_undo():
    game = at({}, {}, tiles=[4])
    game.play("4@0,0", deal=[68, DECK[2], 30, *range(40, 48)])
    assert ([tile.id for tile in game.offer], game.seed) == ([68, 2, 30], None)
    dealt = game.position()
    game.undo()
    for resumed in game, nl.Game.from_json(game.copy().to_json()):
        resumed = resumed.copy()
        resumed.play("4@0,0")
        assert resumed.position() == dealt


@pytest.mark.parametrize(
    ("deal", "words"),
    [
        ([5, 5], "more than once"),
        ([5, 17], "has already been drawn"),
        ([10**30], "not in the deck"),
        ([5, 6, 7], "17@0,0 draws 11 tiles, but deal lists 3"),
    ],
)
def test_a_bad_deal_changes_nothing(deal, words):
    game = at({}, {}, tiles=[17])
    before = game.to_json()
    with pytest.raises(nl.IllegalMoveError, match=words):
        game.play("17@0,0", deal=deal)
    assert game.to_json() == before


@given(games(), seeds, seeds)
def test_nothing_shows_the_order_of_the_pile(game, other_order, seed):
    other = game.determinize(other_order)

    def shown(game):
        position = game.position()
        texts = [repr(game), str(game), game.to_svg(), repr(position), position.to_json()]
        hidden = [pickle.dumps(position), position._engine.pile()]
        return (
            position,
            hash(position),
            visible(game),
            texts,
            hidden,
            game.determinize(seed).to_json(),
        )

    assert shown(game) == shown(other)
    assert (other.history, other.seed) == (game.history, None)


def test_determinize_and_from_position_shuffle_the_sorted_unseen_tiles():
    game = played(nl.Game(seed=3), 15)
    expected = pile_of(nl.Game(seed=8, deck=nl.Deck(game.unseen)))
    assert pile_of(game.determinize(8))[-game.pile_size :] == expected
    resumed = nl.Game.from_position(game.position(), seed=8)
    assert (pile_of(resumed), resumed.history, resumed.seed) == (expected, (), 8)


@pytest.mark.parametrize("duplicate", [nl.Game.copy, copy.copy, copy.deepcopy])
def test_copies_are_independent_and_keep_their_backend(duplicate):
    game = played(nl.Game(seed=3, backend="python"), 15)
    twin, before = duplicate(game), game.to_json()
    assert (twin != game, twin.backend, twin.to_json()) == (True, "python", before)
    played(twin)
    assert game.to_json() == before


def test_legal_moves_are_a_new_list():
    game = nl.Game()
    game.legal_moves().clear()
    assert len(game.legal_moves()) == 3


@pytest.mark.parametrize(
    ("depth", "error"), [(-1, nl.SetupError), (10**30, nl.SetupError), (1.0, TypeError)]
)
def test_bad_perft_depth(depth, error):
    with pytest.raises(error, match="depth"):
        nl.perft(nl.Game(), depth)


def test_ctrl_c_stops_perft():
    assert interrupted("nl.perft(nl.Game(), 255)") == "KeyboardInterrupt"


def test_threads_with_games_of_their_own_do_not_disturb_each_other():
    def record(seed):
        game = nl.Game(seed=seed, deck=nl.Deck(nl.Tile(seed + n, 0, 1) for n in range(1, 60)))
        while not game.is_over:
            game.play(game.legal_moves()[len(game.history) % 2 - 1])
        return game.to_json()

    found, interval = {}, sys.getswitchinterval()
    starts = range(1000, 9000, 1024)  # These ids share the entries of the extension's cache.
    threads = [threading.Thread(target=lambda s=s: found.update({s: record(s)})) for s in starts]
    sys.setswitchinterval(1e-6)
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert found == {seed: record(seed) for seed in starts}
