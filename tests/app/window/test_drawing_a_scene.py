"""The tools, and the whole way from a blank canvas to a GIF."""

from dataclasses import replace

import imageio.v3 as iio
import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolBar

from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Scene, Setup

LEFT_BLOB = [(-3, 1), (-3.6, 0), (-2.4, 0.2), (-3, -1), (-2, -1), (-3.8, 1.6)]
RIGHT_BLOB = [(3, 1), (3.6, 0), (2.4, 0.2), (3, -1), (2, -1), (3.8, 1.6)]


def square(algorithm="tsvm"):
    return Scene(np.array([(-3.0, -3), (3, -3), (3, 3), (-3, 3)]), setups=(Setup(algorithm),))


def test_place_label_run_step_and_export(user, tmp_path):
    run_box = user.panels.setup.run_box
    user.menu("Live: run again after every edit")
    assert "add points" in user.sentence and not run_box.button.isEnabled()
    user.tool("place")
    user.click(*LEFT_BLOB, *RIGHT_BLOB)
    np.testing.assert_allclose(user.scene.points, LEFT_BLOB + RIGHT_BLOB, atol=0.03)
    assert "No point has a label" in run_box.note.text()
    user.tool("class_0")
    user.click(*LEFT_BLOB[:2])
    assert "second class" in run_box.note.text()
    user.tool("class_1")
    user.click(RIGHT_BLOB[0])
    assert user.session.shown is None

    user.push(run_box.button)
    user.wait_for_run()
    assert user.player.index == 0 and "3 points have a label" in user.sentence
    user.push(user.panels.transport.buttons["forward"])
    user.press("Right")
    assert user.player.index == 2 and user.panels.code.lit == (2,)
    user.press("End")
    assert user.session.run.final_labels() == ["A"] * 6 + ["B"] * 6

    path = tmp_path / "drawn.gif"
    with user.answering(lambda dialog: user.push(dialog.save_button), user.naming(path)):
        user.tool("export")
    frames = iio.imread(path, index=None)
    assert frames.shape[1:3] == (540, 960) and len(frames) >= len(user.player.timeline)
    orange = (np.abs(frames[[0, -1], ..., :3].astype(int) - (0xE6, 0x9F, 0x00)).sum(axis=-1) < 30).sum(axis=(1, 2))
    assert orange[1] > 1.3 * orange[0]


def test_a_spray_stroke_stays_under_the_brush_and_is_one_undo(user):
    user.tool("spray")
    user.drag((-3, 0), (3, 0))
    sprayed = user.scene.points
    assert len(sprayed) > 30 and np.abs(sprayed[:, 1]).max() <= 41 * user.canvas.views[0].unit_y
    user.press("Ctrl+Z")
    assert len(user.scene) == 0 and not user.document.is_modified
    user.press("Ctrl+Shift+Z")
    assert user.scene.points is sprayed


def test_erasing_a_point_takes_its_links_and_undo_brings_them_back(user):
    user.open(square("constrained-kmeans"))
    user.tool("must_link")
    user.click_point(0, 1)
    user.tool("cannot_link")
    user.drag((3, 3), (-3, 3))
    assert user.scene.must_link.tolist() == [[0, 1]] and user.scene.cannot_link.tolist() == [[2, 3]]
    user.tool("erase")
    user.click_point(0)
    assert len(user.scene.must_link) == 0
    np.testing.assert_array_equal(user.scene.points[user.scene.cannot_link[0]], [(3, 3), (-3, 3)])
    user.press("Ctrl+Z")
    assert user.scene.must_link.tolist() == [[0, 1]] and user.scene.cannot_link.tolist() == [[2, 3]]


def test_a_half_drawn_link_is_forgotten_when_its_point_goes(user):
    user.open(square("constrained-kmeans"))
    user.tool("place")
    user.click((0, 0))
    user.tool("must_link")
    user.click_point(4)
    user.press("Ctrl+Z")
    user.click_point(0)
    assert len(user.scene.must_link) == 0


def test_first_means_decide_the_clusters(user):
    user.open(square("constrained-kmeans"))
    user.tool("first_means")
    user.click_point(0, 1, 3, 1)
    user.wait_for_run()
    assert user.scene.first_means == (0, 3) and user.session.run.final_labels() == [0, 0, 1, 1]


def test_a_tool_says_so_when_the_algorithm_ignores_it(user):
    user.menu("Must-link")
    assert "Used only by: Constrained k-means" in user.window.hint.text()
    user.open(square("constrained-kmeans"))
    user.tool("class_0")
    assert "ignores labels" in user.window.hint.text()


def test_a_box_selects_points_to_move_label_and_erase(user):
    user.open(square())
    user.drag((-3.3, 2), (3.3, 3.3))
    assert user.session.selection.tolist() == [2, 3]
    user.drag((3, 3), (2, 2))
    np.testing.assert_allclose(user.scene.points, [(-3, -3), (3, -3), (2, 2), (-4, 2)], atol=0.03)
    user.press("2")
    assert user.scene.labels.tolist() == [-1, -1, 1, 1]
    user.tool("unlabel")
    user.click_point(2)
    assert user.scene.labels.tolist() == [-1, -1, -1, 1]
    user.press("V", "Ctrl+A", "Del")
    assert len(user.scene) == 0


@pytest.mark.parametrize("key", ["Esc", "Ctrl+Z"])
def test_a_drag_can_be_abandoned(user, key):
    scene = square()
    user.open(scene)
    user.drag((3, 3), (0, 0), release=False)
    assert user.scene is not scene
    user.press(key)
    QTest.mouseMove(user.canvas, user.pixel((1, 1)))
    QTest.mouseRelease(user.canvas, Qt.MouseButton.LeftButton, pos=user.pixel((1, 1)))
    assert user.scene is scene and not user.document.is_modified


def test_eight_classes_fit_the_toolbar(user):
    user.tool("class_0")
    for label in range(2, 8):
        user.tool("add_class")
        user.click((label - 5, 0))
    assert user.scene.classes == tuple("ABCDEFGH") and user.scene.labels.tolist() == [2, 3, 4, 5, 6, 7]
    assert not user.window.commands["add_class"].isVisible()
    user.open(replace(user.scene, classes=tuple(f"a rather long name {number}" for number in range(12))))
    user.qtbot.wait(50)
    user.tool("present")
    assert user.canvas.is_presenting


def test_the_wheel_zooms_about_the_pointer_and_the_right_button_pans(user):
    user.open(square())
    fitted, at = user.canvas.bounds, QPointF(user.pixel((3, 3)))
    no_keys, phase = Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(at, at, QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, no_keys, phase, False)
    QApplication.sendEvent(user.canvas, wheel)
    assert user.canvas.bounds.width < 0.7 * fitted.width
    assert (user.pixel((3, 3)) - at.toPoint()).manhattanLength() <= 2
    target = user.pixel((1, 1))
    user.drag((3, 3), (1, 1), Qt.MouseButton.RightButton)
    assert (user.pixel((3, 3)) - target).manhattanLength() <= 2 and not user.document.is_modified
    user.wait(lambda: user.window.commands["fit"] in user.window.findChild(QToolBar).actions())
    user.tool("fit")
    assert user.canvas.bounds == fitted


def test_points_are_placed_labeled_and_moved_by_keyboard_alone(user):
    QTest.mouseMove(user.canvas, user.pixel((0, 0)))
    user.press("P", "Shift+Left", "Return", *["Shift+Right"] * 6, "Return", "2", "Return")
    assert user.scene.labels.tolist() == [-1, 1]
    before = user.scene.points
    user.press("V", "Shift+Return", "Shift+Up", "Shift+Up", "Return")
    moved = (user.scene.points - before) / user.canvas.views[0].unit_y
    np.testing.assert_allclose(moved, [(0, 0), (0, 16)], atol=1)


def test_in_a_projection_points_can_be_labeled_but_not_placed_or_moved(user):
    user.press("P")
    user.open(builtin("iris"))
    points, lonely = user.scene.points, int(user.session.plane.positions[:, 0].argmax())
    assert not user.window.commands["place"].isEnabled()
    user.drag(user.session.plane.positions[lonely], (0, 0))
    user.press("1")
    user.click_point(lonely)
    user.click((-1, 2))
    assert user.scene.points is points and user.scene.labels[lonely] == 0


def test_a_dropped_point_is_voted_on(user):
    user.open(builtin("moons"))
    user.tool("new_point")
    user.click((-4.4, 0))
    user.wait_for_run()
    new = user.session.frame.new_points
    assert list(new.labels) == [0] and len(new.voters) > 1


@pytest.mark.parametrize(("tool", "pair", "together"), [("must_link", (1, 3), True), ("cannot_link", (0, 1), False)])
def test_drawing_a_link_reruns_and_the_clusters_obey_it(user, tool, pair, together):
    def are_together():
        user.wait_for_run()
        clusters = user.session.run.final_labels()
        return clusters[pair[0]] == clusters[pair[1]]

    user.open(replace(square("constrained-kmeans"), first_means=(0, 3)))
    assert are_together() != together
    user.tool(tool)
    user.click_point(*pair)
    assert are_together() == together
