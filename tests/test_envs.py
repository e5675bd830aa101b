"""The adapters, against their libraries' own suites and against `Game`."""

import pickle
import random

import gymnasium
import numpy as np
import pyspiel
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from hypothesis import given, settings
from hypothesis import strategies as st
from open_spiel.python.algorithms import mcts
from pettingzoo.test import api_test, render_test, seed_test

import nova_luna as nl
import nova_luna.envs.openspiel
import user_bots
from helpers import DECK, pile_of, played, python, seeds
from nova_luna import encoding
from nova_luna.envs import pettingzoo_env

each_table = pytest.mark.parametrize("players", [1, 2, 3, 4])


@each_table
@pytest.mark.filterwarnings("ignore:Observation:UserWarning")  # It frowns on its own masked form.
def test_pettingzoos_suites(backend, players):
    api_test(pettingzoo_env(players), num_cycles=200)
    seed_test(lambda: pettingzoo_env(players), num_cycles=100)
    render_test(lambda render_mode: pettingzoo_env(players, render_mode=render_mode))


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


def test_pettingzoo_refuses_an_illegal_action():
    env = pettingzoo_env()
    env.reset()
    with pytest.raises(nl.IllegalMoveError):
        env.step(1)
    assert not env.observe("player_1")["action_mask"].any()


def payoffs(game, loss=-1.0):
    if game.num_players == 1:
        return [-game.score / 100]
    return [1.0 if seat == game.winner else loss for seat in range(game.num_players)]


@settings(max_examples=12)
@given(st.integers(1, 4), seeds, st.sampled_from([nl.bots.Random(), nl.bots.Greedy()]))
def test_the_same_moves_through_every_adapter(backend, players, seed, bot):
    final, game = (
        played(nl.Game(players, seed=seed), bot=bot, seed=seed),
        nl.Game(players, seed=seed),
    )
    zoo = pettingzoo_env(players)
    zoo.reset(seed=seed)
    gym = gymnasium.make(
        "NovaLuna-v0",
        num_players=players,
        seat=0,
        opponent=lambda g, _: final.history[len(g.history)],
    )
    seen, _ = gym.reset(seed=seed)
    state, pile = (
        pyspiel.load_game("nova_luna", {"players": players}).new_initial_state(),
        iter(pile_of(game)),
    )

    def draw():
        while state.is_chance_node():
            state.apply_action(next(pile) - 1)

    for move in final.history:
        draw()
        seat, action = game.current_player, encoding.encode(game, move)
        observation, mask = encoding.observe(game, seat), encoding.action_mask(game)
        assert (zoo.agent_selection, zoo.last()[1:3]) == (f"player_{seat}", (0, False))
        assert data_equivalence(
            zoo.last()[0], {"observation": observation, "action_mask": mask.astype("i1")}
        )
        assert (state.current_player(), state.legal_actions()) == (seat, mask.nonzero()[0].tolist())
        assert state.observation_tensor(seat) == observation.tolist()
        assert state.action_to_string(action) == str(move)
        if seat == 0:
            assert (seen == observation).all()
            assert (gym.unwrapped.action_masks() == mask).all()
            seen, reward, is_done, _, _ = gym.step(action)
        zoo.step(action)
        state.apply_action(action)
        game.play(move)
    assert (list(zoo.rewards.values()), all(zoo.terminations.values())) == (payoffs(game), True)
    assert (reward, is_done) == (payoffs(game)[0], True)
    assert (state.returns(), state.is_terminal()) == (payoffs(game, -1 / max(1, players - 1)), True)


@each_table
@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker(backend, players):
    check_env(gymnasium.make("NovaLuna-v0", num_players=players, render_mode="ansi").unwrapped)


# In solo: the 11 dearest tiles cost 70, the 22 dearest 126, and 8 + 21 discs are short.
@pytest.mark.parametrize(("players", "penalty"), [(1, -(70 + 126 + 290) / 100), (2, -1.0)])
def test_an_illegal_action_ends_the_episode(players, penalty):
    env = gymnasium.make("NovaLuna-v0", num_players=players)
    env.reset(seed=0)
    assert env.step(409)[1:] == (penalty, True, False, {"illegal_action": True})


def test_the_learner_sits_everywhere_unless_told():
    env = gymnasium.make("NovaLuna-v0", num_players=3)
    assert {env.reset(seed=seed)[0][1] for seed in range(30)} == {0, 1, 2}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"num_players": 1},
        {"num_players": 4, "opponent": "random", "seat": 2},
        {"opponent": user_bots.dice, "discs": 3},
    ],
)
def test_the_vector_env_agrees_with_sync_vector_env(backend, options):
    native, sync = (
        gymnasium.make_vec("NovaLuna-v0", 4, mode, **options) for mode in (None, "sync")
    )
    assert not isinstance(native, gymnasium.vector.SyncVectorEnv)
    assert native.metadata["autoreset_mode"] == sync.metadata["autoreset_mode"]
    assert (native.observation_space, native.action_space) == (
        sync.observation_space,
        sync.action_space,
    )
    rng, endings = np.random.default_rng(0), set()
    some = {"reset_mask": np.array([True, False, True, False])}
    for reset in {"seed": 5}, {}, {"seed": [1, None, 3, 3]}, {"options": some}:
        assert data_equivalence(
            native.reset(**reset), sync.reset(**pickle.loads(pickle.dumps(reset))), True
        )
        for _ in range(70):
            masks = native.action_masks()
            assert (masks == sync.call("action_masks")).all()
            actions = np.where(
                rng.random(4) < 0.02, 135, (rng.random(masks.shape) * masks).argmax(axis=1)
            )
            ours = native.step(actions)
            assert data_equivalence(ours, sync.step(actions), exact=True)
            endings.update(ours[4]["illegal_action"][ours[2]] if ours[2].any() else ())
    assert endings == {True, False}


@pytest.mark.parametrize(
    "options",
    [{"seat": 2}, {"opponent": "clever"}, {"render_mode": "human"}, {"deck": nl.Deck([DECK[1]])}],
)
def test_bad_settings(options):
    with pytest.raises(nl.SetupError):
        gymnasium.make_vec("NovaLuna-v0", 2, **options)


@each_table
def test_openspiels_suite(backend, players):
    game = pyspiel.load_game(f"nova_luna(players={players})")
    assert game.num_players() == players
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


def test_openspiels_mcts_plays_a_whole_game():
    game, rng = pyspiel.load_game("nova_luna(players=3)"), np.random.RandomState(0)
    bot = mcts.MCTSBot(game, 2, 4, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    state, chance = game.new_initial_state(), random.Random(0)
    while not state.is_terminal():
        state.apply_action(
            chance.choice(state.legal_actions()) if state.is_chance_node() else bot.step(state)
        )
    assert sorted(state.returns()) == [-0.5, -0.5, 1.0]


@pytest.mark.parametrize(
    ("absent", "statement", "extra"),
    [
        (["pettingzoo"], "nl.envs.pettingzoo_env()", "pettingzoo"),
        (["gymnasium", "pettingzoo"], "nl.envs.pettingzoo_env()", "pettingzoo"),
        (["pyspiel"], "import nova_luna.envs.openspiel", "openspiel"),
        (["gymnasium", "pettingzoo", "pyspiel"], "import nova_luna.envs", "gymnasium"),
    ],
)
def test_a_missing_package_names_its_extra(absent, statement, extra):
    code = f"import sys; sys.modules.update(dict.fromkeys({absent}))\n"
    code += f"import nova_luna as nl; {statement}"
    last = python(code).stderr.splitlines()[-1]
    assert last.startswith("ImportError")
    assert f"nova_luna[{extra}]" in last
