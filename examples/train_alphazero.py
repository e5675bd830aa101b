"""Learn the two-player game from scratch by self-play, with numpy alone, and then play level 8.

Two small networks guide a tree search. The policy network learns to predict which moves the search
prefers, and the value network learns to predict who wins. Better networks make a better search,
which in turn gives better examples to learn from.

The weights are saved in the current folder. To play against them:

    nova-luna play human examples.train_alphazero:AlphaZero
"""

import argparse
import itertools
import os
import time
from collections import deque
from typing import NamedTuple

# These matrices are so small that BLAS threads would only get in each other's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

import nova_luna as nl

Floats = NDArray[np.float32]

WEIGHTS = "alphazero.npz"
STATE_INPUTS = len(nl.encoding.state_features(2, version=2))
MOVE_INPUTS = len(nl.encoding.MOVE_FEATURES)

GAMES = 256  # The games that self-play runs side by side.
SIMULATIONS = 8  # For each move of self-play. Many quick games teach more than a few good ones.
HORIZON = 16  # How many later moves go into the value target of a position.
MEMORY = 300_000  # The most positions that the value network learns from.
UPDATES = 8  # The number of updates to the value network after each move.
LEARNING_RATE = 0.003
WEIGHT_DECAY = 0.01


class Network:
    """Fully connected layers with ReLUs between them and a single output, trained with Adam."""

    def __init__(self, sizes: list[int], rng: np.random.Generator) -> None:
        self.weights = [
            rng.normal(0, inputs**-0.5, (outputs, inputs)).astype(np.float32)
            for inputs, outputs in itertools.pairwise(sizes)
        ]
        self.weights[-1] *= 0.1
        self.biases = [np.zeros((outputs, 1), np.float32) for outputs in sizes[1:]]
        self.parameters = self.weights + self.biases
        self.means = [np.zeros_like(parameter) for parameter in self.parameters]
        self.squares = [np.zeros_like(parameter) for parameter in self.parameters]
        self.updates = 0

    def forward(self, inputs: Floats) -> list[Floats]:
        """Return the activations of every layer, with a column for each row of `inputs`."""
        layers = [inputs.T]
        for weight, bias in zip(self.weights, self.biases, strict=True):
            layers.append(weight @ layers[-1])
            layers[-1] += bias
            if weight is not self.weights[-1]:
                np.maximum(layers[-1], 0, out=layers[-1])
        return layers

    def update(self, layers: list[Floats], errors: Floats, rate: float) -> None:
        """Take one step, given a forward pass and the gradient of the loss for its outputs."""
        weight_gradients: list[Floats] = []
        bias_gradients: list[Floats] = []
        for depth in reversed(range(len(self.weights))):
            weight_gradients.insert(0, errors @ layers[depth].T)
            bias_gradients.insert(0, errors.sum(axis=1, keepdims=True))
            if depth:
                errors = np.dot(self.weights[depth].T, errors) * (layers[depth] > 0)
        self.updates += 1
        for parameter, gradient, mean, square in zip(
            self.parameters,
            weight_gradients + bias_gradients,
            self.means,
            self.squares,
            strict=True,
        ):
            gradient += 1e-12  # Keeps the averages away from denormal numbers, which are slow.
            mean += (gradient - mean) / min(self.updates, 10)
            square += (gradient**2 - square) / min(self.updates, 200)
            parameter -= rate * (mean / (np.sqrt(square) + 1e-8) + WEIGHT_DECAY * parameter)


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


class Evaluator:
    """The two networks, in the form that `nl.bots.MCTS` calls."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.policy = Network([MOVE_INPUTS, 16, 1], rng)
        self.value = Network([STATE_INPUTS, 96, 32, 1], rng)
        # The value network learns faster from inputs that are centered and of similar size.
        self.center = np.zeros(STATE_INPUTS, np.float32)
        self.scale = np.ones(STATE_INPUTS, np.float32)
        self.arrays = [self.center, self.scale, *self.policy.parameters, *self.value.parameters]

    def __call__(self, features: nl.Features) -> tuple[Floats, Floats]:
        [logits] = self.policy.forward(features.moves)[-1]
        [chance] = sigmoid(self.value.forward((features.states - self.center) * self.scale)[-1])
        return logits, np.column_stack([chance, 1 - chance])

    def learn_policy(self, features: nl.Features, targets: Floats, rate: float) -> None:
        """Reduce the cross-entropy between each game's softmax and the search's policy."""
        layers, starts, row = self.policy.forward(features.moves), features.starts, features.row
        [logits] = layers[-1]
        odds = np.exp(logits - np.maximum.reduceat(logits, starts[:-1])[row])
        errors = odds / np.add.reduceat(odds, starts[:-1])[row] - targets
        self.policy.update(layers, errors[None], rate)

    def learn_value(self, states: Floats, targets: Floats, rate: float) -> None:
        """Reduce the cross-entropy between the mover's predicted chance to win and its target."""
        layers = self.value.forward((states - self.center) * self.scale)
        self.value.update(layers, sigmoid(layers[-1]) - targets, rate)

    def save(self, path: str) -> None:
        np.savez(path, *self.arrays)

    def load(self, path: str) -> "Evaluator":
        with np.load(path) as saved:
            for array, stored in zip(self.arrays, saved.values(), strict=True):
                array[:] = stored
        return self


class AlphaZero(nl.bots.MCTS):
    """The trained bot, with its saved weights."""

    def __init__(self, path: str = WEIGHTS, simulations: int = 64) -> None:
        if not os.path.exists(path):
            raise FileNotFoundError(f"{path} does not exist; run train_alphazero.py to create it")
        super().__init__(Evaluator(np.random.default_rng()).load(path), simulations=simulations)


class Turn(NamedTuple):
    """One move in every game."""

    states: Floats
    mover: NDArray[np.int64]
    chance: Floats  # Player 0's chance to win, according to the search.
    winner: NDArray[np.int64]  # After the move, or -1.


def value_targets(turns: deque[Turn], decay: float) -> Floats:
    """Estimate the mover's chance to win in the oldest turn, from what happened next.

    This is TD(λ): an average of the later searches and the result, with less weight on those that
    are further away. It is much less noisy than the result alone.
    """
    chance = turns[-1].chance
    for turn in reversed(turns):
        later = np.where(turn.winner < 0, chance, turn.winner == 0)
        chance = (1 - decay) * turn.chance + decay * later
    return np.where(turns[0].mover == 0, chance, 1 - chance)


class Trainer:
    """Plays games against itself, and learns from them."""

    def __init__(self, seed: int) -> None:
        self.rng, self.batch = np.random.default_rng(seed), nl.Batch(GAMES, seed=seed, workers=1)
        # Start the games at different stages, so that every update sees all of them.
        for move in range(44):
            self.batch.step(self.batch.bot_actions("random"), where=np.arange(GAMES) % 44 > move)
        self.batch.reset(self.batch.is_over)
        self.evaluator, states = Evaluator(self.rng), self.batch.features(version=2).states
        self.evaluator.center[:] = states.mean(axis=0)
        self.evaluator.scale[:] = 0.5 / (states.std(axis=0) + 0.25)
        self.search = nl.bots.MCTS(self.evaluator, simulations=SIMULATIONS)
        self.turns: deque[Turn] = deque(maxlen=HORIZON)
        self.states = np.zeros((MEMORY, STATE_INPUTS), np.float32)
        self.targets = np.zeros(MEMORY, np.float32)
        self.positions = self.games = 0

    def step(self, progress: float) -> None:
        """Make a move in every game, and update the networks. `progress` goes from 0 to 1."""
        batch, rate = self.batch, LEARNING_RATE * (1 - progress)
        features, mover = batch.features(version=2), batch.current_player
        result = self.search.run(batch, self.rng.integers(2**63, size=GAMES), explore=True)
        self.evaluator.learn_policy(features, result.policy, 3 * rate)
        batch.step(result.action)
        # The first column of the values is the mover's, so column `mover` is player 0's.
        chance = result.value[np.arange(GAMES), mover]
        self.turns.append(Turn(features.states, mover, chance, batch.winner))
        self.games += int(batch.is_over.sum())
        batch.reset(batch.is_over)
        if len(self.turns) == HORIZON:
            # At first only the results mean anything. Later, the searches can be trusted more.
            decay = max(0.6, 0.95 - 1.5 * progress)
            self.remember(self.turns[0].states, value_targets(self.turns, decay))
            for _ in range(UPDATES):
                self.evaluator.learn_value(*self.sample(), rate)

    def remember(self, states: Floats, targets: Floats) -> None:
        slots = (self.positions + np.arange(GAMES)) % MEMORY
        self.states[slots], self.targets[slots] = states, targets
        self.positions += GAMES

    def sample(self) -> tuple[Floats, Floats]:
        """Draw from the newest third of the positions, since older ones come from weaker play."""
        ages = self.rng.integers(np.clip(self.positions // 3, GAMES, MEMORY), size=GAMES)
        slots = (self.positions - 1 - ages) % MEMORY
        return self.states[slots], self.targets[slots]


def train(seconds: float, seed: int) -> Evaluator:
    """Train for this much CPU time."""
    started, trainer = time.process_time(), Trainer(seed)
    bar_format = "{l_bar}{bar}| {remaining} left{postfix}"
    with tqdm(desc="Self-play", total=1, bar_format=bar_format, leave=False, disable=None) as bar:
        while (used := time.process_time() - started) < seconds:
            trainer.step(used / seconds)
            bar.set_postfix_str(f"{trainer.games:,} games", refresh=False)
            bar.update(used / seconds - bar.n)
    print(f"Learned from {trainer.games:,} games in {used:.0f} s of CPU time.")
    return trainer.evaluator


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--minutes", type=float, default=5, help="CPU time to train for")
    parser.add_argument("--against", default="level-8", help="the bot to play afterward")
    parser.add_argument("--deals", type=int, default=500, help="deals to play, from both seats")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    opponent = nl.bots.get(options.against)
    train(60 * options.minutes, options.seed).save(WEIGHTS)
    print(f"Saved the weights in {WEIGHTS}.")
    print(nl.match([AlphaZero(), opponent], options.deals, seed=options.seed + 1))
