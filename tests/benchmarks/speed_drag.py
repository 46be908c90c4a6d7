"""A labeled point is dragged by real mouse moves, and each move waits for the picture of its own result."""

import os
import statistics
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np

from tests.benchmarks.timing import Row, duration

ALGORITHMS = ("tsvm", "self-training", "label-propagation", "constrained-kmeans")
MOVES, RADIUS = 60, 30
CLOCK = time.process_time if os.environ.get("BUSY_MACHINE") else time.perf_counter
"""A quick run never leaves the window's process, so on a busy machine its processor time can stand in."""


def _timed(work):
    start = CLOCK()
    work()
    return CLOCK() - start


def _wait(signal, condition):
    from PySide6.QtCore import QEventLoop

    loop = QEventLoop()

    def look():
        if condition():
            loop.quit()

    signal.connect(look)
    loop.exec()
    signal.disconnect(look)


def _playback_frame(window):
    """The canvas's mean over the run's last steps, each with ten frames of motion."""
    player, times = window.session.player, []
    player.seek(len(player.timeline) - 9)
    while player.forward():
        for frame in range(10):
            player._motion.setCurrentTime(frame * player._motion.duration() // 10 + 1)
            times.append(_timed(window.canvas.repaint))
    player.seek(player.index)
    return statistics.mean(times)


def _drag(window):
    """Each move's seconds, and those of its own `fit()`, since a move can change the number of steps."""
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest

    session, canvas = window.session, window.canvas
    held = session.plane.positions[session.scene.is_labeled.argmax()]
    start = canvas.views[0].to_pixels(held) * canvas.scale

    def move(angle):
        to = start + RADIUS * np.array([np.cos(angle), np.sin(angle)])
        QTest.mouseMove(canvas, QPoint(*to.round().astype(int).tolist()))
        _wait(canvas.painted, lambda: session.drawn.scene is session.scene and session.drawn.playable)

    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=QPoint(*start.round().astype(int).tolist()))
    moves = [(_timed(lambda angle=angle: move(angle)), _fit(session.scene)) for angle in np.linspace(0, 6, MOVES)]
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton)
    _wait(canvas.painted, lambda: session.is_complete)
    return moves


def _fit(scene):
    from ssl_core.runs.inputs import inputs_for
    from ssl_core.runs.running import estimator_for
    from ssl_core.scenes.space import space_of

    estimator = estimator_for(scene.setups[0])
    space = space_of(scene, estimator.guide.one_hot, False)
    inputs = inputs_for(scene, space, estimator)
    with warnings.catch_warnings(action="ignore"):
        return _timed(lambda: estimator.fit(space.X, scene.labels, **inputs))


def rows():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication
    from sslviz.window.main_window import MainWindow
    from sslviz.window.preferences import Preferences

    from ssl_core.algorithms import catalog
    from ssl_core.scenes.scene import Lesson, Scene
    from tests.benchmarks.speed_record import scene_of

    application = QApplication.instance() or QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(Lesson((Scene(),)), Preferences(Path(folder)), "en")
        window.showNormal()
        window.resize(1280, 720)
        for name in ALGORITHMS:
            window.session.document.open(Lesson((scene_of(catalog.algorithm(name).guide, 300),)), "")
            _wait(window.canvas.painted, lambda: window.session.is_complete)
            QTest.qWait(1000)
            window.toolbox.take("select")
            frame = _playback_frame(window)
            times, fits = zip(*_drag(window), strict=True)
            beside, rate = statistics.median(np.subtract(times, fits)), 1 / statistics.mean(times)
            yield Row(
                f"A picture during a drag, 300 points: {name}",
                duration(statistics.median(times)),
                f"{duration(statistics.median(fits))}, `fit()`; {duration(frame)}, a playback frame",
                f"`fit()` and {beside / frame:.1f} frames; {rate:.0f} a second",
                "`fit()` and 2 frames; 30 a second",
                beside <= 2 * frame and rate >= 30,
            )
        window.session.document.history.setClean()
        window.close()
        application.processEvents()
