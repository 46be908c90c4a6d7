"""Formulas are checked by the marks that they leave in a picture."""

from typing import NamedTuple

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter
from scipy import ndimage
from sslviz.drawing.formula import FORMULA_SIZE, typeset
from sslviz.drawing.spans import formula_spans
from sslviz.drawing.type import font

from ssl_core.text import InputError

pytestmark = pytest.mark.usefixtures("qapp")
EM, RIM = 80, 40


class Mark(NamedTuple):
    """In ems, with y downward."""

    left: float
    right: float
    top: float
    bottom: float

    @property
    def height(self):
        return self.bottom - self.top

    @property
    def width(self):
        return self.right - self.left


def painted(width, height, paint):
    image = QImage(round(width) + 2 * RIM, round(height) + 2 * RIM, QImage.Format.Format_Grayscale8)
    image.fill(255)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint(painter)
    return np.array(image.constBits()).reshape(image.height(), -1)[:, : image.width()] < 128


def ink(latex):
    formula, scale = typeset(latex, "#000000"), EM / FORMULA_SIZE
    baseline = QPointF(RIM, RIM + formula.ascent * scale)
    height = (formula.ascent + formula.descent) * scale
    return painted(formula.width * scale, height, lambda painter: formula.draw(painter, baseline, scale))


def marks(latex):
    """The connected shapes, from left to right."""
    found = ndimage.find_objects(ndimage.label(ink(latex), np.ones((3, 3)))[0])
    return sorted(Mark(x.start / EM, x.stop / EM, y.start / EM, y.stop / EM) for y, x in found)


def likeness(first, second):
    """The share of their ink that two pictures have in common, once they are cropped and made the same size."""
    first, second = (each[ndimage.find_objects(each.astype(int))[0]] for each in (first, second))
    second = ndimage.zoom(second, np.divide(first.shape, second.shape), order=0)
    return (first & second).sum() / (first | second).sum()


@pytest.mark.parametrize(
    ("latex", "n_marks"),
    [
        ("", 0),
        ("{}", 0),
        (r"\frac{}{}", 0),
        (r"\begin{aligned} p &< q \\ & \end{aligned}", 3),
        (r"p \\ q", 2),
        (r"p \label{eq:p} % no q", 1),
        (r"\text{a $p$}", 2),
        (r"\begin{matrix} p \\ [q] \end{matrix}", 4),
        (r"\left(" * 14 + "p" + r"\right)" * 14, 29),
        (r"\cfrac{p}{" * 14 + "q" + "}" * 14, 29),
    ],
)
def test_a_formula_has_its_marks_and_no_others(latex, n_marks):
    assert len(marks(latex)) == n_marks
    assert typeset(latex, "#000000").width > 0


@pytest.mark.parametrize(("left", "right"), ["()", "[]", (r"\|", r"\|")])
@pytest.mark.parametrize("inside", [r"\sum_{p \in Q} p", "p_q", r"\frac{p}{q}"])
def test_brackets_are_about_as_tall_as_what_they_hold(left, right, inside):
    bracket, *others = marks(rf"\left{left} {inside} \right{right}")
    held = [mark for mark in others if abs(mark.height - bracket.height) > 0.05]
    top, bottom = min(mark.top for mark in held), max(mark.bottom for mark in held)
    assert bracket.top < top + 0.2 and bracket.bottom > bottom - 0.3
    # As in TeX, they reach equally far up and down, so only one end is near what they hold.
    assert min(top - bracket.top, bracket.bottom - bottom) < 0.25


@pytest.mark.parametrize(
    ("operator", "is_beneath"),
    [
        (r"\mathop{\arg\max}\limits", True),
        (r"\operatorname*{arg\,max}", True),
        (r"\DeclareMathOperator*{\best}{arg\,max}\best", True),
        (r"\operatorname{arg\,max}", False),
        (r"\mathop{\arg\max}\nolimits", False),
    ],
)
def test_an_operator_has_its_name_and_its_limit(operator, is_beneath):
    *name, limit = sorted(marks(operator + "_Q"), key=lambda mark: mark.bottom)
    assert len(name) == len(marks(r"\arg\max"))
    assert max(mark.right for mark in name) == pytest.approx(marks(r"\arg\max")[-1].right, abs=0.03)
    assert (limit.right < max(mark.right for mark in name) - 1) == is_beneath


def test_chinese_has_the_shapes_of_its_font_and_keeps_its_places():
    def written(painter):
        painter.setFont(font(EM))
        painter.drawText(RIM, RIM + EM, "样")

    assert likeness(painted(EM, EM, written), ink(r"\text{样}")) > 0.7 > likeness(ink("样"), ink("本"))
    _, *scripts = marks("p_{一}^{口}")
    assert [mark.height > 0.3 for mark in sorted(scripts, key=lambda mark: mark.top)] == [True, False]
    assert likeness(ink(r"\text{Ⓐ}"), ink(r"\text{Ⓐ\quad 一}")[:, : RIM + EM]) > 0.9


def test_each_row_has_its_own_number_in_one_column():
    found = marks(r"\begin{align} p &< qqqq \tag{4} \\ q \tag{90} \\ p &< q \end{align}")
    start = found[-1].right - 1.9
    rows = [[mark for mark in found if mark.left > start and row < mark.top / 1.5 < row + 1] for row in range(3)]
    assert list(map(len, rows)) == [3, 4, 0]
    assert rows[0][-1].right == pytest.approx(rows[1][-1].right, abs=0.02)
    assert len(marks(r"p \tag{$\ast$}")) == 4


@pytest.mark.parametrize("environment", ["aligned", "align*", "cases", "pmatrix"])
def test_a_length_after_a_row_moves_the_next_one_down(environment):
    def distance(skip):
        found = marks(rf"\begin{{{environment}}} o \\{skip} o \end{{{environment}}}")
        first, second = (mark.top for mark in found if mark.height < 0.6)
        return abs(second - first)

    assert distance("[8pt]") - distance("") == pytest.approx(0.8, abs=0.03)


def test_an_arrays_rules_run_between_all_its_cells():
    found = marks(r"\begin{array}{c|c} o & o \\ \hline o & o \\ o & \dfrac{o}{o} \end{array}")
    cross = max(found, key=lambda mark: mark.height)
    assert len(found) == 9 and cross.width > 2.5
    assert all(cross.top < mark.top and mark.bottom < cross.bottom + 0.03 for mark in found if mark != cross)
    assert cross.bottom < max(mark.bottom for mark in found if mark != cross) + 0.4
    frame, _, first, second, letter = marks(r"\begin{array}{c||c} \boxed{o} & o \end{array}")
    assert first[2:] == second[2:] and first.top < letter.top and first.bottom > letter.bottom and frame.width > 1


@pytest.mark.parametrize(
    ("latex", "right", "wrong"),
    [
        (r"\R", r"\mathbb{R}", r"\mathrm{R}"),
        (r"\mathbb{1}", "𝟙", "1"),
        (r"\mathbbm 1", "𝟙", "1"),
        (r"\mathbf{0}", "𝟎", "0"),
        (r"{\bf 0}", "𝟎", "0"),
        (r"\boldsymbol{\Sigma}", r"\mathbf{\Sigma}", r"\Sigma"),
        (r"\boldsymbol{\mathrm{x}}", r"\mathbf{x}", r"\mathrm{x}"),
        (r"\boldsymbol{\mathcal{X}}", "𝓧", r"\mathcal{X}"),
        (r"\textbf{no}", r"\mathbf{no}", r"\text{no}"),
        (r"\phi", "𝜙", r"\varphi"),
        (r"\not=", r"\neq", "="),
        (r"\operatorname{\mathbf{T}}", r"\mathbf{T}", r"\mathrm{T}"),
        (r"\begin{eqnarray} p &<& q \end{eqnarray}", "p < q", r"p < \qquad q"),
    ],
)
def test_a_symbol_looks_as_in_latex(latex, right, wrong):
    assert likeness(ink(latex), ink(right)) > 0.85 > likeness(ink(latex), ink(wrong))


@pytest.mark.parametrize(
    ("latex", "why"),
    [
        (r"p + \loss", r"\loss is not known"),
        (r"\input{notes.tex}", r"\input is not known"),
        (r"\text{see \eqref{eq:p}}", r"\eqref is not known"),
        (r"\begin{proof} p \end{proof}", "proof"),
        (r"\frac{p", r"} is missing after \frac"),
        (r"\left( p", r"\left without \right"),
        ("p^1^2", "double superscript"),
        (r"\sqrt{" * 31 + "p" + "}" * 31, "more than 30 levels"),
        (r"\sqrt" * 999 + " p", "more than 30 levels"),
        ("p" * 10_001, "longer than 10,000"),
        (r"\rule{1em}{9999em}", "wide or tall"),
        ("\U0010fffd", "U+10FFFD"),
        (
            "".join(map(chr, range(0x4E00, 0x9FA5))).encode("gb2312", "ignore").decode("gb2312")[:99],
            "different Chinese",
        ),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_what_cannot_be_typeset_is_refused_with_its_cause(latex, why):
    with pytest.raises(InputError) as refusal:
        typeset(latex, "#000000")
    assert why in str(refusal.value)


def test_editable_text_keeps_what_the_symbols_mean():
    spans = formula_spans(r"\R \mathbb{1} \mathbf{0} \phi \text{样本}")
    assert [span[:3] for span in spans] == [
        ("ℝ", False, False),
        ("𝟙", False, False),
        ("0", True, False),
        ("ϕ", False, True),
        ("样本", False, False),
    ]
    assert formula_spans(r"\binom{n}{k}") is formula_spans(r"\sqrt[3]{x}") is formula_spans(r"\boxed{x}") is None
