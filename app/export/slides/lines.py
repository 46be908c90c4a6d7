"""The lines of a lesson's slide as shapes, in the places that they have on the stage."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pptx.enum.text import MSO_ANCHOR
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt
from PySide6.QtCore import QBuffer, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QImage, QPainter, QTextBlock, QTextDocument, QTextListFormat, QTextTable

from ssl_core.scenes.markup import as_plain, file_name, pieces, unused_letter

from ...drawing.panes.slide import PlacedBlock, slide_layout
from ...drawing.spans import Span, formula_spans
from ...drawing.theme import Theme
from ..film import Film
from .template import add_picture, add_text_box, lengths, paint, set_text

_NO_HTML = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML
_HEADING_GROWTH = {0: 1.0, 1: 1.25, 2: 1.12}
_FORMULA_PIXELS_PER_POINT, _FORMULA_RIM = 4, 3


def add_lines(slide: Any, film: Film, box: QRectF) -> list[list[Any]]:
    """Returns the shapes that each click reveals."""
    theme, by_click = film.options.look.theme, defaultdict(list)
    for placed in slide_layout(
        film.options.slide, tuple(film.scene.images.items()), box.width(), box.height(), theme.ink
    ):
        place, block = placed.box.translated(box.topLeft()), placed.block
        shape = None
        if block.kind == "text":
            shape = _add_markdown(slide, placed, place, theme)
        elif block.kind == "picture":
            shape = _add_users_picture(slide, film.scene.images.get(block.source, b""), place, block.label)
        by_click[block.click].append(shape or _add_drawn(slide, placed, place))
    return [shapes for click, shapes in by_click.items() if click]


def _add_users_picture(slide: Any, content: bytes, box: QRectF, description: str) -> Any:
    if (image := QImage.fromData(content)).isNull():
        return None
    place = QRectF(QPointF(), QSizeF(image.size()).scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
    place.moveCenter(box.center())
    return add_picture(slide, content, place, description)


def _add_drawn(slide: Any, placed: PlacedBlock, box: QRectF) -> Any:
    """A typeset line is a sharp picture, whose description is its source."""
    whole = box.adjusted(-_FORMULA_RIM, -_FORMULA_RIM, _FORMULA_RIM, _FORMULA_RIM)
    image = QImage((whole.size() * _FORMULA_PIXELS_PER_POINT).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(_FORMULA_PIXELS_PER_POINT, _FORMULA_PIXELS_PER_POINT)
        painter.translate(-whole.topLeft())
        placed.draw(painter, box)
    block = placed.block
    return add_picture(slide, _png(image), whole, (file_name if block.kind == "picture" else as_plain)(block.source))


def _add_markdown(slide: Any, placed: PlacedBlock, box: QRectF, theme: Theme) -> Any:
    """None if one of its formulas needs the typesetter."""
    parts, gap = pieces(placed.block.source.strip()), unused_letter(placed.block.source)
    formulas = [formula_spans(source) for source, is_formula in parts if is_formula]
    if None in formulas:
        return None
    document = QTextDocument()
    source = "".join(gap if is_formula else words for words, is_formula in parts)
    document.setMarkdown(re.sub(r"!+\[", "[", source), _NO_HTML)
    if document.toPlainText().count(gap) != len(formulas):  # Markdown dropped one, with a link's address.
        return None
    waiting = iter(filter(None, formulas))
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            return _add_table(slide, frame, gap, waiting, box, placed.size, theme)
    blocks = [document.findBlockByNumber(number) for number in range(document.blockCount())]
    size = round(placed.size * _HEADING_GROWTH.get(blocks[0].blockFormat().headingLevel(), 1))
    shape = add_text_box(slide, box)
    set_text(shape.text_frame, [_spans_of(block, gap, waiting) for block in blocks], size, theme.ink)
    if blocks[0].textList():
        _make_list_item(shape.text_frame.paragraphs[0], blocks[0].textList().format(), size)
    return shape


def _spans_of(block: QTextBlock, gap: str, formulas: Iterator[list[Span]]) -> list[Span]:
    spans, letters = [], block.text().encode("utf-16-le")  # Qt counts in units of two bytes.
    for part in block.textFormats():
        style = part.format
        is_bold = style.fontWeight() >= QFont.Weight.Bold
        words = letters[2 * part.start : 2 * (part.start + part.length)].decode("utf-16-le")
        for piece in filter(None, re.split(f"({gap})", words)):
            if piece == gap:
                spans += next(formulas)
            else:
                spans.append(Span(piece, is_bold, style.fontItalic(), struck=style.fontStrikeOut()))
    return spans


def _make_list_item(paragraph: Any, style: QTextListFormat, size: int) -> None:
    properties = paragraph._p.get_or_add_pPr()
    properties.set("marL", str(Pt(1.2 * size)))
    properties.set("indent", str(-Pt(1.2 * size)))
    if style.style() == QTextListFormat.Style.ListDecimal:
        bullet = f'buAutoNum type="arabicPeriod" startAt="{min(max(style.start(), 1), 32767)}"'
    else:
        bullet = 'buChar char="•"'
    properties.append(parse_xml(f"<a:{bullet} {nsdecls('a')}/>"))


def _add_table(
    slide: Any, table: QTextTable, gap: str, formulas: Iterator[list[Span]], box: QRectF, size: int, theme: Theme
) -> Any:
    rows = [
        [
            _spans_of(table.cellAt(row, column).firstCursorPosition().block(), gap, formulas)
            for column in range(table.columns())
        ]
        for row in range(table.rows())
    ]
    shape = slide.shapes.add_table(table.rows(), table.columns(), *lengths(box))
    widths = [2 + max(sum(len(span.words) for span in cell) for cell in column) for column in zip(*rows, strict=True)]
    for column, width in zip(shape.table.columns, widths, strict=True):
        column.width = Pt(box.width() * width / sum(widths))
    for number, row in enumerate(rows):
        for column, spans in enumerate(row):
            cell = shape.table.cell(number, column)
            cell.margin_top = cell.margin_bottom = Pt(2)
            paint(cell, theme.panel if number else theme.rule)
            set_text(cell.text_frame, [spans], size - 2, theme.ink)
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
    return shape


def _png(image: QImage) -> bytes:
    """With its transparency, so that the lecturer can change the background."""
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
