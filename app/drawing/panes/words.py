"""Paragraphs, a formula, and an objective with its terms' values."""

from PySide6.QtCore import QPointF, QRectF

from ssl_core.panes import Formula, Objective, Term, Words
from ssl_core.text import short_number

from ...i18n import tr
from ..boxes import cut_left
from ..formula import draw_formula, typeset
from ..pens import fill, outline
from ..type import Align, document, draw_document, draw_fitted, draw_line, fitted, text_width
from .context import PaneContext, draws_pane

_GAP = 14
_VALUE_HEIGHT = 24


@draws_pane
def draw_words(pane: Words, box: QRectF, on: PaneContext) -> None:
    paragraphs = [on.say(paragraph) for paragraph in pane.paragraphs]
    if pane.is_quiet:
        fill(on.painter, on.theme.panel)
        on.painter.drawRoundedRect(box, 6, 6)
        draw_fitted(on.painter, box.adjusted(14, 4, -14, -4), "<br>".join(paragraphs), 16, on.theme.muted)
    else:
        html = "".join(f'<p style="margin: 0 0 5px 0">{paragraph}</p>' for paragraph in paragraphs)
        draw_fitted(on.painter, box.adjusted(4, 0, 0, 0), html, 16, on.theme.ink, centered=False)


@draws_pane
def draw_typeset(pane: Formula, box: QRectF, on: PaneContext) -> None:
    if pane.latex:
        draw_formula(on.painter, box, pane.latex, on.theme)


@draws_pane
def draw_objective(pane: Objective, box: QRectF, on: PaneContext) -> None:
    """The terms are typeset once, and only the plain numbers beneath them change, so that a frame stays quick."""
    painter, theme = on.painter, on.theme
    formulas = [typeset(term.latex, theme.ink) for term in pane.terms]
    captions = [document(_caption(term, on), 14) for term in pane.terms]
    # Room for any three digits, so that the terms stand still as their values change.
    widths = [
        max(formula.width, document(on.say(term.name), 14).idealWidth() + 52) + _GAP
        for formula, term in zip(formulas, pane.terms, strict=True)
    ]
    goal = fitted(on.say(pane.goal), 14, 84, 42, centered=True)
    above, below = max(each.ascent for each in formulas), max(each.descent for each in formulas)
    total_width = text_width("= −0.000", 18, True) * (len(pane.terms) > 1)
    whole = QRectF(0, 0, 92 + sum(widths) + total_width, above + below + _VALUE_HEIGHT + 3)
    scale = min(1, box.width() / whole.width(), box.height() / whole.height())
    painter.save()
    painter.translate(box.center() - whole.center() * scale)
    painter.scale(scale, scale)
    draw_document(
        painter, QPointF(cut_left(whole, 92).left(), max(above - 5 - goal.size().height() / 2, 0)), goal, theme.muted
    )
    for term, formula, caption, width in zip(pane.terms, formulas, captions, widths, strict=True):
        cell, line = cut_left(whole, width).adjusted(3, 0, -3, 0), above + below + 3
        if term.is_lit:
            fill(painter, theme.highlight)
            painter.drawRoundedRect(cell, 4, 4)
        formula.draw(painter, QPointF(cell.center().x() - formula.width / 2, above))
        outline(painter, theme.rule, 1.4)
        painter.drawLine(QPointF(cell.left() + 3, line), QPointF(cell.right() - 3, line))
        draw_document(painter, QPointF(cell.center().x() - caption.idealWidth() / 2, line + 2), caption, theme.ink)
    values = [term.value for term in pane.terms if term.value is not None]
    if total_width and values:
        place = QRectF(whole.left(), above - 17, total_width + 20, 22)
        draw_line(painter, place, f"= {short_number(sum(values))}", 18, theme.ink, Align.AlignLeft, bold=True)
    if pane.fall is not None:
        place = QRectF(whole.left() + 2, above + below + 5, total_width + 26, _VALUE_HEIGHT - 3)
        draw_fitted(painter, place, tr("down {fall}", fall=pane.fall), 14, theme.focus, centered=False)
    painter.restore()


def _caption(term: Term, on: PaneContext) -> str:
    value = "–" if term.value is None else short_number(term.value)
    return f'<span style="color: {on.theme.muted}">{on.say(term.name)}</span> <b>{value}</b>'
