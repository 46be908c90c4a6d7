"""A point's text, beside the pointer."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from ssl_core.teaching.text_panes import quoted

from ..i18n import say
from .look import Look
from .pens import outline
from .shot import Shot
from .type import document, draw_document

_WIDTH, _MARGIN, _AWAY = 340, 8, 20


def draw_text_near(painter: QPainter, at: QPointF, within: QRectF, shot: Shot, look: Look, point: int) -> None:
    """Above the place, or beneath it where there is no room above."""
    words = document("<br>".join(say(text, rich=True) for text in quoted(shot.scene, point)), 16, _WIDTH)
    box = QRectF(0, 0, words.idealWidth() + 2 * _MARGIN, words.size().height() + 2 * _MARGIN)
    top = at.y() - _AWAY - box.height()
    left = max(min(at.x() - _AWAY, within.right() - box.width() - 1), within.left())
    box.moveTo(left, top if top >= within.top() else at.y() + _AWAY)
    outline(painter, look.theme.rule, 1.4)
    painter.setBrush(QColor(look.theme.paper))
    painter.drawRoundedRect(box, 6, 6)
    draw_document(painter, box.topLeft() + QPointF(_MARGIN, _MARGIN), words, look.theme.ink)
