"""Threads that share a game or a batch."""

import contextlib
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import nova_luna as nl
from helpers import played, python, releases_the_gil
from nova_luna import encoding

linux = pytest.mark.skipif(sys.platform != "linux", reason="pins the process to cores")


@pytest.fixture
def switch_interval():
    interval = sys.getswitchinterval()
    yield sys.setswitchinterval
    sys.setswitchinterval(interval)


READERS = {
    "position": lambda game: game.position(),
    "copy": lambda game: game.copy().position(),
    "determinize": lambda game: game.determinize(0).position(),
    "key": nl.Game.key,
    "players": lambda game: game.players,
    "legal_moves": nl.Game.legal_moves,
    "unseen": lambda game: game.unseen,
    "ranking": lambda game: game.ranking,
    "last_event": lambda game: game.last_event,
    "to_json": nl.Game.to_json,
    "str": str,
    "observe": lambda game: encoding.observe(game, 0).tobytes(),
    "batch": lambda game: nl.Batch.from_games([game]).game(0).position(),
}


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
def test_a_reader_sees_a_whole_position_while_another_thread_plays(backend, switch_interval, read):
    moves, game = played(nl.Game(seed=1), 14, nl.bots.Greedy()).history, nl.Game(seed=1)
    whole, done = [read(game)], threading.Event()
    for move in moves:
        game.play(move)
        whole.append(read(game))

    def play():
        while not done.is_set():
            for _ in moves:
                game.undo()
            for move in moves:
                game.play(move)

    switch_interval(1e-5)
    with ThreadPoolExecutor(1) as pool:
        player, seen = pool.submit(play), []
        try:
            while len(seen) < 150 or (seen.count(seen[0]) == len(seen) and not player.done()):
                seen.append(read(game))
        finally:
            done.set()
    player.result()
    assert [each for each in seen if each not in whole] == []


def play_text(game):
    game.play(str(game.legal_moves()[0]))


def play_with_a_deal(game):
    game.play(game.legal_moves()[0], deal=game.unseen[:11])


@pytest.mark.parametrize("play", [play_text, play_with_a_deal])
def test_each_call_of_several_threads_plays_or_raises(backend, switch_interval, play):
    game = nl.Game(seed=1)

    def work(_):
        balance = 0
        for call, change in [(play, 1), (nl.Game.undo, -1)] * 500:
            with contextlib.suppress(nl.IllegalMoveError, IndexError):
                call(game)
                balance += change
        return balance

    switch_interval(1e-6)
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(work, range(4))) == len(game.history)
    assert nl.Game.from_json(game.to_json()).position() == game.position()


@pytest.mark.parametrize("change", [play_text, lambda game: game.resign(0)])
def test_a_play_out_never_overwrites_what_happened_meanwhile(backend, change):
    game, expected = nl.Game(seed=1), nl.Game(seed=1)

    def bot(copy, rng):
        if not copy.history:
            change(game)
        return copy.legal_moves()[0]

    with pytest.raises(nl.IllegalMoveError, match="another thread changed the game during"):
        game.play_out(bot)
    change(expected)
    assert game.to_json() == expected.to_json()


def test_no_step_is_lost_when_threads_share_a_batch(backend, switch_interval):
    size, start = 2000 if backend == "rust" else 20, threading.Barrier(4)
    shared, alone = nl.Batch(size, seed=0), nl.Batch(size, seed=0)

    def step(batch, times):
        for _ in range(times):
            batch.step([0] * size)

    def work(_):
        start.wait()
        step(shared, 10)

    switch_interval(1e-5)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    step(alone, 40)
    assert len(shared.game(0).history) == 40
    assert (shared.key() == alone.key()).all()


def test_threads_can_put_two_batches_into_each_other(backend, switch_interval):
    size = 200 if backend == "rust" else 4
    batches = [nl.Batch(size, seed=0), nl.Batch(size, seed=0)]

    def work(number):
        own, other = batches[number % 2], batches[1 - number % 2]
        for _ in range(10):
            own.step([0] * size)
            own.observe(), own.key(), own.take([0]), own.game(0)
            own.put(range(size), other)
        return own.game(size - 1)

    switch_interval(1e-5)
    with ThreadPoolExecutor(4) as pool:
        for game in pool.map(work, range(4)):
            assert nl.Game.from_json(game.to_json()).position() == game.position()


@pytest.mark.rust
def test_a_heavy_call_of_a_batch_lets_other_threads_run():
    batch = nl.Batch(3000, workers=1, backend="rust")
    assert releases_the_gil(lambda: batch.bot_actions("greedy"), 20_000)


@pytest.mark.rust
@linux
def test_a_batch_respects_its_workers_and_the_current_cores():
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two cores")
    done = python(
        "import os, time, nova_luna as nl\n"
        "def uses_threads(batch, calls):\n"
        "    time.sleep(0.05)\n"
        "    others = lambda: time.process_time() - time.thread_time()\n"
        "    before, work = others(), (batch.bot_actions('greedy') for _ in range(calls))\n"
        "    return any(others() - before > 0.001 for _ in work)\n"
        "cores, batch = os.sched_getaffinity(0), nl.Batch(4000)\n"
        # No call waits for a worker thread, so on a busy machine many calls may run without one.
        "for allowed, calls in 2 * [({min(cores)}, 100), (cores, 50_000)]:\n"
        "    os.sched_setaffinity(0, allowed); print(uses_threads(batch, calls))\n"
        "print(uses_threads(nl.Batch(4000, workers=1).copy(), 100))",
        NOVA_LUNA_BACKEND="rust",
        OPENBLAS_NUM_THREADS="1",
    )
    assert done.stdout.split() == ["False", "True", "False", "True", "False"]
