"""Plays complete games between built-in bots."""

from collections.abc import Sequence

from nova_luna._engine import rng
from nova_luna._engine.protocol import Columns, Kind
from nova_luna._engine.pure import columns
from nova_luna._engine.pure.bots import play_out
from nova_luna._engine.pure.engine import Engine


def simulate(
    start: Engine,
    fresh: bool,
    bots: Sequence[Kind],
    seed: int,
    games: tuple[int, int],
    out: Columns,
) -> None:
    (first, count), position, writer = games, start.position().game, columns.Writer(out)
    for number in range(first, first + count):
        game, game_seed = position.copy(), rng.output(seed, number)
        if fresh:
            game.restart(game_seed)
        else:
            game.determinize(game_seed)
        play_out(game, bots, game_seed)
        writer.write(game)
