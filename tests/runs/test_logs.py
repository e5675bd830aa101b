"""The log of a match."""

import json
import os
import re
import shutil
import threading

import pytest

import nova_luna as nl
import user_bots
from helpers import DATA, DECK

BOTS = {"Ada": "greedy", "Ben": user_bots.dice, "Cy": user_bots.cheat}
OPTIONS = {"num_players": 2, "forfeit": True, "discs": 3, "handicap": [0, 1, 0]}
RESUME = OPTIONS | {"resume": True}
STORED = DATA / "stored" / "match-log-v2.jsonl"


@pytest.fixture(params=[1, 2])
def log(request, tmp_path):
    """The stored log of two deals with seed 5, in each version."""
    stored = STORED.with_name(f"match-log-v{request.param}.jsonl")
    return shutil.copyfile(stored, tmp_path / "log.jsonl")


def lines(path):
    return sorted(path.read_bytes().splitlines())


def histories(path):
    games = map(nl.Game.from_json, filter(None, lines(path)))
    return sorted((game.metadata["deal"], game.metadata["names"], str(game)) for game in games)


def standings(result):
    """What it prints, apart from how many games came from the log."""
    return re.sub(r", \d+ games? from the log", "", str(result))


def test_each_game_is_a_line(backend, tmp_path):
    result = nl.match(BOTS, 2, seed=5, log=tmp_path / "new", **OPTIONS)
    assert histories(tmp_path / "new") == histories(STORED.with_name("match-log-v1.jsonl"))
    games, stored = ([json.loads(x) for x in lines(path)] for path in (tmp_path / "new", STORED))
    for forfeit in (f for game in games + stored for f in game["metadata"].get("forfeits", [])):
        assert "played 'refill'" in forfeit.pop("reason")
    assert games == stored
    games = [nl.Game.from_json(line) for line in lines(STORED)]
    winners = [game.metadata["names"][game.winner] for game in games]
    assert [winners.count(name) / 8 for name in BOTS] == result.win_rates().tolist()
    assert sorted(game.metadata["deal"] for game in games) == [0] * 6 + [1] * 6
    for game in games:
        names, forfeits = game.metadata["names"], game.metadata.get("forfeits", [])
        assert [bot["name"] for bot in game.metadata["match"]["bots"]] == names
        assert game.handicap == tuple(int(name == "Ben") for name in names)
        assert game.resigned == (names.index("Cy") if "Cy" in names else None)
        expected = [(game.resigned, game.resigned + 1)] if "Cy" in names else []
        assert [(forfeit["seat"], forfeit["move"]) for forfeit in forfeits] == expected


@pytest.mark.parametrize("players", [1, 3])
def test_built_in_bots_log_the_games_of_their_run(backend, tmp_path, players):
    bots, log = ["greedy", "random", "level-1"], tmp_path / "log"
    result = nl.match(bots, 2, num_players=players, seed=1, log=log)
    games = {nl.Game.from_json(line).history for line in lines(log)}
    run = nl.simulate(2, num_players=players, bots=bots[:players], seed=1)
    assert (len(games), {run.game(0).history, run.game(1).history} <= games) == (6, True)
    resumed = nl.match(bots, 2, num_players=players, log=log, resume=True)
    assert (standings(resumed), "6 games from the log" in str(resumed)) == (str(result), True)


def figures(result):
    return {name: column.tolist() for name, column in result.columns().items()}


@pytest.mark.parametrize("zeros", [0, 5000, 1_500_000])
def test_a_match_that_crashes_at_any_byte_ends_like_one_that_ran_through(log, zeros):
    whole, expected = log.read_bytes(), figures(nl.match(BOTS, 2, seed=5, **OPTIONS))
    first = whole.index(b"\n")
    for size in 0, 1, 20, first - 1, first, first + 1, first + 2, len(whole) // 2, len(whole) - 1:
        log.write_bytes(whole[:size] + bytes(zeros))
        seed = None if size >= first else 5
        assert figures(nl.match(BOTS, 2, seed=seed, log=log, **RESUME)) == expected
        assert histories(log) == histories(STORED)


def test_only_the_missing_games_are_played(log):
    def played(deals):
        calls = [(0, 0)]
        result = nl.match(BOTS, deals, log=log, progress=lambda *c: calls.append(c), **RESUME)
        assert figures(result) == figures(nl.match(BOTS, deals, seed=5, **OPTIONS))
        assert f"{6 * deals - calls[-1][0]} games from the log" in str(result)
        assert "First forfeit by Cy: IllegalMoveError: bot cheat" in str(result)
        return calls[-1][0]

    log.write_bytes(b"".join(line + b"\r\n\n" for line in lines(log)[::2]))
    assert [played(2), played(2), played(1), played(3)] == [6, 0, 0, 6]
    assert len(list(filter(None, lines(log)))) == 18


def test_a_late_entrant_plays_only_its_own_games(log):
    bots, options = {"Di": "level-1"} | BOTS, RESUME | {"handicap": [0, 0, 1, 0]}
    result = nl.match(bots, 2, log=log, **options)
    assert figures(result) == figures(nl.match(bots, 2, seed=5, **options | {"resume": False}))
    assert ("12 games from the log" in str(result), len(lines(log))) == (True, 24)
    gauntlet = nl.match({"Di": "level-1"}, 2, against=BOTS, log=log, **options)
    assert ("12 games from the log" in str(gauntlet), len(lines(log))) == (True, 24)


@pytest.mark.parametrize(
    ("name", "bots", "options"),
    [
        ("three", {"Ada": "greedy", "Ben": "random", "Cy": user_bots.broken}, {"discs": 3}),
        ("solo", ["greedy", "random"], {"num_players": 1}),
    ],
)
def test_the_games_of_version_1_count_as_they_were_logged(tmp_path, name, bots, options):
    folder = STORED.with_name("matches-0.2")
    expected = json.loads((folder / "contents.json").read_text())[name]
    log = shutil.copyfile(folder / f"{name}-v1.jsonl", tmp_path / "log")
    result = nl.match(bots, 3, log=log, resume=True, **options)
    means = result.mean_scores() if name == "solo" else result.win_rates()
    assert means.tolist() == pytest.approx(expected["means"])
    assert list(result.forfeits) == expected["forfeits"]
    assert expected["crosstable"] in str(result)


def test_a_log_with_games_needs_resume(log):
    log.write_bytes(before := log.read_bytes()[:-9])
    with pytest.raises(nl.SetupError, match="already has games; to reuse them, pass resume=True"):
        nl.match(BOTS, 2, seed=5, log=log, **OPTIONS)
    assert log.read_bytes() == before


def test_a_log_serves_one_match_at_a_time(tmp_path):
    def second_match(done, total):
        with pytest.raises(nl.SetupError, match="in use by another match"):
            nl.match(["random"] * 2, 1, log=tmp_path / "log", resume=True)
        refusals.append(done)

    refusals = []
    nl.match(["random"] * 2, 1, log=tmp_path / "log", progress=second_match)
    assert refusals[-1] == 2
    assert nl.match(["random"] * 2, 2, log=tmp_path / "log", resume=True).deals == 2


def test_lines_reach_the_disk_while_a_long_game_is_played(tmp_path, monkeypatch):
    def bot(game, rng):
        if (tmp_path / "log").stat().st_size:
            assert synced.wait(60)
        return user_bots.dice(game, rng)

    synced = threading.Event()
    monkeypatch.setattr(os, "fsync", lambda file: os.fstat(file).st_size and synced.set())
    nl.match([bot, "random"], 1, log=tmp_path / "log")
    assert synced.is_set()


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
        (BOTS | {"Ada": "random"}, {}, "Ada as greedy, not as random"),
        (list(BOTS.values()), {}, "the bot Ada, which is not in this match"),
        (BOTS, {"discs": 4}, "a different number of"),
        (BOTS, {"num_players": 3}, "a different number of"),
        (BOTS, {"handicap": [0, 0, 1]}, "Ben with a handicap of 1, not 0"),
        (BOTS, {"deck": nl.Deck(list(DECK.values())[1:])}, "a different .* deck"),
    ],
)
def test_the_log_of_another_match_is_refused_and_left_alone(log, bots, change, words):
    log.write_bytes(before := log.read_bytes()[:-9])
    with pytest.raises(nl.SetupError, match=f"log.jsonl, line 1: the log has {words}"):
        nl.match(bots, 2, log=log, **RESUME | change)
    assert log.read_bytes() == before


@pytest.mark.parametrize(
    "make",
    [
        lambda whole: b"my notes",
        lambda whole: whole + b"my notes",
        lambda whole: whole[:50] + b"\n" + whole,
        lambda whole: nl.Game().to_json().encode(),
        lambda whole: re.sub(rb'"match":{"version":\d', b'"match":{"version":3', whole),
        lambda whole: whole.replace(b'"deal":0', b'"deal":1'),
        lambda whole: whole.replace(b"\n", b"\r"),
        lambda whole: whole[:50] + bytes(50) + whole,
        lambda whole: whole.decode().encode("utf-16"),
    ],
)
def test_a_file_that_is_not_a_log_is_refused_and_left_alone(log, make):
    log.write_bytes(before := make(log.read_bytes()))
    with pytest.raises(nl.FormatError, match=r"log.jsonl, line \d+: "):
        nl.match(BOTS, 2, log=log, **RESUME)
    assert log.read_bytes() == before
