"""Ctrl+C, a request to stop, and faults of our own."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial

import pytest
from sslviz.cli import listing
from sslviz.cli.console import progress_bar
from sslviz.cli.main import main

from ssl_core.scenes.scene_file import load_lesson
from tests.phrases import ROOT

EXPORT_FROM_THE_WINDOW = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from sslviz.cli.main import main

def export():
    (window,) = [widget for widget in QApplication.topLevelWidgets() if widget.inherits("QMainWindow")]
    window.session.document.edit(window.session.scene.with_points_added([[7.0, 7.0]]))
    window.files.export(".gif")
    timer.start()

def save():
    if dialog := QApplication.activeModalWidget():
        timer.stop()
        dialog.save_to(Path(sys.argv[1]))

def watched_run():
    QTimer.singleShot(0, export)
    return run()

application, run = QApplication([]), QApplication.exec
timer = QTimer(interval=20, timeout=save)
QApplication.exec = watched_run
sys.exit(main([]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it needs signals and XDG_CONFIG_HOME")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl+C", "SIGTERM"])
@pytest.mark.parametrize("in_window", [False, True], ids=["command", "window"])
def test_a_stopped_export_leaves_the_folder_as_it_was(tmp_path, number, in_window):
    path = tmp_path / "talk" / "old.gif"
    path.parent.mkdir()
    path.write_text("last year's")
    words = ["-c", EXPORT_FROM_THE_WINDOW] if in_window else ["-m", "sslviz", "export", "example", "-o"]
    environment = {**os.environ, "XDG_CONFIG_HOME": str(tmp_path)}
    with subprocess.Popen([sys.executable, *words, path], cwd=ROOT, env=environment, stderr=subprocess.PIPE) as process:
        try:
            deadline = time.monotonic() + 120
            while not list(path.parent.glob(".sslviz-*")):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.01)
            for _ in range(2):  # As `timeout` does.
                process.send_signal(number)
                time.sleep(0.001)
            _, complaints = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode in (-number, 128 + number) and b"Traceback" not in complaints, complaints.decode()
    assert list(path.parent.iterdir()) == [path] and path.read_text() == "last year's"
    if in_window:
        (copy,) = (tmp_path / "sslviz" / "recovery").glob("*.json")
        assert load_lesson(copy).scenes[0].points[-1].tolist() == [7, 7]


@pytest.mark.parametrize("go_on", [lambda: int("one"), lambda: progress_bar("work").update()], ids=["fails", "works"])
def test_a_stop_that_a_library_swallows_is_still_a_stop(monkeypatch, capsys, request, go_on):
    for number in signal.valid_signals():
        if number in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", None)):
            request.addfinalizer(partial(signal.signal, number, signal.getsignal(number)))

    def interrupted(args):
        with suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        go_on()

    monkeypatch.setattr(listing, "main", interrupted)
    assert main(["list"]) == 130 and not capsys.readouterr().err


def test_a_fault_of_ours_is_not_reported_as_the_users_mistake(monkeypatch, capsys):
    monkeypatch.setattr(listing, "main", lambda args: int("one"))
    assert main(["list"]) == 1
    complaint = capsys.readouterr().err
    assert "Traceback" in complaint and "Something went wrong inside sslviz: ValueError" in complaint
