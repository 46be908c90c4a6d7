"""A node's name, or a picture with its nearest neighbors: beside the pointer, or as an image for a page of text."""

from base64 import b64encode

from PySide6.QtCore import QBuffer, QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter

from ssl_core.teaching.picture_panes import neighbors_pane

from .look import Look
from .panes.context import PaneContext, draw_pane
from .pens import outline
from .shot import Shot
from .type import draw_fitted, elided, text_width

CARD = QSize(330, 112)
_AWAY = 20
_NAME_SIZE = 16


def draw_card(painter: QPainter, corner: QPointF, shot: Shot, look: Look, point: int) -> None:
    box = QRectF(corner, QSizeF(CARD)).adjusted(1, 1, -1, -1)
    outline(painter, look.theme.rule, 1.4)
    painter.setBrush(QColor(look.theme.paper))
    painter.drawRoundedRect(box, 6, 6)
    pane = neighbors_pane(shot.scene, point, shot.run.log if shot.run else None, shot.frame)
    draw_pane(pane, box.adjusted(5, 4, -5, -3), PaneContext(painter, shot, look, []))


def draw_card_near(painter: QPainter, at: QPointF, within: QRectF, shot: Shot, look: Look, point: int) -> None:
    """Above the place, or beneath it where there is no room above."""
    left = max(min(at.x() - _AWAY, within.right() - CARD.width()), within.left())
    top = at.y() - _AWAY - CARD.height()
    draw_card(painter, QPointF(left, top if top >= within.top() else at.y() + _AWAY), shot, look, point)


def draw_name_near(painter: QPainter, at: QPointF, within: QRectF, name: str, look: Look) -> None:
    name = elided(" ".join(name.split()), _NAME_SIZE, CARD.width())
    box = QRectF(0, 0, text_width(name, _NAME_SIZE) + 20, 2 * _NAME_SIZE)
    box.moveCenter(at + QPointF(0, -_AWAY - _NAME_SIZE))
    box.moveTo(max(min(box.left(), within.right() - box.width()), within.left()), max(box.top(), within.top()))
    outline(painter, look.theme.rule, 1.4)
    painter.setBrush(QColor(look.theme.paper))
    painter.drawRoundedRect(box, 6, 6)
    draw_fitted(painter, box, name, _NAME_SIZE, look.theme.ink)


def card_html(shot: Shot, look: Look, point: int, widest: int, ratio: float) -> str:
    """`ratio` is the screen's pixels per unit of length."""
    image = QImage(CARD * ratio, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_card(painter, QPointF(), shot, look, point)
    png = QBuffer()
    image.save(png, "PNG")  # type: ignore[call-overload]
    data = b64encode(png.data().data()).decode()
    return f'<img width="{min(CARD.width(), widest)}" src="data:image/png;base64,{data}">'
