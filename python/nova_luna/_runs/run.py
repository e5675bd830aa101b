"""A run: a numbered series of games, each of which depends on its number alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from nova_luna._engine import rng, shapes
from nova_luna._engine.protocol import Columns
from nova_luna._game import agents, referee
from nova_luna._game.agents import Agent, AnyBot
from nova_luna._game.batch_referee import BatchReferee
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._game.referee import Forfeit
from nova_luna._game.setup import Setup, SetupArgs
from nova_luna._values import checks
from nova_luna._values.errors import SetupError
from nova_luna._values.moves import END_PHASE, REFILL, Move, Place

#: The moves other than placements, by their number in the column `kind`.
_SPECIAL_MOVES: dict[int, Move] = {1: REFILL, 2: END_PHASE}


@dataclass(frozen=True)
class Run:
    setup: Setup
    #: The game to continue from. Without it, each game gets a new deal.
    start: Game | None
    agents: tuple[Agent, ...]
    seed: int
    #: What to keep of each game, from `shapes.COLUMNS` and `shapes.MOVE_COLUMNS`.
    columns: tuple[str, ...] = ("winner", "score", "num_moves", "discs_left")

    @classmethod
    def of(
        cls,
        num_players: int | None,
        bots: AnyBot | Iterable[AnyBot],
        seed: int | None,
        args: SetupArgs,
        start: Game | Position | None = None,
    ) -> Self:
        """The run that the arguments of `simulate` ask for."""
        game = None if start is None else _continued(start, num_players, args)
        setup = game._setup if game else Setup.of(2 if num_players is None else num_players, **args)
        seated = agents.for_seats(bots, setup.num_players)
        return cls(setup, game, seated, checks.seed_or_random(seed))

    def play(self, numbers: range, forfeits: Sequence[list[Forfeit]] | None = None) -> Columns:
        """Plays the games with these numbers, and returns their columns.

        `forfeits` has a list for each game, as for `referee.play_to_end`.
        """
        setup, count = self.setup, len(numbers)
        # A game that was pickled for an executor arrives on the default backend.
        start = self.start and self.start._on(setup.backend)
        columns = shapes.empty_columns(self.columns, count, setup.num_players, len(setup.deck))
        moves = shapes.empty_moves(self.columns, count * setup.most_moves)
        if kinds := agents.kinds(self.agents, setup.backend):
            engine, span = start._engine if start else setup.deal(0), (numbers.start, count)
            setup.rules.simulate(engine, not start, kinds, self.seed, span, columns | moves)
        elif any(agent.ask_rows for agent in self.agents):
            self._play_as_batch(numbers, start, forfeits, columns | moves)
        else:
            room = moves
            for row, number in enumerate(numbers):
                game = self.game(number, start, forfeits[row] if forfeits else None)
                self.fill(game, rows(columns, row, row + 1) | room)
                room = rows(room, columns["num_moves"][row], None)
        return columns | rows(moves, 0, columns["num_moves"].sum())

    def _play_as_batch(
        self,
        numbers: range,
        start: Game | None,
        forfeits: Sequence[list[Forfeit]] | None,
        out: Columns,
    ) -> None:
        seeds = [rng.output(self.seed, number) for number in numbers]
        batch = self.setup.rules.Batch([self.deal(0, start)._engine], 0).take([0] * len(numbers))
        if start:
            batch.determinize(seeds)
        else:
            batch.reset(list(range(len(numbers))), seeds)
        BatchReferee(
            self.setup,
            batch,
            where=lambda row: self._where(numbers[row]),
            skipped=self._skipped,
            forfeits=forfeits,
        ).play_to_end(self.agents)
        batch.write_columns(self._skipped, out)

    @property
    def _skipped(self) -> int:
        """How many moves were made before the run took over."""
        return len(self.start.history) if self.start else 0

    def _where(self, number: int) -> str:
        return f"game {number} of seed {self.seed}"

    def deal(self, number: int, start: Game | None) -> Game:
        """One game, before the bots' first move."""
        seed = rng.output(self.seed, number)
        return start.determinize(seed) if start else Game._of(self.setup, self.setup.deal(seed))

    def game(self, number: int, start: Game | None, forfeits: list[Forfeit] | None = None) -> Game:
        """Plays one game move by move, and keeps its history."""
        game, seed = self.deal(number, start), rng.output(self.seed, number)
        referee.play_to_end(game, self.agents, seed, 0, self._where(number), forfeits)
        return game

    def replay(self, number: int, moves: Columns) -> Game:
        """Rebuilds one game from the columns of its moves."""
        game = self.deal(number, self.start)
        for kind, *place in zip(
            *(moves[name].tolist() for name in shapes.NOTATION_COLUMNS), strict=True
        ):
            game.play(_SPECIAL_MOVES.get(kind) or Place(*place))
        return game

    def fill(self, game: Game, out: Columns) -> None:
        """Writes how a game of this run ended into one row of columns."""
        game._engine.write_columns(self._skipped, out)


def rows(columns: Columns, start: int, stop: int | None) -> Columns:
    return {name: array[start:stop] for name, array in columns.items()}


def _continued(start: Game | Position, num_players: int | None, args: SetupArgs) -> Game:
    """A copy to continue from, which knows nothing about the true order of the pile."""
    if not isinstance(start, Game | Position):
        raise checks.wrong_type("start", "a Game or a Position", start)
    asked = Setup.of(start.num_players if num_players is None else num_players, **args)
    is_given = {
        "num_players": True,
        "discs": args.get("discs") is not None or args.get("first_game"),
        "deck": "deck" in args,
        "handicap": args.get("handicap") is not None,
    }
    for name in filter(is_given.get, is_given):
        if (wanted := getattr(asked, name)) != (actual := getattr(start, name)):
            raise SetupError(f"{name} is {wanted!r} in the set-up, but {actual!r} in start")
    backend = args.get("backend") or start._setup.backend
    if isinstance(start, Position):
        return Game.from_position(start, seed=0, backend=backend)
    return start.determinize(0)._on(backend)
