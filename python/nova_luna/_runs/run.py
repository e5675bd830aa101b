"""A run: a numbered series of games, each of which depends on its number alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from nova_luna._batch import Batch
from nova_luna._engine import cancellation, rng, shapes
from nova_luna._engine.protocol import Columns
from nova_luna._game import referee
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._game.referee import AnyBot
from nova_luna._game.setup import Setup, SetupArgs
from nova_luna._values import checks
from nova_luna._values.errors import SetupError
from nova_luna.bots._batched import Batched


@dataclass(frozen=True)
class Run:
    setup: Setup
    #: The game to play on from. Without it, each game is dealt anew.
    start: Game | None
    bots: tuple[AnyBot, ...]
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
        seated = referee.seated(bots, setup.num_players)
        return cls(setup, game, seated, checks.seed_or_random(seed))

    @property
    def is_parallel(self) -> bool:
        """Whether threads speed it up: all its work is Rust's, and no bot can keep state."""
        return self.setup.backend == "rust" and all(map(referee.built_in_name, self.bots))

    def play(self, games: range) -> Columns:
        """Plays the games with these numbers, and gives their columns."""
        setup = self.setup
        # A game that was pickled for an executor has arrived on the default backend.
        start = self.start and self.start._on(setup.backend)
        columns = shapes.empty_columns(self.columns, len(games), setup.num_players, len(setup.deck))
        moves = shapes.empty_moves(self.columns, len(games) * setup.most_moves)
        if kinds := referee.kinds(self.bots, setup.backend):
            engine, numbers = start._engine if start else setup.deal(0), (games.start, len(games))
            setup.rules.simulate(engine, not start, kinds, self.seed, numbers, columns | moves)
        elif any(isinstance(bot, Batched) for bot in self.bots):
            batch = self._played_in_step(games, start)
            batch._engine.describe(len(start.history) if start else 0, columns | moves)
        else:
            room = moves
            for row, number in enumerate(games):
                self.describe(self.game(number, start), rows(columns, row, row + 1) | room)
                room = rows(room, columns["num_moves"][row], None)
        return columns | rows(moves, 0, columns["num_moves"].sum())

    def _played_in_step(self, games: range, start: Game | None) -> Batch:
        """The other bots make all the moves that they can, and then each `Batched` one is asked."""
        seeds = [rng.output(self.seed, number) for number in games]
        batch = Batch.from_games([self.deal(0, start)], seed=0).take([0] * len(games))
        if start:
            batch = batch.determinize(seeds)
        else:
            batch.reset(seeds=seeds)
        skipped = len(start.history) if start else 0
        #: Each bot, with a bit for each of its seats.
        seats: dict[int, tuple[AnyBot, NDArray[np.uint8]]] = {}
        for seat, bot in enumerate(self.bots):
            seats.setdefault(id(bot), (bot, np.zeros(len(games), np.uint8)))[1][:] |= 1 << seat

        def where(row: int) -> str:
            return f"game {games[row]} of seed {self.seed}"

        while not batch.is_over.all():
            cancellation.check()
            for bot, own in sorted(seats.values(), key=lambda pair: isinstance(pair[0], Batched)):
                # An engine's bots draw their bits by the length of the whole history.
                if not skipped and referee.kind(bot, self.setup.backend):
                    batch._play_for(bot, own)
                else:
                    batch._step_legal(batch._ask(bot, batch._turns(own), where, skipped))
        return batch

    def deal(self, number: int, start: Game | None) -> Game:
        """One game, before the bots' first move."""
        seed = rng.output(self.seed, number)
        return start.determinize(seed) if start else Game._of(self.setup, self.setup.deal(seed))

    def game(self, number: int, start: Game | None) -> Game:
        """Plays one game move by move, and keeps its history."""
        game, where = self.deal(number, start), f"game {number} of seed {self.seed}"
        game._play_to_end(self.bots, rng.output(self.seed, number), 0, where)
        return game

    def describe(self, game: Game, out: Columns) -> None:
        """Writes how a game of this run ended."""
        game._engine.describe(len(self.start.history) if self.start else 0, out)


def rows(columns: Columns, start: int, stop: int | None) -> Columns:
    return {name: array[start:stop] for name, array in columns.items()}


def _continued(start: Game | Position, num_players: int | None, args: SetupArgs) -> Game:
    """A private game to play on from, which knows nothing of the true pile."""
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
