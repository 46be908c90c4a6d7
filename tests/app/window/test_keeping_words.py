"""What a lecturer types or chooses is not lost to a logout, to another language, or to other data."""

import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox, QMessageBox, QPushButton
from sslviz.models.lessons import lesson_files

from ssl_core.lessons.files import load_lesson, save_lesson
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.editing import Wordbooks
from ssl_core.scenes.scene import Lesson
from tests.phrases import ROOT

MOONS = builtin("moons", 20)
SWAPS = load_lesson(lesson_files()["tsvm-swaps"])

TYPE_A_SLIDE = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sslviz.cli.main import main
from sslviz.models.session import Session

def add_slide():
    (window,) = [widget for widget in QApplication.topLevelWidgets() if widget.inherits("QMainWindow")]
    QTimer.singleShot(0, write)
    window.commands["add_slide"].trigger()

def write():
    QTest.keyClicks(QApplication.activeModalWidget().slide.text, "An hour's work")
    print(flush=True)

def watched_run():
    QTimer.singleShot(0, add_slide)
    return run()

application, run = QApplication([]), QApplication.exec
QApplication.exec, Session.wake = watched_run, lambda session: None
sys.exit(main([]))
"""


def okay_button(dialog):
    return dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)


def erase(box):
    box.selectAll()
    QTest.keyClick(box, "\b")


def write_page(user, *answers):
    with user.answering(*answers):
        user.press("F2")


@pytest.mark.skipif(sys.platform != "linux", reason="it needs signals and XDG_CONFIG_HOME")
def test_a_logout_asks_nothing_and_keeps_the_slide_that_is_being_typed(tmp_path):
    words, environment = [sys.executable, "-c", TYPE_A_SLIDE], {**os.environ, "XDG_CONFIG_HOME": str(tmp_path)}
    with subprocess.Popen(words, cwd=ROOT, env=environment, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            process.terminate()
            assert process.wait(60) == -signal.SIGTERM
        finally:
            process.kill()
    (copy,) = (tmp_path / "sslviz" / "recovery").glob("*.json")
    assert [scene.slide for scene in load_lesson(copy).scenes] == ["", "An hour's work"]


def test_typed_words_are_in_the_crash_copy_until_they_are_discarded(user):
    folder = user.window.preferences.folder / "recovery"

    def write(dialog):
        QTest.keyClicks(dialog.notes, "Ask first.")
        user.wait(lambda: list(folder.glob("[!.]*.home")))
        assert [load_lesson(copy).scenes[0].notes for copy in folder.glob("*.json")] == ["Ask first."]
        dialog.reject()

    user.open(MOONS)
    write_page(user, write, user.pushing(QMessageBox.StandardButton.Discard))
    assert not list(folder.iterdir()) and not user.document.is_modified


def test_emptied_notes_stay_in_the_other_language(user, tmp_path):
    def empty(dialog):
        erase(dialog.notes)
        user.push(okay_button(dialog))

    def confirm(dialog):
        assert dialog.notes.toPlainText() == ""
        user.push(okay_button(dialog))

    user.open(SWAPS)
    write_page(user, empty)
    write_page(user, confirm)
    save_lesson(user.document.lesson, tmp_path / "swaps.json")
    saved = load_lesson(tmp_path / "swaps.json")
    assert saved.scenes[0].notes.strip() == ""
    assert saved.in_language(saved.scenes[0].notes, "zh") == SWAPS.translations["zh"][SWAPS.scenes[0].notes]


def test_an_answer_without_a_question_holds_back_ok(user):
    def write(dialog):
        user.push(dialog.add)
        assert okay_button(dialog).isEnabled()
        QTest.keyClicks(dialog.questions.cellWidget(0, 2), "Because.")
        assert "question at step 1 is empty" in dialog.problem.text() and not okay_button(dialog).isEnabled()
        QTest.keyClicks(dialog.questions.cellWidget(0, 1), "Why?")
        user.push(okay_button(dialog))

    user.open(MOONS)
    write_page(user, write)
    assert [(asked.prompt, asked.answer) for asked in user.scene.questions] == [("Why?", "Because.")]


def test_only_remove_takes_a_question_from_every_language(user):
    def write(dialog):
        dialog.tabs.setCurrentIndex(1)
        for column in (1, 2):
            erase(dialog.questions.cellWidget(0, column))
        assert not okay_button(dialog).isEnabled()
        user.push(next(button for button in dialog.questions.findChildren(QPushButton) if button.text() == "Remove"))
        user.push(okay_button(dialog))

    user.open(SWAPS)
    write_page(user, write)
    assert user.scene.questions == SWAPS.scenes[0].questions[1:]


def test_escape_asks_about_a_moved_question(user):
    def move(dialog):
        dialog.questions.cellWidget(0, 0).stepUp()
        dialog.reject()

    user.open(SWAPS)
    write_page(user, move, user.pushing(QMessageBox.StandardButton.Discard, "not saved"))
    assert not user.document.is_modified


@pytest.mark.parametrize("language", ["en", "zh"])
def test_other_data_takes_only_the_shipped_words_of_a_recovered_lesson(user, language):
    books, page = Wordbooks(SWAPS), SWAPS.scenes[0]
    notes, answer = (books.rewrite(words, "Mine", language) for words in (page.notes, page.questions[0].answer))
    page = replace(page, notes=notes, questions=(replace(page.questions[0], answer=answer), *page.questions[1:]))
    user.open(replace(SWAPS, scenes=(page,), translations=books.books))  # As recovery opens it: without a file.
    user.menu("Two moons")
    assert (user.scene.title, user.scene.notes, user.scene.questions) == ("", notes, page.questions[:1])


@pytest.mark.parametrize(
    "lesson", [Lesson((MOONS, MOONS)), Lesson((MOONS,), "Week nine"), Lesson((replace(MOONS, notes="Ask."),))]
)
def test_the_panes_of_a_lessons_page_are_unsaved_work(user, lesson):
    user.open(lesson)
    user.tool("show_inside")
    with user.answering(user.pushing(QMessageBox.StandardButton.Cancel, "not saved")):
        assert not user.window.close()
