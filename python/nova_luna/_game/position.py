"""Positions: everything that the players can see, and nothing else."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from nova_luna._engine import backends
from nova_luna._engine.protocol import Engine, Layout, PlacedRow
from nova_luna._game import refusals
from nova_luna._game.display import Display
from nova_luna._game.setup import Setup
from nova_luna._game.visible import Visible
from nova_luna._pickles import Recipe, recipe
from nova_luna._values import checks
from nova_luna._values.deck import STANDARD_DECK, Deck, id_in
from nova_luna._values.errors import SetupError
from nova_luna._values.limits import MAX_PLAYERS, SLOTS
from nova_luna._values.moves import Move, as_move
from nova_luna._values.tiles import Tile, require_distinct


class Position(Visible):
    """Everything that the players can see. A position never reveals the order of the pile.

    You can send a position to clients, put its code in a link, or type one in to pick up a game at
    a real table. Positions are immutable and hashable, and they compare equal regardless of the
    order in which the tiles were placed. Times, discs left and unseen tiles are computed from the
    arguments. The constructor does not check that the position could arise in real play.

    >>> deck = nl.STANDARD_DECK
    >>> position = nl.Position([{(0, 0): deck[17]}, {}], [None, 4, 52] + [None] * 9, moon=0)
    >>> position.current_player, position.pile_size, position.legal_moves()
    (1, 65, [Place(4, 0, 0), Place(52, 0, 0), REFILL])

    Args:
        displays: For each player, a mapping from ``(x, y)`` to a tile or its id. A display must be
            empty or have a tile at ``(0, 0)``.
        wheel: The 12 slots, each a tile, an id or ``None``.
        moon: The moon's slot, from 0 to 11.
        turn_order: All players, starting with the one to move. Required if players who have tiles
            are at the same time.
        discs: The number of discs that each player started with. The default is 20, or 21 in a solo
            game.
        note: The score of phase 1 in a solo game. Passing it puts the game in phase 2.
        deck: The tiles that the game is played with.
        handicap: How many fewer discs each player started with.
        resigned: The player who resigned, if any.

    Raises:
        SetupError: The position is impossible. For example, a tile is repeated, not in the deck or
            under the moon; the turn order does not match the times; two players have no discs left;
            ``note`` is out of range, or missing in a finished solo game; the wheel is empty
            although it would have been refilled; or a player resigned a solo or finished game.
    """

    __slots__ = ()

    def __init__(
        self,
        displays: Iterable[Mapping[tuple[int, int], Tile | int]],
        wheel: Iterable[Tile | int | None],
        moon: int,
        *,
        turn_order: Iterable[int] | None = None,
        discs: int | None = None,
        note: int | None = None,
        deck: Deck = STANDARD_DECK,
        handicap: Sequence[int] | None = None,
        resigned: int | None = None,
    ) -> None:
        deck = checks.instance("deck", deck, Deck)
        rows = _placed_rows(displays, deck)
        moon = checks.in_range("moon", moon, 0, SLOTS - 1)
        slots = _slots(wheel, moon, deck)
        require_distinct([*(id for tiles in rows for id, _, _ in tiles), *filter(None, slots)])
        setup = Setup.of(len(rows), discs, deck=deck, handicap=handicap)
        if resigned is not None:
            resigned = checks.in_range("resigned", resigned, 0, len(rows) - 1)
        note = None if note is None else checks.integer("note", note)
        # An engine takes 16 bits. Pass 0 for anything else, so that it reports the valid range.
        engine_note = note if note is None or 0 < note < 2**16 else 0
        order = _turn_order(turn_order, len(rows))
        layout = Layout(rows, slots, moon, order, engine_note, setup.handicap, resigned)
        compiled = backends.compiled(deck, setup.backend)
        engine = setup.rules.Game.from_layout(compiled, setup.discs, layout)
        if isinstance(engine, tuple):
            raise refusals.of_layout(engine, layout, note)
        self._setup, self._engine = setup, engine

    @classmethod
    def _of_layout(cls, layout: Layout, discs: int, deck: Deck) -> Self:
        """Build a position from a stored layout whose tiles and cells are already checked."""
        displays = [{(x, y): id for id, x, y in rows} for rows in layout.displays]
        arguments: dict[str, Any] = layout._asdict() | {"displays": displays}
        return cls(**arguments, discs=discs, deck=deck)

    @classmethod
    def _of(cls, setup: Setup, engine: Engine) -> Self:
        position = cls.__new__(cls)
        position._setup, position._engine = setup, engine.position()
        return position

    def after(self, move: Move | str, *, deal: Iterable[Tile | int] | None = None) -> Self:
        """Return the position after a legal move. This position does not change.

        >>> position = nl.Game(seed=7).position()
        >>> position.after("5@0,0").current_player, position.current_player
        (1, 0)

        Args:
            move: A move, or its notation.
            deal: The tiles that the move draws, or their ids, in the order they are drawn. A
                position does not know the order of the pile, so a move that refills the wheel
                needs at least :meth:`num_draws` of them.

        Raises:
            IllegalMoveError: The move is illegal, or ``deal`` has too few tiles, repeats a tile
                or lists one that is not in the pile.
            FormatError: The text is not valid move notation.
        """
        engine = self._engine_after(as_move(move), () if deal is None else deal)
        return self._of(self._setup, engine)

    def to_dict(self) -> dict[str, Any]:
        """Return what :meth:`to_json` holds, as new dicts, lists and other plain values.

        >>> fields = nl.Game(seed=7).position().to_dict()
        >>> fields["offer"], fields["legal_moves"]
        ([24, 5, 11], ['24@0,0', '5@0,0', '11@0,0'])
        """
        from nova_luna._formats import positions

        fields = positions.write(self._engine, self.deck)
        # The list of tiles is cached, so the caller gets a copy that is safe to change.
        fields["deck"] = [tile | {"tasks": tile["tasks"].copy()} for tile in fields["deck"]]
        return fields

    def to_json(self) -> str:
        """Return the position as versioned JSON, which is safe to send to the players.

        A client can use it without knowing the rules: it includes the tile faces, the offer, the
        player to move, the legal moves, the completed tasks and the result.

        >>> position = nl.Game(seed=7).position()
        >>> nl.Position.from_json(position.to_json()) == position
        True
        """
        from nova_luna._formats import document, positions

        return document.dump(positions.write(self._engine, self.deck))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read a position written by :meth:`to_json`.

        Raises:
            FormatError: The text is invalid, inconsistent, larger than 1 MB, or from a newer
                release.
        """
        from nova_luna._formats import document, positions

        fields = document.load(text, positions.FORMAT, positions.VERSION)
        deck, discs = positions.read_deck(fields.member("deck")), fields.member("discs").of(int)
        with document.located(""):
            position = cls._of_layout(positions.read(fields, deck), discs, deck)
        positions.check_derived(fields, position._engine)
        return position

    def to_code(self) -> str:
        """Return the position as a short string for a link. It never reveals the pile.

        A code uses only the characters ``A-Z a-z 0-9 - _``, and is at most 160 characters long with
        the standard deck. Equal positions have equal codes.

        >>> position = nl.Game(seed=7).position()
        >>> nl.Position.from_code(position.to_code()) == position
        True
        """
        from nova_luna._formats import codes

        return codes.write(Layout.of(self._engine), self._engine.discs, self.deck)

    @classmethod
    def from_code(cls, code: str, *, deck: Deck = STANDARD_DECK) -> Self:
        """Read a code written by :meth:`to_code`. For a custom deck, pass that deck too.

        Raises:
            FormatError: The code is incomplete or mistyped, was made with a different deck, or is
                from a newer release.
        """
        from nova_luna._formats import codes, document

        deck = checks.instance("deck", deck, Deck)
        layout, discs = codes.read(checks.instance("code", code, str), deck)
        with document.located("the code describes an impossible position"):
            return cls._of_layout(layout, discs, deck)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return hash(self) == hash(other) and self._parts() == other._parts()

    def __hash__(self) -> int:
        return self._engine.key()

    def _parts(self) -> tuple[object, ...]:
        displays, *table = Layout.of(self._engine)
        return [set(rows) for rows in displays], table, self._engine.discs, self.deck

    def __repr__(self) -> str:
        from nova_luna._render.scene import status

        return f"<Position: {status(self._engine)}, {self.pile_size} tiles unseen>"

    def __reduce__(self) -> Recipe:
        from nova_luna._formats import document, positions

        fields = positions.write_essentials(self._engine, self.deck)
        return recipe("Position.from_json", document.dump(fields))

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _placed_rows(
    displays: Iterable[Mapping[tuple[int, int], Tile | int]], deck: Deck
) -> list[list[PlacedRow]]:
    listed = checks.ordered_items("displays", displays, MAX_PLAYERS)
    if not 1 <= len(listed) <= MAX_PLAYERS:
        raise SetupError("a position needs 1 to 4 displays, one for each player")
    rows = []
    for player, cells in enumerate(listed):
        if not isinstance(cells, Mapping):
            raise checks.wrong_type("a display", "a mapping from (x, y) to a tile", cells)
        display = Display({cell: deck[id_in(deck, tile)] for cell, tile in cells.items()})
        if display and (0, 0) not in display:
            raise SetupError(f"player {player}'s display must have a tile at 0,0")
        rows.append([(tile.id, x, y) for (x, y), tile in display._cells.items()])
    return rows


def _slots(wheel: Iterable[Tile | int | None], moon: int, deck: Deck) -> list[int | None]:
    listed = checks.ordered_items("wheel", wheel, SLOTS)
    if len(listed) != SLOTS:
        raise SetupError(f"the wheel must list exactly {SLOTS} slots")
    slots = [None if tile is None else id_in(deck, tile) for tile in listed]
    if slots[moon] is not None:
        raise SetupError(f"the moon's slot {moon} must be empty, but it holds tile {slots[moon]}")
    return slots


def _turn_order(turn_order: Iterable[int] | None, num_players: int) -> list[int]:
    if turn_order is None:
        return []
    listed = checks.ordered_items("turn_order", turn_order, num_players)
    order, players = [checks.integer("a player", each) for each in listed], [*range(num_players)]
    if sorted(order) != players:
        raise SetupError(f"turn_order must list each of the players {players} once")
    return order
