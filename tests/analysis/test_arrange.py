"""`arrange`, through Python. The crate's tests try many more sets against brute force."""

import functools
import itertools
import math
import random

import pytest

import naive
import nova_luna as nl
from helpers import DECK, interrupted, made_up_deck

pytestmark = pytest.mark.rust


@functools.cache
def shapes(size):
    """The polyominoes of a size, once for all their rotations and reflections."""

    def normal(cells):
        left, top = map(min, zip(*cells, strict=True))
        return tuple(sorted((x - left, y - top) for x, y in cells))

    def canonical(cells):
        flips = [[(x * a, y * b) for x, y in cells] for a in (1, -1) for b in (1, -1)]
        return min(map(normal, flips + [[(y, x) for x, y in flip] for flip in flips]))

    smaller = shapes(size - 1) if size > 1 else [()]
    return {canonical([*shape, cell]) for shape in smaller for cell in naive.free_cells(shape)}


@pytest.mark.parametrize("seed", range(18))
def test_small_sets_match_brute_force(seed):
    size = 1 + seed % 6
    deck = made_up_deck(20, seed, colors=2) if seed < 9 else DECK
    tiles = random.Random(seed).sample(list(deck.values()), size)
    layouts = itertools.product(shapes(size), itertools.permutations(tiles))
    most = max(len(naive.completed(dict(zip(*layout, strict=True)))) for layout in layouts)
    best = nl.arrange(tiles, seconds=600, seed=seed)
    assert (len(best.display.completed()), best.optimal) == (most, True)
    assert set(best.display.values()) == set(tiles)


def test_a_cut_short_search_claims_no_proof():
    best = nl.arrange(DECK, seconds=1e-9, seed=0)
    assert (set(best.display.values()), best.optimal) == (set(DECK.values()), False)
    assert (0, 0) in best.display


def test_the_whole_deck_can_complete_every_task():
    best = nl.arrange(DECK, seconds=600, seed=0)
    assert (len(best.display.completed()), len(naive.completed(best.display))) == (128, 128)
    assert best.optimal


@pytest.mark.parametrize(
    ("tiles", "seconds", "words"),
    [
        ([], 1, "1 to 128 tiles"),
        ([DECK[1]] * 2, 1, "tile 1 appears more than once"),
        *(([DECK[1]], seconds, "seconds must be above 0") for seconds in (0, -1, math.nan)),
    ],
)
def test_bad_arguments(tiles, seconds, words):
    with pytest.raises(nl.SetupError, match=words):
        nl.arrange(tiles, seconds=seconds)


def test_ctrl_c_stops_it():
    statement = "nl.arrange([nl.STANDARD_DECK[id] for id in range(2, 68, 3)], seconds=9999)"
    assert interrupted(statement) == "KeyboardInterrupt"
