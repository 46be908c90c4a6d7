"""The pseudocode, with the book's line numbers and the current lines lit."""

import html
from functools import lru_cache, partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QTextDocument

from ssl_core.own.description import SourceLine
from ssl_core.panes import Code
from ssl_core.text import apply_markup

from ...i18n import language, translate
from ..layers import draw_layer
from ..pens import fill, restore_clip
from ..theme import Theme
from ..type import SMALLEST, document, draw_document, draw_words, text_width
from .context import PaneContext, draws_pane

_LARGEST = 18
_NUMBER_ROOM = 28
_INDENT = 0.42
"""Ems per leading space. Python has twice as many spaces to a level, so there they count half."""

_Line = tuple[float, QTextDocument, float]
"""Indent, words and height."""


def _lines(code: tuple[str, ...], size: int, width: float) -> list[_Line]:
    lines = []
    for line in code:
        is_python = isinstance(line, SourceLine)
        spaces = (len(line) - len(line.lstrip())) / (1 + is_python)
        indent = _NUMBER_ROOM + min(spaces * _INDENT * size, width / 2)
        marked = html.escape(line.strip()) if is_python else apply_markup(translate(line.strip()), rich=True)
        words = document(marked, size, width - indent - 4)
        lines.append((indent, words, words.size().height() - 1))
    return lines


@lru_cache(maxsize=16)
def _fitted(code: tuple[str, ...], width: float, height: float, _language: str) -> tuple[int, list[_Line], float]:
    """The largest type at which all lines fit and none wraps, and the room to add to each line."""
    for size in range(_LARGEST, SMALLEST - 1, -1):
        lines = _lines(code, size, width)
        spare = height - sum(line_height for _, _, line_height in lines)
        wraps = any(words.firstBlock().layout().lineCount() > 1 for _, words, _ in lines)
        if spare >= 0 and not wraps:
            break
    return size, lines, min(max(spare / len(code), 0), 9)


@draws_pane
def draw_code(pane: Code, box: QRectF, on: PaneContext) -> None:
    numbers = tuple(getattr(line, "number", None) for line in pane.lines)
    key = (pane.lines, numbers, tuple(pane.lit), box.getRect(), on.theme, language())
    draw_layer(on.painter, "code", box, key, partial(_paint, pane=pane, box=box, theme=on.theme))


def _paint(painter: QPainter, pane: Code, box: QRectF, theme: Theme) -> None:
    lit = pane.lit
    size, lines, leading = _fitted(pane.lines, box.width(), box.height(), language())
    heights = [height + leading for _, _, height in lines]
    # Code that is too long even in small type scrolls, by whole lines, to keep the lit lines in view.
    first, last_needed = 0, min(max(lit, default=1) + 2, len(lines))
    while sum(heights[first:last_needed]) > box.height() + 0.5 and first < min(lit, default=1) - 1:
        first += 1
    painter.save()
    painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
    top = box.top()
    for number, ((indent, words, _), height) in enumerate(zip(lines[first:], heights[first:], strict=True), first + 1):
        if top + height > box.bottom() + 0.5:
            break
        if number in lit:
            fill(painter, theme.highlight)
            painter.drawRect(QRectF(box.left(), round(top), box.width(), round(top + height) - round(top)))
        baseline = top + leading / 2 + words.firstBlock().layout().lineAt(0).ascent()
        label = str(getattr(pane.lines[number - 1], "number", number))
        left = box.left() + max(_NUMBER_ROOM - 8 - text_width(label, SMALLEST), 0)
        draw_words(painter, QPointF(left, baseline), label, SMALLEST, theme.ink if number in lit else theme.muted)
        draw_document(painter, QPointF(box.left() + indent, top + leading / 2), words, theme.ink)
        top += height
    if (whole := sum(heights)) > box.height() + 0.5:
        start, length = sum(heights[:first]) / whole, (top - box.top()) / whole
        for color, at, share in ((theme.rule, 0.0, 1.0), (theme.muted, start, length)):
            fill(painter, color)
            painter.drawRoundedRect(
                QRectF(box.right() - 6, box.top() + at * box.height(), 4, share * box.height()), 2, 2
            )
    restore_clip(painter)
