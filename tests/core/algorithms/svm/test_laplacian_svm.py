import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine

from ssl_core import LaplacianSVM, record
from ssl_core.algorithms.svm.kernel_root import KernelRoot
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin, example
from ssl_core.solvers.graphs import knn_graph


def dense_laplacian(X, k, normalized):
    W = knn_graph(X, k).weights.toarray()
    degrees = W.sum(axis=1)
    return np.eye(len(X)) - W / np.sqrt(np.outer(degrees, degrees)) if normalized else np.diag(degrees) - W


@pytest.mark.parametrize("laplacian", ["plain", "normalized"])
@pytest.mark.parametrize(("power", "intrinsic"), [(1, 0.0), (1, 0.01), (1, 1.0), (2, 0.1)])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_gradient_is_zero_at_the_answer(laplacian, power, intrinsic, n_classes):
    random = np.random.default_rng(power + n_classes)
    truth = np.arange(60) % n_classes
    X = random.normal(size=(60, 4)) + 2 * np.eye(4)[truth]
    y, ambient = np.where(np.arange(60) < 30, truth, -1), 0.01
    model = LaplacianSVM(intrinsic, 5, 2.0, ambient, power, laplacian)
    field = record(model, X, y)[-1].field

    K = np.exp(-cdist(X, X, "sqeuclidean") / (2 * 2.0**2))
    L = np.linalg.matrix_power(dense_laplacian(X, 5, laplacian == "normalized"), power)
    a = np.zeros((60, field.coefficients.shape[1]))
    a[cdist(field.basis, X).argmin(axis=1)] = field.coefficients
    f = K @ a + field.bias
    signs = np.where(y[:, None] == ([1] if n_classes == 2 else range(3)), 1, -1) * (y >= 0)[:, None]
    by_f = intrinsic * L @ f - signs * np.maximum(1 - signs * f, 0)
    assert np.abs(K @ (by_f + ambient * a)).max() < 1e-7
    assert np.abs(by_f.sum(axis=0)).max() < 1e-7


@pytest.mark.parametrize("dataset", ["moons", "circles"])
@pytest.mark.parametrize("seed", range(4))
def test_one_label_each_is_enough_with_the_graph_and_not_without(dataset, seed):
    scene = builtin(dataset, seed=seed, labeled=1)
    assert np.array_equal(LaplacianSVM().fit(scene.points, scene.labels).transduction_, scene.truth)
    assert np.mean(LaplacianSVM(0.0).fit(scene.points, scene.labels).transduction_ == scene.truth) < 0.9


def test_the_example_bends_step_by_step_and_only_gets_smoother():
    log = run_to_end(example(LaplacianSVM.guide)).log
    assert len({frame.labels.tobytes() for frame in log[1:]}) > 5
    assert (np.diff(log.series("roughness")[1]) < 0).all()
    assert log[1].say["cut"] > log[-2].say["cut"] == 0


def test_many_features_get_the_normalized_laplacian_and_any_scale_the_same_answer():
    X, truth = load_wine(return_X_y=True)
    y = np.where(np.arange(len(X)) % 8 == 0, truth, -1)
    found = LaplacianSVM().fit(X, y).transduction_
    assert np.array_equal(found, LaplacianSVM(laplacian="normalized").fit(1000 * X, y).transduction_)
    assert not np.array_equal(found, LaplacianSVM(laplacian="plain").fit(X, y).transduction_)


def test_the_kernel_root_rebuilds_its_matrix_from_few_columns():
    X = np.random.default_rng(0).normal(size=(200, 1))
    K = np.exp(-cdist(X, X, "sqeuclidean"))
    root = KernelRoot(K, 1e-8)
    weights = np.ones(len(root.pivots))
    assert len(root.pivots) < 40
    assert root.features @ root.features.T == pytest.approx(K, abs=1e-8)
    assert K[:, root.pivots] @ root.coefficients(weights) == pytest.approx(root.features @ weights, abs=1e-6)
