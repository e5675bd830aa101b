"""The plain data that pictures are drawn from."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from nova_luna._engine.protocol import Cell, Engine, TaskRef
from nova_luna._render import prose
from nova_luna._render.widths import fitted
from nova_luna._values.moves import Move, Place
from nova_luna._values.tiles import Tile
from nova_luna._values.words import counted, player_name, printable

#: The width available for a name in the middle of the wheel, in ems.
_NAME_WIDTH = 10


class Ghost(NamedTuple):
    """A preview of a tile on a free cell."""

    cell: Cell
    tile: Tile
    #: The tasks that it would complete there.
    completes: Collection[TaskRef]
    text: str


class Board(NamedTuple):
    """One player's display, as it is to be drawn."""

    cells: Mapping[Cell, Tile]
    completed: Collection[TaskRef]
    #: The free cells to mark.
    free: Collection[Cell] = ()
    #: The id of the tile to highlight, if it is in this display.
    newest: int | None = None
    ghosts: Sequence[Ghost] = ()

    def ranges(self) -> tuple[range, range]:
        """The columns and the rows to draw."""
        xs, ys = zip(*([*self.cells, *self.free] or [(0, 0)]), strict=True)
        return range(min(xs), max(xs) + 1), range(min(ys), max(ys) + 1)


class Seat(NamedTuple):
    board: Board
    time: int
    discs_left: int
    handicap: int


class Scene(NamedTuple):
    """The whole table."""

    seats: Sequence[Seat]
    turn_order: Sequence[int]
    wheel: Sequence[Tile | None]
    moon: int
    offer: Sequence[Tile]
    pile_size: int
    #: The player to move, or None once the game is over.
    mover: int | None
    winner: int | None
    #: Whose turn it is, or how the game ended.
    status: str
    note: int | None
    #: A printable one-line name for each player. A name can have any length, including zero.
    names: Sequence[str] | None
    #: Why the game ended.
    reason: str | None
    last_move: Move | None
    #: Whether to show ids, coordinates and the players' numbers.
    labels: bool = True

    def clockwise(self) -> list[Tile]:
        """The wheel's tiles, nearest to the moon first."""
        return [tile for tile in (*self.wheel[self.moon :], *self.wheel[: self.moon]) if tile]

    def standing(self, player: int) -> str:
        seat = self.seats[player]
        discs = counted(seat.discs_left, "disc") + " left"
        if len(self.seats) > 1:
            handicap = f", handicap {seat.handicap}" if seat.handicap else ""
            return f"{discs}, time {seat.time}{handicap}"
        cost = sum(tile.cost for tile in seat.board.cells.values())
        return f"{discs}, cost {cost}" + (f", note {self.note}" if self.note else "")


def scene_of(
    engine: Engine,
    tiles: Mapping[int, Tile],
    names: Sequence[str] | None = None,
    previews: Mapping[Place, str] = {},
) -> Scene:
    """The scene highlights the last tile placed. `previews` maps legal moves to their labels."""
    last = engine.history()[-1:]
    newest = last[0].tile_id if last and isinstance(last[0], Place) else None
    mover = None if engine.is_over else engine.current_player
    ghosts = [
        Ghost((move.x, move.y), tiles[move.tile_id], engine.preview(move._packed)[1], text)
        for move, text in previews.items()
    ]

    def seat(player: int) -> Seat:
        placed = sorted(engine.display(player), key=lambda row: row[::-1])
        cells, completed = {(x, y): tiles[id] for id, x, y in placed}, engine.completed(player)
        board = Board(cells, set(completed), newest=newest)
        if player == mover:
            board = board._replace(free=engine.free_cells(), ghosts=ghosts)
        return Seat(
            board, engine.time(player), engine.discs_left(player), engine.handicap()[player]
        )

    return Scene(
        seats=[seat(player) for player in range(engine.num_players)],
        turn_order=engine.turn_order(),
        wheel=[tiles[id] if id else None for id in engine.wheel()],
        moon=engine.moon,
        offer=[tiles[id] for id in engine.offer()],
        pile_size=engine.pile_size,
        mover=mover,
        winner=engine.winner,
        status=status(engine),
        note=engine.note,
        names=names and [printable(name) for name in names],
        reason=_reason(engine, names),
        last_move=last[0] if last else None,
    )


def _reason(engine: Engine, names: Sequence[str] | None) -> str | None:
    if engine.resigned is not None:
        return f"{fitted(player_name(engine.resigned, names), _NAME_WIDTH)} resigned"
    return None if engine.ending is None else prose.REASONS[engine.ending]


def status(engine: Engine) -> str:
    """Whose turn it is, or how the game ended."""
    if engine.num_players == 1:
        return f"solo, score {engine.score}" if engine.is_over else f"solo, phase {engine.phase}"
    turn = f"{engine.winner} won" if engine.is_over else f"{engine.current_player} to move"
    return f"{engine.num_players} players, player {turn}"
