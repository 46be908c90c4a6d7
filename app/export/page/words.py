"""A user's words as HTML. Their text stays text, and their formulas are typeset."""

import base64
import html
import math
import re
from collections.abc import Iterator, Mapping

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QTextBlock, QTextDocument, QTextFormat, QTextTable

from ssl_core.scenes.markup import Block, blocks, file_name, pieces, unused_letter

from ...drawing.rich_text import formula_scale, users_formula
from ...i18n import tr
from .outlines import UNITS
from .vectors import Vectors

_NO_HTML = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML
_EM = 40
"""The size at which formulas are traced."""
_INK = "#010203"
"""Stands for the color of the text around a formula."""


class Words:
    """The formulas of a page share their letters, which `definitions` gives."""

    def __init__(self) -> None:
        self._vectors = Vectors()
        self._letters: dict[str, int] = {}

    def definitions(self) -> str:
        paths = "".join(f'<{letter} id="g{number}"/>' for letter, number in self._letters.items())
        return f'<svg hidden aria-hidden="true"><defs>{paths}</defs></svg>'

    def line(self, words: str) -> str:
        """A title, a note or a question."""
        return "".join(
            self._formula(source) if is_formula else html.escape(source) for source, is_formula in pieces(words)
        )

    def slide(self, slide: str, images: Mapping[str, bytes]) -> str:
        return "".join(f'<div data-click="{block.click}">{self._block(block, images)}</div>' for block in blocks(slide))

    def _block(self, block: Block, images: Mapping[str, bytes]) -> str:
        if block.kind == "formula":
            number = f"<span>({html.escape(block.label)})</span>" * bool(block.label)
            return f'<p class="equation">{self._formula(block.source, inline=False)}{number}</p>'
        if block.kind == "text":
            indent = min((len(block.source) - len(block.source.lstrip())) // 2, 3)
            return f'<div style="margin-left: {1.2 * indent:.1f}em">{self._markdown(block.source.strip())}</div>'
        if (picture := images.get(block.source)) is None:
            return html.escape(tr("(The picture '{name}' is not in this lesson.)", name=file_name(block.source)))
        address = (
            f"data:image/{'png' if picture[1:4] == b'PNG' else 'jpeg'};base64,{base64.b64encode(picture).decode()}"
        )
        return f'<img src="{address}" alt="{html.escape(block.label)}">'

    def _markdown(self, words: str) -> str:
        """Qt reads it, as it does for the window. Meanwhile each formula is its number between two gaps."""
        parts, gap = pieces(words), unused_letter(words)
        source = "".join(f"{gap}{n}{gap}" if part.is_formula else part.source for n, part in enumerate(parts))
        document = QTextDocument()
        document.setMarkdown(re.sub(r"!+\[", "[", source), _NO_HTML)
        tables = [frame for frame in document.rootFrame().childFrames() if isinstance(frame, QTextTable)]
        written = "".join(map(_table, tables) if tables else _paragraphs(document))
        return re.sub(f"{gap}([0-9]+){gap}", lambda found: self._formula(parts[int(found[1])].source), written)

    def _formula(self, latex: str, inline: bool = True) -> str:
        """A screen reader gets its LaTeX. So does everyone if it cannot be typeset."""
        if (formula := users_formula(latex, _INK, inline)) is None:
            return html.escape(f"${latex}$")
        scale = formula_scale(_EM)
        width, ascent, descent = (scale * length for length in (formula.width, formula.ascent, formula.descent))
        size = math.ceil(width), math.ceil(ascent + descent)
        numbers = self._vectors.record(size, lambda painter: formula.draw(painter, QPointF(0, ascent), scale))
        return (
            f'<span class="formula"><svg aria-hidden="true" viewBox="0 0 {size[0] * UNITS} {size[1] * UNITS}"'
            f' style="width: {size[0] / _EM}em; vertical-align: {-descent / _EM:.2f}em">'
            f'{"".join(self._letters_of(numbers))}</svg><span class="spoken">{html.escape(latex)}</span></span>'
        )

    def _letters_of(self, numbers: list[int]) -> Iterator[str]:
        figures, styles = list(self._vectors.figures), list(self._vectors.styles)
        outlines = list(self._vectors.outlines.paths)
        for style, *values in (figures[number] for number in numbers):
            if values:
                parts = np.reshape(values, (-1, 3)) - [0, *values[1:3]]
                path = "".join(f"M{x} {y}{outlines[outline]}" for outline, x, y in parts)
                letter = f'{styles[style][0].replace(_INK, "currentColor")} d="{path}"'
                number = self._letters.setdefault(letter, len(self._letters))
                yield f'<use href="#g{number}" x="{values[1]}" y="{values[2]}"/>'


def _table(table: QTextTable) -> str:
    rows = ""
    for row in range(table.rows()):
        cells = (table.cellAt(row, column).firstCursorPosition().block() for column in range(table.columns()))
        tag = "td" if row else "th"
        rows += f"<tr>{''.join(f'<{tag}>{_styled(cell)}</{tag}>' for cell in cells)}</tr>"
    return f"<table>{rows}</table>"


def _paragraphs(document: QTextDocument) -> Iterator[str]:
    for block in map(document.findBlockByNumber, range(document.blockCount())):
        shape, words = block.blockFormat(), _styled(block)
        if items := block.textList():
            bullet = items.itemText(block) if items.itemText(block)[:1].isdigit() else "•"
            yield f'<p class="item"><span>{html.escape(bullet)}</span><span>{words}</span></p>'
        elif shape.headingLevel():
            yield f"<h3>{words}</h3>"
        elif shape.hasProperty(QTextFormat.Property.BlockCodeFence):
            yield f"<pre>{words} </pre>"
        elif shape.hasProperty(QTextFormat.Property.BlockTrailingHorizontalRulerWidth):
            yield "<hr>"
        else:
            yield f"<blockquote>{words}</blockquote>" if shape.leftMargin() else f"<p>{words}</p>"


def _styled(block: QTextBlock) -> str:
    written = ""
    for fragment in (each.fragment() for each in block):  # type: ignore[attr-defined]
        words, style = html.escape(fragment.text()), fragment.charFormat()
        tags = {
            "strong": style.fontWeight() > 500,
            "em": style.fontItalic(),
            "s": style.fontStrikeOut(),
            "code": style.fontFixedPitch(),
        }
        for tag in filter(tags.__getitem__, tags):
            words = f"<{tag}>{words}</{tag}>"
        written += words
    return written
