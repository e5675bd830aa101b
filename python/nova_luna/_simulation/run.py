"""A run: a numbered series of games, each of which depends on its number alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nova_luna import _abandon, _backend, _checks, _setup, _turns
from nova_luna._errors import SetupError
from nova_luna._game import Game
from nova_luna._position import Position
from nova_luna._pure import rng
from nova_luna.bots import Bot, Search

MAX_GAMES = 2**63 - 1


class Rows(NamedTuple):
    """How some games of a run ended. A winner or a score that does not exist is -1."""

    winner: NDArray[np.int16]
    num_moves: NDArray[np.int16]
    score: NDArray[np.int16]
    discs_left: NDArray[np.int16]
    time: NDArray[np.int16]
    #: It has no columns unless the run asks for owners.
    owner: NDArray[np.int8]


@dataclass(frozen=True)
class Run:
    #: The game to play on from, or, if `fresh`, a game with the set-up to deal new ones with.
    start: Game
    fresh: bool
    bots: tuple[Bot, ...]
    seed: int
    owners: bool
    #: A pickled game forgets its backend, so a run that travels names it.
    backend: str

    @classmethod
    def of(
        cls,
        num_players: int | None,
        bots: Bot | str | Iterable[Bot | str],
        seed: int | None,
        setup: _setup.Setup,
        start: Game | Position | None = None,
        owners: bool = False,
    ) -> Self:
        """The run that the arguments of `simulate` ask for."""
        _setup.checked(setup)
        if start is None:
            game = Game(2 if num_players is None else num_players, seed=0, **setup)
        else:
            game = _continued(start, num_players, setup)
        seated, seed = _seated(bots, game.num_players), _checks.seed_or_random(seed)
        return cls(game, start is None, seated, seed, _checks.flag("owners", owners), game.backend)

    @property
    def is_parallel(self) -> bool:
        """Whether threads speed it up: all its work is Rust's, and no bot can keep state."""
        return self.backend == "rust" and all(
            _turns.kind(bot) is not None or type(bot) is Search for bot in self.bots
        )

    def play(self, first: int, count: int) -> Rows:
        """Plays `count` games, from number `first` on."""
        seats, start = self.start.num_players, _on_backend(self.start, self.backend)
        table = np.empty((count, 3 + 2 * seats), np.int16)
        owner = np.empty((count, len(start.deck) * self.owners), np.int8)
        kinds = [kind for bot in self.bots if (kind := _turns.kind(bot)) is not None]
        if len(kinds) == seats:
            simulate = _backend.load(self.backend).simulate
            simulate(start._engine, self.fresh, kinds, self.seed, first, table, owner)
        else:
            for row in range(count):
                table[row], owner[row] = self.outcome(self.game(first + row, start))
        winner, num_moves, score = table.T[:3]
        return Rows(winner, num_moves, score, table[:, 3 : 3 + seats], table[:, 3 + seats :], owner)

    def game(self, number: int, start: Game) -> Game:
        """Plays one game move by move, and keeps its history."""
        seed, players = rng.output(self.seed, number), start.num_players
        if self.fresh:
            game = Game(
                players, seed=seed, discs=start.discs, deck=start.deck, backend=start.backend
            )
        else:
            game = start.determinize(seed)
        move_number, where = 0, f"game {number} of seed {self.seed}"
        while not game.is_over:
            _abandon.check()
            game.play(_turns.ask(self.bots[game.current_player], game, seed, move_number, where))
            move_number += 1
        return game

    def outcome(self, game: Game) -> tuple[list[int], list[int]]:
        """A finished game's row, in the form that a backend writes, and its tiles' owners."""
        engine, seats = game._engine, range(game.num_players)
        winner, score = (-1 if value is None else value for value in (game.winner, game.score))
        moves = len(game.history) - len(self.start.history)
        row = [winner, moves, score, *map(engine.discs_left, seats), *map(engine.time, seats)]
        if not self.owners:
            return row, []
        taken = {id: seat for seat in seats for id, _, _ in engine.display(seat)}
        return row, [taken.get(id, -1) for id in game.deck]


def _on_backend(game: Game, backend: str) -> Game:
    return game if game.backend == backend else Game.from_json(game.to_json(), backend=backend)


def _continued(start: Game | Position, num_players: int | None, setup: _setup.Setup) -> Game:
    """A private game to play on from, which knows nothing of the true pile."""
    if not isinstance(start, Game | Position):
        raise _checks.wrong_type("start", "a Game or a Position", start)
    backend = start._backend if setup.get("backend") is None else _backend.choose(setup["backend"])
    asked = Game(start.num_players if num_players is None else num_players, seed=0, **setup)
    is_given = {
        "num_players": True,
        "discs": setup.get("discs") is not None or setup.get("first_game"),
        "deck": "deck" in setup,
    }
    for name in filter(is_given.get, is_given):
        if (wanted := getattr(asked, name)) != (actual := getattr(start, name)):
            raise SetupError(f"{name} is {wanted!r} in the set-up, but {actual!r} in start")
    if isinstance(start, Position):
        return Game.from_position(start, seed=0, backend=backend)
    return _on_backend(start.determinize(0), backend)


def _seated(bots: Bot | str | Iterable[Bot | str], seats: int) -> tuple[Bot, ...]:
    if isinstance(bots, str) or callable(bots):
        return (_turns.resolve(bots),) * seats
    listed = _checks.ordered_items("bots", bots, seats)
    if len(listed) != seats:
        raise SetupError(f"bots must be one bot, or one for each of the {seats} seats")
    return tuple(map(_turns.resolve, listed))
