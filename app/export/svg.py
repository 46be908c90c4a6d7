"""One step as an SVG. Its letters are outlines, so it looks the same where the fonts are missing."""

import html
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPainter

from ..drawing.panes.slide import Anchor
from .film import Film, printable
from .svg_generator import svg_generator


def write(film: Film, path: Path) -> Iterator[float]:
    drawing = svg_generator(buffer := QBuffer(), film.options.size)
    drawing.setTitle(printable(film.title))
    drawing.setDescription(printable(" ".join(film.sentences(film.last))))
    with QPainter(drawing) as painter:
        links = film.paint(painter, film.last)
    before, end, after = bytes(buffer.data().data()).rpartition(b"</svg>")
    path.write_bytes(before + "".join(map(_link, links)).encode() + end + after)
    yield 1


def _link(anchor: Anchor) -> str:
    """Qt writes none."""
    x, y, width, height = (f"{length:.1f}" for length in (anchor.box.x(), anchor.box.y(), *anchor.box.size().toTuple()))
    area = f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill-opacity="0"/>'
    return f'<a xlink:href="{html.escape(printable(str(anchor.target)))}">{area}</a>'
