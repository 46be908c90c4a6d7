"""What a painter draws on to make an SVG."""

from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtSvg import QSvgGenerator


def svg_generator(buffer: QBuffer, size: tuple[int, int]) -> QSvgGenerator:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # The default version cannot clip.
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(QSize(*size))
    generator.setViewBox(QRect(0, 0, *size))
    return generator
