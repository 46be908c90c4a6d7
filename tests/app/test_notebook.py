import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sslviz
from PIL import Image
from scipy import sparse

from ssl_core import TSVM, HarmonicFunction, SeededKMeans, show
from ssl_core.own.files import approved
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.scene_file import load_lesson

pytestmark = pytest.mark.usefixtures("qapp")

POWER = 2


def distances(X, others):
    return (np.abs(X[:, None] - others) ** POWER).sum(axis=2)


def nearest(X, y):
    labels = y[y >= 0][distances(X, X[y >= 0]).argmin(axis=1)]
    show(labels, "Take the nearest label.")
    return labels


@pytest.fixture
def data():
    return sslviz.load("moons", points=20, labeled=2)


def test_importing_loads_no_library():
    code = "import sslviz, sys; assert not {'numpy', 'PySide6'} & set(sys.modules); assert 'animate' in dir(sslviz)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_load_takes_a_file_with_the_commands_options(tmp_path):
    (path := tmp_path / "a.csv").write_text("kind,a,b,c\ncat,1,2,0\n,3,4,0\ndog,5,6,1\n")
    X, y, truth = sslviz.load(path, label_column="kind", features=["a", "b"], drop_bad_rows=False)
    assert (X.tolist(), y.tolist(), truth.tolist()) == ([[1, 2], [3, 4], [5, 6]], [0, -1, 1], [0, -1, 1])
    with pytest.raises(TypeError, match="no keyword 'colour'"):
        sslviz.load(path, colour=1)
    with pytest.raises(ValueError, match="--points"):
        sslviz.load("moons", points="many")


def test_each_algorithm_ends_as_it_does_alone(data):
    X, y, truth = data
    film = sslviz.animate([nearest, TSVM(c_labeled=5), "seeded-kmeans", "supervised"], X, y, truth=truth)
    alone = [nearest(X, y), TSVM(c_labeled=5).fit(X, y).transduction_, SeededKMeans().fit(X, y).labels_, nearest(X, y)]
    assert [log[-1].labels.tolist() for log in film.logs] == [labels.tolist() for labels in alone]
    assert "20 points: nearest (1 step)" in repr(film)


def test_save_takes_the_commands_options(data, tmp_path):
    film = sslviz.animate(nearest, *data[:2], theme="dark")
    with Image.open(film.save(tmp_path / "a.png", size=(480, 270), pseudocode=True)) as picture:
        assert picture.size == (480, 270)
        assert max(picture.convert("RGB").getpixel((1, 1))) < 80
    with pytest.raises(TypeError, match="no keyword 'colour'"):
        film.save(tmp_path / "b.gif", colour="red")
    with pytest.raises(ValueError, match="Cannot tell the format"):
        film.save(tmp_path / "b.doc")
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]


def test_a_dataframe_brings_its_names():
    table = pd.DataFrame({"mass": [1, 2, 8, 9], "coat": list("aabb"), "kind": ["<b>cat", None, None, "dog"]})
    film = sslviz.animate(
        nearest, table[["mass", "coat"]], table["kind"].astype("category"), truth=["<b>cat"] * 2 + ["dog", "eel"]
    )
    assert [(feature.name, feature.categories) for feature in film._scene.features] == [
        ("mass", None),
        ("coat", ("a", "b")),
    ]
    assert film._scene.truth.tolist() == [0, 0, 1, 2]
    assert film.logs[0].class_names == ("<b>cat", "dog")
    assert "<b>" not in film._repr_html_()


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_a_given_graph_is_drawn_at_its_positions(form):
    W = np.diag([1, 1, 1, 0.1, 1.0], 1)
    places = {node: (node % 2, node) for node in range(6)}
    y = [0, -1, -1, -1, -1, 1]
    film = sslviz.animate(HarmonicFunction(graph="precomputed"), form(W + W.T), y, positions=places, inside=True)
    assert film.logs[0][-1].labels.tolist() == [0, 0, 0, 0, 1, 1]
    assert film.logs[0][-1].edges.pairs.tolist() == [[node, node + 1] for node in range(5)]
    assert film._scene.points.tolist() == [list(place) for place in places.values()]
    assert "<iframe" in film._repr_html_()
    with pytest.raises(ValueError, match="Add positions"):
        sslviz.animate(HarmonicFunction(graph="precomputed"), form(W + W.T), y)


def test_the_users_own_function_is_drawn_on_the_graph():
    film = sslviz.animate(nearest, [[0, 1, 0], [1, 0, 2], [0, 2, 0]], [0, -1, 1], positions=[[0, 0], [1, 1], [2, 0]])
    assert film.logs[0][-1].edges.pairs.tolist() == [[0, 1], [1, 2]]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"algorithms": [nearest] * 5}, "at most 4"),
        ({"X": [[0, 0], [1, np.nan], [2, 2]]}, "'y' has no usable value in row 1"),
        ({"X": [1, 2, 3]}, "a row for each point"),
        ({"truth": [0, 1]}, "2 entries in truth"),
        ({"truth": list("abb")}, "name the classes alike"),
        ({"must_link": [(0, 7)]}, "names row 7"),
        ({"positions": [[0, 0]] * 2}, "2 entries|two coordinates|3 entries"),
        ({"y": None}, "No point has a label"),
    ],
)
def test_bad_input_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        sslviz.animate(**{"algorithms": nearest, "X": [[0, 0], [1, 1], [2, 2]], "y": [0, -1, 1]} | changes)


def test_the_window_gets_a_function_with_all_that_it_uses(data, tmp_path, monkeypatch):
    started = []
    film = sslviz.animate([nearest, TSVM(c_labeled=5)], *data[:2])
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    monkeypatch.setattr(subprocess, "Popen", lambda command, **_: started.append(command))
    film.open()
    scene = load_lesson(Path(started[0][-1])).scenes[0]
    assert scene.setups[1].params == {"c_labeled": 5}
    assert run_to_end(scene, approved(scene.setups[0])).log[-1].labels.tolist() == nearest(*data[:2]).tolist()
