from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from sslviz.canvas.shots import shots_of
from sslviz.models.comparing import without_setup

from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Question, Setup
from tests.core.algorithms.svm.test_stuck_tsvm import tall_bars

DIGITS = builtin("digits").without_points(np.arange(1797) >= 120).with_labels_kept(2)
HURRIED = Setup("seeded-kmeans", {"max_iter": 1})
T_SNE = "Show neighbors (t-SNE)"


def has_picture(widget, image):
    """Whether the widget shows that 8 by 8 picture, at any of the sizes that a card can give it."""
    shown = widget.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    gray = np.array(shown.constBits()).reshape(shown.height(), -1).astype(np.float32)
    wanted = (image - image.mean()).ravel() / image.std() / 8
    for side in range(32, 56, 2):
        steps = ((np.arange(8) + 0.5) * side / 8).astype(int)
        cells = np.stack([gray[y : y - side : 2, x : x - side : 2] for y in steps for x in steps], axis=-1)
        if (-(cells @ wanted) / (8 * cells.std(axis=-1) + 1)).max() > 0.96:
            return True
    return False


def test_a_digit_appears_under_the_pointer_and_in_why(user):
    user.open(DIGITS)
    image = DIGITS.points[30].reshape(8, 8)
    QTest.mouseMove(user.canvas, QPoint(2, 2))
    assert not has_picture(user.canvas, image)
    QTest.mouseMove(user.canvas, user.pixel(user.session.plane.positions[30]))
    assert has_picture(user.canvas, image)
    user.click_point(30)
    assert has_picture(user.panels.why, image)


def test_the_layout_leaves_the_run_and_its_questions_and_follows_erasing_and_undo(user):
    user.open(replace(DIGITS, setups=(Setup("seeded-kmeans"),), questions=(Question(1, "Why?"),)))
    data, run, pca = user.panels.setup.data, user.session.run, user.session.plane.positions
    user.choose(data.view, T_SNE)
    process = user.session.layout_maker._process.child
    user.push(data.progress.cancel)
    assert not process.is_alive() and data.view.currentIndex() == 0 and not user.document.is_modified

    user.choose(data.view, T_SNE)
    user.wait(lambda: user.scene.layout is not None)
    layout = user.session.plane.positions
    assert layout is user.scene.layout and user.session.run is run and len(user.scene.fitting_questions) == 1
    assert shots_of(user.session)[0].space.matrix is None and data.progress.isHidden()
    assert user.canvas.views[0].contains(user.canvas.views[0].to_pixels(layout)).all()

    user.choose(data.view, "Show the PCA")
    np.testing.assert_array_equal(user.session.plane.positions, pca)
    user.choose(data.view, T_SNE)
    assert user.scene.layout is layout

    user.tool("erase")
    user.click_point(5)
    assert len(user.scene) < 120 and set(map(tuple, user.session.plane.positions)) < set(map(tuple, layout))
    user.press("Ctrl+Z", "Ctrl+Z")
    np.testing.assert_array_equal(user.session.plane.positions, pca)
    assert data.view.currentIndex() == 0


def test_a_layout_that_cannot_be_made_says_why(user):
    user.open(replace(DIGITS, only_view=True))
    data = user.panels.setup.data
    with pytest.raises(AssertionError):  # The list goes back to the PCA.
        user.choose(data.view, T_SNE)
    assert data.progress.note.isVisible() and "all features" in data.progress.note.text()


@pytest.mark.parametrize("live", [True, False])
def test_one_click_shows_a_remedy_beside_the_run_and_undo_takes_it_back(user, live):
    user.open(replace(builtin("overlap"), setups=(HURRIED,)))
    user.session.set_live(live)
    button = user.panels.setup.run_box.remedy
    assert button.text() == "Try: Allow more passes"
    user.push(button)
    user.wait_for_run()
    before, after = user.session.shown.runs
    assert before.setup == HURRIED and not before.outcome.converged and after.outcome.converged
    assert user.session.run is after and user.player.index == len(after.log) - 1
    user.session.activate(0)
    assert button.isHidden()
    user.press("Ctrl+Z")
    assert user.scene.setups == (HURRIED,)


def test_one_click_mends_a_stuck_tsvm_with_another_algorithm(user):
    user.open(tall_bars(0))
    button = user.panels.setup.run_box.remedy
    assert button.text() == "Try: Low density separation"
    user.push(button)
    user.wait_for_run()
    before, after = user.session.shown.runs
    assert before.setup == Setup("tsvm") and np.array_equal(after.log[-1].labels, user.scene.truth)


def test_keeping_only_a_standardized_setup_standardizes_the_scene():
    scene = without_setup(replace(DIGITS, setups=(HURRIED, replace(HURRIED, standardize=True))), 0)
    assert scene.standardize and scene.setups == (HURRIED,)
