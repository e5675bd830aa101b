"""The adapters, against their libraries' own suites and against `Game`."""

import copy
import pickle
import pickletools
import random

import gymnasium
import numpy as np
import pyspiel
import pytest
from gymnasium import wrappers
from gymnasium.utils.env_checker import check_env, data_equivalence
from hypothesis import given, settings
from hypothesis import strategies as st
from open_spiel.python.algorithms import mcts
from open_spiel.python.observation import make_observation
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils import AssertOutOfBoundsWrapper, TerminateIllegalWrapper

import nova_luna as nl
import nova_luna.envs.openspiel
from env_helpers import before_the_winning_move
from helpers import DATA, DECK, pile_of, played, python, seeds
from nova_luna import encoding
from nova_luna.envs import pettingzoo_env

each_table = pytest.mark.parametrize("players", [1, 2, 3, 4])


@each_table
@pytest.mark.filterwarnings("ignore:Observation:UserWarning")  # It frowns on its own masked form.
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


@each_table
@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker(backend, players):
    check_env(gymnasium.make("NovaLuna-v0", num_players=players, render_mode="ansi").unwrapped)


# In solo: the 11 dearest tiles cost 70, the 22 dearest 126, and 8 + 21 discs are short.
@pytest.mark.parametrize(("players", "penalty"), [(1, -(70 + 126 + 290) / 100), (2, -1.0)])
def test_an_illegal_action_ends_the_episode(players, penalty):
    env = gymnasium.make("NovaLuna-v0", num_players=players)
    env.reset(seed=0)
    _, *outcome, info = env.step(409)
    assert (*outcome, info["illegal_action"]) == (penalty, True, False, True)


def test_the_learner_sits_everywhere_unless_told():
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


def deals(env, *seeds):
    return [(env.reset(seed=seed), env.unwrapped.game.seed)[1] for seed in seeds]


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
    env.np_random.random()  # As a wrapper might.
    assert deals(env, None, None) == later
    assert [env.reset(seed=each)[0][1] for each in (seed, None, None)] == seats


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


@pytest.mark.parametrize(
    ("position", "error", "message"),
    [
        (nl.Game(), TypeError, "must be a Position, not Game"),
        (nl.Game(3).position(), nl.SetupError, "the position has num_players=3"),
        (nl.Game(deck=nl.Deck([DECK[1], DECK[2]])).position(), nl.SetupError, "another deck"),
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
def test_an_assigned_setting_holds_from_the_next_reset(name, value):
    env, old = gymnasium.make("NovaLuna-v0", seat=1), gymnasium.make("NovaLuna-v0", seat=1)
    new = gymnasium.make("NovaLuna-v0", **{"seat": 1, name: value})
    for each in env, old, new:
        each.reset(seed=0)
    setattr(env.unwrapped, name, value)
    env = pickle.loads(pickle.dumps(env))
    assert episode(env) == episode(old)
    env.reset(seed=0)
    assert episode(env) == episode(new) != old.unwrapped.game.history
    with pytest.raises(nl.SetupError):
        setattr(env.unwrapped, name, {"opponent": "clever", "seat": 2}[name])


def each_env(**options):
    single = gymnasium.make("NovaLuna-v0", **options).unwrapped
    return single, gymnasium.make_vec("NovaLuna-v0", 2, **options), pettingzoo_env(**options)


@pytest.mark.parametrize(
    "name", ["num_players", "discs", "handicap", "first_game", "deck", "backend"]
)
def test_the_set_up_cannot_be_assigned(name):
    for env in each_env():
        with pytest.raises(AttributeError, match=name):
            setattr(env, name, 3)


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


def test_the_first_handicap_is_the_learners_wherever_it_sits(backend):
    env, found = gymnasium.make("NovaLuna-v0", num_players=3, handicap=[5, 0, 2]), set()
    for seed in range(12):
        observation, _ = env.reset(seed=seed)
        assert encoding.split(observation)["players"][:3, 1].tolist() == [15, 20, 18]
        found.add((env.unwrapped.seat, env.unwrapped.game.handicap))
    assert found == {(0, (5, 0, 2)), (1, (2, 5, 0)), (2, (0, 2, 5))}


def test_a_position_keeps_its_own_handicap_for_one_episode():
    start = played(nl.Game(seed=3, handicap=[0, 7]), 4).position()
    single = gymnasium.make("NovaLuna-v0", seat=0, handicap=[2, 0]).unwrapped
    for env in single, pettingzoo_env(handicap=[2, 0]):
        env.reset(options={"position": start})
        assert env.game.handicap == (0, 7)
        env.reset()
        assert env.game.handicap == (2, 0)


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


@pytest.mark.parametrize(("player", "reward"), [(0, -1), (1, 1)])
def test_the_step_after_a_resignation_gives_its_reward(player, reward):
    env = gymnasium.make("NovaLuna-v0", seat=0)
    env.reset(seed=1)
    env.unwrapped.game.resign(player)
    _, *outcome, info = env.step(0)
    assert (*outcome, info["illegal_action"]) == (reward, True, False, False)


def test_pettingzoos_wrapper_ends_an_episode_on_an_illegal_action():
    env, found = TerminateIllegalWrapper(pettingzoo_env(), illegal_reward=-3), []
    env.reset(seed=1)
    for action in 0, 409:
        env.step(action)
    for agent in env.agent_iter(10):
        found.append((agent, env.last()[1]))
        env.step(None)
    assert found == [("player_0", 0), ("player_1", -3)]


def test_pickles_name_no_private_module_but_the_loader():
    data = pickle.dumps(each_env(), 2)
    modules = {arg.split()[0] for op, arg, _ in pickletools.genops(data) if op.name == "GLOBAL"}
    assert {name for name in modules if "nova_luna" in name} == {"nova_luna._pickles"}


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
    went_on(single, vector, zoo, steps=4)
    single.unwrapped.opponent, single.unwrapped.seat = "random", 1
    vector.opponent, vector.seat = ["random", "greedy", nl.bots.Random()], [None, 2, 0]
    return single, vector, zoo


def went_on(single, vector, zoo, steps):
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


def test_the_stored_envs_of_version_2_go_on(backend):
    stored = pickle.loads((DATA / "stored" / "envs-v2.pickle").read_bytes())
    assert data_equivalence(went_on(*stored, 40), went_on(*in_mid_game(), 40), exact=True)


def test_the_stored_env_and_openspiel_state_go_on(backend):
    found = pickle.loads((DATA / "stored" / "envs-v1.pickle").read_bytes())
    env = gymnasium.make("NovaLuna-v0", num_players=3, discs=9).unwrapped
    env.reset(seed=7)
    for _ in range(4):
        env.step(env.action_masks().argmax())
    # Its observations stay int8, also when it is stored again.
    old, env = (
        pickle.loads(pickle.dumps(found["gymnasium"])),
        wrappers.DtypeObservation(env, np.int8),
    )
    assert old.observation_space == env.observation_space
    assert data_equivalence(old.step(0), env.step(0), exact=True)
    assert data_equivalence(old.reset(), env.reset(), exact=True)

    game, stored = pyspiel.deserialize_game_and_state(found["openspiel"])
    state = game.new_initial_state()
    for action in found["history"]:
        state.apply_action(action)
    while not state.is_terminal():
        assert stored.legal_actions() == state.legal_actions()
        for each in stored, state:
            each.apply_action(state.legal_actions()[0])
    assert (str(stored), stored.returns()) == (str(state), state.returns())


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
