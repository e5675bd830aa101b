"""The built-in bots that do not search."""

from collections.abc import Sequence

from nova_luna._engine.protocol import Kind
from nova_luna._engine.pure.rules.game import Game
from nova_luna._engine.pure.rules.state import State
from nova_luna._engine.rng import below, bot_bits, output
from nova_luna._values.moves import PACKED_END_PHASE

#: The percentage of each bot's moves that are greedy. The rest are random.
GREEDY: dict[Kind, int] = {"random": 0, "greedy": 100, "level-1": 50, "level-2": 73, "level-3": 100}


def choose(bot: Kind, state: State, bits: int) -> int:
    """Return the bot's move. The game must not be over."""
    moves = _greedy(state) if below(output(bits, 0), 100) < GREEDY[bot] else state.legal_moves()
    return moves[below(bits, len(moves))]


def play_out(game: Game, bots: Sequence[Kind], seed: int) -> None:
    """Play the game to the end, with one bot per seat."""
    while not game.state.table.is_over:
        bot = bots[game.state.table.track.order[0]]
        game.play(choose(bot, game.state, bot_bits(seed, len(game.past))))


def _greedy(state: State) -> list[int]:
    if not state.table.check_end_phase():
        return [PACKED_END_PHASE]
    scores = [(tasks, -tile.cost) for tile, tasks in state.for_each_gain()]
    best = max(scores)
    return [
        packed for packed, score in zip(state.legal_moves(), scores, strict=False) if score == best
    ]
