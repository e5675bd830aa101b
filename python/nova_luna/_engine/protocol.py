"""The interface of a backend. `_native` and `pure` both implement it, with the same results.

A backend trusts the types and ranges of its arguments, which the layers above have checked. It
takes moves as packed integers, and returns an error code when the rules forbid something. Each call
is atomic: neither another thread nor Ctrl-C can see it half done.
"""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple, Protocol, Self, TypeAlias

from nova_luna._values.moves import Move
from nova_luna._values.reports import EventRow
from nova_luna._values.tiles import Tile

Cell: TypeAlias = tuple[int, int]
#: A tile's id and the index of one of its tasks.
TaskRef: TypeAlias = tuple[int, int]
#: A placed tile as its id, x and y.
PlacedRow: TypeAlias = tuple[int, int, int]
#: A player's time, their discs left, and their placed rows, each packed as `PLACED`.
SeatRow: TypeAlias = tuple[int, int, bytes]
#: The first tile of each tile's chain, each tile's support, the completed tasks, the free cells.
SummaryRow: TypeAlias = tuple[list[int], list[list[int]], list[TaskRef], list[Cell]]
#: A tile's id, a task's index, its missing dots, and whether it is completed and blocked.
StatusRow: TypeAlias = tuple[int, int, list[int], bool, bool]
#: A C-contiguous numpy array. Naming its real type would import numpy with the package.
Array: TypeAlias = Any
#: Arrays by name. Those from `shapes.COLUMNS` have a row for each game. Those from
#: `shapes.MOVE_COLUMNS` are filled from the start with the moves of one game after another.
Columns: TypeAlias = dict[str, Array]
#: A built-in bot: its name, or a search's iterations, seconds and workers. The twin can play
#: only the bots in `bots.PLAIN`.
Kind: TypeAlias = str | tuple[int | None, float | None, int]
#: A `LayoutError`, and the numbers that its message needs.
Refused: TypeAlias = tuple[int, list[int]]

PLACED = "3h"
LAST_DISC, FEWEST_DISCS, TIE_BREAK, OUT_OF_TILES, RESIGNED = range(5)


class Refusal(IntEnum):
    """Why an engine refuses a move. It returns 0 for a legal one."""

    GAME_OVER = 1
    NOT_ON_OFFER = 2
    CELL_NOT_FREE = 3
    REFILL_IN_SOLO = 4
    WHEEL_TOO_FULL = 5
    PILE_EMPTY = 6
    NOT_SOLO = 7
    PHASE_OVER = 8
    TOO_FEW_DISCS = 9
    RESIGN_IN_SOLO = 10


class LayoutError(IntEnum):
    """Why an engine refuses a layout."""

    #: Comes with that time.
    SHARED_TIME = 1
    #: Comes with the time of each seat, up to four.
    AGAINST_TIMES = 2
    NOTE_WITHOUT_SOLO = 3
    #: Comes with the highest possible note.
    NOTE_OUT_OF_RANGE = 4
    TWO_WINNERS = 5
    WHEEL_NOT_REFILLED = 6
    NOTE_MISSING = 7
    CANNOT_RESIGN = 8


class Layout(NamedTuple):
    """Everything about a position except its deck and its starting discs."""

    #: An engine needs each display in an order in which its tiles could have been placed.
    displays: Sequence[Sequence[PlacedRow]]
    wheel: Sequence[int | None]
    moon: int
    #: May be empty if the times determine it.
    turn_order: Sequence[int]
    note: int | None
    handicap: Sequence[int]
    resigned: int | None

    @staticmethod
    def of(engine: "Engine") -> "Layout":
        displays = [engine.display(player) for player in range(engine.num_players)]
        table = engine.wheel(), engine.moon, engine.turn_order(), engine.note
        return Layout(displays, *table, engine.handicap(), engine.resigned)


class EngineDeck(Protocol):
    def __init__(self, tiles: Sequence[Tile]) -> None: ...
    def worst_score(self) -> int:
        """Return an upper bound on the score of a solo game with this deck."""

    def most_moves(self) -> int:
        """Return an upper bound on the number of moves in a game with this deck."""


class Engine(Protocol):
    """One game, with its history."""

    def __init__(
        self, deck: Any, discs: int, handicap: Sequence[int], top: Sequence[int], seed: int
    ) -> None:
        """`handicap` has a number for each player."""

    @classmethod
    def from_layout(cls, deck: Any, discs: int, layout: Layout) -> Self | Refused: ...
    def copy(self) -> Self: ...
    def position(self) -> Self:
        """Return a copy with no history and a sorted pile."""

    def start(self) -> Self | None:
        """Return the position that the game began from, or None if it began with a deal."""

    def replace(self, before: Self, after: Self) -> bool:
        """Become a copy of `after`, if nothing has changed since the copy `before` was made."""

    def unresigned(self) -> Self:
        """Return a copy of the game as it stood before any resignation."""

    def resign(self, player: int) -> int: ...
    def handicap(self) -> list[int]: ...
    @property
    def resigned(self) -> int | None: ...
    def set_seed(self, seed: int | None) -> None: ...

    @property
    def num_players(self) -> int: ...
    @property
    def current_player(self) -> int: ...
    @property
    def discs(self) -> int: ...
    @property
    def moon(self) -> int: ...
    @property
    def pile_size(self) -> int: ...
    @property
    def is_over(self) -> bool: ...
    @property
    def winner(self) -> int | None: ...
    @property
    def ending(self) -> int | None: ...
    @property
    def phase(self) -> int | None: ...
    @property
    def note(self) -> int | None: ...
    @property
    def score(self) -> int | None: ...
    @property
    def seed(self) -> int | None:
        """The seed that shuffled the pile, or None after `deal` or `determinize`."""

    def turn_order(self) -> list[int]: ...
    def ranking(self) -> list[int]: ...
    def wheel(self) -> list[int | None]: ...
    def offer(self) -> list[int]: ...
    def pile(self) -> list[int]:
        """Return every tile in the order of drawing. The last `pile_size` are unseen."""

    def time(self, player: int) -> int: ...
    def discs_left(self, player: int) -> int: ...
    def display(self, player: int) -> list[PlacedRow]: ...
    def completed(self, player: int) -> list[TaskRef]: ...
    def free_cells(self) -> list[Cell]:
        """Return the free cells of the player to move, in reading order."""

    def last_event(self) -> EventRow | None: ...
    def events(self) -> list[EventRow]: ...
    def write_columns(self, skipped: int, out: Columns) -> None:
        """Write one row, leaving out the first `skipped` moves."""

    def key(self) -> int: ...
    def seats(self) -> list[SeatRow]: ...
    def history(self) -> list[Move]: ...
    def legal_moves(self) -> list[Move]: ...
    def check(self, packed: int) -> int: ...
    def play(self, packed: int) -> int: ...
    def play_out(self, bots: Sequence[Kind], seed: int, /) -> None: ...
    def undo(self) -> Move | None: ...
    def preview(self, packed: int) -> tuple[int, list[TaskRef]]:
        """Return the `Refusal`, or 0 and the tasks that the move would complete."""

    def num_draws(self, packed: int) -> int:
        """Return how many tiles a legal move would draw."""

    def deal(self, top: Sequence[int]) -> None: ...
    def determinize(self, seed: int) -> None: ...
    def perft(self, depth: int) -> int: ...
    def choose(self, bot: Kind, bits: int) -> int | None: ...
    def encode(self, packed: int) -> int | None: ...
    def decode(self, action: int) -> int | None: ...
    def action_mask(self, out: Array) -> None: ...
    def action_gains(self, out: Array) -> None: ...
    def observe(self, player: int, out: Array) -> None: ...


class BatchEngine(Protocol):
    """Games with the same deck and number of players, one per row.

    Only one thread may call it at a time. A call that runs out of memory raises `MemoryError`.
    """

    def __init__(self, games: Sequence[Any], seed: int) -> None: ...
    def __len__(self) -> int: ...
    @classmethod
    def dealt(cls, model: Any, size: int, seed: int) -> Self: ...
    def row(self, index: int) -> tuple[Engine, int, int]:
        """Return a copy of the row's game, its seed, and how often it has been reset."""

    def resume(self, index: int, seed: int, resets: int) -> None: ...
    def set_workers(self, workers: int) -> None: ...
    def copy(self) -> Self: ...
    def take(self, rows: Sequence[int]) -> Self: ...
    def put(self, rows: Sequence[int], other: Any) -> None: ...
    def determinize(self, seeds: Sequence[int]) -> None: ...
    def reset(self, rows: Sequence[int], seeds: Sequence[int] | None) -> None: ...
    def step(self, actions: Array, chosen: Array | None) -> int | None:
        """Play the chosen rows' actions. If any is illegal, play none and return its row."""

    def step_legal(self, actions: Array, played: Array) -> None:
        """Play the actions that are legal, and mark their rows in `played`."""

    def bot_actions(self, bot: Kind, out: Array) -> None: ...
    def play_for(self, bot: Kind, seats: Array) -> None:
        """Let a bot move in each row until it is another's turn. `seats` has a bit per seat."""

    def num_legal_moves(self) -> int: ...
    def features(self, states: Array, moves: Array, row: Array, action: Array) -> None: ...
    def states_v2(self, out: Array) -> None:
        """Write version 2 of each row's state features."""

    def num_draws(self, actions: Array, out: Array) -> None:
        """Write how many tiles each action draws: 0 in a finished row, and -1 if it is illegal."""

    def seeds(self, out: Array) -> None: ...
    def action_mask(self, out: Array) -> None: ...
    def action_gains(self, out: Array) -> None: ...
    def observe(self, seats: Array | None, out: Array) -> None: ...
    def write_columns(self, skipped: int, out: Columns) -> None: ...


class RustBatch(BatchEngine, Protocol):
    def action_values(self, search: Kind, bits: int | None, out: Array) -> None:
        """`bits` seeds every search. Without it, each row's search is seeded as a bot is."""


class Mcts(Protocol):
    """A tree search in each row of a batch. A round is `descend`, `features` and `back_up`."""

    def __init__(
        self, batch: RustBatch, seeds: Sequence[int], simulations: int, explore: bool
    ) -> None: ...
    def descend(self) -> tuple[int, int]:
        """Walk each tree to a new leaf. Return how many leaves there are, and how many moves."""

    def features(self, states: Array, moves: Array, row: Array, action: Array) -> None: ...
    def back_up(self, logits: Array, values: Array) -> None: ...
    def num_root_moves(self) -> int: ...
    def results(self, action: Array, policy: Array, value: Array) -> None: ...


class Backend(Protocol):
    """The module of a backend."""

    @property
    def Game(self) -> type[Engine]: ...
    @property
    def Batch(self) -> type[BatchEngine]: ...
    @property
    def Deck(self) -> type[EngineDeck]: ...
    @property
    def PHASE_DISCS(self) -> int: ...
    def starting_discs(self, num_players: int, first_game: bool) -> int | None: ...
    def summarize(self, tiles: Sequence[tuple[Tile, int, int]]) -> SummaryRow:
        """The first tile lies at 0,0, and each later one touches an earlier one."""

    def statuses(self, tiles: Sequence[tuple[Tile, int, int]]) -> list[StatusRow]: ...
    def endings(self, discs_left: Array, out: Array) -> None:
        """Write the ending of each finished game as `int8`, from its row of discs left."""

    def simulate(
        self,
        start: Any,
        fresh: bool,
        bots: Sequence[Kind],
        seed: int,
        games: tuple[int, int],
        out: Columns,
    ) -> None:
        """`games` is the number of the first game, and how many to play."""


class RustBackend(Backend, Protocol):
    """The extension, with the calls that have no twin. The `search` module lists more."""

    @property
    def Mcts(self) -> type[Mcts]: ...
    def connect(self, move_of: Callable[[int], Move], check_cancelled: Callable[[], None]) -> None:
        """Give the extension the two Python functions that it calls."""

    def arrange(self, deck: Any, seconds: float, seed: int) -> tuple[list[PlacedRow], bool]: ...
