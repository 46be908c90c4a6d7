"""The quick ways of drawing give the pictures that the plain ways do."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter
from sslviz.drawing import layers, stage
from sslviz.drawing.look import Look
from sslviz.drawing.marks import points
from sslviz.drawing.panes.context import PaneContext, draw_pane
from sslviz.drawing.pens import draw_curve, fill, outline
from sslviz.drawing.symbols import draw_discs
from sslviz.export.film import Film, Options, rgb_of

from ssl_core.own.description import source_lines
from ssl_core.panes import Code
from ssl_core.runs.recorder import Recorder
from ssl_core.scenes.builtin import builtin
from ssl_core.steps import Step
from tests.app.drawing.picture import BARE, run_showing
from tests.app.films import example_film


def painted(paint):
    image = QImage(200, 200, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(3, 5)
        painter.scale(4 / 3, 4 / 3)
        paint(painter)
    return rgb_of(image).astype(int)


def ink(pixels):
    return (255 - pixels).sum()


def test_a_moving_curve_covers_what_a_still_one_does():
    angles = np.linspace(0, 2 * np.pi, 91)[[*range(40), *range(39, 91)]]  # One piece has no length.
    rim = 70 + np.column_stack([60 * np.cos(angles), 40 * np.sin(angles)])

    def curve(is_moving):
        return painted(lambda painter: (outline(painter, "black", 2.4), draw_curve(painter, rim, is_moving)))

    still, moving = curve(False), curve(True)
    assert ink(moving) == pytest.approx(ink(still), rel=0.06)
    assert moving[still == 0].max() < 64 and moving[still == 255].min() > 191


def test_stamped_discs_have_the_places_sizes_and_order_of_drawn_ones():
    random, discs = np.random.default_rng(0), (("gray", 1.5), ("red", 6.0), ("blue", 11.0))
    places, kinds = random.uniform(0, 140, (90, 2)), random.integers(3, size=90)

    def one_by_one(painter):
        for kind, (color, diameter) in enumerate(discs):
            fill(painter, color)
            for x, y in places[kinds == kind]:
                painter.drawEllipse(QPointF(x, y), diameter / 2, diameter / 2)

    stamped, drawn = painted(lambda painter: draw_discs(painter, places, kinds, discs)), painted(one_by_one)
    assert np.abs(stamped - drawn).max() < 64 and ink(stamped) == pytest.approx(ink(drawn), rel=0.02)


def test_a_fading_layer_paints_each_state_once_and_mixes_them():
    box, calls = QRectF(0, 0, 100, 100), []

    def state(color):
        return color, lambda painter: (calls.append(color), painter.fillRect(box, color))

    def middle(colors, share):
        states = list(map(state, colors))
        return painted(lambda painter: layers.draw_fading_layer(painter, "test", box, states, share))[50, 50]

    assert middle(["red", "blue"], 0.25) == pytest.approx([191, 0, 64], abs=2)
    assert middle(["blue"], 1).tolist() == [0, 0, 255]
    assert middle(["blue", "black"], 0.5) == pytest.approx([0, 0, 128], abs=2)
    assert calls == ["red", "blue", "black"]


def test_a_cloud_looks_as_its_points_stamped_anew_at_any_step_in_any_order(monkeypatch):
    scene = builtin("moons", 300)
    run = run_showing(scene, labels=np.zeros(300, int))
    for labels in (1 - scene.truth, np.ones(300, int)):
        run.log.append(Recorder().entry(Step("show", labels=labels)))

    def picture(most_unlayered, truth, *moment):
        monkeypatch.setattr(points, "_MOST_UNLAYERED", most_unlayered)
        film.options = replace(film.options, look=replace(BARE, truth=truth))
        return rgb_of(film.image(*moment)).astype(int)

    film = Film(scene, [run], Options((480, 270)))
    for truth, index in [(False, 0), (False, 2), (False, 1), (True, 1), (False, 1), (False, 0)]:
        assert np.abs(picture(0, truth, index) - picture(300, truth, index)).max() <= 4
    start, end, between = picture(300, False, 0), picture(300, False, 1), picture(0, False, 1, 0, 0.25)
    plot = np.s_[:230]  # Beneath it stands the step's number.
    assert np.abs(between - (0.75 * start + 0.25 * end))[plot].max() <= 5


def test_kept_pseudocode_follows_its_lit_lines_and_their_numbers():
    def picture(pane):
        on = partial(PaneContext, shot=None, look=BARE, links=[])
        return painted(lambda painter: draw_pane(pane, QRectF(0, 0, 140, 140), on(painter)))

    first, later = (tuple(source_lines(["a = 1", "b = 2"], start)) for start in (1, 7))
    pictures = [picture(pane) for pane in (Code(first, [1]), Code(first, [2]), Code(later, [2]), Code(first, [1]))]
    assert [np.array_equal(*pair) for pair in pairwise(pictures)] == [False] * 3
    assert np.array_equal(pictures[0], pictures[-1])


def test_a_kept_legend_and_layout_follow_the_step_and_the_look():
    films = [example_film("tsvm", look=look) for look in (Look(), Look(inside="", truth=True))]
    moments = [(film, step, blend) for film in films for step in (1, 2, 3) for blend in (0.3, 0.6)]
    kept = [rgb_of(film.image(step, step - 1, blend)) for film, step, blend in moments]
    for picture, (film, step, blend) in zip(kept, moments, strict=True):
        stage._last_arranged.clear()
        assert np.array_equal(picture, rgb_of(film.image(step, step - 1, blend)))
