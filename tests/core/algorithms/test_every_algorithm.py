"""What holds for every registered algorithm: the log's contract, scikit-learn's, and the hard inputs."""

import pickle
import warnings
from dataclasses import replace
from string import Template

import numpy as np
import pytest
from sklearn.base import is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_wine
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import ssl_core
from ssl_core import record
from ssl_core.algorithms import catalog
from ssl_core.inside import Moment
from ssl_core.panes import Pane
from ssl_core.runs.running import run_to_end
from ssl_core.runs.tasks import matched_accuracy
from ssl_core.scenes.builtin import builtin, example
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.teaching.practice import has_practice, practice_questions

pytestmark = pytest.mark.filterwarnings("ignore::ssl_core.estimator.FitWarning", "error::RuntimeWarning")

ALL = list(catalog.algorithms().values())
FOR_CLASSES = [algorithm for algorithm in ALL if not algorithm.guide.is_regression]
LABELED = [algorithm for algorithm in FOR_CLASSES if algorithm.guide.uses_labels]
CLASSIFIERS = [algorithm for algorithm in FOR_CLASSES if is_classifier(algorithm())]


def over(algorithms):
    return pytest.mark.parametrize("algorithm", algorithms, ids=lambda algorithm: algorithm.guide.name)


def result(model):
    return model.transduction_ if hasattr(model, "transduction_") else model.labels_


def two_blobs(labels=(2, 2)):
    random = np.random.default_rng(0)
    truth = np.repeat([0, 1], 30)
    X = random.normal(0, 0.5, (60, 2)) + np.where(truth[:, None], [2.5, 2], [-2.5, -2])
    y = np.full(60, -1)
    y[: labels[0]], y[30 : 30 + labels[1]] = 0, 1
    return X, y, truth


def accuracy(algorithm, X, y, truth):
    found = result(algorithm().fit(X, y))
    return np.mean(found == truth) if algorithm.guide.uses_labels else matched_accuracy(found, truth)


@over(ALL)
def test_is_public_and_its_specs_match_its_parameters(algorithm):
    assert getattr(ssl_core, algorithm.__name__) is algorithm
    assert set(algorithm().get_params(deep=False)) - {"init", "standardize"} == {
        spec.name for spec in algorithm.guide.params
    }
    assert algorithm.guide.charts and algorithm.guide.citation
    # A user's subclass sends its guide to the window, which a lambda in it would prevent.
    assert pickle.loads(pickle.dumps(algorithm.guide)).name == algorithm.guide.name


@over(ALL)
def test_every_step_has_a_line_and_a_sentence_and_every_point_a_reason(algorithm):
    run = run_to_end(example(algorithm.guide))
    log, guide = pickle.loads(pickle.dumps(run.log)), algorithm.guide
    assert run.outcome.converged and not run.outcome.warnings
    for frame in log:
        assert frame.lines and all(1 <= line <= len(guide.pseudocode) for line in frame.lines)
        assert len(frame.sentence) > 10 and "nan" not in frame.sentence.split()
        assert set(Template(frame.kind.formula).get_identifiers()) <= set(frame.say)
        assert np.isfinite(list(frame.metrics.values())).all()
    assert all(any(log.series(metric)[0] for metric in chart.series) for chart in guide.charts)
    point = int(np.flatnonzero(log.given < 0)[0])
    for index in {0, len(log) // 2, len(log) - 1}:
        reasons = [text.render(class_names=log.class_names) for text in algorithm.explain(log, index, point)]
        assert all(reasons)
    assert reasons
    assert bool(practice_questions(log)) == has_practice(guide)


def brief(algorithm):
    """A network's long training would only slow these tests."""
    return algorithm(n_updates=60) if "n_updates" in algorithm().get_params() else algorithm()


@over(FOR_CLASSES)
@pytest.mark.parametrize("dataset", ["overlap", "blobs", "iris"])
def test_record_ends_where_fit_does_and_the_same_seed_gives_the_same_log(algorithm, dataset):
    scene = builtin(dataset, labeled=3)
    X, y = scene.points.copy(), scene.labels.copy()
    first, second = record(brief(algorithm), X, y), record(brief(algorithm), X, y)
    assert np.array_equal(first[-1].labels, result(brief(algorithm).fit(X, y)))
    assert [frame.sentence for frame in first] == [frame.sentence for frame in second]
    assert all(np.array_equal(a.labels, b.labels) for a, b in zip(first, second, strict=True))
    assert np.array_equal(X, scene.points) and np.array_equal(y, scene.labels)


@over(FOR_CLASSES)
@pytest.mark.parametrize("labels", [(2, 2), (30, 30)], ids=["few labels", "all labeled"])
def test_each_kind_of_step_has_its_views_and_reasons(algorithm, labels):
    X, y, truth = two_blobs(labels)
    log = record(brief(algorithm), X, y)
    firsts = {frame.key: frame for frame in reversed(log[:])}
    for frame in firsts.values():
        for point in (None, 0, 59):
            assert all(isinstance(view.show(Moment(log, frame, X, truth, point)), Pane) for view in algorithm.inside)
        for point in (0, 59):
            assert all(text.render(class_names=log.class_names) for text in algorithm.explain(log, frame.index, point))


@over(ALL)
def test_scikit_learn_checks(algorithm):
    expected = {"check_classifiers_classes": "It uses -1 as a class, and exempts only scikit-learn's own estimators."}
    expected |= getattr(algorithm, "_expected_failed_checks", {})
    with warnings.catch_warnings(action="ignore"):
        outcomes = check_estimator(brief(algorithm), expected_failed_checks=expected, on_fail=None)
    assert [(o["check_name"], o["exception"]) for o in outcomes if o["status"] == "failed"] == []


@over(ALL)
def test_a_bad_parameter_is_named(algorithm):
    X, y, _ = two_blobs()
    for spec in algorithm.guide.params:
        with pytest.raises(ValueError, match=spec.name):
            algorithm(**{spec.name: "nonsense"}).iter_fit(X, y)


@over(CLASSIFIERS)
@pytest.mark.parametrize("names", [("cat", "dog", None), (-1, 1, None), (-1, 1, np.nan), ("cat", "dog", np.nan)])
def test_results_use_the_given_names(algorithm, names):
    X, y, truth = two_blobs()
    model = algorithm().fit(X, [names[label] for label in y])
    assert list(model.classes_) == list(names[:2])
    assert list(model.transduction_) == list(model.predict(X)) == [names[label] for label in truth]


@over(LABELED)
def test_only_minus_and_plus_one_explains_the_convention(algorithm):
    X, _, truth = two_blobs()
    with pytest.raises(ValueError, match="-1 means unlabeled"):
        algorithm().fit(X, 2 * truth - 1)


@over(CLASSIFIERS)
def test_score_counts_labeled_rows_only(algorithm):
    X, y, truth = two_blobs()
    assert algorithm().fit(X, y).score(X, y) == 1
    model = algorithm().fit(X, np.where(y < 0, np.nan, 2 * y - 1))
    assert model.score(X, np.full(len(truth), -1)) == 0.5


@over(FOR_CLASSES)
@pytest.mark.parametrize("labels", [(2, 1), (1, 1)])
def test_two_clean_blobs_on_the_blank_canvas(algorithm, labels):
    assert accuracy(algorithm, *two_blobs(labels)) == 1


@over(FOR_CLASSES)
@pytest.mark.parametrize(
    "move",
    [lambda X: X * 100 + 500, lambda X: X + 1e7, lambda X: X * 1e6, lambda X: np.c_[X, np.full(len(X), 7.0)]],
    ids=["pixels", "far from zero", "huge", "constant column"],
)
def test_clean_clusters_are_found_in_any_coordinates(algorithm, move):
    X, y, truth = two_blobs()
    assert accuracy(algorithm, move(X), y, truth) == 1


@over(FOR_CLASSES)
@pytest.mark.parametrize("scale", [1e-4, 0.1, 1e3])
def test_a_drawn_scene_works_at_any_scale(algorithm, scale):
    X, y, truth = two_blobs()
    run = run_to_end(Scene(X * scale, labels=y, truth=truth), Setup(algorithm.guide.name))
    # An SVM's costs depend on scale. Where that spoils the answer, the run must name the remedy.
    advised = any("tandardize" in str(warning) for warning in run.outcome.warnings)
    assert advised or matched_accuracy(run.log[-1].labels, truth) == 1


@over(FOR_CLASSES)
def test_unscaled_wine_does_not_collapse_into_one_class(algorithm):
    X, truth = load_wine(return_X_y=True)
    y = np.where(np.arange(len(X)) % 8 == 0, truth, -1)
    assert np.bincount(result(algorithm().fit(X, y))).max() < 0.75 * len(X)


@over(CLASSIFIERS)
def test_far_points_get_finite_answers(algorithm):
    X, y, _ = two_blobs()
    model, far = algorithm().fit(X, y), [[1e6, 1e6], [-1e6, 3]]
    assert set(model.predict(far)) <= {0, 1}
    if hasattr(model, "predict_proba"):
        assert model.predict_proba(far).sum(axis=1) == pytest.approx(1)


@over(LABELED)
def test_no_unlabeled_point_gives_the_supervised_result(algorithm):
    X, _, truth = two_blobs()
    model = algorithm()
    assert np.array_equal(record(model, X, truth)[-1].labels, truth)
    assert np.array_equal(model.predict(X), truth)


@over(LABELED)
@pytest.mark.parametrize(("y", "message"), [([-1, -1, -1], "Label at least"), (["A", None, None], "second class")])
def test_too_few_labels_say_what_to_add(algorithm, y, message):
    with pytest.raises(ValueError, match=message):
        algorithm().iter_fit([[0], [1], [2]], y)


@over(ALL)
def test_no_point_says_what_to_add(algorithm):
    with pytest.raises(ValueError, match="no points"):
        algorithm().fit(np.empty((0, 2)), [])


@over(FOR_CLASSES)
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[0, 0], [0, 0], [1, 1], [1, 1], [2, 0]], [0, 1, -1, -1, -1]),
        ([[3, 3]] * 5, [0, 1, -1, -1, -1]),
        ([[i, 2 * i] for i in range(8)], [0, -1, -1, -1, -1, -1, -1, 1]),
        ([[-1, 0], [1, 0], [-2, 1], [2, 1], [-2, -1], [2, -1]], [0, 1, -1, -1, -1, -1]),
        ([[-1], [1], [2], [3]], [0, 1, -1, -1]),
        ([[0, 0], [1, 1], [0.2, 0]], [0, 1, -1]),
        ([[0, 0], [1, 1]], [0, 1]),
    ],
    ids=["two labels in one place", "one place", "a line", "vertical boundary", "one-sided", "three", "two"],
)
def test_degenerate_points_give_a_finite_result(algorithm, X, y):
    X = np.array(X, dtype=float)
    log = record(algorithm(), X, y)
    assert set(log[-1].labels) <= {0, 1}
    for frame in log:
        assert np.isfinite(list(frame.metrics.values())).all()
        assert frame.field is None or np.isfinite(frame.field.scores(X)).all()


@over(FOR_CLASSES)
def test_the_supervised_counterpart_runs_beside_it(algorithm):
    X, y, truth = two_blobs()
    scene = Scene(X, labels=y)
    run = run_to_end(replace(scene, setups=(Setup(algorithm.guide.name, supervised=True),)))
    assert np.array_equal(run.log[-1].labels, truth)


# To naive Bayes' few bins, the gap between two clusters is no wider than a cut through both.
@over([algorithm for algorithm in CLASSIFIERS if algorithm is not ssl_core.NaiveBayesEM])
@pytest.mark.parametrize("size", [3, 6, 12])
def test_a_few_points_clicked_side_by_side_are_told_apart(algorithm, size):
    truth = np.repeat([0, 1], size)
    X = np.random.default_rng(2).normal(0, 0.45, (2 * size, 2)) + np.where(truth[:, None], [3, 0], [-3, 0])
    y = np.where(np.arange(2 * size) % size == 0, truth, -1)
    assert accuracy(algorithm, X, y, truth) == 1


@over([algorithm for algorithm in FOR_CLASSES if "estimator" in algorithm().get_params()])
@pytest.mark.parametrize("learner", [CalibratedClassifierCV(SVC()), make_pipeline(CalibratedClassifierCV(SVC(), cv=3))])
def test_a_calibrated_learner_works_with_one_label_per_class(algorithm, learner):
    X, y, truth = two_blobs(labels=(1, 1))
    assert np.mean(algorithm(estimator=learner).fit(X, y).transduction_ == truth) > 0.95
