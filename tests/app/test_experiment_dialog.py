import json
import os
import sys
import threading

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit
from sslviz import i18n
from sslviz.dialogs.experiment_dialog import ExperimentDialog
from sslviz.drawing.theme import LIGHT
from sslviz.drawing.type import font

from ssl_core.experiments.evaluation import estimators_for, run_experiment
from ssl_core.experiments.plan import Plan
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Scene, Setup

Key = Qt.Key
PATIENCE_MS = 180_000
IRIS = builtin("iris").with_setup(Setup("harmonic", {"n_neighbors": 5}))
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")


@pytest.fixture
def opened(qtbot, qapp):
    usual = qapp.font()
    qapp.setFont(font(15))

    def show(scene):
        dialog = ExperimentDialog(None, scene, LIGHT)
        qtbot.addWidget(dialog)
        with qtbot.waitActive(dialog):
            dialog.show()
        return dialog

    yield show
    qapp.setFont(usual)
    i18n.set_language("en")


def click(qtbot, button):
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def type_in(qtbot, field, words):
    qtbot.keyClick(field, Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClicks(field, words)


def save(qtbot, dialog, button, path, answer=None):
    def choose():
        name = QApplication.activeModalWidget().findChild(QLineEdit)
        name.setText(str(path))
        if answer:
            QTimer.singleShot(50, reply)
        qtbot.keyClick(name, Key.Key_Return)

    def reply():
        box = QApplication.activeModalWidget()
        click(qtbot, next(each for each in box.buttons() if each.text() == answer))

    QTimer.singleShot(0, choose)
    click(qtbot, button)


def group_is_gone(pid):
    try:
        os.killpg(pid, 0)
    except ProcessLookupError:
        return True
    return False


def test_run_look_and_save(opened, qtbot, tmp_path):
    dialog = opened(IRIS)
    assert not dialog.save_csv.isEnabled()
    dialog.algorithms.setCurrentItem(
        *dialog.algorithms.findItems("Constrained Seed k-means", Qt.MatchFlag.MatchExactly)
    )
    qtbot.keyClick(dialog.algorithms, Key.Key_Space)
    for field, words in ((dialog.labeled, "20"), (dialog.repeats, "2"), (dialog.counts, "1, 3")):
        type_in(qtbot, field, words)
    assert dialog.status.text() == "Each split: 30 labeled, 75 unlabeled, 45 test points"
    qtbot.keyClick(dialog.counts, Key.Key_Return)
    qtbot.waitUntil(lambda: dialog.status.text() == "Finished.", timeout=PATIENCE_MS)

    estimators = estimators_for([IRIS.setups[0], Setup("seeded-kmeans")])
    expected = run_experiment({"": IRIS}, estimators, Plan((20, 50, 30), 2, curve=(1, 3)), 1)
    assert dialog.report == expected and dialog.table.rowCount() == 4
    assert dialog.table.item(3, 3).text() == f"{expected.results[1].test.accuracy:.4f}"

    tabs = dialog.tabs.tabBar()
    qtbot.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(1).center())
    on_unlabeled = dialog.curve.grab().toImage()
    qtbot.keyClick(dialog.scored_on, Key.Key_Down)
    assert dialog.curve.grab().toImage() != on_unlabeled

    for button in (dialog.save_csv, dialog.save_json, dialog.save_picture):
        save(qtbot, dialog, button, tmp_path / "out")
    assert json.loads((tmp_path / "out.json").read_text()) == json.loads(json.dumps(expected.as_dict()))
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 13
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")

    (tmp_path / "old.csv").write_text("mine")
    for answer, is_kept in (("Cancel", True), ("Replace", False)):
        save(qtbot, dialog, dialog.save_csv, tmp_path / "old", answer)
        assert ((tmp_path / "old.csv").read_text() == "mine") == is_kept


@posix_only
def test_cancel_and_close_leave_no_process_or_thread(opened, qtbot):
    threads, dialog = threading.active_count(), opened(IRIS)
    type_in(qtbot, dialog.repeats, "1000")
    click(qtbot, dialog.run_button)
    qtbot.waitUntil(lambda: dialog.progress.value() > 0, timeout=PATIENCE_MS)
    first = dialog.process.child.pid
    assert dialog.progress.maximum() == 5000 and not dialog.algorithms.isEnabled()
    click(qtbot, dialog.run_button)
    assert dialog.status.text() == "Canceled." and dialog.algorithms.isEnabled() and dialog.report is None
    click(qtbot, dialog.run_button)
    second = dialog.process.child.pid
    qtbot.keyClick(dialog, Key.Key_Escape)
    qtbot.waitUntil(lambda: group_is_gone(first) and group_is_gone(second), timeout=PATIENCE_MS)
    assert first != second and threading.active_count() <= threads


@posix_only
def test_a_process_that_dies_is_reported(opened, qtbot):
    dialog = opened(IRIS)
    click(qtbot, dialog.run_button)
    dialog.process.child.kill()
    qtbot.waitUntil(dialog.algorithms.isEnabled, timeout=PATIENCE_MS)
    assert "stopped early" in dialog.notes.toPlainText() and dialog.run_button.text() == "Run"


def test_a_disabled_run_says_why(opened, qtbot):
    empty = opened(Scene())
    assert not empty.run_button.isEnabled() and "needs the true classes" in empty.status.text()
    dialog = opened(IRIS)
    for field, wrong, right, cause in ((dialog.test, "95", "30", "no unlabeled"), (dialog.counts, "x", "1", "whole")):
        type_in(qtbot, field, wrong)
        assert not dialog.run_button.isEnabled() and cause in dialog.status.text()
        type_in(qtbot, field, right)
        assert dialog.run_button.isEnabled()
    for key in (Key.Key_Home, Key.Key_Space):
        qtbot.keyClick(dialog.algorithms, key)
    assert not dialog.run_button.isEnabled() and "at least one algorithm" in dialog.status.text()


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_it_fits_a_projector_and_tab_reaches_everything(opened, qtbot, language):
    i18n.set_language(language)
    dialog = opened(IRIS)
    assert dialog.width() <= 1280 and dialog.height() <= 680
    reached = set()
    for _ in range(20):
        qtbot.keyClick(QApplication.focusWidget(), Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    names = "algorithms labeled test repeats seed counts standardize table run_button close_button"
    assert {getattr(dialog, name) for name in names.split()} | {dialog.tabs.tabBar()} <= reached
