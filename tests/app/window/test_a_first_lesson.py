"""What a lecturer meets while writing, giving and handing out a first lesson."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QLabel, QMenu, QMessageBox
from sslviz import keys
from sslviz.window.help import shortcut_groups

from ssl_core.algorithms import catalog
from ssl_core.scenes.builtin import example
from ssl_core.scenes.scene import Lesson, Question
from tests.app.export.lessons import secrets_in, small_lesson
from tests.app.window.user import LEFT

TSVM = example(catalog.algorithm("tsvm").guide)
NO_KEYS, NO_BUTTON = Qt.KeyboardModifier.NoModifier, Qt.MouseButton.NoButton


def ok_button(dialog):
    return dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)


@pytest.mark.parametrize("book", [{}, {"Elsewhere": "别处"}, {"Week 3": "第三周"}])
def test_f2_types_into_the_pages_title_and_speaks_of_languages_only_if_its_words_have_two(user, book):
    def write(dialog):
        QTest.keyClicks(dialog.focusWidget(), "Live")
        assert any("Other languages" in label.text() for label in dialog.findChildren(QLabel)) == ("Week 3" in book)
        user.push(ok_button(dialog))

    user.open(Lesson((TSVM,), "Week 3", translations={"zh": book}))
    with user.answering(write):
        user.press("F2")
    assert (user.document.lesson.title, user.scene.title) == ("Week 3", "Live")


def test_a_question_with_nothing_to_click_is_refused_and_moves_with_one_click(user):
    def write(dialog):
        QApplication.processEvents()
        table = dialog.questions.mapTo(dialog, QPoint()), dialog.questions.size()
        QTest.keyClick(dialog.questions.cellWidget(0, 3), Qt.Key.Key_Up)
        QTest.qWait(30)
        assert "nothing to click at step 4" in dialog.problem.text() and not ok_button(dialog).isEnabled()
        assert [button.text() for button in dialog.offers] == ["Ask at step 2", f"Ask at step {pair}"]
        assert (dialog.questions.mapTo(dialog, QPoint()), dialog.questions.size()) == table
        user.push(dialog.offers[1])
        assert not dialog.problem.isVisible() and not dialog.offers[0].isVisible()
        user.push(ok_button(dialog))

    user.open(replace(TSVM, questions=(Question(3, "Which?"),)))
    pair = [entry.key for entry in user.session.run.log.entries].index("pair")
    with user.answering(write):
        user.press("F2")
    assert [(asked.step, asked.points) for asked in user.scene.questions] == [(pair - 1, 1)]


def test_the_next_export_keeps_the_format_but_not_the_notes(user, tmp_path):
    def first(dialog):
        user.choose(dialog.form.scenes, "The whole lesson")
        user.choose(dialog.form.format, "PDF handout")
        assert not dialog.form.student.isVisible() and "without the notes" in dialog.message.text()
        user.push(dialog.form.notes, QPoint(8, 8))
        assert "with the notes" in dialog.message.text()
        dialog.save_to(tmp_path / "a.pdf")

    def one_step(dialog):
        assert dialog.form.suffix == ".png" and not dialog.form.is_whole_lesson
        dialog.save_to(tmp_path / "a.png")

    def second(dialog):
        assert dialog.form.suffix == ".pdf" and dialog.form.is_whole_lesson
        assert "2 pages, without the notes" in dialog.message.text() and "still shows" in dialog.message.text()
        dialog.save_to(tmp_path / "b.pdf")

    user.open(small_lesson())
    for answer, shortcut in ((first, "Ctrl+E"), (one_step, "Ctrl+Shift+E"), (second, "Ctrl+E")):
        with user.answering(answer):
            user.press(shortcut)
    assert len(secrets_in(tmp_path / "a.pdf")) == 3 and not secrets_in(tmp_path / "b.pdf")


def test_the_first_save_proposes_the_lessons_title(user):
    def look(dialog):
        assert dialog.selectedFiles()[0].endswith("/Week 3 TSVM.json")
        dialog.reject()

    user.open(Lesson((TSVM,), "Week 3: TSVM?"))
    with user.answering(look):
        user.press("Ctrl+S")


def test_presenting_numbers_the_pages(user):
    user.open(small_lesson())
    number = user.panels.pane_bar.presenter.page
    user.press("F5")
    assert number.isVisible() and number.text() == "Page 1 of 2"
    user.press("Ctrl+PgDown")
    assert number.text() == "Page 2 of 2"
    user.press("Esc")
    assert not number.isVisible()


def test_practice_is_in_the_lesson_menu(user):
    (lesson,) = (menu for menu in user.window.findChildren(QMenu) if menu.title() == "&Lesson")
    assert user.window.commands["practice"] in lesson.actions()


@pytest.mark.parametrize("agrees", [False, True])
def test_a_dropped_python_file_runs_only_if_the_user_agrees(user, tmp_path, agrees):
    (path := tmp_path / "mine.py").write_text("def mine(X, y):\n    return y\n")
    user.open(TSVM)
    (content := QMimeData()).setUrls([QUrl.fromLocalFile(str(path))])
    button = QMessageBox.StandardButton.Yes if agrees else QMessageBox.StandardButton.No
    with user.answering(user.pushing(button, "Use mine.py as the algorithm?")):
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(user.window, kind(QPoint(9, 9), Qt.DropAction.CopyAction, content, LEFT, NO_KEYS))
    user.wait_for_run()
    assert user.session.setup.algorithm == ("mine.py" if agrees else "tsvm")


def test_two_fingers_pan_and_a_pinch_zooms(user):
    user.open(TSVM)
    place = user.session.plane.positions[0]
    fitted, at = user.canvas.bounds, QPointF(user.pixel(place))
    for phase in (Qt.ScrollPhase.ScrollUpdate, Qt.ScrollPhase.ScrollMomentum):
        scroll = QWheelEvent(at, at, QPoint(10, 15), QPoint(20, 30), NO_BUTTON, NO_KEYS, phase, False)
        QApplication.sendEvent(user.canvas, scroll)
    at += QPointF(20, 30)
    assert user.canvas.bounds.width == fitted.width and (user.pixel(place) - at.toPoint()).manhattanLength() <= 2
    # Cmd may be pressed for the next command while the canvas still glides.
    glide = Qt.KeyboardModifier.ControlModifier, Qt.ScrollPhase.ScrollMomentum, False
    QApplication.sendEvent(user.canvas, QWheelEvent(at, at, QPoint(10, 15), QPoint(20, 30), NO_BUTTON, *glide))
    assert user.canvas.bounds.width == fitted.width
    zoom, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(user.canvas, QNativeGestureEvent(zoom, device, 2, at, at, at, 0.25, QPointF()))
    assert user.canvas.bounds.width == pytest.approx(fitted.width / 1.25)
    assert (user.pixel(place) - at.toPoint()).manhattanLength() <= 2


def test_hints_name_a_macs_keys(monkeypatch):
    monkeypatch.setattr(keys, "sys", SimpleNamespace(platform="darwin"))
    assert keys.with_native_keys("按住Ctrl，或 Ctrl+Shift+Z") == "按住⌘，或 ⌘⇧Z"
    assert ("⌘S", "Save") in shortcut_groups()["File"]
