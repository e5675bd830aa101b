"""Matches, gauntlets and their standings."""

import itertools
import json
import pickle

import numpy as np
import pytest

import nova_luna as nl
import user_bots
from helpers import DATA


def test_each_bot_plays_each_deal_from_each_seat(backend):
    bots = ["random", user_bots.dice, user_bots.first_move]
    result, wins = nl.match(bots, 8, seed=5, discs=5), np.zeros(3)
    for shift in range(3):
        seated = bots[shift:] + bots[:shift]
        wins += np.roll(
            nl.simulate(8, num_players=3, bots=seated, seed=5, discs=5).win_rates(), shift
        )
    assert result.win_rates() == pytest.approx(wins / 3)
    assert result.names == ("random", "dice", "first_move")


def test_the_interval_respects_the_pairing():
    # A bot against itself splits every deal, which says far more than 400 separate games would.
    (low, high), _ = nl.match(["random", "random"], 200, seed=0).intervals()
    assert 0.48 < low < 0.5 < high < 0.52


def test_every_pair_plays_each_deal_from_both_seats(backend):
    bots = {"a": "greedy", "b": "random", "c": user_bots.dice, "d": "level-1", "e": "random"}
    result, wins = nl.match(bots, 2, seed=1, discs=3, handicap=[0, 1, 2, 0, 0]), np.zeros((5, 5))
    for pair in itertools.permutations(range(5), 2):
        seated, handicap = [[*bots.values()][i] for i in pair], [[0, 1, 2, 0, 0][i] for i in pair]
        for seat in nl.simulate(2, bots=seated, seed=1, discs=3, handicap=handicap).winner:
            wins[pair[seat], pair[1 - seat]] += 1
    assert (result.names, result.num_players) == (tuple("abcde"), 2)
    assert result.win_rates().tolist() == (wins.sum(axis=1) / 16).tolist()
    order = np.argsort(-wins.sum(axis=1), kind="stable")
    printed = [line.split()[2:] for line in str(result).splitlines()[-5:]]
    assert printed == [[f"{wins[i, j]:.0f}" for j in order if j != i] for i in order]


def test_names_are_distinct_and_stay_text():
    assert nl.match(["greedy"] * 3, 1).names == ("greedy", "greedy#2", "greedy#3")
    result = nl.match({"<b>\x1b[2J\n": "random", "x": "random"}, 1)
    assert (result.names[0], "<b>" in result._repr_html_()) == ("<b> [2J", False)


def test_ratings_follow_the_odds():
    result = nl.match(["level-2", "greedy"], 300, seed=0)
    rate, (first, (rating, low, high)) = result.win_rates()[1], result.elo()
    assert (first.tolist(), low < rating < high) == ([0, 0, 0], True)
    assert rating == pytest.approx(400 * np.log10(rate / (1 - rate)), abs=1)
    with pytest.raises(nl.SetupError, match="two seats"):
        nl.match(["random"] * 3, 1).elo()


@pytest.mark.parametrize("deals", [1, 20])
def test_a_bound_that_the_games_do_not_give_is_infinite(deals):
    bots = ["random", "greedy", user_bots.broken, "random"]
    result = nl.match(bots, deals, num_players=2, seed=0, forfeit=True)
    assert np.isinf(result.elo()).tolist() == [
        [False, False, False],
        [False, False, True],
        [False, True, False],
        [False, False, False],
    ]
    assert ("to +inf" in str(result), "-inf to" in str(result)) == (True, True)


def test_a_gauntlet_is_part_of_a_round_robin(backend):
    bots, against = {"a": "greedy", "b": user_bots.dice}, ["level-1", "random", "greedy"]
    options = {"seed": 1, "discs": 3, "handicap": [0, 1, 0, 2, 0]}
    result = nl.match(bots, 3, against=against, **options)
    everyone = nl.match(bots | {name: name for name in against}, 3, **options)
    assert result.names == everyone.names == ("a", "b", "level-1", "random", "greedy")
    games = rows(result)
    assert sorted(games) == sorted(g for g in rows(everyone) if (g[1] < 2) != (g[2] < 2))
    winners = [game[3] for game in games]
    assert result.win_rates() == pytest.approx(np.bincount(winners, None, 5) / [18, 18, 12, 12, 12])
    assert [len(line.split()) - 2 for line in str(result).splitlines()[-5:]].count(3) == 2


def rows(result):
    return list(zip(*(column.tolist() for column in result.columns().values()), strict=True))


@pytest.mark.parametrize("seats", [1, 2, 3])
def test_columns_have_every_game(backend, seats):
    bots = ["greedy", "random", "level-1"]
    result = pickle.loads(pickle.dumps(nl.match(bots, 4, num_players=seats, seed=2)))
    columns, numbers = result.columns(), range(seats)
    outcome = "score" if seats == 1 else "winner"
    names = ["deal", *(f"bot_{n}" for n in numbers), outcome, *(f"forfeit_{n}" for n in numbers)]
    assert list(columns) == names
    assert {column.dtype for column in columns.values()} == {np.dtype(np.int64)}
    assert len(set(rows(result))) == 4 * (6 if seats == 2 else 3)
    for deal, *row in rows(result):
        seated = [bots[bot] for bot in row[:seats]]
        game = nl.simulate(1, first=deal, num_players=seats, bots=seated, seed=2)
        expected = game.score[0] if seats == 1 else row[game.winner[0]]
        assert row[seats:] == [expected] + [0] * seats


def test_the_totals_of_a_long_match_agree_with_its_games():
    result = nl.match(["random", "random", "random"], 12_000, num_players=2, seed=0, discs=1)
    wins = np.bincount(result.columns()["winner"])
    assert result.win_rates() == pytest.approx(wins / 48_000)


def test_a_sequential_test_stops_at_the_same_deal_however_it_is_played(tmp_path):
    bots, options = ["level-3", "level-2"], {"sprt": (0, 60), "seed": 4, "discs": 10}
    result = nl.match(bots, 10**6, workers=1, **options)
    assert (result.accepted, 5 < result.deals < 200) == (True, True)
    assert "accepted; level-3 leads level-2 by 60 Elo rather than 0" in str(result)
    assert rows(nl.match(bots, 10**6, workers=5, **options)) == rows(result)
    assert rows(nl.match(bots, result.deals, seed=4, discs=10)) == rows(result)

    options |= {"log": tmp_path / "log", "resume": True}
    short = nl.match(bots, result.deals - 1, **options)
    assert (short.accepted, "undecided" in str(short)) == (None, True)
    for _ in range(2):
        resumed = pickle.loads(pickle.dumps(nl.match(bots, 1000, **options)))
        assert (resumed.accepted, rows(resumed)) == (True, rows(result))
    assert nl.match(bots[::-1], 1000, **options).accepted is False
    assert nl.match(bots, 1).accepted is None


@pytest.mark.parametrize("name", ["contest", "pair", "three", "solo"])
def test_a_result_that_0_2_pickled(name):
    folder = DATA / "stored" / "matches-0.2"
    result = pickle.loads((folder / "results.pickle").read_bytes())[name]
    expected = json.loads((folder / "contents.json").read_text())[name]
    means = result.mean_scores() if name == "solo" else result.win_rates()
    assert means.tolist() == pytest.approx(expected["means"])
    assert result.intervals() == pytest.approx(np.array(expected["intervals"]))
    for field in "names", "deals", "num_players", "seed", "forfeits":
        assert json.loads(json.dumps(getattr(result, field))) == expected[field]
    assert str(result).partition("\n\n")[2] == expected["crosstable"]
    if name == "pair":
        assert result.elo()[:, 0] == pytest.approx(expected["ratings"])
    assert result.accepted is None
    with pytest.raises(nl.NovaLunaError, match="kept only the totals"):
        pickle.loads(pickle.dumps(result)).columns()


def test_a_result_of_an_older_pickle_has_ratings():
    result = nl.match(["level-2", "greedy"], 20, seed=0)
    load, arguments = result.__reduce__()
    assert str(load(*arguments[:5])) == str(pickle.loads(pickle.dumps(result))) == str(result)


def test_solo_gives_mean_scores(backend):
    result = nl.match(["greedy", "random"], 10, num_players=1, seed=2)
    expected = [nl.simulate(10, num_players=1, bots=b, seed=2).score.mean() for b in result.names]
    assert result.mean_scores().tolist() == expected
    assert nl.match(["greedy"], 10, seed=2).mean_scores().tolist() == expected[:1]
    assert f"{expected[0]:.1f}" in str(result)
    with pytest.raises(nl.SetupError, match="no winner"):
        result.win_rates()


@pytest.mark.parametrize(
    ("bots", "options", "error", "words"),
    [
        ([], {}, nl.SetupError, "number of bots"),
        (["random"] * 101, {}, nl.SetupError, "number of bots"),
        (["random"] * 5, {"num_players": 4}, nl.SetupError, "takes 4 bots, not 5"),
        (["random"], {"forfeit": True}, nl.SetupError, "solo game cannot be forfeited"),
        (["random"] * 5, {"handicap": [1, 0]}, nl.SetupError, "5 numbers, one for each bot"),
        (["random"], {"against": []}, nl.SetupError, "at least one to play against"),
        (["random"], {"against": ["random"] * 2, "num_players": 3}, nl.SetupError, "2 seats"),
        (["random"], {"against": "greedy"}, TypeError, "against must be a sequence"),
        (["random"] * 3, {"sprt": (0, 10)}, nl.SetupError, "exactly two bots"),
        (["random"] * 2, {"sprt": (10, 0)}, nl.SetupError, "lower one first"),
        (["random"] * 2, {"sprt": (0, np.nan)}, nl.SetupError, "from -1000 to 1000"),
        (["random"] * 2, {"sprt": (0, 5, 10)}, nl.SetupError, "two Elo differences"),
        (["random"] * 2, {"resume": True}, nl.SetupError, "no log to resume"),
        (["random", "run:./bot"], {}, nl.SetupError, "unknown bot 'run:./bot'"),
        ("random", {}, TypeError, "sequence"),
        (["random"] * 2, {"deals": 0}, nl.SetupError, "deals"),
        (["random"] * 2, {"deals": 10**13}, nl.SetupError, "deals must be from 1"),
        (["random"] * 2, {"num_players": 3}, nl.SetupError, "num_players"),
        (
            ["random", user_bots.broken],
            {},
            KeyError,
            r"bot broken \(seat 1, game 0 of seed 3, move 2\)",
        ),
        (
            ["random", user_bots.cheat],
            {},
            nl.IllegalMoveError,
            r"bot cheat \(.*move 2\) played 'refill'",
        ),
        ([lambda game, rng: None], {}, nl.IllegalMoveError, "<lambda> .* played None"),
    ],
)
def test_bad_matches(bots, options, error, words):
    with pytest.raises(error, match=words):
        nl.match(bots, **{"deals": 2, "seed": 3} | options)
