import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import GaussianNB

from ssl_core.solvers.learners import COST, LEARNERS, confidences, logistic_regression, make_learner

every_learner = pytest.mark.parametrize("name", LEARNERS)


def blobs(n_classes):
    truth = np.arange(60) % n_classes
    return np.array([[-3, -3], [3, 3], [9, -9]])[truth] + np.random.default_rng(0).normal(0, 0.4, (60, 2)), truth


@every_learner
@pytest.mark.parametrize(("n_classes", "n_labels"), [(2, 2), (2, 3), (3, 3), (3, 30)])
@pytest.mark.parametrize(("scale", "offset"), [(1e-6, 0), (1e6, 0), (1, 1e7)])
def test_few_labels_are_enough_at_any_scale(name, n_classes, n_labels, scale, offset):
    X, truth = blobs(n_classes)
    moved = X * scale + offset
    plain, model = (make_learner(name).fit(points[:n_labels], truth[:n_labels]) for points in (X, moved))
    assert np.array_equal(model.predict(moved), truth)
    assert confidences(model, moved) == pytest.approx(confidences(plain, X), abs=0.01)


@every_learner
@pytest.mark.parametrize("X", [[[0.1, 3]] * 3, [[0, 7], [0, 7], [1, 7]]])
def test_duplicates_and_constant_columns_give_valid_confidences(name, X):
    found = confidences(make_learner(name).fit(X, [0, 1, 1]), np.array([[0, 7], [1e6, -1e6]]))
    assert (found >= 0).all() and found.sum(axis=1) == pytest.approx(1)


def test_a_learner_without_probabilities_is_cloned_and_judged_by_its_margin():
    X, truth = blobs(2)
    given = RidgeClassifier()
    model = make_learner(given).fit(X, truth)
    assert not hasattr(given, "coef_")
    assert confidences(model, X)[:, 1] == pytest.approx(1 / (1 + np.exp(-2 * model.decision_function(X))))


@pytest.mark.parametrize("weighted", [False, True])
def test_naive_bayes_is_scikit_learns_with_a_prior_on_the_variances(weighted):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(60, 3)) * (1, 2, 3), random.integers(3, size=60)
    weights = random.uniform(0.1, 2, 60) if weighted else None
    expected = GaussianNB(var_smoothing=0).fit(X, y, weights)
    variance = np.average((X - np.average(X, axis=0, weights=weights)) ** 2, axis=0, weights=weights).mean()
    expected.var_ += 0.25 * variance / expected.class_count_[:, None]
    found = make_learner("naive-bayes").fit(X, y, weights)
    np.testing.assert_allclose(found.predict_proba(X), expected.predict_proba(X))


def test_logistic_regression_minimizes_the_loss_with_its_cost_in_any_scikit_learn():
    X, truth = blobs(2)
    model = logistic_regression(0.01, tol=1e-10).fit(X, truth)
    # At the minimum of |w|^2 / 2 + C * loss, the gradient is zero.
    assert model.coef_[0] == pytest.approx(0.01 * (truth - model.predict_proba(X)[:, 1]) @ X, rel=1e-4)


@pytest.mark.parametrize("form", [np.array, csr_array])
@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("n_points", [2, 9, 200])
def test_logistic_regression_of_two_classes_is_scikit_learns(form, is_weighted, n_points):
    random, y = np.random.default_rng(0), np.arange(n_points) % 2 * 3 + 1
    X, weights = random.normal(size=(n_points, 3)) + y[:, None] / 2, random.random(n_points) if is_weighted else None
    X -= np.average(X, axis=0, weights=weights)
    X = form(X / np.sqrt(np.average((X**2).mean(axis=1), weights=weights)))
    ours, theirs = (model.fit(X, y, weights) for model in (make_learner("logistic"), logistic_regression(COST)))
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-9)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-9)
    assert (ours.predict(X) == theirs.predict(X)).all()
