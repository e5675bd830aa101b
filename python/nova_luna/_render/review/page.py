"""What a review adds to the page that steps through a game."""

from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

from nova_luna._render import prose, svg
from nova_luna._render.page import Notes
from nova_luna._render.pieces import SIDE, draw_tile, highlight
from nova_luna._render.review import picture
from nova_luna._render.review.report import HEADINGS, NO_ERROR, Report, Verdict
from nova_luna._values.moves import Place
from nova_luna._values.reports import Event
from nova_luna._values.words import counted

#: Marks the move that was played. The better one is a preview, and has the color of those.
_GREEN = "#9cf56b"


def notes(report: Report) -> Notes:
    """The position before a costly move shows the better one as a preview."""
    costly = filter(report.is_costly, report.verdicts)
    previews = {each.number - 1: each.best for each in costly if isinstance(each.best, Place)}
    template = Template(files(__package__).joinpath("aside.html").read_text(encoding="utf-8"))
    aside = template.substitute(
        cards="\n".join(_card(report, player) for player in report.players),
        chart=_chart(report),
        moves=_rows(report, report.verdicts),
        verdicts="\n".join(_verdict(report, verdict) for verdict in report.verdicts),
        played=_GREEN,
        better=svg.PINK,
    )
    return Notes({each.number: _luck(report, each) for each in report.draws}, previews, aside)


def _luck(report: Report, verdict: Verdict) -> str:
    luck = report.amount_in_words(verdict.luck[verdict.player], "+")
    return f"That draw is worth {luck} to {report.name(verdict.player)}."


def _chart(report: Report) -> str:
    """The script moves the cursor over the plot."""
    chart = picture.draw_chart(report, picture.CARD_WIDTH)
    width, height = chart.width - picture.LEFT - picture.RIGHT, picture.BOTTOM - picture.TOP
    plot = svg.box(picture.LEFT, picture.TOP, width, height, data_part="plot", fill="none")
    cursor = svg.box(picture.LEFT - 1, picture.TOP, 2, height, data_part="cursor", fill=svg.PINK)
    return svg.document(chart._replace(body=chart.body + plot + cursor), report.measure)


def _card(report: Report, player: int) -> str:
    seat = f'<b style="background:{picture.COLORS[player]}">{player}</b>'
    name, grade = escape(report.name(player)), f"<span>Accuracy {report.grade(player)}</span>"
    errors = _rows(report, report.errors(player)) or f"<p>{NO_ERROR}</p>"
    return (
        f"<section><h2>{seat} {name} {grade}</h2><p>{report.summary(player)}</p>{errors}</section>"
    )


def _rows(report: Report, verdicts: Sequence[Verdict]) -> str:
    """A button for each move, with an edge in the color of its player."""

    def spans(cells: Sequence[str]) -> str:
        return " ".join(f"<span>{cell}</span>" for cell in cells)

    buttons = "".join(
        f'<button data-step="{each.number - 1}" style="--seat:{picture.COLORS[each.player]}">'
        f"{spans(report.cells(each))}</button>"
        for each in verdicts
    )
    return buttons and f'<div class="headings">{spans(HEADINGS)}</div>{buttons}'


def _verdict(report: Report, verdict: Verdict) -> str:
    """All that is said of a move, with the position before it."""
    step, player, is_costly = verdict.number - 1, verdict.player, report.is_costly(verdict)
    title = f"Move {verdict.number}: {report.name(player)} plays {verdict.move}"
    chance = report.chances[step][player]
    if report.is_solo:
        measure, before, after = (
            "expected score",
            *map(report.amount, (chance, chance + verdict.loss)),
        )
    else:
        measure, before, after = "chance", *map(prose.chance, (chance, chance - verdict.loss))
    if is_costly:
        loss = f"loses {report.amount_in_words(verdict.loss)}"
        loss = f"{verdict.label.capitalize()}: it {loss}" if verdict.label else f"It {loss}"
        words = f"{loss}, and takes the {measure} from {before} to {after}. {verdict.reason}"
    elif verdict.loss:
        words = f"It loses next to nothing. The {measure} is {after}."
    else:
        words = f"{verdict.reason} The {measure} is {after}."
    lines = _line(report, "Played", verdict.line)
    if is_costly:
        lines += _line(report, "Better", verdict.best_line)
    return (
        f'<article data-verdict="{step}" data-seat="{player}" hidden><h2>{escape(title)}</h2>'
        f"<p>{escape(words)}</p>{lines}{_marks(report, verdict)}</article>"
    )


def _line(report: Report, name: str, events: Sequence[Event]) -> str:
    def item(event: Event) -> str:
        who = "" if report.is_solo else f"{escape(report.name(event.player))}: "
        discs = f" ({counted(event.discs_placed, 'disc')})" if event.discs_placed else ""
        return (
            f'<span style="--seat:{picture.COLORS[event.player]}">{who}{event.move}{discs}</span>'
        )

    return f'<p class="line"><b class="{name.lower()}">{name}</b> {" ".join(map(item, events))}</p>'


def _marks(report: Report, verdict: Verdict) -> str:
    """What the script lays on the table: the tile that was played, and a tag for each move."""
    move, best = verdict.move, verdict.best if report.is_costly(verdict) else None
    marks = [(best, _tag("better", svg.PINK))] if isinstance(best, Place) else []
    if isinstance(move, Place):
        frame = highlight(0, 0, _GREEN)
        body = draw_tile(report.deck[move.tile_id]) + frame + _tag("played", _GREEN)
        if isinstance(best, Place) and (best.x, best.y) == (move.x, move.y):
            body = svg.moved(body, 0.5 * SIDE, -0.25 * SIDE, 0.6)
        marks.append((move, body))
    return "".join(f'<svg data-on="{at.x},{at.y}"><g>{body}</g></svg>' for at, body in marks)


def _tag(word: str, color: str) -> str:
    label = svg.text(word, SIDE / 2, SIDE + 2, 13, svg.NIGHT, font_weight=700)
    return svg.box(7, SIDE - 7, SIDE - 14, 18, rx=9, fill=color) + label
