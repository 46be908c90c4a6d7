"""Stale questions in the window."""

from dataclasses import replace

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from sslviz.canvas.shots import heading_of
from sslviz.models.lessons import lesson_files

from ssl_core.lessons.files import load_lesson, save_lesson
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Question
from tests.app.window.user import LEFT

SCENE = replace(builtin("moons", points=30), title="Title", questions=(Question(1, "Where?", "There."),))


def change_the_run(user):
    user.open(SCENE)
    user.press("P")
    user.click((0, 0))
    user.wait_for_run()
    user.press("Home")


def headings(user):
    user.press("Home")
    found = []
    for _ in range(3):
        found.append(heading_of(user.session, presenting=True).words)
        user.press("Right")
    return found


def test_a_stale_question_is_marked_and_not_asked_until_undo_revives_it(user, tmp_path):
    change_the_run(user)
    user.panels.tabs.setCurrentWidget(user.panels.notes)
    assert headings(user) == ["Title"] * 3 and "Stale Where?" in user.panels.notes.toPlainText()
    assert "1 stale question" in heading_of(user.session).words
    save_lesson(user.document.lesson, tmp_path / "a.json")
    user.press("Ctrl+Z")
    assert user.player.question is None and user.session.shown is None, "It must not be asked of the other run."
    user.wait_for_run()
    assert headings(user) == ["Title", "Where?", "There."] and "Stale" not in user.panels.notes.toPlainText()
    user.open(load_lesson(tmp_path / "a.json"))
    assert headings(user) == ["Title"] * 3 and "Stale Where?" in user.panels.notes.toPlainText()


def test_a_link_in_the_notes_attaches_a_stale_question_to_the_present_step(user):
    change_the_run(user)
    notes = user.panels.notes
    user.panels.tabs.setCurrentWidget(notes)
    link = next(at for x in range(0, 300, 4) if notes.anchorAt(at := QPoint(x, 16)) == "attach:0")
    QTest.mouseClick(notes.viewport(), LEFT, pos=link)
    user.canvas.setFocus()
    assert headings(user) == ["Where?", "There.", "Title"]


def test_the_dialog_keeps_a_reworded_question_stale_until_it_is_attached(user):
    def reword(dialog):
        QTest.keyClicks(dialog.questions.cellWidget(0, 1), "So: ")
        dialog.accept()

    def attach(dialog):
        user.push(dialog.questions.cellWidget(0, 4))
        dialog.accept()

    change_the_run(user)
    with user.answering(reword):
        user.press("F2")
    assert [question.prompt for question in user.scene.stale_questions] == ["So: Where?"]
    with user.answering(attach):
        user.press("F2")
    assert headings(user) == ["So: Where?", "There.", "Title"]


def test_no_shipped_question_is_stale():
    scenes = [scene for path in lesson_files().values() for scene in load_lesson(path).scenes]
    assert any(scene.questions for scene in scenes) and not any(scene.stale_questions for scene in scenes)
