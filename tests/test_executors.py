"""Runs on a real process pool and on a real Dask cluster, on loopback."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest
from distributed import Client, LocalCluster

import nova_luna as nl
import user_bots
from helpers import arrays, made_up_deck, played


@pytest.fixture(scope="module", params=["processes", "dask"])
def executor(request):
    if request.param == "processes":
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
            yield pool
        return
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    # Even without a dashboard, the scheduler serves a few pages.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    sizes = {"n_workers": 2, "threads_per_worker": 1}
    with (
        LocalCluster(**sizes, **loopback, scheduler_kwargs=scheduler) as cluster,
        Client(cluster) as client,
    ):
        yield client.get_executor()


@pytest.mark.parametrize(
    "options",
    [
        {"games": 300, "first": 7},
        {"games": 20, "num_players": 3, "bots": ["greedy", user_bots.dice, "random"], "workers": 2},
        {"games": 20, "num_players": 1, "deck": made_up_deck(30), "backend": "python"},
        {"games": 20, "start": played(nl.Game(seed=1), 20)},
        {"games": 0},
    ],
)
def test_the_arrays_equal_a_local_runs(executor, options):
    remote = nl.simulate(**options, seed=3, owners=True, executor=executor)
    assert arrays(remote) == arrays(nl.simulate(**options, seed=3, owners=True))


def test_a_match(executor):
    bots = ["random", user_bots.first_move]
    assert str(nl.match(bots, 10, seed=1, executor=executor)) == str(nl.match(bots, 10, seed=1))


@pytest.mark.parametrize(
    ("bot", "error", "words"),
    [
        (user_bots.broken, KeyError, "no idea'\nraised by bot broken"),
        (user_bots.cheat, nl.IllegalMoveError, "bot cheat"),
        (user_bots.locked, nl.NovaLunaError, "RuntimeError: .*with a lock.*\nraised by bot locked"),
        (user_bots.stubborn, (nl.NovaLunaError, user_bots.Stubborn), "will not"),
    ],
)
def test_a_bots_error_comes_back_and_the_executor_lives_on(executor, bot, error, words):
    with pytest.raises(error, match=words):
        nl.simulate(50, bots=bot, executor=executor)
    assert len(nl.simulate(3, executor=executor)) == 3
