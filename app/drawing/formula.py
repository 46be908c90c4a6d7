"""Typeset formulas. mathra lays them out, and Qt draws its SVG."""

import re
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import Any, NamedTuple

import mathra
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QPaintEngine, QPainter, QPainterPath
from PySide6.QtSvg import QSvgRenderer

from ssl_core.text import InputError, Text

from .latex.mending import mended, too_deep
from .latex.rules import with_whole_rules
from .theme import Theme
from .type import SMALLEST, font, has_no_font

FORMULA_SIZE = 19
LEAST_SCALE = SMALLEST / FORMULA_SIZE
_BREAK = re.compile(r"\\q?quad(?![a-z])")
_LEADING, _QUOTED = 4, 50
_EM = 1000
"""In the units of the SVG."""
_LARGEST = 500
"""A formula's width and height, in ems."""
_STAND_INS = [*map(chr, range(ord("Ⓐ"), ord("⓴") + 1)), *map(chr, range(ord("①"), ord("⑳") + 1))]
"""The typesetter has no Chinese. It places these square letters instead, whose shapes are then exchanged."""
_STAND_IN_WIDTH = 855
_LACKING_LETTER = "E-REC-8"


class LaidOut(NamedTuple):
    """What the typesetter makes of a formula."""

    svg: str
    tree: dict[str, Any]
    borrowed: dict[str, str]
    """The letter that each stand-in is there for."""


class Typeset:
    """`ascent` and `descent` are its height above and below the baseline."""

    def __init__(self, shapes: str, box: QRectF) -> None:
        self._shapes, self._box = shapes, box
        self.width, self.ascent, self.descent = (
            length * FORMULA_SIZE / _EM for length in (box.width(), -box.top(), box.bottom())
        )

    def draw(self, painter: QPainter, baseline: QPointF, scale: float = 1) -> None:
        height = self.ascent + self.descent
        place = QRectF(baseline.x(), baseline.y() - self.ascent * scale, self.width * scale, height * scale)
        is_svg = painter.paintEngine().type() == QPaintEngine.Type.SVG
        (self._for_svg if is_svg else self._for_others).render(painter, place)

    @cached_property
    def _for_svg(self) -> QSvgRenderer:
        """Qt writes a letter that has no edge into an SVG with a black one."""
        return self._renderer('stroke="transparent"')

    @cached_property
    def _for_others(self) -> QSvgRenderer:
        """In a PDF, Qt would give each letter an edge."""
        return self._renderer('stroke-width="0"')

    def _renderer(self, edge: str) -> QSvgRenderer:
        box = " ".join(map(str, self._box.getRect()))  # type: ignore[call-overload]
        names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
        return QSvgRenderer(f'<svg {names} viewBox="{box}" {edge}>{self._shapes}</svg>'.encode())


@lru_cache(maxsize=1024)
def typeset(latex: str, color: str, inline: bool = False) -> Typeset:
    """Raises an `InputError` that says why, if it cannot be printed as LaTeX would."""
    svg, _, borrowed = laid_out(latex, inline)
    left, top, width, height = map(float, re.findall('viewBox="([^"]*)"', svg)[0].split())
    if not max(width, height) <= _LARGEST * _EM:
        raise InputError("It is more than {n} letters wide or tall.", n=_LARGEST)
    shapes = re.sub(r"<text .*", "", svg.partition("</style>")[2].removesuffix("</svg>"), flags=re.S)
    for stand_in, letter in borrowed.items():
        shapes = re.sub(f'(?<=-{_glyph_of(stand_in)}" d=")[^"]*', _outline(letter), shapes)
    shapes = shapes.replace(' stroke="none"', "").replace("currentColor", color).replace(" href=", " xlink:href=")
    # An empty formula still has a size, so that nothing is divided by zero.
    return Typeset(shapes, QRectF(left, top, max(width, 1), max(height, 1)))


@lru_cache(maxsize=256)
def laid_out(latex: str, inline: bool) -> LaidOut:
    latex = mended(latex)
    lacking = [letter for letter in dict.fromkeys(latex) if not letter.isascii() and _is_lacking(letter)]
    if unknown := next(filter(has_no_font, lacking), None):
        raise InputError("No font has the letter U+{code}.", code=f"{ord(unknown):04X}")
    free = [stand_in for stand_in in _STAND_INS if stand_in not in latex]
    if len(lacking) > len(free):
        raise InputError("It has more than {n} different Chinese characters.", n=len(free))
    stand_ins = dict(zip(lacking, free, strict=False))
    try:
        result = mathra.render(latex.translate(str.maketrans(stand_ins)), display=not inline)
    except ValueError as error:
        raise too_deep() if "nesting" in str(error) else _refusal(str(error)) from None
    if result["warnings"]:
        raise _refusal(result["warnings"][0]["description"])
    borrowed = {stand_in: letter for letter, stand_in in stand_ins.items()}
    return LaidOut(with_whole_rules(result["svg"], latex), result["tree"], borrowed)


def fault(latex: str, error: InputError) -> Text:
    start = " ".join(latex.split())
    return Text("Cannot typeset {latex}. {why}", latex=start[:_QUOTED] + "…" * (len(start) > _QUOTED), why=error.text)


def _refusal(report: str) -> InputError:
    """The typesetter's report also has a column of the mended formula, and what it drew instead."""
    if command := re.search(r"unsupported (?:text )?command: (\\(?:[A-Za-z]+|.))", report):
        return InputError("{command} is not known.", command=command[1])
    return InputError("The typesetter says: {report}.", report=re.sub(r"^column \d+: |; [^;]*$", "", report))


@cache
def _is_lacking(letter: str) -> bool:
    return any(warning["rule"] == _LACKING_LETTER for warning in mathra.render(rf"\text{{{letter}}}")["warnings"])


@cache
def _glyph_of(stand_in: str) -> str:
    return re.findall(r'-(g\d+)" d=', mathra.tex_to_svg(stand_in))[0]


@cache
def _outline(letter: str) -> str:
    """As an SVG path with y upward, in the middle of a stand-in's place."""
    path = QPainterPath()
    path.addText(0, 0, font(_STAND_IN_WIDTH), letter)
    left = (_STAND_IN_WIDTH - QFontMetricsF(font(_STAND_IN_WIDTH)).horizontalAdvance(letter)) / 2
    kinds = QPainterPath.ElementType
    commands = {kinds.MoveToElement: "M", kinds.LineToElement: "L", kinds.CurveToElement: "C"}
    points = (path.elementAt(place) for place in range(path.elementCount()))
    return " ".join(f"{commands.get(point.type, '')}{point.x + left:.0f} {-point.y:.0f}" for point in points)


def draw_formula(painter: QPainter, box: QRectF, latex: str, theme: Theme) -> bool:
    """In the middle of a box, in the largest form that fits legibly. False if there is none."""
    for is_inline, lines in product((False, True), ([latex], _BREAK.split(latex, maxsplit=1))):
        try:
            formulas = [typeset(line, theme.ink, is_inline) for line in lines]
        except InputError:
            if len(lines) == 1:
                raise
            continue  # The break fell inside a bracket.
        height = sum(each.ascent + each.descent + _LEADING for each in formulas) - _LEADING
        scale = min(1, box.width() / max(each.width for each in formulas), box.height() / height)
        if scale >= LEAST_SCALE:
            top = box.center().y() - height * scale / 2
            for each in formulas:
                each.draw(painter, QPointF(box.center().x() - each.width * scale / 2, top + each.ascent * scale), scale)
                top += (each.ascent + each.descent + _LEADING) * scale
            return True
    return False
