"""Scenes, files, runs and experiments with a numeric target, and the lesson about them."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

from ssl_core import COREG, TSVM, evaluate
from ssl_core.experiments.evaluation import run_experiment
from ssl_core.experiments.plan import Plan, split_rows
from ssl_core.runs.running import run_to_end
from ssl_core.runs.tasks import SQUARED_ERROR
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Setup
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from ssl_core.tables.importing import ImportOptions, to_scene
from ssl_core.tables.reading import read_table, table_from_text
from ssl_core.tables.writing import write_points
from ssl_core.text import InputError
from tests.benchmarks import regression
from tests.core.lessons.test_lessons import COURSE, played, point, quotes

SINC = builtin("sinc", points=50, labeled=12)


def error(log, step=-1):
    return log[step].metrics[SQUARED_ERROR]


def test_the_built_in_set_is_sin_x_over_x():
    x = SINC.points[:, 0]
    assert SINC.target.truth == pytest.approx(np.sin(x) / x) and SINC.is_labeled.sum() == 12
    assert (SINC.labels < 0).all() and not SINC.classes


@pytest.mark.parametrize("standardize", [False, True])
def test_a_run_and_its_baseline_are_scored_on_the_hidden_values(standardize):
    scene, given, truth = replace(SINC, standardize=standardize), SINC.is_labeled, SINC.target.truth
    own, alone = (run_to_end(scene, Setup("coreg", supervised=flag)).log for flag in (False, True))
    plain = KNeighborsRegressor(3).fit(SINC.points[given], truth[given]).predict(SINC.points)
    assert error(alone) == pytest.approx(error(own, 0)) == np.mean((plain - truth)[~given] ** 2)
    fitted = COREG().fit(own.X, SINC.target.values).transduction_
    assert error(own) == pytest.approx(np.mean((fitted - truth)[~given] ** 2))


def test_an_algorithm_that_does_not_fit_the_scene_says_so():
    with pytest.raises(InputError, match="is for classes.*Choose COREG"):
        run_to_end(SINC, Setup("tsvm"))
    with pytest.raises(InputError, match="COREG predicts numbers"):
        run_to_end(builtin("moons"), Setup("coreg"))
    with pytest.raises(InputError, match="is for classes"):
        run_experiment({"": SINC}, {"tsvm": TSVM()}, Plan())
    with pytest.raises(InputError, match="No point has a value"):
        run_to_end(SINC.with_labels_kept(0))


def test_a_saved_scene_keeps_its_target_and_a_changed_value_is_another_run(tmp_path):
    save_lesson(Lesson((SINC,)), tmp_path / "a.json")
    (opened,) = load_lesson(tmp_path / "a.json").scenes
    assert opened.run_key == SINC.run_key and opened.target.floor == SINC.target.floor
    assert np.array_equal(opened.target.values, SINC.target.values, equal_nan=True)
    assert "NaN" not in (tmp_path / "a.json").read_text()
    assert SINC.with_points_moved(np.flatnonzero(SINC.is_labeled)[:1], np.array([0, 0.1])).run_key != SINC.run_key


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({"target": {"values": [1]}}, "one item per point"),
        ({"target": {"values": [1, "2"]}}, "a number, or null"),
        ({"target": {"values": [1, 10**400]}}, "a number, or null"),
        ({"target": {"values": [1, 2]}, "classes": ["A"], "labels": [0, None]}, "has both"),
    ],
)
def test_a_bad_target_in_a_file_is_named(tmp_path, entries, message):
    content = {"format": "sslviz-scene", "version": 2, "points": [[0, 0], [1, 1]], **entries}
    (tmp_path / "a.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match=message):
        load_lesson(tmp_path / "a.json")


def test_a_table_gives_its_target_with_minus_one_as_a_value():
    table = table_from_text("size,price\n1.5,-1\n2.5,?\n3.5,7\n4.5,\n", name="t")
    scene = to_scene(table, ImportOptions(numeric_target=True)).scene
    assert np.array_equal(scene.target.values, [-1, np.nan, 7, np.nan], equal_nan=True)
    assert scene.target.name == "price" and scene.is_curve and scene.setups == (Setup("coreg"),)
    marked = to_scene(table, ImportOptions(numeric_target=True, unlabeled=("-1",))).scene
    assert marked.is_labeled.tolist() == [False, False, True, False]
    with pytest.raises(InputError, match="row 3 holds 'dear'"):
        to_scene(table_from_text("size,price\n1.5,1\n2.5,dear\n3.5,2\n", name="t"), ImportOptions(numeric_target=True))


def test_written_points_come_back(tmp_path):
    write_points(SINC, tmp_path / "a.csv")
    scene = to_scene(read_table(tmp_path / "a.csv"), ImportOptions(numeric_target=True)).scene
    assert np.allclose(scene.points, SINC.points) and np.allclose(
        scene.target.values, SINC.target.values, equal_nan=True
    )


def test_an_experiment_compares_squared_errors_on_the_same_split():
    X, y = SINC.points, SINC.target.truth
    report = evaluate(COREG(), X, y, split=(30, 40, 30), repeats=2)
    scores, (labeled, _, test) = report.results[0].test, split_rows(np.zeros(50, int), report.plan, 0, None)
    plain = KNeighborsRegressor(3).fit(X[labeled], y[labeled]).predict(X[test])
    assert scores.supervised_squared_errors[0] == pytest.approx(np.mean((plain - y[test]) ** 2))
    assert scores.gain == pytest.approx(scores.supervised_squared_error - scores.squared_error) and scores.gain != 0
    assert "mean squared error" in str(report) and "accuracy" not in json.dumps(report.as_dict())


def test_the_lessons_first_pick_lies_at_the_peak_where_labels_are_far_apart():
    one = played("regression")[0]
    question, _, pick = one.asked()
    x, u = one.X[:, 0], pick.say["u"]
    labeled = x[one.scene.is_labeled]
    reach = np.sort(np.abs(x[:, None] - labeled))[:, 2]
    assert abs(x[u]) < 0.5 and reach[u] > np.quantile(reach, 0.75) and quotes(question.answer, point(u))
    neighbor = np.flatnonzero(x == labeled[np.abs(labeled - x[u]).argmin()])[0]
    assert abs(x[u] - x[neighbor]) < reach[neighbor]


def test_the_lesson_and_the_course_quote_their_runs():
    _, clean, noisy = played("regression")
    (page,) = (one for one in played(COURSE) if "COREG" in one.scene.title)
    before, after = map(error, clean.logs)
    assert quotes(clean.notes, f"{before:.3g}", f"{after:.3g}", f"{1 - after / before:.0%}") and after < 0.7 * before
    assert page.scene.run_key == clean.scene.run_key and quotes(page.notes, 2005, f"{before:.3g}", f"{after:.3g}")
    before, after = map(error, noisy.logs)
    assert quotes(noisy.notes, f"{before:.3g}", f"{after:.3g}") and after > 0.97 * before


def test_the_moral_holds_on_other_samples():
    def means(noise, labeled):
        return np.mean(
            [regression.errors(regression.sinc, noise, labeled, 100, seed) for seed in range(200, 212)], axis=0
        )

    alone, own, nearest = means(0, 20)
    assert 0.45 < own / alone < 0.7 and nearest < 1.3 * own
    alone, own, _ = means(0.3, 50)
    assert own > 0.98 * alone
