"""Graphs, label propagation and the harmonic function against dense formulas and exact arithmetic."""

import math
from fractions import Fraction
from unittest import mock

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine
from sklearn.svm import SVC

from ssl_core import HarmonicFunction, LabelPropagation, record
from ssl_core.algorithms.graph import spreading
from ssl_core.algorithms.graph.scores import Scores
from ssl_core.estimator import FitWarning
from ssl_core.scenes.builtin import builtin
from ssl_core.solvers.graphs import full_graph, knn_graph

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
both = pytest.mark.parametrize("method", [LabelPropagation, HarmonicFunction])
graphs = pytest.mark.parametrize("graph", ["knn", "full"])


def column(*values):
    return np.array(values, dtype=float)[:, None]


def cloud(n=60, features=2, seed=0):
    X, y = np.random.default_rng(seed).normal(size=(n, features)), np.full(n, -1)
    y[:6] = [0, 1, 2, 0, 1, 2]
    return X, y, (y[:, None] == np.arange(3)).astype(float)


def weights(X, sigma, k=None):
    distances = cdist(X, X) + np.diag(np.full(len(X), np.inf))
    near = distances <= np.sort(distances, axis=1)[:, [k - 1 if k else -2]]
    return np.exp(-(distances**2) / (2 * sigma**2)) * (near | near.T)


def normalized(W):
    return W / np.sqrt(np.outer(W.sum(axis=1), W.sum(axis=1)))


def shares(F):
    return F / F.sum(axis=1, keepdims=True)


def reasons(log, index, point):
    return " ".join(text.render(class_names=log.class_names) for text in log.algorithm.explain(log, index, point))


@pytest.mark.parametrize("features", [2, 20])
@pytest.mark.parametrize("offset", [0, 1e6])
def test_graphs_match_the_dense_formula(features, offset):
    X = cloud(features=features)[0]
    knn, full = knn_graph(X + offset, 4), full_graph(X + offset, 4)
    assert knn.sigma == full.sigma == pytest.approx(np.sort(cdist(X, X), axis=1)[:, 1:5].mean())
    assert np.allclose(knn.weights.toarray(), weights(X, knn.sigma, 4))
    assert np.allclose(full.weights.toarray(), weights(X, knn.sigma))
    assert np.allclose(knn.normalized().toarray(), normalized(weights(X, knn.sigma, 4)))
    edges = knn.edges()
    assert len(edges.pairs) == knn.weights.nnz // 2 and np.allclose(edges.weights, full.weights[tuple(edges.pairs.T)])


@pytest.mark.filterwarnings("ignore:Every unlabeled point got the class")
def test_a_large_full_graph_draws_its_heaviest_edges_and_says_so():
    X, y, _ = cloud(100)
    frame = record(LabelPropagation(graph="full", sigma=1.0), X, y)[1]
    assert "only the heaviest are drawn" in frame.sentence
    assert np.allclose(np.sort(frame.edges.weights), np.sort(np.triu(weights(X, 1)).ravel())[-1500:])


@both
def test_copies_of_a_point_do_not_cut_it_off(method):
    X = np.repeat(column(0, 1, 2, 10, 11, 12), 20, axis=0)
    y = np.full(120, -1)
    y[[19, 119]] = 0, 1
    model = method(n_neighbors=2).fit(X, y)
    assert not model.unreached_.any() and np.array_equal(model.transduction_, np.repeat([0, 1], 60))


@graphs
@pytest.mark.parametrize(
    ("alpha", "max_iter", "end"), [(0.99, None, "limit"), (0.5, 500, "converged"), (0.8, 1, "limit")]
)
@pytest.mark.filterwarnings("ignore:Every unlabeled point got the class")
def test_propagation_ends_at_the_closed_form(graph, alpha, max_iter, end):
    X, y, Y = cloud()
    model = LabelPropagation(graph=graph, sigma=0.7, alpha=alpha, tol=1e-12, max_iter=max_iter)
    log = record(model, X, y)
    S = normalized(weights(X, 0.7, 8 if graph == "knn" else None))
    F = (1 - alpha) * np.linalg.solve(np.eye(len(X)) - alpha * S, Y)
    assert log[-2].key == end and np.allclose(model.label_distributions_, shares(F), atol=1e-9, rtol=0)
    assert np.array_equal(model.transduction_, np.where(y >= 0, y, F.argmax(axis=1)))
    assert f"add up to {F[30].sum():.3g}" in reasons(log, len(log) - 1, 30)


def test_every_shown_round_is_that_round_of_figure_13_5():
    X, y, Y = cloud(150)
    log = record(LabelPropagation(n_neighbors=5, sigma=0.4), X, y)
    S, rounds = normalized(weights(X, 0.4, 5)), [Y]
    for _ in range(100):
        rounds.append(0.99 * S @ rounds[-1] + 0.01 * Y)
    shown = [frame for frame in log if frame.say.get("t")]
    assert {frame.key for frame in shown} == {"spread", "arrive", "settle"}
    for frame in shown:
        F = rounds[frame.say["t"]]
        assert np.array_equal(frame.labels[6:], np.where(F.any(axis=1), F.argmax(axis=1), -1)[6:])
    assert f"{shares(F)[40].max():.3g}" in reasons(log, shown[-1].index, 40)
    assert "edges away" in reasons(log, shown[0].index, int(np.argmin(rounds[2].any(axis=1))))


@pytest.mark.parametrize(("alpha", "tol"), [(0.99, 1e-6), (0.99, 0.3), (0.3, 1e-2), (0.05, 1e-6)])
def test_a_fit_skips_rounds_only_where_they_cannot_converge(alpha, tol, monkeypatch):
    X, y = column(*np.arange(600) + np.random.default_rng(0).uniform(0, 0.5, 600)), np.full(600, -1)
    y[::40] = np.arange(15) % 2
    Y, S = (y[:, None] == np.arange(2)).astype(float), normalized(weights(X, 1.5, 4))
    F, end = Y, 0
    while (end := end + 1) < 40:
        before, F = F, alpha * S @ F + (1 - alpha) * Y
        totals = np.maximum(F.sum(axis=1), before.sum(axis=1))[:, None]
        if totals.all() and (np.abs(F - before) <= tol * totals).all():
            break
    else:
        F = np.linalg.solve(np.eye(600) - alpha * S, Y)
    propagate = mock.create_autospec(Scores.__rmatmul__, side_effect=Scores.__rmatmul__)
    monkeypatch.setattr(Scores, "__rmatmul__", propagate)
    model = LabelPropagation(n_neighbors=4, sigma=1.5, alpha=alpha, tol=tol, max_iter=40).fit(X, y)
    assert model.n_iter_ == end and np.allclose(model.label_distributions_, shares(F), atol=1e-9, rtol=0)
    assert (end < 40) == (tol > 1e-6 or alpha < 0.99) and propagate.call_count == (end if end < 40 else 0)


@pytest.mark.parametrize("max_iter", [None, 3])
def test_a_long_chain_is_reached_though_its_scores_underflow(max_iter):
    X, y = column(*range(1200)), np.full(1200, -1)
    y[[0, -1]] = 0, 1
    model = LabelPropagation(n_neighbors=2, alpha=0.01, tol=0.5, max_iter=max_iter)
    log = record(model, X, y)
    assert not model.unreached_.any() and np.array_equal(model.transduction_, np.repeat([0, 1], 600))
    if max_iter is None:
        reached = [frame.metrics["reached"] for frame in log if frame.key in ("spread", "arrive")]
        assert len(log) < 80 and (np.diff(reached) > 0).all() and reached[-1] == 1200
        arrival = next(frame.index for frame in log if frame.key == "arrive")
        assert int(LabelPropagation.explain(log, arrival, 599)[0].values["total"].split("e−")[1]) > 1000


@pytest.mark.parametrize("alpha", [0.9, np.float64(1e-3), 1e-200])
def test_the_update_matches_exact_fractions_however_small_the_scores_get(alpha):
    n, weight = 40, 2.0**-40
    S, Y = sparse.diags_array([weight] * 2, offsets=[1, -1], shape=(n, n)).tocsr(), np.zeros((n, 2), int)
    Y[[0, 3], [0, 1]] = 1
    F, exact, a = Scores(1.0 * Y), Y.astype(object), Fraction(alpha)
    for _ in range(n):
        F = alpha * (S @ F) + (1 - alpha) * Scores(1.0 * Y)
        padded = np.vstack([[0, 0], exact, [0, 0]])
        exact = a * Fraction(weight) * (padded[:-2] + padded[2:]) + (1 - a) * Y.astype(object)
    totals = exact.sum(axis=1)
    assert F.log_totals == pytest.approx([math.log(x.numerator) - math.log(x.denominator) for x in totals], abs=1e-8)
    assert F.shares == pytest.approx((exact / totals[:, None]).astype(float)) and F.log_totals.min() < -800


@pytest.mark.parametrize("direct", [True, False], ids=["LU", "conjugate gradients"])
def test_the_limit_matches_exact_fractions_far_below_the_smallest_float(direct, monkeypatch):
    monkeypatch.setattr(spreading, "_is_thin", lambda S, parts: direct)
    n, source = 520, np.zeros((520, 2))
    source[[0, -1], [0, 1]] = 1
    F, converged = spreading.limit(
        sparse.diags_array([0.5, 0.5], offsets=[1, -1], shape=(n, n)).tocsr(), 1 / 16, source
    )
    # On a path, 32 f[i] = f[i − 1] + f[i + 1] has a solution in whole numbers.
    f = [0, 1]
    for _ in range(n):
        f.append(32 * f[-1] - f[-2])
    exact = [float(Fraction(f[n - i], f[n - i] + f[i + 1])) for i in range(n)]
    assert converged and F.log_totals.min() < -800 and np.allclose(F.shares[:, 0], exact, atol=1e-6)


@pytest.mark.parametrize(
    ("n", "features", "graph"), [(60, 2, "knn"), (60, 2, "full"), (700, 2, "knn"), (700, 20, "knn")]
)
def test_the_harmonic_function_is_the_closed_form(n, features, graph):
    X, y, Y = cloud(n, features)
    model = HarmonicFunction(graph=graph).fit(X, y)
    W = weights(X, model.sigma_, 8 if graph == "knn" else None)
    f = np.linalg.solve((np.diag(W.sum(axis=1)) - W)[6:, 6:], W[6:, :6] @ Y[:6])
    if features > 2:
        plain = HarmonicFunction(class_mass="plain").fit(X, y)
        assert np.allclose(plain.label_distributions_[6:], f, atol=1e-7, rtol=0)
        f *= (Y.sum(axis=0) + 1) / f.sum(axis=0)
        f /= f.sum(axis=1, keepdims=True)
    assert np.allclose(model.label_distributions_, np.vstack([Y[:6], f]), atol=1e-7, rtol=0)


@pytest.mark.parametrize("seed", range(5))
def test_the_maximum_principle_and_the_falling_energy(seed):
    X, y, _ = cloud(seed=seed)
    model = HarmonicFunction()
    log = record(model, X, y)
    W, f = weights(X, model.sigma_, 8), model.label_distributions_
    for point in range(6, len(X)):
        around = f[W[point] > 0]
        assert (around.min(axis=0) - 1e-9 <= f[point]).all() and (f[point] <= around.max(axis=0) + 1e-9).all()
    energies = log.series("energy")[1]
    assert len(energies) > 10 and (np.diff(energies) <= 1e-12).all()
    assert energies[-1] == pytest.approx((W * cdist(f, f, "sqeuclidean")).sum())
    assert f"{f[20].max():.3g}" in reasons(log, len(log) - 1, 20)
    assert all(np.array_equal(frame.labels[:6], y[:6]) for frame in log)


@pytest.mark.filterwarnings("ignore:Every unlabeled point got the class")
def test_the_largest_alpha_below_one_can_be_solved():
    model = LabelPropagation(graph="full", alpha=np.nextafter(1, 0)).fit(np.zeros((150, 1)), [0, 1] + [-1] * 148)
    assert np.allclose(model.label_distributions_, 0.5)


def test_a_group_that_hangs_on_faint_edges_takes_their_ratio():
    # D − W is singular in floats here: the pair's edges to the labels weigh about 1e-22.
    X = column(0, 20.05, 10, 10.01)
    f = HarmonicFunction(graph="full", sigma=1.0).fit(X, [0, 1, -1, -1]).label_distributions_
    pull = weights(X, 1)[2:, :2].sum(axis=0)
    assert np.allclose(f[2:], pull / pull.sum(), atol=1e-6)


@both
@pytest.mark.parametrize("dataset", ["moons", "circles", "spirals"])
def test_defaults_solve_the_curved_sets(method, dataset):
    scene = builtin(dataset)
    assert np.array_equal(method().fit(scene.points, scene.labels).transduction_, scene.truth)


@both
def test_an_unreached_point_is_flagged(method):
    model = method(graph="full", sigma=0.2)
    with pytest.warns(FitWarning, match=r"1 point \(x3\)"):
        log = record(model, column(0, 1, 100), ["A", "B", None])
    assert list(model.unreached_) == list(log[-1].unreached) == [False, False, True]
    assert list(model.label_distributions_[2]) == [0.5, 0.5] and model.transduction_[2] == "B"
    assert "No label reached 1 point" in log[-1].sentence and "No path" in reasons(log, len(log) - 1, 2)


@both
@graphs
def test_a_reason_names_the_heaviest_neighbors(method, graph):
    X, y, _ = cloud()
    model = method(graph=graph)
    log = record(model, X, y)
    W = weights(X, model.sigma_)[20]
    heaviest = [f"weight {W[j]:.3g} to x{j + 1} ({model.transduction_[j]})" for j in np.argsort(-W)[:3]]
    assert ", ".join(heaviest) in reasons(log, len(log) - 1, 20)


@both
@graphs
@pytest.mark.parametrize("induction", ["vote", "rebuild"])
def test_a_far_place_gets_probabilities(method, graph, induction):
    model = method(graph=graph, induction=induction).fit(column(0, 1, 2, 3), [0, -1, -1, 1])
    assert np.allclose(model.predict_proba(column(-1e6, 1e6)), np.eye(2))


@both
def test_edges_run_both_ways(method):
    X = column(0, 0.1, 1, 1.1, 2)
    model, W = method(n_neighbors=2).fit(X, [0, -1, -1, -1, 1]), knn_graph(X, 2).weights.toarray()
    assert np.array_equal(W, W.T) and not W.diagonal().any()
    assert not model.unreached_.any() and model.transduction_[1] == 0


@both
@graphs
def test_the_width_follows_the_scale_of_the_data(method, graph):
    X, truth = load_wine(return_X_y=True)
    y = np.where(np.arange(len(X)) % 8 == 0, truth, -1)
    labels = method(graph=graph).fit(X, y).transduction_
    assert np.mean(labels == truth) > 0.6 and np.array_equal(labels, method(graph=graph).fit(X * 1000, y).transduction_)


@both
@pytest.mark.parametrize(
    ("shape", "params", "advice"),
    [
        ((3001, 2), {"graph": "full"}, "graph=knn"),
        ((50_001, 9), {}, "features"),
        ((6000, 2), {"n_neighbors": 1000}, "fewer"),
    ],
)
def test_past_its_limit_it_refuses_at_once(method, shape, params, advice):
    with pytest.raises(ValueError, match=advice):
        method(**params).iter_fit(np.zeros(shape), np.arange(shape[0]) % 2)


NEW = np.array([[0.3, 0.2], [-1.0, 0.8], [1.2, -0.6]])


@both
@graphs
def test_new_points_by_vote(method, graph):
    X, y, Y = cloud()
    model = method(graph=graph)
    log = record(model, X, y, new_points=NEW)
    distances = cdist(NEW, X)
    near = distances <= np.sort(distances, axis=1)[:, [7 if graph == "knn" else -1]]
    votes = shares(np.exp(-(distances**2) / (2 * model.sigma_**2)) * near)
    expected = votes @ np.vstack([Y[:6], model.label_distributions_[6:]])
    assert np.allclose(model.predict_proba(NEW), expected) and np.allclose(log[-1].field.scores(NEW), expected)
    mark = log[-1].new_points
    assert [len(log[i].new_points.positions) for i in (-3, -2, -1)] == [1, 2, 3]
    assert mark.labels == list(expected.argmax(axis=1)) and np.allclose(mark.votes, votes[-1, mark.voters])
    assert mark.voters[0] == votes[-1].argmax()
    assert f"wins with {expected[-1].max():.0%}" in log[-1].sentence
    ticks = np.array([-1e6, -30, -1, 0.5, 4])
    places = np.array([(a, b) for b in ticks for a in ticks])
    assert np.allclose(log[-1].field.on_grid(ticks, ticks).reshape(-1, 3), model.predict_proba(places))


@both
@graphs
def test_new_points_by_rebuilding(method, graph):
    X, y, _ = cloud()
    model = method(graph=graph, induction="rebuild")
    log = record(model, X, y, new_points=NEW)
    again = method(graph=graph, sigma=model.sigma_).fit(np.vstack([X, NEW]), [*y, -1, -1, -1])
    assert np.allclose(model.predict_proba(NEW), again.label_distributions_[-3:])
    assert log[-1].new_points.labels == list(again.transduction_[-3:]) and log[-1].field is None
    assert log[-1].new_points.voters[0] == cdist(NEW, X)[-1].argmin()
    assert model.predict_proba([[1e6, 0]]).sum() == pytest.approx(1)
    # These two are joined to each other, but no path leads to them from a label.
    assert record(model, X, y, new_points=[[1e6, 0], [1e6, 0.1]])[-1].key == "vote"


@both
def test_new_points_by_a_second_classifier(method):
    scene, fresh = builtin("spirals"), builtin("spirals", points=40, seed=1)
    model = method(induction="retrain")
    log = record(model, scene.points, scene.labels, new_points=fresh.points)
    svm = SVC(C=10, gamma=1 / (8 * model.sigma_**2)).fit(scene.points, model.transduction_)
    assert log[-1].new_points.labels == list(model.predict(fresh.points)) == list(fresh.truth)
    assert np.allclose(log[-1].field.scores(fresh.points)[:, 1], svm.decision_function(fresh.points), atol=0.01)
    assert not hasattr(model, "predict_proba")


def test_new_points_must_have_the_same_features():
    X, y, _ = cloud()
    with pytest.raises(ValueError, match="3 features, not 2"):
        LabelPropagation().iter_fit(X, y, new_points=[[1, 2, 3]])


@pytest.mark.parametrize(("features", "is_thin"), [(2, True), (5, False)])
def test_a_graph_is_judged_thin_whichever_point_comes_first(features, is_thin):
    X = np.random.default_rng(0).random((5000, features))
    for first in (0.5, 0):
        X[0] = first
        assert spreading._is_thin(knn_graph(X, 35).weights, np.zeros(5000, int)) == is_thin
