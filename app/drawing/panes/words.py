"""Paragraphs, a formula, and an objective with its terms' values."""

from PySide6.QtCore import QPointF, QRectF

from ssl_core.panes import Formula, Objective, Term, Words
from ssl_core.text import InputError, short_number

from ...i18n import tr
from ..boxes import cut_left, cut_top
from ..formula import LEAST_SCALE, draw_formula, fault, typeset
from ..pens import fill, outline
from ..type import SMALLEST, document, draw_document, draw_fitted
from .context import PaneContext, draws_pane

_GAP, _ROW, _VALUE_WIDTH = 8, 22, 54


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
    try:
        if pane.latex and not draw_formula(on.painter, box, pane.latex, on.theme):
            draw_fitted(on.painter, box, tr("No room here for the formula."), SMALLEST, on.theme.muted)
    except InputError as error:  # A user's algorithm may have formulas of its own.
        _draw_fault(pane.latex, error, box, on)


def _draw_fault(latex: str, error: InputError, box: QRectF, on: PaneContext) -> None:
    draw_fitted(on.painter, box, on.say(fault(latex, error)), SMALLEST, on.theme.muted)


@draws_pane
def draw_objective(pane: Objective, box: QRectF, on: PaneContext) -> None:
    """The goal and the sum, and beneath them the terms. They are typeset once, and only their plain numbers change."""
    painter, theme = on.painter, on.theme
    formulas = []
    for term in pane.terms:
        try:
            formulas.append(typeset(term.latex, theme.ink, inline=True))
        except InputError as error:
            _draw_fault(term.latex, error, box, on)
            return
    above, below = max(each.ascent for each in formulas), max(each.descent for each in formulas)
    # Room for any three digits, so that the terms stand still as their values change.
    named = [document(on.say(term.name), SMALLEST).idealWidth() + _VALUE_WIDTH for term in pane.terms]
    for scale, captions in ((1, named), (LEAST_SCALE, named), (LEAST_SCALE, [_VALUE_WIDTH] * len(named))):
        widths = [
            max(formula.width * scale, caption) + _GAP for formula, caption in zip(formulas, captions, strict=True)
        ]
        line = (above + below) * scale + 4
        if sum(widths) <= box.width() and line + 2 * _ROW <= box.height():
            break
    else:
        draw_fitted(painter, box, _headline(pane, on), SMALLEST, theme.muted)
        return
    cut_top(box, (box.height() - line - 2 * _ROW) / 2)
    draw_fitted(painter, cut_top(box, _ROW), _headline(pane, on), 16, theme.muted)
    row = QRectF(box.center().x() - sum(widths) / 2, box.top(), sum(widths), line + _ROW)
    for term, formula, width in zip(pane.terms, formulas, widths, strict=True):
        cell = cut_left(row, width).adjusted(2, 0, -2, 0)
        if term.is_lit:
            fill(painter, theme.highlight)
            painter.drawRoundedRect(cell, 4, 4)
        baseline = QPointF(cell.center().x() - formula.width * scale / 2, cell.top() + 1 + above * scale)
        formula.draw(painter, baseline, scale)
        cut_top(cell, line)
        outline(painter, theme.rule, 1.4)
        painter.drawLine(cell.topLeft(), cell.topRight())
        caption = document(_caption(term, captions is named, on), SMALLEST)
        draw_document(
            painter, QPointF(cell.center().x() - caption.idealWidth() / 2, cell.top() + 1), caption, theme.ink
        )


def _headline(pane: Objective, on: PaneContext) -> str:
    words, values = on.say(pane.goal), [term.value for term in pane.terms if term.value is not None]
    if len(pane.terms) > 1 and values:
        words += f'&nbsp; <b style="color: {on.theme.ink}">{short_number(sum(values))}</b>'
    if pane.fall is not None:
        words += f'&nbsp; <span style="color: {on.theme.focus}">{tr("down {fall}", fall=pane.fall)}</span>'
    return words


def _caption(term: Term, is_named: bool, on: PaneContext) -> str:
    value = "–" if term.value is None else short_number(term.value)
    return f'<span style="color: {on.theme.muted}">{on.say(term.name)}</span> ' * is_named + f"<b>{value}</b>"
