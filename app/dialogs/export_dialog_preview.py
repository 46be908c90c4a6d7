"""The export dialog's preview: the file's pictures, at the file's pace, over and over."""

from collections.abc import Iterator

from PySide6.QtCore import QElapsedTimer, QRectF, QSize, QSizeF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ..export.film import LARGEST_SIZE, SMALLEST_SIZE, Film
from ..export.formats import Format, steps_of
from ..i18n import tr

_SIZE = QSize(704, 396)
_PAGE_MS = 1200


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Preview"))
        self.setMinimumSize(_SIZE * 0.7)
        self.image = QImage()
        self._pictures: Iterator[tuple[QImage, int]] = iter(())
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)

    def sizeHint(self) -> QSize:
        return _SIZE

    def fitting(self, film: Film) -> tuple[int, int]:
        """The film's shape at this widget's size, so that a large export previews as quickly as a small one."""
        room = self.size().expandedTo(_SIZE) * self.devicePixelRatio()
        size = QSize(*film.options.size).scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        size = size.expandedTo(QSize(*SMALLEST_SIZE)).boundedTo(QSize(*LARGEST_SIZE))
        return size.width(), size.height()

    def play(self, film: Film, chosen: Format) -> None:
        self._pictures = _pictures(film, chosen)
        self._advance()

    def stop(self) -> None:
        self._timer.stop()

    def _advance(self) -> None:
        clock = QElapsedTimer()
        clock.start()
        if picture := next(self._pictures, None):
            self.image, milliseconds = picture
            self._timer.start(max(milliseconds - clock.elapsed(), 10))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        box = QRectF()
        box.setSize(QSizeF(self.image.size()).scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio))
        box.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(box.toRect(), self.image)
            painter.setPen(self.palette().mid().color())
            painter.drawRect(box.adjusted(0.5, 0.5, -1, -1))


def _pictures(film: Film, chosen: Format) -> Iterator[tuple[QImage, int]]:
    """Each picture with its milliseconds. Only a lone picture comes to an end."""
    steps = steps_of(film, chosen)
    while True:
        if chosen.shows == "animation":
            yield from ((image, milliseconds) for image, milliseconds, _ in film.frames())
        else:
            yield from ((film.image(index), _PAGE_MS) for index in steps)
        if len(steps) == 1:
            return
