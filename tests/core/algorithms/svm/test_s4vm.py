from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

from ssl_core import S4VM, TSVM, record
from ssl_core.algorithms.svm.s4vm.separators import Search, best_worst_case, gains, relabel
from ssl_core.estimator import FitWarning
from ssl_core.scenes.builtin import builtin, example


def published_gains(y, y0, candidates, risk):
    """J_t(y) = c_t · y + e_t, for labelings of ±1."""
    slopes = ((1 + risk) * candidates + (risk - 1) * y0) / 4
    return slopes @ y + ((1 - risk) * len(y) - (1 + risk) * candidates @ y0) / 4


def candidates_of(log):
    return np.array([frame.labels for frame in log if frame.key == "candidate"])


def test_counting_mended_and_new_errors_gives_the_linear_form():
    y, y0, *candidates = np.random.default_rng(0).choice([-1.0, 1.0], (7, 30))
    assert gains(y, y0, np.array(candidates), 3) == pytest.approx(published_gains(y, y0, np.array(candidates), 3))


@pytest.mark.parametrize("seed", range(6))
def test_with_enough_caution_the_choice_is_the_best_of_all_labelings(seed):
    y0, *others = np.random.default_rng(seed).choice([-1.0, 1.0], (3, 9))
    candidates = np.array(others)
    best = max(published_gains(np.array(y), y0, candidates, 3).min() for y in product([-1, 1], repeat=9))
    assert published_gains(best_worst_case(y0, candidates, 3), y0, candidates, 3).min() == best


@pytest.mark.filterwarnings("ignore::ssl_core.estimator.FitWarning")
@pytest.mark.parametrize("risk", [0.3, 1, 3])
@pytest.mark.parametrize(("dataset", "kernel"), [("moons", "rbf"), ("overlap", "linear"), ("islands", "rbf")])
def test_the_worst_case_gain_is_never_negative(dataset, kernel, risk):
    for seed in range(3):
        scene = builtin(dataset, points=60, seed=seed)
        log = record(S4VM(kernel, risk, n_starts=30, random_state=seed), scene.points, scene.labels)
        y, y0, candidates = (2.0 * labels - 1 for labels in (log[-1].labels, log[0].labels, candidates_of(log)))
        worst = published_gains(y, y0, candidates, risk).min()
        assert worst >= -1e-9 and log[-2].say["gain"] == pytest.approx(worst, abs=1e-9)


def test_a_rounded_choice_that_could_lose_is_dropped(monkeypatch):
    monkeypatch.setattr("ssl_core.algorithms.svm.s4vm.algorithm.best_worst_case", lambda baseline, *_: -baseline)
    scene = example(S4VM.guide)
    log = record(S4VM(), scene.points, scene.labels)
    assert log[-2].key == "keep" and np.array_equal(log[-1].labels, log[0].labels)


def test_the_baseline_and_every_candidate_are_the_svms_of_scikit_learn():
    scene = example(S4VM.guide)
    log, X, labeled = record(S4VM(), scene.points, scene.labels), minmax_scale(scene.points), scene.labels >= 0
    svm = SVC(C=100, gamma=1 / pdist(X).mean(), tol=1e-7)
    assert np.array_equal(log[0].labels, svm.fit(X[labeled], scene.labels[labeled]).predict(X))
    for frame in (frame for frame in log if frame.key == "candidate"):
        expected = svm.fit(X, frame.labels, np.where(labeled, 1, 0.001)).decision_function(X)
        drawn = frame.boundaries.fields[frame.boundaries.active]
        assert drawn.scores(scene.points)[:, 1] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("iterations", [12, 5000])
def test_the_searchs_objectives_are_those_of_its_models_and_sink_to_libsvms(iterations, monkeypatch):
    monkeypatch.setattr("ssl_core.algorithms.svm.s4vm.separators._ITERATIONS_PER_FIT", iterations)
    scene, random = builtin("overlap", points=40, labeled=2), np.random.RandomState(0)
    X, y = minmax_scale(scene.points), np.where(scene.labels < 0, 0, 2.0 * scene.labels - 1)
    costs = np.where(y == 0, 2.0, 20.0)
    search = Search(X, y, costs, np.where(y == 0, random.choice([-1.0, 1.0], (6, 40)), y))
    assert list(search.rounds((18, 18), random))[-1] == 0

    def objective(w, b, signs):
        return w @ w / 2 + costs @ np.maximum(1 - signs * (X @ w + b), 0)

    for shown, model, signs in zip(search.objectives(), search.models, search.labelings, strict=True):
        assert shown == pytest.approx(objective(model[:-1], model[-1], signs), rel=1e-5)
        if iterations > 12:
            svm = SVC(kernel="linear", tol=1e-7).fit(X, signs, costs)
            assert shown == pytest.approx(objective(svm.coef_[0], svm.intercept_[0], signs), rel=1e-3)


def test_the_example_holds_the_truth_among_rivals_and_gains():
    scene = example(S4VM.guide)
    log = record(S4VM(), scene.points, scene.labels)
    candidates = candidates_of(log)
    assert len(candidates) >= 3 and (candidates == scene.truth).all(axis=1).any()
    assert (log[-1].labels == scene.truth).sum() >= (log[0].labels == scene.truth).sum() + 15


@pytest.mark.filterwarnings("ignore:The first SVM gave")
def test_it_holds_where_tsvm_takes_the_wrong_gap():
    scene = builtin("islands", seed=12)
    log = record(S4VM(), scene.points, scene.labels)
    safe, plain = (np.mean(log[index].labels == scene.truth) for index in (-1, 0))
    assert safe >= plain > np.mean(TSVM().fit(scene.points, scene.labels).transduction_ == scene.truth)


def test_a_wrong_class_share_hurts_with_a_warning_and_the_right_one_mends_it():
    scene = builtin("unequal")
    with pytest.warns(FitWarning, match="give their share"):
        log = record(S4VM(), scene.points, scene.labels)
    assert np.mean(log[0].labels == scene.truth) > 0.98 and np.mean(log[-1].labels == scene.truth) < 0.8
    told = S4VM(positive_share=0.2).fit(scene.points, scene.labels)
    assert np.mean(told.transduction_ == scene.truth) > 0.98 and not told.warnings_


def test_relabeling_keeps_the_share_and_the_given_labels():
    f, y = np.array([5.0, 4, 3, 2, 1, -1]), np.array([-1.0, 0, 0, 0, 0, 0])
    assert relabel(f, y, (3, 1)).tolist() == [-1, 1, 1, -1, -1, -1]
