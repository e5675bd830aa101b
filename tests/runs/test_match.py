"""Matches, and their intervals."""

import itertools
import pickle

import numpy as np
import pytest

import nova_luna as nl
import user_bots
from nova_luna._runs.statistics import Tally, elo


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
    # A bot against itself splits every deal, which tells far more than 400 separate games would.
    (low, high), _ = nl.match(["random", "random"], 200, seed=0).intervals()
    assert 0.48 < low < 0.5 < high < 0.52


@pytest.mark.parametrize("rate", [0.5, 0.9, 0.99])
@pytest.mark.parametrize("shared_luck", [0.0, 1.0])
def test_rate_intervals_cover_the_truth(rate, shared_luck):
    rng = np.random.default_rng(0)
    games = rng.random((2, 2000, 100)) < rate
    wins = games[0].astype(int) + np.where(rng.random((2000, 100)) < shared_luck, *games)
    intervals = np.array([Tally().add(sample).rate_interval(2) for sample in wins])
    assert ((intervals[:, 0] <= rate) & (rate <= intervals[:, 1])).mean() > 0.935


@pytest.mark.parametrize(
    ("count", "quantile"), [(2, 12.706), (6, 2.571), (10, 2.262), (1000, 1.962)]
)
def test_mean_intervals_use_students_quantiles(count, quantile):
    sample = np.arange(count) ** 2
    low, high = Tally().add(sample).interval()
    assert (high - low) / 2 / (sample.std(ddof=1) / count**0.5) == pytest.approx(
        quantile, abs=0.005
    )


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


def test_ratings_follow_the_odds_and_stay_finite():
    result = nl.match(["level-2", "greedy"], 300, seed=0)
    rate, (first, (rating, low, high)) = result.win_rates()[1], result.elo()
    assert (first.tolist(), low < rating < high) == ([0, 0, 0], True)
    assert rating == pytest.approx(400 * np.log10(rate / (1 - rate)), abs=1)
    for deals in 1, 20:
        sweep = nl.match(["random", "greedy", "level-1"], deals, num_players=2, seed=0).elo()
        assert (np.isfinite(sweep).all(), sweep[1, 0] > 0) == (True, True)
    with pytest.raises(nl.SetupError, match="two seats"):
        nl.match(["random"] * 3, 1).elo()


@pytest.mark.parametrize("ratings", [[0, 200], [0, 100, -200, 300, 700]])
@pytest.mark.parametrize("shared_luck", [0.0, 0.5])
def test_rating_intervals_cover_the_truth(ratings, shared_luck):
    rng, true, deals = np.random.default_rng(0), np.array(ratings), 50
    chances, covered = 1 / (1 + 10 ** ((true - true[:, None]) / 400)), []
    for _ in range(1000):
        # On some deals, all games have the same luck.
        own, shared = rng.random((deals, 2, *chances.shape)), rng.random((2, deals, 1, 1, 1))
        won = np.triu(np.where(shared[0] < shared_luck, shared[1], own) < chances, 1).sum(axis=1)
        wins = won + np.triu(2 - won, 1).swapaxes(1, 2)
        points = wins.sum(axis=2)
        _, low, high = elo(wins.sum(axis=0), points.T @ points, deals).T
        covered.append(((low <= true) & (true <= high))[1:])
    assert 0.935 < np.mean(covered) < 0.975


def test_a_result_of_an_older_pickle_has_ratings():
    result = nl.match(["level-2", "greedy"], 20, seed=0)
    load, arguments = result.__reduce__()
    assert str(load(*arguments[:5])) == str(pickle.loads(pickle.dumps(result))) == str(result)


@pytest.mark.parametrize("bot", [user_bots.broken, user_bots.cheat, user_bots.quitter])
def test_a_bot_that_fails_forfeits_that_game_alone(backend, bot):
    result = nl.match([bot, "random", "greedy"], 2, num_players=2, seed=0, forfeit=True, discs=3)
    assert (result.forfeits, result.win_rates()[0]) == ((8, 0, 0), 0)
    assert nl.match(["random", bot, "greedy"], 2, forfeit=True).forfeits == (0, 6, 0)


def test_forfeits_change_no_other_game():
    bots = [user_bots.dice, "level-1"]
    assert str(nl.match(bots, 5, seed=0, forfeit=True)) == str(nl.match(bots, 5, seed=0))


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
        (["random"] * 5, {"handicap": [1, 0]}, nl.SetupError, "for each bot, which makes 5"),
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
