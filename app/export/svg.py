"""One step as an SVG. Its letters are outlines, so it looks the same where the fonts are missing."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from .film import Film, printable


def write(film: Film, path: Path) -> Iterator[float]:
    buffer, size = QBuffer(), QSize(*film.options.size)
    drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # The default version cannot clip.
    drawing.setOutputDevice(buffer)
    drawing.setResolution(96)
    drawing.setSize(size)
    drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
    drawing.setTitle(printable(film.title))
    drawing.setDescription(printable(" ".join(film.sentences(film.last))))
    with QPainter(drawing) as painter:
        film.paint(painter, film.last)
    path.write_bytes(buffer.data().data())
    yield 1
