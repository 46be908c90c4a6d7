"""Typeset formulas."""

import re
from functools import cached_property, lru_cache
from itertools import product

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPaintEngine, QPainter
from PySide6.QtSvg import QSvgRenderer

from .theme import Theme
from .type import SMALLEST

FORMULA_SIZE = 19
LEAST_SCALE = SMALLEST / FORMULA_SIZE
_BREAK = re.compile(r"\\q?quad(?![a-z])")
_LEADING = 4


class Typeset:
    """`ascent` and `descent` are its height above and below the baseline."""

    def __init__(self, svg: str) -> None:
        unedged = svg.replace("<svg ", '<svg stroke-width="0" ', 1)  # In a PDF, Qt would give each letter an edge.
        self._svg, self._renderer = svg, QSvgRenderer(unedged.encode())
        box = self._renderer.viewBoxF()
        self.width, self.ascent, self.descent = box.width(), -box.top(), box.bottom()

    def draw(self, painter: QPainter, baseline: QPointF, scale: float = 1) -> None:
        height = self.ascent + self.descent
        place = QRectF(baseline.x(), baseline.y() - self.ascent * scale, self.width * scale, height * scale)
        is_svg = painter.paintEngine().type() == QPaintEngine.Type.SVG
        (self._edgeless if is_svg else self._renderer).render(painter, place)

    @cached_property
    def _edgeless(self) -> QSvgRenderer:
        """Qt writes a letter that has no edge into an SVG with a black one."""
        return QSvgRenderer(self._svg.replace("<svg ", '<svg stroke="transparent" ', 1).encode())


@lru_cache(maxsize=256)
def typeset(latex: str, color: str, inline: bool = False) -> Typeset:
    import ziamath  # Slow to import, and not needed for the first picture.

    ziamath.config.svg2 = False  # Qt reads only SVG 1.
    return Typeset(ziamath.Latex(latex, size=FORMULA_SIZE, color=color, inline=inline).svg())


def draw_formula(painter: QPainter, box: QRectF, latex: str, theme: Theme) -> None:
    """In the middle of a box, in the largest form that fits legibly. Without one, it is left out."""
    for is_inline, lines in product((False, True), ([latex], _BREAK.split(latex, maxsplit=1))):
        formulas = [typeset(line, theme.ink, is_inline) for line in lines]
        height = sum(each.ascent + each.descent + _LEADING for each in formulas) - _LEADING
        scale = min(1, box.width() / max(each.width for each in formulas), box.height() / height)
        if scale >= LEAST_SCALE:
            top = box.center().y() - height * scale / 2
            for each in formulas:
                each.draw(painter, QPointF(box.center().x() - each.width * scale / 2, top + each.ascent * scale), scale)
                top += (each.ascent + each.descent + _LEADING) * scale
            return
