"""The user's own data in a game: metadata, unknown fields of a file, and subclass attributes."""

import copy
import json
import math
import pickle

import numpy as np
import pytest

import nova_luna as nl
from helpers import played

pytestmark = pytest.mark.usefixtures("backend")
VALUES = {"names": ["Ad\u010d", "\ud800"], "clock": {"left": [2.0, 1e300, -(10**38), None, True]}}


def game_with(metadata):
    game = played(nl.Game(seed=1), 5)
    game.metadata = metadata
    return game


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 0


@pytest.mark.parametrize(
    "duplicate",
    [
        nl.Game.copy,
        copy.copy,
        copy.deepcopy,
        lambda game: pickle.loads(pickle.dumps(game)),
        lambda game: nl.Game.from_json(game.to_json()),
    ],
)
def test_metadata_is_copied_deeply_and_exactly(duplicate):
    game = game_with(copy.deepcopy(VALUES))
    twin = duplicate(game)
    game.metadata["clock"]["left"].clear()
    assert repr(twin.metadata) == repr(VALUES)


def test_what_drops_metadata():
    game = game_with({"secret": 1})
    others = (
        game.determinize(0),
        nl.Batch.from_games([game]).game(0),
        nl.simulate(1, start=game).game(0),
    )
    assert [other.metadata for other in others] == [{}] * 3
    assert "metadata" not in nl.Game().to_json()
    with pytest.raises(TypeError, match="metadata must be a dict"):
        game.metadata = ["Ada"]


def circle():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("value", "error", "words"),
    [
        ([{1, 2}], TypeError, r"metadata\['x'\]\[0\] must be a JSON value, not set"),
        ({1: 2}, TypeError, "the key 1 of"),
        (np.int64(1), TypeError, "must be a JSON value, not .*int64"),
        (math.nan, nl.SetupError, r"metadata\['x'\] is nan"),
        (nested(19), nl.SetupError, "more than 20 levels"),
        (circle(), nl.SetupError, "or contains itself"),
        (lambda: "a" * 999_900, nl.SetupError, "1 MB"),
        (lambda: "\u010d" * 200_000, nl.SetupError, "1 MB"),
    ],
)
def test_bad_metadata_touches_no_file(tmp_path, value, error, words):
    (tmp_path / "game").write_text("old")
    with pytest.raises(error, match=words):
        game_with({"x": value() if callable(value) else value}).save(tmp_path / "game")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_metadata_at_the_limits_loads(tmp_path):
    game = game_with({"deep": nested(18), "numbers": [10**40 - 1, 1 - 10**39], "fill": ""})
    game.metadata["fill"] = "a" * (999_999 - len(game.to_json()))
    game.save(tmp_path / "game")
    assert nl.Game.load(tmp_path / "game").metadata == game.metadata
    game.metadata["fill"] += "a"
    with pytest.raises(nl.SetupError, match="1 MB"):
        game.to_json()


@pytest.mark.parametrize("metadata", [None, 0, "mine", [1]])
def test_unknown_fields_survive(metadata):
    fields = json.loads(nl.Game().to_json()) | {"seats": ["human"], "metadata": metadata, "v": 1.0}
    game = pickle.loads(pickle.dumps(nl.Game.from_json(json.dumps(fields)).copy()))
    assert game.metadata == {}
    assert repr(json.loads(game.to_json())) == repr(fields)


@pytest.mark.parametrize("field", ["metadata", "seats"])
@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("NaN", r"\['x'\] is nan"),
        ("1e400", r"\['x'\] is inf"),
        ("-Infinity", r"\['x'\] is -inf"),
        ("[" * 500 + "]" * 500, "nested"),
        ("[" * 400_000 + "]" * 400_000, "nested"),
    ],
    ids=lambda value: value[:9],
)
def test_what_could_not_be_saved_again_does_not_load(field, value, words):
    text = nl.Game().to_json()[:-1] + f', "{field}": {{"x": {value}}}}}'
    with pytest.raises(nl.FormatError, match=words):
        nl.Game.from_json(text)


@pytest.mark.parametrize("names", [["Ada"], "AB", ["Ada", 2], {"Ada": 0, "Ben": 1}, None])
def test_names_that_do_not_fit_are_ignored(names):
    assert game_with({"names": names}).to_svg() == game_with({}).to_svg()
    if names:
        with pytest.raises((nl.SetupError, TypeError), match="name"):
            game_with({}).to_svg(names=names)
