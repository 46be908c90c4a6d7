"""A lesson's pages as thumbnails: a list to choose from, and the strip in which they are arranged."""

from collections.abc import Mapping

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QPointF,
    QRect,
    QRectF,
    QSignalBlocker,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolButton,
    QWidget,
)

from ssl_core.scenes.markup import as_plain, has_formula
from ssl_core.scenes.scene import Lesson, Scene

from ..drawing.pens import fill, outline
from ..drawing.rich_text import rich_text
from ..drawing.type import draw_line, elided
from ..i18n import language, tr
from ..models.document import Document
from ..styled import styled
from .thumbnails import THUMBNAIL, Thumbnails
from .widgets import tip

_AROUND = QSize(12, 28)
_CELL = THUMBNAIL + _AROUND
_EDGE = 40
"""A drag this near to an end of the strip scrolls it."""
_BUTTONS = ("add_slide", "add_scene", "duplicate_page", "bring_pages", "write", "remove_scene")


class _PageDelegate(QStyledItemDelegate):
    def __init__(self, pages: "PageList", thumbnails: Thumbnails) -> None:
        super().__init__(pages)
        self._pages, self._thumbnails = pages, thumbnails

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return self._pages.thumbnail + _AROUND

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        lesson, theme = self._pages.lesson, self._thumbnails.theme
        scene, box = lesson.scenes[index.row()], QRect(option.rect.topLeft() + QPoint(6, 5), self._pages.thumbnail)
        painter.save()
        painter.setClipRect(option.rect, Qt.ClipOperation.IntersectClip)
        painter.fillRect(box, QColor(theme.paper))
        if (picture := self._thumbnails.picture(lesson, scene)) is not None:
            size = box.size() * self._pages.devicePixelRatioF()
            painter.drawImage(box, picture.scaled(size, mode=Qt.TransformationMode.SmoothTransformation))
        is_chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        outline(painter, theme.accent if is_chosen else theme.rule, 3 if is_chosen else 1)
        painter.drawRect(box)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if scene.stale_questions or scene.has_stale_stops:
            draw_line(
                painter, QRectF(box.left() + 4, box.top(), box.width(), 20), tr("Stale"), 13, theme.alert, bold=True
            )
        words = f"{index.row() + 1}. {lesson.in_language(scene.title, language())}"
        line = QRectF(box.left(), box.bottom() + 4, box.width(), 19)
        if has_formula(words):
            text = rich_text(words, 13, 10_000, theme.ink)
            text.draw(painter, QPointF(line.left(), line.center().y() - text.height / 2))
        else:
            draw_line(painter, line, elided(as_plain(words), 13, line.width()), 13, theme.ink)
        painter.restore()


class PageList(QListWidget):
    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.lesson = Lesson((Scene(),))
        self.thumbnail = THUMBNAIL
        self.setItemDelegate(_PageDelegate(self, thumbnails))
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setAccessibleName(tr("Pages"))
        thumbnails.changed.connect(self.viewport().update)

    def show_lesson(self, lesson: Lesson) -> None:
        self.lesson = lesson
        while self.count() > len(lesson.scenes):
            self.takeItem(self.count() - 1)
        self.addItems([""] * (len(lesson.scenes) - self.count()))
        for row, scene in enumerate(lesson.scenes):
            words = f"{row + 1}. {as_plain(lesson.in_language(scene.title, language()))}"
            self.item(row).setText(words)
            self.item(row).setToolTip(tip(words))
        self.viewport().update()

    def enlarge_to(self, room: QSize) -> None:
        """The largest thumbnails with which all pages fit, up to the size in which they are drawn."""

        def fits(thumbnail: QSize) -> bool:
            cell = thumbnail + _AROUND
            return (room.width() // cell.width()) * (room.height() // cell.height()) >= self.count()

        self.thumbnail = next(filter(fits, (THUMBNAIL * zoom for zoom in (3, 2.5, 2, 1.5, 1.25))), THUMBNAIL)


class _Row(PageList):
    """A click opens a page, and a drag moves it."""

    moved = Signal(int, int)

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__(thumbnails)
        self._thumbnails = thumbnails
        self._pressed: tuple[int, QPoint] | None = None
        self._dragged_to: int | None = None
        self._scroller = QTimer(self, interval=20)
        self._scroller.timeout.connect(self._scroll)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(_CELL.height() + self.horizontalScrollBar().sizeHint().height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if (row := self.indexAt(at).row()) >= 0:
            self._pressed = (row, at) if event.button() == Qt.MouseButton.LeftButton else None
            self.setCurrentRow(row)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (index := self.indexAt(event.position().toPoint())).isValid():
            self.activated.emit(index)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._pressed and (
            self._scroller.isActive() or (at - self._pressed[1]).manhattanLength() > QApplication.startDragDistance()
        ):
            self._dragged_to = at.x()
            if not self._scroller.isActive():
                self._scroller.start()
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, gap = self._pressed, self._gap()
        self._pressed = self._dragged_to = None
        self._scroller.stop()
        self.viewport().update()
        if pressed is not None and gap is not None and (place := gap - (gap > pressed[0])) != pressed[0]:
            self.moved.emit(pressed[0], place)

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar = self.horizontalScrollBar()
        bar.setValue(bar.value() - event.angleDelta().x() - event.angleDelta().y())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if (gap := self._gap()) is not None:
            with QPainter(self.viewport()) as painter:
                fill(painter, self._thumbnails.theme.alert)
                painter.drawRect(gap * _CELL.width() - self.horizontalOffset() - 2, 2, 5, _CELL.height() - 4)

    def _gap(self) -> int | None:
        """How many pages stand before the place where the dragged one would drop."""
        if self._dragged_to is None:
            return None
        return min(max(round((self._dragged_to + self.horizontalOffset()) / _CELL.width()), 0), self.count())

    def _scroll(self) -> None:
        assert self._dragged_to is not None
        direction = (self._dragged_to > self.viewport().width() - _EDGE) - (self._dragged_to < _EDGE)
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() + 24 * direction)


class PageStrip(QWidget):
    def __init__(self, document: Document, thumbnails: Thumbnails, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        styled(self, "paneBar")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._document = document
        self.list = _Row(thumbnails)
        self.list.currentRowChanged.connect(document.go_to)
        self.list.moved.connect(document.move_page)
        self.list.activated.connect(lambda: actions["write"].trigger())
        self.buttons: dict[str, QToolButton] = {}
        grid, row = QGridLayout(), QHBoxLayout(self)
        for place, name in enumerate(_BUTTONS):
            self.buttons[name] = button = QToolButton()
            button.setDefaultAction(actions[name])
            button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
            grid.addWidget(button, place // 2, place % 2)
        grid.setContentsMargins(6, 6, 0, 6)
        grid.setSpacing(4)
        row.setContentsMargins(0, 0, 0, 1)
        row.addLayout(grid)
        row.addWidget(self.list, 1)
        document.settled.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        with QSignalBlocker(self.list):
            self.list.show_lesson(self._document.lesson)
            self.list.setCurrentRow(self._document.index)
