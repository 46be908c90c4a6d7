import csv

import numpy as np
import pytest

from ssl_core.runs.running import run_to_end
from ssl_core.scenes.scene import Feature, Scene, Setup
from ssl_core.tables.importing import to_scene
from ssl_core.tables.reading import read_table
from ssl_core.tables.writing import write_points, write_results

POINTS = np.array([[0.1, 0], [0.3, 1], [0.2, 0], [5.1, 1], [5.3, 0], [5.2, 1]])


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    "classes", [("=1+1", "@x"), ("007", "1e3"), ("好瓜", "坏瓜"), ("NA", "?"), ("-1", "0"), ('a,"b"', "<b>x</b>")]
)
@pytest.mark.parametrize("labels", [[0, -1, -1, 1, -1, -1], [0, 0, 0, 1, 1, 1]])
def test_points_come_back_as_they_were(classes, labels, tmp_path):
    features = (Feature("=size"), Feature("grade", ("1", "2")))
    write_points(Scene(POINTS, np.array(labels), classes=classes, features=features), tmp_path / "points.csv")
    scene = to_scene(read_table(tmp_path / "points.csv")).scene
    assert scene.features == features and scene.points.tolist() == POINTS.tolist()
    assert [scene.classes[c] if c >= 0 else None for c in scene.labels] == [[*classes, None][c] for c in labels]


def test_results_keep_class_names_as_text_and_open_again_as_the_same_data(tmp_path):
    scene = Scene(POINTS, np.array([0, -1, -1, 1, -1, -1]), classes=("=1+1", "3-4"))
    run = run_to_end(scene, Setup("label-propagation", {"n_neighbors": 2}))
    write_results(scene, run, tmp_path / "results.csv")
    rows = rows_of(tmp_path / "results.csv")
    assert [row["given label"] for row in rows] == ["'=1+1", "", "", "'3-4", "", ""]
    assert [row["predicted label"] for row in rows] == ["'=1+1"] * 3 + ["'3-4"] * 3
    assert [float(row["confidence"]) for row in rows] == pytest.approx(run.outcome.confidence, abs=1e-6)
    again = to_scene(read_table(tmp_path / "results.csv")).scene
    assert again.points.tolist() == POINTS.tolist() and (again.labels >= 0).sum() == 2
