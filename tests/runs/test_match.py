"""Matches, and their intervals."""

import numpy as np
import pytest

import nova_luna as nl
import user_bots
from nova_luna._runs.statistics import Tally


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
        (["random"] * 5, {}, nl.SetupError, "number of bots"),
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
