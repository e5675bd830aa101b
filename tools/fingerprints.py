"""Print digests of what must be the same on every platform: deals, keys, codes and results.

With `--search`, it prints digests of the networks' moves and values, which need the Rust core.
"""

import hashlib
import json
import random
import sys
from collections.abc import Iterator

import nova_luna as nl

SEEDS = [*range(10), 2**32, 2**63, 2**64 - 1]


def samples(players: int) -> Iterator[tuple[str, object]]:
    games = [nl.Game(players, seed=seed) for seed in SEEDS]
    yield "deals", [game.to_json() for game in games]

    for number, game in enumerate(games):
        game.play_out("greedy" if number % 2 else "random", seed=number)
    positions = [position for game in games for position in game.positions()]
    yield "games", [game.to_json() for game in games]
    yield "keys", [position.key() for position in positions]
    yield "codes", [position.to_code() for position in positions]
    yield "pictures", [game.to_svg() for game in games]

    for bot in "random", "greedy":
        results = nl.simulate(50, num_players=players, bots=bot, seed=1, record=True)
        assert results.moves is not None
        tables = results.columns(), results.moves
        yield f"{bot} results", [{k: v.tolist() for k, v in table.items()} for table in tables]

    batch = nl.Batch(8, num_players=players, seed=1)
    for _ in range(20):
        batch.step(batch.bot_actions("greedy"))
    yield "batches", [array.tolist() for array in (batch.key(), batch.observe())]
    yield "features", [array.tolist() for array in (batch.action_gains(), *batch.features())]


def search_samples(players: int) -> Iterator[tuple[str, object]]:
    # With 99 discs, displays get more free cells than one SIMD vector holds.
    games = [nl.Game(players, seed=seed, discs=99 if players > 1 else None) for seed in SEEDS]
    for number, game in enumerate(games):
        game.play_out("level-8" if number % 2 else "level-4", seed=number)
    yield "levels", [game.to_json() for game in games]

    search, positions = nl.bots.Search(iterations=100), games[0].positions()[:-1:4]
    analyses = [search.analyze(position, random.Random(0)) for position in positions]
    yield "values", [[(str(move), value) for move, value in each] for each in analyses]


if __name__ == "__main__":
    for players in 1, 2, 3, 4:
        for name, sample in (search_samples if "--search" in sys.argv else samples)(players):
            digest = hashlib.sha256(json.dumps(sample).encode()).hexdigest()[:16]
            print(f"{digest}  {name}, {players} playing")
