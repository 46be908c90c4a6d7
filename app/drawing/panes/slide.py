"""A slide's lines, formulas and pictures. All have their places from the start, so a click moves nothing."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from ssl_core.panes import Slide
from ssl_core.scenes.markup import Block, blocks, escaped, file_name

from ...i18n import tr
from ..formula import Typeset
from ..rich_text import formula_scale, rich_text, users_formula
from ..type import SMALLEST_FOR_USERS, Align, draw_line, text_width
from .context import PaneContext, draws_pane

_LARGEST, _LARGEST_IN_A_COLUMN, _COLUMN = 25, 20, 600
_SPACING, _MOST_SPACING = 0.4, 0.9
"""Between lines, in ems."""
_LEAST_PICTURE, _MOST_FORMULA_SHRINKING = 6, 0.8


class PlacedBlock(NamedTuple):
    block: Block
    box: QRectF
    """From the slide's top left corner."""
    size: int
    draw: Callable[[QPainter, QRectF], None]


@draws_pane
def draw_slide(pane: Slide, box: QRectF, on: PaneContext) -> None:
    on.painter.save()
    on.painter.setClipRect(box.adjusted(-4, -4, 4, 4), Qt.ClipOperation.IntersectClip)
    for placed in slide_layout(pane.text, tuple(pane.images.items()), box.width(), box.height(), on.theme.ink):
        if pane.clicks is None or placed.block.click <= pane.clicks:
            placed.draw(on.painter, placed.box.translated(box.topLeft()))
    on.painter.restore()


@lru_cache(maxsize=64)
def slide_layout(
    text: str, images: tuple[tuple[str, bytes], ...], width: float, height: float, color: str
) -> list[PlacedBlock]:
    """In the largest type at which all fits. Pictures share the room that the words leave."""
    pictures = {name: QImage.fromData(data) for name, data in images}
    for size in range(_LARGEST if width > _COLUMN else _LARGEST_IN_A_COLUMN, SMALLEST_FOR_USERS - 1, -1):
        sized = [_sized(block, size, width, color, pictures) for block in blocks(text)]
        spare = height - sum(placed.box.height() + _SPACING * size for placed, _ in sized) + _SPACING * size
        if spare >= 0 and all(fits for _, fits in sized):
            break
    n_pictures = sum(placed.block.kind == "picture" for placed, _ in sized)
    growth = max(spare, 0) / max(n_pictures, 1)
    spacing = _SPACING * size + (0 if n_pictures else min(growth / (len(sized) + 1), (_MOST_SPACING - _SPACING) * size))
    top = 0.0
    for placed, _ in sized:
        placed.box.setHeight(placed.box.height() + growth * (placed.block.kind == "picture"))
        placed.box.moveTop(top)
        top = placed.box.bottom() + spacing
    return [placed for placed, _ in sized]


def _sized(block: Block, size: int, width: float, color: str, pictures: dict[str, QImage]) -> tuple[PlacedBlock, bool]:
    """A block at the top of the slide, and whether it fits the width."""
    words, indent = block.source, 0.0
    if block.kind == "picture":
        if not (picture := pictures.get(block.source, QImage())).isNull():
            box = QRectF(0, 0, width, _LEAST_PICTURE * size)
            return PlacedBlock(block, box, size, partial(_draw_picture, picture=picture)), True
        words = escaped(tr("(The picture '{name}' is not in this lesson.)", name=file_name(block.source)))
    elif block.kind == "formula":
        if formula := users_formula(block.source, color, False):
            number = f"({block.label})" * bool(block.label)
            room = width - (text_width(number, size - 3) + size / 2) * bool(number)
            scale = min(formula_scale(size), room / formula.width)
            box = QRectF(0, 0, width, (formula.ascent + formula.descent) * scale)
            draw = partial(
                _draw_formula, formula=formula, scale=scale, room=room, number=number, size=size, color=color
            )
            return PlacedBlock(block, box, size, draw), scale >= _MOST_FORMULA_SHRINKING * formula_scale(size)
        words = escaped(f"$${block.source}$$")
    else:
        indent = min((len(words) - len(words.lstrip())) // 2, 3) * 1.2 * size
    text = rich_text(words.strip(), size, width - indent, color, markdown=block.kind == "text")
    box = QRectF(indent, 0, width - indent, text.height)
    return PlacedBlock(
        block, box, size, lambda painter, place: text.draw(painter, place.topLeft())
    ), not text.is_too_wide


def _draw_picture(painter: QPainter, box: QRectF, picture: QImage) -> None:
    place = QRectF(QPointF(), QSizeF(picture.size()).scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
    place.moveCenter(box.center())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(place, picture)


def _draw_formula(
    painter: QPainter, box: QRectF, formula: Typeset, scale: float, room: float, number: str, size: int, color: str
) -> None:
    left = min((box.width() - formula.width * scale) / 2, room - formula.width * scale)
    formula.draw(painter, box.topLeft() + QPointF(left, formula.ascent * scale), scale)
    draw_line(painter, box, number, size - 3, color, Align.AlignRight)
