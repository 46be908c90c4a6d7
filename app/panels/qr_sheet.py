"""The sheet with the QR code that lets the class in. It covers the canvas."""

import html

from PySide6.QtCore import QEvent, QObject, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ..drawing.boxes import cut_top
from ..drawing.stage import NATURAL_SIZE
from ..drawing.theme import LIGHT
from ..drawing.type import draw_fitted
from ..i18n import tr
from ..models.poll import Poll

_CODE_SHARE = 0.6
"""Of the width, at most."""
_WORDS = QSizeF(420, 390)


def code_of(link: str) -> QImage:
    """A pixel for each module, with the quiet zone that a camera needs."""
    import segno

    rows = [bytes(0 if dark else 255 for dark in row) for row in segno.make_qr(link, error="m").matrix_iter()]
    return QImage(b"".join(rows), len(rows), len(rows), len(rows), QImage.Format.Format_Grayscale8).copy()


class QrSheet(QWidget):
    """It is light in every theme, since some cameras cannot read a code that is light on dark."""

    def __init__(self, host: QWidget, poll: Poll) -> None:
        super().__init__(host)
        self._poll = poll
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.resize(host.size())
        host.installEventFilter(self)
        poll.changed.connect(self._refresh)
        self._link, self._code = "", QImage()
        self.hide()

    def eventFilter(self, host: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(host, QWidget):
            self.resize(host.size())
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._poll.show_code(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(LIGHT.paper))
            if not self._link:
                draw_fitted(painter, QRectF(self.rect()), tr("Starting…"), self.height() // 16, LIGHT.muted)
                return
            room, modules = min(self.height(), _CODE_SHARE * self.width()), self._code.width()
            side = int(room / modules) * modules  # So that all modules have one size.
            scale = min((self.width() - side) / _WORDS.width(), self.height() / NATURAL_SIZE.height())
            left = int(self.width() - side - scale * _WORDS.width()) // 2
            painter.drawImage(QRect(left, (self.height() - side) // 2, side, side), self._code)
            painter.translate(left + side, (self.height() - scale * _WORDS.height()) / 2)
            painter.scale(scale, scale)
            self._paint_words(painter)

    def _paint_words(self, painter: QPainter) -> None:
        free = QRectF(0, 0, _WORDS.width() - 24, _WORDS.height())
        place, secret = self._link.rstrip("/").rsplit("/", 1)
        for words, height, size, color in (
            (f"<b>{tr('Scan to join in')}</b>", 80, 44, LIGHT.ink),
            (f"{html.escape(place)}/<br>{html.escape(secret)}/", 130, 28, LIGHT.ink),
            (f"<b>{self._poll.joined_words}</b>", 110, 44, LIGHT.accent),
            (tr("Answers are anonymous, and are not saved."), 70, 19, LIGHT.muted),
        ):
            draw_fitted(painter, cut_top(free, height), words, size, color)

    def _refresh(self) -> None:
        if self._link != self._poll.link:
            self._link = self._poll.link
            self._code = code_of(self._link) if self._link else QImage()
        self.setVisible(self._poll.shows_code)
        self.raise_()
        self.update()
