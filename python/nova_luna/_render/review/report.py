"""The plain data of a review, and the words that all its forms share."""

import math
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from nova_luna._render.scene import Scene
from nova_luna._render.widths import fitted
from nova_luna._values.deck import Deck
from nova_luna._values.moves import Move
from nova_luna._values.reports import Event
from nova_luna._values.words import counted, player_name

#: The room for a name, in units of the font's size.
NAME = 16
HEADINGS = ("move", "played", "better", "loss", "")
NO_ERROR = "No errors."


class Verdict(NamedTuple):
    #: From 1. The move leads from position `number - 1` to position `number`.
    number: int
    #: The move and the play expected after it, and the same for the best move.
    line: Sequence[Event]
    best_line: Sequence[Event]
    loss: float
    label: str | None
    #: What the draw after it brought each player. It is empty without a draw.
    luck: Sequence[float]
    reason: str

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
    """The values that a chart spans. What is good for a player is at the top."""

    top: float
    bottom: float
    #: For five even marks, from the top down.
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

    def name(self, player: int, room: float = NAME) -> str:
        """Within a width in units of the font's size."""
        return fitted(player_name(player, self.scene.names), room)

    def amount(self, value: float, sign: str = "") -> str:
        """A chance, or points in solo. A `sign` of "+" marks a gain."""
        return f"{value:{sign}z.1f}" if self.is_solo else f"{value:{sign}z.0%}"

    def amount_in_words(self, value: float, sign: str = "") -> str:
        return self.amount(value, sign) + (" points" if self.is_solo else "")

    def is_costly(self, verdict: Verdict) -> bool:
        return self.amount(verdict.loss) != self.amount(0)

    def errors(self, player: int) -> list[Verdict]:
        """The moves with a label, the costliest first."""
        return sorted((v for v in self.of(player) if v.label), key=lambda verdict: -verdict.loss)

    def labelled(self, player: int, label: str) -> int:
        return sum(verdict.label == label for verdict in self.of(player))

    def grade(self, player: int) -> str:
        accuracy = self.accuracy[player]
        return "-" if accuracy is None else f"{accuracy:.0f}"

    def of(self, player: int) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.player == player]

    @property
    def draws(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.luck]

    def luck(self, player: int) -> float:
        """That of all draws, whoever's move they followed."""
        return math.fsum(verdict.luck[player] for verdict in self.draws)

    def summary(self, player: int) -> str:
        plurals = {"blunder": "blunders", "mistake": "mistakes", "inaccuracy": "inaccuracies"}
        counts = [(self.labelled(player, one), one, more) for one, more in plurals.items()]
        errors = [f"{count} {one if count == 1 else more}" for count, one, more in counts if count]
        return ", ".join([*errors, f"luck {self.amount(self.luck(player), '+')}"])

    def cells(self, verdict: Verdict) -> tuple[str, str, str, str, str]:
        """The number, the move, the better one, the loss and the label."""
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
