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


def _edit_rows(folder):
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication
    from sslviz.window.main_window import MainWindow
    from sslviz.window.preferences import Preferences

    from ssl_core import catalog
    from ssl_core.runs import run_to_end
    from ssl_core.scenes.scene import Lesson, Scene
    from tests.benchmarks.speed_record import scene_of

    application = QApplication.instance() or QApplication([])
    window = MainWindow(Lesson((Scene(),)), Preferences(Path(folder)), "en")
    window.showNormal()
    window.resize(1280, 720)
    document = window.session.document
    for (name, algorithm), panes in product(catalog.algorithms().items(), [(), ("inside",)]):
        scene = replace(scene_of(algorithm.guide, 300), panes=panes)
        name += ", with its inside view" * len(panes)
        _until_painted(window, lambda scene=scene: document.open(Lesson((scene,)), ""))
        QTest.qWait(1000)
        point, times = np.flatnonzero(scene.is_labeled)[:1], []
        for offset in np.random.default_rng(0).normal(0, 0.05, (9, 2)) * scene.points.std(axis=0):
            moved = scene.with_points_moved(point, offset)
            times.append(_until_painted(window, lambda moved=moved: document.edit(moved)))
            QTest.qWait(250)
        seconds, alone = statistics.median(times), best_of(3, lambda scene=scene: run_to_end(scene))[0]
        work, baseline = f"From an edit to the new picture, 300 points: {name}", f"{duration(alone)}, the run alone"
        yield Row(
            work, duration(seconds), baseline, f"{1000 * (seconds - alone):+.0f} ms", "about 100 ms", seconds <= 0.12
        )
    document.history.setClean()
    window.close()
    application.processEvents()


def rows():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        yield _launch_row(folder)
        yield from _edit_rows(folder)
