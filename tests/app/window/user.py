"""Drives the window as a person does: by mouse and key events."""

from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QToolBar
from shiboken6 import isValid
from sslviz.canvas.shots import shots_of
from sslviz.dialogs.waiting import WaitDialog
from sslviz.drawing.captions import sentence_of

from ssl_core.guide import Level
from ssl_core.scenes.scene import Lesson, Scene

LEFT = Qt.MouseButton.LeftButton
PATIENCE_MS = 120_000


def _ways_to(text, menu):
    """Each way is the entries to click, with the menu that each is in."""
    for action in menu.actions():
        if action.menu():
            yield from ([(menu, action), *rest] for rest in _ways_to(text, action.menu()))
        elif action.text() == text:
            yield [(menu, action)]


class User:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.session, self.canvas = window.session, window.canvas
        self.document, self.player = window.session.document, window.session.player

    @property
    def scene(self):
        return self.document.scene

    @property
    def panels(self):
        return self.window.workspace

    @property
    def sentence(self):
        return sentence_of(shots_of(self.session)[self.session.active])

    def start_afresh(self, folder):
        self.window.resize(1280, 700)
        self.wait(lambda: self.session.is_ready)
        self.panels.setup.parent().setSizes([256, 680, 342])
        self.window.preferences.remember("folder", str(folder))
        for name in ("format", "whole", "student"):
            self.window.preferences.remember(f"export/{name}", False)
        self.session.set_live(True)
        self.player.configure(1.0, False, Level.DETAIL)
        self.open(Scene())
        self.press("V")

    def tidy_up(self):
        if self.canvas.is_presenting:
            self.window.commands["present"].trigger()
        self.press("Esc")
        self.player.pause()
        for name in ("en", "light"):
            if not self.window.commands[name].isChecked():
                self.window.commands[name].trigger()

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def wait_for_run(self):
        self.wait(lambda: not self.session.is_busy)

    def open(self, content):
        self.document.open(content if isinstance(content, Lesson) else Lesson((content,)), "")
        self.wait_for_run()
        self.canvas.setFocus()

    def press(self, *shortcuts):
        for shortcut in shortcuts:
            self.window.activateWindow()
            self.wait(self.window.isActiveWindow)
            QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(shortcut))

    def push(self, widget, at=None):
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, LEFT, pos=at or widget.rect().center())

    def tool(self, name):
        (toolbar,) = [bar for bar in self.window.findChildren(QToolBar) if bar.isVisible()]
        self.push(toolbar.widgetForAction(self.window.commands[name]))

    def menu(self, text):
        for menu, action in next(_ways_to(text, self.window.menuBar())):
            self.wait(menu.isVisible)
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())

    def pick(self, button, text):
        """An entry of a button's menu."""
        assert button.isVisible() and button.isEnabled()
        button.menu().popup(button.mapToGlobal(QPoint()))
        for menu, action in next(_ways_to(text, button.menu())):
            self.wait(menu.isVisible)
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())

    def choose(self, combo, text):
        self.push(combo)
        view = combo.view()
        view.setCurrentIndex(view.model().index(combo.findText(text), 0))
        QTest.keyClick(view, Qt.Key.Key_Return)
        assert combo.currentText() == text

    def type_into(self, box, words):
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, words)
        QTest.keyClick(box, Qt.Key.Key_Return)

    def pixel(self, place, pane=0):
        x, y = self.canvas.views[pane].to_pixels(np.asarray(place, float)) * self.canvas.scale
        return QPoint(round(x), round(y))

    def click(self, *places, pane=0):
        for place in places:
            QTest.mouseClick(self.canvas, LEFT, pos=self.pixel(place, pane))

    def click_point(self, *points):
        self.click(*self.session.plane.positions[list(points)])

    def drag(self, start, end, button=LEFT, release=True):
        a, b = self.pixel(start), self.pixel(end)
        QTest.mousePress(self.canvas, button, pos=a)
        for share in np.linspace(0, 1, 6)[1:]:
            QTest.mouseMove(self.canvas, a + (b - a) * share)
        if release:
            QTest.mouseRelease(self.canvas, button, pos=b)

    @contextmanager
    def answering(self, *answers):
        """Each answer is called with the next modal dialog that the block opens."""
        waiting, met, errors = list(answers), [], []

        def look():
            dialog = QApplication.activeModalWidget()
            if dialog is None or isinstance(dialog, WaitDialog) or any(dialog is known for known in met):
                return
            met.append(dialog)
            QTimer.singleShot(0, lambda: answer(dialog))

        def answer(dialog):
            try:
                assert waiting, f"Unexpected: {dialog} {getattr(dialog, 'text', str)()}"
                waiting.pop(0)(dialog)
            except Exception as error:
                give_up(error)

        def give_up(error):
            errors.append(error)
            for open_dialog in filter(isValid, reversed(met)):
                open_dialog.reject()

        timer = QTimer(interval=10, timeout=look)
        timer.start()
        watchdog = QTimer(interval=PATIENCE_MS, timeout=lambda: give_up(TimeoutError("A dialog has stayed open.")))
        watchdog.start()
        try:
            yield
            self.wait(lambda: errors or not (waiting or QApplication.activeModalWidget()))
        finally:
            timer.stop()
            watchdog.stop()
        if errors:
            raise errors[0]

    def naming(self, path):
        """An answer to a file chooser. The name is pasted: under wine, typing it once left the dialog open."""

        def answer(dialog):
            box = dialog.findChild(QLineEdit, "fileNameEdit")
            box.setFocus()
            box.setText(str(path))
            QTest.keyClick(box, Qt.Key.Key_Return)

        return answer

    def pushing(self, button, expecting=""):
        """An answer to a message box."""

        def answer(box):
            assert expecting in box.text()
            self.push(box.button(button))

        return answer
