"""Who meets whom in a match, and how its games are played."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nova_luna._engine import rng, shapes
from nova_luna._game import referee
from nova_luna._game.game import Game
from nova_luna._game.referee import AnyBot
from nova_luna._game.setup import Setup, SetupArgs
from nova_luna._runs.results import Results
from nova_luna._runs.run import Run
from nova_luna._values import checks
from nova_luna._values.errors import SetupError
from nova_luna._values.limits import MAX_BOTS, MAX_PLAYERS
from nova_luna._values.words import printable
from nova_luna.bots import Program

#: The version of what a logged game has in its metadata.
LOG_VERSION = 1


class Played(NamedTuple):
    """Some games of one seating."""

    numbers: range
    #: A row for each, as `outcome` makes it.
    outcomes: NDArray[np.int16]
    #: Each as a line for the log, if there is one.
    lines: list[str]
    #: For the name of each bot that forfeited, one of its reasons.
    reasons: dict[str, str]


def outcome(game: Game) -> list[int]:
    """The seats, best first, or in solo the score. Then 1 after a forfeit, or else 0."""
    return [*(game.ranking if game.score is None else [game.score]), game.resigned is not None]


@dataclass(frozen=True)
class Tournament:
    """Game number `deal * len(seatings) + i` is that deal with seating `i`."""

    setup: Setup
    bots: tuple[AnyBot, ...]
    names: tuple[str, ...]
    #: A number for each bot.
    handicap: tuple[int, ...]
    seed: int
    forfeit: bool
    is_logged: bool

    @classmethod
    def of(
        cls,
        given: Iterable[AnyBot] | Mapping[str, AnyBot],
        num_players: int | None,
        seed: int | None,
        forfeit: bool,
        is_logged: bool,
        args: SetupArgs,
    ) -> Self:
        """The tournament that the arguments of `match` ask for."""
        listed = list(given.values()) if isinstance(given, Mapping) else given
        bots = tuple(map(referee.checked, checks.ordered_items("bots", listed, MAX_BOTS)))
        count = checks.in_range("the number of bots", len(bots), 1, MAX_BOTS)
        names = map(str, given) if isinstance(given, Mapping) else map(referee.name, bots)
        usual = count if count <= MAX_PLAYERS else 2
        setup = Setup.of(usual if num_players is None else num_players, **args | {"handicap": None})
        seats = setup.num_players
        if count < seats or 2 < seats < count:
            takes = "at least 2" if seats == 2 else seats
            raise SetupError(f"num_players={seats} takes {takes} bots, not {count}")
        if forfeit and seats == 1:
            raise SetupError("a solo game cannot be forfeited")
        handicap = setup.checked_handicap(args.get("handicap"), count, "bot")
        seed = checks.seed_or_random(seed)
        return cls(setup, bots, distinct(names), handicap, seed, forfeit, is_logged)

    @cached_property
    def seatings(self) -> list[tuple[int, ...]]:
        """The bot on each seat: all pairs both ways round, or else each rotation."""
        count, seats = len(self.bots), self.setup.num_players
        if seats == 2:
            return list(itertools.permutations(range(count), 2))
        return [tuple((first + seat) % count for seat in range(seats)) for first in range(count)]

    @property
    def is_parallel(self) -> bool:
        return Run(self.setup, None, self.bots, self.seed).is_parallel

    def run(self, seating: int) -> Run:
        seated = self.seatings[seating]
        setup = self.setup._replace(handicap=tuple(self.handicap[bot] for bot in seated))
        return Run(setup, None, tuple(self.bots[bot] for bot in seated), self.seed)

    def play(self, games: range) -> list[Played]:
        step = len(self.seatings)
        return [self._play_seating(games[index::step]) for index in range(min(step, len(games)))]

    def _play_seating(self, numbers: range) -> Played:
        first, seating = divmod(numbers.start, len(self.seatings))
        run, deals = self.run(seating), range(first, first + len(numbers))
        if self.forfeit and not all(map(referee.built_in_name, run.bots)):
            games = [_play_or_forfeit(run, deal) for deal in deals]
            outcomes = np.array([outcome(game) for game in games], np.int16)
        else:
            result = "score" if run.setup.num_players == 1 else "ranking"
            spelling = shapes.SPELLING if self.is_logged else ()
            columns = replace(run, columns=(result, "num_moves", *spelling)).play(deals)
            outcomes = np.column_stack([columns[result], np.zeros(len(deals), np.int16)])
            moves = {name: columns.pop(name) for name in spelling}
            replay = Results._of(run, first, columns, moves)
            games = [replay._from_moves(row) for row in range(len(deals) if moves else 0)]
        logged = zip(numbers, games, strict=True) if self.is_logged else ()
        lines, seated = (
            [self._line(number, game) for number, game in logged],
            self.seatings[seating],
        )
        reasons = {
            self.names[seated[game.resigned]]: game.metadata["forfeit"]
            for game in games
            if game.resigned is not None
        }
        return Played(numbers, outcomes, lines, reasons)

    def _line(self, number: int, game: Game) -> str:
        game.metadata = self.metadata(number) | game.metadata
        return game.to_json()

    def metadata(self, number: int) -> dict[str, object]:
        """What a log tells of a game, and by which it is known to belong to this match."""
        deal, seating = divmod(number, len(self.seatings))
        entrants = zip(self.names, self.bots, self.handicap, strict=True)
        bots = [{"name": name, "bot": _spelled(bot), "handicap": h} for name, bot, h in entrants]
        return {
            "names": [self.names[bot] for bot in self.seatings[seating]],
            "deal": deal,
            "match": {"version": LOG_VERSION, "seed": str(self.seed), "bots": bots},
        }


def _spelled(bot: AnyBot) -> str:
    """A program with more time for a move is another bot."""
    return repr(bot) if isinstance(bot, Program) else referee.name(bot)


def _play_or_forfeit(run: Run, deal: int) -> Game:
    game, seed = run.deal(deal, None), rng.output(run.seed, deal)
    try:
        game._play_to_end(run.bots, seed, 0, f"game {deal} of seed {run.seed}")
    except (Exception, SystemExit) as error:
        game.metadata["forfeit"] = printable(f"{type(error).__name__}: {error}"[:1000])
        game.resign(game.current_player)
    return game


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    taken: list[str] = []
    for name in map(printable, names):
        numbered = (f"{name}#{number}" if number > 1 else name for number in itertools.count(1))
        taken.append(next(each for each in numbered if each not in taken))
    return tuple(taken)
