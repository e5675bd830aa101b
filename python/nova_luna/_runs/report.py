"""The standings of a match, laid out for a terminal or a notebook."""

from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import NDArray

from nova_luna._render import rows
from nova_luna._values.words import counted


@dataclass(frozen=True)
class Report:
    """The figures of a `MatchResult`."""

    names: tuple[str, ...]
    deals: int
    seats: int
    seed: int
    #: Win rates, or in solo mean scores.
    means: NDArray[np.float64]
    intervals: NDArray[np.float64]
    elo: NDArray[np.float64] | None
    forfeits: tuple[int, ...]
    ahead: list[list[int]] | None
    reused: int
    reasons: dict[int, str]
    sprt: tuple[float, float, bool | None] | None

    def text(self) -> str:
        parts = [*map(rows.as_text, self._tables()), "\n".join(self._notes())]
        return self._title() + "\n" + "\n\n".join(filter(None, parts))

    def html(self) -> str:
        title, *notes = (f"<p>{escape(line)}</p>" for line in [self._title(), *self._notes()])
        return "".join([title, *map(rows.as_html, self._tables()), *notes])

    def _have_met(self, bot: int, other: int) -> bool:
        return bool(self.ahead and self.ahead[bot][other] + self.ahead[other][bot])

    @property
    def _is_gauntlet(self) -> bool:
        pairs = ((bot, other) for bot in range(len(self.names)) for other in range(bot))
        return self.seats == 2 and not all(self._have_met(*pair) for pair in pairs)

    def _title(self) -> str:
        if self.seats == 1:
            played = counted(self.deals, "solo deal")
        else:
            pairs = " for each pair" if len(self.names) > self.seats else ""
            played = f"{counted(self.deals, 'deal')} from each of {self.seats} seats{pairs}"
        reused = f", {counted(self.reused, 'game')} from the log" if self.reused else ""
        return f"{played}, seed {self.seed}{reused}"

    def _tables(self) -> list[list[list[str]]]:
        """The standings, best first, and for three or more bots, who beat whom."""
        # In a gauntlet the two sides meet different opponents, so their win rates do not compare.
        merit = self.elo[:, 0] if self.elo is not None and self._is_gauntlet else self.means
        order = np.argsort(merit if self.seats == 1 else -merit, kind="stable").tolist()
        has_crosstable = self.seats > 1 and len(order) > 2 and self.ahead
        return [self._standings(order), *([self._crosstable(order)] if has_crosstable else [])]

    def _standings(self, order: list[int]) -> list[list[str]]:
        heading, form = ("mean score", ".1f") if self.seats == 1 else ("win rate", ".2%")
        columns = [
            ["bot", *self.names],
            [heading, *(f"{mean:{form}}" for mean in self.means)],
            ["95% interval", *(f"{low:{form}} to {high:{form}}" for low, high in self.intervals)],
        ]
        if self.elo is not None:
            columns.append(["Elo", "0", *(f"{rating:+z.0f}" for rating in self.elo[1:, 0])])
            spans = (f"{low:+z.0f} to {high:+z.0f}" for _, low, high in self.elo[1:])
            columns.append(["95% interval", "", *spans])
        if self.seats > 1:
            columns.append(["forfeits", *(f"{count:,}" for count in self.forfeits)])
        return [[column[row + 1] for column in columns] for row in [-1, *order]]

    def _crosstable(self, order: list[int]) -> list[list[str]]:
        assert self.ahead
        corner = "wins against" if self.seats == 2 else "finished ahead of"
        table = [[corner, *(str(place + 1) for place in range(len(order)))]]
        for place, bot in enumerate(order, 1):
            wins = self.ahead[bot]
            cells = [f"{wins[other]:,}" if self._have_met(bot, other) else "" for other in order]
            table.append([f"{place} {self.names[bot]}", *cells])
        return table

    def _notes(self) -> list[str]:
        notes = [f"First forfeit by {self.names[bot]}: {why}" for bot, why in self.reasons.items()]
        if self.sprt is None:
            return notes
        low, high, accepted = self.sprt
        first, second = self.names
        if accepted is None:
            verdict = "undecided; it needs more deals"
        else:
            chosen, other = (high, low) if accepted else (low, high)
            lead = f"{first} leads {second} by {chosen:g} Elo rather than {other:g}"
            verdict = f"{'accepted' if accepted else 'rejected'}; {lead}"
        return [f"Sequential test ({low:g}, {high:g}): {verdict}", *notes]
