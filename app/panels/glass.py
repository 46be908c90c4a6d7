"""Sheets that lie over the stage while presenting: clear glass to point and write on, and the blank screen."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ..drawing.look import Look
from ..drawing.pens import fill, outline
from ..drawing.type import font
from ..i18n import tr
from ..models.pointing import Pointing

_HEIGHT = 540
"""Sizes are those on a stage of this height."""
_SPOT_RADIUS, _INK_WIDTH, _TAG_SIZE = 70, 3.5, 15
_SHADE = QColor(0, 0, 0, 140)


class _Sheet(QWidget):
    def __init__(self, host: QWidget, pointing: Pointing) -> None:
        super().__init__(host)
        self._pointing = pointing
        self.resize(host.size())
        host.installEventFilter(self)
        pointing.changed.connect(self._refresh)
        self._refresh()

    def eventFilter(self, host: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(host, QWidget):
            self.resize(host.size())
        return False

    def _refresh(self) -> None:
        raise NotImplementedError


class Curtain(_Sheet):
    """It covers the class's whole window."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._pointing.blank or "black"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointing.toggle_blank(None)

    def _refresh(self) -> None:
        self.setVisible(self._pointing.blank is not None)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.raise_()
        self.update()


class Glass(_Sheet):
    """`box` gives the part of the host that shows the stage."""

    def __init__(self, host: QWidget, pointing: Pointing, box: Callable[[], QRect], look: Callable[[], Look]) -> None:
        super().__init__(host, pointing)
        self._box, self._look = box, look
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._follow(event, begins=True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._follow(event, begins=False)

    def paintEvent(self, event: QPaintEvent) -> None:
        pointing, theme, box = self._pointing, self._look().theme, QRectF(self._box())
        if box.isEmpty():
            return
        scale = box.height() / _HEIGHT
        stage = QRectF(0, 0, box.width() / scale, _HEIGHT)

        def on_stage(place: QPointF) -> QPointF:
            return QPointF(place.x() * stage.width(), place.y() * _HEIGHT)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(box)
            painter.translate(box.topLeft())
            painter.scale(scale, scale)
            pen = QPen(QColor(theme.alert), _INK_WIDTH, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            for stroke in pointing.strokes:
                painter.drawPoint(on_stage(stroke[0]))
                painter.drawPolyline([*map(on_stage, stroke)])
            if pointing.aid == "spotlight" or pointing.blank:
                shade = QPainterPath()
                shade.addRect(stage)
                if not pointing.blank:
                    shade.addEllipse(on_stage(pointing.spot), _SPOT_RADIUS, _SPOT_RADIUS)
                painter.fillPath(shade, _SHADE)
            if pointing.is_side_trip:
                outline(painter, theme.accent, 4, (3, 2))
                painter.drawRect(stage)
            if words := pointing.notice or (tr("What if…") if pointing.is_side_trip else ""):
                self._paint_tag(painter, stage, words)

    def _paint_tag(self, painter: QPainter, stage: QRectF, words: str) -> None:
        theme = self._look().theme
        painter.setFont(font(_TAG_SIZE))
        tag = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(words) + 16, _TAG_SIZE + 7)
        tag.moveTopRight(stage.topRight())
        fill(painter, theme.accent)
        painter.drawRect(tag)
        painter.setPen(QColor(theme.paper))
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, words)

    def _follow(self, event: QMouseEvent, begins: bool) -> None:
        """Only the pen takes the mouse for itself. Under the spotlight, points can still be clicked and dragged."""
        box, has_pen = self._box(), self._pointing.aid == "pen"
        if not box.isEmpty():
            at = event.position() - box.topLeft()
            draws = has_pen and bool(event.buttons() & Qt.MouseButton.LeftButton)
            self._pointing.move(QPointF(at.x() / box.width(), at.y() / box.height()), draws, begins)
        event.setAccepted(has_pen)

    def _refresh(self) -> None:
        pointing = self._pointing
        self.setVisible(any((pointing.aid, pointing.blank, pointing.strokes, pointing.notice, pointing.is_side_trip)))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, pointing.aid is None)
        self.update()
