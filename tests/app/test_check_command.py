import json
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


def test_code_that_cannot_be_interrupted_is_ended(check, monkeypatch):
    monkeypatch.setattr(guard, "_SILENCE", 1)
    status, out, _ = check("import time\ndef mine(X, y):\n    time.sleep(1000)\n")
    assert status == 1
    assert "did not end" in out


def test_a_file_that_does_not_load_is_refused(check):
    status, _, err = check("def mine(X, y)\n")
    assert status == 2
    assert "mine.py, line 1" in err
