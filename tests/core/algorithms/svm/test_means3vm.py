import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.svm import SVC

from ssl_core import MeanS3VM, record
from ssl_core.algorithms.svm.means3vm.solver import push_means_apart
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin, example


def problem(seed):
    """Eight labeled points, then m⁺ and m⁻."""
    random = np.random.default_rng(seed)
    y = np.tile([1.0, -1.0], 4)
    return random.normal(size=(10, 3)) + 0.5 * np.append(y, [1, -1])[:, None], y


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("c1", "c2"), [(1, 1), (100, 0.1), (0.1, 10), (100, 100)])
def test_primal_equals_dual(seed, c1, c2):
    points, y = problem(seed)
    fit = push_means_apart(points @ points.T, y, c1, c2)
    alphas, w = fit.duals * np.append(y, [1, -1]), fit.duals @ points
    assert fit.converged and alphas.min() >= -1e-9 and alphas[:-2].max() <= c1 + 1e-9
    assert (fit.duals.sum(), alphas[-2:].sum()) == pytest.approx((0, c2), abs=1e-6)
    f = points @ w + fit.bias
    primal = w @ w / 2 + c1 * np.maximum(1 - y * f[:-2], 0).sum() - c2 * min(f[-2], -f[-1])
    assert primal == pytest.approx(alphas[:-2].sum() - w @ w / 2, rel=1e-6, abs=1e-6)
    assert fit.objective == pytest.approx(primal)


def test_a_general_solver_finds_the_same_model():
    points, y = problem(0)

    def constraints(v):
        f, rho, slacks = points @ v[:3] + v[3], v[4], v[5:]
        return np.r_[y * f[:-2] - 1 + slacks, slacks, f[-2] - rho, -f[-1] - rho]

    found = minimize(
        lambda v: v[:3] @ v[:3] / 2 + v[5:].sum() - 2 * v[4],
        np.zeros(13),
        constraints={"type": "ineq", "fun": constraints},
        tol=1e-12,
    )
    assert push_means_apart(points @ points.T, y, 1, 2).duals @ points == pytest.approx(found.x[:3], abs=1e-4)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("dataset", ["overlap", "gaussians", "moons"])
def test_the_objective_never_rises(kernel, dataset):
    falls = []
    for seed in range(4):
        scene = builtin(dataset, seed=seed)
        falls += list(-np.diff(record(MeanS3VM(kernel=kernel), scene.points, scene.labels).series("objective")[1]))
    assert len(falls) > 2 and min(falls) > -1e-7


def test_with_no_reward_it_is_the_plain_svm():
    scene = builtin("gaussians", labeled=10)
    X, labeled = scene.points, scene.labels >= 0
    field = record(MeanS3VM(c_means=1e-6, kernel="rbf", gamma=0.2), X, scene.labels)[-1].field
    plain = SVC(C=10, gamma=0.2, tol=1e-8).fit(X[labeled], scene.labels[labeled])
    assert field.scores(X)[:, 1] == pytest.approx(plain.decision_function(X), abs=1e-3)


def test_the_example_draws_the_parts_own_means_and_moves_them_apart():
    scene = example(MeanS3VM.guide)
    log, gaps = run_to_end(scene).log, []
    for frame in (frame for frame in log if frame.key in ("split", "resplit")):
        means = [log.X[(frame.labels == c) & (log.given < 0)].mean(axis=0) for c in frame.centers.classes]
        assert frame.centers.positions == pytest.approx(np.array(means))
        gaps.append(np.linalg.norm(means[0] - means[1]))
    assert len(gaps) >= 3 and (np.diff(gaps) > 0).all()
    assert np.mean(log[-1].labels == scene.truth) > 0.95


def test_a_given_share_sizes_the_parts():
    scene = builtin("unequal")
    log = record(MeanS3VM(positive_share=0.2), scene.points, scene.labels)
    assert (log[1].labels[scene.labels < 0] == 1).sum() == round(0.2 * 146)
