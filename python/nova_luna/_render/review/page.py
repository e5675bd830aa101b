"""What a review adds to the page that steps through a game."""

from html import escape
from importlib.resources import files
from string import Template

from nova_luna._render import prose, svg
from nova_luna._render.page import Notes
from nova_luna._render.review import picture
from nova_luna._render.review.report import HEADINGS, NO_LOSS, Report
from nova_luna._values.moves import Place

#: The room for a name, in units of the font's size.
_NAME = 16


def notes(report: Report) -> Notes:
    """The position before a costly move shows the better one as a ghost."""
    costly = filter(report.is_costly, report.verdicts)
    previews = {each.number - 1: each.best for each in costly if isinstance(each.best, Place)}
    template = Template(files(__package__).joinpath("aside.html").read_text(encoding="utf-8"))
    aside = template.substitute(
        chart=_chart(report), cards="\n".join(_card(report, player) for player in report.players)
    )
    remarks = {step: _remark(report, step) for step in range(len(report.chances))}
    return Notes(remarks, previews, aside)


def _remark(report: Report, step: int) -> str:
    """The luck of the draw that led to a position, and the verdict on the move that follows."""
    said, unit = [], " points" * report.is_solo
    if step and (last := report.verdicts[step - 1]).luck:
        luck = report.amount(last.luck[last.player], "+") + unit
        said.append(f"That draw is worth {luck} to {report.name(last.player, _NAME)}.")
    for verdict in report.verdicts[step : step + 1]:
        who, value = report.name(verdict.player, _NAME), report.chances[step][verdict.player]
        if report.is_solo:
            said.append(f"{who} expects a score of {report.amount(value)},")
        else:
            said.append(f"{who} has a chance of {prose.chance(value)},")
        said.append(f"and next plays {verdict.move},")
        if report.is_costly(verdict):
            ghost = ", shown in pink" * isinstance(verdict.best, Place)
            loss = report.amount(verdict.loss) + unit
            said.append(f"which loses {loss}. Better is {verdict.best}{ghost}.")
        else:
            said.append(f"which loses {'next to ' * bool(verdict.loss)}nothing.")
    return " ".join(said)


def _chart(report: Report) -> str:
    """The script moves the cursor over the plot."""
    chart = picture.draw_chart(report, picture.CARD_WIDTH)
    width, height = chart.width - picture.LEFT - picture.RIGHT, picture.BOTTOM - picture.TOP
    plot = svg.box(picture.LEFT, picture.TOP, width, height, id="plot", fill="none")
    cursor = svg.box(picture.LEFT - 1, picture.TOP, 2, height, id="cursor", fill=svg.PINK)
    return svg.document(chart._replace(body=chart.body + plot + cursor), report.measure)


def _card(report: Report, player: int) -> str:
    def spans(cells: tuple[str, ...]) -> str:
        return " ".join(f"<span>{cell}</span>" for cell in cells)

    rows = [
        f'<button data-step="{verdict.number - 1}">{spans(report.cells(verdict))}</button>'
        for verdict in report.costliest(player)
    ]
    moves = f"<div>{spans(HEADINGS)}</div>{''.join(rows)}" if rows else f"<p>{NO_LOSS}</p>"
    seat = f'<b style="background:{picture.COLORS[player]}">{player}</b>'
    heading = f"<h2>{seat} {escape(report.name(player, _NAME))}</h2>"
    return (
        f'<section data-seat="{player}">{heading}<p>{report.summary(player)}</p>{moves}</section>'
    )
