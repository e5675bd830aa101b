"""Games."""

import copy
import os
import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self, TypeAlias, cast

from nova_luna._engine import backends
from nova_luna._engine.protocol import Engine, Layout, Refusal
from nova_luna._game import agents, referee, refusals
from nova_luna._game.position import Position
from nova_luna._game.setup import Setup, top_of_pile
from nova_luna._game.visible import Visible
from nova_luna._pickles import recipe
from nova_luna._values import checks
from nova_luna._values.deck import STANDARD_DECK, Deck
from nova_luna._values.errors import IllegalMoveError, SetupError
from nova_luna._values.limits import MAX_MOVES
from nova_luna._values.moves import Move, as_move
from nova_luna._values.reports import Event
from nova_luna._values.tiles import Tile
from nova_luna._values.words import counted

_new = object.__new__
#: The unknown fields of a game that came from no file.
_NONE: dict[str, Any] = {}


class Game(Visible):
    """A game in progress, with its secret pile and its history.

    Games compare by identity; compare their positions instead. They pickle and copy, and a subclass
    keeps its class and its attributes through both.

    >>> game = nl.Game(num_players=2, seed=7)
    >>> game.play("24@0,0")
    >>> game
    <Game: 2 players, player 1 to move, after 1 move>

    Args:
        num_players: From 1 (solo) to 4.
        seed: From 0 to 2**64 - 1. It shuffles the pile. Without it, one is drawn from the
            operating system.
        pile: The top of the pile before the wheel is filled, as tiles or ids: a part or all of it.
            The seed shuffles the rest.
        discs: The discs of each player, from 1 to 99: 20 unless given, and always 21 in solo.
        first_game: Play with 17 discs for three players, or 15 for four. It excludes ``discs``.
        deck: The tiles to play with.
        handicap: How many discs fewer each player starts with, as a head start. Each keeps at
            least one, and solo has no handicap.
        backend: ``"rust"`` or ``"python"``, instead of :data:`BACKEND`.

    Raises:
        SetupError: An argument is out of range, or in conflict with another.
        BackendError: Rust is asked for, and the extension is missing.
    """

    __slots__ = ("_metadata", "_unknown")

    _metadata: dict[str, Any]
    #: The fields of its file that are not ours. It is replaced and never changed.
    _unknown: dict[str, Any]

    def __init__(
        self,
        num_players: int = 2,
        *,
        seed: int | None = None,
        pile: Iterable[Tile | int] | None = None,
        discs: int | None = None,
        first_game: bool = False,
        deck: Deck = STANDARD_DECK,
        handicap: Sequence[int] | None = None,
        backend: str | None = None,
    ) -> None:
        self._setup = Setup.of(num_players, discs, first_game, deck, backend, handicap)
        top = () if pile is None else top_of_pile("pile", pile, deck, unseen=deck)
        self._engine = self._setup.deal(checks.seed_or_random(seed), top)
        self._metadata, self._unknown = {}, _NONE

    @classmethod
    def _of(cls, setup: Setup, engine: Engine) -> Self:
        """The game of an engine. As in any copy, a subclass's `__init__` does not run."""
        game = _new(cls)
        game._setup, game._engine, game._metadata, game._unknown = setup, engine, {}, _NONE
        return game

    @classmethod
    def from_position(
        cls, position: Position, *, seed: int | None = None, backend: str | None = None
    ) -> Self:
        """A game that goes on from a position, with an empty history.

        Its pile is the sorted unseen tiles, shuffled by ``seed``.

        >>> position = nl.Game(seed=7).position()
        >>> nl.Game.from_position(position, seed=1).position() == position
        True

        Raises:
            SetupError: The seed is out of range.
        """
        setup = checks.instance("position", position, Position)._setup
        setup, seed = setup._replace(backend=backends.choose(backend)), checks.seed_or_random(seed)
        engine = backends.position_on(setup.backend, position._engine, setup.deck)
        engine.determinize(seed)
        engine.set_seed(seed)
        return cls._of(setup, engine)

    @property
    def seed(self) -> int | None:
        """The seed that shuffled the pile. **It is a secret**, since it tells the pile.

        It is ``None`` after ``play(..., deal=...)``, and in a copy from :meth:`determinize`.
        """
        return self._engine.seed

    @property
    def backend(self) -> str:
        """``"rust"`` or ``"python"``."""
        return self._setup.backend

    @property
    def history(self) -> tuple[Move, ...]:
        """The moves so far.

        >>> game = nl.Game(seed=7)
        >>> game.play("5@0,0")
        >>> game.history
        (Place(5, 0, 0),)
        """
        return tuple(self._engine.history())

    def events(self) -> list[Event]:
        """What each move of :attr:`history` did.

        >>> game = nl.Game(seed=7)
        >>> game.play("5@0,0")
        >>> [event.describe() for event in game.events()]
        ['Player 0 places tile 5 at 0,0.']
        """
        return [Event._of(row, self.deck) for row in self._engine.events()]

    @property
    def last_event(self) -> Event | None:
        """What the last move did, or ``None`` before the first. Its cost does not grow.

        >>> game = nl.Game(seed=7)
        >>> game.play("5@0,0")
        >>> game.last_event.player
        0
        """
        row = self._engine.last_event()
        return None if row is None else Event._of(row, self.deck)

    def positions(self) -> list[Position]:
        """The position at the start, and after each move.

        >>> game = nl.Game(seed=7)
        >>> game.play("5@0,0")
        >>> [position.current_player for position in game.positions()]
        [0, 1]
        """
        engine = self._engine.unresigned()
        positions = [Position._of(self._setup, engine)]
        while engine.undo() is not None:
            positions.append(Position._of(self._setup, engine))
        return positions[::-1]

    @property
    def metadata(self) -> dict[str, Any]:
        """JSON values of your own, such as the players' ``"names"``. It may be assigned.

        It is saved, pickled and copied deeply. :meth:`determinize` and :class:`Batch` drop it.

        >>> game = nl.Game()
        >>> game.metadata["names"] = ["Ada", "Ben"]
        >>> nl.Game.from_json(game.to_json()).metadata
        {'names': ['Ada', 'Ben']}
        """
        return self._metadata

    @metadata.setter
    def metadata(self, value: dict[str, Any]) -> None:
        self._metadata = checks.instance("metadata", value, dict)

    def play(self, move: Move | str, *, deal: Iterable[Tile | int] | None = None) -> None:
        """Make a move, and all that follows from it: time, discs, and the refill of an empty wheel.

        >>> game = nl.Game(seed=7)
        >>> game.play(nl.Place(5, 0, 0))
        >>> game.players[0].time
        3

        Args:
            move: A move, or its text.
            deal: Unseen tiles, or their ids, that go to the top of the pile first, to follow a game
                at a real table. They must be at least :meth:`num_draws`. The new order is saved,
                and stays through :meth:`undo`.

        Raises:
            IllegalMoveError: The rules refuse the move, or the tiles to deal are too few, repeated
                or seen.
            FormatError: The text is no move at all.
        """
        if deal is not None:
            return self._deal_and_play(as_move(move), deal)
        try:
            refusal = self._engine.play(move._packed)  # type: ignore[union-attr]
            if not refusal:
                return
        except AttributeError:
            refusal = 0
        move = as_move(move)
        if refusal := refusal or self._engine.play(move._packed):
            raise refusals.of_move(refusal, move, self._engine, self._setup.rules)

    def _deal_and_play(self, move: Move, deal: Iterable[Tile | int]) -> None:
        before = Game._of(self._setup, self._engine.copy())
        needed = before.num_draws(move)
        try:
            top = top_of_pile("deal", deal, self.deck, before._unseen_ids())
        except SetupError as error:
            raise IllegalMoveError(f"cannot deal: {error}") from None
        if len(top) < needed:
            drawn = counted(needed, "tile")
            raise IllegalMoveError(f"{move} draws {drawn}, but the deal has {len(top)}")
        after = before._engine.copy()
        after.deal(top)
        after.play(move._packed)
        self._replace(before._engine, after)

    def _replace(self, before: Engine, after: Engine) -> None:
        """Takes over, in one step, what was played in a copy."""
        if not self._engine.replace(before, after):
            raise IllegalMoveError("another thread has changed the game during this call")

    def undo(self) -> Move:
        """Take back the last move, and return it. A refill's tiles go back on top of the pile.

        >>> game = nl.Game(seed=7)
        >>> game.play("5@0,0")
        >>> game.undo()
        Place(5, 0, 0)

        Raises:
            IllegalMoveError: The history is empty, or a player has resigned.
        """
        move = self._engine.undo()
        if move is None:
            final = "a resignation is final"
            raise IllegalMoveError("there is no move to undo" if self.resigned is None else final)
        return move

    def resign(self, player: int) -> None:
        """End the game with this player last, whether or not it is their turn.

        It is final, and it is no move: :attr:`history`, :meth:`events` and :meth:`positions` stay
        as they were, and no text that is given to :meth:`play` can do it.

        >>> game = nl.Game()
        >>> game.resign(0)
        >>> game.winner, game.ending
        (1, <Ending.RESIGNED: 'resigned'>)

        Raises:
            IllegalMoveError: The game is over, or is solo.
            SetupError: There is no such player.
        """
        refusal = self._engine.resign(checks.in_range("player", player, 0, self.num_players - 1))
        if refusal:
            solo = "a solo game cannot be resigned"
            raise IllegalMoveError("the game is over" if refusal == Refusal.GAME_OVER else solo)

    def play_out(
        self, bot: "Bot | str | Iterable[Bot | str]" = "random", *, seed: int | None = None
    ) -> None:
        """Play this game to its end, with history. For a built-in bot that is one engine call.

        The pile is the true one, so a search plays out a copy from :meth:`determinize`.

        >>> rollout = nl.Game(seed=7).determinize(1)
        >>> rollout.play_out(["greedy", "random"], seed=1)
        >>> rollout.winner
        0

        Args:
            bot: One bot for all seats, or one for each.
            seed: For the bots. Without it, one is drawn from the operating system.

        Raises:
            SetupError: A name is no bot's, or the bots do not fill the seats.
            IllegalMoveError: A bot played an illegal move. Like any error of a bot, it leaves the
                game as it was.
        """
        seated, seed = agents.for_seats(bot, self._engine.num_players), checks.seed_or_random(seed)
        if kinds := agents.kinds(seated, self._setup.backend):
            self._engine.play_out(kinds, seed)
            return
        game = self.copy()
        before = game._engine.copy()
        referee.play_to_end(game, seated, seed, len(game.history), f"seed {seed}")
        self._replace(before, game._engine)

    def copy(self) -> Self:
        """An independent copy, with the same pile, history and metadata.

        It shares the attributes of a subclass, which ``copy.deepcopy`` copies.

        >>> game = nl.Game(seed=7)
        >>> game.copy().play("5@0,0")
        >>> game.history
        ()
        """
        game = self._with_engine(self._engine.copy())
        game._unknown = self._unknown
        if self._metadata:
            game._metadata = copy.deepcopy(self._metadata)
        return game

    def _with_engine(self, engine: Engine) -> Self:
        """A game of this class and set-up, with a subclass's attributes and no metadata."""
        game = _new(type(self))  # As `_of` does, but a search copies at every node.
        game._setup, game._engine, game._metadata, game._unknown = self._setup, engine, {}, _NONE
        if type(self) is not Game:
            game.__setstate__(self.__getstate__())
        return game

    def _on(self, backend: str) -> Self:
        """This game, or on another backend a copy of it."""
        if backend == self.backend:
            return self
        game, moved = self.copy(), Game.from_json(Game.to_json(self), backend=backend)
        game._setup, game._engine = moved._setup, moved._engine
        return game

    def _names_to_show(self, names: Iterable[str] | None = None) -> list[str] | None:
        own = self._metadata.get("names")
        fits = isinstance(own, list | tuple) and len(own) == self.num_players
        if names is None and own and fits and all(isinstance(name, str) for name in own):
            names = own
        return super()._names_to_show(names)

    def position(self) -> Position:
        """What the players can see now."""
        return Position._of(self._setup, self._engine)

    def determinize(self, seed: int) -> Self:
        """A copy with the same history, whose pile is the sorted unseen tiles shuffled by ``seed``.

        Nothing in it depends on the true order of the pile, so a search may look ahead in it.
        It has no metadata, and shares the attributes of a subclass.

        >>> game = nl.Game(seed=7)
        >>> guess = game.determinize(1)
        >>> guess.position() == game.position(), guess.seed
        (True, None)

        Raises:
            SetupError: The seed is out of range.
        """
        seed, engine = checks.in_range("seed", seed, 0, checks.MAX_SEED), self._engine.copy()
        engine.determinize(seed)
        return self._with_engine(engine)

    def to_html(self, *, names: Iterable[str] | None = None) -> str:
        """A self-contained page that steps through the game. It never shows the pile.

        Args:
            names: As for :meth:`to_svg`.

        Raises:
            SetupError: There is not one name for each player.
        """
        return self._replay_page("Nova Luna", names)

    def to_json(self) -> str:
        """The whole game as versioned JSON. **It is a secret**, since it tells the pile.

        >>> game = nl.Game(seed=7)
        >>> nl.Game.from_json(game.to_json()).position() == game.position()
        True

        Raises:
            TypeError: The metadata holds a value or a key that JSON does not have.
            SetupError: The metadata holds NaN or infinity, or is past a :doc:`limit </formats>`.
        """
        from nova_luna._formats import records

        engine = self._engine.copy()
        start = engine.start()
        record = records.Record(
            engine.num_players,
            engine.discs,
            self.handicap,
            self.deck,
            Layout.of(start) if start else None,
            engine.seed,
            engine.pile()[len(self.deck) - start.pile_size if start else 0 :],
            engine.history(),
            engine.resigned,
            self._metadata,
            self._unknown,
        )
        return records.write(record)

    @classmethod
    def _of_pile(
        cls, setup: Setup, start: Position | None, pile: list[int], seed: int | None
    ) -> Self:
        """A stored game before its first move. `pile` has the tiles that `start` does not show."""
        if start is None:
            players, discs, deck, backend, handicap = setup
            # The `__init__` of a subclass need not know of handicaps that it never uses.
            more: dict[str, Any] = {"handicap": handicap} if any(handicap) else {}
            game = cls(players, pile=pile, discs=discs, deck=deck, backend=backend, **more)
        else:
            game = cls.from_position(start, backend=setup.backend)
            game._engine.deal(top_of_pile("pile", pile, setup.deck, game._unseen_ids()))
        game._engine.set_seed(seed)
        return game

    @classmethod
    def from_json(cls, text: str | bytes, *, backend: str | None = None) -> Self:
        """Read what :meth:`to_json` wrote on either backend, and replay and check every move.

        Raises:
            FormatError: The text is mangled, holds an illegal move, is over 1 MB, or comes from
                a newer release.
        """
        from nova_luna._formats import document, records

        backend = backends.choose(backend)
        record = records.read(text)
        with document.located(""):
            players, discs, handicap, deck = record[:4]
            setup = Setup.of(players, discs, deck=deck, backend=backend, handicap=handicap)
        with document.located("start"):
            start = record.start and Position._of_layout(record.start, discs, deck)
        records.check_pile(record, start.pile_size if start else len(deck))
        with document.located("pile"):
            game = cls._of_pile(setup, start, record.pile, record.seed)
        for index, move in enumerate(record.moves):
            with document.located(f"moves[{index}]"):
                game.play(move)
        if record.resigned is not None:
            with document.located("resigned"):
                game.resign(record.resigned)
        game._metadata, game._unknown = record.metadata or game._metadata, record.unknown
        return game

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write :meth:`to_json` to a file. A full disk or a crash leaves the old file whole.

        >>> nl.Game(seed=7).save("game.json")
        >>> nl.Game.load("game.json").seed
        7

        Raises:
            OSError: The file cannot be written, or is read-only.
            TypeError, SetupError: As for :meth:`to_json`. No file is touched.
        """
        from nova_luna._formats import files

        files.write(path, self.to_json() + "\n")

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, backend: str | None = None) -> Self:
        """Read a file that :meth:`save` wrote.

        Raises:
            FormatError: As for :meth:`from_json`. The message names the file.
            OSError: The file cannot be opened.
        """
        from nova_luna._formats import document, files

        backend = backends.choose(backend)
        with document.located(os.fspath(path)):
            return cls.from_json(files.read(path), backend=backend)

    def __repr__(self) -> str:
        from nova_luna._render.scene import status

        engine = self._engine.copy()
        return f"<Game: {status(engine)}, after {counted(len(engine.history()), 'move')}>"

    def __getstate__(self) -> Any:
        """A subclass's own attributes: those in its dict, and those in its slots."""
        attributes, slots = cast(tuple[Any, dict[str, Any]], object.__getstate__(self))
        ours = (*Visible.__slots__, *Game.__slots__)
        return attributes, {name: value for name, value in slots.items() if name not in ours}

    def __setstate__(self, state: Any) -> None:
        """Takes what Python takes by default: a dict, or a pair of one and the slots."""
        attributes, slots = state if isinstance(state, tuple) else (state, {})
        if attributes:
            vars(self).update(attributes)
        for name, value in slots.items():
            setattr(self, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        if type(self) is Game:
            return recipe("Game.from_json", self.to_json())
        return *recipe("Game._load", type(self), Game.to_json(self)), self.__getstate__()

    @staticmethod
    def _load(subclass: type["Game"], text: str) -> "Game":
        """Stored pickles call this by name, with these arguments."""
        plain = Game.from_json(text)
        game = subclass._of(plain._setup, plain._engine)
        game._metadata, game._unknown = plain._metadata, plain._unknown
        return game

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        game = memo[id(self)] = self._of(self._setup, self._engine.copy())
        game._metadata, game._unknown = copy.deepcopy(self._metadata, memo), self._unknown
        if type(self) is not Game:
            game.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        return game


Bot: TypeAlias = Callable[[Game, random.Random], Move | str]


def perft(game: Game, depth: int) -> int:
    """Count the sequences of exactly ``depth`` legal moves from a game, with its pile as it lies.

    >>> nl.perft(nl.Game(seed=0), 4)
    1368

    Raises:
        SetupError: The depth is not from 0 to 255.
    """
    engine = checks.instance("game", game, Game)._engine
    return engine.perft(checks.in_range("depth", depth, 0, MAX_MOVES))
