"""The `Deck` class and the standard deck."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from nova_luna._pickles import Recipe, recipe
from nova_luna._values import checks
from nova_luna._values.drawn import Drawn
from nova_luna._values.errors import FormatError, SetupError
from nova_luna._values.limits import MAX_TASKS, MAX_TILES
from nova_luna._values.tiles import COLOR_NAMES, LETTERS, Color, Task, Tile, require_distinct


class Deck(Mapping[int, Tile], Drawn):
    """A set of 1 to 128 tiles, as a mapping from id to tile in ascending order of id.

    >>> cheap = nl.Deck(tile for tile in nl.STANDARD_DECK.values() if tile.cost <= 3)
    >>> len(cheap), str(cheap[4])
    (28, 'T3 BYY')

    Args:
        tiles: The tiles, in any order, or another deck.

    Raises:
        SetupError: There are too few or too many tiles, or an id is repeated.
    """

    __slots__ = ("_compiled", "_hash", "_tiles")

    def __init__(self, tiles: Iterable[Tile] | Mapping[int, Tile]) -> None:
        given = tiles.values() if isinstance(tiles, Mapping) else tiles
        listed = checks.items("tiles", given, MAX_TILES)
        if not 1 <= len(listed) <= MAX_TILES:
            found = "more" if listed else "none"
            raise SetupError(f"a deck needs 1 to {MAX_TILES} tiles, but this one has {found}")
        require_distinct(checks.instance("a tile", tile, Tile).id for tile in listed)
        self._tiles = {tile.id: tile for tile in sorted(listed, key=lambda tile: tile.id)}
        self._hash: int | None = None
        #: The deck as each backend stores it, built on first use.
        self._compiled: dict[str, Any] = {}

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a deck from a CSV or JSON file. See :doc:`/decks` for the accepted formats.

        >>> nl.STANDARD_DECK.save("deck.csv")
        >>> nl.Deck.load("deck.csv")
        STANDARD_DECK

        Raises:
            FormatError: The file is invalid, ambiguous or larger than 1 MB. The message gives the
                line number.
            OSError: The file cannot be opened.
        """
        from nova_luna._formats import decks

        return cls(decks.read(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the deck as CSV, or as JSON if the file name ends in ``.json``.

        If the disk is full or the program crashes, an existing file is left intact.

        Raises:
            OSError: The file cannot be written.
        """
        from nova_luna._formats import decks

        decks.write(path, self)

    def find(self, face: str) -> tuple[Tile, ...]:
        """Return the tiles with this face. Tasks and dots may be given in any order.

        >>> [tile.id for tile in nl.STANDARD_DECK.find("T2 TTTT")]
        [2, 3]

        Raises:
            FormatError: The text is not a tile face such as ``"T6 BB YY R"``.
        """
        words = checks.instance("face", face, str).upper().split(maxsplit=4)
        head = re.fullmatch(f"([{LETTERS}])([0-9]{{1,2}})", words[0]) if words else None
        if head is None or len(words) > 4:
            raise FormatError(f"invalid tile face {checks.shown(face)}; write it like 'T6 BB YY R'")
        tasks = sorted(str(Task.parse(word)) for word in words[1:])
        wanted = (LETTERS.index(head[1]), int(head[2]), tasks)
        tiles = self._tiles.values()
        return tuple(t for t in tiles if (t.color, t.cost, sorted(map(str, t.tasks))) == wanted)

    def columns(self) -> dict[str, Any]:
        """Return a table with a row for each tile, as numpy arrays that pandas and polars accept.

        The columns are ``tile`` (the id), ``color`` (its name), ``cost``, ``num_tasks``, and
        ``task1`` to ``task3`` (such as ``"TTR"``, or ``""`` for no task). Join it with
        :attr:`Results.moves` on ``tile``.

        >>> {name: column[14].item() for name, column in nl.STANDARD_DECK.columns().items()}
        ... # doctest: +NORMALIZE_WHITESPACE
        {'tile': 15, 'color': 'turquoise', 'cost': 6, 'num_tasks': 3,
         'task1': 'BB', 'task2': 'YY', 'task3': 'R'}
        """
        import numpy as np

        tiles = self._tiles.values()
        tasks = [[*map(str, tile.tasks), *[""] * MAX_TASKS] for tile in tiles]
        return {
            "tile": np.array([tile.id for tile in tiles], np.int64),
            "color": np.array([COLOR_NAMES[tile.color] for tile in tiles]),
            "cost": np.array([tile.cost for tile in tiles], np.int64),
            "num_tasks": np.array([len(tile.tasks) for tile in tiles], np.int64),
            **{f"task{i + 1}": np.array([row[i] for row in tasks]) for i in range(MAX_TASKS)},
        }

    def to_svg(self, *, labels: bool = True) -> str:
        """Draw the tiles, sorted by color and cost. Jupyter shows the picture inline.

        Args:
            labels: Whether to show the tile ids.
        """
        from nova_luna._render.pieces import deck_svg

        return deck_svg(self._tiles.values(), labels)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __getitem__(self, id: int) -> Tile:
        return self._tiles[id]

    def __iter__(self) -> Iterator[int]:
        return iter(self._tiles)

    def __len__(self) -> int:
        return len(self._tiles)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Deck):
            return self is other or self._tiles == other._tiles
        return super().__eq__(other)

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(tuple(self._tiles.values()))
        return self._hash

    def __repr__(self) -> str:
        return "STANDARD_DECK" if self == STANDARD_DECK else f"<Deck of {len(self)} tiles>"

    def __reduce__(self) -> Recipe:
        return recipe("Deck", tuple(self._tiles.values()))

    def __deepcopy__(self, memo: object) -> Self:
        return self


def id_in(deck: Deck, tile: object) -> int:
    """Return the id of a tile given as a `Tile` or an id, and check that it is in the deck."""
    if isinstance(tile, Tile):
        if deck.get(tile.id) != tile:
            raise SetupError(f"tile {tile.id} ({tile}) is not in the deck")
        return tile.id
    id = checks.integer("a tile id", tile)
    if id not in deck:
        raise SetupError(f"tile {checks.shown(id)} is not in the deck")
    return id


def _read_standard_deck() -> Deck:
    # The module's loader also works inside a zip file. Using `importlib.resources` or `Deck.load`
    # here would make importing the package slower.
    path = os.path.join(os.path.dirname(__file__), "tiles.csv")
    text = __spec__.loader.get_data(path).decode("ascii")  # type: ignore[union-attr]
    rows = [line.split(",") for line in text.split()[1:]]
    return Deck(
        Tile(int(id), Color[color.upper()], int(cost), filter(None, tasks))
        for id, color, cost, *tasks in rows
    )


STANDARD_DECK = _read_standard_deck()
