"""Each remedy of an SVM mends the case that its warning is about."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_digits, load_iris, load_wine, make_blobs
from sklearn.preprocessing import scale

from ssl_core import S4VM, TSVM, LaplacianSVM, LowDensitySeparation
from ssl_core.estimator import FitWarning
from ssl_core.scenes.builtin import builtin


def accuracies(model, X, y, truth, warning):
    """Before and after the first remedy, which must also end the warning."""
    with pytest.warns(FitWarning, match=warning):
        model.fit(X, y)
    mended = clone(model).set_params(**model._remedies[0].params).fit(X, y)
    assert not mended.warnings_
    return [np.mean(each.transduction_ == truth) for each in (model, mended)]


def a_few_labels(truth, seed=0):
    random, y = np.random.default_rng(seed), np.full(len(truth), -1)
    for c in np.unique(truth):
        y[random.choice(np.flatnonzero(truth == c), random.integers(1, 4))] = c
    return y


def test_the_svms_share_frees_the_candidates():
    scene = builtin("unequal")
    before, after = accuracies(S4VM(), scene.points, scene.labels, scene.truth, "class share")
    assert before < 0.8 and after > 0.98


def test_the_svms_share_is_not_offered_where_it_finds_no_gap_and_would_lose():
    scene = builtin("moons", points=100, labeled=1, seed=5)
    with pytest.warns(FitWarning, match="class share"):
        held = S4VM().fit(scene.points, scene.labels)
    freed = S4VM(positive_share=0.71).fit(scene.points, scene.labels)
    assert not held._remedies
    assert np.mean(freed.transduction_ == scene.truth) < np.mean(held.transduction_ == scene.truth) - 0.05


def test_tsvm_offers_no_share_for_a_small_cluster_that_either_class_may_own():
    scene = builtin("islands", points=100, labeled=1, seed=2)
    plain, shared = (TSVM(start=start).fit(scene.points, scene.labels) for start in ("predicted", "share"))
    assert not plain._remedies
    assert np.mean(shared.transduction_ == scene.truth) < np.mean(plain.transduction_ == scene.truth)


def test_a_higher_power_mends_a_flat_f():
    X, truth = load_wine(return_X_y=True)
    before, after = accuracies(LaplacianSVM(power=1), scale(X), a_few_labels(truth), truth, "so flat")
    assert after > before + 0.2


def test_more_neighbors_mend_a_flat_f_where_a_higher_power_does_not():
    scene = builtin("islands", seed=1)
    before, after = accuracies(LaplacianSVM(), scene.points, scene.labels, scene.truth, "so flat")
    assert before < 0.6 and after > 0.98


def test_tsvm_does_not_warn_of_a_middle_class_that_loses_only_its_own_turn():
    X, truth = load_iris(return_X_y=True)
    y = np.where(np.arange(150) % 25 == 0, truth, -1)
    with pytest.warns(FitWarning, match="almost no unlabeled"):
        TSVM().fit(X, np.where(y < 0, -1, y == 1))
    model = TSVM().fit(X, y)
    alone = TSVM().fit(X[y >= 0], y[y >= 0]).predict(X)
    assert not model.warnings_ and np.mean(model.transduction_ == truth) > np.mean(alone == truth)


def test_trusting_the_labels_mends_a_push_that_overrules_them():
    X, truth = (part[:500] for part in load_digits(return_X_y=True))
    before, after = accuracies(LowDensitySeparation(rho=8, cost=1), X, a_few_labels(truth, seed=1), truth, "The push")
    assert after > before + 0.1


def test_a_lower_rho_lets_a_wide_gap_be_computed():
    X, truth = make_blobs([40, 40], centers=[(0, 0), (8, 0)], random_state=0)
    y = np.where(np.isin(np.arange(80), [np.argmin(truth), np.argmax(truth)]), truth, -1)
    X[np.flatnonzero(y < 0)[0]] = 0, 40
    assert accuracies(LowDensitySeparation(rho=200), X, y, truth, "too wide")[1] > 0.95
