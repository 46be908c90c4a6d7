"""How much room one block of a slide takes in a given type, and how it is drawn."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from ssl_core.scenes.markup import Styled
from ssl_core.scenes.slides import BULLET, Block

from ..formula import LEAST_SCALE, Typeset
from ..pens import fill
from ..rich_text import RichText, formula_scale, theme_of
from ..type import SMALLEST, Align, draw_line, draw_words, text_width
from .wide_formulas import within

INDENT, CODE_PADDING = 1.2, 0.5
"""In ems."""
_HEADING_GROWTH, _TITLE_GROWTH, _CODE_GROWTH = {1: 1.25, 2: 1.12}, 1.9, 0.85
_MOST_FORMULA_SHRINKING, _GUTTER = 0.8, 32


class Sized(NamedTuple):
    block: Block
    box: QRectF
    """Without its indent and its marker."""
    size: int
    draw: Callable[[QPainter, QRectF], None]
    fits: bool = True
    """No formula had to shrink much for the width."""
    text: RichText | None = None


def room_of(block: Block, size: int, width: float) -> QRectF:
    """Its column, less its indent. The box has no height."""
    left, right = (block.column.left, block.column.right) if block.column else (0, 1)
    gutter = min(_GUTTER, width / 25)
    room = (right - left) * (width + gutter) - gutter
    indent = min(block.indent * INDENT * size + max(len(block.marker) - 2, 0) * 0.6 * size, room / 2)
    return QRectF(left * (width + gutter) + indent, 0, room - indent, 0)


def _type_size(block: Block, size: int) -> int:
    if block.kind == "code":
        return max(round(size * _CODE_GROWTH), min(size, SMALLEST))
    is_title = block.on_title_page and block.heading == 1
    return round(size * (_TITLE_GROWTH if is_title else _HEADING_GROWTH.get(block.heading, 1)))


@lru_cache(maxsize=2048)
def sized(block: Block, size: int, width: float, ink: str) -> Sized:
    """Any block but a picture, at the top of a slide of that width. The result is shared, so do not move its box."""
    box, size = room_of(block, size, width), _type_size(block, size)
    if block.kind == "rule":
        box.setHeight(2)
        return Sized(block, box, size, lambda painter, place: painter.fillRect(place, QColor(theme_of(ink).rule)))
    number = f"({block.label})" * bool(block.label)
    room = max(box.width() - (text_width(number, size - 3) + size / 2) * bool(number), box.width() / 2)
    if block.kind == "formula" and (formula := within(block.source, room / LEAST_SCALE, ink)):
        scale = min(formula_scale(size), room / max(formula.width, 1))
        box.setHeight((formula.ascent + formula.descent) * scale)
        draw = partial(_draw_formula, formula=formula, scale=scale, room=room, number=number, size=size, ink=ink)
        return Sized(block, box, size, draw, scale >= _MOST_FORMULA_SHRINKING * formula_scale(size))
    line, rim = block.line, CODE_PADDING * size * (block.kind == "code")
    if block.kind in ("formula", "code"):
        line = (Styled(block.source, code=True) if rim else Styled(f"$${block.source}$$"),)
    text = RichText(
        line, size, box.width() - 2 * rim, ink, block.on_title_page, bool(block.heading), block.rows, block.alignments
    )
    box.setHeight(text.height + 2 * rim)
    fits = not text.is_too_wide and not (
        rim and text.document.begin().layout().lineCount() > block.source.count("\n") + 1
    )
    return Sized(block, box, size, partial(_draw_text, text=text, rim=rim, ink=ink), fits, text)


def draw_marker(painter: QPainter, placed: Sized, box: QRectF, ink: str) -> None:
    marker, size = placed.block.marker, placed.size
    baseline = box.top() + (placed.text.first_baseline if placed.text and placed.block.kind == "text" else size)
    if marker == BULLET:
        fill(painter, ink)
        painter.drawEllipse(QRectF(QPointF(box.left() - 0.72 * size, baseline - 0.47 * size), QSizeF(size, size) * 0.3))
    elif marker:
        draw_words(painter, QPointF(box.left() - text_width(marker, size) - 0.3 * size, baseline), marker, size, ink)


def _draw_text(painter: QPainter, box: QRectF, text: RichText, rim: float, ink: str) -> None:
    if rim:
        fill(painter, theme_of(ink).panel)
        painter.drawRoundedRect(box, 5, 5)
    text.draw(painter, box.topLeft() + QPointF(rim, rim))


def _draw_formula(
    painter: QPainter, box: QRectF, formula: Typeset, scale: float, room: float, number: str, size: int, ink: str
) -> None:
    scale = min(scale, box.height() / max(formula.ascent + formula.descent, 1))  # It may be taller than a screen.
    left = min((box.width() - formula.width * scale) / 2, room - formula.width * scale)
    formula.draw(painter, box.topLeft() + QPointF(left, formula.ascent * scale), scale)
    draw_line(painter, box, number, size - 3, ink, Align.AlignRight)
