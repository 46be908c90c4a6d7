"""The real window: from launch to its first picture, and from an edit to the new one. It needs no display."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from tests.benchmarks.timing import Row, best_of, duration

_BARE = """
import os, pyqtgraph as pg
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        os._exit(0)
application = pg.mkQApp()
plot = Plot()
plot.resize(1280, 720)
plot.show()
application.exec()
"""
_OURS = """
import os
from sslviz.cli import main, window
open_window = window.open_window
def watched(arguments):
    opened = open_window(arguments)
    opened.canvas.painted.connect(lambda: os._exit(0))
    return opened
window.open_window = watched
main.main([])
"""


def _launch_row(folder):
    def launch(program):
        subprocess.run([sys.executable, "-c", program], env={**os.environ, "XDG_CONFIG_HOME": folder}, check=True)

    (ours, _), (bare, _) = best_of(7, lambda: launch(_OURS)), best_of(7, lambda: launch(_BARE))
    work, baseline = "From launch to a painted window", f"{duration(bare)}, a bare pyqtgraph window"
    return Row(work, duration(ours), baseline, f"{ours / bare:.2f} times", "at most 2 times", ours <= 2 * bare)


def _until_painted(window, change):
    """Seconds from `change` until the canvas has painted a finished run of the changed scene."""
    from PySide6.QtCore import QEventLoop

    loop, session = QEventLoop(), window.session

    def look():
        if session.is_complete:
            loop.quit()

    window.canvas.painted.connect(look)
    start = time.perf_counter()
    change()
    loop.exec()
    window.canvas.painted.disconnect(look)
    return time.perf_counter() - start


def _edit_row(name, guide, has_inside, times, alone):
    from ssl_core.guide import Family

    seconds, beside = statistics.median(times), statistics.median(np.subtract(times, alone))
    if guide.family is Family.NEURAL or guide.is_regression:
        target, met = "", None  # The targets are for the chapter's algorithms.
    elif has_inside:
        target, met = "about 100 ms", seconds <= 0.12
    else:
        target, met = "under 100 ms; under 30 ms beside the run", seconds < 0.1 and beside < 0.03
    return Row(
        f"From an edit to the new picture, 300 points: {name}" + ", with its inside view" * has_inside,
        duration(seconds),
        f"{duration(statistics.median(alone))}, the run alone",
        f"{1000 * beside:.0f} ms beside the run",
        target,
        met,
    )


def _edit_rows(folder):
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication
    from sslviz.window.main_window import MainWindow
    from sslviz.window.preferences import Preferences

    from ssl_core.algorithms import catalog
    from ssl_core.runs.running import run_to_end
    from ssl_core.scenes.scene import Lesson, Scene
    from tests.benchmarks.speed_record import scene_of

    application = QApplication.instance() or QApplication([])
    window = MainWindow(Lesson((Scene(),)), Preferences(Path(folder)), "en")
    window.showNormal()
    window.resize(1280, 720)
    document = window.session.document
    for (name, algorithm), panes in product(catalog.algorithms().items(), [(), ("inside",)]):
        scene = replace(scene_of(algorithm.guide, 300), panes=panes)
        _until_painted(window, lambda scene=scene: document.open(Lesson((scene,)), ""))
        QTest.qWait(1000)
        point, times = np.flatnonzero(scene.is_labeled)[:1], []
        offsets = np.random.default_rng(0).normal(0, 0.05, (9, 2)) * scene.points.std(axis=0)
        edits = [scene.with_points_moved(point, offset) for offset in offsets]
        for moved in edits:
            times.append(_until_painted(window, lambda moved=moved: document.edit(moved)))
            QTest.qWait(250)
        # Each edit is set against its own run, since a moved label can change the number of steps.
        alone = [best_of(2, lambda moved=moved: run_to_end(moved))[0] for moved in edits]
        yield _edit_row(name, algorithm.guide, bool(panes), times, alone)
    document.history.setClean()
    window.close()
    application.processEvents()


def rows():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        yield _launch_row(folder)
        yield from _edit_rows(folder)
