"""What a handout is made of: paragraphs, a slide's lines, pictures, and a stop with its words."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from ...drawing.choices import Choices, draw_choices, grid_of
from ...drawing.pens import fill, outline
from ...drawing.rich_text import rich_text
from ...drawing.slides.places import slide_layout
from ...drawing.slides.screens import rows, screens
from ...drawing.slides.sizes import Sized, draw_marker
from ...drawing.theme import LIGHT
from ...drawing.type import document, draw_document
from ...i18n import tr
from ..film import Film
from .flow import HEIGHT, WIDTH, Part

_TEXT_SIZE, _PADDING, _UNDER_RULE = 19, 10, 8
_LONGEST_PARAGRAPH = 1800
"""In letters. So many fit on a page in any language."""
_SLIDE_SCALE, _SLIDE_HEIGHT = 0.84, 620


def paragraphs(
    words: str, size: int = _TEXT_SIZE, color: str = LIGHT.ink, bold: bool = False, ground: str = "", **flow: Any
) -> Iterator[Part]:
    """A user's words with their formulas, perhaps on a colored ground."""
    rim = _PADDING * bool(ground)
    for line in words.splitlines():
        for paragraph in textwrap.wrap(line, _LONGEST_PARAGRAPH):
            text = rich_text(paragraph, size, WIDTH - 2 * rim, color, bold=bold)

            def draw(painter: QPainter, box: QRectF, text: Any = text) -> None:
                if ground:
                    fill(painter, ground)
                    painter.drawRect(box)
                text.draw(painter, box.topLeft() + QPointF(rim, rim))

            yield Part(text.height + 2 * rim, draw, **flow)


def choices_part(choices: Choices, **flow: Any) -> Part:
    grid = grid_of(choices.words, WIDTH, _TEXT_SIZE - 1, 80, HEIGHT / 2)

    def draw(painter: QPainter, box: QRectF) -> None:
        draw_choices(painter, box, grid, choices, LIGHT)

    return Part(grid.height, draw, gap=6, **flow)


def contents_entry(words: str, target: Part) -> Part:
    text = rich_text(words, _TEXT_SIZE, WIDTH - 60, LIGHT.ink)
    return Part(text.height, lambda painter, box: text.draw(painter, box.topLeft()), gap=2, leads_to=target)


def slide_lines(film: Film) -> Iterator[Part]:
    """Paper has no screens, so their rows follow each other."""
    slide, room = film.options.slide, QSizeF(WIDTH / _SLIDE_SCALE, _SLIDE_HEIGHT)
    count = len(screens(slide, True))
    for screen in range(count):
        placed = iter(slide_layout(slide, film.scene.images, True, screen, room, LIGHT.ink))
        for blocks in rows(screens(slide, True)[screen]):
            row = list(islice(placed, len(blocks)))
            height = (max(each.box.bottom() for each in row) - row[0].box.top()) * _SLIDE_SCALE
            yield Part(height, partial(_draw_row, row=row), gap=10, keeps_next=count == 1 or bool(blocks[0].heading))


def _draw_row(painter: QPainter, box: QRectF, row: list[Sized]) -> None:
    painter.translate(box.topLeft())
    painter.scale(_SLIDE_SCALE, _SLIDE_SCALE)
    for placed in row:
        place = placed.box.translated(0, -row[0].box.top())
        placed.draw(painter, place)
        draw_marker(painter, placed, place, LIGHT.ink)


def picture(film: Film, index: int, height: float = HEIGHT, **flow: Any) -> Part:
    """As wide as the page, unless that makes it taller than `height`."""
    size = QSizeF(*film.options.size).scaled(WIDTH, height, Qt.AspectRatioMode.KeepAspectRatio)

    def draw(painter: QPainter, box: QRectF) -> None:
        _draw_film(painter, QRectF(box.topLeft() + QPointF((WIDTH - size.width()) / 2, 0), size), film, index)

    return Part(size.height(), draw, **flow)


def stop_row(film: Film, index: int, small: Film | None) -> Part:
    """A step's sentences, beside its picture from the `small` film if there is one. A rule parts it from the last."""
    size = QSizeF(*small.options.size) if small else QSizeF(0, 0)
    left = size.width() + 16 * bool(small)
    words = f"<b>{tr('Step {i} of {n}.', i=index + 1, n=film.length)}</b> " + "<br>" * (len(film.runs) > 1)
    if film.options.look.caption:
        words += "<br>".join(film.sentences(index, rich=True))
    text = document(words, _TEXT_SIZE - 1, WIDTH - left)

    def draw(painter: QPainter, box: QRectF) -> None:
        outline(painter, LIGHT.rule, 1)
        painter.drawLine(box.topLeft(), box.topRight())
        box = box.adjusted(0, _UNDER_RULE, 0, 0)
        if small:
            _draw_film(painter, QRectF(box.topLeft(), size), small, index)
        draw_document(painter, QPointF(box.left() + left, box.center().y() - text.size().height() / 2), text, LIGHT.ink)

    return Part(max(size.height(), text.size().height()) + _UNDER_RULE, draw, gap=_UNDER_RULE)


def small_film(film: Film) -> Film:
    """Only the plots, for the stops on the way."""
    bare = film.without_words((340, 230) if len(film.runs) == 1 else (640, 250 if len(film.runs) == 2 else 420))
    width, height = bare.options.size
    look = replace(bare.options.look.with_panes(()), legend=False)
    return bare.with_options(replace(bare.options, look=look, slide="", natural_size=(width * 5 // 4, height * 5 // 4)))


def _draw_film(painter: QPainter, box: QRectF, film: Film, index: int) -> None:
    scale = box.width() / film.options.size[0]
    painter.save()
    painter.translate(box.topLeft())
    painter.scale(scale, scale)
    film.paint(painter, index)
    painter.restore()
    outline(painter, LIGHT.rule, 1)
    painter.drawRect(box)
