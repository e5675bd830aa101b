"""Only a bot's own fault forfeits a game, and then the others play on."""

import errno

import numpy as np
import pytest

import nova_luna as nl
import user_bots
from nova_luna.bots import Batched


def columns(result):
    return {name: column.tolist() for name, column in result.columns().items()}


@pytest.mark.parametrize("bot", [user_bots.broken, user_bots.cheat, user_bots.quitter])
def test_a_bot_that_fails_forfeits_only_that_game(backend, bot):
    result = nl.match([bot, "random", "greedy"], 2, num_players=2, seed=0, forfeit=True, discs=3)
    assert (result.forfeits, result.win_rates()[0]) == ((8, 0, 0), 0)
    games = result.columns()
    for seat in 0, 1:
        assert (games[f"forfeit_{seat}"] == (games[f"bot_{seat}"] == 0)).all()


def test_forfeits_change_no_other_game():
    bots = [user_bots.dice, "level-1"]
    assert str(nl.match(bots, 5, seed=0, forfeit=True)) == str(nl.match(bots, 5, seed=0))


def test_greedy_finishes_the_seat_and_cannot_win_for_it(backend, tmp_path):
    bots, options = ["random", "level-2", user_bots.broken], {"seed": 0, "discs": 8}
    result = nl.match(bots, 6, forfeit=True, log=tmp_path / "log", **options)
    expected, stand_in_wins = np.zeros(3), 0
    for line in (tmp_path / "log").read_text().splitlines():
        game = nl.Game.from_json(line)
        names, [forfeit] = game.metadata["names"], game.metadata["forfeits"]
        seated = [name.replace("broken", "greedy") for name in names]
        alike = nl.simulate(1, first=game.metadata["deal"], num_players=3, bots=seated, **options)
        assert (game.history, game.resigned) == (alike.game(0).history, None)
        assert (names[forfeit["seat"]], forfeit["reason"]) == ("broken", "KeyError: 'no idea'")
        stand_in_wins += game.winner == forfeit["seat"]
        winner = next(seat for seat in game.ranking if seat != forfeit["seat"])
        expected[result.names.index(names[winner])] += 1
    assert (stand_in_wins > 0, expected[1] > 15, result.forfeits) == (True, True, (0, 0, 18))
    assert result.win_rates() == pytest.approx(expected / 18)
    assert columns(nl.match(bots, 6, log=tmp_path / "log", resume=True, discs=8)) == columns(result)


def test_the_earliest_forfeit_ranks_last():
    def tires_after(tiles):
        def bot(game, rng):
            assert len(game.players[game.current_player].display) < tiles
            return user_bots.dice(game, rng)

        return bot

    bots = {"first": tires_after(0), "never": "random", "third": tires_after(9)}
    result = nl.match(bots | {"second": tires_after(1)}, 1, seed=0, forfeit=True)
    table = str(result).split("\n\n")[1].splitlines()[1:]
    assert {row.split()[1]: sum(map(int, row.split()[2:])) for row in table} == {
        "never": 12,
        "third": 8,
        "second": 4,
        "first": 0,
    }


@pytest.mark.parametrize("wrap", [lambda bot: bot, Batched])
@pytest.mark.parametrize("error", [MemoryError(), OSError(errno.EMFILE, "Too many open files")])
def test_a_fault_of_the_machine_stops_the_match_and_logs_nothing(tmp_path, error, wrap):
    def starved(*_):
        raise error

    with pytest.raises(type(error)):
        nl.match([wrap(starved), "random"], 2, forfeit=True, log=tmp_path / "log")
    assert (tmp_path / "log").read_bytes() == b""


def test_a_missing_file_is_the_bots_own_fault():
    bots = [lambda game, rng: open("no/such/weights"), "random"]  # noqa: SIM115
    assert nl.match(bots, 1, forfeit=True).forfeits == (2, 0)


def raises_at_times(batch, seeds):
    assert (seeds % 23).all()
    return batch.bot_actions("greedy")


def cheats_at_times(batch, seeds):
    return np.where(seeds % 23 == 0, 10**6, batch.bot_actions("greedy"))


def fails_at_times(game, rng):
    assert rng.random() > 0.05
    return user_bots.dice(game, rng)


@pytest.mark.parametrize("function", [raises_at_times, cheats_at_times])
@pytest.mark.parametrize("others", [["level-1"], [fails_at_times, "level-1"]])
def test_a_batched_bot_forfeits_the_games_that_it_would_alone(backend, tmp_path, function, others):
    def play(bot, log):
        bots = {"it": bot} | dict(enumerate(others))
        result = nl.match(bots, 8, seed=1, discs=4, forfeit=True, log=tmp_path / log)
        games = map(nl.Game.from_json, (tmp_path / log).read_text().splitlines())
        return result, sorted(str((game.history, game.resigned)) for game in games)

    together, batched_games = play(Batched(function), "together")
    apart, single_games = play(lambda game, rng: Batched(function)(game, rng), "apart")
    assert (columns(together), batched_games) == (columns(apart), single_games)
    assert 0 < together.forfeits[0] < 16


@pytest.mark.parametrize("count", [1, 9])
def test_a_batched_bot_keeps_its_batches(count):
    def counted(batch, seeds):
        sizes.append(len(batch))
        return batch.bot_actions("random")

    sizes, deck = [], nl.Deck(list(nl.STANDARD_DECK.values())[:2])
    nl.match([Batched(counted), *["random"] * count], 100, num_players=2, forfeit=True, deck=deck)
    assert sizes == [100] * 2 * count
