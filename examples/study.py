"""Is there a first-player advantage, and what does a tile's cost change?"""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike

import nova_luna as nl

COSTS = [2, 5, 8, 13]


def estimate(values: ArrayLike) -> tuple[float, float]:
    """Return the mean, and the half-width of its 95% confidence interval."""
    array = np.asarray(values, float)
    return array.mean(), 1.96 * array.std() / np.sqrt(len(array))


def percent(mean: float, margin: float) -> str:
    return f"{mean:.1%} ± {margin:.1%}"


def write_table(path: Path, rows: list[list[str]]) -> None:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    path.write_text("".join(f"| {' | '.join(line)} |\n" for line in lines), encoding="utf-8")


def study_seats(bot: str, games: int, out: Path) -> None:
    rows = [["Players", "Seat 0", "Seat 1", "Seat 2", "Seat 3"]]
    for players in 2, 3, 4:
        winner = nl.simulate(games, num_players=players, bots=bot, seed=0).winner
        cells = [percent(*estimate(winner == seat)) for seat in range(players)]
        rows.append([str(players), *cells, *[""] * (4 - players)])
    write_table(out / "seats.md", rows)


def wins_when_forced(tile: nl.Tile, deck: nl.Deck, bot: str, seed: int) -> bool:
    """Return whether player 0 wins this deal when forced to take the tile first."""
    game = nl.Game(seed=seed, deck=deck, pile=[tile.id])
    game.play(nl.Place(tile.id, 0, 0))
    game.play_out(bot, seed=seed)
    return game.winner == 0


def study_tile(tile: nl.Tile, bot: str, games: int, out: Path) -> None:
    rows = [["Cost", "Taken in", "Wins if chosen", "Wins if forced", "Solo score"]]
    usual = nl.simulate(games, num_players=1, bots=bot, seed=0).score
    assert usual is not None
    observed, caused = [], []
    for cost in COSTS:
        # The ids stay the same, so each seed deals the same tiles in the same order.
        changed = nl.Tile(tile.id, tile.color, cost, tile.tasks)
        deck = nl.Deck({**nl.STANDARD_DECK, tile.id: changed}.values())
        results = nl.simulate(games, bots=bot, seed=0, deck=deck, owners=True)
        solo = nl.simulate(games, num_players=1, bots=bot, seed=0, deck=deck).score
        assert results.owner is not None
        assert solo is not None
        taker = results.owner[:, list(deck).index(tile.id)]
        observed.append(estimate((taker == results.winner)[taker >= 0]))
        caused.append(estimate([wins_when_forced(tile, deck, bot, seed) for seed in range(games)]))
        rates = percent(*observed[-1]), percent(*caused[-1])
        points = "{:+.2f} ± {:.2f}".format(*estimate(solo - usual))
        rows.append([str(cost), f"{(taker >= 0).mean():.0%}", *rates, points])
    write_table(out / "tile.md", rows)

    figure, plot = plt.subplots(figsize=(7, 3.6), layout="constrained")
    plot.axhline(50, color="gray", linewidth=0.8)
    for estimates, label, form in (observed, rows[0][2], "s--"), (caused, rows[0][3], "o-"):
        means, margins = 100 * np.transpose(estimates)
        plot.errorbar(COSTS, means, margins, fmt=form, capsize=4, label=label)
    plot.set(xlabel=f"cost of tile {tile.id}", ylabel="games won (%)", xticks=COSTS)
    plot.legend()
    figure.savefig(out / "tile.png", dpi=150)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--bot", default="level-8", help="the name of a built-in bot")
    parser.add_argument("--tile", type=int, default=63, choices=nl.STANDARD_DECK, metavar="ID")
    parser.add_argument("--out", type=Path, default=Path("study"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    study_seats(options.bot, 2 * options.games, options.out)
    study_tile(nl.STANDARD_DECK[options.tile], options.bot, options.games, options.out)
