"""Tasks, tiles, decks, moves and displays."""

import copy
import itertools
import pickle

import numpy as np
import pytest

import nova_luna as nl
from helpers import DECK, made_up_deck, played

DISPLAY = nl.Display({(5, 5): DECK[1], (5, 4): DECK[17]})
GAME = played(nl.Game(seed=1), 9)
VALUES = [
    *(nl.Color.RED, nl.Task(1, 0, 2), DECK[15], DECK, made_up_deck(3), nl.Place(1, -2, 3)),
    *(nl.REFILL, nl.END_PHASE, DISPLAY, nl.Display(), GAME.players[0], GAME.position()),
]


@pytest.mark.parametrize("value", VALUES, ids=repr)
def test_values_hash_pickle_and_copy(value):
    pickles = [pickle.dumps(value, protocol) for protocol in range(pickle.HIGHEST_PROTOCOL + 1)]
    for twin in copy.copy(value), copy.deepcopy(value), *map(pickle.loads, pickles):
        assert (twin, hash(twin), type(twin)) == (value, hash(value), type(value))
    assert [other == value for other in VALUES].count(True) == 1


@pytest.mark.parametrize(
    ("value", "name"),
    [(nl.Task(1), "red"), (DECK[1], "cost"), (nl.Place(1, 0, 0), "x"), (GAME.position(), "moon")],
)
def test_values_are_immutable(value, name):
    with pytest.raises(AttributeError):
        setattr(value, name, 2)


@pytest.mark.parametrize(
    "value", [nl.Task(1, 0, 2), DECK[1], DECK[15], DECK, nl.Place(1, -2, 3), nl.REFILL]
)
def test_repr_rebuilds_the_value(value):
    assert eval(repr(value), vars(nl).copy()) == value


@pytest.mark.parametrize(
    "kind", [nl.IllegalMoveError, nl.FormatError, nl.SetupError, nl.BackendError]
)
def test_errors_pickle(kind):
    error = pickle.loads(pickle.dumps(kind("why")))
    assert (type(error), str(error)) == (kind, "why")
    assert isinstance(error, nl.NovaLunaError)
    assert isinstance(error, ValueError) == (kind is not nl.BackendError)


def test_numpy_integers_become_ints():
    one = np.int8(1)
    assert type(nl.Tile(one, one, one).id) is type(nl.Task(one).turquoise) is int
    assert nl.Place(np.uint64(100), one, one)._packed == nl.Place(100, 1, 1)._packed
    assert nl.Display({(one, one): DECK[one]}).support(one, one) == (0, 0, 0, 0)
    assert nl.Game(np.int64(3), seed=np.uint64(2**64 - 1), pile=np.arange(1, 4)).offer[2] == DECK[3]


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("17@2,-1", nl.Place(17, 2, -1)),
        (" 17 @ 2, -1\n", nl.Place(17, 2, -1)),
        ("17@+2,\u22121", nl.Place(17, 2, -1)),
        ("17\u00a0@\t2 ,\u20131", nl.Place(17, 2, -1)),
        ("REFILL", nl.REFILL),
        ("End Phase", nl.END_PHASE),
        ("end\u2013phase", nl.END_PHASE),
    ],
)
def test_moves_as_people_type_them(text, move):
    assert nl.parse_move(text) == nl.parse_move(str(move)) == move
    assert isinstance(move, nl.Move)


@pytest.mark.parametrize(
    "text", ["", "17", "17@2", "1 7@2,1", "17@2,1,0", "1@.5,1", "9" * 5000 + "@0,0"]
)
def test_invalid_move_text(text):
    with pytest.raises(nl.FormatError, match="invalid move"):
        nl.parse_move(text)


def test_find_ignores_the_order_of_tasks_and_dots():
    assert DECK.find("t1") == (DECK[1],)
    assert DECK.find("T7 YB RB YR") == (DECK[17],)
    assert DECK.find("T7 BR") == ()
    assert sum(len(DECK.find(str(tile))) == 2 for tile in DECK.values()) == 8


def test_a_deck_is_a_mapping_by_id():
    deck = nl.Deck([DECK[9], DECK[2]])
    assert (list(deck), deck, 3 in deck) == ([2, 9], {2: DECK[2], 9: DECK[9]}, False)
    assert nl.Deck(deck) == deck


def test_with_tile_leaves_the_display_alone(backend):
    display = nl.Display().with_tile(DECK[14], 0, 0)
    assert display.with_tile(DECK[18], 0, -1).completed() == [(14, 1)]
    assert (dict(display), display.completed()) == ({(0, 0): DECK[14]}, [])
    assert list(DISPLAY) == [(5, 4), (5, 5)]


BIG = 10**5000


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: nl.Task(), nl.SetupError, "1 to 4 dots, not 0"),
        (lambda: nl.Task(3, 2), nl.SetupError, "1 to 4 dots, not 5"),
        (lambda: nl.Task(2, -1), nl.SetupError, "blue must be from 0 to 4"),
        (lambda: nl.Task(1.0), TypeError, "integer, not float"),
        (lambda: nl.Task(1)[4], nl.SetupError, "color"),
        (lambda: nl.Task.parse("TXT"), nl.FormatError, "invalid task 'TXT'"),
        (lambda: nl.Task.parse("TTTTT"), nl.FormatError, "invalid task"),
        (lambda: nl.Tile(0, 0, 1), nl.SetupError, "id must be from 1 to 9999"),
        (lambda: nl.Tile(BIG, 0, 1), nl.SetupError, "a number of 16610 bits"),
        (lambda: nl.Tile(1, 4, 1), nl.SetupError, "color"),
        (lambda: nl.Tile(1, "red", 1), TypeError, "color"),
        (lambda: nl.Tile(1, 0, 100), nl.SetupError, "cost must be from 1 to 99"),
        (lambda: nl.Tile(1, 0, True), TypeError, "cost"),
        (lambda: nl.Tile(1, 0, 1, "BB"), TypeError, "tasks must be a sequence"),
        (lambda: nl.Tile(1, 0, 1, itertools.repeat("B")), nl.SetupError, "three tasks"),
        (lambda: nl.Deck([]), nl.SetupError, "1 to 128 tiles"),
        (lambda: nl.Deck(itertools.repeat(DECK[1])), nl.SetupError, "1 to 128 tiles"),
        (lambda: nl.Deck([DECK[1], DECK[1]]), nl.SetupError, "tile 1 appears more than once"),
        (lambda: nl.Deck([1]), TypeError, "Tile"),
        (lambda: DECK.find("purple"), nl.FormatError, "invalid tile face"),
        (lambda: nl.Place(1, 0.0, 0), TypeError, "x must be an integer"),
        (lambda: nl.parse_move(b"refill"), TypeError, "str"),
        (lambda: nl.Display([DECK[1]]), TypeError, "mapping"),
        (lambda: nl.Display({0: DECK[1]}), TypeError, "pair"),
        (lambda: nl.Display({(0, 0): 1}), TypeError, "Tile"),
        (lambda: nl.Display({(0, 1001): DECK[1]}), nl.SetupError, "y must be from -1000 to 1000"),
        (lambda: nl.Display({(0, 0): DECK[1], (1, 1): DECK[2]}), nl.SetupError, "not connected"),
        (lambda: nl.Display({(0, 0): DECK[1], (0, 1): DECK[1]}), nl.SetupError, "more than once"),
        (lambda: nl.Display({(x, 0): DECK[1] for x in range(129)}), nl.SetupError, "at most 128"),
        (lambda: DISPLAY.with_tile(DECK[2], 5, 5), nl.SetupError, "already holds tile 1"),
        (lambda: DISPLAY.with_tile(DECK[2], 0, 0), nl.SetupError, "not connected"),
        (lambda: DISPLAY.support(BIG, 0), nl.SetupError, "no tile on cell"),
        (lambda: DISPLAY.chain("5", 5), TypeError, "x must be an integer"),
    ],
)
def test_bad_values(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("move", [nl.REFILL, nl.END_PHASE])
def test_a_special_move_says_why_it_has_no_tile(move):
    assert type(move) is nl.SpecialMove
    for name in "tile_id", "x", "y":
        with pytest.raises(AttributeError, match=rf"{move!r} has no {name}.*nova_luna\.Place"):
            getattr(move, name)
    assert not hasattr(move, "other")


def test_the_columns_of_a_deck_join_with_the_moves_of_a_run():
    import pandas as pd
    import polars as pl

    deck = nl.Deck([nl.Tile(7, nl.Color.RED, 2), nl.Tile(3, nl.Color.BLUE, 5, ["TTR", "Y"])])
    assert pl.DataFrame(deck.columns()).rows() == [
        (3, "blue", 5, 2, "TTR", "Y", ""),
        (7, "red", 2, 0, "", "", ""),
    ]
    results = nl.simulate(2, seed=0, record=True)
    moves = pd.DataFrame(results.moves).merge(pd.DataFrame(nl.STANDARD_DECK.columns()), on="tile")
    assert moves.groupby(["game", "player"]).cost.sum().tolist() == results.time.ravel().tolist()
