"""A subclass of `Game` is an ordinary Python subclass."""

import copy
import pickle
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import nova_luna as nl
from helpers import arrays, played

pytestmark = pytest.mark.usefixtures("backend")


class Logged(nl.Game):
    def __init__(self, title):
        super().__init__(3, seed=1)
        self.title, self.log = title, []

    def play(self, move):
        super().play(move)
        self.log.append(move)


class Slotted(nl.Game):
    __slots__ = ("log", "title")

    def __init__(self, title):
        super().__init__(seed=1)
        self.title, self.log = title, []


class Locked(nl.Game):
    def __init__(self, title):
        super().__init__(seed=1)
        self.title, self.log, self.lock = title, [], threading.Lock()

    def __getstate__(self):
        return {name: value for name, value in vars(self).items() if name != "lock"}

    def __setstate__(self, state):
        vars(self).update(state, lock=threading.Lock())


@pytest.mark.parametrize("kind", [Logged, Slotted, Locked])
@pytest.mark.parametrize(
    ("duplicate", "is_deep"),
    [
        (nl.Game.copy, False),
        (copy.copy, False),
        (copy.deepcopy, True),
        (lambda game: pickle.loads(pickle.dumps(game)), True),
    ],
)
def test_copies_and_pickles_keep_the_class_and_the_attributes(kind, duplicate, is_deep):
    game = played(kind("final"), 5)
    game.metadata = {"rounds": [1]}
    other = duplicate(game)
    assert (type(other), other.title, other.log) == (kind, "final", game.log)
    assert (other.to_json(), other.log is game.log) == (game.to_json(), not is_deep)
    assert other.metadata["rounds"] is not game.metadata["rounds"]
    assert kind is not Locked or other.lock is not game.lock


def test_metadata_means_what_it_means_on_a_game(tmp_path):
    game, path = Logged("final"), tmp_path / "game.json"
    game.metadata = {"round": 1}
    game.save(path)
    game.metadata["points"] = np.int64(1)
    with pytest.raises(TypeError, match="points"):
        game.save(path)
    assert (nl.Game.load(path).metadata, game.determinize(0).metadata) == ({"round": 1}, {})
    with pytest.raises(TypeError, match="must be a dict"):
        game.metadata = "mine"
    for name in "ending", "last_event":
        with pytest.raises(AttributeError):
            setattr(game, name, None)


def test_loading_runs_the_constructor_with_the_whole_setup():
    class Counted(nl.Game):
        def __init__(self, num_players=2, **setup):
            super().__init__(num_players, **setup)
            self.moves = 0

        def play(self, move):
            super().play(move)
            self.moves += 1

    text = played(nl.Game(seed=1, handicap=[2, 0]), 5).to_json()
    loaded = Counted.from_json(text)
    assert (type(loaded), loaded.moves, loaded.to_json()) == (Counted, 5, text)


def by_title(game, rng):
    return game.legal_moves()[-len(game.title)]


def test_an_executor_gets_a_start_with_its_attributes(backend):
    options = {"start": Slotted("x"), "bots": by_title, "seed": 0, "backend": "python"}
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert arrays(nl.simulate(2, executor=pool, **options)) == arrays(nl.simulate(2, **options))
