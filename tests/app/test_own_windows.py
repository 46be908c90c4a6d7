"""After `sslviz.animate`, the user's program can still open windows of its own."""

import os
import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It sets up the display as Linux does.")

ANIMATE = """
import sslviz
sslviz.animate("seeded-kmeans", [[0, 0], [1, 1], [5, 5]], [0, -1, 1]).save("a.png")
"""
OPEN_A_WINDOW = """
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel
label = QLabel("mine")
label.show()
print(QApplication.platformName(), QTest.qWaitForWindowExposed(label, 60_000))
"""
PLOT = """
import matplotlib.pyplot as plt
plt.plot([1, 2])
print(plt.get_backend().lower())
"""


def printed(code, folder, *before):
    unset = ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY", "MPLBACKEND")
    env = {name: value for name, value in os.environ.items() if name not in unset}
    command = [*before, sys.executable, "-c", code]
    return subprocess.run(command, cwd=folder, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout.split()


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="It needs Xvfb.")
def test_on_a_desktop_a_later_window_is_on_the_screen(tmp_path):
    assert printed(ANIMATE + OPEN_A_WINDOW, tmp_path, "xvfb-run", "-a") == ["xcb", "True"]


@pytest.mark.parametrize("first", ["", "import matplotlib.pyplot"])
def test_with_no_display_matplotlib_opens_no_unseen_window(first, tmp_path):
    pytest.importorskip("matplotlib")
    assert printed(first + ANIMATE + PLOT, tmp_path) == ["agg"]
