"""What users wrote and stored keeps working. The expected values here never change."""

import hashlib
import inspect
import json
import pickle
import pickletools
import typing

import pytest

import nova_luna as nl
import surface
from helpers import DATA, DECK, arrays, played

STORED = DATA / "stored"


def test_the_public_surface_is_the_recorded_one():
    recorded, actual = set((DATA / "api.txt").read_text().splitlines()), set(surface.lines())
    assert recorded - actual == set(), (
        "these are gone or changed: the changelog needs an upgrade step"
    )
    assert actual - recorded == set(), (
        "these are new: add them to data/api.txt, or make them private"
    )


def test_nothing_else_looks_public():
    assert {name for name in dir(nl) if not name.startswith("_")} == {*nl.__all__, "envs"}


def test_type_hints_resolve():
    values = [value for _, value in surface.public()]
    functions = [
        getattr(v, "fget", v) for v in values if inspect.isroutine(v) or isinstance(v, property)
    ]
    functions += [
        v.__init__ for v in values if inspect.isclass(v) and inspect.isfunction(v.__init__)
    ]
    functions = [function for function in functions if function.__module__ != "enum"]
    assert len(functions) > 80
    for function in functions:
        assert "return" in typing.get_type_hints(function), function
    for cls in filter(inspect.isclass, values):
        typing.get_type_hints(cls)


@pytest.mark.parametrize(
    ("name", "moves", "seed", "discs_left"),
    [
        ("game-v1.json", 30, 18446744073709551615, [6, 10, 13]),
        ("game-v1-solo.json", 14, 2, [7]),
        ("game-v1-custom.json", 9, None, [2, 3]),
    ],
)
def test_stored_games(backend, name, moves, seed, discs_left):
    game = nl.Game.load(STORED / name)
    assert (len(game.history), game.seed) == (moves, seed)
    assert json.loads(game.to_json()) == json.loads((STORED / name).read_text())
    while not game.is_over:
        game.play(game.legal_moves()[-1])
    assert [player.discs_left for player in game.players] == discs_left


def test_a_stored_position(backend):
    position = nl.Position.from_json((STORED / "position-v1.json").read_text())
    assert position == nl.Game.load(STORED / "game-v1.json").position()


def test_a_stored_deck():
    assert nl.Deck.load(STORED / "deck-v1.csv") == nl.Game.load(STORED / "game-v1-custom.json").deck


def test_stored_pickles(backend):
    found, game = (
        pickle.loads((STORED / "values-v1.pickle").read_bytes()),
        nl.Game.load(STORED / "game-v1.json"),
    )
    assert found["game"].to_json() == game.to_json()
    assert found["values"] == [
        *(
            nl.Color.RED,
            nl.Task(1, 0, 2),
            DECK[15],
            DECK,
            nl.Place(1, -2, 3),
            nl.REFILL,
            nl.END_PHASE,
        ),
        *(game.players[0], game.position(), nl.Arrangement(game.players[1].display, False)),
        *(nl.bots.Random(), nl.bots.Greedy()),
    ]
    assert (type(found["error"]), str(found["error"])) == (nl.SetupError, "why")
    assert arrays(found["results"]) == found["arrays"]
    assert (found["results"].seed, found["results"].game(1).is_over) == (5, True)
    assert (found["match"].names, found["match"].win_rates().tolist()) == (
        ("greedy", "random"),
        [1, 0],
    )
    assert found["env"].agent_selection == f"player_{game.current_player}"
    found["env"].step(0)
    assert found["env"].game.history[:-1] == game.history
    found["env"].reset()


@pytest.mark.rust
def test_a_stored_search():
    assert pickle.loads((STORED / "search-v1.pickle").read_bytes()) == nl.bots.Search(
        seconds=2, workers=3
    )


def test_pickles_name_no_private_module_but_the_loader():
    game = played(nl.Game(), 9)
    results = nl.simulate(1, bots=nl.bots.Random())
    data = pickle.dumps([game, game.position(), game.players, game.history, DECK, results], 2)
    modules = {arg.split()[0] for op, arg, _ in pickletools.genops(data) if op.name == "GLOBAL"}
    assert {name for name in modules if "nova_luna" in name} == {
        "nova_luna._pickles",
        "nova_luna.bots",
    }


def test_version_1_of_the_encoding(backend):
    game = nl.Game.load(STORED / "game-v1.json")
    data = nl.encoding.observe(game, 1).tobytes() + nl.encoding.action_mask(game).tobytes()
    assert hashlib.sha256(data).hexdigest()[:16] == "895df18964604c2e"


def test_stored_codes(backend):
    for name, code in json.loads((STORED / "codes-v1.json").read_text()).items():
        position = nl.Game.load(STORED / name).position()
        assert nl.Position.from_code(code, deck=position.deck) == position
        assert position.to_code() == code


def test_stored_reports_and_metadata(backend):
    found = pickle.loads((STORED / "reports-v1.pickle").read_bytes())
    game = nl.Game.load(STORED / "game-v1.json")
    assert found["values"] == [game.events(), game.players[0].display.tasks(), list(nl.Ending)[:4]]
    assert found["game"].metadata == {"names": ["Ada", "Ben", "\u010cen\u011bk"], "round": 2.0}
