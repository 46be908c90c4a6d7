"""No saved content disappears unasked, and unsaved work outlives a crash."""

import json
import random
import subprocess
import sys

import numpy as np
import pytest
from sslviz.dialogs.import_dialog import ImportDialog

from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from tests.app.window.desk import Desk, marks_in, marks_of
from tests.phrases import ROOT


@pytest.fixture
def desk(qapp, tmp_path, monkeypatch):
    desk = Desk(tmp_path, monkeypatch)
    for week in ("week1", "week2"):
        (tmp_path / week).mkdir()
        for name, scenes in (("a.json", 1), ("lesson.json", 2)):
            write(desk, tmp_path / week / name, scenes)
    yield desk
    for window in list(desk.windows):
        desk.end(window)


def write(desk, path, scenes=1):
    save_lesson(Lesson(tuple(Scene(np.array(desk.new_mark())) for _ in range(scenes))), path)


def shown(window):
    return marks_in(window.session.document.lesson)


def do(window, command):
    """As its menu entry does, but an error of the test's own is not swallowed by Qt."""
    window.attempt(window._handlers()[command])


def load_example(window):
    window.session.is_ready = True
    window.workspace.setup.load_example()


@pytest.mark.parametrize("seed", range(6))
def test_no_saved_content_disappears_unasked(desk, seed):
    """Edits only add marks, so a file may lose one only to a question that named the file and was answered Replace."""
    chance, files, story = random.Random(seed), sorted(desk.folder.glob("week?/*.json")), []
    files.append(desk.folder / "week1" / "new.json")
    desk.name = lambda: chance.choice([file for file in files if file.exists() or action != "open"])
    desk.reply = lambda words, buttons: chance.choice(buttons)
    weights = {"edit": 8, "save": 7, "save_as": 1, "open": 3, "reopen": 2, "example": 1, "new": 0.5}
    weights |= {"crash": 1.5, "quit": 0.5, "start": 1, "outside": 1}
    for _ in range(70):
        (action,) = chance.choices(list(weights), list(weights.values())) if desk.windows else ["start"]
        window = chance.choice(desk.windows or [None])
        before, desk.asked = {file: marks_of(file) for file in files}, []
        story.append(action)
        if action == "outside":
            write(desk, chance.choice(files))
            continue
        if action == "start":
            source = chance.choice([[], ["a.json"], ["lesson.json"]])
            desk.start(*source, folder=chance.choice(["week1", "week2"]))
        elif action == "edit":
            desk.edit(window)
        elif action == "example":
            load_example(window)
        elif action == "reopen" and window.session.document.path:
            window.files.open_file(window.session.document.path)
        elif action == "crash":
            desk.crash(window)
        elif action == "quit" and window.files.may_drop_work():
            desk.end(window)
        elif action in ("save", "save_as", "open", "new"):
            do(window, action)
        story += desk.asked
        for file in files:
            is_allowed = any(file.name in words and choice == "Replace" for words, choice in desk.asked)
            assert is_allowed or before[file] <= marks_of(file), (file, story)
        if action in ("save", "save_as", "open", "reopen") and before != {file: marks_of(file) for file in files}:
            document = window.session.document
            assert document.is_modified or shown(window) == marks_of(document.path), story


def test_a_crash_copy_is_saved_to_its_own_file_from_any_folder(desk):
    first, second = (desk.folder / week / "lesson.json" for week in ("week1", "week2"))
    window, untouched = desk.start("lesson.json", folder="week1"), second.read_bytes()
    mark = desk.edit(window)
    desk.crash(window)
    do(desk.start(folder="week2"), "save")
    assert mark in marks_of(first) and second.read_bytes() == untouched
    assert list(desk.copies.iterdir()) == []


@pytest.mark.parametrize("choice", ["Bring them back", "Discard them", "Not now"])
@pytest.mark.parametrize("at_launch", [True, False])
def test_opening_a_file_offers_its_crash_copy(desk, choice, at_launch):
    window = desk.start("week1/a.json")
    mark = desk.edit(window)
    desk.crash(window)
    window = desk.start("week2/a.json")
    with desk.expecting(("unsaved changes to a.json", choice)):
        if at_launch:
            window = desk.start("week1/a.json")
        else:
            window.files.open_file(desk.folder / "week1" / "a.json")
    assert (mark in shown(window)) == window.session.document.is_modified == (choice == "Bring them back")
    assert (mark in shown(desk.start())) == (choice == "Not now")


def test_a_crash_copy_older_than_its_file_asks_before_it_is_saved(desk):
    path, window = desk.folder / "week1" / "a.json", desk.start("week1/a.json")
    old = desk.edit(window)
    desk.crash(window)
    with desk.expecting(("unsaved changes", "Not now")):
        window = desk.start("week1/a.json")
    new = desk.edit(window)
    do(window, "save")
    with desk.expecting(("has been changed since", "Not now")):
        desk.start("week1/a.json")
    with desk.expecting(("has been changed", "Another name…"), desk.folder / "old.json"):
        do(desk.start(), "save")
    assert new in marks_of(path) and old in marks_of(desk.folder / "old.json")


@pytest.mark.parametrize("note", ["absolute", "relative", "missing", "of an earlier copy"])
def test_a_copy_with_a_doubtful_note_comes_back_and_replaces_nothing_unasked(desk, note):
    """The first two are notes as the first release wrote them."""
    path, window = desk.folder / "week1" / "a.json", desk.start("week1/a.json")
    desk.edit(window)
    desk.crash(window)
    (copy,), saved = desk.copies.glob("*.json"), path.read_bytes()
    copy.write_text('{"format": "sslviz-scene", "version": 1, "points": [[500, 0]]}')
    if note == "missing":
        copy.with_suffix(".home").unlink()
    elif note != "of an earlier copy":
        copy.with_suffix(".home").write_text(json.dumps(["a", str(path) if note == "absolute" else "a.json", 0]))
    window = desk.start(folder="week1")
    assert shown(window) == {500}
    script = [path, ("exists already", "Cancel")] if note in ("relative", "missing") else [("may be newer", "Cancel")]
    with desk.expecting(*script):
        do(window, "save")
    assert path.read_bytes() == saved and window.session.document.is_modified


def test_opening_the_open_file_shows_what_was_just_saved(desk):
    window = desk.start("week1/a.json")
    mark = desk.edit(window)
    with desk.expecting(desk.folder / "week1" / "a.json", ("not saved", "Save")):
        do(window, "open")
    assert mark in shown(window) and not window.session.document.is_modified


def test_the_second_window_to_save_a_file_asks(desk):
    path, first, second = desk.folder / "week1" / "a.json", desk.start("week1/a.json"), desk.start("week1/a.json")
    theirs, mine = desk.edit(first), desk.edit(second)
    do(first, "save")
    with desk.expecting(("not saved", "Save"), ("another window", "Cancel")):
        assert not second.close()
    assert theirs in marks_of(path)
    with desk.expecting(("another window", "Replace")):
        do(second, "save")
    later = desk.edit(second)
    do(second, "save")
    assert {mine, later} <= marks_of(path)


def test_a_read_only_file_is_refused(desk):
    path, window = desk.folder / "week1" / "a.json", desk.start("week1/a.json")
    saved, mark = path.read_bytes(), desk.edit(window)
    path.chmod(0o444)
    with desk.expecting(("a.json is read-only", "OK"), desk.folder / "mine.json"):
        do(window, "save")
    with pytest.raises(ValueError, match="read-only"):
        save_lesson(window.session.document.lesson, path)
    assert path.read_bytes() == saved and mark in marks_of(desk.folder / "mine.json")


def test_an_example_in_a_saved_lesson_asks_also_after_a_crash(desk):
    path, window = desk.folder / "week1" / "lesson.json", desk.start("week1/lesson.json")
    drawn = marks_of(path)
    load_example(window)
    do(window, "undo")
    do(window, "save")
    do(window, "redo")
    with desk.expecting(("earlier points", "Cancel")):
        do(window, "save")
    desk.crash(window)
    window = desk.start()
    assert marks_of(path) == drawn
    with desk.expecting(("earlier points", "Replace")):
        do(window, "save")
    desk.edit(window)
    do(window, "save")
    assert marks_of(path) == shown(window) != drawn


def test_an_example_in_an_added_scene_is_saved_without_a_question(desk):
    path, window = desk.folder / "week1" / "lesson.json", desk.start("week1/lesson.json")
    drawn = marks_of(path)
    do(window, "add_scene")
    load_example(window)
    do(window, "save")
    assert marks_of(path) == drawn and len(load_lesson(path).scenes) == 3


def test_a_built_in_name_does_not_stand_for_a_file_of_that_name(desk):
    write(desk, desk.folder / "moons")
    assert desk.start("moons").session.document.path is None


def test_points_are_not_written_over_a_table_unasked(desk):
    table = desk.folder / "points.csv"
    table.write_text("mine")
    with desk.expecting(table, ("points.csv exists already", "Cancel")):
        do(desk.start("week1/a.json"), "export_points")
    assert table.read_text() == "mine"


@pytest.mark.parametrize("at_launch", [True, False])
def test_links_from_a_file_number_the_rows_of_the_table(desk, monkeypatch, at_launch):
    table, links = desk.folder / "table.csv", desk.folder / "links.txt"
    table.write_text("x,y\n0.5,0\n1.5,\n2.5,2\n3.5,3\n4.5,4\n5.5,5\n")
    links.write_text("0 2 1\n3 4 -1\n1 4 1\n")

    def dropping_rows(*arguments):
        dialog = ImportDialog(*arguments)
        dialog.drop.setChecked(True)
        return dialog

    monkeypatch.setattr("sslviz.window.files.ImportDialog", dropping_rows)
    window = desk.start("table.csv", "--drop-bad-rows") if at_launch else desk.start()
    if not at_launch:
        window.files.open_file(table)
    document = window.session.document
    document.edit(document.scene.with_labels(np.array([0]), 1))
    with desk.expecting(links):
        do(window, "import_links")
    x = document.scene.points[:, 0]
    assert x[document.scene.must_link].tolist() == [[0.5, 2.5]]
    assert x[document.scene.cannot_link].tolist() == [[3.5, 4.5]]
    document.edit(document.scene.without_points(x == 0.5))
    with desk.expecting(links, ("wrong points", "OK")):
        do(window, "import_links")


def test_a_fault_of_ours_is_not_shown_as_the_users_mistake(desk):
    with pytest.raises(ValueError, match="invalid literal"):
        desk.start().attempt(int, "one")


CRASH = """
import os, sys
from pathlib import Path
from PySide6.QtCore import QCoreApplication
from sslviz.models.document import Document
from sslviz.models.recovery import Recovery
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Scene
application, folder, document = QCoreApplication(), Path(sys.argv[1]), Document(Lesson((Scene(),)))
recovery = Recovery(document, folder)
document.open(Lesson((Scene(), Scene())), "mine", index=1)
document.edit(builtin("watermelon"))
while not list(folder.glob("[!.]*.home")):
    application.processEvents()
os._exit(1)
"""


def test_unsaved_work_comes_back_from_a_dead_process_but_not_from_a_living_window(desk):
    subprocess.run([sys.executable, "-c", CRASH, str(desk.copies)], cwd=ROOT, timeout=120)
    heir, other = desk.start().session.document, desk.start().session.document
    assert heir.is_modified and (heir.name, heir.index, len(heir.scene.must_link)) == ("mine", 1, 3)
    assert not other.is_modified
    heir.open(Lesson((Scene(),)), "")
    assert list(desk.copies.iterdir()) == []


def test_a_drawing_that_an_example_displaced_outlives_a_crash(desk):
    window = desk.start()
    mark = desk.edit(window)
    window.recovery.flush()
    load_example(window)
    desk.crash(window)
    assert "to get more of it" in desk.start().statusBar().currentMessage()
    assert mark in shown(desk.start())


def test_an_example_keeps_the_notes_of_a_lesson_that_was_adapted(desk):
    window = desk.start("tsvm-swaps")
    document = window.session.document
    document.save(desk.folder / "mine.json")
    before = document.scene
    load_example(window)
    assert (document.scene.title, document.scene.notes) == (before.title, before.notes)
    assert document.scene.stale_questions == before.questions
