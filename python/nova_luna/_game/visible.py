"""The base class of `Game` and `Position`, with everything that the players can see."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import update_wrapper
from types import FunctionType
from typing import TYPE_CHECKING, Any

from nova_luna._engine.protocol import Engine
from nova_luna._game import refusals
from nova_luna._game.display import Player, players_of
from nova_luna._game.setup import Setup, top_of_pile
from nova_luna._values import checks
from nova_luna._values.deck import Deck
from nova_luna._values.drawn import Drawn
from nova_luna._values.errors import IllegalMoveError, SetupError
from nova_luna._values.moves import Move, Place, as_move
from nova_luna._values.reports import ENDINGS, Ending
from nova_luna._values.tiles import Tile
from nova_luna._values.words import counted

if TYPE_CHECKING:
    from nova_luna._render.scene import Scene


class Visible(Drawn):
    __slots__ = ("__weakref__", "_engine", "_setup")

    _engine: Engine
    _setup: Setup

    def __init_subclass__(cls, **kwargs: Any) -> None:
        """Give `Game` and `Position` their own copies of the public methods.

        A call with a wrong argument then mentions `Game.to_svg()`, not this private class.
        """
        super().__init_subclass__(**kwargs)
        if Visible not in cls.__bases__:
            return
        for name, method in vars(Visible).items():
            if isinstance(method, FunctionType) and not name.startswith("_"):
                own = FunctionType(method.__code__, method.__globals__, name, method.__defaults__)
                update_wrapper(own, method)
                own.__kwdefaults__ = method.__kwdefaults__
                own.__module__, own.__qualname__ = cls.__module__, f"{cls.__qualname__}.{name}"
                setattr(cls, name, own)

    def legal_moves(self) -> list[Move]:
        """Return a new list of the current player's legal moves.

        Placements come first, by tile of the offer and then by free cell in reading order.
        :data:`REFILL` or :data:`END_PHASE` comes last, if it is legal. The list is empty when the
        game is over.

        >>> nl.Game(seed=7).legal_moves()
        [Place(24, 0, 0), Place(5, 0, 0), Place(11, 0, 0)]
        """
        return self._engine.legal_moves()

    def is_legal(self, move: Move | str) -> bool:
        """Return whether the current player can make this move.

        >>> nl.Game(seed=7).is_legal(nl.REFILL)
        False

        Raises:
            FormatError: The text is not valid move notation.
        """
        return not self._engine.check(as_move(move)._packed)

    def preview(self, move: Move | str) -> list[tuple[int, int]]:
        """Return the tasks that a move would complete, as sorted pairs of tile id and task index.

        All of them are listed, even if the player has too few discs left to cover them.

        >>> game = nl.Game(num_players=1, pile=[14, 18])
        >>> game.play("14@0,0")
        >>> game.preview("18@1,0")
        [(14, 1)]

        Raises:
            IllegalMoveError: The move is illegal.
            FormatError: The text is not valid move notation.
        """
        move = as_move(move)
        refusal, tasks = self._engine.preview(move._packed)
        if refusal:
            raise refusals.of_move(refusal, move, self._engine, self._setup.rules)
        return tasks

    def num_draws(self, move: Move | str) -> int:
        """Return how many tiles a move would draw, which is how many its ``deal`` must list.

        >>> game = nl.Game(seed=7)
        >>> for _ in range(9):
        ...     game.play(game.legal_moves()[0])
        >>> game.num_draws("refill"), game.num_draws(game.legal_moves()[0])
        (9, 0)

        Raises:
            IllegalMoveError: The move is illegal.
            FormatError: The text is not valid move notation.
        """
        move, engine = as_move(move), self._engine.copy()
        self._require_legal(move, engine)
        return engine.num_draws(move._packed)

    def _engine_after(self, move: Move, deal: Iterable[Tile | int]) -> Engine:
        """Play a move in a copy of the engine, with the tiles of `deal` on top of the pile."""
        needed = self.num_draws(move)
        try:
            top = top_of_pile("deal", deal, self.deck, self._unseen_ids())
        except SetupError as error:
            raise IllegalMoveError(f"invalid deal: {error}") from None
        if len(top) < needed:
            raise IllegalMoveError(
                f"{move} draws {counted(needed, 'tile')}, but deal lists {len(top) or 'none'}; "
                "pass the tiles that are drawn as deal=[...]"
            )
        engine = self._engine.copy()
        engine.deal(top)
        engine.play(move._packed)
        return engine

    def key(self) -> int:
        """Return a 64-bit hash of the position, for a transposition table or a database.

        Equal positions have equal keys on every backend and platform, and in every future release.
        Different positions with the same deck almost never share a key. The key does not depend on
        the order of the pile.

        >>> game = nl.Game(seed=7)
        >>> game.key() == game.position().key() == game.determinize(1).key()
        True
        """
        return self._engine.key()

    @property
    def num_players(self) -> int:
        """The number of players, from 1 to 4. Players are numbered from 0."""
        return self._setup.num_players

    @property
    def current_player(self) -> int:
        """The player to move. When the game is over, the player who would move next.

        >>> game = nl.Game(seed=7)
        >>> game.play("5@0,0")
        >>> game.current_player
        1
        """
        return self._engine.current_player

    @property
    def turn_order(self) -> tuple[int, ...]:
        """All players, starting with the one to move.

        >>> game = nl.Game(num_players=3, seed=7)
        >>> game.play("5@0,0")
        >>> game.turn_order
        (1, 2, 0)
        """
        return tuple(self._engine.turn_order())

    @property
    def players(self) -> tuple[Player, ...]:
        """Each player's display, time and discs left.

        >>> game = nl.Game(seed=7)
        >>> game.play("5@0,0")
        >>> game.players[0]
        Player(display=<Display 5@0,0>, time=3, discs_left=20)
        """
        return players_of(self._engine.seats(), self._setup.deck, self._setup.backend)

    @property
    def wheel(self) -> tuple[Tile | None, ...]:
        """The 12 slots in clockwise order, with ``None`` for an empty slot.

        >>> nl.Game(seed=7).wheel[:2]
        (None, Tile(24, Color.BLUE, 3, ['TBRY', 'RRR']))
        """
        return tuple(self._setup.deck[id] if id else None for id in self._engine.wheel())

    @property
    def moon(self) -> int:
        """The slot that the moon is on."""
        return self._engine.moon

    @property
    def offer(self) -> tuple[Tile, ...]:
        """The next three tiles clockwise from the moon, or fewer if the wheel has fewer.

        >>> [tile.id for tile in nl.Game(seed=7).offer]
        [24, 5, 11]
        """
        return tuple(self._setup.deck[id] for id in self._engine.offer())

    @property
    def pile_size(self) -> int:
        """The number of tiles in the pile."""
        return self._engine.pile_size

    @property
    def unseen(self) -> tuple[Tile, ...]:
        """The tiles in the pile, sorted by id.

        >>> [tile.id for tile in nl.Game(seed=7).unseen[:5]]
        [1, 2, 3, 4, 6]
        """
        return tuple(self._setup.deck[id] for id in sorted(self._unseen_ids()))

    def _unseen_ids(self) -> list[int]:
        engine = self._engine.copy()
        return engine.pile()[len(self._setup.deck) - engine.pile_size :]

    @property
    def deck(self) -> Deck:
        """The tiles that the game is played with."""
        return self._setup.deck

    @property
    def discs(self) -> int:
        """The number of discs that each player started with, before any :attr:`handicap`.

        >>> nl.Game(num_players=4, first_game=True).discs
        15
        """
        return self._engine.discs

    @property
    def handicap(self) -> tuple[int, ...]:
        """How many fewer discs each player started with. Having fewer discs is an advantage.

        >>> game = nl.Game(handicap=[3, 0])
        >>> game.handicap, [player.discs_left for player in game.players]
        ((3, 0), [17, 20])
        """
        return self._setup.handicap

    @property
    def resigned(self) -> int | None:
        """The player who resigned, or ``None``."""
        return self._engine.resigned

    @property
    def is_over(self) -> bool:
        """Whether a player has placed their last disc or resigned, or the tiles have run out."""
        return self._engine.is_over

    @property
    def ranking(self) -> tuple[int, ...]:
        """All players from first to last, as things stand now.

        Players are ranked by fewest discs left, and ties go by turn order. A player who resigned
        comes last.

        >>> game = nl.Game(seed=7)
        >>> game.play_out(["random", "greedy"], seed=0)
        >>> game.ranking
        (1, 0)
        """
        return tuple(self._engine.ranking())

    @property
    def winner(self) -> int | None:
        """The winner, or ``None`` if the game is not over or is a solo game.

        >>> game = nl.Game(seed=7)
        >>> game.play_out(["random", "greedy"], seed=0)
        >>> game.winner
        1
        """
        return self._engine.winner

    @property
    def ending(self) -> Ending | None:
        """How the game ended, or ``None`` if it is not over.

        >>> game = nl.Game(seed=7)
        >>> game.play_out(["random", "greedy"], seed=0)
        >>> game.ending
        <Ending.LAST_DISC: 'last_disc'>
        """
        number = self._engine.ending
        return None if number is None else ENDINGS[number]

    @property
    def phase(self) -> int | None:
        """The phase of a solo game, 1 or 2, or ``None`` if there are several players."""
        return self._engine.phase

    @property
    def note(self) -> int | None:
        """The score of phase 1 in a solo game, once that phase has ended. Otherwise ``None``.

        >>> game = nl.Game(num_players=1, seed=7)
        >>> game.play_out("greedy", seed=0)
        >>> game.note
        35
        """
        return self._engine.note

    @property
    def score(self) -> int | None:
        """The score of a finished solo game, where lower is better. Otherwise ``None``.

        >>> game = nl.Game(num_players=1, seed=7)
        >>> game.play_out("greedy", seed=0)
        >>> game.score
        117
        """
        return self._engine.score

    def to_svg(
        self,
        *,
        names: Iterable[str] | None = None,
        preview: Move | str | Iterable[Move | str] | Mapping[Any, str] | None = None,
        narrow: bool = False,
        labels: bool = True,
    ) -> str:
        """Draw the whole table, without revealing the pile. Jupyter shows the picture inline.

        The picture of a game highlights the last move. To make it clickable, see :doc:`/apps`.

        Args:
            names: A name for each player. A game uses ``metadata["names"]`` by default, if that has
                one string per player.
            preview: A placement to draw faintly, along with the tasks it would complete. You can
                also pass several placements, or a mapping from placements to short labels for their
                cells. The first one is highlighted.
            narrow: Whether to stack the displays under the wheel in one column, to fit a phone.
            labels: Whether to show tile ids and coordinates. If false, players are marked by their
                initials.

        Raises:
            SetupError: The number of names does not match the number of players.
            IllegalMoveError: A preview is not a legal placement.
        """
        from nova_luna._render.table import table_svg

        return table_svg(self._scene(names, preview)._replace(labels=labels), narrow)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __str__(self) -> str:
        from nova_luna._render import text

        return text.table(self._scene())

    def _names_to_show(self, names: Iterable[str] | None = None) -> list[str] | None:
        given = None if names is None else checks.names(names)
        if given is not None and len(given) != self.num_players:
            needed = counted(self.num_players, "name")
            raise SetupError(f"names must have {needed}, one for each player")
        return given

    def _scene(self, names: Iterable[str] | None = None, preview: object = None) -> Scene:
        from nova_luna._render.scene import scene_of

        engine, previews = self._engine.copy(), {}
        if isinstance(preview, str) or not isinstance(preview, Iterable):
            preview = [] if preview is None else [preview]
        for given in preview:
            move, words = as_move(given), preview[given] if isinstance(preview, Mapping) else ""
            if not isinstance(move, Place):
                raise IllegalMoveError(f"cannot preview {move}, because it places no tile")
            self._require_legal(move, engine)
            previews[move] = checks.instance("a preview label", words, str)
        return scene_of(engine, self._setup.deck, self._names_to_show(names), previews)

    def _replay_page(self, title: str, names: Iterable[str] | None = None) -> str:
        from nova_luna._render.page import replay_html

        return replay_html(title, self._engine.copy(), self._setup.deck, self._names_to_show(names))

    def _require_legal(self, move: Move, engine: Engine | None = None) -> None:
        engine = engine or self._engine
        if refusal := engine.check(move._packed):
            raise refusals.of_move(refusal, move, engine, self._setup.rules)


def checked(game: object) -> Visible:
    """Check that an argument is a game or a position."""
    if not isinstance(game, Visible):
        raise checks.wrong_type("game", "a Game or a Position", game)
    return game
