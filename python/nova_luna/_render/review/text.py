"""A review as text of at most 80 columns. All but the names is ASCII."""

import math
from collections.abc import Iterator, Sequence

from nova_luna._render import lines, text
from nova_luna._render.review.report import HEADINGS, NO_ERROR, Report, Verdict
from nova_luna._render.text import PLAIN, Style

_WIDTH = 80
#: The most columns of a chart.
_COLUMNS = 70
#: For the top, the middle and the bottom of a row.
_MARKS = "'-."


def review_text(report: Report, seed: int, style: Style = PLAIN) -> str:
    scene, names = report.scene, text.names(report.scene, style)
    outcome = f"{names[scene.winner]} won" if scene.winner is not None else "unfinished"
    if scene.winner is not None and report.chances[-1][scene.winner] < 1:
        outcome += " by resignation"
    totals = [(names[player], *_totals(report, player)) for player in report.players]
    blocks = [
        [f"{report.title}, seed {seed}: {scene.status if report.is_solo else outcome}"],
        _table([("player", "accuracy", "blunders", "mistakes", "inaccuracies", "luck"), *totals]),
        *(list(_errors(report, player, names[player])) for player in report.players),
        list(_charts(report, names)),
    ]
    if report.verdicts:
        moves = [(names[each.player], *_cells(report, each)) for each in report.verdicts]
        blocks.append(_table([("player", *HEADINGS, "luck"), *moves]))
    return "\n\n".join(map("\n".join, blocks))


def _totals(report: Report, player: int) -> tuple[str, ...]:
    counts = [str(report.labelled(player, label)) for label in ("blunder", "mistake", "inaccuracy")]
    return report.grade(player), *counts, report.amount(report.luck(player), "+")


def _errors(report: Report, player: int, name: str) -> Iterator[str]:
    errors = report.errors(player)
    yield f"Errors of {name}" if errors else f"{name}: {NO_ERROR}"
    for each in errors:
        loss = report.amount_in_words(each.loss)
        yield f"  Move {each.number}, {each.move}: {each.label}, loses {loss}"
        yield from lines.wrap(each.reason, _WIDTH, " " * 4)


def _cells(report: Report, verdict: Verdict) -> tuple[str, ...]:
    luck = report.amount(verdict.luck[verdict.player], "+") if verdict.luck else ""
    return *report.cells(verdict), luck


def _charts(report: Report, names: Sequence[str]) -> Iterator[str]:
    """A column for each position, or for each few. Of two players, one tells it all."""
    last, axis = len(report.verdicts), report.axis()
    stride = max(1, math.ceil(last / _COLUMNS))
    shown = [min(number, last) for number in range(0, last + stride, stride)]
    for player, name in enumerate(names if len(names) > 2 else names[:1]):
        yield f"{report.measure}: {name}"
        rows = [[" "] * len(shown) for _ in axis.labels]
        for column, number in enumerate(shown):
            thirds = round(axis.depth(report.chances[number][player]) * 3 * (len(rows) - 1)) + 1
            rows[thirds // 3][column] = _MARKS[thirds % 3]
        for label, row in zip(axis.labels, rows, strict=True):
            yield f"{label:>5} |{''.join(row)}".rstrip()
    yield " " * 7 + ("+---------" * len(shown))[: len(shown)]
    yield " move  " + "".join(f"{number:<10}" for number in shown[::10]).rstrip()


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Names stand at the left of their column, and all else at the right."""
    widths = [max(map(lines.width, column)) for column in zip(*rows, strict=True)]
    return [
        name
        + " " * (widths[0] - lines.width(name))
        + "".join(c.rjust(width + 2) for c, width in zip(cells, widths[1:], strict=True)).rstrip()
        for name, *cells in rows
    ]
