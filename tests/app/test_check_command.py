import json
import sys
import tempfile
from pathlib import Path

import pytest
from sslviz.cli.main import main

from ssl_core.checking import guard
from ssl_core.scenes.scene_file import load_lesson
from tests.core.checking.versions import WRONG, source


@pytest.fixture
def check(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def run(text, *options):
        Path("mine.py").write_text(text)
        return main(["check", "mine.py", "--against", "seeded-kmeans", *options]), *capfd.readouterr()

    return run


def test_a_right_version_gets_one_line(check):
    said = check(source("seeded-kmeans", {"show(labels)": "print(labels)"}))
    assert said == (0, "mine.py agrees with seeded-kmeans on all 143 scenes.\n", "")


def test_a_wrong_version_leaves_a_scene_that_shows_both(check, qapp):
    status, out, _ = check(source("seeded-kmeans", WRONG["seeded-kmeans"]["seeds move"]), "--json")
    found = json.loads(out)["smallest"]
    scene = load_lesson(Path(found["scene"])).scenes[0]
    assert status == 1
    assert [setup.algorithm for setup in scene.setups] == ["mine.py", "seeded-kmeans"]
    assert scene.labels[found["point"] - 1] >= 0, "The point that moved is a seed."
    first_note = scene.notes.splitlines()[0]
    assert first_note.startswith(f"When your file was checked: They part at your step {found['step']} ")
    assert found["why"] in first_note
    assert found["why"] not in scene.title and not scene.questions, "Both would be false once the file is mended."
    assert main(["export", found["scene"], "-a", "mine.py", "-a", "seeded-kmeans", "-o", "both.png"]) == 0


def test_a_crash_is_a_finding(check):
    status, out, _ = check("import os\ndef mine(X, y):\n    os._exit(3)\n")
    assert status == 1
    assert "ended Python itself" in out


@pytest.mark.parametrize(
    ("line", "limit", "words"),
    [("time.sleep(1000)", "_WAITING", "slept or waited"), ("sum(itertools.count())", "_SILENCE", "did not end")],
)
def test_code_that_cannot_be_interrupted_is_ended_and_its_line_is_told(check, monkeypatch, line, limit, words):
    monkeypatch.setattr(guard, limit, 2)
    status, out, _ = check(f"import itertools, time\ndef mine(X, y):\n    {line}\n")
    assert status == 1 and out.startswith("mine.py gave no result on any scene.")
    assert "mine.py, line 3: " * (sys.platform != "win32") + f"Yours {words}" in out


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signal to ask with.")
def test_a_loop_outside_the_function_is_told_with_its_line(check, monkeypatch):
    monkeypatch.setattr(guard, "_WAITING", 2)
    status, _, err = check("import time\ndef mine(X, y): return y\nwhile True: time.sleep(1)\n")
    assert status == 2 and "mine.py, line 3: Yours slept" in err


def test_time_without_the_processor_does_not_count_as_work(check, monkeypatch):
    monkeypatch.setattr(guard, "_SILENCE", 2)
    slow_once = "(X, y, once=[2.5]):\n    import time; once and time.sleep(once.pop())"
    assert check(source("seeded-kmeans", {"(X, y):": slow_once}))[0] == 0


def test_a_file_that_does_not_load_is_refused(check):
    status, _, err = check("def mine(X, y)\n")
    assert status == 2
    assert "mine.py, line 1" in err
