"""The `sslviz` command, up to its window."""

import os
import subprocess
import sys

import pytest

from tests.phrases import ROOT

PLAY_AT_ONCE = """
import sys
from pathlib import Path
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sslviz.cli.main import main
from sslviz.window import preferences

preferences.default_folder = lambda: Path(sys.argv[1])

def click_play():
    (window,) = [widget for widget in QApplication.topLevelWidgets() if widget.inherits("QMainWindow")]
    player = window.session.player

    def look():
        if player.index == 1 and player.is_playing:
            print(window.session.frame.sentence)
            window.close()

    player.changed.connect(look)
    QTest.mouseClick(window.workspace.transport.buttons["play"], Qt.MouseButton.LeftButton)

def watched_run():
    print("sklearn" in sys.modules)
    QTimer.singleShot(0, click_play)
    return run()

application, run = QApplication([]), QApplication.exec
QApplication.exec = watched_run
sys.exit(main(["--lang", "en"]))
"""


def sslviz(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments], cwd=ROOT, env=environment, capture_output=True, text=True, timeout=120
    )


def test_the_window_comes_before_scikit_learn_and_play_is_the_first_click(tmp_path):
    done = sslviz("-c", PLAY_AT_ONCE, tmp_path, **os.environ)
    assert done.returncode == 0 and "Traceback" not in done.stderr
    assert done.stdout.startswith("False\nA plain SVM")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there always is a display")
@pytest.mark.parametrize("environment", [{}, {"QT_QPA_PLATFORM": "none-such"}])
def test_with_no_display_it_says_so(environment):
    done = sslviz("-m", "sslviz", **environment)
    assert done.returncode == 2 and "display" in done.stderr and len(done.stderr.splitlines()) == 1
