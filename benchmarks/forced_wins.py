"""Test the default budget on forced wins that were not used for tuning."""

import random
from concurrent.futures import ThreadPoolExecutor

import nova_luna as nl
from nova_luna.bots import Search

#: The budgets that play the games, and that prove the wins.
PLAYER = Search(iterations=20)
JUDGE = Search(iterations=200_000)
#: Positions are taken this many moves before the end of a game.
MOVES_LEFT = range(3, 8)


def trial(seed: int) -> tuple[bool, bool] | None:
    """Whether the default budget wins and proves a late position, if the judge proves it won."""
    game, rng = nl.Game(2, seed=seed), random.Random(seed)
    game.play_out([PLAYER, PLAYER], seed=seed)
    for _ in range(rng.choice(MOVES_LEFT)):
        game.undo()
    if JUDGE.analyze(game, rng)[0][1] < 1:
        return None
    move, value = Search().analyze(game, rng)[0]
    return JUDGE.rate(game, rng, moves=[move])[0].value == 1, value == 1


def tally(games: int, seed: int, workers: int) -> tuple[int, int, int]:
    """The number of forced wins in these games, and how many are found and proven."""
    seeds = random.Random(seed).sample(range(2**62), games)
    with ThreadPoolExecutor(workers) as executor:
        trials = [outcome for outcome in executor.map(trial, seeds) if outcome]
    return len(trials), sum(won for won, _ in trials), sum(proven for _, proven in trials)
