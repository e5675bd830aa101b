"""Train RLlib's PPO with the action mask. It needs `pip install "ray[rllib]" torch`."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module import RLModuleSpec
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule


class Masked(gymnasium.ObservationWrapper[Any, Any, Any]):
    def __init__(self, config: dict[str, Any]) -> None:
        # The prefix makes each of Ray's worker processes import the environment.
        super().__init__(gymnasium.make("nova_luna.envs:NovaLuna-v0", **config))
        self.get_mask = self.env.get_wrapper_attr("action_masks")
        mask = Box(0, 1, self.get_mask().shape)
        self.observation_space = Dict(observations=self.env.observation_space, action_mask=mask)

    def observation(self, observation: Any) -> dict[str, Any]:
        return {"observations": observation, "action_mask": self.get_mask().astype(np.float32)}


config = (
    PPOConfig()
    .environment(Masked, env_config={"opponent": "random"})
    .env_runners(num_env_runners=1)
    .rl_module(rl_module_spec=RLModuleSpec(module_class=ActionMaskingTorchRLModule))
    .training(train_batch_size_per_learner=1000, num_epochs=3)
)
result = config.build_algo().train()
print("Moves per episode:", result["env_runners"]["episode_len_mean"])
