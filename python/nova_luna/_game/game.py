"""The `Game` class, and `perft`."""

from __future__ import annotations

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
from nova_luna._values.errors import IllegalMoveError
from nova_luna._values.limits import MAX_MOVES
from nova_luna._values.moves import Move, as_move
from nova_luna._values.reports import Event
from nova_luna._values.tiles import Tile
from nova_luna._values.words import counted

_new = object.__new__
#: Shared by all games that have no unknown fields.
_NO_FIELDS: dict[str, Any] = {}


class Game(Visible):
    """A game in progress, including its hidden pile and its history.

    Games compare by identity, so compare their positions instead. You can copy and pickle a game,
    and a subclass keeps its class and attributes when you do.

    >>> game = nl.Game(num_players=2, seed=7)
    >>> game.play("24@0,0")
    >>> game
    <Game: 2 players, player 1 to move, after 1 move>

    Args:
        num_players: From 1 (solo) to 4.
        seed: A number from 0 to 2**64 - 1 that determines the shuffle. The default is a random seed
            from the operating system.
        pile: Tiles, or their ids, to put on top of the pile before the wheel is filled. You can
            list some or all of the tiles. The seed shuffles the rest.
        discs: The number of discs per player, from 1 to 99. The default is 20, and a solo game
            always has 21.
        first_game: Play with 17 discs for three players, or 15 for four. Cannot be combined with
            ``discs``.
        deck: The tiles to play with.
        handicap: How many fewer discs each player starts with, as a head start. Every player must
            keep at least one disc. Not available in a solo game.
        backend: ``"rust"`` or ``"python"``. The default is :data:`BACKEND`.

    Raises:
        SetupError: An argument is out of range, or conflicts with another.
        BackendError: You asked for Rust, but the extension is missing.
    """

    __slots__ = ("_metadata", "_unknown")

    _metadata: dict[str, Any]
    #: Fields of a loaded file that this release does not know. Copies share it, so never modify it.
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
        self._metadata, self._unknown = {}, _NO_FIELDS

    @classmethod
    def _of(cls, setup: Setup, engine: Engine) -> Self:
        """Wrap an engine in a game, without running a subclass's `__init__`."""
        game = _new(cls)
        game._setup, game._engine = setup, engine
        game._metadata, game._unknown = {}, _NO_FIELDS
        return game

    @classmethod
    def from_position(
        cls, position: Position, *, seed: int | None = None, backend: str | None = None
    ) -> Self:
        """Create a game that continues from a position, with an empty history.

        Its pile consists of the unseen tiles, sorted and then shuffled with ``seed``.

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
        """The seed that shuffled the pile. **Keep it secret**, because it reveals the pile.

        It is ``None`` after ``play(..., deal=...)``, and in a copy made by :meth:`determinize`.
        """
        return self._engine.seed

    @property
    def backend(self) -> str:
        """``"rust"`` or ``"python"``."""
        return self._setup.backend

    @property
    def history(self) -> tuple[Move, ...]:
        """The moves played so far.

        >>> game = nl.Game(seed=7)
        >>> game.play("5@0,0")
        >>> game.history
        (Place(5, 0, 0),)
        """
        return tuple(self._engine.history())

    def events(self) -> list[Event]:
        """Return an :class:`Event` for each move in :attr:`history`, describing what it did.

        >>> game = nl.Game(seed=7)
        >>> game.play("5@0,0")
        >>> [event.describe() for event in game.events()]
        ['Player 0 places tile 5 at 0,0.']
        """
        return [Event._of(row, self.deck) for row in self._engine.events()]

    @property
    def last_event(self) -> Event | None:
        """What the last move did, or ``None`` if there is none. Faster than ``events()[-1]``.

        >>> game = nl.Game(seed=7)
        >>> game.play("5@0,0")
        >>> game.last_event.player
        0
        """
        row = self._engine.last_event()
        return None if row is None else Event._of(row, self.deck)

    def positions(self) -> list[Position]:
        """Return the starting position, followed by the position after each move.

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
        """A dict for your own JSON values, such as the players' ``"names"``. You can assign it.

        It is included when the game is saved, pickled or copied, and copies get their own.
        :meth:`determinize` and :class:`Batch` leave it out.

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
        """Make a move. This also advances time, places discs and refills an empty wheel.

        >>> game = nl.Game(seed=7)
        >>> game.play(nl.Place(5, 0, 0))
        >>> game.players[0].time
        3

        Args:
            move: A move, or its notation.
            deal: Tiles from the pile, or their ids, to put on top before the move. Use this to
                follow a game at a real table. List at least :meth:`num_draws` tiles. The new order
                is saved with the game, and :meth:`undo` does not revert it.

        Raises:
            IllegalMoveError: The move is illegal, or ``deal`` has too few tiles, repeats a tile or
                lists one that is not in the pile.
            FormatError: The text is not valid move notation.
        """
        if deal is not None:
            before = Game._of(self._setup, self._engine.copy())
            return self._replace(before._engine, before._engine_after(as_move(move), deal))
        try:
            refusal = self._engine.play(move._packed)  # type: ignore[union-attr]
            if not refusal:
                return
        except AttributeError:
            refusal = 0
        move = as_move(move)
        if refusal := refusal or self._engine.play(move._packed):
            raise refusals.of_move(refusal, move, self._engine, self._setup.rules)

    def _replace(self, before: Engine, after: Engine) -> None:
        """Atomically adopt the moves that were played in a copy of the engine."""
        if not self._engine.replace(before, after):
            raise IllegalMoveError("another thread changed the game during this call")

    def undo(self) -> Move:
        """Take back the last move and return it. Any tiles it drew go back on top of the pile.

        >>> game = nl.Game(seed=7)
        >>> game.play("5@0,0")
        >>> game.undo()
        Place(5, 0, 0)

        Raises:
            IllegalMoveError: There is no move to undo, or a player has resigned.
        """
        move = self._engine.undo()
        if move is None:
            final = "you cannot undo after a resignation"
            raise IllegalMoveError("there is no move to undo" if self.resigned is None else final)
        return move

    def resign(self, player: int) -> None:
        """End the game with this player in last place, whether or not it is their turn.

        Resigning cannot be undone, and it is not a move. It does not change :attr:`history`,
        :meth:`events` or :meth:`positions`, and it cannot be done through :meth:`play`.

        >>> game = nl.Game()
        >>> game.resign(0)
        >>> game.winner, game.ending
        (1, <Ending.RESIGNED: 'resigned'>)

        Raises:
            IllegalMoveError: The game is already over, or is a solo game.
            SetupError: There is no such player.
        """
        refusal = self._engine.resign(checks.in_range("player", player, 0, self.num_players - 1))
        if refusal:
            solo = "you cannot resign a solo game"
            raise IllegalMoveError("the game is over" if refusal == Refusal.GAME_OVER else solo)

    def play_out(
        self, bot: Bot | str | Iterable[Bot | str] = "random", *, seed: int | None = None
    ) -> None:
        """Let bots play this game to the end. Built-in bots do so in a single engine call.

        The moves are added to the history. This uses the real pile, so a search should call it on a
        copy from :meth:`determinize`.

        >>> rollout = nl.Game(seed=7).determinize(1)
        >>> rollout.play_out(["greedy", "random"], seed=1)
        >>> rollout.winner
        0

        Args:
            bot: One bot for all seats, or one for each seat.
            seed: The seed for the bots' random choices. The default is a random seed.

        Raises:
            SetupError: A bot's name is unknown, or the number of bots does not match the players.
            IllegalMoveError: A bot played an illegal move. As with any error from a bot, the game
                is left unchanged.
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
        """Return an independent copy, with the same pile, history and metadata.

        A subclass's own attributes are shared with the copy. Use ``copy.deepcopy`` to copy those
        too.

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
        """Return a game with the same class, setup and subclass attributes, but no metadata."""
        game = _new(type(self))  # `_of` is inlined, because a search copies at every node.
        game._setup, game._engine = self._setup, engine
        game._metadata, game._unknown = {}, _NO_FIELDS
        if type(self) is not Game:
            game.__setstate__(self.__getstate__())
        return game

    def _on(self, backend: str) -> Self:
        """Return this game if it uses that backend, and otherwise a copy that does."""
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
        """Return the current position: everything that the players can see."""
        return Position._of(self._setup, self._engine)

    def determinize(self, seed: int) -> Self:
        """Return a copy with the same history, and the unseen tiles reshuffled with ``seed``.

        Nothing in the copy depends on the real order of the pile, so a search can look ahead in it
        without cheating. It has no metadata, and shares a subclass's own attributes.

        >>> game = nl.Game(seed=7)
        >>> sample = game.determinize(1)
        >>> sample.position() == game.position(), sample.seed
        (True, None)

        Raises:
            SetupError: The seed is out of range.
        """
        seed, engine = checks.in_range("seed", seed, 0, checks.MAX_SEED), self._engine.copy()
        engine.determinize(seed)
        return self._with_engine(engine)

    def to_html(self, *, names: Iterable[str] | None = None) -> str:
        """Return a self-contained web page that replays the game. It never reveals the pile.

        Args:
            names: A name for each player, as in :meth:`to_svg`.

        Raises:
            SetupError: The number of names does not match the number of players.
        """
        return self._replay_page("Nova Luna", names)

    def to_json(self) -> str:
        """Return the game as versioned JSON. **Keep it secret**, because it reveals the pile.

        >>> game = nl.Game(seed=7)
        >>> nl.Game.from_json(game.to_json()).position() == game.position()
        True

        Raises:
            TypeError: The metadata has a value or key that JSON cannot represent.
            SetupError: The metadata contains NaN or infinity, or exceeds a :doc:`limit </formats>`.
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
        """Rebuild a stored game before its first move. `pile` has the tiles not in `start`."""
        if start is None:
            players, discs, deck, backend, handicap = setup
            game = cls(
                players, pile=pile, discs=discs, deck=deck, handicap=handicap, backend=backend
            )
        else:
            game = cls.from_position(start, backend=setup.backend)
            game._engine.deal(top_of_pile("pile", pile, setup.deck, game._unseen_ids()))
        game._engine.set_seed(seed)
        return game

    @classmethod
    def from_json(cls, text: str | bytes, *, backend: str | None = None) -> Self:
        """Read a game written by :meth:`to_json` on either backend, and check every move.

        Raises:
            FormatError: The text is invalid, contains an illegal move, is larger than 1 MB, or is
                from a newer release.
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
        """Write :meth:`to_json` to a file.

        If the disk is full or the program crashes, an existing file is left intact.

        >>> nl.Game(seed=7).save("game.json")
        >>> nl.Game.load("game.json").seed
        7

        Raises:
            OSError: The file cannot be written, or is read-only.
            TypeError, SetupError: See :meth:`to_json`. No file is changed.
        """
        from nova_luna._formats import files

        files.write(path, self.to_json() + "\n")

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, backend: str | None = None) -> Self:
        """Read a file written by :meth:`save`.

        Raises:
            FormatError: See :meth:`from_json`. The message includes the file name.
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
        """Return a subclass's own attributes, from both its dict and its slots."""
        attributes, slots = cast(tuple[Any, dict[str, Any]], object.__getstate__(self))
        ours = (*Visible.__slots__, *Game.__slots__)
        return attributes, {name: value for name, value in slots.items() if name not in ours}

    def __setstate__(self, state: Any) -> None:
        """Accept Python's default forms of state: a dict, or a dict paired with slot values."""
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
    def _load(subclass: type[Game], text: str) -> Game:
        """Unpickle a subclass. Stored pickles rely on this name and these arguments."""
        plain = Game.from_json(text)
        game = subclass._of(plain._setup, plain._engine)
        game._metadata, game._unknown = plain._metadata, plain._unknown
        return game

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        game = memo[id(self)] = self._of(self._setup, self._engine.copy())
        game._metadata = copy.deepcopy(self._metadata, memo)
        game._unknown = self._unknown
        if type(self) is not Game:
            game.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        return game


Bot: TypeAlias = Callable[[Game, random.Random], Move | str]


def perft(game: Game, depth: int) -> int:
    """Count the sequences of exactly ``depth`` legal moves from a game, using its real pile.

    >>> nl.perft(nl.Game(seed=0), 4)
    1368

    Raises:
        SetupError: The depth is not from 0 to 255.
    """
    engine = checks.instance("game", game, Game)._engine
    return engine.perft(checks.in_range("depth", depth, 0, MAX_MOVES))
