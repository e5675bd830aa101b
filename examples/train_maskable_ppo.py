"""Train sb3-contrib's MaskablePPO on NovaLuna-v0, and match it against the greedy bot.

It needs `pip install sb3-contrib`.
"""

import argparse
import random
import time
from typing import Any

import gymnasium
import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.env_util import make_vec_env
from torch import nn

import nova_luna as nl
import nova_luna.envs

Floats = NDArray[np.float32]

ACTIONS, FEATURES, HIDDEN = 410, len(nl.encoding.MOVE_FEATURES), 32
TIME_PRICE = 0.25  # What a unit of time is worth, in discs.


def action_table(game: nl.Game) -> Floats:
    """Return a row of features for each action, or zeros if the action is illegal."""
    features, table = nl.encoding.features(game), np.zeros((ACTIONS, FEATURES), np.float32)
    table[features.action] = features.moves
    return table


class ByAction(gymnasium.Wrapper[Floats, Any, Any, Any]):
    """Observes each action on its own, and rewards discs placed minus time spent."""

    def __init__(self, env: Any) -> None:
        super().__init__(env)
        self.inner = env.unwrapped
        self.observation_space = gymnasium.spaces.Box(0, 4, (ACTIONS, FEATURES), np.float32)

    def reset(self, **arguments: Any) -> tuple[Floats, dict[str, Any]]:
        _, info = self.env.reset(**arguments)
        return action_table(self.inner.game), info

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        before = self.inner.game.players[self.inner.seat]
        _, _, terminated, truncated, info = self.env.step(action)
        after = self.inner.game.players[self.inner.seat]
        reward = before.discs_left - after.discs_left - TIME_PRICE * (after.time - before.time)
        return action_table(self.inner.game), reward, terminated, truncated, info


class Scorer(nn.Module):  # type: ignore[misc]
    """One small network scores each legal action. The critic sees the mean of their features."""

    latent_dim_pi, latent_dim_vf = 1, HIDDEN

    def __init__(self) -> None:
        super().__init__()
        self.actor = nn.Sequential(nn.Linear(FEATURES, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, 1))
        self.critic = nn.Sequential(nn.Linear(FEATURES, HIDDEN), nn.ReLU())

    def forward(self, tables: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        return self.forward_actor(tables), self.forward_critic(tables)

    def forward_actor(self, tables: torch.Tensor) -> torch.Tensor:
        is_legal = tables.any(dim=2)
        return torch.zeros(is_legal.shape).masked_scatter(is_legal, self.actor(tables[is_legal]))

    def forward_critic(self, tables: torch.Tensor) -> torch.Tensor:
        return self.critic(tables.sum(dim=1) / tables.any(dim=2).sum(dim=1, keepdim=True).clamp(1))


class Policy(MaskableActorCriticPolicy):  # type: ignore[misc]
    """Passes the table of features to a `Scorer`, and takes its scores as the logits."""

    def make_features_extractor(self) -> nn.Module:
        extractor = nn.Identity()
        extractor.features_dim = FEATURES
        return extractor

    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = Scorer()

    def _build(self, lr_schedule: Any) -> None:
        super()._build(lr_schedule)
        self.action_net = nn.Identity()


def train(steps: int, seed: int) -> MaskablePPO:
    envs = make_vec_env("NovaLuna-v0", n_envs=32, seed=seed, wrapper_class=ByAction)
    model = MaskablePPO(
        Policy,
        envs,
        learning_rate=lambda left: 0.01 * left,
        n_steps=64,
        batch_size=256,
        n_epochs=2,
        gamma=0.85,
        gae_lambda=0.8,
        seed=seed,
    )
    return model.learn(steps)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=100_000, help="moves to train on")
    parser.add_argument("--deals", type=int, default=500, help="deals to play, from both seats")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)
    model = train(options.steps, options.seed)
    print(f"Trained on {model.num_timesteps:,} moves in {time.process_time():.0f} s of CPU time.")

    def ppo(game: nl.Game, rng: random.Random) -> nl.Move:
        mask = nl.encoding.action_mask(game)
        action, _ = model.predict(action_table(game), action_masks=mask, deterministic=True)
        return nl.encoding.decode(game, int(action))

    print(nl.match([ppo, "greedy"], options.deals, seed=options.seed + 1))
