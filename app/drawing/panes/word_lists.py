"""Each class's words, on bars that show how strong they are."""

import html
from math import ceil

from PySide6.QtCore import QPointF, QRectF

from ssl_core.algorithms.generative.naive_bayes.inside import Word, WordLists
from ssl_core.text import Text

from ..boxes import cut_top
from ..pens import fill
from ..symbols import SHADES, draw_symbol
from ..theme import mix
from ..type import draw_document, fitted
from .context import PaneContext, draws_pane

_NARROWEST, _ROW, _GAP, _SYMBOL_ROOM = 120, 25, 10, 22


@draws_pane
def draw_word_lists(pane: WordLists, box: QRectF, on: PaneContext) -> None:
    """As many words as there is room for."""
    across = min(len(pane.classes), max(int(box.width() // _NARROWEST), 1))
    width, height = box.width() / across, box.height() / ceil(len(pane.classes) / across)
    for place, (c, words) in enumerate(zip(pane.classes, pane.lists, strict=True)):
        row, column = divmod(place, across)
        cell = QRectF(box.left() + column * width, box.top() + row * height, width - _GAP, height)
        head = cut_top(cell, _ROW + 2)
        draw_symbol(on.painter, QPointF(head.left() + 9, head.center().y()), on.shot.slot(c), SHADES - 1, 6.5, on.theme)
        _write(on.say(Text("{c:class}", c=c)), head.adjusted(_SYMBOL_ROOM, 0, 0, 0), on)
        for word in words[: max(int(cell.height() // _ROW), 0)]:
            _draw_word(word, c, cut_top(cell, _ROW), on)


def _draw_word(word: Word, c: int, row: QRectF, on: PaneContext) -> None:
    fill(on.painter, mix(on.theme.paper, on.color(c), 0.3))
    on.painter.drawRect(QRectF(row.left(), row.top() + 1, row.width() * word.strength, row.height() - 2))
    letters = html.escape(word.letters)
    _write(f"<b>{letters}</b>" if word.is_new else letters, row.adjusted(4, 0, 0, 0), on)


def _write(words: str, row: QRectF, on: PaneContext) -> None:
    laid_out = fitted(words, 16, row.width(), row.height())
    corner = QPointF(row.left(), row.center().y() - laid_out.size().height() / 2)
    draw_document(on.painter, corner, laid_out, on.theme.ink)
