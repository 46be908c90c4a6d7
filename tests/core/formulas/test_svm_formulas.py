"""Every number that the five SVMs show comes out of the formula beside it, on the points as they are shown."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import cdist, pdist

from ssl_core import S4VM, TSVM, LaplacianSVM, LowDensitySeparation, MeanS3VM
from ssl_core.estimator import FitWarning
from ssl_core.params import fixed
from tests.core.formulas.audit import NAMES, Audit, Run, assert_says, each_run, hinge, kernel, svm_objective
from tests.core.formulas.other_points import RunOn


def signs_of(frame, c):
    return np.where(frame.labels == c, 1.0, -1.0)


def total_variance(X):
    return X.var(axis=0).sum()


def plain_kernel(run):
    return kernel(run.X, 1 / total_variance(run.X) if run.model.kernel == "rbf" else None)


def columns(f):
    return f.reshape(len(f), -1)


def targets(run):
    """±1 for the labeled points and 0 for the others, with a column for each two-sided problem."""
    positives = [1] if run.classes == 2 else range(run.classes)
    return np.column_stack([np.where(run.given == c, 1.0, -1.0) * run.labeled for c in positives])


def verdict(f):
    """The numbers that Why? gives for one point's decision values."""
    return [f] if np.ndim(f) == 0 else sorted(f, reverse=True)[:2]


# TSVM

tsvm = Audit(
    TSVM,
    book=lambda: Run(TSVM(c_unlabeled=0.005), seed=5, labeled=1, each=30),
    balanced=lambda: Run(TSVM(2.0, 0.01, balanced=True, start="share", positive_share=0.35, last_solve=True), seed=2),
    rbf=lambda: Run(TSVM(5.0, 0.02, kernel="rbf"), seed=3),
    many=lambda: Run(TSVM(c_unlabeled=0.005, swaps_per_step=5), seed=2, labeled=1, each=30),
    three=lambda: Run(TSVM(c_unlabeled=0.1), classes=3),
    undisputed=lambda: Run(TSVM(5.0, 1.0, kernel="rbf"), classes=3, each=4, seed=1),
)
_SOLVES = ("solve", "solve balanced", "refit")


def positive(frame):
    return frame.field.classes[1]


def c_unlabeled(run, frame):
    raised = run.so_far(frame, "double", "reach", "stop")
    times = sum(each.index > run.so_far(frame, "cheap")[-1].index for each in raised)
    return min(run.model.c_unlabeled * 2**times, run.model.c_labeled)


def c_plus(run, frame):
    plus = (frame.labels[run.unlabeled] == positive(frame)).sum()
    ratio = (run.unlabeled.sum() - plus) / plus if run.model.balanced else 1
    return min(c_unlabeled(run, frame) * ratio, run.model.c_labeled)


def tsvm_costs(run, frame):
    pseudo = np.where(frame.labels == positive(frame), c_plus(run, frame), c_unlabeled(run, frame))
    return np.where(run.labeled, run.model.c_labeled, pseudo)


def tsvm_objective(run, frame, costs):
    return svm_objective(run.f(frame), plain_kernel(run), signs_of(frame, positive(frame)), costs)


def slacks(run, frame):
    return hinge(signs_of(frame, positive(frame)), run.f(frame))


def assert_rings_the_support(run, frame):
    """Points inside the margin are support vectors, and those beyond it are not. Those on it may be either."""
    margins, ringed = signs_of(frame, positive(frame)) * run.f(frame), frame.ring.mask
    assert ringed[margins < 1 - 1e-5].all() and not ringed[margins > 1 + 1e-5].any()


def swaps(run):
    return sum((a.labels != b.labels).sum() // 2 for a, b in pairwise(run.frames) if b.key.startswith("swap"))


@tsvm.step("start")
def _(run, frame):
    return {"labeled": run.labeled.sum(), "unlabeled": run.unlabeled.sum()}


@tsvm.step("next class")
def _(run, frame):
    number = len(run.so_far(frame, "next class"))
    return {"number": number, "classes": run.classes, "c": number - 1}


@tsvm.step("fit")
def _(run, frame):
    return {"objective": tsvm_objective(run, frame, run.model.c_labeled * run.labeled)}


def pseudo_labels(run, frame, expected):
    assert np.array_equal(frame.labels[run.unlabeled] == positive(frame), expected)
    return {"plus": expected.sum(), "c": positive(frame)}


@tsvm.step("label", formula=r"\hat{y}_i = \mathrm{sign}\, f(x_i)")
def _(run, frame):
    return pseudo_labels(run, frame, run.f(frame)[run.unlabeled] > 0)


@tsvm.step("label by share")
def _(run, frame):
    f = run.f(frame)[run.unlabeled]
    return pseudo_labels(run, frame, f >= np.sort(f)[-round(run.model.positive_share * len(f))])


@tsvm.step("cheap", formula=r"\xi_i = \max(0,\ 1 - \hat{y}_i f(x_i))")
def _(run, frame):
    for point, slack in enumerate(slacks(run, frame)):
        assert_says(run.why(frame, point).split("ξ =")[1], [slack])
    return {"cu": run.model.c_unlabeled, "cl": run.model.c_labeled}


@tsvm.step("solve")
def _(run, frame):
    cu = c_unlabeled(run, frame)
    objective = tsvm_objective(run, frame, np.where(run.labeled, run.model.c_labeled, cu))
    assert_rings_the_support(run, frame)
    return {"cu": cu, "objective": objective}


@tsvm.step("solve balanced", formula=r"C_u^+ = \min(C_u^- u_- / u_+,\ C_l)")
def _(run, frame):
    objective = tsvm_objective(run, frame, tsvm_costs(run, frame))
    return {"cu": c_unlabeled(run, frame), "cu_plus": c_plus(run, frame), "objective": objective}


@tsvm.step("refit")
def _(run, frame):
    last = run.so_far(frame, *_SOLVES)[-2]
    before, now = (tsvm_objective(run, each, tsvm_costs(run, each)) for each in (last, frame))
    assert now < before
    return {"objective": now}


def worst_pairs(run, frame):
    xi, plus = slacks(run, frame), frame.labels == positive(frame)
    sides = (sorted(np.flatnonzero(run.unlabeled & side), key=lambda i: -xi[i]) for side in (plus, ~plus))
    pairs = [(i, j) for i, j in zip(*sides, strict=False) if min(xi[i], xi[j]) > 1e-6 and xi[i] + xi[j] > 2 + 1e-6]
    return pairs[: run.model.swaps_per_step]


def about(pairs):
    (i, j), *_ = pairs
    return {"i": i, "j": j, "pairs": len(pairs)}


@tsvm.step("pair", "many pairs")
def _(run, frame):
    pairs = worst_pairs(run, frame)
    for point, note in zip(np.ravel(pairs), frame.focus.notes, strict=True):
        assert_says(str(note), [slacks(run, frame)[point]])
    assert np.array_equal(frame.focus.points, np.ravel(pairs))
    return about(pairs)


@tsvm.step("swap", "swap many")
def _(run, frame):
    before = run.before(frame)
    pairs = worst_pairs(run, before)
    points = np.sort(np.ravel(pairs))
    assert np.array_equal(np.flatnonzero(frame.labels != before.labels), points)
    return about(pairs) | {"before": slacks(run, before)[points].sum(), "total": slacks(run, frame)[points].sum()}


@tsvm.step("double", "stop", "reach", formula=r"C_u \leftarrow \min(2 C_u,\ C_l)")
def _(run, frame):
    assert not worst_pairs(run, frame)
    assert (frame.key == "double") == (c_unlabeled(run, frame) < run.model.c_labeled)
    return {"cu": c_unlabeled(run, frame)}


@tsvm.step("done", "done with strays")
def _(run, frame):
    stray = (slacks(run, frame)[run.unlabeled] > 1).sum()
    assert (frame.key == "done") == (stray == 0)
    return {"swaps": swaps(run), "verdict": lambda said: said.values == ({"stray": stray} if stray else {})}


@tsvm.step("combine", "combine disputed")
def _(run, frame):
    claims = np.array([end.labels == c for c, end in enumerate(run.so_far(frame, "stop"))])
    disputed = (claims.sum(axis=0) != 1).sum()
    assert (frame.key == "combine") == (disputed == 0)
    return {"swaps": swaps(run), "disputed": disputed}


def why_tsvm(run, frame, point):
    if frame.field is None:
        return []
    f = run.f(frame)[point]
    if np.ndim(f):
        return sorted(f, reverse=True)
    if frame.labels[point] == -1:
        return [f]
    swapped = [
        each.index + 1
        for each in run.so_far(frame, "swap", "swap many")
        if each.labels[point] != run.before(each).labels[point]
        and each.index > run.so_far(frame, "fit")[-1].index  # A swap for another class says nothing of this label.
    ]
    return [signs_of(frame, positive(frame))[point], f, slacks(run, frame)[point], *swapped[-1:]]


# meanS3VM

means = Audit(
    MeanS3VM,
    linear=lambda: Run(MeanS3VM(), seed=6),
    rbf=lambda: Run(MeanS3VM(3.0, 5.0, kernel="rbf", positive_share=0.4), seed=1),
    three=lambda: Run(MeanS3VM(), classes=3),
)


def scale_of(run):
    """The factor of |w|² in the objective."""
    return 1 if run.model.kernel == "rbf" else total_variance(run.X)


def averages(run, frame):
    """The weights that give m⁺ and m⁻."""
    parts = np.array(
        [run.unlabeled & (frame.labels == positive(frame)), run.unlabeled & (frame.labels != positive(frame))]
    )
    return parts / parts.sum(axis=1, keepdims=True)


def n_top(run):
    return round((fixed(run.model.positive_share) or 1 / run.classes) * run.unlabeled.sum())


def top_scoring(run, frame):
    f = run.f(frame)
    return run.unlabeled & (f >= np.sort(f[run.unlabeled])[-n_top(run)])


@means.step("start")
def _(run, frame):
    c, scale = len(run.so_far(frame, "start")) - (run.classes > 2), scale_of(run)
    svm_objective(run.f(frame), plain_kernel(run), signs_of(frame, c), run.model.c_labeled / scale * run.labeled)
    return {"c": c}


@means.step("split")
@means.step("resplit", formula=r"m^+ = \frac{1}{u^+} \sum \phi(x_j)")
def _(run, frame):
    c, top = positive(frame), top_scoring(run, frame)
    assert np.array_equal(top, run.unlabeled & (frame.labels == c))
    if run.model.kernel == "linear":
        assert frame.centers.classes[0] == c and frame.centers.positions == pytest.approx(averages(run, frame) @ run.X)
    pairs = (top & (run.before(frame).labels != c)).sum()
    return {"pairs": pairs}


@means.step("push", formula=r"\rho = \min(f(m^+),\ -f(m^-)) = $rho")
def _(run, frame):
    scale, c1, c2 = scale_of(run), run.model.c_labeled, run.model.c_means
    y, f, weights = signs_of(frame, positive(frame))[run.labeled], run.f(frame), averages(run, frame)
    rows = np.vstack([np.eye(len(f))[run.labeled], weights])
    values, vectors = np.linalg.eigh(rows @ plain_kernel(run) @ rows.T)
    places = (vectors * np.sqrt(values.clip(0)))[:, values > 1e-9]  # The labeled points and the two means.
    d = places.shape[1]

    def constraints(v):
        scores, rho, xi = places @ v[:d] + v[d], v[d + 1], v[d + 2 :]
        return np.r_[y * scores[:-2] - 1 + xi, xi, scores[-2] - rho, -scores[-1] - rho]

    best = minimize(
        lambda v: scale / 2 * v[:d] @ v[:d] + c1 * v[d + 2 :].sum() - c2 * v[d + 1],
        np.zeros(d + 2 + len(y)),
        constraints={"type": "ineq", "fun": constraints},
        tol=1e-10,
    )
    w, (plus, minus) = best.x[:d], weights @ f
    assert np.ptp(rows @ f - places @ w) < 1e-2
    rho = min(plus, -minus)
    objective = scale / 2 * w @ w + c1 * hinge(y, f[run.labeled]).sum() - c2 * rho
    assert objective == pytest.approx(best.fun, rel=1e-3, abs=1e-3)
    return {"rho": rho, "objective": objective, "gap": (plus - minus) / np.linalg.norm(w)}


@means.step("repeat")
def _(run, frame):
    earlier = [each for each in run.so_far(frame, "split", "resplit") if positive(each) == positive(frame)]
    assert any(np.array_equal(top_scoring(run, frame), averages(run, each)[0] > 0) for each in earlier)


def supervised_answer(run, frame):
    f = np.column_stack([run.f(start) for start in run.so_far(frame, "start")])
    return run.winners(f[:, 0] if run.classes == 2 else f)


@means.step("done")
def _(run, frame):
    assert np.array_equal(frame.labels, run.winners(run.f(frame)))
    return {"changed": (frame.labels != supervised_answer(run, frame)).sum()}


def why_means(run, frame, point):
    f = run.f(frame)
    if f.ndim == 2 or frame.key == "start" or run.labeled[point]:
        return verdict(f[point])
    return [f[point], 1 + (f[run.unlabeled] > f[point]).sum(), n_top(run)]


# S4VM

s4vm = Audit(
    S4VM,
    rbf=lambda: Run(S4VM(n_starts=20, c_unlabeled=1.0), seed=1),
    linear=lambda: Run(S4VM("linear", risk=1.5, n_starts=20, c_unlabeled=5.0), seed=2),
    three=lambda: Run(S4VM(n_starts=10, n_candidates=3), classes=3),
)


def scaled(run):
    return (run.X - run.X.min(axis=0)) / np.ptp(run.X, axis=0)


def scaled_kernel(run):
    return kernel(scaled(run), 1 / pdist(scaled(run)).mean() if run.model.kernel == "rbf" else None)


def s4vm_costs(run):
    return np.where(run.labeled, run.model.c_labeled, run.model.c_unlabeled)


def one_class(run, frame):
    """The class that is being fitted, its y0, and all its candidates' frames."""
    start = run.so_far(frame, "start")[-1]
    end = next(each for each in run.frames[start.index :] if each.key == "together")
    found = [each for each in run.frames[start.index : end.index] if each.key == "candidate"]
    return positive(start), signs_of(start, positive(start)), found


def net_gains(run, frame, y):
    c, y0, found = one_class(run, frame)
    truths = np.array([signs_of(each, c) for each in found])
    gain, loss = ((y == truths) & (y0 != truths)).sum(axis=1), ((y != truths) & (y0 == truths)).sum(axis=1)
    return gain - run.model.risk * loss


@s4vm.step("start")
def _(run, frame):
    c, f = len(run.so_far(frame, "start")) - (run.classes > 2), run.f(frame)
    svm_objective(f, scaled_kernel(run), signs_of(frame, c), run.model.c_labeled * run.labeled)
    assert np.array_equal((frame.labels == c)[run.unlabeled], f[run.unlabeled] > 0)
    return {"c": c}


@s4vm.step("search")
def _(run, frame):
    last = run.before(frame).say.get("moving", run.model.n_starts)
    return {
        "moving": lambda moving: moving <= last and (moving == 0) == (run.frames[frame.index + 1].key != "search"),
        "starts": run.model.n_starts,
    }


@s4vm.step("candidate", formula=r"\frac{1}{2} \|w\|^2 + C_1 \sum \xi_i + C_2 \sum \xi_j = $objective")
def _(run, frame):
    c, y0, found = one_class(run, frame)
    f, signs = frame.boundaries.fields[frame.boundaries.active].scores(run.X)[:, 1], signs_of(frame, c)
    objective = svm_objective(f, scaled_kernel(run), signs, s4vm_costs(run))
    return {"t": found.index(frame) + 1, "count": len(found), "objective": objective, "differs": (signs != y0).sum()}


@s4vm.step("together")
def _(run, frame):
    c, y0, found = one_class(run, frame)
    against = sum(signs_of(each, c) != y0 for each in found)
    assert np.array_equal(frame.ring.mask, against == len(found))
    return {"agreed": (against == len(found)).sum()}


@s4vm.step("choose", formula=r"y \approx \arg \max_y \min_t J_t(y)")
def _(run, frame):
    c, y0, found = one_class(run, frame)
    y = signs_of(frame, c)
    worst = net_gains(run, frame, y).min()
    # Rounding may miss the maximum, but not by as much as these simple rivals do.
    consensus = np.where(np.all([signs_of(each, c) != y0 for each in found], axis=0), -y0, y0)
    assert all(worst >= net_gains(run, frame, rival).min() for rival in (y0, consensus))
    return {"changed": (y != y0).sum(), "gain": worst}


@s4vm.step("keep")
def _(run, frame):
    c, y0, _ = one_class(run, frame)
    assert np.array_equal(signs_of(frame, c), y0) and net_gains(run, frame, y0).min() == 0


@s4vm.step("done")
def _(run, frame):
    return {"changed": (frame.labels != supervised_answer(run, frame)).sum()}


def why_s4vm(run, frame, point):
    if run.labeled[point]:
        return []
    if frame.key == "done" and run.classes > 2:
        frame = run.so_far(frame, "choose", "keep")[frame.labels[point]]
    c, _, found = one_class(run, frame)
    votes = [each.labels[point] == c for each in found if each.index <= frame.index]
    return [run.f(run.so_far(frame, "start")[-1])[point], 0, *([sum(votes), len(votes)] if votes else [])]


# The Laplacian SVM

lapsvm = Audit(
    LaplacianSVM,
    plain=lambda: Run(LaplacianSVM()),
    squared=lambda: Run(LaplacianSVM(0.5, 4, 2.0, 1e-3, power=2, laplacian="normalized"), seed=1),
    three=lambda: Run(LaplacianSVM(gamma_ambient=1e-2), classes=3),
    given=lambda: on_given_edges(Run(LaplacianSVM())),
)
GIVEN_EDGES = [(i, j, 7 / (1 + i + 3 * j)) for i in range(28) for j in (i + 2, i + 4, i + 6) if j < 28]


def on_given_edges(run):
    return RunOn(run.model, run.X, run.given, edges=GIVEN_EDGES)


@lapsvm.step("given graph")
def count_the_given_edges(run, frame):
    assert sorted(map(tuple, np.sort(frame.edges.pairs).tolist())) == [(i, j) for i, j, _ in GIVEN_EDGES]
    return {"n": len(GIVEN_EDGES)}


def neighbor_graph(run):
    """W and its width s: the mean distance to the neighbors, of which at most n/8 count in a scene this small."""
    if isinstance(run, RunOn):
        W = np.zeros((len(run.X), len(run.X)))
        for i, j, weight in GIVEN_EDGES:
            W[i, j] = W[j, i] = weight
        return W, None
    distances, k = cdist(run.X, run.X), run.model.n_neighbors
    near = np.isin(distances.argsort(axis=1).argsort(axis=1), range(1, k + 1))
    width = np.sort(distances)[:, 1 : 1 + min(k, len(run.X) // 8)].mean()
    return (near | near.T) * np.exp(-(distances**2) / (2 * width**2)), width


def laplacian(run):
    W, _ = neighbor_graph(run)
    degrees = W.sum(axis=1)
    L = (
        np.eye(len(W)) - W / np.sqrt(np.outer(degrees, degrees))
        if run.model.laplacian == "normalized"
        else np.diag(degrees) - W
    )
    return np.linalg.matrix_power(L, run.model.power_)


def cut(run, frame):
    return ((neighbor_graph(run)[0] > 0) & (frame.labels != frame.labels[:, None])).sum() // 2


def in_margin(run, frame):
    return run.labeled[:, None] & (targets(run) * columns(run.f(frame)) < 1)


def manifold_minimum(run, frame, weight):
    """The problem is convex, so f is its minimum if f solves the equations in which the gradient is zero."""
    apart = cdist(run.X, run.X)
    sigma = fixed(run.model.sigma) or np.sqrt(np.quantile(apart[apart > 0] ** 2, 0.1))
    K, L, f, n = kernel(run.X, 0.5 / sigma**2), laplacian(run), columns(run.f(frame)), len(run.X)
    for y, drawn, inside in zip(targets(run).T, f.T, in_margin(run, frame).T, strict=True):
        pull = np.diag(inside) + weight * L
        system = np.block(
            [[0, np.ones(n)], [pull.sum(axis=1)[:, None], run.model.gamma_ambient * np.eye(n) + pull @ K]]
        )
        b, *a = np.linalg.solve(system, np.r_[0, inside * y])
        assert drawn == pytest.approx(K @ a + b, abs=1e-4)
    assert np.array_equal(frame.labels, run.winners(run.f(frame)))
    return {"cut": cut(run, frame), "roughness": np.trace(f.T @ L @ f)}


@lapsvm.step("graph", formula=r"W_{ij} = e^{-\|x_i - x_j\|^2 / 2 s^2},\quad s = $width")
def _(run, frame):
    W, width = neighbor_graph(run)
    assert len(frame.edges.pairs) == np.count_nonzero(W) // 2
    assert frame.edges.weights == pytest.approx(W[tuple(frame.edges.pairs.T)])
    return {"width": width}


@lapsvm.step("supervised")
def _(run, frame):
    return manifold_minimum(run, frame, 0)


@lapsvm.step("bend", formula=r"\gamma_I = $weight")
def _(run, frame):
    before, is_last = run.before(frame), run.frames[frame.index + 1].key == "done"
    return manifold_minimum(run, frame, frame.say["weight"]) | {
        "weight": run.model.gamma_intrinsic if is_last else lambda weight: weight > before.say.get("weight", 0),
    }


@lapsvm.step("done")
def _(run, frame):
    (first,) = run.so_far(frame, "supervised")
    return {"changed": (frame.labels != first.labels).sum()}


def why_lapsvm(run, frame, point):
    weights = neighbor_graph(run)[0][point]
    heaviest = list(np.argsort(-weights)[:3] + 1)
    if frame.field is None:
        return heaviest
    f = run.f(frame)
    own = f if f.ndim == 1 else f[:, f[point].argmax()]
    return [*verdict(f[point]), np.count_nonzero(weights), np.average(own, weights=weights), *heaviest]


# Low density separation

lds = Audit(
    LowDensitySeparation,
    automatic=lambda: Run(LowDensitySeparation()),
    given=lambda: Run(LowDensitySeparation(rho=3.0, cost=5.0), seed=1),
    three=lambda: Run(LowDensitySeparation(), classes=3),
)
_PATH_DISTANCE = r"\frac{m}{\rho} \ln (1 + \sum c) = $distance"


def path_distances(run):
    """By the formulas, from the ρ and m that the first step shows."""
    rho, m = run.frames[0].say["rho"], run.frames[0].say["mean"]
    costs = np.exp(rho * cdist(run.X, run.X) / m) - 1
    for via in range(len(costs)):
        costs = np.minimum(costs, costs[:, [via]] + costs[via])
    return m / rho * np.log(1 + costs)


def coordinates(run):
    """Classical scaling."""
    centering = np.eye(len(run.X)) - 1 / len(run.X)
    values, vectors = np.linalg.eigh(-centering @ path_distances(run) ** 2 @ centering / 2)
    values, vectors = values[::-1].clip(0), vectors[:, ::-1]
    shares = values.cumsum() / values.sum()
    kept = next(k for k in range(len(values)) if values[k] < values[0] / 10 and shares[k] > 0.9)
    return vectors[:, :kept] * np.sqrt(values[:kept])


def near(run, frame):
    f = run.f(frame)
    clearness = np.abs(f) if f.ndim == 1 else np.diff(np.sort(f)[:, -2:])[:, 0] / 2
    return run.unlabeled & (clearness < 0.5)


def lds_minimum(run, frame, share):
    """f is linear in the coordinates, has the mean label as its mean, and leaves the objective no slope."""
    Z, f, y = coordinates(run), columns(run.f(frame)), targets(run)
    Z, cost = Z - Z[run.unlabeled].mean(axis=0), run.model.cost_ / total_variance(Z)
    bias = y[run.labeled].mean(axis=0)
    w = np.linalg.lstsq(Z, f - bias)[0]
    assert Z @ w + bias == pytest.approx(f, abs=1e-6)
    crowding = np.exp(-3 * f**2) * run.unlabeled[:, None]
    slope = w - Z.T @ (2 * cost * y * hinge(y, f) + 6 * share * cost * f * crowding)
    assert np.abs(slope).max() < 5e-3 * np.abs(w).max()
    assert np.array_equal(frame.ring.mask, near(run, frame))
    assert np.array_equal(frame.labels, run.winners(run.f(frame)))
    return {"near": near(run, frame).sum()}


@lds.step("start", formula=r"c(d) = e^{\rho d / m} - 1,\quad \rho = $rho,\ m = $mean")
def _(run, frame):
    m, fifth = pdist(run.X).mean(), np.sort(cdist(run.X, run.X))[:, 5].mean()
    return {"rho": fixed(run.model.rho) or 4 * m / fifth, "mean": m}


@lds.step("paths")
def _(run, frame):
    to_label, following = path_distances(run)[:, run.labeled].argmin(axis=1), dict(frame.edges.pairs.tolist())
    for point, label in enumerate(to_label):
        while point in following:
            point = following[point]
        assert point == label


@lds.step("path", "other path", formula=_PATH_DISTANCE)
def _(run, frame):
    path = [frame.focus.ties[0].point, *(tie.other for tie in frame.focus.ties)]
    hops, distances = np.linalg.norm(np.diff(run.X[path], axis=0), axis=1), path_distances(run)[path[0]]
    rho, m = run.frames[0].say["rho"], run.frames[0].say["mean"]
    distance = m / rho * np.log(1 + np.sum(np.exp(rho * hops / m) - 1))
    rivals = run.labeled if frame.key == "path" else run.labeled & (run.given != run.before(frame).say["c"])
    assert distance == pytest.approx(distances[rivals].min()) and rivals[path[-1]]
    return {"i": path[0], "j": path[-1], "c": run.given[path[-1]], "distance": distance}


@lds.step("supervised", formula=r"\bar{f}_u = \bar{y}_l")
def _(run, frame):
    return lds_minimum(run, frame, 0)


@lds.step("push", formula=r"C^* = $share\, C")
def _(run, frame):
    share = 0.01 * 100 ** (len(run.so_far(frame, "push")) / 11)
    return lds_minimum(run, frame, share) | {"share": share}


@lds.step("done")
def _(run, frame):
    (first,), pushes = run.so_far(frame, "supervised"), run.so_far(frame, "push")
    (loop,) = (line for line in run.log.guide.pseudocode if line.startswith("for C*"))
    assert loop == f"for C* from {pushes[0].say['share']:.2g} C up to C" and pushes[-1].say["share"] == 1
    changed = (frame.labels != first.labels).sum()
    return {"changed": changed}


def why_lds(run, frame, point):
    distances = path_distances(run)[point]
    nearest = sorted(distances[run.given == c].min() for c in range(run.classes))
    return nearest if frame.field is None else [*verdict(run.f(frame)[point]), *nearest]


WHY = {tsvm: why_tsvm, means: why_means, s4vm: why_s4vm, lapsvm: why_lapsvm, lds: why_lds}


@each_run(*WHY)
def test_every_number_comes_out_of_its_formula(audit, name):
    audit.assert_true(name)


@pytest.mark.parametrize("audit", WHY, ids=lambda audit: audit.guide.name)
def test_no_formula_or_number_lacks_a_check(audit):
    audit.assert_complete()


@each_run(*WHY)
def test_the_numbers_of_why(audit, name):
    run = audit.run(name)
    last_of_each_kind = {frame.key: frame for frame in run.frames}
    for frame in last_of_each_kind.values():
        for point in range(0, len(run.X), 3):
            assert_says(run.why(frame, point), WHY[audit](run, frame, point))


def test_lds_says_when_a_gap_is_too_wide_for_its_formula():
    X = np.r_[np.linspace(0, 1, 30), 100][:, None]
    y = [NAMES[0], *[None] * 28, NAMES[1], None]
    with pytest.warns(FitWarning, match="count as too short"):
        LowDensitySeparation(rho=64).fit(X, y)
    assert not LowDensitySeparation(rho=4).fit(X, y).warnings_
