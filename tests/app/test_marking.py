"""`sslviz check` on a whole class."""

import base64
import csv
import json
import re
import tempfile
import zipfile
from pathlib import Path

import imageio.v3 as imageio
import numpy as np
import pytest
from sslviz.cli.main import main

from ssl_core.checking import guard
from ssl_core.own.files import path_of
from ssl_core.scenes.scene_file import load_lesson

RIGHT = """import numpy as np
def seeded(X, y, k):
    labels = y
    while True:
        means = np.array([X[labels == c].mean(axis=0) for c in range(k)])
        nearest = ((X[:, None] - means) ** 2).sum(axis=2).argmin(axis=1)
        before, labels = labels, np.where(y >= 0, y, nearest)
        if (labels == before).all():
            return labels, means
"""
WRONG = RIGHT.replace("np.where(y >= 0, y, nearest)", "nearest  # <b>")
NOTEBOOK = {"cells": [{"cell_type": "code", "source": text} for text in ("%pip install x", RIGHT, "seeded(Z, z, 2)")]}


@pytest.fixture
def marks(tmp_path, monkeypatch, capfd, qapp):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def run(files, *words):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        return main(["check", *words, "--against", "seeded-kmeans"]), *capfd.readouterr()

    return run


def test_each_submission_gets_its_own_row_and_page(marks, monkeypatch):
    monkeypatch.setattr(guard, "_MOST_MEGABYTES", 600)
    with zipfile.ZipFile("late.zip", "w") as archive:
        archive.writestr("wrong.py", WRONG)
    files = {
        "=1+1.py": "def mine(X, y):\n    raise ValueError('<script>')",
        "hw/asks.py": RIGHT.replace("labels = y", "labels = y[:n]") + "n = int(input())",
        "hw/crashes.py": "import os\nos._exit(1)",
        "hw/eats.py": "import time\nheld = b'x' * 600_000_000\ntime.sleep(60)",
        "hw/li/tool.py": "from numpy import array",
        "hw/li/wrong.py": "import tool\nopen(tool.__file__, 'w').close()\nopen('left.txt', 'w').close()\n" + RIGHT,
        "hw/own-data.py": RIGHT + "np.loadtxt('iris.txt')",
        "hw/right.ipynb": json.dumps(NOTEBOOK),
        "hw/report.pdf": "",
        "hw/wu/report.pdf": "",
    }
    status, out, err = marks(files, "=1+1.py", "hw", "late.zip", "--json", "-o", "marks.csv")
    with open("marks.csv", encoding="utf-8-sig", newline="") as table:
        rows = {row["file"]: row for row in csv.DictReader(table)}
    expected = {
        "'=1+1.py": ("does not run", "line 2: ValueError: <script>"),
        "hw/asks.py": ("does not run", "waits for typed input"),
        "hw/crashes.py": ("does not run", "ended Python itself"),
        "hw/eats.py": ("does not run", "more than 600 MB"),
        "hw/li/wrong.py": ("agrees", ""),
        "hw/own-data.py": ("agrees", ""),
        "hw/right.ipynb": ("agrees", ""),
        "hw/wu": ("no code", "No Python file"),
        "late.zip/wrong.py": ("differs", "class"),
    }
    assert status == 1 and list(rows) == list(expected) and "no sandbox" in err and "hw/report.pdf" in err
    for (verdict, finding), row, facts in zip(expected.values(), rows.values(), json.loads(out), strict=True):
        assert row["verdict"] == verdict and finding in row["finding"]
        assert (facts["file"], facts["ok"]) == (row["file"].lstrip("'"), verdict == "agrees")
        assert facts["agree"] == int(row["agree"])
    assert rows["'=1+1.py"]["finding"].startswith("'=") and "k = the number of" in rows["hw/right.ipynb"]["remarks"]
    assert Path("hw/li/tool.py").read_text() == files["hw/li/tool.py"] and not list(Path().rglob("left.txt"))

    assert "your step" not in rows["late.zip/wrong.py"]["finding"], "It never calls show."

    (scene,) = load_lesson(Path(json.loads(out)[-1]["smallest"]["scene"])).scenes
    assert path_of(scene.setups[0]).read_text() == WRONG
    pages = {file: Path(row["page"].lstrip("'")).read_text(encoding="utf-8") for file, row in rows.items()}
    assert not any(re.search(f"<script>|<b>|{re.escape(Path.cwd().name)}", page) for page in pages.values())
    picture = imageio.imread(base64.b64decode(re.search('base64,(.*?)"', pages["late.zip/wrong.py"])[1]))
    assert picture.shape[1] == 960 and picture[:, :480].std() > 5 and picture[:, 480:].std() > 5


def test_a_submission_of_several_files_gets_one_row(marks):
    files = {
        "hw/li/main.py": "from tools import far\n" + RIGHT + "input()",
        "hw/li/tools.py": "def far(X, means):\n    return X[:, None, None, 9] - means",
        "hw/li/numpy.py": "",
        "hw/wu/algo.py": "def seeded(X, y):\n    return 1 / 0",
        "hw/wu/run.py": "import algo",
    }
    _, out, err = marks(files, "hw", "--json")
    rows = {each["file"]: each["ok"] for each in json.loads(out)}
    assert rows == {"hw/li/main.py": True, "hw/li/numpy.py": False, "hw/wu/algo.py": False}
    assert "hw/li/tools.py" in err and "hw/wu/run.py" in err


def test_a_seed_that_the_code_has_moved_is_drawn_in_its_new_class(marks):
    def drawn(end):
        Path("mine.py").write_text(f"def mine(X, y):\n    return {end}")
        assert main(["export", "blobs", "--points", "12", "-a", "mine.py", "-o", "end.png"]) == 0
        picture = imageio.imread("end.png")[..., :3].astype(int)
        return np.count_nonzero(picture[..., 2] - picture[..., 0] > 100)

    assert drawn("0 * y") > drawn("y.clip(0)"), "More is in the first class's blue."


def test_one_notebook_is_reported_as_one_file_is(marks):
    status, out, _ = marks({"hw.ipynb": json.dumps(NOTEBOOK)}, "hw.ipynb")
    assert status == 0 and out.startswith("hw.ipynb agrees with seeded-kmeans on all")


@pytest.mark.parametrize(
    ("words", "message"),
    [("hw nowhere", "no file nowhere"), ("hw", "no Python file or notebook"), ("hw -o marks.xlsx", "with .csv")],
)
def test_a_mistyped_command_runs_nothing(marks, words, message):
    status, _, err = marks({"hw/a.pdf": ""}, *words.split())
    assert status == 2 and message in err
