"""A slide's PNG, JPEG and SVG files, drawn."""

from functools import lru_cache

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from ssl_core.scenes.svg_files import is_svg

from ..theme import LIGHT


class Picture:
    """`size` is empty if the file cannot be read."""

    def __init__(self, file: bytes) -> None:
        self._content = QSvgRenderer(file) if is_svg(file) else QImage.fromData(file)
        is_image = isinstance(self._content, QImage)
        self.size = QSizeF(self._content.size() if is_image else self._content.defaultSize())  # type: ignore[union-attr]

    def draw(self, painter: QPainter, box: QRectF, ink: str) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        if isinstance(self._content, QImage):
            painter.drawImage(box, self._content)
        else:
            painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
            if ink != LIGHT.ink:  # A figure is drawn for white paper.
                painter.fillRect(box, Qt.GlobalColor.white)
            self._content.render(painter, box)
        painter.restore()


@lru_cache(maxsize=32)
def picture_of(file: bytes) -> Picture:
    return Picture(file)
