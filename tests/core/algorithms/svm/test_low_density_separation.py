import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from ssl_core import LowDensitySeparation, record
from ssl_core.algorithms.svm.low_density_separation.algorithm import descend
from ssl_core.runs.running import run_to_end
from ssl_core.runs.tasks import ACCURACY
from ssl_core.scenes.builtin import builtin, example
from ssl_core.solvers.paths import PathEmbedding, PathGraph, rho_by_neighbors


def floyd_warshall(X, rho):
    costs = np.expm1(rho * cdist(X, X) / pdist(X).mean())
    for via in range(len(X)):
        costs = np.minimum(costs, costs[:, [via]] + costs[via])
    return costs


@pytest.mark.parametrize("rho", [0.01, 4, 60])
@pytest.mark.parametrize("n_features", [1, 2, 30])
def test_dropping_edges_changes_no_path_even_among_copies_of_a_point(rho, n_features):
    X = np.random.default_rng(n_features).normal(size=(50, n_features))
    X = np.vstack([X, X[:5], X[[0] * 12]])
    assert PathGraph(X, rho).costs() == pytest.approx(floyd_warshall(X, rho), rel=1e-9, abs=1e-50)


def test_a_new_place_takes_the_best_of_all_first_hops():
    random = np.random.default_rng(0)
    X, places = random.normal(size=(60, 2)), random.normal(0, 2, (40, 2))
    between, first_hops = floyd_warshall(X, 8), np.expm1(8 * cdist(places, X) / pdist(X).mean())
    expected = (first_hops[:, :, None] + between).min(axis=1)
    assert PathGraph(X, 8).costs_from(places, between) == pytest.approx(expected)


def test_a_tiny_rho_gives_back_straight_distances():
    X = np.random.default_rng(0).normal(size=(40, 2))
    assert pdist(PathEmbedding(PathGraph(X, 1e-6)).coordinates) == pytest.approx(pdist(X) / pdist(X).mean(), abs=1e-4)


def test_a_known_point_is_placed_at_its_own_coordinates():
    X = builtin("moons", points=80).points
    embedding = PathEmbedding(PathGraph(X, rho_by_neighbors(X)))
    assert embedding.place(X) == pytest.approx(embedding.coordinates, abs=1e-8)


@pytest.mark.parametrize("columns", [1, 3])
def test_descent_ends_at_a_local_minimum(columns):
    random = np.random.default_rng(columns)
    Z, targets, bias = random.normal(size=(50, 4)), np.zeros((50, columns)), random.normal(0, 0.2, columns)
    targets[:8] = random.choice([-1, 1], (8, columns))

    def objective(w):
        f = Z @ w + bias
        hinges = np.maximum(1 - targets[:8] * f[:8], 0)
        return (w**2).sum() / 2 + 2 * (hinges**2).sum() + 0.5 * np.exp(-3 * f[8:] ** 2).sum()

    w, settled = descend(Z, targets, bias, 2.0, 0.5, np.zeros((4, columns)))
    assert settled and all(objective(w + random.normal(0, 0.003, w.shape)) > objective(w) for _ in range(100))


@pytest.mark.parametrize("seed", range(4))
def test_moons_from_one_label_each_and_new_moons_too(seed):
    scene, new = builtin("moons", seed=seed, labeled=1), builtin("moons", seed=100)
    model = LowDensitySeparation().fit(scene.points, scene.labels)
    assert np.array_equal(model.transduction_, scene.truth)
    assert model.score(new.points, new.truth) >= 0.99


def test_the_mean_of_f_over_the_unlabeled_points_is_the_mean_label():
    scene = builtin("unequal")
    y = np.where(np.arange(len(scene)) % 15 == 0, scene.truth, -1)
    f = record(LowDensitySeparation(), scene.points, y)[-1].field.scores(scene.points)[:, 1]
    assert f[y < 0].mean() == pytest.approx(np.mean(2 * y[y >= 0] - 1), abs=1e-6)


def test_the_example_needs_the_push_to_settle_in_the_gap():
    scene = example(LowDensitySeparation.guide)
    log = run_to_end(scene).log
    accuracies = log.series(ACCURACY)[1]
    assert accuracies[0] < 0.9 and accuracies[-1] == 1
    near, far = (frame.say for frame in log if frame.key in ("path", "other path"))
    straight = np.linalg.norm(scene.points[[near["j"], far["j"]]] - scene.points[near["i"]], axis=1)
    assert straight[0] > straight[1] and near["distance"] < far["distance"]
    assert near["c"] == scene.truth[near["i"]]


def test_the_drawn_field_agrees_with_the_model():
    scene = builtin("moons")
    field = record(LowDensitySeparation(), scene.points, scene.labels)[-1].field
    xs, ys = np.linspace(-5, 5, 100), np.linspace(3, -3, 60)
    exact = field.scores(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
    assert np.abs(field.on_grid(xs, ys).reshape(-1, 2) - exact).mean() < 0.01
