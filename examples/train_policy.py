"""Train a policy with numpy alone, and match it against level 6.

A small network scores each legal action from its features. It plays against itself, and in each
position it learns to favor the actions that a short search values most.
"""

import argparse
import os
import time

# These matrices are so small that BLAS threads would only get in each other's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from numpy.typing import NDArray
from tqdm import trange

import nova_luna as nl

Floats = NDArray[np.float32]

INPUTS = len(nl.encoding.STATE_FEATURES) + len(nl.encoding.MOVE_FEATURES)
HIDDEN = 64
GAMES = 64  # Each update learns from one position in each game.
LEARNING_RATE = 0.02
SHARPNESS = 8  # How strongly the best actions stand out in what the network learns.


def inputs_of(features: nl.Features) -> Floats:
    """Return a row for each legal action, with its own features and its game's."""
    return np.hstack([features.moves, features.states[features.row]])


def table_of(batch: nl.Batch, features: nl.Features, scores: Floats) -> Floats:
    """Arrange the scores with a row for each game and a column for each action."""
    table = np.full((len(batch), batch.num_actions), -np.inf, np.float32)
    table[features.row, features.action] = scores
    return table


def softmax(scores: Floats, features: nl.Features) -> Floats:
    """Turn the scores of each game's actions into probabilities."""
    starts, row = features.starts[:-1], features.row
    odds = np.exp(scores - np.maximum.reduceat(scores, starts)[row])
    return np.asarray(odds / np.add.reduceat(odds, starts)[row])


class Policy:
    """A network with one hidden layer."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.first = rng.normal(0, INPUTS**-0.5, (INPUTS, HIDDEN)).astype(np.float32)
        self.second = np.zeros(HIDDEN, np.float32)

    def __call__(self, batch: nl.Batch, seeds: NDArray[np.uint64]) -> NDArray[np.intp]:
        features = batch.features()
        scores = np.maximum(inputs_of(features) @ self.first, 0) @ self.second
        return np.asarray(table_of(batch, features, scores).argmax(axis=1))


def train(updates: int, seed: int) -> Policy:
    """Minimize the cross-entropy with Adam, at a learning rate that falls to zero."""
    rng, teacher = np.random.default_rng(seed), nl.bots.Search(iterations=1)
    policy, batch = Policy(rng), nl.Batch(GAMES, seed=seed)
    layers = [policy.first, policy.second]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for update in trange(updates, leave=False, disable=None):
        features = batch.features()
        chances = batch.action_values(teacher)[features.row, features.action].clip(0.001, 0.999)
        target = softmax(SHARPNESS * np.log(chances / (1 - chances)), features)

        inputs = inputs_of(features)
        hidden = np.maximum(inputs @ policy.first, 0)
        scores = hidden @ policy.second
        errors = target - softmax(scores, features)
        gradients = [(inputs.T * errors) @ np.sign(hidden) * policy.second, errors @ hidden]
        rate = LEARNING_RATE * (1 - update / updates)
        for layer, mean, square, gradient in zip(layers, means, squares, gradients, strict=True):
            mean += (gradient - mean) / min(update + 1, 10)
            square += (gradient**2 - square) / min(update + 1, 100)
            layer += rate * mean / (np.sqrt(square) + 1e-8)

        noise = rng.gumbel(size=len(scores)).astype(np.float32)  # This samples from the softmax.
        batch.step(table_of(batch, features, scores + noise).argmax(axis=1))
        batch.reset(batch.is_over)
    return policy


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2000, help="updates to train for")
    parser.add_argument("--against", default="level-6", help="the bot to play afterward")
    parser.add_argument("--deals", type=int, default=500, help="deals to play, from both seats")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    bot = nl.bots.Batched(train(options.steps, options.seed))
    seconds = time.process_time()
    print(f"Trained on {GAMES * options.steps:,} positions in {seconds:.0f} s of CPU time.")
    print(nl.match([bot, options.against], options.deals, seed=options.seed + 1))
