"""The single Gymnasium environment."""

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers
from gymnasium.utils.env_checker import check_env, data_equivalence

import nova_luna as nl
import nova_luna.envs
from env_helpers import before_the_winning_move, deals, each_table
from helpers import DATA, DECK
from nova_luna import encoding


@each_table
@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker(backend, players):
    check_env(gymnasium.make("NovaLuna-v0", num_players=players, render_mode="ansi").unwrapped)


# Solo: the 11 most expensive tiles cost 70, the top 22 cost 126, and 8 + 21 discs are missing.
@pytest.mark.parametrize(("players", "penalty"), [(1, -(70 + 126 + 290) / 100), (2, -1.0)])
def test_an_illegal_action_ends_the_episode(players, penalty):
    env = gymnasium.make("NovaLuna-v0", num_players=players)
    env.reset(seed=0)
    _, *outcome, info = env.step(409)
    assert (*outcome, info["illegal_action"]) == (penalty, True, False, True)


def test_the_learner_gets_every_seat_unless_one_is_fixed():
    env = gymnasium.make("NovaLuna-v0", num_players=3)
    assert {env.reset(seed=seed)[0][1] for seed in range(30)} == {0, 1, 2}


@pytest.mark.parametrize(
    "options",
    [{"seat": 2}, {"opponent": "clever"}, {"render_mode": "3d"}, {"deck": nl.Deck([DECK[1]])}],
)
def test_bad_settings(options):
    with pytest.raises(nl.SetupError):
        gymnasium.make_vec("NovaLuna-v0", 2, **options)


def test_the_info_has_a_mask_that_the_action_space_samples_with():
    env = gymnasium.make("NovaLuna-v0")
    (_, info), is_over = env.reset(seed=0), False
    while not is_over:
        assert data_equivalence(
            info["action_mask"], encoding.action_mask(env.unwrapped.game).astype("i1")
        )
        _, _, is_over, _, info = env.step(env.action_space.sample(info["action_mask"]))
        assert not info["illegal_action"]
    assert info["action_mask"].nonzero()[0].tolist() == [0]


def test_a_generator_that_the_user_sets_deals_until_the_next_seed():
    env, found = gymnasium.make("NovaLuna-v0"), []
    for earlier, generator in (1, 5), (2, 5), (1, 6):
        env.reset(seed=earlier)
        env.np_random = np.random.default_rng(generator)
        found.append(deals(env, None, None))
    assert found[0] == found[1]
    assert len({*found[0], *found[2]}) == 4
    assert deals(env, 0, None) == [0, 71134050224620413]


def test_the_seed_that_gymnasium_draws_repeats_the_deals():
    env, other = gymnasium.make("NovaLuna-v0"), gymnasium.make("NovaLuna-v0")
    found = deals(env, None, None)
    assert deals(other, None, None) != found
    assert deals(other, env.np_random_seed, None) == found
    assert len(set(deals(env, 0, 2**64, 2**127))) == 3
    with pytest.raises(nl.SetupError, match="seed must be 0 or more"):
        env.reset(seed=-1)


def test_the_opponents_play_from_a_position_up_to_a_fixed_seat():
    env, start = gymnasium.make("NovaLuna-v0", seat=1), nl.Game(seed=1).position()
    env.reset(options={"position": start})
    assert (env.unwrapped.game.current_player, len(env.unwrapped.game.history)) == (1, 1)


def test_a_game_that_the_opponents_end_at_once_is_an_episode_of_one_step():
    start, loser = before_the_winning_move()
    env = gymnasium.make("NovaLuna-v0", seat=loser)
    env.reset(options={"position": start})
    _, reward, is_over, _, info = env.step(0)
    assert (reward, is_over, info["illegal_action"]) == (-1, True, False)
    assert env.step(0)[4]["illegal_action"]


def test_a_wrapper_gives_a_model_for_int8_the_space_that_it_was_saved_with():
    env = wrappers.DtypeObservation(gymnasium.make("NovaLuna-v0"), np.int8)
    assert env.observation_space == gymnasium.spaces.Box(-127, 127, (1704,), np.int8)


def test_the_info_holds_numpy_values():
    env = gymnasium.make("NovaLuna-v0")
    env.reset(seed=0)
    types = {key: value.dtype for key, value in env.step(0)[4].items()}
    assert types == {"action_mask": np.int8, "illegal_action": np.bool_}


def episode(env):
    """The moves of the game, once the learner has taken its first action to the end."""
    while not env.step(env.unwrapped.action_masks().argmax())[2]:
        pass
    return env.unwrapped.game.history


@pytest.mark.parametrize(("name", "value"), [("opponent", "random"), ("seat", 0)])
def test_a_new_setting_applies_from_the_next_reset(name, value):
    env, old = gymnasium.make("NovaLuna-v0", seat=1), gymnasium.make("NovaLuna-v0", seat=1)
    new = gymnasium.make("NovaLuna-v0", **{"seat": 1, name: value})
    for each in env, old, new:
        each.reset(seed=0)
    env.get_wrapper_attr(f"set_{name}")(value)  # This is what Stable-Baselines3's env_method does.
    env = pickle.loads(pickle.dumps(env))
    assert episode(env) == episode(old)
    env.reset(seed=0)
    assert episode(env) == episode(new) != old.unwrapped.game.history
    with pytest.raises(nl.SetupError):
        setattr(env.unwrapped, name, {"opponent": "clever", "seat": 2}[name])


def test_the_first_handicap_is_the_learners_wherever_it_sits(backend):
    env, found = gymnasium.make("NovaLuna-v0", num_players=3, handicap=[5, 0, 2]), set()
    for seed in range(12):
        observation, _ = env.reset(seed=seed)
        assert encoding.split(observation)["players"][:3, 1].tolist() == [15, 20, 18]
        found.add((env.unwrapped.seat, env.unwrapped.game.handicap))
    assert found == {(0, (5, 0, 2)), (1, (2, 5, 0)), (2, (0, 2, 5))}


@pytest.mark.parametrize(("player", "reward"), [(0, -1), (1, 1)])
def test_the_step_after_a_resignation_gives_its_reward(player, reward):
    env = gymnasium.make("NovaLuna-v0", seat=0)
    env.reset(seed=1)
    env.unwrapped.game.resign(player)
    _, *outcome, info = env.step(0)
    assert (*outcome, info["illegal_action"]) == (reward, True, False, False)


def test_a_stored_env_continues(backend):
    found = pickle.loads((DATA / "stored" / "envs-v1.pickle").read_bytes())
    env = gymnasium.make("NovaLuna-v0", num_players=3, discs=9).unwrapped
    env.reset(seed=7)
    for _ in range(4):
        env.step(env.action_masks().argmax())
    # Its observations stay int8, even after it is pickled again.
    old, env = (
        pickle.loads(pickle.dumps(found["gymnasium"])),
        wrappers.DtypeObservation(env, np.int8),
    )
    assert old.observation_space == env.observation_space
    assert data_equivalence(old.step(0), env.step(0), exact=True)
    assert data_equivalence(old.reset(), env.reset(), exact=True)
