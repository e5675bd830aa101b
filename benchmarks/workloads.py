"""The workloads that the benchmarks time. Each function returns a `Trial` to run repeatedly."""

import ctypes
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

import nova_luna as nl

#: Does the work once, and returns the seconds that one unit of it took.
Trial = Callable[[], float]

BATCH, BATCH_STEPS = 1024, 150

#: `elsewhere` can switch this to CPU time, which a busy machine disturbs less.
clock = time.perf_counter


def timed(work: Callable[[], int]) -> Trial:
    """A trial of work that returns how many units it did."""

    def trial() -> float:
        random.seed(0)
        started = clock()
        units = work()
        return (clock() - started) / units

    return trial


def simulate(
    games: int, bot: str, workers: int | None, record: bool = False, runs: int = 1
) -> Trial:
    def moves(first: int) -> int:
        results = nl.simulate(games, bots=bot, seed=0, first=first, workers=workers, record=record)
        return len(results.moves["game"]) if results.moves else int(results.num_moves.sum())

    return timed(lambda: sum(moves(run * games) for run in range(runs)))


def searched(method: str, iterations: int = 30, num_players: int = 2) -> Trial:
    """`rate` or `analyze` in each position of one game."""
    game, ask = nl.Game(num_players, seed=0), getattr(nl.bots.Search(iterations=iterations), method)
    game.play_out("level-8", seed=0)
    positions = game.positions()[:-1] * max(1, 100 // iterations)
    return timed(lambda: len([ask(position, random.Random(0)) for position in positions]))


def review() -> Trial:
    """A review of one game, per move."""
    game, search = nl.Game(seed=0), nl.bots.Search(iterations=1000)
    game.play_out("level-7", seed=0)

    def work() -> int:
        nl.review(game, search=search, seed=0)
        return len(game.history)

    return timed(work)


def game_loop(games: int, backend: str) -> Trial:
    def work() -> int:
        steps = 0
        for _ in range(games):
            game = nl.Game(backend=backend)
            while not game.is_over:
                game.play(random.choice(game.legal_moves()))
                steps += 1
        return steps

    return timed(work)


def openspiel_loop() -> Trial:
    import pyspiel

    connect_four = pyspiel.load_game("connect_four")

    def work() -> int:
        steps = 0
        for _ in range(10_000):
            state = connect_four.new_initial_state()
            while not state.is_terminal():
                state.apply_action(random.choice(state.legal_actions()))
                steps += 1
        return steps

    return timed(work)


def chess_loop() -> Trial:
    import chess

    def work() -> int:
        steps = 0
        for _ in range(20):
            board = chess.Board()
            while not board.is_game_over():
                board.push(random.choice(list(board.legal_moves)))
                steps += 1
        return steps

    return timed(work)


def _calls(statement: str, **names: object) -> Trial:
    timer = timeit.Timer(statement, timer=clock, globals=names)
    return lambda: timer.timeit(100_000) / 100_000


def _game_after(moves: int) -> nl.Game:
    game, rng = nl.Game(seed=0), random.Random(0)
    for _ in range(moves):
        game.play(rng.choice(game.legal_moves()))
    return game


def on_game(statement: str, moves: int = 34) -> Trial:
    return _calls(statement, game=_game_after(moves))


def play_and_undo() -> Trial:
    """Every legal move in turn, since their costs differ."""
    game = _game_after(58)
    moves = game.legal_moves() * 1000

    def work() -> int:
        for move in moves:
            game.play(move)
            game.undo()
        return len(moves)

    return timed(work)


def rollouts() -> Trial:
    game, seeds = _game_after(30), range(20_000)

    def rollout(seed: int) -> tuple[nl.Game, int | None]:
        sample = game.determinize(seed)
        sample.play_out(seed=seed)
        return sample, sample.winner

    moves = sum(len(rollout(seed)[0].history) - 30 for seed in seeds)

    def work() -> int:
        for seed in seeds:
            rollout(seed)
        return moves

    return timed(work)


def greedy_batch(size: int, moves: int) -> nl.Batch:
    games = nl.Batch(size, seed=0, workers=1)
    for _ in range(moves):
        games.step(games.bot_actions("greedy"))
    return games


def node_pool(is_new: bool, trees: int = 256, nodes: int = 64) -> Trial:
    """Grows search trees in a batch with `take`, `step` and `put`, per node.

    If the pool `is_new`, the time includes creating it in fresh memory, and freeing it.
    """
    roots, own, rng = greedy_batch(trees, 20), np.arange(trees), np.random.default_rng(0)
    parents = [rng.integers(node, size=trees) * trees + own for node in range(1, nodes)]
    actions, every_root = np.zeros(trees, np.int64), np.tile(own, nodes)

    def fill(pool: nl.Batch) -> int:
        for node, rows in enumerate(parents, 1):
            leaves = pool.take(rows)
            leaves.step(actions)
            pool.put(node * trees + own, leaves)
        return trees * len(parents)

    def fill_new() -> int:
        count = fill(roots.take(every_root))
        # Whether glibc returns freed memory to the system is otherwise down to luck.
        ctypes.CDLL(None).malloc_trim(0)
        return count

    return timed(fill_new if is_new else partial(fill, roots.take(every_root)))


def on_batch(method: str) -> Trial:
    """A call on rows at all stages of greedy games."""
    games = nl.Batch(BATCH, seed=0, workers=1)
    for move in range(32):
        games.step(games.bot_actions("greedy"), where=np.arange(BATCH) % 32 > move)

    def work() -> int:
        for _ in range(20):
            getattr(games, method)()
        return 20 * BATCH

    return timed(work)


def network(in_match: bool) -> Trial:
    """Games of a small network against `Greedy`, in `match` or in a hand-written loop."""
    rng = np.random.default_rng(0)
    first = rng.normal(size=(len(nl.encoding.MOVE_FEATURES), 32)).astype(np.float32)
    second = rng.normal(size=32).astype(np.float32)

    def choose(games: nl.Batch, seeds: object = None) -> Any:
        _, moves, row, action = games.features()
        scores = np.full((len(games), games.num_actions), -np.inf, np.float32)
        scores[row, action] = np.maximum(moves @ first, 0) @ second
        return scores.argmax(axis=1)

    def own_loop() -> int:
        for seat in 0, 1:
            games = nl.Batch(BATCH, seed=0)
            while not (is_over := games.is_over).all():
                actions = games.bot_actions("greedy")
                if (own := (games.current_player == seat) & ~is_over).any():
                    actions[own] = choose(games.take(own))
                games.step(actions)
        return 2 * BATCH

    def match() -> int:
        return 2 * nl.match([nl.bots.Batched(choose), "greedy"], BATCH, seed=0).deals

    return timed(match if in_match else own_loop)


def openspiel_clone() -> Trial:
    import pyspiel

    state = pyspiel.load_game("connect_four").new_initial_state()
    for action in 0, 1, 2, 3, 4, 5, 6, 0, 1, 2:
        state.apply_action(action)
    return _calls("state.clone()", state=state)


def _replay(record: Callable[[], Callable[[Any], Any]]) -> Trial:
    """Times steps whose random actions were recorded before, so that choosing them is not timed.

    `record` starts the same games each time. It returns a function that plays the actions given,
    or random ones for None, and returns those that it played.
    """
    step = record()
    recorded = [step(None) for _ in range(BATCH_STEPS)]

    def trial() -> float:
        step = record()
        started = clock()
        for actions in recorded:
            step(actions)
        return (clock() - started) / (BATCH * BATCH_STEPS)

    return trial


def batch() -> Trial:
    def start() -> Callable[[Any], Any]:
        games = nl.Batch(BATCH, seed=0)

        def step(actions: Any) -> Any:
            games.action_mask()
            games.observe()
            actions = games.bot_actions("random") if actions is None else actions
            games.step(actions)
            games.reset(games.is_over)
            return actions

        return step

    return _replay(start)


def pgx_batch(name: str) -> Trial:
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make(name)
    init, advance = jax.jit(jax.vmap(env.init)), jax.jit(jax.vmap(auto_reset(env.step, env.init)))
    keys, rng = jax.random.split(jax.random.PRNGKey(0), BATCH), np.random.default_rng(0)

    def start() -> Callable[[Any], Any]:
        state = jax.block_until_ready(init(keys))

        def step(actions: Any) -> Any:
            nonlocal state
            if actions is None:
                actions = jax.numpy.asarray(_random_actions(state.legal_action_mask, rng))
            state = jax.block_until_ready(advance(state, actions, keys))
            return actions

        return step

    return _replay(start)


def _random_actions(masks: Any, rng: np.random.Generator) -> Any:
    return (rng.random(np.shape(masks)) * np.asarray(masks)).argmax(axis=1)


def pettingzoo_loop(name: str) -> Trial:
    if name == "connect_four":
        from pettingzoo.classic.connect_four_v3 import env as make_env
    else:
        from nova_luna.envs import pettingzoo_env as make_env

    env = make_env()

    def work() -> int:
        steps = 0
        while steps < 10_000:
            env.reset(seed=steps)
            for _ in env.agent_iter():
                observation, _, is_over, _, _ = env.last()
                env.step(
                    None if is_over else random.choice(observation["action_mask"].nonzero()[0])
                )
                steps += not is_over
        return steps

    return timed(work)


def vector_env(mode: str, steps: int) -> Trial:
    """Times `step` alone, with random actions against the greedy opponent."""
    import gymnasium

    import nova_luna.envs  # noqa: F401

    env: Any = gymnasium.make_vec("NovaLuna-v0", BATCH, vectorization_mode=mode)
    rng = np.random.default_rng(0)

    def trial() -> float:
        env.reset(seed=0)
        seconds = 0.0
        for _ in range(steps):
            masks = env.call("action_masks") if mode == "sync" else env.action_masks()
            actions = _random_actions(masks, rng)
            started = clock()
            env.step(actions)
            seconds += clock() - started
        return seconds / (BATCH * steps)

    return trial


def elsewhere(
    work: str, python: str | Path = sys.executable, one_core: bool = False, cpu_time: bool = False
) -> Trial:
    """Run a workload of this module, such as `batch()`, in a process that ends with this one."""
    lines = [
        "import os, sys, time",
        "os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})" if one_core else "",
        "import workloads",
        "workloads.clock = time.process_time" if cpu_time else "",
        f"trial = workloads.{work}",
    ]
    code = "\n".join([*lines, "for _ in sys.stdin: print(trial())"])
    pipe, here = subprocess.PIPE, Path(__file__).parent
    process = subprocess.Popen([python, "-uc", code], cwd=here, stdin=pipe, stdout=pipe, text=True)

    def trial() -> float:
        assert process.stdin
        assert process.stdout
        print(file=process.stdin, flush=True)
        return float(process.stdout.readline())

    return trial


def side_by_side(ours: Trial, theirs: Trial, rounds: int) -> tuple[float, float, float]:
    """The two median times, and the median of their ratios.

    The two alternate, so that a noisy machine slows both alike. The first round warms up.
    """
    pairs = [(ours(), theirs()) for _ in range(rounds + 1)][1:]
    our_time, their_time = (median(times) for times in zip(*pairs, strict=True))
    return our_time, their_time, median(own / other for own, other in pairs)


def in_new_process(code: str, python: str | Path = sys.executable) -> list[float]:
    """The numbers on the last line that some code prints."""
    printed = subprocess.check_output([python, "-c", code], cwd=Path(__file__).parent, text=True)
    return [float(word) for word in printed.splitlines()[-1].split()]


def import_seconds() -> float:
    code = "import time; t = time.perf_counter(); import nova_luna; print(time.perf_counter() - t)"
    return in_new_process(code)[0]


def footprint(statement: str, python: str | Path = sys.executable) -> tuple[float, float]:
    """How far a statement raises a new process's peak memory, and the `count` that it sets."""
    kilobytes, count = in_new_process(
        "import re, nova_luna as nl, nova_luna._cli as cli, workloads\n"
        "peak = lambda: int(re.findall(r'VmHWM:\\s+(\\d+)', open('/proc/self/status').read())[0])\n"
        f"nl.simulate(1000); before, count = peak(), 1\n{statement}\n"
        "print(peak() - before, count)",
        python,
    )
    return 1024 * kilobytes, count


def row_bytes(python: str | Path = sys.executable) -> float:
    """The memory of a two-player row of a batch at move 20."""
    size, count = footprint("count = len(workloads.greedy_batch(50_000, 20))", python)
    return size / count


def instructions(games: dict[str, int]) -> list[float]:
    """For each bot, the instructions per move in that many games, as counted by callgrind.

    Unlike a time, the count barely depends on the machine or its load. It shows at once when a
    loop is no longer vectorized.
    """
    code = (
        "import os, nova_luna as nl\n"
        f"for bot, games in {games}.items():\n"
        "    nl.simulate(1, bots=bot, workers=1).num_moves\n"
        "    os.getppid()\n"
        "    moves = nl.simulate(games, bots=bot, seed=0, workers=1).num_moves.sum()\n"
        "    os.getppid()\n"
        "    print(moves)"
    )
    with tempfile.TemporaryDirectory() as folder:
        # Callgrind starts a new file at each call of getppid, so every second file is one run.
        options = ["-q", "--tool=callgrind", "--dump-before=getppid"]
        line = ["valgrind", *options, f"--callgrind-out-file={folder}/out", sys.executable]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        moves = subprocess.check_output([*line, "-c", code], env=environment, text=True).split()
        dumps = [Path(folder, f"out.{2 * run + 2}").read_text() for run in range(len(games))]
    totals = [int(re.findall(r"^totals: (\d+)", dump, re.MULTILINE)[0]) for dump in dumps]
    return [total / int(count) for total, count in zip(totals, moves, strict=True)]
