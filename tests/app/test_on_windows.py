"""What works differently on Windows: fonts, the text of a PDF, and files that other programs hold open."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from ssl_core.scenes.files import replacing
from ssl_core.text import InputError
from tests.app.window.desk import Desk, marks_of
from tests.phrases import ROOT

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="elsewhere, the other tests use the same fonts")
SCENE = {"format": "sslviz-scene", "version": 1, "classes": ["A", "B"], "setups": [{"algorithm": "harmonic"}]}
SCENE |= {"points": [[-3, 0], [-2, 1], [2, 1], [3, 0]], "labels": [0, None, None, 1]}
CLOSE_IT = "is open in another program. Close it there"
SHARES_READING, SHARES_WRITING = 1, 2

EXPORT_EACH = """
import sys
from sslviz.cli.main import main

sys.exit(max(main(["export", name, "-o", name + ".png"]) for name in sys.argv[1:]))
"""
EXPORT_FROM_THE_WINDOW = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from sslviz.cli.main import main
from sslviz.window import preferences

scene = Path(sys.argv[1])
preferences.default_folder = lambda: scene.parent

def save():
    if dialog := QApplication.activeModalWidget():
        dialog.accepted.connect(QApplication.exit)
        dialog.save_to(scene.with_suffix(".pdf"))
    else:
        QTimer.singleShot(20, save)

def watched_run():
    (window,) = [widget for widget in QApplication.topLevelWidgets() if widget.inherits("QMainWindow")]
    QTimer.singleShot(0, save)
    QTimer.singleShot(0, lambda: window.files.export(".pdf"))
    run()
    window.close()

run, QApplication.exec = QApplication.exec, watched_run
sys.exit(main([str(scene), "--lang", "en"]))
"""


def started_as_by_a_user(script, *arguments):
    """The tests' own Qt is offscreen, so the one that sslviz chooses needs a process of its own."""
    environment = {name: value for name, value in os.environ.items() if name != "QT_QPA_PLATFORM"}
    words = [sys.executable, "-c", script, *arguments]
    done = subprocess.run(words, cwd=ROOT, env=environment, capture_output=True, timeout=300)
    assert done.returncode == 0 and b"Traceback" not in done.stderr, done.stderr
    return done.stderr


@on_windows
def test_a_command_draws_letters_that_only_the_systems_fonts_have(tmp_path):
    """The bundled fonts have no Hebrew. Boxes or blanks would make two letters look the same."""
    paths = [tmp_path / "aleph.json", tmp_path / "shin.json"]
    for path, letter in zip(paths, "אש", strict=True):
        path.write_text(json.dumps(SCENE | {"title": "Letters", "classes": [letter, "B"]}))
    assert b"No font" not in started_as_by_a_user(EXPORT_EACH, *paths)
    with Image.open(f"{paths[0]}.png") as aleph, Image.open(f"{paths[1]}.png") as shin:
        assert not np.array_equal(aleph, shin)


@on_windows
def test_a_handout_from_the_window_has_searchable_text(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(SCENE | {"title": "Watermelons 好瓜"}))
    started_as_by_a_user(EXPORT_FROM_THE_WINDOW, tmp_path / "a.json")
    words = "".join(PdfReader(tmp_path / "a.pdf").pages[0].extract_text().split())
    assert "Watermelons好瓜" in words and "labeled" in words


@pytest.fixture(params=[SHARES_READING, SHARES_READING | SHARES_WRITING], ids=["as Excel", "as a viewer"])
def hold_open(request, monkeypatch):
    """Only Windows locks an open file. Elsewhere its refusal is imitated."""

    def hold(path):
        if sys.platform == "win32":
            import _winapi

            handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, request.param, 0, _winapi.OPEN_EXISTING, 0, 0)
            held.callback(_winapi.CloseHandle, handle)
            return

        def refusing(file, mode="r", *more, opened=Path.open, **options):
            if file == path and mode not in ("r", "rb"):
                raise PermissionError(13, "Permission denied")
            return opened(file, mode, *more, **options)

        monkeypatch.setattr(Path, "open", refusing)

    with ExitStack() as held:
        yield hold


@pytest.mark.parametrize("during_the_work", [False, True])
def test_a_file_that_is_held_open_is_refused_and_kept(hold_open, tmp_path, during_the_work):
    (path := tmp_path / "talk.pptx").write_text("last year's")
    if not during_the_work:
        hold_open(path)
    with pytest.raises(InputError, match=f"talk.pptx {CLOSE_IT}"), replacing(path):
        assert during_the_work
        hold_open(path)
    assert path.read_text() == "last year's" and list(tmp_path.iterdir()) == [path]


def test_the_window_asks_for_another_name_if_a_file_is_held_open(hold_open, qapp, tmp_path, monkeypatch):
    (path := tmp_path / "a.json").write_text(saved := json.dumps(SCENE))
    desk = Desk(tmp_path, monkeypatch)
    window = desk.start("a.json")
    mark = desk.edit(window)
    hold_open(path)
    with desk.expecting((f"a.json {CLOSE_IT}", "OK"), tmp_path / "b.json"):
        window.commands["save"].trigger()
    desk.end(window)
    assert path.read_text() == saved and marks_of(tmp_path / "b.json") == {mark}
