"""The PettingZoo environment."""

import copy
import pickle

import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils import AssertOutOfBoundsWrapper, TerminateIllegalWrapper

import nova_luna as nl
import nova_luna.envs
from env_helpers import each_table, payoffs
from nova_luna import encoding
from nova_luna.envs import pettingzoo_env


@each_table
@pytest.mark.filterwarnings("ignore:Observation:UserWarning")  # It warns about dict observations.
def test_pettingzoos_suites(backend, players):
    api_test(pettingzoo_env(players), num_cycles=200)
    seed_test(lambda: pettingzoo_env(players), num_cycles=100)


def test_pettingzoo_pickles_in_mid_game():
    env = pettingzoo_env(3, discs=9)
    env.reset(seed=1)
    for _ in range(20):
        env.step(env.last()[0]["action_mask"].argmax())
    twin = pickle.loads(pickle.dumps(env))
    assert data_equivalence(twin.last(), env.last())
    assert twin.game.to_json() == env.game.to_json()
    for each in env, twin:
        each.reset()
    assert twin.game.to_json() == env.game.to_json()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_copies_of_a_pettingzoo_env_keep_the_seeds_of_its_spaces(clone):
    def spaces(env):
        return [env.action_space("player_1"), env.observation_space("player_0"), env.state_space]

    env = pettingzoo_env()
    assert not data_equivalence(clone(env).state_space.sample(), clone(env).state_space.sample())
    for seed, space in enumerate(spaces(env)):
        space.seed(seed)
        space.sample()
    for ours, theirs in zip(spaces(env), spaces(clone(env)), strict=True):
        assert all(data_equivalence(ours.sample(), theirs.sample()) for _ in range(5))


def test_pettingzoos_state_is_the_same_whoever_moves():
    env = pettingzoo_env(3)
    env.reset(seed=1)
    for _ in range(5):
        env.step(env.last()[0]["action_mask"].argmax())
        assert env.state() in env.state_space
        assert (env.state() == encoding.observe(env.game, 0)).all()


def test_pettingzoo_refuses_an_illegal_action():
    env = pettingzoo_env()
    env.reset()
    with pytest.raises(nl.IllegalMoveError):
        env.step(1)
    assert not env.observe("player_1")["action_mask"].any()


@pytest.mark.parametrize("flags", ["truncations", "terminations"])
@pytest.mark.parametrize("cut", [["player_0", "player_1", "player_2"], ["player_1"]])
def test_pettingzoo_ends_an_episode_that_the_user_cuts_short(flags, cut):
    env, last = pettingzoo_env(3), {}
    env.reset(seed=1)
    getattr(env, flags).update(dict.fromkeys(cut, True))
    for agent in env.agent_iter(10):
        _, reward, terminated, truncated, _ = env.last()
        last[agent] = reward, terminated or truncated
        env.step(None if terminated or truncated else 0)
    assert (env.agents, last) == ([], dict.fromkeys(env.possible_agents, (0, True)))
    assert len(env.game.history) == (len(cut) == 1)


def test_a_handicap_stays_with_pettingzoos_seats(backend):
    env = pickle.loads(pickle.dumps(pettingzoo_env(3, handicap=[5, 0, 2])))
    env.reset(seed=4)
    assert env.game.position() == nl.Game(3, seed=4, handicap=[5, 0, 2]).position()


@pytest.mark.parametrize("wrapper", [lambda env: env, AssertOutOfBoundsWrapper])
@pytest.mark.parametrize("then", ["last", "step", "read"])
@pytest.mark.parametrize("player", [0, 1, 2])
def test_a_resignation_ends_a_pettingzoo_episode(backend, player, then, wrapper):
    env, found = wrapper(pettingzoo_env(3)), []
    env.reset(seed=1)
    env.step(0)
    env.game.resign(player)
    if then == "step":
        env.unwrapped.step(0)
    elif then == "read":
        assert (all(env.terminations.values()), sum(env.rewards.values())) == (True, -1)
    for agent in env.agent_iter(10):
        observation, *outcome, _ = env.last()
        assert not observation["action_mask"].any()
        found.append((agent, *outcome))
        env.step(None)
    rewards = payoffs(env.game)
    assert sorted(found) == [(f"player_{seat}", rewards[seat], True, False) for seat in range(3)]
    assert (rewards[player], max(rewards), len(env.game.history)) == (-1, 1, 1)


def test_pettingzoos_wrapper_ends_an_episode_on_an_illegal_action():
    env, found = TerminateIllegalWrapper(pettingzoo_env(), illegal_reward=-3), []
    env.reset(seed=1)
    for action in 0, 409:
        env.step(action)
    for agent in env.agent_iter(10):
        found.append((agent, env.last()[1]))
        env.step(None)
    assert found == [("player_0", 0), ("player_1", -3)]
