"""Who meets whom in a match, and how the games at one table are played."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from nova_luna._engine import shapes
from nova_luna._game import agents
from nova_luna._game.agents import Agent, AnyBot
from nova_luna._game.referee import Forfeit
from nova_luna._game.setup import Setup, SetupArgs
from nova_luna._runs import log, outcomes
from nova_luna._runs.run import Run, rows
from nova_luna._values import checks
from nova_luna._values.errors import SetupError
from nova_luna._values.limits import MAX_BOTS, MAX_PLAYERS
from nova_luna._values.words import printable

T = TypeVar("T")
Bots: TypeAlias = Iterable[AnyBot] | Mapping[str, AnyBot]


class Entrant(NamedTuple):
    name: str
    agent: Agent
    handicap: int

    @property
    def logged(self) -> log.LoggedBot:
        return log.LoggedBot(self.name, self.agent.signature, self.handicap)


class Played(NamedTuple):
    """The result of some consecutive games at one table."""

    table: int
    outcomes: NDArray[np.int16]
    #: By the game's number, for the games that had any.
    forfeits: dict[int, list[Forfeit]]
    #: A line for each game, if the match has a log.
    lines: list[str]


@dataclass(frozen=True)
class Table:
    """Bots that play each other. Game `deal * seats + i` is that deal with bot `i` on seat 0."""

    number: int
    entrants: tuple[Entrant, ...]
    setup: Setup
    seed: int
    forfeit: bool
    is_logged: bool
    #: Every program in the match.
    programs: tuple[Agent, ...]

    @property
    def agents(self) -> tuple[Agent, ...]:
        return tuple(entrant.agent for entrant in self.entrants)

    def play(self, numbers: range) -> Played:
        # A worker keeps only the programs of its current table running, however many have entered.
        for agent in self.programs:
            if agent.processes and all(agent.bot is not own.bot for own in self.agents):
                agent.processes.release()
        played, seats = (
            Played(self.number, np.empty(len(numbers), np.int16), {}, []),
            len(self.agents),
        )
        for offset in range(min(seats, len(numbers))):
            played.outcomes[offset::seats] = self._play_rotation(numbers[offset::seats], played)
        return played

    def _play_rotation(self, numbers: range, played: Played) -> NDArray[np.int16]:
        """Plays games that all have the same seating, and adds their forfeits and lines."""
        first, shift = divmod(numbers.start, len(self.entrants))
        seated, deals = rotated(self.entrants, shift), range(first, first + len(numbers))
        setup = self.setup._replace(handicap=tuple(entrant.handicap for entrant in seated))
        kept = ["score" if len(seated) == 1 else "ranking", "num_moves"]
        kept += shapes.NOTATION_COLUMNS if self.is_logged else ()
        run = Run(setup, None, rotated(self.agents, shift), self.seed, tuple(kept))

        may_fail = self.forfeit and not all(agent.kind for agent in run.agents)
        forfeits: list[list[Forfeit]] | None = [[] for _ in deals] if may_fail else None
        columns = run.play(deals, forfeits)
        packed = columns["score"] if len(seated) == 1 else outcomes.of_rankings(columns["ranking"])
        for row, failed in enumerate(forfeits or ()):
            if failed:
                played.forfeits[numbers[row]] = failed
                packed[row] = outcomes.of_game(columns["ranking"][row].tolist(), failed)

        if self.is_logged:
            moves, bots = (
                {name: columns[name] for name in shapes.NOTATION_COLUMNS},
                [e.logged for e in seated],
            )
            for deal, number, count in zip(deals, numbers, columns["num_moves"], strict=True):
                game, moves = run.replay(deal, rows(moves, 0, count)), rows(moves, count, None)
                played.lines.append(
                    log.line(game, self.seed, deal, bots, played.forfeits.get(number))
                )
        return np.asarray(packed)


@dataclass(frozen=True)
class Tournament:
    setup: Setup
    entrants: tuple[Entrant, ...]
    #: For each table, the indices of its entrants.
    groups: tuple[tuple[int, ...], ...]
    seed: int
    forfeit: bool

    @classmethod
    def of(
        cls,
        bots: Bots,
        against: Bots | None,
        num_players: int | None,
        seed: int | None,
        forfeit: bool,
        args: SetupArgs,
    ) -> Self:
        """The tournament that the arguments of `match` describe."""
        named = _named("bots", bots)
        challengers = len(named)
        named += [] if against is None else _named("against", against)
        count = checks.in_range("the number of bots", len(named), 1, MAX_BOTS)
        usual = count if count <= MAX_PLAYERS and against is None else 2
        setup = Setup.of(usual if num_players is None else num_players, **args | {"handicap": None})
        if against is None:
            groups = _round_robin(count, setup.num_players)
        else:
            groups = _gauntlet(challengers, count, setup.num_players)
        if checks.flag("forfeit", forfeit) and setup.num_players == 1:
            raise SetupError("a solo game cannot be forfeited")
        handicap = setup.checked_handicap(args.get("handicap"), count, "bot")
        names, resolved = zip(*named, strict=True)
        entrants = tuple(map(Entrant, distinct(names), resolved, handicap))
        return cls(setup, entrants, tuple(groups), checks.seed_or_random(seed), forfeit)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(entrant.name for entrant in self.entrants)

    @cached_property
    def seatings(self) -> list[tuple[int, ...]]:
        """The entrant on each seat, for every rotation of the first table, then the second's."""
        return [rotated(group, shift) for group in self.groups for shift in range(len(group))]

    @cached_property
    def seating_numbers(self) -> dict[tuple[str, ...], int]:
        """The index in `seatings` for the names on the seats."""
        names = self.names
        return {tuple(names[i] for i in seating): n for n, seating in enumerate(self.seatings)}

    @cached_property
    def _by_name(self) -> dict[str, log.LoggedBot]:
        return {entrant.name: entrant.logged for entrant in self.entrants}

    def difference(self, logged: log.LoggedGame) -> str | None:
        """What sets a logged game apart from the games of this tournament, if anything."""
        game, setup = logged.game, self.setup
        if logged.seed != self.seed:
            return f"the seed {logged.seed}, not {self.seed}"
        if (game.num_players, game.discs, game.deck) != (
            setup.num_players,
            setup.discs,
            setup.deck,
        ):
            return "a different number of seats, number of discs or deck"
        for bot in logged.bots:
            own, name = self._by_name.get(bot.name), printable(bot.name)[:200]
            if own is None:
                return f"the bot {name}, which is not in this match"
            if own.bot != bot.bot:
                return f"{name} as {printable(bot.bot)[:200]}, not as {own.bot}"
            if own.handicap != bot.handicap:
                return f"{name} with a handicap of {bot.handicap}, not {own.handicap}"
        return None

    def tables(self, is_logged: bool) -> list[Table]:
        programs = tuple(entrant.agent for entrant in self.entrants if entrant.agent.processes)
        shared = self.setup, self.seed, self.forfeit, is_logged, programs
        return [
            Table(number, tuple(self.entrants[index] for index in group), *shared)
            for number, group in enumerate(self.groups)
        ]


def _named(argument: str, given: Bots) -> list[tuple[str, Agent]]:
    listed = list(given.values()) if isinstance(given, Mapping) else given
    resolved = [agents.resolve(bot) for bot in checks.ordered_items(argument, listed, MAX_BOTS)]
    names = map(str, given) if isinstance(given, Mapping) else (agent.name for agent in resolved)
    return list(zip(names, resolved, strict=False))


def _round_robin(count: int, seats: int) -> Iterable[tuple[int, ...]]:
    if count < seats or 2 < seats < count:
        needed = "at least 2" if seats == 2 else seats
        raise SetupError(f"num_players={seats} takes {needed} bots, not {count}")
    return itertools.combinations(range(count), seats)


def _gauntlet(challengers: int, count: int, seats: int) -> Iterable[tuple[int, ...]]:
    if seats != 2:
        raise SetupError(f"a gauntlet is played with 2 seats, not {seats}")
    if not 0 < challengers < count:
        raise SetupError("a gauntlet needs at least one bot, and at least one to play against")
    return itertools.product(range(challengers), range(challengers, count))


def rotated(items: tuple[T, ...], shift: int) -> tuple[T, ...]:
    return items[shift:] + items[:shift]


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """The names, with a number added to each repeat, as in `greedy#2`."""
    taken: list[str] = []
    for name in map(printable, names):
        numbered = (f"{name}#{number}" if number > 1 else name for number in itertools.count(1))
        taken.append(next(each for each in numbered if each not in taken))
    return tuple(taken)
