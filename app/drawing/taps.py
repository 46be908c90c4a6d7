"""Where the class has tapped: a disc on each point, whose area tells how many chose it."""

import math
from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from ssl_core.arrays import Floats

from .pens import pen
from .theme import Theme
from .type import Align, draw_line, text_width
from .viewport import Viewport

_LARGEST, _SMALLEST = 34, 8
_MOST_NUMBERED, _NUMBER_SIZE = 5, 22
_WAYS = [(0, -1), (1, 0), (-1, 0), (0, 1), (0.7, -0.7), (-0.7, -0.7), (0.7, 0.7), (-0.7, 0.7)]


def draw_taps(painter: QPainter, view: Viewport, positions: Floats, counts: Mapping[int, int], theme: Theme) -> None:
    """The points show through. Only the most chosen have their number, so that it can be large."""
    ranked = sorted((point for point in counts if point < len(positions)), key=lambda point: (-counts[point], point))
    ranked = [point for point in ranked if view.box.contains(view.to_point(positions[point]))]
    if not ranked:
        return
    discs = {
        point: _square(view.to_point(positions[point]), _LARGEST * math.sqrt(counts[point] / counts[ranked[0]]))
        for point in ranked
    }
    tint = QColor(theme.focus)  # No class has this color, and a black ring would pass for a given label.
    tint.setAlphaF(0.3)
    painter.setPen(pen(theme.focus, 1.5))
    painter.setBrush(tint)
    for disc in discs.values():
        painter.drawEllipse(disc)
    taken = [discs[point] for point in ranked[:_MOST_NUMBERED]]
    for point in ranked[:_MOST_NUMBERED]:
        taken.append(_draw_number(painter, str(counts[point]), discs[point], view.box, taken, theme))


def _square(middle: QPointF, radius: float) -> QRectF:
    reach = QPointF(1, 1) * max(radius, _SMALLEST)
    return QRectF(middle - reach, middle + reach)


def _draw_number(
    painter: QPainter, number: str, disc: QRectF, room: QRectF, taken: list[QRectF], theme: Theme
) -> QRectF:
    """At the disc's edge, on the side where it hides least."""
    width, height = max(text_width(number, _NUMBER_SIZE, True) + 12, 26), _NUMBER_SIZE + 4

    def beside(right: float, down: float) -> QRectF:
        box = QRectF(0, 0, width, height)
        box.moveCenter(disc.center() + QPointF(right * (disc.width() + width), down * (disc.height() + height)) / 2)
        return box

    def hidden(box: QRectF) -> float:
        overlaps = (box.intersected(other) for other in taken if other is not disc)
        return 1e6 * (not room.contains(box)) + sum(overlap.width() * overlap.height() for overlap in overlaps)

    box = min((beside(*way) for way in _WAYS), key=hidden)
    painter.setPen(pen(theme.paper, 1.5))
    painter.setBrush(QColor(theme.focus))
    painter.drawRoundedRect(box, 6, 6)
    draw_line(painter, box, number, _NUMBER_SIZE, theme.paper, Align.AlignHCenter, bold=True)
    return box
