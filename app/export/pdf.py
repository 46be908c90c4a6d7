"""A vector handout on A4: the key steps with their sentences, as many to a page as fit."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPageLayout, QPageSize, QPainter, QPdfWriter

from ..drawing.pens import outline
from ..drawing.theme import LIGHT
from ..drawing.type import Align, draw_line
from .film import Film
from .formats import MOST_KEY_STEPS

_DOTS_PER_INCH = 144
_MARGIN_MM = 14
_HEADER, _GAP = 50, 20


def write(film: Film, path: Path) -> Iterator[float]:
    steps = film.pictures(MOST_KEY_STEPS).steps
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    handout = QPdfWriter(buffer)
    handout.setTitle(film.title)
    handout.setCreator("sslviz")
    handout.setResolution(_DOTS_PER_INCH)
    handout.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    handout.setPageMargins(QMarginsF(1, 1, 1, 1) * _MARGIN_MM, QPageLayout.Unit.Millimeter)
    room = QSizeF(handout.width() - 2, handout.height() - _HEADER - 2)
    shape = QSizeF(*film.options.size)
    per_page = max(round(room.height() / room.width() * shape.width() / shape.height() + 0.2), 1)
    row_height = (room.height() + _GAP) / per_page
    size = shape.scaled(room.width(), row_height - _GAP, Qt.AspectRatioMode.KeepAspectRatio)
    # The title heads each page, so a picture needs a heading only for a question or an answer.
    plain = film.with_options(replace(film.options, heading="", questions=()))
    with QPainter(handout) as painter:
        for number, index in enumerate(steps):
            page, row = divmod(number, per_page)
            if row == 0:
                if page:
                    handout.newPage()
                _draw_header(painter, room.width(), film.title, f"{page + 1} / {-(-len(steps) // per_page)}")
            box = QRectF(QPointF(1 + (room.width() - size.width()) / 2, _HEADER + row * row_height), size)
            _draw_picture(painter, box, film if film.prompt(index) else plain, index)
            yield (number + 1) / len(steps)
    path.write_bytes(buffer.data().data())


def _draw_header(painter: QPainter, width: float, title: str, page: str) -> None:
    draw_line(painter, QRectF(0, 0, width - 110, 34), title, 24, LIGHT.ink, bold=True)
    draw_line(painter, QRectF(0, 0, width, 34), page, 18, LIGHT.muted, Align.AlignRight)


def _draw_picture(painter: QPainter, box: QRectF, film: Film, index: int) -> None:
    scale = box.width() / film.options.size[0]
    painter.save()
    painter.translate(box.topLeft())
    painter.scale(scale, scale)
    film.paint(painter, index)
    painter.restore()
    outline(painter, LIGHT.rule, 1)
    painter.drawRect(box)
