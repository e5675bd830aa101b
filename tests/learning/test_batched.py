"""A bot that chooses for many games at once."""

import pickle
import random

import gymnasium
import numpy as np
import pytest

import nova_luna as nl
import nova_luna.envs
import user_bots
from helpers import arrays, played
from nova_luna.bots import Batched

pytestmark = pytest.mark.usefixtures("backend")


def curious(batch, seeds):
    """Uses its seeds, the rows' own bots and the made-up piles, and steps the rows."""
    actions = np.where(seeds % 3 == 0, batch.bot_actions("random"), batch.bot_actions("greedy"))
    batch.step(actions)
    return np.where(batch.key() % 5 == 0, 0, actions)


def one_by_one(game, rng):
    return Batched(curious)(game, rng)


@pytest.mark.parametrize("others", [[], ["level-2"], [user_bots.dice, None, "greedy"]])
@pytest.mark.parametrize("moves", [None, 0, 7])
def test_together_it_plays_as_game_by_game(others, moves):
    start = nl.Game(1 + len(others), seed=1, discs=4 if others else None)
    options = {"num_players": start.num_players, "discs": start.discs, "seed": 2, "first": 5}
    options["start"] = None if moves is None else played(start, moves)
    together, apart = (
        nl.simulate(3, bots=[bot, *(other or bot for other in others)], record=True, **options)
        for bot in (Batched(curious), one_by_one)
    )
    assert arrays(together) == arrays(apart)
    assert all(np.array_equal(together.moves[name], apart.moves[name]) for name in apart.moves)
    assert together.game(2).to_json() == apart.game(2).to_json()


def test_it_gets_many_games_in_which_it_is_to_move_over_made_up_piles():
    def watcher(batch, seeds):
        assert (seeds.dtype, seeds.shape) == (np.uint64, (len(batch),))
        assert not batch.is_over.any()
        assert len(set(batch.current_player.tolist())) == 1
        sizes.append(len(batch))
        piles.add(tuple(batch.game(0)._engine.pile()))
        return batch.bot_actions("greedy")

    sizes, piles = [], set()
    result = nl.match([Batched(watcher), "random"], 12, seed=0, discs=2)
    assert (result.names[0], sizes[0]) == ("watcher", 12)
    assert len(sizes) < 30
    assert tuple(nl.Batch(1, seed=0).game(0)._engine.pile()) not in piles


def test_a_batch_and_the_vector_env_ask_it_together():
    def counted(batch, seeds):
        sizes.append(len(batch))
        return curious(batch, seeds)

    def seen(opponent):
        envs = gymnasium.make_vec("NovaLuna-v0", 4, opponent=opponent, seat=1)
        envs.reset(seed=0)
        return [envs.step(envs.unwrapped.action_masks().argmax(1))[0].tolist() for _ in range(3)]

    sizes, batch = [], nl.Batch.from_games([nl.Game(), played(nl.Game(discs=1)), nl.Game()])
    assert (batch.bot_actions(Batched(counted)) == batch.bot_actions(one_by_one)).all()
    assert seen(Batched(counted)) == seen(one_by_one)
    assert sizes[:2] == [2, 4]


def test_it_is_an_ordinary_bot_elsewhere():
    bot, game = pickle.loads(pickle.dumps(Batched(curious))), played(nl.Game(seed=0, discs=3), 4)
    assert bot(game, random.Random(0)) == bot(game.determinize(1), random.Random(0))
    assert game.is_legal(bot(game.position()))
    game.play_out(bot)
    with pytest.raises(nl.IllegalMoveError, match="the game is over"):
        bot(game)
    with pytest.raises(TypeError, match="function must be a callable"):
        Batched("greedy")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ([0, 1, 0], r"game 8 of seed 0, move 2\) played action 1, which is illegal"),
        ([0, 0, -410], r"game 9 of seed 0, move 2\) played action -410"),
        ([0, 0, 10**30], r"game 9 of seed 0, move 2\) played action 10+"),
        ([0, 0], r"game 7 of seed 0, move 2\).* must have the shape \(3,\), not \(2,\)"),
        (np.zeros((3, 1), int), r"game 7 .* not \(3, 1\)"),
        (np.zeros(3), "game 7 .* must be integers, not float64"),
        (None, "game 7 .* must be an array"),
    ],
)
def test_a_bad_answer_names_the_bot_the_game_and_the_move(answer, words):
    def broken(batch, seeds):
        return answer

    with pytest.raises(nl.IllegalMoveError, match=rf"bot broken \(seat 1, {words}"):
        nl.simulate(3, bots=["random", Batched(broken)], seed=0, first=7)


def test_its_error_comes_out_with_a_note():
    with pytest.raises(ZeroDivisionError) as caught:
        nl.simulate(3, bots=Batched(lambda batch, seeds: 1 // 0), seed=0)
    assert "bot <lambda> (seat 0, game 0 of seed 0, move 1)" in caught.value.__notes__[0]
