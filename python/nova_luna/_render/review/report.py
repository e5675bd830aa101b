"""The data and the wording shared by the text, the picture and the page of a review."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from nova_luna._render.scene import Scene
from nova_luna._render.widths import fitted
from nova_luna._values.deck import Deck
from nova_luna._values.moves import Move
from nova_luna._values.reports import Event
from nova_luna._values.words import counted, player_name

#: The maximum width of a name, in ems.
NAME_WIDTH = 16
HEADINGS = ("move", "played", "better", "loss", "")
NO_ERROR = "No errors."


class Verdict(NamedTuple):
    #: The move's number, from 1. It leads from position `number - 1` to position `number`.
    number: int
    #: The move and the play expected after it, and the same for the best move.
    line: Sequence[Event]
    best_line: Sequence[Event]
    loss: float
    label: str | None
    #: Each player's luck in the draw after the move. It is empty if there was no draw.
    luck: Sequence[float]
    #: Explains the move. It is a function because most forms of a review show few reasons.
    reason: Callable[[], str]

    @property
    def player(self) -> int:
        return self.line[0].player

    @property
    def move(self) -> Move:
        return self.line[0].move

    @property
    def best(self) -> Move:
        return self.best_line[0].move


class Axis(NamedTuple):
    """The vertical axis of a chart, with better values at the top."""

    top: float
    bottom: float
    #: The labels of five evenly spaced ticks, from the top down.
    labels: Sequence[str]

    def depth(self, value: float) -> float:
        """How far down a value lies, from 0 to 1."""
        return (value - self.top) / (self.bottom - self.top)


class Report(NamedTuple):
    #: The table after the last move.
    scene: Scene
    deck: Deck
    verdicts: Sequence[Verdict]
    #: For each position: each player's chance to win, or in solo the expected score.
    chances: Sequence[Sequence[float]]
    accuracy: Sequence[float | None]
    resigned: int | None

    @property
    def players(self) -> range:
        return range(len(self.scene.seats))

    @property
    def is_solo(self) -> bool:
        return len(self.scene.seats) == 1

    @property
    def title(self) -> str:
        return f"Review of {counted(len(self.verdicts), 'move')}"

    @property
    def measure(self) -> str:
        return "Expected score" if self.is_solo else "Chance to win"

    def name(self, player: int, width: float = NAME_WIDTH) -> str:
        """A player's name, shortened to a width in ems."""
        return fitted(player_name(player, self.scene.names), width)

    def amount(self, value: float, sign: str = "") -> str:
        """Format a chance, or points in solo. With a `sign` of "+", gains get a plus sign."""
        return f"{value:{sign}z.1f}" if self.is_solo else f"{value:{sign}z.0%}"

    def amount_in_words(self, value: float, sign: str = "") -> str:
        return self.amount(value, sign) + (" points" if self.is_solo else "")

    def rounds_to_zero(self, value: float) -> bool:
        return self.amount(value) == self.amount(0)

    def is_costly(self, verdict: Verdict) -> bool:
        return not self.rounds_to_zero(verdict.loss)

    def errors(self, player: int) -> list[Verdict]:
        """A player's inaccuracies, mistakes and blunders, worst first."""
        return sorted(
            (v for v in self.moves_of(player) if v.label), key=lambda verdict: -verdict.loss
        )

    def count_label(self, player: int, label: str) -> int:
        return sum(verdict.label == label for verdict in self.moves_of(player))

    def grade(self, player: int) -> str:
        accuracy = self.accuracy[player]
        return "-" if accuracy is None else f"{accuracy:.0f}"

    def moves_of(self, player: int) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.player == player]

    @property
    def draws(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.luck]

    def luck(self, player: int) -> float:
        """A player's total luck in all draws, including those after other players' moves."""
        return math.fsum(verdict.luck[player] for verdict in self.draws)

    def summary(self, player: int) -> str:
        plurals = {"blunder": "blunders", "mistake": "mistakes", "inaccuracy": "inaccuracies"}
        counts = [(self.count_label(player, one), one, more) for one, more in plurals.items()]
        errors = [f"{count} {one if count == 1 else more}" for count, one, more in counts if count]
        return ", ".join([*errors, f"luck {self.amount(self.luck(player), '+')}"])

    def cells(self, verdict: Verdict) -> tuple[str, str, str, str, str]:
        """A table row: the move's number, the move, the better move, the loss and the label."""
        if not self.is_costly(verdict):
            return str(verdict.number), str(verdict.move), "", "", ""
        moves = str(verdict.move), str(verdict.best)
        return str(verdict.number), *moves, self.amount(verdict.loss), verdict.label or ""

    def axis(self) -> Axis:
        if not self.is_solo:
            return Axis(1, 0, ["100%", "75%", "50%", "25%", "0%"])
        scores = [row[0] for row in self.chances]
        step = next(s for s in round_steps() if max(scores) <= (min(scores) // s + 4) * s)
        low = int(min(scores) // step) * step
        return Axis(low, low + 4 * step, [str(low + mark * step) for mark in range(5)])


def round_steps() -> Iterator[int]:
    """1, 2, 5, 10, 20 and so on."""
    return (digit * 10**power for power in count() for digit in (1, 2, 5))
