"""Handicaps and resigning."""

import json
import pickle

import jsonschema
import pytest

import nova_luna as nl
from helpers import DATA, ROOT, frames, played, visible

pytestmark = pytest.mark.usefixtures("backend")


def discs_left(view):
    return [player.discs_left for player in view.players]


@pytest.mark.parametrize("seed", range(5))
def test_a_handicap_only_takes_discs_at_the_start(seed):
    game, plain = nl.Game(3, seed=seed, handicap=[15, 0, 9]), nl.Game(3, seed=seed)
    game.play_out("greedy", seed=seed)
    for move, position in zip(game.history, game.positions()[1:], strict=True):
        plain.play(move)
        fewer = zip(discs_left(plain), [15, 0, 9], strict=True)
        assert discs_left(position) == [max(0, left - handicap) for left, handicap in fewer]
        assert position.is_over == (0 in discs_left(position))
    assert (game.discs, game.handicap, plain.handicap) == (20, (15, 0, 9), (0, 0, 0))


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        ({"num_players": 1, "handicap": [1]}, "solo game cannot have a handicap"),
        ({"handicap": [20, 0]}, "with 20 discs, a handicap must be from 0 to 19, not 20"),
        ({"num_players": 4, "first_game": True, "handicap": [0, 15, 0, 0]}, "from 0 to 14"),
        ({"handicap": [-1, 0]}, "not -1"),
        ({"handicap": [1]}, "2 numbers, one for each player"),
        ({"handicap": [1, 0, 0]}, "2 numbers, one for each player"),
    ],
)
def test_a_bad_handicap(setup, words):
    with pytest.raises(nl.SetupError, match=words):
        nl.Game(**setup)


@pytest.mark.parametrize("player", range(3))
def test_whoever_resigns_is_last_and_all_else_stays(player):
    game = played(nl.Game(3, seed=1), 20, nl.bots.Greedy())
    before = game.copy()
    game.resign(player)
    others = [seat for seat in before.ranking if seat != player]
    assert (game.ranking, game.winner, game.resigned) == ((*others, player), others[0], player)
    assert (game.is_over, game.ending, game.legal_moves()) == (True, "resigned", [])
    assert (game.history, game.last_event) == (before.history, before.last_event)
    assert (game.events(), game.positions()) == (before.events(), before.positions())
    assert game.position() != before.position()
    for call, words in [
        (game.undo, "cannot undo after a resignation"),
        (lambda: game.resign(others[0]), "the game is over"),
        (lambda: game.play(before.legal_moves()[0]), "the game is over"),
    ]:
        with pytest.raises(nl.IllegalMoveError, match=words):
            call()


def test_what_cannot_be_resigned():
    with pytest.raises(nl.IllegalMoveError, match="cannot resign a solo game"):
        nl.Game(1).resign(0)
    with pytest.raises(nl.IllegalMoveError, match="the game is over"):
        played(nl.Game()).resign(0)
    with pytest.raises(nl.SetupError, match="player must be from 0 to 1"):
        nl.Game().resign(2)
    with pytest.raises(nl.FormatError, match="invalid move"):
        nl.Game().play("resign")
    over = played(nl.Game(seed=0))
    displays = [player.display for player in over.players]
    with pytest.raises(
        nl.SetupError, match="cannot resign a solo game or a game that is already over"
    ):
        nl.Position(displays, over.wheel, over.moon, turn_order=over.turn_order, resigned=0)


def samples():
    handicapped = played(nl.Game(3, seed=5, handicap=[4, 0, 1]), 14, nl.bots.Greedy())
    resigned = played(nl.Game(seed=6), 9)
    both = played(nl.Game.from_position(handicapped.position(), seed=1), 3)
    resigned.resign(0)
    both.resign(2)
    return {"handicap": handicapped, "resigned": resigned, "both": both}


@pytest.mark.parametrize("name", ["handicap", "resigned", "both"])
def test_version_2_keeps_them(name):
    game, stored = samples()[name], json.loads((DATA / "stored" / "rulings-v2.json").read_text())
    position, stored = game.position(), stored[name]
    written = {"game": json.loads(game.to_json()), "position": json.loads(position.to_json())}
    assert written | {"code": position.to_code(), "key": str(game.key())} == stored
    assert (stored["game"]["version"], stored["position"]["version"]) == (2, 2)
    for kind in written:
        schema = json.loads((ROOT / "docs" / "schemas" / f"{kind}.schema.json").read_text())
        jsonschema.validate(stored[kind], schema)
    for read in (
        nl.Game.from_json(json.dumps(stored["game"])),
        nl.Position.from_json(json.dumps(stored["position"])),
        nl.Position.from_code(stored["code"]),
        nl.Game.from_position(position),
        *pickle.loads(pickle.dumps([game, position])),
    ):
        assert (visible(read), read.key()) == (visible(game), game.key())


def test_keys_tell_them_apart():
    games = [nl.Game(seed=0, handicap=h) for h in ([0, 0], [0, 0], [0, 0], [1, 0], [0, 1], [2, 0])]
    games[1].resign(0)
    games[2].resign(1)
    assert len({game.key() for game in games}) == 6
    assert games[0].to_json() == nl.Game(seed=0).to_json()


def test_in_version_1_fields_of_those_names_are_the_users_own():
    fields = json.loads(nl.Game(seed=0).to_json()) | {"handicap": "golf", "resigned": 1}
    game = nl.Game.from_json(json.dumps(fields))
    assert (game.is_over, json.loads(game.to_json())) == (False, fields)
    game.resign(0)
    assert nl.Game.from_json(game.to_json()).resigned == 0


def test_pictures_show_both():
    game = samples()["both"]
    game.metadata["names"] = ["Ada", "Ben", "<Cy>"]
    assert "&lt;Cy&gt; resigned" in game.to_svg()
    assert "handicap 4" in game.to_svg()
    assert "<Cy> resigned" in str(game)
    captions = [caption for caption, _, _ in frames(game.to_html())]
    assert ["resigned" in caption for caption in captions] == [False, False, False, True]


def test_runs_keep_them():
    results = nl.simulate(20, bots="greedy", seed=0, handicap=[12, 0])
    assert (results.win_rates()[0], results.game(3).handicap) == (1, (12, 0))
    assert pickle.loads(pickle.dumps(results)).game(3).to_json() == results.game(3).to_json()
    start = samples()["resigned"]
    assert nl.simulate(1, start=start).columns()["ending"].tolist() == ["resigned"]
    with pytest.raises(nl.SetupError, match="handicap is"):
        nl.simulate(1, start=start, handicap=[1, 0])
