"""The lines of a lesson's slide as shapes, in the places that they have on the stage."""

import zlib
from collections import defaultdict
from collections.abc import Callable
from io import BytesIO
from typing import Any

from PIL import Image
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from ssl_core.scenes.markup import Line, plain
from ssl_core.scenes.slides import BULLET
from ssl_core.scenes.svg_files import is_svg

from ...drawing.slides.places import slide_layout
from ...drawing.slides.sizes import CODE_PADDING, INDENT, Sized, draw_marker
from ...drawing.spans import Span, formula_spans, line_spans
from ...drawing.theme import Theme
from ...drawing.type import SMALLEST
from ..film import Film
from .template import add_picture, add_text_box, lengths, move, paint, set_text

_PIXELS_PER_POINT, _RIM = 3, 3
_SIDES = {"left": PP_ALIGN.LEFT, "center": PP_ALIGN.CENTER, "right": PP_ALIGN.RIGHT}


def add_lines(slide: Any, film: Film, screen: int, box: QRectF) -> list[list[Any]]:
    """Returns the shapes that each click reveals."""
    theme, images, by_click = film.options.look.theme, film.scene.images, defaultdict[int, list[Any]](list)
    for placed in slide_layout(film.options.slide, images, not film.runs, screen, box.size(), theme.ink):
        place, block = placed.box.translated(box.topLeft()), placed.block
        is_editable = all(formula_spans(part.source) for part in block.parts if part.is_formula)
        shapes = by_click[block.click]
        if block.kind == "text" and is_editable:
            shapes.append(_add_text(slide, placed, place, theme))
        elif block.kind == "table" and is_editable:
            shapes.append(_add_table(slide, placed, place, theme))
        elif block.kind == "code":
            shapes.append(_add_code(slide, placed, place, theme))
        elif block.kind == "picture" and not is_svg(images[block.source]):
            shapes.append(add_picture(slide, images[block.source], place, block.label))
        else:
            shapes += _add_drawn(slide, placed, place, theme)
    return list(by_click.values())[1:]


def _marker_room(placed: Sized) -> float:
    marker = placed.block.marker
    return (INDENT + max(len(marker) - 2, 0) * 0.6) * placed.size * bool(marker)


def add_painted(slide: Any, box: QRectF, draw: Callable[[QPainter], None], description: str) -> Any:
    """A sharp picture of what `draw` paints into that box of the slide."""
    image = QImage((box.size() * _PIXELS_PER_POINT).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(_PIXELS_PER_POINT, _PIXELS_PER_POINT)
        painter.translate(-box.topLeft())
        draw(painter)
    return add_picture(slide, _png(image), box, description)


def _add_drawn(slide: Any, placed: Sized, box: QRectF, theme: Theme) -> list[Any]:
    """A picture, whose description is its source. A clear box lies over each of its links."""

    def draw(painter: QPainter) -> None:
        placed.draw(painter, box)
        draw_marker(painter, placed, box, theme.ink)

    block, whole = placed.block, box.adjusted(-_RIM - _marker_room(placed), -_RIM, _RIM, _RIM)
    description = block.label if block.kind == "picture" else block.source or plain(tuple(block.parts))
    shapes = [add_painted(slide, whole, draw, description)]
    for area, address in placed.text.links if placed.text else ():
        clear = QImage(1, 1, QImage.Format.Format_ARGB32)
        clear.fill(0)
        shapes.append(add_picture(slide, _png(clear), area.translated(box.topLeft()), address))
        shapes[-1].click_action.hyperlink.address = address
    return shapes


def _spans(line: Line, bold: bool) -> list[Span]:
    return [span._replace(bold=span.bold or bold) for span in line_spans(line)]


def _add_text(slide: Any, placed: Sized, box: QRectF, theme: Theme) -> Any:
    block, room = placed.block, _marker_room(placed)
    if block.on_title_page and block.heading == 1 and not slide.shapes.title.text:
        move(shape := slide.shapes.title, box)
    else:
        shape = add_text_box(slide, box.adjusted(-room, 0, 0, 0))
    set_text(shape.text_frame, [_spans(block.line, bool(block.heading))], placed.size, theme.ink, block.on_title_page)
    if block.marker:
        properties = shape.text_frame.paragraphs[0]._p.get_or_add_pPr()
        properties.set("marL", str(Pt(room)))
        properties.set("indent", str(-Pt(room)))
        bullet = f'buChar char="{BULLET}"'
        if block.marker != BULLET:
            bullet = f'buAutoNum type="arabicPeriod" startAt="{min(max(int(block.marker[:-1]), 1), 32767)}"'
        properties.append(parse_xml(f"<a:{bullet} {nsdecls('a')}/>"))
    return shape


def _add_code(slide: Any, placed: Sized, box: QRectF, theme: Theme) -> Any:
    shape = add_text_box(slide, box)
    paint(shape, theme.panel)
    shape.text_frame.margin_left = Pt(CODE_PADDING * placed.size)
    set_text(
        shape.text_frame, [[Span(line, code=True)] for line in placed.block.source.split("\n")], placed.size, theme.ink
    )
    return shape


def _add_table(slide: Any, placed: Sized, box: QRectF, theme: Theme) -> Any:
    rows = [[_spans(cell, bold=number == 0) for cell in row] for number, row in enumerate(placed.block.rows)]
    shape = slide.shapes.add_table(len(rows), len(rows[0]), *lengths(box))
    widths = [2 + max(sum(len(span.words) for span in cell) for cell in column) for column in zip(*rows, strict=True)]
    for column, width in zip(shape.table.columns, widths, strict=True):
        column.width = Pt(box.width() * width / sum(widths))
    for number, row in enumerate(rows):
        for column, spans in enumerate(row):
            cell = shape.table.cell(number, column)
            cell.margin_top = cell.margin_bottom = Pt(2)
            paint(cell, theme.panel if number else theme.rule)
            set_text(cell.text_frame, [spans], max(placed.size - 2, min(placed.size, SMALLEST)), theme.ink)
            cell.text_frame.paragraphs[0].alignment = _SIDES[placed.block.alignments[column]]
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
    return shape


def _png(image: QImage) -> bytes:
    """With its transparency, so that the lecturer can change the background."""
    plain, packed = image.convertToFormat(QImage.Format.Format_RGBA8888), BytesIO()
    picture = Image.frombytes("RGBA", (plain.width(), plain.height()), bytes(plain.constBits()))
    picture.save(packed, "PNG", compress_type=zlib.Z_RLE)  # For drawn shapes it is both quicker and smaller.
    return packed.getvalue()
