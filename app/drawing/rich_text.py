"""A user's words with their formulas, laid out by Qt. Each formula is drawn into a gap that the text leaves for it."""

import base64
import html
import math
import re
from functools import lru_cache
from itertools import product

from PySide6.QtCore import QBuffer, QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)

from ssl_core.scenes.markup import pieces, unused_letter

from .formula import FORMULA_SIZE, Typeset, typeset
from .type import SMALLEST_FOR_USERS, Align, draw_document, font, visible

_NO_HTML = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML
_HEADING_SIZES = (1.25, 1.12, 1.0)
_LONGEST_FORMULA = 2000
_STRETCH = 1.08
"""The formulas' font looks smaller than the text's."""


@lru_cache(maxsize=1024)
def users_formula(latex: str, color: str, inline: bool) -> Typeset | None:
    """None if it cannot be typeset."""
    latex = re.sub(r"\\tag\{([^}]*)\}", r"\\quad(\1)", latex)  # The typesetter would give a tag a whole page's width.
    try:
        return typeset(latex, color, inline) if len(latex) <= _LONGEST_FORMULA else None
    except Exception:  # The typesetter has no error of its own: bad LaTeX raises anything.
        return None


def formula_scale(size: float) -> float:
    return size * _STRETCH / FORMULA_SIZE


class RichText:
    """A formula that cannot be typeset stays as it was written."""

    def __init__(self, words: str, size: int, width: float, color: str, markdown: bool, centered: bool, bold: bool):
        self._color, self._formulas, source = color, list[Typeset](), ""
        self._gap = unused_letter(words)
        for piece in pieces(words):
            if piece.is_formula and (formula := users_formula(piece.source, color, True)):
                self._formulas.append(formula)
                source += self._gap
            else:
                shown = f"${piece.source}$" if piece.is_formula else piece.source
                source += "\n".join(map(visible, shown.split("\n")))
        self.document = document = QTextDocument()
        document.setDocumentMargin(0)
        document.setDefaultFont(font(size, bold))
        document.setUseDesignMetrics(True)
        document.setIndentWidth(1.2 * size)
        if markdown:
            # Without its "!" a picture is a link, so nothing is ever loaded.
            document.setMarkdown(re.sub(r"!+\[", "[", source), _NO_HTML)
        else:
            document.setPlainText(source)
        self._plain_styles(size, centered)
        self._rule_tables(size)
        self._gaps = self._open_gaps(size)
        document.setTextWidth(width)
        self.height = document.size().height()
        self.width = document.idealWidth()
        self.is_too_wide = any(formula.width * scale > width for _, formula, scale in self._gaps)

    def _plain_styles(self, size: int, centered: bool) -> None:
        """Qt's own headings are sized in points, and its links are blue though they lead nowhere here."""
        block = self.document.begin()
        while block.isValid():
            cursor, shape = QTextCursor(block), QTextBlockFormat(block.blockFormat())
            shape.setTopMargin(0)
            shape.setBottomMargin(0)
            if centered:
                shape.setAlignment(Align.AlignHCenter)
            cursor.setBlockFormat(shape)
            for part in block.textFormats():
                style = QTextCharFormat(part.format)
                for name in ("FontSizeAdjustment", "FontPointSize", "ForegroundBrush", "TextUnderlineStyle"):
                    style.clearProperty(getattr(QTextFormat.Property, name))
                growth = _HEADING_SIZES[min(shape.headingLevel(), 3) - 1]
                style.setProperty(QTextFormat.Property.FontPixelSize, round(size * growth))
                style.setFontFamilies(font(size).families())
                cursor.setPosition(block.position() + part.start)
                cursor.setPosition(block.position() + part.start + part.length, QTextCursor.MoveMode.KeepAnchor)
                cursor.setCharFormat(style)
            block = block.next()

    def _rule_tables(self, size: int) -> None:
        rule = QColor(self._color)
        rule.setAlphaF(0.35)
        for table in self.document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                shape = table.format()
                shape.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
                shape.setCellPadding(0.3 * size)
                shape.setCellSpacing(0)
                shape.setBorderCollapse(True)
                table.setFormat(shape)
                # Qt 6.8 draws no rules for a border that is set on the whole table.
                for row, column in product(range(table.rows()), range(table.columns())):
                    cell = table.cellAt(row, column)
                    style = cell.format().toTableCellFormat()
                    style.setBorder(1)
                    style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                    style.setBorderBrush(rule)
                    cell.setFormat(style)

    def _open_gaps(self, size: int) -> list[tuple[int, Typeset, float]]:
        """Each stand-in becomes a space as wide and as tall as its formula."""
        gaps, cursor, scale = [], QTextCursor(self.document), formula_scale(size)
        for formula in self._formulas:
            cursor = self.document.find(self._gap, cursor)
            if cursor.isNull():  # Markdown dropped it, with a link's address.
                break
            tall = max(size, round(formula.ascent * scale + max(formula.descent * scale - 0.4 * size, 0)))
            style = QTextCharFormat()
            style.setProperty(QTextFormat.Property.FontPixelSize, tall)
            style.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
            style.setFontLetterSpacing(formula.width * scale - QFontMetricsF(font(tall)).horizontalAdvance("\xa0"))
            gaps.append((cursor.selectionStart(), formula, scale))
            cursor.insertText("\xa0", style)
        return gaps

    def draw(self, painter: QPainter, corner: QPointF) -> None:
        draw_document(painter, corner, self.document, self._color)
        for position, formula, scale in self._gaps:
            block = self.document.findBlock(position)
            line = block.layout().lineForTextPosition(position - block.position())
            origin = self.document.documentLayout().blockBoundingRect(block).topLeft()
            x = line.cursorToX(position - block.position())[0]  # type: ignore[index]
            formula.draw(painter, corner + origin + QPointF(x, line.y() + line.ascent()), scale)


@lru_cache(maxsize=512)
def rich_text(
    words: str, size: int, width: float, color: str, markdown: bool = False, centered: bool = False, bold: bool = False
) -> RichText:
    return RichText(words, size, width, color, markdown, centered, bold)


def fitted_rich_text(
    words: str, size: int, width: float, height: float, color: str, centered: bool = False, bold: bool = False
) -> RichText:
    """In the largest type up to `size` that fits the box."""
    for smaller in range(size, SMALLEST_FOR_USERS - 1, -1):
        text = rich_text(words, smaller, width, color, False, centered, bold)
        if text.height <= height and not text.is_too_wide:
            break
    return text


def unreadable_formulas(words: str, color: str) -> list[str]:
    """For a title, notes or a question."""
    return [source for source, is_formula in pieces(words) if is_formula and not users_formula(source, color, True)]


@lru_cache(maxsize=256)
def words_html(words: str, size: int, color: str, ratio: float) -> str:
    """For Qt's own text widgets: the words stay text, and each formula is a picture with `ratio` pixels to one."""
    parts = []
    for source, is_formula in pieces(words):
        if is_formula and (formula := users_formula(source, color, True)):
            parts.append(_formula_html(formula, size, ratio))
        else:
            parts.append(html.escape(f"${source}$" if is_formula else source))
    return "".join(parts)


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
