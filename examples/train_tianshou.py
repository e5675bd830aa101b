"""Train Tianshou's DQN with the action mask. It needs `pip install tianshou`."""

from typing import Any

import gymnasium
from gymnasium.spaces import Dict, MultiBinary
from gymnasium.wrappers import TransformObservation
from tianshou.algorithm.modelfree.dqn import DQN, DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net


def make_env() -> gymnasium.Env[Any, Any]:
    env = gymnasium.make("nova_luna.envs:NovaLuna-v0", opponent="random")
    get_mask = env.get_wrapper_attr("action_masks")
    space = Dict(obs=env.observation_space, mask=MultiBinary(get_mask().size))
    return TransformObservation(env, lambda obs: {"obs": obs, "mask": get_mask()}, space)


envs = DummyVectorEnv([make_env] * 4)
# Tianshou reports the spaces of the unwrapped env, so these do not include the mask.
observations, actions = envs.observation_space[0], envs.action_space[0]
model = Net(state_shape=observations.shape, action_shape=actions.n, hidden_sizes=[128])
policy = DiscreteQLearningPolicy(model=model, action_space=actions, eps_training=0.1)
dqn = DQN(policy=policy, optim=AdamOptimizerFactory(lr=1e-3), target_update_freq=100)
collector = Collector(dqn, envs, VectorReplayBuffer(10_000, len(envs)), exploration_noise=True)
dqn.run_training(
    OffPolicyTrainerParams(
        training_collector=collector,
        max_epochs=1,
        epoch_num_steps=2000,
        collection_step_num_env_steps=200,
        update_step_num_gradient_steps_per_sample=0.1,
    )
)
print("Moves per episode:", collector.collect_step / collector.collect_episode)
