"""A whole lesson and the students' copy, from the window."""

import multiprocessing
from dataclasses import replace

from pptx import Presentation
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog

from ssl_core import TSVM
from ssl_core.scenes.builtin import example
from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.scenes.scene_file import load_lesson
from tests.app.export.lessons import all_words, secrets_in, small_lesson


def test_the_dialog_saves_the_whole_lesson_and_can_be_canceled(user, tmp_path, monkeypatch):
    path = tmp_path / "a.pptx"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(path), ""))
    user.window.session.document.open(small_lesson(), "lesson")

    def export(dialog):
        assert "only one of the lesson's 2 pages" in dialog.message.text()
        processes = set(multiprocessing.active_children())
        user.choose(dialog.form.scenes, "The whole lesson")
        assert dialog.form.suffix == ".pptx" and not dialog.form.inside.isVisible()
        user.choose(dialog.form.format, "GIF animation")
        assert "holds only one scene" in dialog.message.text() and not dialog.save_button.isEnabled()
        user.choose(dialog.form.format, "PowerPoint slides")
        user.push(dialog.form.student, QPoint(8, 8))
        user.push(dialog.save_button)
        assert dialog.message.text() == "Running page 2 of 2…" and dialog.progress.isVisible()
        user.push(dialog.cancel_button)
        assert dialog.isVisible() and not path.exists()
        user.wait(lambda: "It makes 5 slides." in dialog.message.text())
        assert set(multiprocessing.active_children()) <= processes
        user.push(dialog.save_button)

    with user.answering(export):
        user.press("Ctrl+E")
    assert "Which next?" in all_words(path) and not secrets_in(path)


def test_the_dialog_names_a_scene_that_cannot_run(user, tmp_path):
    words, live = small_lesson().scenes
    user.window.session.document.open(replace(small_lesson(), scenes=(words, live.with_labels(slice(None), -1))), "a")

    def export(dialog):
        user.choose(dialog.form.scenes, "The whole lesson")
        dialog.save_to(tmp_path / "a.pdf")
        user.wait(dialog.save_button.isEnabled)
        assert "Not saved. Page 2: No point has a label" in dialog.message.text()
        user.push(dialog.cancel_button)

    with user.answering(export):
        user.press("Ctrl+E")
    assert not (tmp_path / "a.pdf").exists()


def test_the_file_menu_saves_a_copy_for_students(user, tmp_path):
    user.window.session.document.open(small_lesson(), "lesson")
    with user.answering(user.naming(tmp_path / "copy.json")):
        user.menu("Save a copy for students…")
    assert len(load_lesson(tmp_path / "copy.json").scenes) == 2 and not secrets_in(tmp_path / "copy.json")
    assert user.scene.notes.startswith("Whisper")


def test_slides_start_at_the_whole_lesson_are_counted_beforehand_and_are_few(user, tmp_path):
    user.open(Lesson((Scene(), Scene(slide="One"), replace(example(TSVM.guide), title="Swaps"))))

    def export(dialog):
        user.choose(dialog.form.format, "PowerPoint slides")
        assert dialog.form.is_whole_lesson and "Counting the slides" in dialog.message.text()
        user.wait(lambda: "It makes 4 slides." in dialog.message.text())
        dialog.save_to(tmp_path / "a.pptx")

    with user.answering(export):
        user.press("Ctrl+E")
    assert [slide.shapes.title.text for slide in Presentation(tmp_path / "a.pptx").slides][1:] == ["Swaps"] * 3


def test_the_first_slide_of_a_new_lesson_takes_the_blank_pages_place(user):
    def write(dialog):
        QTest.keyClicks(dialog.slide.text, "Welcome")
        user.push(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))

    with user.answering(write):
        user.press("Ctrl+N", "Ctrl+M")
    assert [page.slide for page in user.document.lesson.scenes] == ["Welcome"]
    assert user.window.commands["export"].isEnabled()
