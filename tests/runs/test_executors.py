"""Runs on threads, on real pools and on real Dask clusters, on loopback."""

import concurrent.futures
import contextlib
import json
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

import nova_luna as nl
import user_bots
from helpers import ROOT, arrays, interrupted, made_up_deck, played

posix = pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C as a signal")


@contextlib.contextmanager
def dask(processes):
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    # Even without a dashboard, the scheduler serves a few pages.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    sizes = {"n_workers": 2, "threads_per_worker": 1, "processes": processes}
    with (
        LocalCluster(**sizes, **loopback, protocol="tcp", scheduler_kwargs=scheduler) as cluster,
        Client(cluster) as client,
    ):
        yield client.get_executor()


EXECUTORS = {
    "threads": lambda: ThreadPoolExecutor(2),
    "processes": lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
    "dask": lambda: dask(processes=True),
    "dask in this process": lambda: dask(processes=False),
}


@pytest.fixture(scope="module", params=EXECUTORS)
def executor(request):
    with EXECUTORS[request.param]() as executor:
        yield executor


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


def test_a_match(executor, tmp_path):
    bots = ["random", user_bots.first_move, user_bots.broken, user_bots.program("first")]
    options = {"num_players": 2, "seed": 1, "forfeit": True, "discs": 3, "handicap": [1, 0, 0, 0]}
    there = nl.match(bots, 2, executor=executor, log=tmp_path / "there", **options)
    assert str(there) == str(nl.match(bots, 2, log=tmp_path / "here", **options))
    logs = [sorted((tmp_path / name).read_text().splitlines()) for name in ("there", "here")]
    assert (logs[0], len(logs[0])) == (logs[1], 24)


errors_of_bots = pytest.mark.parametrize(
    ("bot", "kind"),
    [
        (user_bots.broken, KeyError),
        (user_bots.exhausted, StopIteration),
        (user_bots.bad_json, json.JSONDecodeError),
    ],
)


def assert_comes_back(bot, kind, **options):
    for play in (
        lambda: nl.simulate(9, bots=bot, seed=5, **options),
        lambda: nl.match([bot, bot], 9, seed=5, **options),
    ):
        note = rf"raised by bot {bot.__name__} \(seat \d, game \d of seed 5, move 1\)"
        with pytest.raises(kind) as caught:
            play()
        shown = "".join(traceback.format_exception(caught.value))
        assert re.search(note, shown)
        assert f"in {bot.__name__}\n" in shown


@errors_of_bots
@pytest.mark.parametrize("options", [{}, {"workers": 2}, {"progress": True}], ids=str)
def test_a_bots_error_comes_back_as_itself(bot, kind, options):
    assert_comes_back(bot, kind, **options)


@errors_of_bots
def test_a_bots_error_comes_back_from_an_executor(executor, bot, kind):
    assert_comes_back(bot, kind, executor=executor)


def test_an_error_keeps_its_context():
    def bot(game, rng):
        try:
            return {}["move"]
        except KeyError:
            return next(iter([]))

    with pytest.raises(StopIteration) as caught:
        nl.simulate(1, bots=bot)
    assert isinstance(caught.value.__context__, KeyError)


@pytest.mark.parametrize(
    ("bot", "error", "words"),
    [
        (user_bots.cheat, nl.IllegalMoveError, "bot cheat"),
        (user_bots.quitter, (nl.NovaLunaError, SystemExit), "enough"),
        (user_bots.stubborn, (nl.NovaLunaError, user_bots.Stubborn), "will not"),
    ],
)
def test_an_executor_lives_on_after_a_bots_error(executor, bot, error, words):
    with pytest.raises(error, match=words):
        nl.simulate(50, bots=bot, executor=executor)
    assert len(nl.simulate(3, executor=executor)) == 3


def test_an_error_that_does_not_pickle_is_replaced_only_where_it_must_be(executor):
    kind = RuntimeError if isinstance(executor, ThreadPoolExecutor) else nl.NovaLunaError
    with pytest.raises(kind, match=r"with a lock.*\nraised by bot locked"):
        nl.simulate(50, bots=user_bots.locked, executor=executor)
    assert len(nl.simulate(3, executor=executor)) == 3


def test_an_error_stops_the_running_jobs_and_spares_the_pools_later_work():
    turns, moves, both_play = iter([True]), [], threading.Barrier(2)

    def bot(game, rng):
        if not game.history:
            both_play.wait(60)
            if next(turns, False):
                raise KeyError
        moves.append(game)
        return user_bots.slow(game, rng)

    with ThreadPoolExecutor(2) as pool:
        with pytest.raises(KeyError):
            nl.simulate(2, bots=bot, executor=pool)

        def later():
            both_play.wait(60)
            return len(nl.simulate(1, bots=user_bots.dice))

        assert [job.result() for job in [pool.submit(later), pool.submit(later)]] == [1, 1]
    assert len(moves) < 10


@posix
@pytest.mark.parametrize(
    "bot",
    [
        "lambda game, rng: time.sleep(1) or game.legal_moves()[0]",
        "lambda game, rng: [nl.simulate(10**8, bots='greedy', workers=1)]",
        "lambda game, rng: [nl.simulate(10**8, bots='greedy', workers=2)]",
        pytest.param("nl.bots.Search(seconds=1000)", marks=pytest.mark.rust),
    ],
)
def test_ctrl_c_stops_the_jobs_of_a_thread_pool(bot):
    statement = (
        "import concurrent.futures, time\n"
        "with concurrent.futures.ThreadPoolExecutor(2) as pool:\n"
        f"    nl.simulate(100, bots={bot}, executor=pool)"
    )
    assert interrupted(statement) == "KeyboardInterrupt"


@posix
def test_ctrl_c_in_a_terminal_stops_the_queued_jobs_of_a_process_pool():
    code = (
        "import concurrent.futures, signal, nova_luna as nl, user_bots\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "with concurrent.futures.ProcessPoolExecutor(1) as pool:\n"
        "    nl.simulate(100, bots=user_bots.slow_and_loud, executor=pool)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    line = [sys.executable, "-c", code]
    with subprocess.Popen(line, cwd=ROOT / "tests", start_new_session=True, **pipes) as process:
        try:
            process.stdout.readline()
            os.killpg(process.pid, signal.SIGINT)
            assert process.communicate(timeout=20)[1].splitlines()[-1] == "KeyboardInterrupt"
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def test_a_pool_of_interpreters_is_refused():
    # Before Python 3.14 this executor does not exist, so use a fake one.
    stand_in = type("InterpreterPoolExecutor", (ThreadPoolExecutor,), {})
    kind = getattr(concurrent.futures, "InterpreterPoolExecutor", stand_in)
    with kind(1) as pool, pytest.raises(nl.SetupError, match="use a ProcessPoolExecutor"):
        nl.simulate(1, executor=pool)
