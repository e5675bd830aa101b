"""Train a small numpy policy on `Batch`, and match it against the random bot.

The network scores one action at a time, from that action's tile and what its cell touches. It
learns how many discs an action places for each unit of time that it costs.
"""

import argparse
import os
import random
import time

# These matrices are so small that BLAS threads would only get in each other's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from numpy.typing import NDArray

import nova_luna as nl

Floats = NDArray[np.float32]
INPUTS, HIDDEN = 17 + 8, 96


def inputs(observations: NDArray[np.int8], actions: NDArray[np.int64]) -> Floats:
    """For each observation and the action that goes with it: its tile, and its cell."""
    parts, rows = nl.encoding.split(observations), np.arange(len(actions))
    offered, cell = np.divmod(actions, parts["cells"].shape[1])
    touched = np.minimum(parts["cells"][rows, cell, 2:], 4)
    features = np.hstack([parts["offer"][rows, np.minimum(offered, 2)], touched])
    features[offered == 3] = 0  # Refilling has no tile.
    return np.asarray(features / 2, np.float32)


class Policy:
    """One hidden layer, trained with RMSprop. It is a bot, since it can be called as one."""

    def __init__(self, rng: np.random.Generator) -> None:
        first = rng.normal(0, INPUTS**-0.5, (INPUTS, HIDDEN)).astype(np.float32)
        self.weights = [first, np.zeros(HIDDEN, np.float32), np.zeros(HIDDEN, np.float32)]
        self.squares = [np.full_like(weight, 1e-3) for weight in self.weights]

    def forward(self, x: Floats) -> tuple[Floats, Floats]:
        hidden = np.maximum(x @ self.weights[0] + self.weights[1], 0)
        return hidden, hidden @ self.weights[2]

    def learn(self, x: Floats, target: Floats) -> None:
        hidden, value = self.forward(x)
        error = (value - target) / len(x)
        back = np.outer(error, self.weights[2]) * (hidden > 0)
        gradients = [x.T @ back, back.sum(axis=0), error @ hidden]
        for weight, square, gradient in zip(self.weights, self.squares, gradients, strict=True):
            square += 0.01 * (gradient**2 - square)
            weight -= 0.002 * gradient / np.sqrt(square + 1e-12)

    def __call__(self, game: nl.Game, rng: random.Random) -> nl.Move:
        actions = nl.encoding.action_mask(game).nonzero()[0]
        seen = nl.encoding.observe(game, game.current_player)
        _, values = self.forward(inputs(np.broadcast_to(seen, (len(actions), len(seen))), actions))
        return nl.encoding.decode(game, int(actions[values.argmax()]))


def train(steps: int) -> Policy:
    policy, batch = Policy(np.random.default_rng(0)), nl.Batch(1024, seed=0)
    rows = np.arange(len(batch))
    for step in range(steps):
        # Random moves show it what fails, and greedy ones what works.
        actions = batch.bot_actions("random" if step % 3 else "greedy")
        x, mover, before = inputs(batch.observe(), actions), batch.current_player, batch.discs_left
        batch.step(actions)
        placed, cost = (before - batch.discs_left)[rows, mover], np.maximum(2 * x[:, 4], 1)
        policy.learn(x, (placed / cost).astype(np.float32))
        batch.reset(batch.is_over)
    return policy


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("--deals", type=int, default=200)
    options = parser.parse_args()
    started = time.perf_counter()
    trained = train(options.steps)
    print(f"Trained on {1024 * options.steps:,} moves in {time.perf_counter() - started:.0f} s.")
    print(nl.match([trained, "random"], options.deals, seed=1))
