"""A user's program that uses the whole API. It must pass `mypy --strict` against the wheel."""

import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, assert_type

import numpy as np
from numpy.typing import NDArray

import nova_luna as nl

task = nl.Task(turquoise=2, red=1)
tile = nl.Tile(100, nl.Color.BLUE, 3, [task, nl.Task.parse("BY"), "RR"])
assert_type((task[tile.color], tile.tasks, tile.to_svg()), tuple[int, tuple[nl.Task, ...], str])
nl.Deck([*nl.STANDARD_DECK.values(), tile]).save(Path("deck.csv"))
deck = nl.Deck.load("deck.csv")
assert_type(deck.find("T1"), tuple[nl.Tile, ...])

display = nl.Display({(0, 0): tile}).with_tile(deck[1], 1, 0)
assert_type(display.support(0, 0), tuple[int, int, int, int])
assert_type(display.chain(0, 0), frozenset[tuple[int, int]])
assert_type(display.completed() + display.free_cells(), list[tuple[int, int]])

position = nl.Position([display, {}], [None, 4, deck[5], *[None] * 9], 0, deck=deck)
game = nl.Game.from_position(nl.Position.from_json(position.to_json()), seed=1, backend=nl.BACKEND)
moves: list[nl.Move] = [nl.Place(4, 0, 0), nl.REFILL, nl.END_PHASE, nl.parse_move("5@0,0")]
for move in filter(game.is_legal, moves):
    assert_type(game.preview(move), list[tuple[int, int]])
    game.play(move, deal=range(7, 7 + game.num_draws(move)))
    assert_type(game.undo(), nl.Move)
game.determinize(3).copy().save("game.json")
game = nl.Game.from_json(nl.Game.load("game.json").to_json())
assert_type(
    (game.players[0], game.wheel[0], game.winner), tuple[nl.Player, nl.Tile | None, int | None]
)
assert_type((game.position(), nl.perft(game, 2), game.is_over), tuple[nl.Position, int, bool])

assert_type(position.after("4@0,0", deal=[7]).to_dict(), dict[str, Any])
assert_type(deck.columns(), dict[str, Any])
assert_type([m for m in moves if not isinstance(m, nl.Place)], list[nl.SpecialMove])

game.metadata["names"] = ["Ada", "Ben"]
assert_type((game.events(), game.last_event), tuple[list[nl.Event], nl.Event | None])
assert_type((game.positions(), game.ending), tuple[list[nl.Position], nl.Ending | None])
assert_type(game.to_svg(preview=nl.Place(4, 0, 0)) + game.to_html(names=["A", "B"]), str)
assert_type(nl.Position.from_code(position.to_code(), deck=deck), nl.Position)
assert_type((display.tasks(), sorted(moves)), tuple[list[nl.TaskStatus], list[nl.Move]])

try:
    nl.Game(3, first_game=True).play("refill")
except (nl.IllegalMoveError, nl.FormatError, nl.SetupError, nl.BackendError) as error:
    refusal: nl.NovaLunaError = error


def cautious(game: nl.Game, rng: random.Random) -> nl.Move:
    return min(game.legal_moves(), key=lambda move: isinstance(move, nl.Place) and move.x)


def numbers(game: int, rng: random.Random) -> nl.Move:
    return nl.REFILL


search = nl.bots.Search(iterations=100)
bots: list[nl.bots.Bot] = [nl.bots.Random(), nl.bots.Greedy(), search, cautious]
assert_type(search.analyze(position), list[tuple[nl.Move, float]])
with ThreadPoolExecutor() as pool:
    results = nl.simulate(2, num_players=4, bots=bots, discs=5, owners=True, executor=pool)
assert_type(
    (results, results.game(0), results.win_rates()), tuple[nl.Results, nl.Game, NDArray[np.float64]]
)
assert_type(results.game(results.num_moves.argmin()), nl.Game)
game.copy().play_out(lambda game, rng: str(game.legal_moves()[0]))
outcome: nl.MatchResult = nl.match([cautious, "greedy"], 2, deck=deck)
assert_type(outcome.intervals(), NDArray[np.float64])
gauntlet = nl.match({"mine": cautious}, 2, against=["greedy"], sprt=(0, 10))
assert_type(gauntlet.accepted, bool | None)
assert_type(gauntlet.columns(), dict[str, NDArray[np.int64]])
best: nl.Arrangement = nl.arrange([tile, deck[1]], seconds=1)
assert_type((best.display, best.optimal), tuple[nl.Display, bool])

batch = nl.Batch(2, num_players=3, backend="python")
batch.step(batch.bot_actions("greedy"))
batch.reset(batch.is_over)
batch.put([0], batch.copy().take([1]).determinize([7]))
batch.step(batch.bot_actions("random"), where=~batch.is_over)
assert_type(batch.observe([0, 1], out=batch.observe()), NDArray[np.int8])
assert_type((batch.key(), batch.ranking), tuple[NDArray[np.uint64], NDArray[np.int64]])
game.copy().play_out([cautious, "greedy"], seed=game.key())
assert nl.simulate(1, record=True).columns()["ending"][0] in list(nl.Ending)
assert_type(nl.Batch.from_games([game]).action_mask(), NDArray[np.bool_])
assert_type(nl.encoding.split(batch.observe())["cells"], NDArray[np.int8])
assert_type(nl.encoding.observe(position, nl.encoding.VERSION), NDArray[np.int8])
action = nl.encoding.encode(game, nl.encoding.decode(game, nl.encoding.action_mask(game).argmax()))


def evaluate(features: nl.Features) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
    return features.moves[:, 0], np.full((len(features.starts) - 1, 2), 0.5)


mcts = nl.bots.MCTS(evaluate, simulations=2)
assert_type(mcts.run(nl.Batch(2), [0, 1], explore=True).policy, NDArray[np.float32])
nl.simulate(1, bots=[mcts, "greedy"], discs=3)

# Misuse must be caught too: --strict reports an ignore that is not needed.
if action < 0:
    nl.simulate(1, disks=3)  # type: ignore[call-arg]
    nl.simulte(1)  # type: ignore[attr-defined]
    game.play(17)  # type: ignore[arg-type]
    game.play_out(numbers)  # type: ignore[arg-type]
    nl.simulate(1, bots=numbers)  # type: ignore[arg-type]
    nl.envs.pettingzoo_env().step("5@0,0")  # type: ignore[arg-type]
    print(nl.REFILL.tile_id)  # type: ignore[attr-defined]
