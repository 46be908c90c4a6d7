"""Files that take a while: the window goes on, Cancel changes nothing, and no late write does harm."""

import multiprocessing
import os
import time
from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog
from sslviz.dialogs import waiting
from sslviz.dialogs.import_dialog import ImportDialog
from sslviz.models.errand import Canceled, Errand

from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from ssl_core.tables.table import Role
from ssl_core.text import InputError
from tests.app.window.desk import Desk, marks_in, marks_of

PATIENCE_MS = 60_000


@pytest.fixture
def desk(qapp, tmp_path, monkeypatch):
    desk = Desk(tmp_path, monkeypatch)
    for name in ("a.json", "b.json"):
        save_lesson(Lesson((Scene(np.array(desk.new_mark())),)), tmp_path / name)
    yield desk
    for window in list(desk.windows):
        desk.end(window)


@pytest.fixture
def gate(monkeypatch):
    """Every file counts as large, and while the gate is clear, no errand gets its answer."""
    gate, compute = Event(), Errand.compute
    gate.set()

    def slowly(errand, *arguments):
        while not (gate.wait(0.002) or errand._is_canceled):
            pass
        return compute(errand, *arguments)

    monkeypatch.setattr(Errand, "compute", slowly)
    monkeypatch.setattr(waiting, "MOMENT_MS", 0)
    for module in ("recovery", "table_import"):
        monkeypatch.setattr(f"sslviz.models.{module}.LIGHT", 0)
    yield gate
    gate.set()


def meanwhile(gate, act):
    """Holds the next errand until its progress dialog shows, and calls `act` with that."""

    def look():
        if isinstance(dialog := QApplication.activeModalWidget(), waiting.WaitDialog):
            act(dialog)
            gate.set()
        else:
            QTimer.singleShot(2, look)

    gate.clear()
    QTimer.singleShot(0, look)


def cancel(dialog):
    QTest.mouseClick(dialog.cancel, Qt.MouseButton.LeftButton)


def shown(window):
    return marks_in(window.session.document.lesson)


def begin_copy(window):
    window.recovery.findChild(QTimer).timeout.emit()


def test_canceling_to_open_or_to_save_changes_nothing(desk, gate):
    window, path = desk.start("a.json"), desk.folder / "a.json"
    mark, saved = desk.edit(window), path.read_bytes()
    meanwhile(gate, cancel)
    window.files.open_file(desk.folder / "b.json")
    meanwhile(gate, cancel)
    with desk.expecting(("not saved", "Save")):
        assert not window.close()
    document = window.session.document
    assert mark in shown(window) and document.is_modified and document.path == path.resolve()
    assert path.read_bytes() == saved and not list(desk.folder.glob(".*"))
    assert window.files.save() and mark in marks_of(path)


def test_an_impatient_key_does_not_cancel_saving(desk, gate):
    def press(dialog):
        for key in (Qt.Key.Key_Return, Qt.Key.Key_Space):
            QTest.keyClick(dialog.focusWidget(), key)

    window = desk.start("a.json")
    mark = desk.edit(window)
    meanwhile(gate, press)
    assert window.files.save() and mark in marks_of(desk.folder / "a.json")


def test_the_plane_that_was_prepared_is_that_of_the_scene_on_screen(desk):
    session, points = desk.start().session, np.random.default_rng(0).normal(size=(9, 2))
    session.prepare(Scene(points + 1))
    session.document.edit(Scene(points), new_data=True)
    assert np.array_equal(session.plane.positions, points)


def test_a_change_during_saving_is_still_unsaved(desk, gate):
    window, late = desk.start("a.json"), []
    early = desk.edit(window)
    meanwhile(gate, lambda _: late.append(desk.edit(window)))
    with desk.expecting(("not saved", "Save"), ("not saved", "Cancel")):
        assert not window.close()
    assert shown(window) - marks_of(desk.folder / "a.json") == set(late) and early in shown(window)
    assert window.files.save() and marks_of(desk.folder / "a.json") == shown(window)


def test_what_another_program_saves_meanwhile_is_not_replaced(desk, gate):
    window, path, theirs = desk.start("a.json"), desk.folder / "a.json", (desk.folder / "b.json").read_bytes()
    desk.edit(window)
    meanwhile(gate, lambda _: path.write_bytes(theirs))
    with pytest.raises(InputError, match="has just changed it"):
        window.files.save()
    assert path.read_bytes() == theirs and window.session.document.is_modified


def test_a_crash_copy_under_way_does_not_outlive_the_window(desk, gate):
    window = desk.start()
    desk.edit(window)
    gate.clear()
    begin_copy(window)
    _, outcome = window.recovery._writing
    with desk.expecting(("not saved", "Discard")):
        assert window.close()
    gate.set()
    assert isinstance(outcome.exception(), Canceled) and list(desk.copies.iterdir()) == []


def test_a_change_during_a_crash_copy_reaches_the_next_copy(desk, gate):
    window = desk.start()
    first = desk.edit(window)
    gate.clear()
    begin_copy(window)
    second = desk.edit(window)
    begin_copy(window)
    gate.set()
    window.break_off()
    (copy,) = desk.copies.glob("*.json")
    assert {first, second} <= marks_of(copy)


def test_canceling_to_restore_keeps_the_crash_copy(desk, gate):
    window = desk.start()
    mark = desk.edit(window)
    window.recovery.flush()
    desk.crash(window)
    meanwhile(gate, cancel)
    assert mark not in shown(desk.start())
    assert mark in shown(desk.start())


def test_a_large_source_can_be_canceled_at_launch(desk, gate, monkeypatch):
    monkeypatch.setattr("sslviz.cli.window.HEAVY", 0)
    meanwhile(gate, cancel)
    with pytest.raises(KeyboardInterrupt):
        desk.start("a.json")
    assert shown(desk.start("a.json")) == marks_of(desk.folder / "a.json")


def test_a_small_file_shows_no_progress(desk, monkeypatch):
    monkeypatch.setattr(waiting, "MOMENT_MS", PATIENCE_MS)
    monkeypatch.setattr(waiting, "WaitDialog", None)
    window, children = desk.start(), set(multiprocessing.active_children())
    window.files.open_file(desk.folder / "a.json")
    assert shown(window) == {100} and set(multiprocessing.active_children()) <= children


def test_open_waits_for_the_latest_choices(qtbot, gate):
    gate.clear()
    dialog = ImportDialog(None, "a,b,class\n" + "".join(f"{i}.5,0.{i},{'xyz'[i % 3]}\n" for i in range(30)))
    qtbot.addWidget(dialog)
    dialog.show()
    assert not dialog.open_button.isEnabled() and not dialog.role_buttons[Role.CLASS].isEnabled()
    qtbot.waitUntil(dialog.progress.isVisible)
    gate.set()
    qtbot.waitUntil(dialog.open_button.isEnabled, timeout=PATIENCE_MS)
    gate.clear()
    qtbot.keyClicks(dialog.unlabeled, "y,z")
    qtbot.keyClick(dialog.unlabeled, Qt.Key.Key_Return)
    assert dialog.isVisible()
    gate.set()
    qtbot.waitUntil(dialog.isHidden, timeout=PATIENCE_MS)
    assert dialog.result() == QDialog.DialogCode.Accepted and dialog.scene.classes == ("x",)


def test_a_large_table_passes_through_the_processes_whole(desk, qtbot):
    points, table = np.random.default_rng(0).normal(size=(30_000, 2)), desk.folder / "large.csv"
    table.write_text("a,b\n" + "".join(f"{a},{b}\n" for a, b in points.tolist()))
    before, dialog = set(multiprocessing.active_children()), ImportDialog(None, table)
    qtbot.addWidget(dialog)
    qtbot.waitUntil(dialog.open_button.isEnabled, timeout=PATIENCE_MS)
    (child,) = set(multiprocessing.active_children()) - before
    table.unlink()  # A choice that leaves the layout alone does not read the file again.
    dialog.standardize.click()
    qtbot.waitUntil(lambda: dialog.scene.standardize, timeout=PATIENCE_MS)
    dialog.reject()
    qtbot.waitUntil(lambda: not child.is_alive(), timeout=PATIENCE_MS)
    window, path = desk.start(), desk.folder / "large.json"
    window.session.document.edit(dialog.scene, new_data=True)
    with desk.expecting(path):
        assert window.files.save()
    assert np.array_equal(load_lesson(path).scenes[0].points, points)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match=r"large\.json is not valid JSON"):
        window.files.open_file(path)
    assert np.array_equal(window.session.scene.points, points)


def test_a_process_that_dies_is_a_message_and_one_that_is_busy_can_be_canceled(qtbot):
    errand, heavy = Errand(), 10**9
    with pytest.raises(InputError, match="stopped early"):
        errand.compute(heavy, os._exit, 1)
    outcome = errand.start(lambda: errand.compute(heavy, time.sleep, 600))
    qtbot.waitUntil(lambda: errand._process is not None, timeout=PATIENCE_MS)
    errand.cancel()
    assert isinstance(outcome.exception(60), Canceled)
