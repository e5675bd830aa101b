"""What the adapters have in common, and how they agree with each other and with `Game`."""

import pickle
import pickletools
from functools import partial

import gymnasium
import numpy as np
import pyspiel
import pytest
from gymnasium import wrappers
from gymnasium.utils.env_checker import data_equivalence
from hypothesis import given, settings
from hypothesis import strategies as st

import nova_luna as nl
import nova_luna.envs.openspiel
from env_helpers import deals, each_table, payoffs
from helpers import DATA, DECK, pile_of, played, python, seeds
from nova_luna import encoding
from nova_luna.envs import pettingzoo_env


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
            zoo.last()[0],
            {"observation": observation.astype("f4"), "action_mask": mask.astype("i1")},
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


@pytest.mark.parametrize(
    ("seed", "later", "seats"),
    [
        (0, [71134050224620413, 6541622853731674433], [1, 0, 1]),
        (7, [12493105464441799359, 4998711344164147775], [2, 0, 1]),
        (2**64 - 1, [2190957789966139172, 7350481358349762561], [2, 0, 2]),
    ],
)
def test_the_deals_after_a_seed_never_change(seed, later, seats):
    env = gymnasium.make("NovaLuna-v0", num_players=3)
    assert (
        deals(env, seed, None, None) == deals(pettingzoo_env(3), seed, None, None) == [seed, *later]
    )
    env.reset(seed=seed)
    env.np_random.random()  # A wrapper might do this.
    assert deals(env, None, None) == later
    assert [env.reset(seed=each)[0][1] for each in (seed, None, None)] == seats


@each_table
def test_a_start_from_a_position(backend, players):
    start = played(nl.Game(players, seed=3), 8).position()
    mover, expected = start.current_player, nl.Game.from_position(start, seed=4).to_json()
    gym, zoo = gymnasium.make("NovaLuna-v0", num_players=players), pettingzoo_env(players)
    for seed in range(5):
        observation, _ = gym.reset(seed=seed, options={"position": start})
        assert (observation == encoding.observe(start, mover)).all()
    zoo.reset(seed=4, options={"position": start, "unknown": 1})
    assert gym.unwrapped.game.to_json() == zoo.game.to_json() == expected
    assert zoo.agent_selection == f"player_{mover}"
    zoo.reset()
    assert zoo.game.position() == nl.Game(players, seed=zoo.game.seed).position()


@pytest.mark.parametrize(
    ("position", "error", "message"),
    [
        (nl.Game(), TypeError, "must be a Position, not Game"),
        (nl.Game(3).position(), nl.SetupError, "the position has num_players=3"),
        (nl.Game(deck=nl.Deck([DECK[1], DECK[2]])).position(), nl.SetupError, "a different deck"),
        (played(nl.Game(seed=0)).position(), nl.SetupError, "the game is over"),
    ],
)
def test_a_position_that_does_not_fit_changes_nothing(position, error, message):
    single, vector = gymnasium.make("NovaLuna-v0"), gymnasium.make_vec("NovaLuna-v0", 2)
    for env in single.unwrapped, vector, pettingzoo_env():
        env.reset(seed=1)
        before = pickle.dumps(env)
        with pytest.raises(error, match=message):
            env.reset(seed=2, options={"position": position})
        assert pickle.dumps(env) == before


def test_observations_are_floats_that_rescale():
    env, envs = gymnasium.make("NovaLuna-v0"), gymnasium.make_vec("NovaLuna-v0", 2)
    zoo, exact = pettingzoo_env(), env.reset(seed=0)[0]
    assert (exact == encoding.observe(env.unwrapped.game, env.unwrapped.seat)).all()
    for space, seen in [
        (env.observation_space, exact),
        (envs.observation_space, envs.reset()[0]),
        (zoo.observation_space("player_0")["observation"], zoo.last()[0]["observation"]),
        (zoo.state_space, zoo.state()),
    ]:
        assert space.dtype == seen.dtype == np.float32
        assert seen in space
    scaled, _ = wrappers.RescaleObservation(env, np.float32(0), np.float32(1)).reset(seed=0)
    assert np.allclose(scaled * 254 - 127, exact, atol=1e-3)


def each_env(**options):
    single = gymnasium.make("NovaLuna-v0", **options).unwrapped
    return single, gymnasium.make_vec("NovaLuna-v0", 2, **options), pettingzoo_env(**options)


@pytest.mark.parametrize(
    "name", ["num_players", "discs", "handicap", "first_game", "deck", "backend"]
)
def test_the_setup_cannot_be_assigned(name):
    for env in each_env():
        with pytest.raises(AttributeError, match=name):
            setattr(env, name, 3)


def test_a_position_keeps_its_own_handicap_for_one_episode():
    start = played(nl.Game(seed=3, handicap=[0, 7]), 4).position()
    single = gymnasium.make("NovaLuna-v0", seat=0, handicap=[2, 0]).unwrapped
    for env in single, pettingzoo_env(handicap=[2, 0]):
        env.reset(options={"position": start})
        assert env.game.handicap == (0, 7)
        env.reset()
        assert env.game.handicap == (2, 0)


def test_pickles_name_no_private_module_but_the_loader():
    data = pickle.dumps(each_env(), 2)
    modules = {arg.split()[0] for op, arg, _ in pickletools.genops(data) if op.name == "GLOBAL"}
    assert {name for name in modules if "nova_luna" in name} == {"nova_luna._pickles"}


def test_a_wrong_keyword_names_the_env():
    for make, name in [
        (pettingzoo_env, "pettingzoo_env"),
        (partial(gymnasium.make, "NovaLuna-v0"), "NovaLunaEnv"),
        (partial(gymnasium.make_vec, "NovaLuna-v0"), "NovaLunaVectorEnv"),
    ]:
        with pytest.raises(TypeError, match=rf"^{name}\(\) got an unexpected keyword .* 'disks'"):
            make(disks=3)


def test_an_env_continues_when_its_arrays_are_unpickled_as_read_only():
    """Ray and Dask send arrays as separate, read-only buffers."""
    envs, buffers = in_mid_game(), []
    data = pickle.dumps(envs, protocol=5, buffer_callback=buffers.append)
    received = pickle.loads(data, buffers=[bytes(buffer) for buffer in buffers])
    assert buffers
    assert data_equivalence(play_on(*received, 30), play_on(*envs, 30), exact=True)


class Subclass(type(pettingzoo_env())):
    pass


def test_pickles_keep_a_users_attributes_and_class():
    for env in *each_env(), Subclass(2, None, {}):
        env.note, env.scratch_space = "mine", [1]
        twin = pickle.loads(pickle.dumps(env))
        assert (type(twin), twin.note, twin.scratch_space) == (type(env), "mine", [1])


def in_mid_game():
    """The envs that `envs-v2.pickle` holds."""
    setup = {"num_players": 3, "discs": 6, "handicap": [2, 0, 1]}
    single = gymnasium.make("NovaLuna-v0", render_mode="ansi", **setup)
    vector = gymnasium.make_vec("NovaLuna-v0", 3, num_players=3, discs=6, max_episode_steps=9)
    zoo = pettingzoo_env(**setup)
    for env in single, vector, zoo:
        env.reset(seed=7)
    for space in single.action_space, vector.action_space, *zoo.action_spaces.values():
        space.seed(1)
    play_on(single, vector, zoo, steps=4)
    single.unwrapped.opponent, single.unwrapped.seat = "random", 1
    vector.opponent, vector.seat = ["random", "greedy", nl.bots.Random()], [None, 2, 0]
    return single, vector, zoo


def play_on(single, vector, zoo, steps):
    seen = []
    for _ in range(steps):
        mask = single.unwrapped.action_masks().astype(np.int8)
        seen += [outcome := single.step(single.action_space.sample(mask)), single.render()]
        if outcome[2]:
            seen.append(single.reset())
        masks = tuple(vector.action_masks().astype(np.int8))
        seen += [vector.step(vector.action_space.sample(masks)), last := zoo.last()]
        if last[2]:
            zoo.reset()
        else:
            zoo.step(zoo.action_space(zoo.agent_selection).sample(last[0]["action_mask"]))
    return tuple(seen)


def test_the_stored_envs_of_version_2_continue(backend):
    stored = pickle.loads((DATA / "stored" / "envs-v2.pickle").read_bytes())
    assert data_equivalence(play_on(*stored, 40), play_on(*in_mid_game(), 40), exact=True)


@pytest.mark.parametrize(
    ("absent", "statement", "extra"),
    [
        (["pettingzoo"], "nl.envs.pettingzoo_env()", "pettingzoo"),
        (["gymnasium", "pettingzoo"], "nl.envs.pettingzoo_env()", "pettingzoo"),
        (["pyspiel"], "import nova_luna.envs.openspiel", "openspiel"),
        (["gymnasium", "pettingzoo", "pyspiel"], "import nova_luna.envs", "gymnasium"),
        (["resvg_py"], 'nl.envs.pettingzoo_env(render_mode="rgb_array").render()', "render"),
        (["PIL"], 'nl.envs.pettingzoo_env(render_mode="rgb_array").render()', "render"),
    ],
)
def test_a_missing_package_names_its_extra(absent, statement, extra):
    code = f"import sys; sys.modules.update(dict.fromkeys({absent}))\n"
    code += f"import nova_luna as nl; {statement}"
    last = python(code).stderr.splitlines()[-1]
    assert last.startswith("ImportError")
    assert f'"nova_luna[{extra}]"' in last
