"""Decks, and the standard one."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

from nova_luna._pickles import Recipe, recipe
from nova_luna._values import checks
from nova_luna._values.drawn import Drawn
from nova_luna._values.errors import FormatError, SetupError
from nova_luna._values.limits import MAX_TASKS, MAX_TILES
from nova_luna._values.tiles import COLOR_NAMES, LETTERS, Color, Task, Tile, require_distinct

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Deck(Mapping[int, Tile], Drawn):
    """From 1 to 128 tiles, as a mapping from id to tile, by ascending id.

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
            raise SetupError(f"there must be 1 to {MAX_TILES} tiles, but there are {found}")
        require_distinct(checks.instance("a tile", tile, Tile).id for tile in listed)
        self._tiles = {tile.id: tile for tile in sorted(listed, key=lambda tile: tile.id)}
        self._hash: int | None = None
        #: Each backend's own form of the deck, once a game has needed it.
        self._compiled: dict[str, Any] = {}

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a CSV or JSON file, in any of the forms that :doc:`/decks` lists.

        >>> nl.STANDARD_DECK.save("deck.csv")
        >>> nl.Deck.load("deck.csv")
        STANDARD_DECK

        Raises:
            FormatError: The file is wrong, ambiguous or over 1 MB. The message names the line.
            OSError: The file cannot be opened.
        """
        from nova_luna._formats import decks

        return cls(decks.read(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the deck as CSV, or as JSON if the name ends in ``.json``.

        A full disk or a crash leaves the old file whole.

        Raises:
            OSError: The file cannot be written.
        """
        from nova_luna._formats import decks

        decks.write(path, self)

    def find(self, face: str) -> tuple[Tile, ...]:
        """The tiles that look like this. Tasks and dots may come in any order.

        >>> [tile.id for tile in nl.STANDARD_DECK.find("T2 TTTT")]
        [2, 3]

        Raises:
            FormatError: The text is no face.
        """
        words = checks.instance("face", face, str).upper().split(maxsplit=4)
        head = re.fullmatch(f"([{LETTERS}])([0-9]{{1,2}})", words[0]) if words else None
        if head is None or len(words) > 4:
            raise FormatError(f"{checks.shown(face)} is no face: write it like 'T6 BB YY R'")
        tasks = sorted(str(Task.parse(word)) for word in words[1:])
        wanted = (LETTERS.index(head[1]), int(head[2]), tasks)
        tiles = self._tiles.values()
        return tuple(t for t in tiles if (t.color, t.cost, sorted(map(str, t.tasks))) == wanted)

    def columns(self) -> "dict[str, NDArray[Any]]":
        """Return a table with a row for each tile, as flat arrays that pandas and polars accept.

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
        """A picture of the tiles, by color and cost. Jupyter shows it inline.

        Args:
            labels: Whether to show their ids.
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
    """The id of a tile of the deck, which a user gave as a `Tile` or as its id."""
    if isinstance(tile, Tile):
        if deck.get(tile.id) != tile:
            raise SetupError(f"tile {tile.id} ({tile}) is not in the deck")
        return tile.id
    id = checks.integer("a tile id", tile)
    if id not in deck:
        raise SetupError(f"tile {checks.shown(id)} is not in the deck")
    return id


def _read_standard_deck() -> Deck:
    # The loader reads from a zip file too. `importlib.resources`, and the reader for users' files,
    # would slow the import down.
    path = os.path.join(os.path.dirname(__file__), "tiles.csv")
    text = __spec__.loader.get_data(path).decode("ascii")  # type: ignore[union-attr]
    rows = [line.split(",") for line in text.split()[1:]]
    return Deck(
        Tile(int(id), Color[color.upper()], int(cost), filter(None, tasks))
        for id, color, cost, *tasks in rows
    )


STANDARD_DECK = _read_standard_deck()
