"""A user's words as HTML. Their text stays text, and their formulas are typeset."""

import base64
import html
import math
from collections.abc import Iterator, Mapping
from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF

from ssl_core.scenes.markup import Line, file_name, styled
from ssl_core.scenes.slides import Block, Column
from ssl_core.scenes.svg_files import is_svg

from ...drawing.rich_text import formula_scale, users_formula, with_tags
from ...drawing.slides.screens import Screen, rows, screens
from ...drawing.slides.sizes import INDENT
from ...i18n import tr
from .outlines import UNITS
from .vectors import Vectors

_EM = 40
"""The size at which formulas are traced."""
_INK = "#010203"
"""Stands for the color of the text around a formula."""


class Words:
    """The formulas of a page share their letters, which `definitions` gives."""

    def __init__(self, prefix: str = "g") -> None:
        """`prefix` keeps the letters' names apart from those of other words on the same page."""
        self._prefix, self._vectors = prefix, Vectors()
        self._letters: dict[str, int] = {}

    def definitions(self) -> str:
        paths = "".join(f'<{letter} id="{self._prefix}{number}"/>' for letter, number in self._letters.items())
        return f'<svg hidden aria-hidden="true"><defs>{paths}</defs></svg>'

    def line(self, words: str) -> str:
        """A title, a note or a question."""
        return self._line(styled(words))

    def slide(self, slide: str, images: Mapping[str, bytes], is_alone: bool) -> str:
        shown = (screen for screen in screens(slide, is_alone) if screen)
        return "".join(f'<div class="screen">{self._screen(screen, images)}</div>' for screen in shown)

    def _screen(self, screen: Screen, images: Mapping[str, bytes]) -> str:
        written = ""
        for row in rows(screen):
            if not row[0].column:
                written += self._revealed(row[0], images)
                continue
            written += '<div class="columns">'
            for column, within in groupby(row, lambda block: block.column or Column(0, 0, 1)):
                content = "".join(self._revealed(block, images) for block in within)
                written += f'<div style="flex-grow: {100 * (column.right - column.left):.0f}">{content}</div>'
            written += "</div>"
        return written

    def _line(self, line: Line) -> str:
        return "".join(
            with_tags(self._formula(part.source) if part.is_formula else html.escape(part.source), part)
            for part in line
        )

    def _revealed(self, block: Block, images: Mapping[str, bytes]) -> str:
        content, indent = self._block(block, images), block.indent - bool(block.marker)
        if block.marker:
            content = f'<div class="item"><span>{block.marker}</span><div>{content}</div></div>'
        looks = f' style="margin-left: {INDENT * indent:.1f}em"' * bool(indent) + ' class="title"' * block.on_title_page
        return f'<div data-click="{block.click}"{looks}>{content}</div>'

    def _block(self, block: Block, images: Mapping[str, bytes]) -> str:
        match block.kind:
            case "formula":
                number = f"<span>({html.escape(block.label)})</span>" * bool(block.label)
                return f'<p class="equation">{self._formula(block.source, inline=False)}{number}</p>'
            case "text":
                tag = "h3" if block.heading else "p"
                return f"<{tag}>{self._line(block.line)}</{tag}>"
            case "code":
                return f"<pre>{html.escape(block.source)}</pre>"
            case "table":
                return self._table(block)
            case "rule":
                return "<hr>"
        return _picture(block, images)

    def _table(self, block: Block) -> str:
        written = ""
        for number, row in enumerate(block.rows):
            tag, cells = "td" if number else "th", zip(row, block.alignments, strict=True)
            written += "<tr>"
            written += "".join(f'<{tag} style="text-align: {side}">{self._line(cell)}</{tag}>' for cell, side in cells)
            written += "</tr>"
        return f"<table>{written}</table>"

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
                yield f'<use href="#{self._prefix}{number}" x="{values[1]}" y="{values[2]}"/>'


def _picture(block: Block, images: Mapping[str, bytes]) -> str:
    if (picture := images.get(block.source)) is None:
        return html.escape(tr("(The picture '{name}' is not in this lesson.)", name=file_name(block.source)))
    kind = "svg+xml" if is_svg(picture) else "png" if picture[1:4] == b"PNG" else "jpeg"
    size = f"width: {block.width:.0%};" * bool(block.width) + f"max-height: {16 * block.height:.1f}em" * bool(
        block.height
    )
    address = f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"
    return f'<img src="{address}" alt="{html.escape(block.label)}" style="{size}">'
