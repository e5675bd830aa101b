"""A run: a numbered series of games, each of which depends on its number alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from nova_luna._engine import rng, shapes
from nova_luna._engine.protocol import Columns
from nova_luna._game import referee
from nova_luna._game.game import Game
from nova_luna._game.position import Position
from nova_luna._game.referee import AnyBot
from nova_luna._game.setup import Setup, SetupArgs
from nova_luna._values import checks
from nova_luna._values.errors import SetupError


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
        if kinds := referee.kinds(self.bots):
            engine, numbers = start._engine if start else setup.deal(0), (games.start, len(games))
            setup.rules.simulate(engine, not start, kinds, self.seed, numbers, columns | moves)
        else:
            room = moves
            for row, number in enumerate(games):
                self.describe(self.game(number, start), rows(columns, row, row + 1) | room)
                room = rows(room, columns["num_moves"][row], None)
        return columns | rows(moves, 0, columns["num_moves"].sum())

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
