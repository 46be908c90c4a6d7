"""During a drag the canvas shows each true result at once, and the rest of the window waits."""

import math
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider
from sslviz.canvas.shots import shots_of
from sslviz.drawing import layers, stage
from sslviz.drawing.captions import progress
from sslviz.drawing.marks import field
from sslviz.export.film import rgb_of

from ssl_core.algorithms import catalog
from ssl_core.algorithms.graph import grid_neighbors
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import example
from tests.app.window.user import LEFT


@pytest.fixture(autouse=True)
def any_machine_is_quick_and_no_hand_rests(user, monkeypatch):
    for limit in ("_QUICK_SECONDS", "_MOST_SECONDS"):
        monkeypatch.setattr(f"sslviz.models.glimpses.{limit}", 1000)
    rest = user.session.glimpses._rest
    usual = rest.interval()
    rest.setInterval(10**6)
    yield
    rest.setInterval(usual)


def hold_a_point(user, algorithm, **changes):
    user.open(replace(example(catalog.algorithm(algorithm).guide), **changes))
    start = user.session.plane.positions[user.scene.is_labeled.argmax()]
    user.drag(start, start + 0.7 * (user.session.plane.positions.mean(axis=0) - start), release=False)
    user.wait(lambda: user.session.drawn.scene is user.scene and user.session.drawn.playable)


def release(user):
    QTest.mouseRelease(user.canvas, LEFT)
    user.wait_for_run()


def check_true_end(user):
    (shot,), end = shots_of(user.session), run_to_end(user.scene).log[-1]
    assert shot.frame.sentence == end.sentence
    assert progress(shot)[0] == ("" if shot.is_glimpse else f"step {end.index + 1} / {end.index + 1}")
    assert (shot.frame.labels == end.labels).all()
    assert shot.frame.field.scores(shot.run.log.X) == pytest.approx(end.field.scores(shot.run.log.X))


@pytest.mark.parametrize("algorithm", ["tsvm", "self-training", "label-propagation", "constrained-kmeans"])
def test_a_drag_shows_the_true_end_and_the_full_run_follows_on_release(user, algorithm):
    hold_a_point(user, algorithm)
    check_true_end(user)
    assert user.session.shown is user.session.ghost and user.player.index == 0, "the panels have not stirred"
    during, view = rgb_of(user.canvas.picture), user.canvas.views[0]
    release(user)
    assert user.session.is_complete and user.session.drawn is user.session.shown
    check_true_end(user)
    assert user.canvas.views[0] == view
    assert (np.abs(rgb_of(user.canvas.picture) - during.astype(int)).max(axis=-1) > 60).mean() < 0.01


def test_a_hand_that_rests_gets_the_full_run(user):
    hold_a_point(user, "tsvm")
    user.session.glimpses._rest.start(0)
    user.wait_for_run()
    assert user.document.in_gesture and user.session.shown.scene is user.scene
    release(user)


def test_an_inside_view_follows_the_drag_with_every_step(user):
    hold_a_point(user, "tsvm", panes=("inside", "charts"))
    assert shots_of(user.session)[0].run.log.series("objective") == run_to_end(user.scene).log.series("objective")
    assert user.session.glimpses.shown and not user.canvas.picture.isNull()
    release(user)


def test_a_run_that_takes_too_long_goes_to_the_worker(user, monkeypatch):
    monkeypatch.setattr("sslviz.models.glimpses._MOST_SECONDS", -math.inf)
    hold_a_point(user, "tsvm")
    assert user.session.is_complete
    check_true_end(user)
    release(user)


def test_undo_during_a_drag_brings_back_the_first_result(user):
    hold_a_point(user, "tsvm")
    user.press("Ctrl+Z")
    release(user)
    assert (user.scene.points == example(catalog.algorithm("tsvm").guide).points).all()
    assert user.session.drawn.scene is user.scene and user.session.is_complete
    assert user.sentence == run_to_end(user.scene).log[0].sentence


def test_a_held_slider_shows_each_true_result(user):
    user.open(example(catalog.algorithm("label-propagation").guide))
    slider = next(each for each in user.panels.setup.findChildren(QSlider) if each.isVisible())
    share = (slider.value() - slider.minimum()) / (slider.maximum() - slider.minimum())
    handle = QPoint(round(8 + share * (slider.width() - 16)), slider.height() // 2)
    QTest.mousePress(slider, LEFT, pos=handle)
    QTest.mouseMove(slider, handle + QPoint(25 if share < 0.5 else -25, 0))
    user.wait(lambda: user.session.glimpses.shown)
    assert user.scene.setups[0].params
    check_true_end(user)
    QTest.mouseRelease(slider, LEFT)
    user.wait_for_run()
    assert user.session.is_complete and user.session.shown.scene is user.scene


@pytest.mark.parametrize("algorithm", ["tsvm", "label-propagation", "constrained-kmeans"])
def test_what_is_kept_during_a_drag_gives_the_picture_that_is_drawn_afresh(user, algorithm):
    hold_a_point(user, algorithm)
    for across in (0.3, 0.7, 0.5):
        QTest.mouseMove(user.canvas, QPoint(round(across * user.canvas.width()), user.canvas.height() // 2))
        user.wait(lambda: user.session.drawn.scene is user.scene and user.session.drawn.playable)
        kept = user.canvas.picture
        for cache in (stage._last_arranged, layers._layers, grid_neighbors._latest):
            cache.clear()
        field._scores.cache_clear()
        user.canvas.redraw()
        assert user.canvas.picture == kept
    release(user)
