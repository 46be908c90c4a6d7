"""Qt's screens are fixed when it starts, so the lecture is given in a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sslviz.export.film import rgb_of
from sslviz.window.main_window import MainWindow
from sslviz.window.preferences import Preferences

from ssl_core.scenes.scene import Lesson, Scene
from tests.app.drawing.picture import rgb
from tests.app.drawing.test_slides import ink, runs

SCREENS = [
    {"name": "laptop", "x": 0, "y": 0, "width": 1440, "height": 900},
    {"name": "projector", "x": 1440, "y": 0, "width": 1280, "height": 720},
]


def test_the_class_sees_the_stage_and_the_lecturer_the_notes(tmp_path):
    (tmp_path / "screens.json").write_text(json.dumps({"screens": SCREENS}))
    root = Path(__file__).parents[3]
    settings = {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json"}
    path = os.pathsep.join([str(root), os.environ.get("PYTHONPATH", "")])
    command, environment = [sys.executable, "-m", __spec__.name], os.environ | settings | {"PYTHONPATH": path}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and done.stdout == "The lecture is over.\n", done.stderr


def screen_of(widget):
    return QApplication.screenAt(widget.geometry().center()).name()


def lines(picture):
    return 0 if picture.isNull() else len(runs(ink(rgb_of(picture)).any(axis=1)))


def press(widget, key):
    widget.activateWindow()
    assert QTest.qWaitForWindowActive(widget)
    QTest.keyClick(widget, key)
    QTest.qWait(20)


def eventually(condition):
    return any(condition() or QTest.qWait(20) for _ in range(1000))


def use_the_presenters_keys(window, lectern):
    def seen(widget):
        return rgb_of(widget.grab().toImage())

    press(lectern, Qt.Key.Key_B)
    assert not seen(window).any() and "blank" in lectern.upcoming.text() and seen(lectern).any()
    press(lectern, Qt.Key.Key_Period)
    QTest.keySequence(lectern, "Ctrl+P")
    middle = lectern.now.mapTo(lectern, lectern.now.box().center())
    QTest.mouseClick(lectern.windowHandle(), Qt.MouseButton.LeftButton, pos=middle)
    assert (seen(window)[350:370, 630:650] == rgb(window.canvas.look.theme.alert)).all(axis=-1).any()
    for key in (Qt.Key.Key_Escape, Qt.Key.Key_2, Qt.Key.Key_Return):
        press(lectern, key)
    assert lectern.notes.toPlainText() == "Go home." and not window.pointing.strokes
    for key in (Qt.Key.Key_1, Qt.Key.Key_Enter):
        press(lectern, key)


def give_the_lecture():
    lesson = Lesson((Scene(slide="HEN\n. . .\nHELM", notes="Greet them."), Scene(slide="END", notes="Go home.")))
    window = MainWindow(lesson, Preferences(Path("settings")), "en")
    window.show()
    before = window.geometry()
    press(window, Qt.Key.Key_F5)
    lectern = window.screens.lectern
    assert (screen_of(window), screen_of(lectern)) == ("projector", "laptop") and window.isFullScreen()
    assert window.canvas.size().toTuple() == (1280, 720), "The class sees nothing but the stage."
    assert lectern.notes.toPlainText() == "Greet them." and lectern.upcoming.text() == "Next: line 2 of 2"
    assert eventually(lambda: (lines(lectern.now.picture), lines(lectern.next.picture)) == (1, 2))
    assert eventually(lambda: "0:00 so far" not in lectern.clock.text())
    QTest.mouseClick(lectern.restart, Qt.MouseButton.LeftButton)
    assert "0:00 so far" in lectern.clock.text()
    use_the_presenters_keys(window, lectern)
    press(lectern, Qt.Key.Key_PageDown)
    assert lines(window.canvas.picture) == 2 and lectern.upcoming.text() == "Next: page 2"
    press(window, Qt.Key.Key_PageDown)
    assert lectern.notes.toPlainText() == "Go home." and lectern.upcoming.text() == "The end"

    menu = lectern.screens.menu()
    menu.popup(lectern.geometry().center())
    assert [action.isChecked() for action in menu.actions()] == [False, True]
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[0]).center())
    for _ in range(2):
        assert eventually(lambda: (screen_of(window), screen_of(window.screens.lectern)) == ("laptop", "projector"))
        press(window.screens.lectern, Qt.Key.Key_Escape)
        assert window.screens.lectern is None and not window.isFullScreen() and window.size() == before.size()
        assert screen_of(window) == "laptop"
        press(window, Qt.Key.Key_F5)
    window.close()
    print("The lecture is over.")


if __name__ == "__main__":
    application = QApplication([])
    give_the_lecture()
