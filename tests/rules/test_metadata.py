"""What a game carries for its user: metadata, a file's other fields, a subclass's attributes."""

import copy
import json
import math
import pickle
import threading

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


def bomb():
    items = [0]
    for _ in range(15):
        items = [items] * 100
    return items


@pytest.mark.parametrize(
    ("value", "error", "words"),
    [
        ([{1, 2}], TypeError, r"metadata\['x'\]\[0\] must be a JSON value, not set"),
        ({1: 2}, TypeError, "the key 1 of"),
        (math.nan, nl.SetupError, "nan, which JSON cannot spell"),
        (10**40, nl.SetupError, "more than 40 characters"),
        (nested(19), nl.SetupError, "more than 19 levels"),
        (circle(), nl.SetupError, "or in itself"),
        (bomb, nl.SetupError, "1 MB"),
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


@pytest.mark.parametrize("metadata", [None, 0, "mine", [1], {}, {"x": math.inf}])
def test_unknown_fields_survive(metadata):
    fields = json.loads(nl.Game().to_json()) | {"seats": ["human"], "metadata": metadata, "v": 1.0}
    game = pickle.loads(pickle.dumps(nl.Game.from_json(json.dumps(fields)).copy()))
    assert game.metadata == {}
    assert repr(json.loads(game.to_json())) == repr(fields)


@pytest.mark.parametrize("names", [["Ada"], "AB", ["Ada", 2], {"Ada": 0, "Ben": 1}, None])
def test_names_that_do_not_fit_are_no_default(names):
    assert game_with({"names": names}).to_svg() == game_with({}).to_svg()
    if names:
        with pytest.raises((nl.SetupError, TypeError), match="name"):
            game_with({}).to_svg(names=names)


class Table(nl.Game):
    def __init__(self, *args, **options):
        self.metadata = "table 4"
        self._names = self._page = self._pile = self._snapshot = self._metadata = self.key = 0
        super().__init__(*args, **options)
        self.chat, self.ending, self.last_event, self.itself = ["hi"], "happy", 7, self


class Slotted(nl.Game):
    __slots__ = ("__secret", "chat", "unset")

    def __init__(self):
        super().__init__()
        self.chat, self.__secret = ["hi"], 1


@pytest.mark.parametrize("kind", [Table, Slotted])
def test_copies_keep_a_subclasss_attributes(kind):
    game = played(kind(), 3)
    shared, deep = [game.copy(), copy.copy(game), game.determinize(0)], copy.deepcopy(game)
    assert [(type(each), each.chat is game.chat) for each in shared] == [(kind, True)] * 3
    assert (type(deep), deep.chat, deep.chat is game.chat) == (kind, ["hi"], False)
    for each in *shared, deep:
        if kind is Table:
            assert (each.metadata, each.ending, each.last_event) == ("table 4", "happy", 7)
        else:
            assert (each._Slotted__secret, hasattr(each, "unset")) == (1, False)
    assert kind is Slotted or deep.itself is deep


def test_a_subclass_with_attributes_of_the_new_names_works():
    game = played(Table(seed=1))
    plain = played(nl.Game(seed=1))
    assert (game.to_json(), game.to_svg(), str(game)) == (
        plain.to_json(),
        plain.to_svg(),
        str(plain),
    )
    assert Table.from_json(game.to_json()).metadata == "table 4"
    game.metadata = {"lock": threading.Lock()}
    with pytest.warns(UserWarning, match="not JSON, and is not saved"):
        assert game.copy().to_json() == plain.to_json()
    game.metadata = {"names": ["Ada", "Ben"]}
    assert nl.Game.from_json(game.to_json()).metadata == game.metadata
