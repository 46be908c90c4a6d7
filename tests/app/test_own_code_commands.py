"""A user's Python file on the command line."""

import json

import imageio.v3 as iio
import pytest
from sslviz.cli.main import main

from ssl_core.own.files import file_setup
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson
from ssl_core.scenes.scene_file import save_lesson

CODE = """
from pathlib import Path
from sklearn.svm import SVC
from ssl_core import show

Path(__file__).with_name("trace").touch()
print("loading")
svm = SVC()

def mine(X, y, steps=2):
    for step in range(steps):
        print("working")
        y[y < 0] = 1
        show(y, "<b>{step}</b>", model=SVC().fit(X, y), number=step)
    return y
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(CODE)
    return tmp_path / "mine.py"


def test_run_and_evaluate_print_only_their_results(mine, capsys):
    assert main(["run", "example", "-a", "mine.py", "--set", "steps=3", "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["steps"] == 3 and "working" in printed.err
    assert main(["evaluate", "moons", "-a", "mine.py:mine:steps=1", "mine.py:svm", "--repeats", "2", "--json"]) == 0
    results = json.loads(capsys.readouterr().out)["results"]
    assert [result["algorithm"] for result in results] == ["mine.py:mine", "mine.py:svm"]
    assert results[0]["params"] == {"steps": 1}


def test_a_scene_runs_its_file_only_if_the_command_names_it(mine, tmp_path, capsys, qapp):
    setup = file_setup("mine.py")
    scene = builtin("moons", 30).with_setup(type(setup)("mine.py", {"steps": 4}, folder=setup.folder))
    save_lesson(Lesson((scene,)), tmp_path / "scene.json")
    for command in (
        "run scene.json",
        "run scene.json --set steps=1",
        "run scene.json -a supervised",
        "evaluate scene.json",
        "export scene.json -o a.gif",
        "export scene.json --scene all -o a.html",
    ):
        assert main(command.split()) == 2
        assert "only if you allow it" in capsys.readouterr().err and not (tmp_path / "trace").exists()
    assert (
        main(["export", "scene.json", "-a", "mine.py", "--pseudocode", "--charts", "--no-motion", "-o", "a.gif"]) == 0
    )
    assert len(iio.imread("a.gif")) == 4 and (tmp_path / "trace").exists()


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize(
    ("code", "learner"),
    [("def mine(X, y): return y", "nearest labeled point"), ("import sklearn.svm\nm = sklearn.svm.SVC()", "theirs.py")],
)
def test_the_plot_of_labels_only_names_the_learner_that_it_shows(tmp_path, code, learner):
    (file := tmp_path / "theirs.py").write_text(code)
    assert main(["export", "moons", "-a", str(file), "-a", "supervised", "-o", str(tmp_path / "a.svg")]) == 0
    assert f"Labels only ({learner})" in (tmp_path / "a.svg").read_text(encoding="utf-8")
