"""Named bars, one above another."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ssl_core.panes import Bar, Bars, Line

from ..pens import fill, outline
from ..symbols import SHADES, draw_symbol
from ..theme import mix
from ..type import SMALLEST, document, draw_document, fitted
from .context import PaneContext, draws_pane
from .curves import draw_key, draw_rule, draw_x_axis
from .scales import Scale

_TALLEST_ROW, _LOWEST_NAMED_ROW, _SYMBOL_ROOM = 52, 16, 20


@draws_pane
def draw_bars(pane: Bars, box: QRectF, on: PaneContext) -> None:
    draw_key([Line((), (), name, ink, "columns") for ink, name in pane.key], box, on)
    ends = [np.array([np.minimum(bar.lengths, 0).sum(), np.maximum(bar.lengths, 0).sum()]) for bar in pane.bars]
    x = Scale(pane.axis, [*ends, np.array([rule.x for rule in pane.rules], dtype=float)])
    headroom = 21 * any(rule.name for rule in pane.rules)
    below = x.room + 21 * bool(pane.axis.name)
    height = min((box.height() - below - headroom - 4) / max(len(pane.bars), 1), _TALLEST_ROW)
    size = 16 if height >= 26 else SMALLEST
    names = _room([on.say(bar.name) for bar in pane.bars], size, box.width() * 0.36)
    names += _SYMBOL_ROOM * any(bar.symbol is not None for bar in pane.bars)
    words = _room([on.say(bar.words) for bar in pane.bars], size, box.width() * 0.3)
    if pane.axis.high is not None:  # The scale then stands still, whatever the words.
        words = box.width() * 0.3 + 10
    area = QRectF(box.left() + names, box.top() + 4, box.width() - names - words, height * len(pane.bars) + headroom)
    if area.isEmpty() or height <= 0:
        return
    x.lay(area.left(), area.right())
    for place, bar in enumerate(pane.bars):
        row = QRectF(box.left(), area.top() + headroom + place * height, box.width(), height)
        _draw_bar(bar, row, area, x, size, on)
    zero = max(float(x.to_pixels(0.0)), area.left())
    outline(on.painter, on.theme.muted, 1)
    on.painter.drawLine(QPointF(zero, area.top() + headroom), QPointF(zero, area.bottom()))
    draw_x_axis(x, area, on)
    for rule in pane.rules:
        draw_rule(rule, x, None, area, on)


def _room(texts: list[str], size: int, most: float) -> float:
    """In steps, so that the bars do not shift whenever a digit changes."""
    widest = max((document(html, size).idealWidth() for html in texts), default=0)
    return min(-(-widest // 24) * 24, most) + 10


def _draw_bar(bar: Bar, row: QRectF, area: QRectF, x: Scale, size: int, on: PaneContext) -> None:
    painter, theme, middle = on.painter, on.theme, row.center().y()
    if bar.is_lit or bar.point in on.focus:
        fill(painter, mix(theme.paper, theme.highlight, 0.75))
        painter.drawRoundedRect(row, 4, 4)
    if bar.point is not None:
        on.link([bar.point], np.array([row.getCoords()]))
    thickness, reached, spans = min(row.height() * 0.62, 24), {True: 0.0, False: 0.0}, []
    for length in map(float, bar.lengths):
        start = reached[length > 0]
        reached[length > 0] += length
        spans.append(sorted((start, start + length)))
    *pieces, (_, end) = x.to_pixels([*spans, (0, reached[True])]).clip(area.left(), area.right()).tolist()
    for (left, right), ink in zip(pieces, bar.inks, strict=True):
        fill(painter, mix(theme.paper, on.color(ink), 0.3 if bar.is_struck else 1))
        painter.drawRect(QRectF(left, middle - thickness / 2, right - left, thickness))
    left = row.left() + 4
    if bar.symbol is not None:
        draw_symbol(painter, QPointF(left + 7, middle), on.shot.slot(bar.symbol), SHADES - 1, size * 0.4, theme)
        left += _SYMBOL_ROOM
    texts = (bar.name, left, area.left() - 2, theme.ink), (bar.words, end + 6, row.right(), theme.ink)
    is_named = row.height() >= _LOWEST_NAMED_ROW or bar.is_lit
    for text, start, stop, color in texts if is_named else ():
        words = fitted(on.say(text), size, stop - start, row.height())
        color = theme.alert if bar.is_struck and text is bar.words else color
        draw_document(painter, QPointF(start, middle - words.size().height() / 2), words, color)
    if bar.is_struck:
        outline(painter, theme.alert, 2)
        painter.drawLine(QPointF(row.left() + 2, middle), QPointF(end + 2, middle))
