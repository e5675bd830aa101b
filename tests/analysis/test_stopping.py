"""Searches that an app can stop: `stop` and `deepen`."""

import random
import threading

import pytest

import nova_luna as nl
from helpers import played
from nova_luna._engine import cancellation
from nova_luna.bots import Search

pytestmark = pytest.mark.rust


def stop_after(seconds):
    stop = threading.Event()
    threading.Timer(seconds, stop.set).start()
    return stop


@pytest.mark.parametrize("players", [1, 3])
def test_deepen_ends_with_what_rate_gives(players):
    game, search = played(nl.Game(players, seed=1), 7), Search(iterations=500)
    expected = search.rate(game, random.Random(0))
    assert search.rate(game, random.Random(0), stop=threading.Event()) == expected
    lists = search.deepen(game, random.Random(0))
    game.undo()
    first, *_, last = lists
    assert first != last == expected
    assert {each.move for each in first} == {each.move for each in last}


@pytest.mark.parametrize("budget", [{"iterations": 1}, {"seconds": 1e-9}, {"seconds": 0.02}])
def test_every_budget_gives_a_list(budget):
    assert {len(ratings) for ratings in Search(**budget).deepen(nl.Game(seed=7))} == {3}


@pytest.mark.parametrize("players", [1, 2])
@pytest.mark.parametrize("budget", [{"seconds": 1e6, "workers": 2}, {"iterations": 2**64 - 1}])
def test_stop_ends_an_endless_search(players, budget):
    search = Search(**budget)
    game, stop = played(nl.Game(players, seed=1), 4), stop_after(0.03)
    for _ in "while it runs", "beforehand":
        ratings = search.rate(game, stop=stop)
        assert sorted(each.move for each in ratings) == sorted(game.legal_moves())
    assert list(search.deepen(game, stop=stop)) == []
    stop.clear()
    lists = search.deepen(game, stop=stop)
    next(lists)
    threading.Timer(0.03, stop.set).start()
    assert len(list(lists)) < 12


def test_a_cancelled_run_is_not_taken_for_a_stop():
    with cancellation.watching(stop_after(0.02)), pytest.raises(cancellation.Cancelled):
        Search(seconds=1e6).rate(nl.Game(), stop=threading.Event())


def test_bad_arguments_are_refused_at_the_call():
    with pytest.raises(nl.IllegalMoveError, match="the game is over"):
        Search().deepen(played(nl.Game()))
    for function in Search().rate, Search().deepen, nl.review:
        with pytest.raises(TypeError, match="stop must be"):
            function(nl.Game(), stop=True)
