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
from nova_luna._render.table import WHEEL
from nova_luna._values.moves import REFILL, Move, Place
from nova_luna._values.reports import Event
from nova_luna._values.words import counted

#: The colors that mark the move played and the better move. The second is the color of previews.
_PLAYED, _BETTER = svg.LIGHT, svg.PINK


def notes(report: Report) -> Notes:
    """If a better placement existed, the position before the move shows it as a preview."""
    costly = filter(report.is_costly, report.verdicts)
    previews = {each.number - 1: each.best for each in costly if isinstance(each.best, Place)}
    template = Template(files(__package__).joinpath("aside.html").read_text(encoding="utf-8"))
    aside = template.substitute(
        cards="\n".join(_card(report, player) for player in report.players),
        chart=_chart(report),
        moves=_rows(report, report.verdicts),
        verdicts="\n".join(_verdict(report, verdict) for verdict in report.verdicts),
        played=_PLAYED,
        better=_BETTER,
    )
    return Notes({each.number: _luck(report, each) for each in report.draws}, previews, aside)


def _luck(report: Report, verdict: Verdict) -> str:
    luck, name = verdict.luck[verdict.player], report.name(verdict.player)
    if report.rounds_to_zero(luck):
        return "That draw makes little difference."
    return f"That draw is worth {report.amount_in_words(luck, '+')} to {name}."


def _chart(report: Report) -> str:
    """The chart, with a cursor that the page's script moves to the current move."""
    chart = picture.draw_chart(report, picture.CARD_WIDTH)
    width, height = chart.width - picture.LEFT - picture.RIGHT, picture.BOTTOM - picture.TOP
    plot = svg.box(picture.LEFT, picture.TOP, width, height, data_part="plot", fill="none")
    cursor = svg.box(picture.LEFT - 1, picture.TOP, 2, height, data_part="cursor", fill=svg.PINK)
    return svg.document(chart._replace(body=chart.body + plot + cursor), report.measure)


def _card(report: Report, player: int) -> str:
    seat = f'<b style="background:{svg.PLAYER_COLORS[player]}">{player}</b>'
    name, grade = escape(report.name(player)), f"<span>Accuracy {report.grade(player)}</span>"
    errors = _rows(report, report.errors(player)) or f"<p>{NO_ERROR}</p>"
    return (
        f"<section><h2>{seat} {name} {grade}</h2><p>{report.summary(player)}</p>{errors}</section>"
    )


def _rows(report: Report, verdicts: Sequence[Verdict]) -> str:
    """A button for each move, with a border in its player's color."""

    def spans(cells: Sequence[str]) -> str:
        return " ".join(f"<span>{cell}</span>" for cell in cells)

    buttons = "".join(
        f'<button data-step="{each.number - 1}" style="--seat:{svg.PLAYER_COLORS[each.player]}">'
        f"{spans(report.cells(each))}</button>"
        for each in verdicts
    )
    return buttons and f'<div class="headings">{spans(HEADINGS)}</div>{buttons}'


def _verdict(report: Report, verdict: Verdict) -> str:
    """The commentary on a move, which is shown with the position before it."""
    step, player, is_costly = verdict.number - 1, verdict.player, report.is_costly(verdict)
    title = f"Move {verdict.number}: {report.name(player)} plays {verdict.move}"
    before = report.chances[step][player]
    if report.is_solo:
        outlook = f"an expected score of {report.amount(before + verdict.loss)}"
    else:
        outlook = f"a winning chance of {prose.chance(before - verdict.loss)}"
    if is_costly:
        loss = f"loses {report.amount_in_words(verdict.loss)}"
        loss = f"{verdict.label.capitalize()}: it {loss}" if verdict.label else f"It {loss}"
        words = f"{loss}, which leaves {outlook}. {verdict.reason()}"
    else:
        words = f"{verdict.reason()} It leaves {outlook}."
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
        color = svg.PLAYER_COLORS[event.player]
        return f'<span style="--seat:{color}">{who}{event.move}{discs}</span>'

    return f'<p class="line"><b class="{name.lower()}">{name}</b> {" ".join(map(item, events))}</p>'


def _marks(report: Report, verdict: Verdict) -> str:
    """The marks that the script adds to the table, on a cell or inside the wheel."""
    move, best = verdict.move, verdict.best if report.is_costly(verdict) else None
    marks = []
    if isinstance(best, Place):
        marks.append((f"{best.x},{best.y}", _cell_tag("better", _BETTER)))
    elif best is not None:
        marks.append(("wheel", _wheel_tag("better", best, _BETTER)))
    if isinstance(move, Place):
        body = draw_tile(report.deck[move.tile_id]) + highlight(0, 0, _PLAYED)
        body += _cell_tag("played", _PLAYED)
        if isinstance(best, Place) and (best.x, best.y) == (move.x, move.y):
            body = svg.moved(body, 0.5 * SIDE, -0.25 * SIDE, 0.6)
        marks.append((f"{move.x},{move.y}", body))
    else:
        marks.append(("wheel", _wheel_tag("played", move, _PLAYED)))
    return "".join(f'<svg data-on="{place}"><g>{body}</g></svg>' for place, body in marks)


def _cell_tag(word: str, color: str) -> str:
    label = svg.text(word, SIDE / 2, SIDE + 2, 13, svg.NIGHT, font_weight=700)
    return svg.box(7, SIDE - 7, SIDE - 14, 18, rx=9, fill=color) + label


def _wheel_tag(word: str, move: Move, color: str) -> str:
    words, x, y = f"{word}: {'refill' if move is REFILL else 'end phase 1'}", WHEEL / 2, WHEEL * 0.7
    label = svg.text(words, x, y, 19, svg.NIGHT, font_weight=700)
    return svg.box(x - 110, y - 18, 220, 36, rx=18, fill=color) + label
