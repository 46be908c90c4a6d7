"""Saving, opening, lessons, presenter mode, language, and what is remembered."""

import csv
import json
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QLabel, QMessageBox
from sslviz.canvas.shots import heading_of
from sslviz.models.lessons import lesson_files
from sslviz.models.origin import Origin
from sslviz.window.commands import COMMANDS, MENUS, commands_in
from sslviz.window.main_window import MainWindow
from sslviz.window.preferences import Preferences

from ssl_core import TSVM
from ssl_core.lessons.files import load_lesson, save_lesson
from ssl_core.scenes.builtin import builtin, example
from ssl_core.scenes.scene import Lesson, Question, Scene, Setup

Button = QMessageBox.StandardButton
EXAMPLE = example(TSVM.guide)
SHORT = replace(builtin("blobs", points=12), setups=(Setup("seeded-kmeans", supervised=True),))


def okay(user, dialog):
    user.push(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))


def test_unsaved_work_is_asked_about_saved_and_found_among_the_recent_files(user, tmp_path):
    path = tmp_path / "mine.json"
    user.press("1")
    user.click((1, 2))
    with user.answering(user.pushing(Button.Cancel)):
        user.press("Ctrl+Q")
    assert user.window.isVisible() and "*" in user.window.windowTitle()
    with user.answering(user.pushing(Button.Save), user.naming(tmp_path / "mine")):
        user.press("Ctrl+N")
    assert len(user.scene) == 0
    recent = user.window.menuBar().recent
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    assert user.scene.labels.tolist() == [0] and user.document.path == path and "*" not in user.window.windowTitle()


def test_other_data_is_never_saved_over_the_scene_that_it_replaced(user, tmp_path):
    user.open(EXAMPLE)
    user.document.save(tmp_path / "mine.json")
    user.menu("Two moons")
    with user.answering(user.naming(tmp_path / "moons.json")):
        user.press("Ctrl+S")
    assert len(load_lesson(tmp_path / "mine.json").scenes[0]) == len(EXAMPLE)
    user.press("Ctrl+Z")
    assert user.document.path == tmp_path / "mine.json"


def test_a_failed_save_or_open_keeps_the_work(user, tmp_path):
    broken = tmp_path / "broken.json"
    broken.write_text('{"format": "sslviz-scene", "version": 1, "points": [[1]]}')
    user.document.open(user.document.lesson, "scene", Origin(tmp_path / "gone" / "scene.json", None))
    user.press("P")
    user.click((1, 2))
    with user.answering(user.naming(broken), user.pushing(Button.Ok, "'points'")):
        user.press("Ctrl+O")
    with user.answering(user.pushing(Button.Save), user.pushing(Button.Ok, "scene.json")):
        user.press("Ctrl+Q")
    assert user.window.isVisible() and len(user.scene) == 1 and user.document.is_modified


def test_a_dropped_table_in_uneven_units_is_standardized_and_generated_points_after_it_are_not(user, tmp_path):
    source = tmp_path / "people.csv"
    source.write_text("age,income,label\n23,41000,a\n25,78000,\n61,39000,b\n58,80000,\n")
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(source))])
    details = (QPoint(600, 300), Qt.DropAction.CopyAction, content, Qt.MouseButton.NoButton, Qt.KeyboardModifier(0))
    with user.answering(lambda dialog: user.push(dialog.open_button)):
        for event in (QDragEnterEvent(*details), QDropEvent(*details)):
            QApplication.sendEvent(user.window, event)
    user.wait(lambda: len(user.scene) == 4)
    assert user.scene.standardize and user.panels.setup.data.standardize.isChecked()
    with user.answering(lambda dialog: okay(user, dialog)):
        user.press("Ctrl+D")
    assert len(user.scene) > 4 and not user.scene.standardize


def test_a_dropped_csv_opens_and_its_points_and_results_save(user, tmp_path):
    source = tmp_path / "points.csv"
    source.write_text("x,y,label\n-3,0,=1+1\n-2.5,1,\n3,0,<b>x</b>\n2.5,1,\n")
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(source))])
    details = (QPoint(600, 300), Qt.DropAction.CopyAction, content, Qt.MouseButton.NoButton, Qt.KeyboardModifier(0))
    with user.answering(lambda dialog: user.push(dialog.open_button)):
        for event in (QDragEnterEvent(*details), QDropEvent(*details)):
            QApplication.sendEvent(user.window, event)
    user.wait(lambda: len(user.scene) == 4)
    assert user.document.path is None
    user.choose(user.panels.setup.algorithm, "Constrained Seed k-means")
    with user.answering(user.naming(tmp_path / "results.csv")):
        user.menu("Export the results as CSV…")
    with user.answering(user.naming(tmp_path / "again.csv")):
        user.menu("Save the points as CSV…")
    results, again = (
        list(csv.DictReader((tmp_path / name).read_text().splitlines())) for name in ("results.csv", "again.csv")
    )
    assert [row["predicted label"] for row in results] == ["'=1+1", "'=1+1", "<b>x</b>", "<b>x</b>"]
    assert [row["label"] for row in again] == ["'=1+1", "", "<b>x</b>", ""]
    user.press("End")
    user.click_point(3)
    assert "<b>x</b>" in user.panels.why.toPlainText()


def test_cells_pasted_from_a_spreadsheet_become_the_scene(user):
    QApplication.clipboard().setText("a\tb\tclass\n1.5\t2\tcat\n3\t4.5\t\n5\t1.5\tdog\n")
    with user.answering(lambda dialog: user.push(dialog.open_button)):
        user.press("Ctrl+V")
    assert user.scene.classes == ("cat", "dog") and user.scene.labels.tolist() == [0, -1, 1]
    assert user.document.is_modified


def test_data_sets_keep_the_algorithm_and_can_be_undone(user):
    user.open(EXAMPLE)
    user.menu("Two moons")
    assert len(user.scene) == 200 and user.scene.setups == EXAMPLE.setups

    def generate(dialog):
        dialog.points.setValue(50)
        dialog.seed.setValue(3)
        assert len(user.scene) == 50
        okay(user, dialog)

    with user.answering(generate):
        user.press("Ctrl+D")
    np.testing.assert_array_equal(user.scene.points, builtin("moons", points=50, seed=3).points)
    with user.answering(lambda dialog: QTest.keyClick(dialog, Qt.Key.Key_Escape)):
        user.press("Ctrl+D")
    assert len(user.scene) == 50
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.scene is EXAMPLE


def test_a_lesson_is_written_in_the_app_and_its_question_pauses_playback(user, tmp_path):
    user.open(EXAMPLE)
    user.press("Right", "Right")

    def write(dialog):
        QTest.keyClicks(dialog.lesson_title, "Swaps")
        QTest.keyClicks(dialog.notes, "Watch <i>this</i>.")
        user.push(dialog.add)
        QTest.keyClicks(dialog.questions.cellWidget(0, 1), "Which pair?")
        QTest.keyClicks(dialog.questions.cellWidget(0, 2), "That one.")
        okay(user, dialog)

    with user.answering(write):
        user.press("F2")
    user.pick(user.panels.transport.pace, "16×")
    user.press("Home", "Space")
    user.wait(lambda: not user.player.is_playing)
    assert user.player.index == 2 and heading_of(user.session).words == "Which pair?"
    user.press("Right")
    assert user.player.index == 3 and heading_of(user.session).words == "That one."
    user.panels.tabs.setCurrentWidget(user.panels.notes)
    assert "Watch <i>this</i>." in user.panels.notes.toPlainText()
    user.menu("Add a scene")
    with user.answering(user.naming(tmp_path / "lesson.json")):
        user.press("Ctrl+S")
    lesson = load_lesson(tmp_path / "lesson.json")
    assert lesson.title == "Swaps" and len(lesson.scenes) == 2
    assert [(q.step, q.prompt, q.answer) for q in lesson.scenes[0].questions] == [(2, "Which pair?", "That one.")]


def test_a_question_on_the_last_step_gets_a_click_for_its_answer(user):
    user.open(replace(SHORT, questions=(Question(1, "Did it help?", "No."),)))
    user.press("Right")
    assert heading_of(user.session).words == "Did it help?"
    user.press("Right")
    assert heading_of(user.session).words == "No."


def test_other_data_keeps_the_lecturers_words(user):
    user.open(replace(EXAMPLE, title="Mine", notes="Notes", questions=(Question(0, "Where?"),)))
    user.menu("Two moons")
    user.wait_for_run()
    assert (user.scene.title, user.scene.notes, len(user.scene)) == ("Mine", "Notes", 200)
    assert [question.prompt for question in user.scene.questions] == ["Where?"]


def test_a_scene_can_open_with_its_truth_shown(user):
    user.open(Lesson((SHORT, replace(SHORT, shows_truth=True))))
    user.press("Ctrl+PgDown")
    assert user.canvas.look.truth
    user.press("Ctrl+PgUp")
    assert not user.canvas.look.truth


def test_the_viewers_switch_does_not_give_the_next_scene_away(user):
    user.open(SHORT)
    user.press("T", "P")
    user.click((1, 2))
    assert user.canvas.look.truth
    user.open(Lesson((SHORT, SHORT)))
    assert not user.canvas.look.truth and not user.window.commands["truth"].isChecked()
    user.press("T", "Ctrl+PgDown")
    assert not user.canvas.look.truth


def test_opening_a_file_names_its_unknown_keys(user, tmp_path):
    path = tmp_path / "misspelt.json"
    path.write_text('{"format": "sslviz-scene", "version": 1, "points": [[1, 2]], "lables": [0]}')
    with user.answering(user.naming(path)):
        user.press("Ctrl+O")
    assert "lables" in user.window.statusBar().currentMessage()


def test_a_clicker_steps_through_the_scenes_in_presenter_mode(user):
    user.open(Lesson((SHORT, replace(SHORT, title="second"))))
    user.press("F5")
    assert user.window.isFullScreen() and user.canvas.look.pseudocode
    user.wait(lambda: user.canvas.width() == user.window.width())
    places = []
    for key in ["PgDown"] * 4 + ["B", "B"] + ["PgUp"] * 4:
        user.press(key)
        user.wait_for_run()
        places.append((user.document.index, user.player.index))
    assert places == [(0, 1), (1, 0), (1, 1), (1, 1), (1, 1), (1, 1), (1, 0), (0, 1), (0, 0), (0, 0)]
    assert user.window.commands["select"].isChecked()
    user.press("Esc")
    assert not user.window.isFullScreen() and user.panels.setup.isVisible()


def test_the_gallery_opens_a_lesson(user):
    def pick_the_second(dialog):
        assert dialog.list.count() == len(lesson_files())
        QTest.keyClick(dialog.list, Qt.Key.Key_Right)
        QTest.keyClick(dialog.list, Qt.Key.Key_Return)

    with user.answering(pick_the_second):
        user.tool("gallery")
    assert user.document.name == list(lesson_files())[1] and user.document.path is None
    assert user.panels.lesson_bar.isVisible() and user.panels.notes.isVisible()


def test_language_and_theme_switch_without_a_rerun(user):
    user.open(EXAMPLE)
    user.press("Right", "Right")
    run = user.session.run
    user.menu("Dark theme")
    user.qtbot.wait(20)
    user.menu("简体中文")
    user.qtbot.wait(20)
    assert user.session.run is run and user.player.index == 2 and "伪标记" in user.sentence
    assert user.panels.setup.run_box.button.text() == "运行"
    assert user.canvas.grab().toImage().pixelColor(1, 1).lightness() < 40
    user.press("Right")
    assert user.player.index == 3


def test_nothing_is_clipped_on_a_projector(user):
    for language in ("English", "简体中文"):
        user.menu(language)
        for name in lesson_files().values():
            user.document.open(load_lesson(name), "")
            user.qtbot.wait(1)
            hint = user.window.minimumSizeHint()
            assert hint.width() <= 1280 and hint.height() <= 690
            panel = user.panels.setup
            for label in filter(QLabel.isVisible, panel.findChildren(QLabel)):
                assert label.mapTo(panel, label.rect().topRight()).x() < panel.width(), label.text()


def test_every_command_is_in_a_menu_and_help_lists_its_shortcut(user):
    assert set(COMMANDS) <= {entry for entries in MENUS.values() for entry in commands_in(entries)}
    keys = [key for command in COMMANDS.values() for key in command.keys.split()]
    assert len(keys) == len(set(keys))

    def read(dialog):
        page = dialog.page.toPlainText()
        assert all(words in page for words in ("Space", "Play or pause", "PgDown", "Shift+Enter"))
        dialog.reject()

    with user.answering(read):
        user.press("F1")


def test_tab_reaches_the_panels_and_their_controls_get_their_keys(user):
    user.open(EXAMPLE)
    setup, reached = user.panels.setup, set()
    for _ in range(60):
        user.press("Tab")
        reached.add(user.window.focusWidget())
    slider = setup.form.rows["c_labeled"].slider
    assert {setup.algorithm, setup.compare, slider, user.canvas} <= reached
    slider.setFocus()
    user.press("Right")
    assert user.session.setup.params["c_labeled"] > 1
    setup.form.more.setFocus()
    user.press("Space")
    assert setup.form.more.isChecked() and not user.player.is_playing


def test_layout_theme_and_language_are_remembered(user, tmp_path):
    first = MainWindow(Lesson((Scene(),)), Preferences(tmp_path))
    first.setWindowState(Qt.WindowState.WindowNoState)
    first.commands["dark"].trigger()
    first.commands["zh"].trigger()
    first.resize(790, 600)
    first.workspace.setup.parent().setSizes([0, 500, 300])
    first.close()
    second = MainWindow(Lesson((Scene(),)), Preferences(tmp_path))
    assert second.commands["dark"].isChecked() and second.commands["zh"].isChecked()
    assert second.height() == 600 and second.workspace.setup.parent().sizes()[0] == 0
    second.close()
    user.window.commands["en"].trigger()


def test_a_comparison_is_saved_in_the_scene(user, tmp_path):
    save_lesson(Lesson((replace(EXAMPLE, setups=(Setup(), Setup("harmonic"))),)), tmp_path / "two.json")
    with user.answering(user.naming(tmp_path / "two.json")):
        user.press("Ctrl+O")
    user.pick(user.panels.setup.compare, "With labels only")
    user.press("Ctrl+S")
    setups = json.loads((tmp_path / "two.json").read_text())["setups"]
    assert [(s["algorithm"], s["supervised"]) for s in setups] == [("tsvm", False), ("harmonic", False), ("tsvm", True)]
