"""Files that earlier releases wrote still open, with nothing lost.

`pickles-v1` was written by release 0.1.0, and `pickles-v2` by 0.2.0. The matching `contents` file
holds what the functions below returned under that release.
"""

import json
import pickle
import zlib

import gymnasium
import numpy as np
import pyspiel
import pytest

import nova_luna as nl
from helpers import DATA

STORED = DATA / "stored"
CONTENTS = {
    f"pickles-{version}/{name}": found
    for version in ("v1", "v2")
    for name, found in json.loads((STORED / f"contents-{version}.json").read_text()).items()
}
MOVE_COLUMNS = ["player", "kind", "tile", "x", "y", "discs_placed", "offer_0", "offer_1", "offer_2"]
ARRAYS = ["winner", "num_moves", "score", "discs_left", "time", "owner", "ranking", "completed"]


def digest(*arrays):
    """Hash the values of these arrays, ignoring their dtypes."""
    return zlib.crc32(b"".join(np.asarray(array, np.float64).tobytes() for array in arrays))


def of_results(results):
    arrays = [array for name in ARRAYS if (array := getattr(results, name)) is not None]
    arrays += [results.moves[name] for name in MOVE_COLUMNS] if results.moves else []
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


def of_games(games):
    return [[type(game).__name__, getattr(game, "title", None), game.to_json()] for game in games]


def of_positions(positions):
    return [[position.to_code(), position.key(), len(position.deck)] for position in positions]


def of_features(sample):
    """Stored arrays, which must still be what the library computes for their games."""
    batch, *stored = sample
    computed = [batch.features(), batch.observe(), batch.action_mask(), batch.action_gains()]
    assert type(stored[0]) is nl.Features
    np.testing.assert_equal([*stored[0], *stored[1:]], [*computed[0], *computed[1:]])
    return digest(*stored[0], *stored[1:])


def of_verdicts(moves):
    fields = "player", "move", "best", "loss", "luck", "label", "line", "best_line"
    return [[m.position.to_code(), *(str(getattr(m, name)) for name in fields)] for m in moves]


def of_spec(text):
    env = gymnasium.make(gymnasium.envs.registration.EnvSpec.from_json(text))
    env.reset(seed=3)
    env.action_space.seed(3)
    return of_env(env)


def contents(name):
    """Read a sample with the function that the first word of its file name refers to."""
    path = STORED / f"{name}.pickle"
    read = globals()[f"of_{path.stem.partition('-')[0]}"]
    return json.loads(json.dumps(read(pickle.loads(path.read_bytes()))))


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.rust] * n.endswith("-rust")) for n in CONTENTS]
)
def test_a_stored_pickle(backend, name):
    assert contents(name) == CONTENTS[name]


@pytest.mark.parametrize("name", ["game-v1-play.json", "game-v1-web.json", "game-v1-fields.json"])
def test_a_stored_game_with_fields_of_a_program(backend, name):
    text = (STORED / name).read_text()
    assert json.loads(nl.Game.from_json(text).to_json()) == json.loads(text)


def test_a_stored_deck_in_json():
    assert nl.Deck.load(STORED / "deck-v1.json") == nl.Deck.load(STORED / "deck-v1.csv")
