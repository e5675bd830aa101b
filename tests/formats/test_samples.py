"""What release 0.1.0 stored opens whole. `contents-v1.json` is what that release read in it."""

import json
import pickle
import zlib

import numpy as np
import pyspiel
import pytest

import nova_luna as nl
from helpers import DATA

STORED = DATA / "stored"
CONTENTS = json.loads((STORED / "contents-v1.json").read_text())
ARRAYS = ["winner", "num_moves", "score", "discs_left", "time", "owner", "ranking", "completed"]


def digest(*arrays):
    """Of the values, whatever their type."""
    return zlib.crc32(b"".join(np.asarray(array, np.float64).tobytes() for array in arrays))


def of_results(results):
    arrays = [array for name in ARRAYS if (array := getattr(results, name)) is not None]
    arrays += [array for name, array in (results.moves or {}).items() if name != "game"]
    return [len(results), results.seed, len(arrays), digest(*arrays)]


def of_replayed(results):
    return [*of_results(results), [results.game(i).to_json() for i in range(len(results))]]


def of_match(result):
    means = result.mean_scores() if result.num_players == 1 else result.win_rates()
    return [result.names, result.deals, result.seed, digest(means, result.intervals())]


def of_review(review):
    assert "<svg" in review.to_svg()
    assert "<template" in review.to_html()
    moves = [[m.player, str(m.move), str(m.best), m.loss, m.luck] for m in review.moves]
    return [review.seed, moves, digest(review.chances), "Ada" in str(review)]


def of_batch(batch):
    games = [batch.game(i).to_json() for i in range(len(batch))]
    actions = batch.bot_actions("random")
    batch.reset()
    return [games, digest(actions, batch.observe())]


def of_env(env):
    seen = []
    for _ in range(40):
        mask = env.unwrapped.action_masks().astype(np.int8)
        observation, reward, terminated, _, _ = env.step(env.action_space.sample(mask))
        seen += [observation, reward, env.reset()[0] if terminated else 0]
    return [digest(*seen), env.unwrapped.seat, env.unwrapped.render_mode]


def of_vector(envs):
    seen = [envs.action_space.sample()]
    for _ in range(40):
        seen += envs.step(envs.action_masks().argmax(axis=1))[:4]
    return [digest(*seen, envs.reset()[0]), envs.render_mode]


def of_pettingzoo(env):
    seen = []
    for agent in env.agent_iter():
        observation, reward, terminated, _, _ = env.last()
        seen += [observation["observation"], reward]
        env.step(None if terminated else env.action_space(agent).sample(observation["action_mask"]))
    env.reset()
    return [digest(*seen), env.game.to_json()]


def of_spiel(text):
    import nova_luna.envs.openspiel  # noqa: F401

    state = pyspiel.deserialize_game_and_state(text)[1]
    while not state.is_terminal():
        state.apply_action(state.legal_actions()[-1])
    return [digest(state.history()), state.returns()]


def of_values(values):
    rating = "Rating(move={0.move!r}, value={0.value}, proven={0.proven}, line={0.line})"
    return [rating.format(value) if type(value) is nl.Rating else repr(value) for value in values]


def contents(name):
    """A sample's name starts with that of the function that reads it."""
    sample = pickle.loads((STORED / "pickles-v1" / f"{name}.pickle").read_bytes())
    return json.loads(json.dumps(globals()[f"of_{name.partition('-')[0]}"](sample)))


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.rust] * n.endswith("-rust")) for n in CONTENTS]
)
def test_a_stored_pickle(backend, name):
    assert contents(name) == CONTENTS[name]


@pytest.mark.parametrize("name", ["game-v1-play.json", "game-v1-web.json", "game-v1-fields.json"])
def test_a_stored_game_with_fields_of_a_program(backend, name):
    text = (STORED / name).read_text()
    assert json.loads(nl.Game.from_json(text).to_json()) == json.loads(text)
