"""The settings of a game: its players, discs, deck, backend and handicap."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache, wraps
from typing import Any, NamedTuple, TypedDict, TypeVar, cast

from nova_luna._engine import backends
from nova_luna._engine.protocol import Backend, Engine
from nova_luna._values import checks
from nova_luna._values.deck import STANDARD_DECK, Deck, id_in
from nova_luna._values.errors import SetupError
from nova_luna._values.limits import MAX_DISCS, MAX_PLAYERS, MAX_TILES
from nova_luna._values.tiles import Tile, require_distinct
from nova_luna._values.words import counted

Function = TypeVar("Function", bound=Callable[..., Any])


class SetupArgs(TypedDict, total=False):
    """The keyword arguments of `Setup.of`, which other functions accept as ``**setup``."""

    discs: int | None
    first_game: bool
    deck: Deck
    backend: str | None
    handicap: Sequence[int] | None


class Setup(NamedTuple):
    num_players: int
    discs: int
    deck: Deck
    backend: str
    #: How many fewer discs each player starts with.
    handicap: tuple[int, ...]

    @staticmethod
    def of(
        num_players: int,
        discs: int | None = None,
        first_game: bool = False,
        deck: Deck = STANDARD_DECK,
        backend: str | None = None,
        handicap: Sequence[int] | None = None,
    ) -> Setup:
        """Check a user's arguments, and fill in the defaults."""
        num_players = checks.in_range("num_players", num_players, 1, MAX_PLAYERS)
        setup = _default_setup(
            num_players, checks.flag("first_game", first_game), backends.choose(backend)
        )
        if discs is not None:
            if first_game:
                raise SetupError("pass either discs or first_game, not both")
            discs = checks.in_range("discs", discs, 1, MAX_DISCS)
            if num_players == 1 and discs != setup.discs:
                raise SetupError(f"a solo game always has {setup.discs} discs, not {discs}")
            setup = setup._replace(discs=discs)
        if deck is not STANDARD_DECK:
            setup = setup._replace(deck=checks.instance("deck", deck, Deck))
        if handicap is None:
            return setup
        return setup._replace(handicap=setup.checked_handicap(handicap, num_players, "player"))

    def checked_handicap(
        self, given: Sequence[int] | None, count: int, each: str
    ) -> tuple[int, ...]:
        """Check a handicap for `count` players, or for `count` bots in a match."""
        listed = [0] * count if given is None else checks.ordered_items("handicap", given, count)
        if len(listed) != count:
            raise SetupError(f"handicap must have {counted(count, 'number')}, one for each {each}")
        if self.num_players == 1 and any(listed):
            raise SetupError("a solo game cannot have a handicap")
        name = f"with {self.discs} discs, a handicap"
        return tuple(checks.in_range(name, fewer, 0, self.discs - 1) for fewer in listed)

    def like(self, engine: Engine) -> Setup:
        """Return this setup with the discs and handicap of an engine, such as a batch's row."""
        return self._replace(discs=engine.discs, handicap=tuple(engine.handicap()))

    @property
    def rules(self) -> Backend:
        return backends.load(self.backend)

    @property
    def most_moves(self) -> int:
        """An upper bound on the length of a game."""
        return backends.compiled(self.deck, self.backend).most_moves()

    def deal(self, seed: int, top: Sequence[int] = ()) -> Engine:
        """Start a new game whose pile begins with the tile ids in `top`."""
        deck = backends.compiled(self.deck, self.backend)
        return backends.load(self.backend).Game(deck, self.discs, self.handicap, top, seed)


@cache
def _default_setup(num_players: int, first_game: bool, backend: str) -> Setup:
    discs = backends.load(backend).starting_discs(num_players, first_game)
    if discs is None:
        raise SetupError("first_game needs two or more players")
    return Setup(num_players, discs, STANDARD_DECK, backend, (0,) * num_players)


def takes_setup(function: Function) -> Function:
    """Make a function with ``**setup`` behave as if it listed those keywords itself.

    They appear in its signature, and an unknown keyword is reported under its own name.
    """
    signature, shared = inspect.signature(function), inspect.signature(Setup.of).parameters
    *own, _ = signature.parameters.values()
    kind = inspect.Parameter.KEYWORD_ONLY
    keywords = [shared[name].replace(kind=kind) for name in SetupArgs.__annotations__]
    signature = signature.replace(parameters=[*own, *keywords])

    @wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        for name in kwargs:
            if name not in signature.parameters:
                called = function.__qualname__.removesuffix(".__init__")
                raise TypeError(f"{called}() got an unexpected keyword argument {name!r}")
        return function(*args, **kwargs)

    vars(checked)["__signature__"] = signature
    return cast(Function, checked)


def top_of_pile(
    name: str, tiles: Iterable[Tile | int], deck: Deck, unseen: Container[int]
) -> list[int]:
    """Convert tiles to ids, and check that they are distinct and still in the pile."""
    top = [id_in(deck, tile) for tile in checks.ordered_items(name, tiles, MAX_TILES)]
    require_distinct(top)
    for id in top:
        if id not in unseen:
            raise SetupError(f"tile {id} is not in the pile, because it has already been drawn")
    return top
