"""The points that the class has clicked in answer to a question, and the right ones."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from ssl_core.arrays import Floats

from ..drawing.pens import outline
from ..drawing.theme import Theme
from ..models.quiz import Quiz

_RADIUS, _SMALL_RADIUS = 12, 11
"""A larger ring would run through the tag that gives the point's number."""
_FEW, _MOST = 6, 2000


def draw_answer_rings(painter: QPainter, pixels: Floats, quiz: Quiz, theme: Theme) -> None:
    """A wrong point is also struck through, so that color is not all that tells it from a right one."""
    right = quiz.shown_right
    if max([*right, *quiz.picked], default=0) >= len(pixels):
        return
    radius = _RADIUS if len(right) <= _FEW else _SMALL_RADIUS
    outline(painter, theme.right, 3.5 if len(right) <= _FEW else 2.5)
    for point in right[:_MOST]:
        painter.drawEllipse(QPointF(*pixels[point]), radius, radius)
    for point in quiz.picked:
        at, is_wrong = QPointF(*pixels[point]), bool(right) and point not in right
        outline(painter, theme.alert if is_wrong else theme.ink, 3 if point not in right else 1.5)
        painter.drawEllipse(at, *[_RADIUS if point not in right else radius - 3] * 2)
        if is_wrong:
            reach = QPointF(_RADIUS, -_RADIUS) * 0.8
            painter.drawLine(at - reach, at + reach)
