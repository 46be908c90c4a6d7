"""A user's words with their formulas, laid out by Qt. Each formula is drawn into a gap that the text leaves for it."""

import base64
import html
import math
from collections.abc import Sequence
from functools import cached_property, lru_cache, reduce
from itertools import groupby, product

from mdit_py_cjk_friendly import is_cjk
from PySide6.QtCore import QBuffer, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextLength,
    QTextTableFormat,
)

from ssl_core.scenes.markup import Line, Styled, plain, styled
from ssl_core.text import InputError

from .formula import FORMULA_SIZE, Typeset, typeset
from .theme import DARK, LIGHT, Theme
from .type import SMALLEST_FOR_USERS, Align, draw_document, font, visible

_SIDES = {"left": Align.AlignLeft, "center": Align.AlignHCenter, "right": Align.AlignRight}
_FIXED_FAMILIES = ("Consolas", "Menlo", "DejaVu Sans Mono", "Noto Sans Mono", "Liberation Mono", "Courier New")
_DESCENT = 0.29
_STRETCH = 1.08
"""The formulas' font looks smaller than the text's."""


@lru_cache(maxsize=1024)
def users_formula(latex: str, color: str, inline: bool) -> Typeset | None:
    """None if it cannot be typeset."""
    try:
        return typeset(latex, color, inline)
    except InputError:
        return None


def formula_scale(size: float) -> float:
    return size * _STRETCH / FORMULA_SIZE


def theme_of(ink: str) -> Theme:
    return DARK if ink in (DARK.ink, DARK.muted) else LIGHT


class RichText:
    """A line of words, or with `rows` a table. A formula that cannot be typeset stays as it was written."""

    def __init__(
        self,
        line: Line,
        size: int,
        width: float,
        color: str,
        centered: bool = False,
        bold: bool = False,
        rows: Sequence[Sequence[Line]] = (),
        alignments: Sequence[str] = (),
    ):
        self._color, self._size, self._room = color, size, width
        self._gaps: list[tuple[int, Typeset, float]] = []
        self._links: list[tuple[int, int, str]] = []
        self.is_too_wide = False
        self.document = document = QTextDocument()
        document.setDocumentMargin(0)
        document.setDefaultFont(font(size, bold))
        document.setUseDesignMetrics(True)
        if rows:
            self._write_table(rows, alignments)
        else:
            self._write(QTextCursor(document), line, "center" if centered else "left", bold)
        document.setTextWidth(width)
        self.height = document.size().height()
        self.width = document.idealWidth()

    def _write(self, cursor: QTextCursor, line: Line, side: str, bold: bool) -> None:
        shape = cursor.blockFormat()
        shape.setAlignment(_SIDES[side])
        cursor.setBlockFormat(shape)
        for part in line:
            start = cursor.position()
            if part.is_formula and (formula := users_formula(part.source, self._color, True)):
                self._leave_gap(cursor, formula)
            else:
                words = "\u2028".join(map(visible, plain((part,)).split("\n")))
                cursor.insertText(words, self._style(part, bold))
            self._links += [(start, cursor.position(), part.link)] * bool(part.link)

    def _style(self, part: Styled, bold: bool) -> QTextCharFormat:
        style, letters = QTextCharFormat(), QFont(font(self._size, bold or part.bold))
        letters.setItalic(part.italic)
        letters.setStrikeOut(part.struck)
        letters.setUnderline(bool(part.link))
        if part.code:
            letters.setFamilies([*_FIXED_FAMILIES, *letters.families()])
        style.setFont(letters)
        if part.link:
            style.setForeground(QColor(theme_of(self._color).accent))
            style.setAnchor(True)
            style.setAnchorHref(part.link)  # Qt makes it a link in a PDF.
        return style

    def _leave_gap(self, cursor: QTextCursor, formula: Typeset) -> None:
        """A space as wide and as tall as the formula."""
        size, scale = self._size, formula_scale(self._size)
        if formula.width * scale > self._room:
            self.is_too_wide, scale = True, max(self._room - 1, 1) / formula.width
        tall = max(size, round(formula.ascent * scale + max(formula.descent * scale - 0.4 * size, 0)))
        # A space reaches only a part of its size below the baseline, and a sum's limits would hit the next line.
        tall = max(tall, round((formula.descent * scale - 0.3 * size) / _DESCENT))
        style = QTextCharFormat()
        style.setProperty(QTextFormat.Property.FontPixelSize, tall)
        style.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
        style.setFontLetterSpacing(formula.width * scale - QFontMetricsF(font(tall)).horizontalAdvance("\xa0"))
        # No line breaks beside such a space. Chinese has no other spaces, so it is given a place to break.
        if is_cjk(self.document.characterAt(cursor.position() - 1)):
            cursor.insertText("\u200b", QTextCharFormat())
        self._gaps.append((cursor.position(), formula, scale))
        cursor.insertText("\xa0", style)

    def _write_table(self, rows: Sequence[Sequence[Line]], alignments: Sequence[str]) -> None:
        rule, shape = QColor(self._color), QTextTableFormat()
        rule.setAlphaF(0.35)
        shape.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
        shape.setCellPadding(0.3 * self._size)
        shape.setCellSpacing(0)
        shape.setBorderCollapse(True)
        table = QTextCursor(self.document).insertTable(len(rows), len(alignments), shape)
        for row, column in product(range(table.rows()), range(table.columns())):
            cell = table.cellAt(row, column)
            # Qt 6.8 draws no rules for a border that is set on the whole table.
            style = cell.format().toTableCellFormat()
            style.setBorder(1)
            style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            style.setBorderBrush(rule)
            cell.setFormat(style)
            self._write(cell.firstCursorPosition(), rows[row][column], alignments[column], bold=row == 0)

    def _letter_at(self, position: int) -> tuple[QRectF, float]:
        """Its box, and its baseline."""
        block = self.document.findBlock(position)
        place = position - block.position()
        line = block.layout().lineForTextPosition(place)
        origin = self.document.documentLayout().blockBoundingRect(block).topLeft()
        left, right = (line.cursorToX(place + after)[0] for after in (0, 1))  # type: ignore[index]
        box = QRectF(left, line.y(), right - left, line.height()).translated(origin)
        return box, box.top() + line.ascent()

    @property
    def first_baseline(self) -> float:
        return self._letter_at(0)[1]

    @cached_property
    def links(self) -> list[tuple[QRectF, str]]:
        """A box for each line of each link, with its address."""
        found = []
        for start, end, address in self._links:
            for _, letters in groupby((self._letter_at(at)[0] for at in range(start, end)), QRectF.top):
                found.append((reduce(QRectF.united, letters), address))
        return found

    def draw(self, painter: QPainter, corner: QPointF) -> None:
        draw_document(painter, corner, self.document, self._color)
        for position, formula, scale in self._gaps:
            box, baseline = self._letter_at(position)
            formula.draw(painter, corner + QPointF(box.left(), baseline), scale)


@lru_cache(maxsize=512)
def rich_text(words: str, size: int, width: float, color: str, centered: bool = False, bold: bool = False) -> RichText:
    return RichText(styled(words), size, width, color, centered, bold)


def fitted_rich_text(
    words: str, size: int, width: float, height: float, color: str, centered: bool = False, bold: bool = False
) -> RichText:
    """In the largest type up to `size` that fits the box."""
    for smaller in range(size, SMALLEST_FOR_USERS - 1, -1):
        text = rich_text(words, smaller, width, color, centered, bold)
        if text.height <= height and not text.is_too_wide:
            break
    return text


@lru_cache(maxsize=256)
def words_html(words: str, size: int, color: str, ratio: float) -> str:
    """For Qt's own text widgets: the words stay text, and each formula is a picture with `ratio` pixels to one."""
    parts = []
    for part in styled(words):
        formula = part.is_formula and users_formula(part.source, color, True)
        parts.append(with_tags(_formula_html(formula, size, ratio) if formula else html.escape(plain((part,))), part))
    return "".join(parts)


def with_tags(written: str, style: Styled) -> str:
    """HTML within the tags of that style."""
    for tag, is_on in (("code", style.code), ("s", style.struck), ("em", style.italic), ("strong", style.bold)):
        written = f"<{tag}>{written}</{tag}>" if is_on else written
    link = f'<a href="{html.escape(style.link)}" target="_blank" rel="noopener noreferrer">{written}</a>'
    return link if style.link else written


def _formula_html(formula: Typeset, size: int, ratio: float) -> str:
    """Qt centers a picture on the middle of the small letters, so it is padded until its baseline is theirs."""
    scale, middle = formula_scale(size), 0.27 * size
    half = math.ceil(max(formula.ascent * scale - middle, formula.descent * scale + middle))
    width = max(math.ceil(formula.width * scale), 1)
    picture = QImage(round(width * ratio), round(2 * half * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        formula.draw(painter, QPointF(0, half + middle), scale)
    data = base64.b64encode(encoded(picture, "PNG")).decode()
    return (
        f'<img src="data:image/png;base64,{data}" width="{width}" height="{2 * half}" style="vertical-align: middle">'
    )


def encoded(picture: QImage, file_format: str) -> bytes:
    file = QBuffer()
    picture.save(file, file_format)  # type: ignore[call-overload]
    return bytes(file.data().data())
