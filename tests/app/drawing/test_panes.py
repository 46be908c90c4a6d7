"""Each kind of pane, by the marks that it leaves in a picture."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter
from sslviz.drawing.look import Look
from sslviz.drawing.panes import words
from sslviz.drawing.panes.context import PaneContext, draw_pane, linked_point
from sslviz.drawing.theme import DARK, LIGHT
from sslviz.export.film import rgb_of

from ssl_core import panes
from ssl_core.text import Text
from tests.app.films import example_film, where_color

UNIT = panes.Axis(None, 0, 1, "hidden")
A, B = LIGHT.classes[:2]


def drawn(pane, theme=LIGHT):
    """On 400 by 300 pixels, with the links."""
    film, links = example_film("harmonic"), []
    image = QImage(400, 300, QImage.Format.Format_RGB32)
    image.fill(theme.paper)
    with QPainter(image) as painter:
        shot = film.stage(film.last).shots[0]
        draw_pane(pane, QRectF(0, 0, 400, 300), PaneContext(painter, shot, Look(theme), links))
    return rgb_of(image), links


def middle_of(rgb, color):
    return np.argwhere(where_color(rgb, color)).mean(axis=0)[::-1]


@pytest.fixture(autouse=True)
def qt(qapp):
    """Fonts need an application."""


def test_curves_put_lines_and_dots_at_their_values():
    dots = panes.Dots(np.array([5]), np.array([0.75]), np.array([0.25]), np.array([1]))
    rgb, links = drawn(panes.Curves(UNIT, UNIT, [panes.Line([0, 0.5], [0.75, 0.75], ink=0), dots]))
    assert middle_of(rgb, A) == pytest.approx((100, 78), abs=4)
    assert middle_of(rgb, B) == pytest.approx((297, 224), abs=4)
    assert linked_point(links, QPointF(297, 224)) == 5 and linked_point(links, QPointF(100, 78)) is None


def test_a_dot_beyond_the_axes_can_be_neither_lit_nor_clicked():
    dots = panes.Dots(np.array([5, 6, 7]), np.array([0.5, -0.3, 0.5]), np.array([0.5, 0.5, 1.2]))
    _, links = drawn(panes.Curves(UNIT, UNIT, [dots]))
    assert [link.points.tolist() for link in links] == [[5]]


def test_a_formula_with_no_room_says_so(monkeypatch):
    said = []
    monkeypatch.setattr(words, "draw_fitted", lambda painter, box, text, *style: said.append(text))
    for count in (3, 60):
        drawn(panes.Formula("+".join("x" * count)))
    assert said == ["No room here for the formula."]


def test_bars_are_as_long_as_their_values():
    rgb, _ = drawn(panes.Bars([panes.Bar(Text(""), [1.0], [0]), panes.Bar(Text(""), [3.0], [1])]))
    short, long = (where_color(rgb, color).any(axis=0).sum() for color in (A, B))
    assert long / short == pytest.approx(3, abs=0.1)


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_a_matrix_is_shaded_by_its_values_and_links_its_rows(theme):
    values = np.kron([[1, 0.5], [0, 0.25]], np.ones((20, 20)))
    rgb, links = drawn(panes.Matrix(values, panes.Side(np.arange(40)[::-1])), theme)
    shades = np.abs(rgb[[80, 80, 230, 230], [100, 300, 100, 300]].astype(int) - rgb[0, 0]).sum(axis=1)
    assert shades / shades[0] == pytest.approx([1, 0.5, 0, 0.25], abs=0.02)
    assert linked_point(links, QPointF(200, 22)) == 39


def test_a_signed_matrix_takes_the_color_of_each_signs_class():
    values, side = np.kron([[-1], [1]], np.ones((20, 40))), panes.Side(classes=[0] * 20 + [1] * 20)
    signed, by_column = drawn(panes.Matrix(values, signs=(0, 1)))[0], drawn(panes.Matrix(values, columns=side))[0]
    assert np.array_equal(signed[[80, 230], 200], by_column[80, [100, 300]])
    assert not np.array_equal(signed[80, 200], signed[230, 200])


def test_a_small_plot_shows_the_points_at_its_own_places():
    labels = example_film("harmonic").runs[0].log[-1].labels
    rgb, _ = drawn(panes.SmallPlot(np.column_stack([labels * 0.0, labels]), confidence=np.ones(len(labels))))
    (a_x, a_y), (b_x, b_y) = middle_of(rgb, A), middle_of(rgb, B)
    assert (a_x, b_x) == pytest.approx((200, 200), abs=3) and b_y < 40 < 260 < a_y


def test_a_picture_keeps_its_pixels():
    rgb, links = drawn(panes.Pictures(np.array([[[1.0, 0], [0, 0]]]), [3]))
    (left, top, right, bottom), (x, y) = links[0].boxes[0], middle_of(rgb, LIGHT.ink)
    assert left < x < (left + right) / 2 and top < y < (top + bottom) / 2


def test_the_lit_line_and_the_lit_term_are_where_they_belong():
    def objective(lit):
        return panes.Objective(Text(""), [panes.Term("+x", 1.0, is_lit=place == lit) for place in range(2)])

    first, second = (middle_of(drawn(objective(lit))[0], LIGHT.highlight) for lit in (0, 1))
    assert second[0] - first[0] > 50
    first, third = (middle_of(drawn(panes.Code(("a", "b", "c"), [lit]))[0], LIGHT.highlight) for lit in (1, 3))
    assert third[1] - first[1] > 40


@pytest.mark.parametrize("pane", [panes.Words([Text("Why?")]), panes.Formula(r"\sum_i x_i")])
def test_a_group_keeps_each_pane_to_its_share(pane):
    rgb, _ = drawn(panes.Group([panes.Formula(""), panes.Formula(""), pane], (2, 1, 1)))
    inked = np.flatnonzero((rgb != 255).any(axis=(0, 2)))
    assert len(inked) > 15 and inked.min() >= 300
