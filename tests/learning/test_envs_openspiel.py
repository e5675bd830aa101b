"""The OpenSpiel game."""

import pickle
import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import mcts
from open_spiel.python.observation import make_observation

import nova_luna.envs.openspiel  # noqa: F401
from env_helpers import each_table
from helpers import DATA


@each_table
def test_openspiels_suite(backend, players):
    game = pyspiel.load_game(f"nova_luna(players={players})")
    assert game.num_players() == players
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


@pytest.mark.parametrize("recalls", [False, True])
@pytest.mark.parametrize("is_public", [False, True])
def test_openspiels_observer_sees_nothing_but_what_is_public(is_public, recalls):
    game = pyspiel.load_game("nova_luna")
    state = game.new_initial_state()
    for _ in range(14):
        state.apply_action(state.legal_actions()[0])
    kind = pyspiel.IIGObservationType(public_info=is_public, perfect_recall=recalls)
    observer = make_observation(game, kind)
    observer.set_from(state, 0)
    public = state.history_str() if recalls else str(state)
    assert observer.string_from(state, 0) == (public if is_public else "")
    has_tensor = is_public and not recalls
    assert observer.tensor.tolist() == (state.observation_tensor(0) if has_tensor else [])


def test_openspiels_mcts_plays_a_whole_game():
    game, rng = pyspiel.load_game("nova_luna(players=3)"), np.random.RandomState(0)
    bot = mcts.MCTSBot(game, 2, 4, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    state, chance = game.new_initial_state(), random.Random(0)
    while not state.is_terminal():
        state.apply_action(
            chance.choice(state.legal_actions()) if state.is_chance_node() else bot.step(state)
        )
    assert sorted(state.returns()) == [-0.5, -0.5, 1.0]


def test_a_stored_openspiel_state_continues(backend):
    found = pickle.loads((DATA / "stored" / "envs-v1.pickle").read_bytes())
    game, stored = pyspiel.deserialize_game_and_state(found["openspiel"])
    state = game.new_initial_state()
    for action in found["history"]:
        state.apply_action(action)
    while not state.is_terminal():
        assert stored.legal_actions() == state.legal_actions()
        for each in stored, state:
            each.apply_action(state.legal_actions()[0])
    assert (str(stored), stored.returns()) == (str(state), state.returns())
