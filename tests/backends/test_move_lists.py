"""The extension's cached move objects equal the twin's, and their reference counts are right."""

import gc
import sys

import pytest

import nova_luna as nl
from helpers import made_up_deck

pytestmark = pytest.mark.rust


@pytest.mark.parametrize("pick", [0, -2, 7])
def test_lists_of_any_length_and_reach(pick):
    deck = made_up_deck(128, most_tasks=0, costs=(1, 1))
    rust, twin = (nl.Game(seed=1, deck=deck, backend=backend) for backend in ("rust", "python"))
    while moves := twin.legal_moves():
        assert rust.legal_moves() == rust.legal_moves() == moves
        for game in rust, twin:
            game.play(moves[pick % len(moves)])
    assert (rust.legal_moves(), rust.history) == ([], twin.history)


def test_no_reference_is_lost_or_leaked():
    game = nl.Game(seed=1, deck=made_up_deck(2), backend="rust")
    move = game.legal_moves()[0]
    cached = sys.getrefcount(move)
    lists = [game.legal_moves() for _ in range(100)]
    assert sys.getrefcount(move) == cached + 100
    del lists
    assert sys.getrefcount(move) == cached
    del game
    gc.collect()
    assert sys.getrefcount(move) == cached - 1
