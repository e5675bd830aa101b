"""The plain data of a review, and the words that all its forms share."""

import math
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from nova_luna._render.scene import Scene
from nova_luna._render.widths import fitted
from nova_luna._values.moves import Move
from nova_luna._values.words import counted, player_name

#: How many of each player's moves are listed.
COSTLIEST = 3
HEADINGS = ("move", "played", "better", "loss")
NO_LOSS = "No costly move."


class Verdict(NamedTuple):
    #: From 1. The move leads from position `number - 1` to position `number`.
    number: int
    player: int
    move: Move
    best: Move
    loss: float
    #: What the draw after it brought each player. It is empty without a draw.
    luck: Sequence[float]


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
    verdicts: Sequence[Verdict]
    #: For each position: each player's chance to win, or in solo the expected score.
    chances: Sequence[Sequence[float]]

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

    def name(self, player: int, room: float) -> str:
        """Within a width in units of the font's size."""
        return fitted(player_name(player, self.scene.names), room)

    def amount(self, value: float, sign: str = "") -> str:
        """A chance, or points in solo. A `sign` of "+" marks a gain."""
        return f"{value:{sign}z.1f}" if self.is_solo else f"{value:{sign}z.0%}"

    def is_costly(self, verdict: Verdict) -> bool:
        return self.amount(verdict.loss) != self.amount(0)

    def costliest(self, player: int) -> list[Verdict]:
        costly = filter(self.is_costly, self.of(player))
        return sorted(costly, key=lambda verdict: -verdict.loss)[:COSTLIEST]

    def of(self, player: int) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.player == player]

    @property
    def draws(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.luck]

    def loss(self, player: int) -> float:
        return math.fsum(verdict.loss for verdict in self.of(player))

    def luck(self, player: int) -> float:
        """That of all draws, whoever's move they followed."""
        return math.fsum(verdict.luck[player] for verdict in self.draws)

    def summary(self, player: int) -> str:
        loss, luck = self.amount(self.loss(player)), self.amount(self.luck(player), "+")
        moves, draws = counted(len(self.of(player)), "move"), counted(len(self.draws), "draw")
        return f"Loss {loss} in {moves}, luck {luck} in {draws}"

    def cells(self, verdict: Verdict) -> tuple[str, str, str, str]:
        """A row under `HEADINGS`."""
        return str(verdict.number), str(verdict.move), str(verdict.best), self.amount(verdict.loss)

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
