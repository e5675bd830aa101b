"""A review as SVG: the chances, each move's loss and luck, and a card for each player."""

from collections.abc import Iterator

from nova_luna._render import svg
from nova_luna._render.review.report import HEADINGS, NO_ERROR, Report, round_steps
from nova_luna._render.svg import LIGHT, LINE, MUTED, Picture, box, circle, element, moved, text
from nova_luna._render.table import GAP, headline

#: How many of a player's errors a card lists.
_COSTLIEST = 3
CARD_WIDTH, _CARD_HEIGHT = 380, 96 + 24 * _COSTLIEST
#: The margins of the plot, and its height.
LEFT, RIGHT, TOP, _PLOT = 52, 24, 44, 180
#: The height of the tallest loss or luck bar, and the baselines of those two rows of bars.
_BAR = 36
_LOSS = TOP + _PLOT + 24 + _BAR
_LUCK = _LOSS + 14 + _BAR
BOTTOM = _LUCK + _BAR


def review_svg(report: Report, narrow: bool = False) -> str:
    columns = 1 if narrow else 2
    width = columns * (CARD_WIDTH + GAP) - GAP
    chart = draw_chart(report, width)
    # Long names fit only if the outcome gets a line of its own in the narrow layout.
    outcome = headline(report.scene, width / 17 - (7 if narrow else 17))
    titles = [report.title, outcome] if narrow else [f"{report.title}: {outcome}"]
    if report.resigned is not None:
        titles.append(f"{report.name(report.resigned)} resigned")
    parts = [text(titles[0], width / 2, 14, 17, LIGHT, font_weight=700)]
    parts += [text(line, width / 2, 38 + 20 * n, 15, MUTED) for n, line in enumerate(titles[1:])]
    top = 20 + 20 * len(titles)
    parts.append(moved(chart.body, 0, top))
    for player in report.players:
        row, column = divmod(player, columns)
        x = (width - CARD_WIDTH) / 2 if report.is_solo else column * (CARD_WIDTH + GAP)
        y = top + chart.height + GAP + row * (_CARD_HEIGHT + GAP)
        parts.append(moved(_draw_card(report, player), x, y))
    width, height = width + 2 * GAP, y + _CARD_HEIGHT + 2 * GAP
    body = box(0, 0, width, height, rx=18, fill=svg.NIGHT) + moved("".join(parts), GAP, GAP)
    return svg.document(Picture(body, width, height), ". ".join(titles))


def draw_chart(report: Report, width: float) -> Picture:
    height, last = BOTTOM + 32, len(report.verdicts)
    step = (width - LEFT - RIGHT) / max(last, 1)
    parts = [
        box(0, 0, width, height, rx=12, fill=svg.PANEL),
        text(report.measure, GAP, 20, 15, LIGHT, text_anchor="start"),
        _label("move", BOTTOM + 14),
    ]
    stride = next(moves for moves in round_steps() if moves * step >= 44)
    for number in range(0, last + 1, stride):
        parts.append(text(number, LEFT + number * step, BOTTOM + 14, 13, MUTED))
    rules = {TOP + mark * _PLOT / 4: label for mark, label in enumerate(report.axis().labels)}
    for y, label in (rules | {_LOSS: "loss", _LUCK: "luck"}).items():
        parts += [box(LEFT, y - 0.5, width - LEFT - RIGHT, 1, fill=LINE), _label(label, y)]
    parts += [*_draw_bars(report, step), *_draw_lines(report, step)]
    return Picture("".join(parts), width, height)


def _label(words: str, y: float) -> str:
    return text(words, LEFT - 8, y, 13, MUTED, text_anchor="end")


def _draw_lines(report: Report, step: float) -> Iterator[str]:
    """A line per player, with a dot at each error, and the seat number at the end if it fits."""
    axis = report.axis()
    ends = [TOP + _PLOT * axis.depth(value) for value in report.chances[-1]]
    for player in report.players:
        color = svg.PLAYER_COLORS[player]
        points = [
            (LEFT + number * step, TOP + _PLOT * axis.depth(row[player]))
            for number, row in enumerate(report.chances)
        ]
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        stroke = {"stroke": color, "stroke_width": "2.2", "stroke_linejoin": "round"}
        yield element("polyline", points=path, fill="none", **stroke)
        for verdict in report.errors(player):
            yield circle(*points[verdict.number], 5, fill=color, stroke=svg.PANEL)
        if sum(abs(end - ends[player]) < 18 for end in ends) == 1:
            yield _draw_seat(player, *points[-1], 9)


def _draw_bars(report: Report, step: float) -> Iterator[str]:
    """Loss and luck share a scale. It has a minimum, so that noise in a clean game looks small."""
    bars = [(_LOSS, verdict.loss, verdict) for verdict in report.verdicts]
    bars += [(_LUCK, verdict.luck[verdict.player], verdict) for verdict in report.draws]
    most = max([5 if report.is_solo else 0.1, *(abs(value) for _, value, _ in bars)])
    thickness = min(0.7 * step, 10)
    for base, value, verdict in bars:
        x, height = LEFT + verdict.number * step - thickness / 2, _BAR * value / most
        if height:
            y = min(base, base - height)
            yield box(x, y, thickness, abs(height), fill=svg.PLAYER_COLORS[verdict.player])


def _draw_seat(player: int, x: float, y: float, radius: float) -> str:
    number = text(player, x, y, 1.3 * radius, svg.NIGHT, font_weight=700)
    return circle(x, y, radius, fill=svg.PLAYER_COLORS[player]) + number


def _draw_card(report: Report, player: int) -> str:
    name = report.name(player, (CARD_WIDTH - 170) / 17)
    parts = [
        box(0, 0, CARD_WIDTH, _CARD_HEIGHT, rx=12, fill=svg.PANEL),
        _draw_seat(player, 25, 24, 11),
        text(name, 46, 24, 17, LIGHT, font_weight=700, text_anchor="start"),
        text(
            f"Accuracy {report.grade(player)}", CARD_WIDTH - GAP, 24, 17, LIGHT, text_anchor="end"
        ),
        text(report.summary(player), GAP, 51, 13, MUTED, text_anchor="start"),
    ]
    rows = [report.cells(verdict) for verdict in report.errors(player)[:_COSTLIEST]]
    if not rows:
        return "".join(parts) + text(NO_ERROR, GAP, 80, 15, LIGHT, text_anchor="start")
    columns = (GAP, "start"), (58, "start"), (148, "start"), (276, "end"), (286, "start")
    for index, cells in enumerate([HEADINGS, *rows]):
        size, ink = (14, LIGHT) if index else (13, MUTED)
        for cell, (x, anchor) in zip(cells, columns, strict=True):
            parts.append(text(cell, x, 78 + 24 * index, size, ink, text_anchor=anchor))
    return "".join(parts)
