"""Pies, weighted points and travelling picks are found in the picture, and every step of awkward scenes is drawn."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage, QPainter
from sslviz.drawing.shot import Shot
from sslviz.drawing.shot_panes import moment_of
from sslviz.drawing.stage import Stage, draw_stage
from sslviz.drawing.viewport import Bounds
from sslviz.export.film import rgb_of

from ssl_core.algorithms.generative.marks import Responsibilities
from ssl_core.runs.running import start_run
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Feature, Scene, Setup
from ssl_core.scenes.space import plane_of
from tests.app.drawing.picture import BARE, SIZE, THEME, rgb
from tests.app.drawing.test_marks import BLUE, ORANGE, POINTS, plot

ALGORITHMS = ("gaussian-mixture", "naive-bayes", "mixture-of-experts", "co-training", "tri-training")


def drawn(scene, run, index, before=None, **look):
    """The pixels, and the middle of every point in each small plot."""
    plane = plane_of(scene)
    shot = Shot(scene, plane, run, run.log[index], None if before is None else run.log[before], 0.5 if before else 1)
    stage = Stage([shot], Bounds.around(plane.positions), replace(BARE, **{"inside": ""} | look))
    image = QImage(*SIZE, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        draw_stage(painter, QSizeF(*SIZE), stage)
    places = [(boxes[:, :2] + boxes[:, 2:]) / 2 for points, boxes, _ in stage.links if len(points) == len(scene)]
    return rgb_of(image).astype(int), places


def finished(scene, setup):
    run, entries = start_run(scene, setup)
    for entry in entries:
        run.log.append(entry)
    return run


def around(pixels, place, reach):
    x, y = np.rint(place).astype(int)
    return pixels[y - reach : y + reach, x - reach : x + reach]


def count(pixels, color, tolerance=40):
    return (np.abs(pixels - rgb(color)).max(axis=-1) < tolerance).sum()


def test_a_pie_is_split_like_its_point():
    shares = np.array([(1, 0), (0, 1), (0.75, 0.25), (0.99, 0.01), (0.4, 0.6), (0, 1)])
    picture, bare = plot(responsibilities=Responsibilities(shares)), plot()
    for point in (2, 4):
        blue, orange = (count(around(picture.pixels, picture.pixel(POINTS[point]), 14), ink) for ink in (BLUE, ORANGE))
        assert blue / (blue + orange) == pytest.approx(shares[point, 0], abs=0.06)
    assert np.array_equal(*(around(each.pixels, each.pixel(POINTS[3]), 14) for each in (picture, bare)))


def test_a_point_is_large_in_the_plot_of_the_component_that_holds_it():
    points = np.array([(-3.0, 0), (3, 0), (-3, 1), (3, 1), (-5, 4), (5, 4), (0, -4)])
    scene = Scene(points, np.array([0, 1, 0, 1, -1, -1, -1]))
    pixels, places = drawn(scene, finished(scene, Setup("gaussian-mixture")), 1)
    inked = np.array([[(around(pixels, at[i], 10) < 230).any(axis=-1).sum() for i in (4, 5)] for at in places])
    assert inked.diagonal().min() > 5 * max(inked[0, 1], inked[1, 0])


def test_an_arrow_carries_a_pick_from_one_view_to_the_other():
    scene = builtin("moons-and-bands")
    run = finished(scene, Setup("co-training", {**scene.setups[0].params, "max_iter": 1, "n_positive": 3}))
    point = run.log.algorithm.inside[0].show(moment_of(scene, plane_of(scene), run, 5)).trips[0].point
    (pixels, (left, right)), (moving, _) = drawn(scene, run, 5), drawn(scene, run, 5, before=4)
    way = np.linspace(right[point], left[point], 9)
    assert point in run.log[5].focus.points and all(count(around(pixels, at, 3), THEME.focus) for at in way[3:6])
    color = THEME.classes[run.log[5].labels[point]]
    assert count(around(moving, way[4], 6), color) > 30 > count(around(pixels, way[4], 6), color)


def awkward():
    small, random = builtin("blobs", points=18), np.random.default_rng(0)

    def with_points(points):
        return replace(small, points=points, features=tuple(Feature(str(n)) for n in range(points.shape[1])))

    return {
        "three classes": small,
        "all labeled": replace(small, labels=small.truth),
        "no truth": replace(small, truth=np.full(18, -1)),
        "one feature": with_points(small.points[:, :1]),
        "a constant feature": with_points(small.points * (1, 0)),
        "one place": with_points(np.ones((18, 2))),
        "huge": with_points(small.points * 1e90),
        "wide": with_points(random.normal(size=(18, 70)) + small.truth[:, None]),
        "many classes": replace(small, labels=np.r_[:9, [-1] * 9], truth=np.r_[:9, :9], classes=tuple("ABCDEFGHI")),
    }


@pytest.mark.parametrize("name", awkward())
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_view_is_made_while_the_log_grows_and_is_drawn(algorithm, name):
    scene = awkward()[name]
    (run, entries), plane = start_run(scene, Setup(algorithm, {"max_iter": 2})), plane_of(scene)
    views, n_terms = run.log.algorithm.inside, set()
    for index, entry in enumerate(entries):
        run.log.append(entry)
        for point in (None, 0, 17):
            moment = moment_of(scene, plane, run, index, point)
            assert all(view.show(moment) for view in views)
        objective = run.log.algorithm.objective(moment)
        terms = objective.terms if objective else []
        assert all(term.value is None or np.isfinite(term.value) for term in terms)
        n_terms.add(len(terms))
    assert len(n_terms) == 1
    for view in views:
        pixels, _ = drawn(scene, run, -2, before=-3, inside=view.name)
        assert (pixels[:, 2 * SIZE[0] // 3 :] < 200).any()
