"""A step's formula, typeset with its values filled in."""

import re
from functools import lru_cache
from numbers import Integral, Real
from string import Template
from typing import Any

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from ssl_core.recording import Frame
from ssl_core.text import short_number

from .theme import Theme

_SIZE = 19


def _latex(value: Any) -> str:
    if isinstance(value, Integral):
        return str(value)
    plain = short_number(float(value)).replace("−", "-").replace(",", "")
    return re.sub(r"e(-?\d+)", r"{\\cdot}10^{\1}", plain).replace("inf", r"\infty ")


def filled_formula(frame: Frame) -> str:
    """LaTeX. Only numbers go in, so no user's text is ever read as markup."""
    numbers = {name: _latex(value) for name, value in frame.say.items() if isinstance(value, Real)}
    return Template(frame.kind.formula).safe_substitute(numbers)


@lru_cache(maxsize=256)
def _typeset(latex: str, color: str) -> QSvgRenderer:
    import ziamath  # Slow to import, and not needed for the first picture.

    ziamath.config.svg2 = False  # Qt reads only SVG 1.
    return QSvgRenderer(ziamath.Latex(latex, size=_SIZE, color=color).svg().encode())


def draw_formula(painter: QPainter, box: QRectF, latex: str, theme: Theme) -> None:
    formula = _typeset(latex, theme.ink)
    size = formula.viewBoxF().size()
    place = QRectF(box.topLeft(), size * min(1, box.width() / size.width(), box.height() / size.height()))
    place.moveCenter(box.center())
    formula.render(painter, place)
