"""How long the real window stands still while it opens, saves or copies 200,000 rows. It needs no display."""

import os
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from tests.benchmarks.timing import Row, duration

ROWS = 200_000
_TARGET_SECONDS = 0.1


def write_tables(folder):
    import openpyxl

    chance = np.random.default_rng(0)
    classes = chance.integers(0, 2, ROWS)
    points = (chance.normal(size=(ROWS, 2)) + 3 * classes[:, None]).round(6).tolist()
    cells = [(x, y, "AB"[c]) for (x, y), c in zip(points, classes.tolist(), strict=True)]
    body = "".join(f"{x},{y},{name}\n" for x, y, name in cells)
    (folder / "big.csv").write_text("x,y,class\n" + body)
    head = "@relation big\n@attribute x numeric\n@attribute y numeric\n@attribute class {A,B}\n@data\n"
    (folder / "big.arff").write_text(head + body)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [("x", "y", "class"), *cells]:
        sheet.append(row)
    book.save(folder / "big.xlsx")


def longest_gap(work, is_over=lambda: True):
    """The longest pause of a 2 ms timer from the start of `work` until `is_over()`, and the whole time."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    loop, ticks, has_returned = QEventLoop(), [time.perf_counter()], []

    def tick():
        ticks.append(time.perf_counter())
        if has_returned and is_over():
            loop.quit()

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
    timer.start()
    QTimer.singleShot(0, lambda: has_returned.append(work()))
    loop.exec()
    timer.stop()
    return np.diff(ticks).max(), ticks[-1] - ticks[0]


def _until_painted(window, work):
    before, seen = window.session.scene, []

    def look():
        if window.session.scene is not before and len(window.session.scene) == ROWS:
            seen.append(True)

    window.canvas.painted.connect(look)
    figures = longest_gap(work, lambda: seen)
    window.canvas.painted.disconnect(look)
    return figures


def _import(window, path):
    """The user waits for the preview, changes a choice, and presses Open."""
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication
    from sslviz.dialogs.import_dialog import ImportDialog

    def answer():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, ImportDialog) and dialog.open_button.isEnabled():
            (dialog.open_button if dialog.standardize.isChecked() else dialog.standardize).click()

    timer = QTimer(interval=100, timeout=answer)
    timer.start()
    window.files.open_file(path)
    timer.stop()


def _copy(window, folder):
    from PySide6.QtCore import QTimer

    document = window.session.document
    document.history.resetClean()
    document.settled.emit()
    figures = longest_gap(lambda: window.recovery.findChild(QTimer).start(0), lambda: any(folder.glob("[!.]*.home")))
    document.history.setClean()
    document.settled.emit()
    return figures


def _row(work, ours, baseline):
    (gap, whole), (blocked, _) = ours, baseline
    return Row(
        f"The window's longest pause, {ROWS:,} rows: {work}",
        f"{duration(gap)}, of {duration(whole)} in all",
        f"{duration(blocked)}, on the window's thread",
        f"{blocked / gap:.0f} times shorter",
        "at most 100 ms",
        gap <= _TARGET_SECONDS,
    )


def _window_rows(window, folder, tables):
    from PySide6.QtTest import QTest

    from ssl_core.scenes.scene import Lesson, Scene
    from ssl_core.scenes.scene_file import load_lesson, save_lesson

    document, saved, copies = window.session.document, folder / "big.json", folder / "recovery"

    def opening(work):
        document.open(Lesson((Scene(),)), "")
        QTest.qWait(200)
        return _until_painted(window, work)

    for name in tables:
        ours = opening(partial(_import, window, folder / name))
        with patch("sslviz.models.table_import.weight_of_file", return_value=0):
            yield _row(f"importing {name}", ours, opening(partial(_import, window, folder / name)))
    ours = _copy(window, copies)
    with patch("sslviz.models.recovery.weight_of_lesson", return_value=0):
        yield _row("a crash copy", ours, _copy(window, copies))
    baseline = longest_gap(partial(document.save, saved))
    yield _row("saving the scene", longest_gap(window.files.save), baseline)
    baseline = opening(lambda: document.open(load_lesson(saved), ""))
    yield _row("opening the scene", opening(partial(window.files.open_file, saved)), baseline)
    save_lesson(document.lesson, copies / "left.json")
    yield _row("restoring a crash copy", opening(window.recover), baseline)


def rows(tables=("big.csv", "big.arff", "big.xlsx")):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication
    from sslviz.window.main_window import MainWindow
    from sslviz.window.preferences import Preferences

    from ssl_core.scenes.builtin import builtin
    from ssl_core.scenes.scene import Lesson

    application = QApplication.instance() or QApplication([])
    with tempfile.TemporaryDirectory() as name:
        write_tables(folder := Path(name))
        window = MainWindow(Lesson((builtin("moons"),)), Preferences(folder), "en")
        window.showNormal()
        window.resize(1280, 720)
        longest_gap(lambda: None, lambda: window.session.is_complete)
        yield from _window_rows(window, folder, tables)
        window.session.document.history.setClean()
        window.close()
        application.processEvents()
