"""The warm-started solver against LIBSVM at a tight tolerance, and against its own dual."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel
from sklearn.svm import SVC

from ssl_core.solvers.svm import Svm, default_gamma

pytestmark = pytest.mark.filterwarnings("error")
both_kernels = pytest.mark.parametrize("rbf", [False, True], ids=["linear", "rbf"])


def gram(X, gamma):
    return linear_kernel(X - X.mean(axis=0)) if gamma is None else rbf_kernel(X, gamma=gamma)


def problems(X, random):
    """What the TSVM poses: the labels alone, then all points, through swaps and doublings."""
    signs = np.where(X[:, 0] + random.normal(0, 0.7, len(X)) > 0, 1.0, -1.0)
    signs[:2] = 1, -1
    costs = random.uniform(0.5, 2, len(X))
    yield signs, costs * (np.arange(len(X)) < 6)
    costs[6:] *= 0.02
    for _ in range(3):
        yield signs, costs
        signs[random.choice(np.arange(6, len(X)), 2, replace=False)] *= -1
        yield signs, costs
        costs[6:] *= 8


@both_kernels
@pytest.mark.parametrize(("n", "d"), [(12, 1), (80, 2), (60, 5), (70, 30), (20, 50)])
@pytest.mark.parametrize("seed", range(2))
def test_each_warm_solve_agrees_with_libsvm(rbf, n, d, seed):
    random = np.random.default_rng(seed)
    X, unseen = random.normal(size=(n, d)), random.normal(size=(10, d))
    gamma = default_gamma(X) if rbf else None
    svm, kernel = Svm(X, gamma), {"kernel": "rbf", "gamma": gamma} if rbf else {"kernel": "linear"}
    for signs, costs in problems(X, random):
        scores, used = svm.solve(signs, costs), costs > 0
        svc = SVC(tol=1e-6, **kernel).fit(X[used], signs[used], sample_weight=costs[used])
        duals = svc.dual_coef_[0]
        support = svc.support_vectors_
        norm = duals @ (rbf_kernel(support, gamma=gamma) if rbf else linear_kernel(support)) @ duals
        assert svm.objective() == pytest.approx(np.abs(duals).sum() - norm / 2, rel=1e-5)
        assert scores == pytest.approx(svc.decision_function(X), abs=1e-3)
        assert svm.field().scores(unseen)[:, 1] == pytest.approx(svc.decision_function(unseen), abs=1e-3)
    assert svm.converged


@both_kernels
@pytest.mark.parametrize(
    "spoil",
    [
        np.round,
        lambda X: X[np.arange(len(X)) % 7],
        lambda X: X[:, :1] * np.arange(1, X.shape[1] + 1),
        lambda X: X * np.logspace(-2, 2, X.shape[1]),
        lambda X: X * 1e-3,
        np.zeros_like,
    ],
    ids=["lattice", "duplicates", "a line", "unequal scales", "tiny", "one place"],
)
def test_degenerate_points_leave_no_duality_gap(rbf, spoil):
    for seed, d in enumerate((1, 2, 3, 20)):
        random = np.random.default_rng(seed)
        X = spoil(random.normal(size=(50, d)))
        gamma = default_gamma(X) if rbf else None
        svm = Svm(X, gamma)
        for signs, costs in problems(X, random):
            svm.solve(signs, costs)
            duals = svm.duals()
            alphas = signs * duals
            assert (alphas > -1e-9).all() and (alphas < costs + 1e-9).all() and abs(duals.sum()) < 1e-8
            assert svm.objective() == pytest.approx(
                alphas.sum() - duals @ gram(X, gamma) @ duals / 2, rel=1e-5, abs=1e-6
            )
        assert svm.converged


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e3, 0), (1e12, 0), (1, 1e7)])
def test_the_widest_margin_is_found_at_any_scale_and_offset(scale, offset):
    X = np.array([[-2.0, 0], [-2, 5], [2, 1], [6, 3]]) * scale + offset
    assert Svm(X).solve(np.array([-1.0, -1, 1, 1]), np.ones(4)) == pytest.approx([-1, -1, 1, 3], abs=1e-6)


@both_kernels
def test_a_field_and_a_copy_are_untouched_by_later_solves(rbf):
    random = np.random.default_rng(0)
    X = random.normal(size=(40, 2))
    signs, costs = np.sign(X[:, 0]), np.ones(40)
    svm = Svm(X, 0.5 if rbf else None)
    scores, field, copy = svm.solve(signs, costs).copy(), svm.field(), svm.copy()
    svm.solve(np.sign(X[:, 1]), costs)
    assert field.scores(X)[:, 1] == pytest.approx(scores)
    assert copy.solve(signs, costs) == pytest.approx(scores)
