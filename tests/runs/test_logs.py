"""The log of a match."""

import shutil

import pytest

import nova_luna as nl
import user_bots
from helpers import DATA, DECK

BOTS = {"Ada": "greedy", "Ben": user_bots.dice, "Cy": user_bots.cheat}
OPTIONS = {"num_players": 2, "forfeit": True, "discs": 3, "handicap": [0, 1, 0]}
STORED = DATA / "stored" / "match-log-v1.jsonl"


@pytest.fixture
def log(tmp_path):
    """The stored log of two deals with seed 5."""
    return shutil.copyfile(STORED, tmp_path / "log.jsonl")


def lines(path):
    return sorted(path.read_bytes().splitlines())


def test_each_game_is_a_line(backend, tmp_path):
    result = nl.match(BOTS, 2, seed=5, log=tmp_path / "new", **OPTIONS)
    assert lines(tmp_path / "new") == lines(STORED)
    games = [nl.Game.from_json(line) for line in lines(STORED)]
    winners = [game.metadata["names"][game.winner] for game in games]
    assert [winners.count(name) / 8 for name in BOTS] == result.win_rates().tolist()
    assert sorted(game.metadata["deal"] for game in games) == [0] * 6 + [1] * 6
    for game in games:
        names = game.metadata["names"]
        assert game.handicap == tuple(int(name == "Ben") for name in names)
        assert game.resigned == (names.index("Cy") if "Cy" in names else None)
        assert ("played 'refill'" in game.metadata.get("forfeit", "")) == ("Cy" in names)


@pytest.mark.parametrize("players", [1, 3])
def test_built_in_bots_log_the_games_of_their_run(backend, tmp_path, players):
    bots, log = ["greedy", "random", "level-1"], tmp_path / "log"
    result = nl.match(bots, 2, num_players=players, seed=1, log=log)
    games = {nl.Game.from_json(line).history for line in lines(log)}
    run = nl.simulate(2, num_players=players, bots=bots[:players], seed=1)
    assert (len(games), {run.game(0).history, run.game(1).history} <= games) == (6, True)
    assert str(nl.match(bots, 2, num_players=players, log=log)) == str(result)


def test_a_match_that_is_killed_at_any_byte_ends_as_one_that_ran_through(log):
    whole, expected = log.read_bytes(), str(nl.match(BOTS, 2, seed=5, **OPTIONS))
    first = whole.index(b"\n")
    for size in 0, 1, 20, first - 1, first, first + 1, first + 2, len(whole) // 2, len(whole) - 1:
        log.write_bytes(whole[:size])
        assert (
            str(nl.match(BOTS, 2, seed=None if size >= first else 5, log=log, **OPTIONS))
            == expected
        )
        assert lines(log) == lines(STORED)


def test_only_the_missing_games_are_played(log):
    def played(deals):
        calls = [(0, 0)]
        result = nl.match(BOTS, deals, log=log, progress=lambda *c: calls.append(c), **OPTIONS)
        assert str(result) == str(nl.match(BOTS, deals, seed=5, **OPTIONS))
        return calls[-1][0]

    log.write_bytes(b"".join(line + b"\r\n\n" for line in lines(log)[::2]))
    assert [played(2), played(2), played(1), played(3)] == [6, 0, 0, 6]
    assert len(list(filter(None, lines(log)))) == 18


def test_an_error_loses_no_earlier_job(tmp_path):
    def bot(game, rng):
        if (tmp_path / "log").stat().st_size:
            raise KeyboardInterrupt
        return user_bots.dice(game, rng)

    with pytest.raises(KeyboardInterrupt):
        nl.match([bot, "random"], 9, log=tmp_path / "log")
    assert nl.Game.from_json(lines(tmp_path / "log")[0]).is_over


@pytest.mark.parametrize(
    ("bots", "change", "words"),
    [
        (BOTS, {"seed": 6}, "the seed 5"),
        (BOTS | {"Ada": "random"}, {}, "other bots"),
        (list(BOTS.values()), {}, "other bots"),
        (BOTS, {"discs": 4}, "another set-up"),
        (BOTS, {"num_players": 3}, "another set-up"),
        (BOTS, {"handicap": [0, 0, 1]}, "another set-up"),
        (BOTS, {"deck": nl.Deck(list(DECK.values())[1:])}, "another set-up"),
    ],
)
def test_the_log_of_another_match_is_refused_and_left_alone(log, bots, change, words):
    log.write_bytes(before := log.read_bytes()[:-9])
    with pytest.raises(nl.SetupError, match=f"log.jsonl, line 1: the log has {words}"):
        nl.match(bots, 2, log=log, **OPTIONS | change)
    assert log.read_bytes() == before


@pytest.mark.parametrize(
    "make",
    [
        lambda whole: b"my notes",
        lambda whole: whole + b"my notes",
        lambda whole: whole[:50] + b"\n" + whole,
        lambda whole: nl.Game().to_json().encode(),
        lambda whole: whole.replace(b'"match":{"version":1', b'"match":{"version":2'),
    ],
)
def test_a_file_that_is_no_log_is_refused_and_left_alone(log, make):
    log.write_bytes(before := make(log.read_bytes()))
    with pytest.raises(nl.FormatError, match=r"log.jsonl, line \d+: "):
        nl.match(BOTS, 2, log=log, **OPTIONS)
    assert log.read_bytes() == before
