"""The native vector env, against Gymnasium's `SyncVectorEnv` over the single one."""

import copy
import gc
import hashlib
import pickle
import weakref
from contextlib import closing

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

import nova_luna as nl
import nova_luna.envs
import user_bots
from env_helpers import before_the_winning_move
from helpers import DATA, played

each_mode = pytest.mark.parametrize("mode", list(AutoresetMode))


def make(size=4, **options):
    return gymnasium.make_vec("NovaLuna-v0", size, **options)


class Pair:
    """Makes the same calls on both vector envs, and compares everything that they return."""

    def __init__(self, mode, **options):
        self.native = make(autoreset_mode=mode, **options)
        self.sync = make(
            vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options
        )
        self.mode, self.rng, self.endings = mode, np.random.default_rng(0), set()

    def reset(self, **arguments):
        ours = self.native.reset(**arguments)
        # Gymnasium takes the mask out of the options that it is given.
        assert data_equivalence(ours, self.sync.reset(**copy.deepcopy(arguments)), exact=True)

    def play(self, steps):
        for _ in range(steps):
            masks = self.native.action_masks()
            assert (masks == self.sync.call("action_masks")).all()
            assert masks.any(axis=1).all()
            legal = (self.rng.random(masks.shape) * masks).argmax(axis=1)
            actions = np.where(self.rng.random(4) < 0.02, 135, legal)
            *_, terminated, truncated, info = ours = self.native.step(actions)
            assert data_equivalence(ours, self.sync.step(actions), exact=True)
            for row in (ended := terminated | truncated).nonzero()[0]:
                is_illegal = info.get("final_info", info)["illegal_action"][row]
                self.endings.add("illegal" if is_illegal else "over" if terminated[row] else "cut")
            if self.mode is AutoresetMode.DISABLED and ended.any():
                self.reset(options={"reset_mask": ended})


@each_mode
@pytest.mark.parametrize(
    "options",
    [
        {"discs": 6},
        {"num_players": 1},
        {"num_players": 4, "opponent": "random", "seat": 2},
        {"opponent": user_bots.dice, "discs": 3},
        {"num_players": 3, "discs": 6, "handicap": [4, 0, 2]},
    ],
)
def test_it_agrees_with_sync_vector_env(backend, mode, options):
    pair = Pair(mode, **options)
    native, sync = pair.native, pair.sync
    assert not isinstance(native, gymnasium.vector.SyncVectorEnv)
    assert native.metadata == sync.metadata
    assert native.observation_space == sync.observation_space
    assert native.action_space == sync.action_space
    some = {"reset_mask": np.array([True, False, True, False])}
    for reset in {"seed": 5}, {}, {"seed": [1, None, 3, 3]}, {"seed": 2**64 - 2, "options": some}:
        pair.reset(**reset)
        pair.play(25)
    assert pair.endings == {"over", "illegal"}


@each_mode
def test_it_agrees_on_a_limit_of_steps(mode):
    pair = Pair(mode, discs=3, max_episode_steps=5)
    pair.reset(seed=0)
    pair.play(60)
    assert pair.endings == {"over", "illegal", "cut"}


@each_mode
@pytest.mark.parametrize("seat", [None, 0, 1])
def test_it_agrees_on_starts_from_positions(backend, mode, seat):
    """The discs and handicaps of both positions differ from those of the later deals."""
    pair = Pair(mode, seat=seat, discs=4, handicap=None if seat == 0 else [2, 0])
    early = played(nl.Game(seed=2, discs=3, handicap=[0, 1]), 3).position()
    late, _ = before_the_winning_move()
    pair.reset(seed=1, options={"position": early})
    pair.play(15)
    pair.reset(options={"position": late, "reset_mask": np.array([True, False, True, True])})
    pair.reset(options={"position": early, "reset_mask": np.array([False, False, True, False])})
    pair.play(15)


@each_mode
def test_it_agrees_on_new_opponents_and_seats(backend, mode):
    pair = Pair(mode, discs=3, handicap=[1, 0])
    pair.reset(seed=0)
    for name, values in [
        ("opponent", ["random", user_bots.dice, "greedy", "random"]),
        ("seat", [1, None, 0, 1]),
        ("opponent", nl.bots.Random()),
        ("seat", None),
    ]:
        for envs in pair.native, pair.sync:
            envs.set_attr(name, values)
        pair.play(12)
        assert pair.native.get_attr("seat") == pair.sync.get_attr("seat")
    assert pair.native.get_attr("opponent") == (nl.bots.Random(),) * 4


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync", "async"])
def test_set_opponent_reaches_every_row_through_wrappers(mode):
    def wrapped(**options):
        envs = make(2, vectorization_mode=mode, **options)
        return gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)

    def openings(envs):
        observations, info = envs.reset(seed=0)
        for _ in range(10):
            observations, *_, info = envs.step(info["action_mask"].argmax(axis=1))
        return observations.tolist()

    with closing(wrapped()) as envs, closing(wrapped(opponent="random", seat=1)) as expected:
        envs.unwrapped.call("set_seat", 1)
        before = openings(envs)
        assert envs.unwrapped.call("set_opponent", "random") == (None, None)
        assert openings(envs) == openings(expected) != before
        assert envs.unwrapped.call("opponent") == ("random", "random")
        assert np.shape(envs.unwrapped.call("action_masks")) == (2, envs.single_action_space.n)


def test_read_only_actions_and_masks_are_accepted():
    envs, other = make(), make()
    actions, mask = np.zeros(4, np.int64), np.ones(4, np.bool_)
    actions.flags.writeable = mask.flags.writeable = False
    envs.reset(seed=0, options={"reset_mask": mask})
    other.reset(seed=0)
    assert data_equivalence(envs.step(actions), other.step([0] * 4), exact=True)


def test_an_assigned_opponent_plays_from_the_next_reset_and_the_old_one_is_let_go():
    def bot(game, rng):
        return game.legal_moves()[0]

    envs, fresh, first = make(opponent=bot), make(opponent="random"), weakref.ref(bot)
    del bot
    envs.spec, envs.opponent = None, "random"
    for each in envs, fresh:
        each.reset(seed=0)
    assert history(envs) == history(fresh)
    envs.opponent = "greedy"
    gc.collect()
    assert first() is None


@pytest.mark.parametrize(
    ("name", "values", "error", "message"),
    [
        ("opponent", ["random"] * 3, nl.SetupError, "expected 4 opponents, .* got 3"),
        ("opponent", ["random"] * 3 + ["clever"], nl.SetupError, "unknown bot 'clever'"),
        ("seat", 2, nl.SetupError, "seat"),
        ("oponent", "random", AttributeError, "not 'oponent'"),
    ],
)
def test_a_refused_attribute_changes_nothing(name, values, error, message):
    envs = make()
    before = pickle.dumps(envs)
    with pytest.raises(error, match=message):
        envs.set_attr(name, values)
    assert pickle.dumps(envs) == before


@pytest.mark.parametrize("seed", [np.arange(5, 9), np.arange(5, 9, dtype=np.uint64), np.int8(5)])
def test_seeds_from_numpy(seed):
    assert data_equivalence(make().reset(seed=seed), make().reset(seed=5), exact=True)


def history(envs, steps=30):
    """A digest of the observations and rewards of the next steps."""
    digest = hashlib.sha256()
    for _ in range(steps):
        observations, rewards, *_ = envs.step(envs.action_masks().argmax(axis=1))
        digest.update(observations.astype(np.int8).tobytes() + rewards.tobytes())
    return digest.hexdigest()[:16]


def test_a_python_opponent_sees_the_handicap_of_its_row(backend):
    def bot(game, rng):
        seen.add((game.current_player, game.handicap))
        return game.legal_moves()[0]

    envs, seen = make(8, opponent=bot, handicap=[3, 0]), set()
    envs.reset(seed=0)
    history(envs, 2)
    assert seen == {(1, (3, 0)), (0, (0, 3))}


def test_the_deals_after_a_seed_never_change(backend):
    envs = make(3, num_players=3)
    envs.reset(seed=7)
    assert history(envs, 60) == "4c2915162635c6a5"


def test_a_generator_that_the_user_sets_deals_until_the_next_seed():
    envs, found = make(discs=2), []
    for earlier, generator in (1, 5), (2, 5), (1, 6):
        envs.reset(seed=earlier)
        envs.np_random = np.random.default_rng(generator)
        envs.reset()
        found.append(history(envs))
    assert found[0] == found[1] != found[2]
    fresh = make(discs=2)
    for each in envs, fresh:
        each.reset(seed=[4, 3, 2, 1])
    assert history(envs) == history(fresh)


def test_the_seed_that_gymnasium_draws_repeats_the_deals():
    envs, other = make(), make()
    observations, _ = envs.reset()
    assert (other.reset()[0] != observations).any()
    assert (other.reset(seed=envs.np_random_seed)[0] == observations).all()
    assert history(other) == history(envs)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))])
@pytest.mark.parametrize("chosen", [None, "python"])
def test_a_copy_continues_like_the_original(clone, chosen):
    start = {"position": played(nl.Game(seed=2, discs=2), 3).position()}
    envs = make(
        autoreset_mode="SameStep", max_episode_steps=6, discs=3, handicap=[1, 0], backend=chosen
    )
    envs.reset(seed=1, options=start)
    envs.action_space.seed(2)
    history(envs, 8)
    envs.opponent, envs.seat = ["random", "greedy"] * 2, [0, None, 1, 1]
    twin = clone(envs)
    assert twin.metadata == envs.metadata
    assert (twin.action_space.sample() == envs.action_space.sample()).all()
    assert history(twin) == history(envs)
    assert data_equivalence(twin.reset(options=start), envs.reset(options=start), exact=True)


def test_a_stored_vector_env_continues(backend):
    stored = pickle.loads((DATA / "stored" / "vector-env-v1.pickle").read_bytes())
    envs = make(2, autoreset_mode="SameStep", max_episode_steps=6, discs=3)
    envs.reset(seed=1)
    envs.action_space.seed(2)
    history(envs, 3)
    assert (stored.action_space.sample() == envs.action_space.sample()).all()
    assert history(stored) == history(envs)
    assert stored.reset()[0].dtype == stored.observation_space.dtype == np.int8


def test_without_autoreset_a_row_that_has_ended_refuses_the_step():
    envs = make(2, autoreset_mode=AutoresetMode.DISABLED)
    envs.reset(seed=0)
    envs.step([0, 409])
    before = pickle.dumps(envs)
    with pytest.raises(nl.IllegalMoveError, match="row 1: the episode has ended"):
        envs.step([0, 0])
    assert pickle.dumps(envs) == before


@pytest.mark.parametrize(("name", "value"), [("autoreset_mode", "soon"), ("max_episode_steps", 0)])
def test_bad_settings(name, value):
    with pytest.raises(nl.SetupError, match=name):
        make(**{name: value})
