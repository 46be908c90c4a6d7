"""Windows that start as the command starts them, share their files and settings, and can crash."""

import argparse
import os
from contextlib import contextmanager

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox
from sslviz.cli import window as command
from sslviz.models.session import Session
from sslviz.window import preferences

from ssl_core.scenes.scene_file import load_lesson


def marks_in(lesson):
    """A mark is a point far to the right of all data, whose x tells it from every other."""
    return {int(x) for scene in lesson.scenes for x in scene.points[:, 0] if x >= 100}


def marks_of(path):
    return marks_in(load_lesson(path)) if path.exists() else set()


class Desk:
    """`reply(words, buttons)` answers each message box, and `name()` each file chooser."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.windows, self.asked = folder, [], []
        self.copies = folder / "settings" / "recovery"
        self.reply = self.name = None
        self._last_mark = 99
        monkeypatch.chdir(folder)
        monkeypatch.setattr(preferences, "default_folder", lambda: folder / "settings")
        monkeypatch.setattr(Session, "wake", lambda session: None)  # No algorithm needs to run.
        monkeypatch.setattr("sslviz.dialogs.prompts.run_dialog", self._answer)

    def new_mark(self):
        self._last_mark += 1
        return [[float(self._last_mark), 0.0]]

    def start(self, *words, folder="."):
        os.chdir(self.folder / folder)
        parser = argparse.ArgumentParser()
        command.add_arguments(parser)
        window = command.open_window(parser.parse_args([*words, "--lang", "en"]))
        self.windows.append(window)
        window.hide()
        QApplication.processEvents()
        return window

    def edit(self, window):
        document = window.session.document
        document.edit(document.scene.with_points_added(self.new_mark()))
        return self._last_mark

    def crash(self, window):
        """It comes a second after the last change, and nothing is tidied up."""
        for path in self.copies.glob("*.json"):
            os.utime(path, (path.stat().st_mtime - 1,) * 2)
        timer = window.recovery.findChild(QTimer)
        if timer.isActive():
            timer.timeout.emit()
        left = {path: (path.read_bytes(), path.stat()) for path in self.copies.glob("*") if path.suffix != ".lock"}
        self.end(window)
        for path, (content, status) in left.items():
            if not path.exists():
                path.write_bytes(content)
                os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))  # The newest copy is recovered first.

    def end(self, window):
        self.windows.remove(window)
        window.recovery.close()
        window.session.close()
        window.deleteLater()
        QApplication.sendPostedEvents(window, QEvent.Type.DeferredDelete)

    @contextmanager
    def expecting(self, *script):
        """Each entry is a path for a file chooser, or the words that a box must hold and the button to push."""
        waiting = list(script)

        def reply(words, buttons):
            expected, button = waiting.pop(0)
            assert expected in words
            return button

        self.reply, self.name = reply, lambda: waiting.pop(0)
        yield
        self.reply = self.name = None
        assert not waiting

    def _answer(self, dialog):
        if isinstance(dialog, QFileDialog):
            path = self.name()
            dialog.selectedFiles = lambda: [str(path)]
            return QDialog.DialogCode.Accepted
        if not isinstance(dialog, QMessageBox):
            return QDialog.DialogCode.Accepted
        buttons = {button.text().replace("&", ""): button for button in dialog.buttons()}
        buttons |= {"Discard": button} if (button := dialog.button(QMessageBox.StandardButton.Discard)) else {}
        choice = self.reply(dialog.text(), sorted(buttons))
        self.asked.append((dialog.text(), choice))
        QTest.mouseClick(buttons[choice], Qt.MouseButton.LeftButton)
        return dialog.standardButton(buttons[choice]).value
