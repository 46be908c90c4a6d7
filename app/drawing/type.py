"""The bundled fonts, and text that fits its box."""

import re
import unicodedata
from bisect import bisect_left
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPalette,
    QPen,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextOption,
)

from ..package import ASSETS

Align = Qt.AlignmentFlag
SMALLEST = 15
"""1/36 of a stage's height. Whatever asks for smaller letters gets these."""
SMALLEST_FOR_USERS = 10
"""A lecturer's own words shrink further before any of them is lost."""
_TICK_SCALE = 0.8
_RELATION = re.compile(r" (=|\+|&gt;|&lt;|≤|≥) ")
_MIDDLE_TO_BASELINE = 0.36
_WIDEST_NAME = 160


@cache
def _families() -> list[str]:
    for path in (ASSETS / "fonts").glob("*.?tf"):
        QFontDatabase.addApplicationFont(str(path))
    return ["sslviz Sans", "sslviz Math", "sslviz SC"]


@cache
def font(size: int, bold: bool = False) -> QFont:
    """`size` is in pixels. Without hinting, text takes the same room on a screen, in an image and in a PDF."""
    made = QFont(_families())
    made.setPixelSize(size)
    made.setBold(bold)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made


def _legible(size: int, bold: bool = False, smallest: int = SMALLEST) -> QFont:
    return font(max(size, smallest), bold)


@cache
def has_no_font(letter: str) -> bool:
    """Whether no bundled or installed font has it. Spaces, joiners and accents need no shape of their own."""
    if letter.isspace() or unicodedata.category(letter) in ("Cc", "Cf", "Mn"):
        return False
    return not QFontMetricsF(font(SMALLEST)).inFontUcs4(ord(letter))


def visible(words: str) -> str:
    """On one line, and with a box for each letter that would be left blank."""
    return "".join("□" if has_no_font(letter) else max(letter, " ") for letter in words)


@lru_cache(maxsize=1024)
def text_width(words: str, size: int, bold: bool = False) -> float:
    return QFontMetricsF(_legible(size, bold)).horizontalAdvance(visible(words))


def elided(
    words: str, size: int, width: float, bold: bool = False, where: Qt.TextElideMode = Qt.TextElideMode.ElideRight
) -> str:
    if text_width(words, size, bold) <= width:
        return words
    return QFontMetricsF(_legible(size, bold)).elidedText(visible(words), where, width)


@lru_cache(maxsize=1024)
def short_name(name: str) -> str:
    """A user's name, shortened in the middle, since long names tend to differ at their ends."""
    return elided(name, SMALLEST, _WIDEST_NAME, where=Qt.TextElideMode.ElideMiddle)


def draw_line(
    painter: QPainter,
    box: QRectF,
    words: str,
    size: int,
    color: str,
    align: Align = Align.AlignLeft,
    bold: bool = False,
) -> None:
    """One line of plain text, centered in height and cut short if it is too wide."""
    words = elided(words, size, box.width() + 1, bold)
    spare = box.width() - text_width(words, size, bold)
    left = box.left() + {Align.AlignLeft: 0, Align.AlignHCenter: spare / 2, Align.AlignRight: spare}[align]
    draw_words(painter, QPointF(left, box.center().y() + _MIDDLE_TO_BASELINE * size), words, size, color, bold)


def tick_width(label: str) -> float:
    return text_width(label, SMALLEST) * _TICK_SCALE


def draw_tick(painter: QPainter, left_middle: QPointF, label: str, color: str) -> None:
    """The numbers along an axis are the only small letters."""
    painter.save()
    painter.translate(left_middle)
    painter.scale(_TICK_SCALE, _TICK_SCALE)
    draw_words(painter, QPointF(0, _MIDDLE_TO_BASELINE * SMALLEST), label, SMALLEST, color)
    painter.restore()


def draw_words(painter: QPainter, baseline: QPointF, words: str, size: int, color: str, bold: bool = False) -> None:
    words = visible(words)
    if _needs_outlines(painter):
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        path.addText(baseline, _legible(size, bold), words)
        painter.fillPath(path, QColor(color))
    else:
        painter.setFont(_legible(size, bold))
        painter.setPen(QColor(color))
        painter.drawText(baseline, words)


def _needs_outlines(painter: QPainter) -> bool:
    """An SVG would only name the fonts, which its reader does not have."""
    return painter.paintEngine().type() == QPaintEngine.Type.SVG


@lru_cache(maxsize=1024)
def document(
    html: str, size: int, width: float = -1, centered: bool = False, smallest: int = SMALLEST
) -> QTextDocument:
    laid_out = QTextDocument()
    laid_out.setDocumentMargin(0)
    laid_out.setDefaultFont(_legible(size, smallest=smallest))
    laid_out.setUseDesignMetrics(True)
    option = QTextOption(Align.AlignHCenter if centered else Align.AlignLeft)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    laid_out.setDefaultTextOption(option)
    # Qt's own subscripts are too small for the back row.
    laid_out.setDefaultStyleSheet(f"sub, sup {{ font-size: {round(laid_out.defaultFont().pixelSize() * 1.15)}px; }}")
    laid_out.setHtml(f"<span>{visible(html)}</span>")
    laid_out.setTextWidth(width)
    laid_out.size()  # Qt breaks the lines only when asked.
    return laid_out


def draw_document(painter: QPainter, corner: QPointF, laid_out: QTextDocument, color: str) -> None:
    if _needs_outlines(painter):
        laid_out = _outlined(laid_out)
    context = QAbstractTextDocumentLayout.PaintContext()
    palette = QPalette()
    palette.setColor(QPalette.ColorRole.Text, QColor(color))
    context.palette = palette
    painter.save()
    painter.translate(corner)
    laid_out.documentLayout().draw(painter, context)
    painter.restore()


@lru_cache(maxsize=256)
def _outlined(laid_out: QTextDocument) -> QTextDocument:
    """Qt draws letters that have an edge as shapes, even if the edge is invisible."""
    copy, edged = laid_out.clone(), QTextCharFormat()
    copy.setParent(None)  # The cache owns it.
    edged.setTextOutline(QPen(Qt.GlobalColor.transparent))
    cursor = QTextCursor(copy)
    cursor.select(QTextCursor.SelectionType.Document)
    cursor.mergeCharFormat(edged)
    return copy


def draw_fitted(
    painter: QPainter, box: QRectF, html: str, size: int, color: str, centered: bool = True, smallest: int = SMALLEST
) -> None:
    """Rich text as large as fits up to `size`: in the middle of a box, or else in its top left corner."""
    laid_out = fitted(html, size, box.width(), box.height(), centered, smallest)
    corner = box.center() - QRectF(QPointF(), laid_out.size()).center() if centered else box.topLeft()
    draw_document(painter, corner, laid_out, color)


@lru_cache(maxsize=256)
def fitted(
    html: str, size: int, width: float, height: float, centered: bool = False, smallest: int = SMALLEST
) -> QTextDocument:
    """In the largest type up to `size` that fits the box. What is too long even in the smallest is cut short."""
    html = _RELATION.sub("&nbsp;\\1&nbsp;", html)
    while size > smallest and document(html, size, width, centered, smallest).size().height() > height:
        size -= 1
    laid_out = document(html, size, width, centered, smallest)
    height = max(height, laid_out.firstBlock().layout().lineAt(0).height() + 1)  # One line always stays.
    if laid_out.size().height() > height:
        lengths = range(1, laid_out.characterCount())
        return _cut(laid_out, bisect_left(lengths, True, key=lambda n: _cut(laid_out, n).size().height() > height))
    lines = laid_out.firstBlock().layout()
    if not centered or lines.lineCount() < 2:
        return laid_out
    # Lines of about one length, so that no word is left alone on the last.
    length = sum(lines.lineAt(number).naturalTextWidth() for number in range(lines.lineCount()))
    even = document(html, size, min(length / lines.lineCount() + 3 * size, width), centered, smallest)
    return even if even.firstBlock().layout().lineCount() == lines.lineCount() else laid_out


def _cut(laid_out: QTextDocument, length: int) -> QTextDocument:
    copy = laid_out.clone()
    copy.setParent(None)  # Otherwise PySide deletes it with the original, which a cache may drop first.
    copy.setUseDesignMetrics(True)
    cursor = QTextCursor(copy)
    cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, n=length)
    cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
    cursor.insertText("…")
    copy.size()  # Qt breaks the lines only when asked.
    return copy
