"""The same seeds give the same games as in the first release. These digests never change."""

import hashlib
import json

import nova_luna as nl
from helpers import arrays, made_up_deck


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def dice(game, rng):
    return game.legal_moves()[rng.getrandbits(16) % len(game.legal_moves())]


def runs():
    return [
        arrays(nl.simulate(6, num_players=players, bots=bot, seed=players, owners=True, deck=deck))
        for players in (1, 2, 3, 4)
        for bot in ("random", "greedy", dice)
        for deck in (nl.STANDARD_DECK, made_up_deck(40))
    ]


def batches():
    batch, seen = nl.Batch(3, num_players=3, seed=1, discs=4), []
    for _ in range(90):
        batch.step(batch.bot_actions("greedy"))
        batch.reset(batch.is_over)
        seen.append([batch.observe().tolist(), batch.action_mask().tolist()])
    return seen


def test_runs(backend):
    assert digest(runs()) == "1d914981a7eb66bf"


def test_batches(backend):
    assert digest(batches()) == "f62b8aee0cbb68b1"
