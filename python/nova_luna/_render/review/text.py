"""A review as text, at most 80 columns wide. Everything except the names is ASCII."""

import math
from collections.abc import Iterator, Sequence

from nova_luna._render import lines, rows, text
from nova_luna._render.review.report import HEADINGS, NO_ERROR, Report, Verdict
from nova_luna._render.text import PLAIN, Style

_WIDTH = 80
_TOTALS = ("player", "accuracy", "blunders", "mistakes", "inaccuracies", "luck")
#: The maximum width of a chart.
_COLUMNS = 70
#: The characters that plot a point at the top, the middle and the bottom of a row.
_MARKS = "'-."


def review_text(report: Report, seed: int, style: Style = PLAIN) -> str:
    scene, names = report.scene, text.names(report.scene, style)
    outcome = f"{names[scene.winner]} won" if scene.winner is not None else "unfinished"
    if report.resigned is not None:
        outcome += f" after {names[report.resigned]} resigned"
    title = f"{report.title}, seed {seed}: {scene.status if report.is_solo else outcome}"
    totals = [(names[player], *_totals(report, player)) for player in report.players]
    blocks = [
        lines.wrap(title, _WIDTH),
        [rows.as_text([_TOTALS, *totals])],
        *(list(_errors(report, player, names)) for player in report.players),
        list(_charts(report, names)),
    ]
    if report.verdicts:
        moves = [(names[each.player], *_cells(report, each)) for each in report.verdicts]
        blocks.append([rows.as_text([("player", *HEADINGS, "luck"), *moves])])
    return "\n\n".join(map("\n".join, blocks))


def _totals(report: Report, player: int) -> tuple[str, ...]:
    counts = [
        str(report.count_label(player, label)) for label in ("blunder", "mistake", "inaccuracy")
    ]
    return report.grade(player), *counts, report.amount(report.luck(player), "+")


def _errors(report: Report, player: int, names: Sequence[str]) -> Iterator[str]:
    errors, name = report.errors(player), names[player]
    yield f"Errors by {name}" if errors else f"{name}: {NO_ERROR}"
    for each in errors:
        loss = report.amount_in_words(each.loss)
        yield f"  Move {each.number}, {each.move}: {each.label}, loses {loss}"
        yield from lines.wrap(each.reason(), _WIDTH, " " * 4)
        for label, events in ("Played", each.line), ("Better", each.best_line):
            line = text.variation([(event.player, event.move) for event in events], names)
            yield from lines.wrap(line, _WIDTH, f"      {label}: ")


def _cells(report: Report, verdict: Verdict) -> tuple[str, ...]:
    luck = report.amount(verdict.luck[verdict.player], "+") if verdict.luck else ""
    return *report.cells(verdict), luck


def _charts(report: Report, names: Sequence[str]) -> Iterator[str]:
    """Long games skip positions to fit. With two players, the second chart would add nothing."""
    last, axis = len(report.verdicts), report.axis()
    stride = max(1, math.ceil(last / _COLUMNS))
    shown = [min(number, last) for number in range(0, last + stride, stride)]
    for player, name in enumerate(names if len(names) > 2 else names[:1]):
        yield f"{report.measure}: {name}"
        grid = [[" "] * len(shown) for _ in axis.labels]
        for column, number in enumerate(shown):
            thirds = round(axis.depth(report.chances[number][player]) * 3 * (len(grid) - 1)) + 1
            grid[thirds // 3][column] = _MARKS[thirds % 3]
        for label, row in zip(axis.labels, grid, strict=True):
            yield f"{label:>5} |{''.join(row)}".rstrip()
    yield " " * 7 + ("+---------" * len(shown))[: len(shown)]
    yield " move  " + "".join(f"{number:<10}" for number in shown[::10]).rstrip()
