"""The inside views and objectives of meanS3VM, S4VM, the Laplacian SVM and LDS, against independent computations."""

import numpy as np
import pytest
from scipy.sparse.csgraph import floyd_warshall, laplacian
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import load_iris, make_blobs, make_moons
from sklearn.metrics.pairwise import rbf_kernel

from ssl_core import S4VM, LaplacianSVM, LowDensitySeparation, MeanS3VM, record
from ssl_core.algorithms.svm.low_density_separation.narration import Coordinates
from ssl_core.inside import Moment
from ssl_core.panes import Band, Curves, Dots, Rule, SmallPlot, Spot, Words, between
from ssl_core.recording import Recording
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import example

pytestmark = pytest.mark.filterwarnings("ignore::ssl_core.estimator.FitWarning")


def few_labels(X, truth, each=2):
    y = np.full(len(X), -1)
    for c in np.unique(truth):
        y[np.flatnonzero(truth == c)[:each]] = c
    return X, y


MOONS = few_labels(*make_moons(60, noise=0.1, random_state=0))
IRIS = few_labels(*(part[::3] for part in load_iris(return_X_y=True)))
CORNERS = few_labels(make_blobs([12] * 4, centers=[(0, 6), (6, 6), (0, 0), (6, 0)], random_state=1)[0], np.zeros(48), 0)
CORNERS[1][[0, 47]] = 0, 1
SCENES = {
    "moons": MOONS,
    "iris": IRIS,
    "five classes": few_labels(*make_blobs(40, 3, centers=5, random_state=0)),
    "one feature": ([[-1], [1], [2], [3]], [0, 1, -1, -1]),
    "one unlabeled": ([[0], [1], [100]], [0, 1, -1]),
    "all labeled": ([[0, 0], [1, 0], [4, 1], [5, 1]], [0, 0, 1, 1]),
    "one place": ([[1, 1]] * 5, [0, 1, -1, -1, -1]),
    "copies on a line": ([[0, 7], [0, 7], [1, 7], [1, 7], [5, 7], [5, 7]], [0, -1, -1, -1, 1, -1]),
    "far from zero": (MOONS[0] * 300 + 1e6, MOONS[1]),
}


def moment(log, index, point=None):
    return Moment(log, log[index], np.resize(log.X.T, (2, len(log.X))).T, np.full(len(log.X), -1), point)


def view(log, index, name=None, point=None):
    return next(each for each in log.algorithm.inside if name in (None, each.name)).show(moment(log, index, point))


def terms(log, index):
    return [term.value for term in log.algorithm.objective(moment(log, index)).terms]


def parts(pane, kind):
    return [part for part in pane.parts if isinstance(part, kind)]


def steps(log, *keys):
    found = [frame for frame in log if frame.key in keys]
    assert found
    return found


def hinge(log, f):
    return np.maximum(1 - (2 * log.given - 1) * f, 0)[log.given >= 0]


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("model", [MeanS3VM(), S4VM(n_starts=10), LaplacianSVM(), LowDensitySeparation()], ids=str)
def test_every_view_and_objective_exists_at_every_step_while_the_log_grows(model, scene):
    whole = record(model, *SCENES[scene])
    log = Recording(whole.algorithm, whole.X, whole.given, whole.class_names, whole.params)
    for index, entry in enumerate(whole.entries):
        log.append(entry)
        assert all(value is None or np.isfinite(value) for value in terms(log, index))
        for each in log.algorithm.inside:
            for pane in (view(log, index, each.name), view(log, index, each.name, point=len(log.X) - 1)):
                words = pane.paragraphs[0] if isinstance(pane, Words) else pane.note
                assert words is None or len(str(words).split()) <= 15
                if isinstance(pane, SmallPlot):
                    assert np.isfinite(pane.positions).all()
                for dots in parts(pane, Dots) if isinstance(pane, Curves) else ():
                    assert np.isfinite([dots.xs, dots.ys]).all()


@pytest.mark.parametrize("kind", ["plain", "normalized"])
def test_the_edges_costs_add_up_to_the_laplacians_term(kind):
    log = record(LaplacianSVM(laplacian=kind, sigma=0.2, gamma_ambient=1e-3), *MOONS)
    W = np.zeros((60, 60))
    W[tuple(log[0].edges.pairs.T)] = log[0].edges.weights
    L = laplacian(W + W.T, normed=kind == "normalized")
    assert terms(log, 0) == [None] * 3
    for frame in steps(log, "supervised", "bend"):
        f, pane, a = frame.field.scores(log.X)[:, 1], view(log, frame.index), frame.field.coefficients[:, 0]
        assert pane.on_plot[0].costs.sum() == pytest.approx(f @ L @ f, rel=1e-5)
        assert parts(pane, Dots)[0].ys == pytest.approx(f, abs=1e-6)
        norm = a @ rbf_kernel(frame.field.basis, gamma=0.5 / 0.2**2) @ a
        expected = [(hinge(log, f) ** 2).sum(), 1e-3 * norm, frame.say.get("weight", 0) * f @ L @ f]
        assert terms(log, frame.index) == pytest.approx(expected, rel=1e-3, abs=1e-8)


def test_each_edge_costs_its_weight_times_the_squared_change():
    log = record(LaplacianSVM(), *MOONS)
    f, edges = log[1].field.scores(log.X)[:, 1], log[1].edges
    expected = [w * (f[i] - f[j]) ** 2 for (i, j), w in zip(edges.pairs, edges.weights, strict=True)]
    assert view(log, 1).on_plot[0].costs == pytest.approx(expected, abs=1e-9)


def test_the_bars_of_a_path_add_up_to_the_cheapest_cost():
    log = record(LowDensitySeparation(rho=10), *MOONS)
    cheapest = floyd_warshall(np.expm1(10 * cdist(log.X, log.X) / pdist(log.X).mean()))
    straight, by_path = view(log, 3).panes
    assert [bar.is_lit for bar in view(log, 2).panes[1].bars] == [True, False]
    for frame, line, path in zip(log[2:4], straight.bars, by_path.bars, strict=True):
        i, j = frame.focus.points
        assert line.lengths == pytest.approx([np.linalg.norm(log.X[i] - log.X[j])])
        assert sum(path.lengths) == pytest.approx(cheapest[i, j])
        assert path.words.values["value"] == pytest.approx(cheapest[i, j])
    one_hop = view(log, 1).parts[0]
    assert one_hop.ys == pytest.approx(np.expm1(10 * one_hop.xs / pdist(log.X).mean()))
    assert [frame.edges is None for frame in log[1:5]] == [False, True, True, False], "one path stands alone"


@pytest.mark.parametrize("scene", ["moons", "iris", "one feature"])
def test_the_straight_cut_gives_each_point_the_lead_that_the_model_gives_it(scene):
    log = record(LowDensitySeparation(), *SCENES[scene])
    for frame in steps(log, "supervised", "push"):
        pane = view(log, frame.index)
        drawn, true = pane.marks[0].scores(pane.positions), frame.field.scores(log.X)
        assert drawn - drawn[:, :1] == pytest.approx(true - true[:, :1], abs=1e-6)


def test_the_points_glide_into_the_embedding_and_back():
    log = record(LowDensitySeparation(rho=1e-6), *MOONS)  # At so small a ρ, path distances are straight ones.
    assert np.ptp(view(log, 4).positions - log.X, axis=0).max() < 1e-3
    log = record(LowDensitySeparation(), *MOONS)
    shown, first_two = pdist(view(log, 4).positions), pdist(log[4].get(Coordinates).Z[:, :2])
    assert shown / shown.max() == pytest.approx(first_two / first_two.max())
    assert between(view(log, 3), view(log, 4), 0.5).positions == pytest.approx((log.X + view(log, 4).positions) / 2)
    assert np.array_equal(view(log, -1).positions, log.X)


def test_the_terms_of_lds():
    log = record(LowDensitySeparation(cost=3), *MOONS)
    Z = log[4].get(Coordinates).Z
    for frame in steps(log, "supervised", "push"):
        f = frame.field.scores(log.X)[:, 1]
        w, bumps = np.linalg.lstsq(np.c_[Z, np.ones(60)], f)[0][:-1], np.exp(-3 * f[log.given < 0] ** 2)
        expected = [w @ w / 2, 3 * (hinge(log, f) ** 2).sum(), 3 * frame.say.get("share", 0) * bumps.sum()]
        assert terms(log, frame.index) == pytest.approx(expected, abs=1e-6)


def test_the_score_axis_has_the_scores_of_the_points_and_of_the_two_means():
    log = record(MeanS3VM(c_labeled=2, c_means=5), *MOONS)
    for frame in steps(log, "split", "resplit", "push"):
        pane, f = view(log, frame.index), frame.field.scores(log.X)[:, 1]
        high, low = frame.field.scores(frame.centers.positions)[:, 1]
        assert parts(pane, Dots)[0].xs == pytest.approx(f)
        assert [spot.x for spot in parts(pane, Spot)] == pytest.approx([high, low])
        w, rho = frame.field.weights, min(high, -low)
        assert [band.high for band in parts(pane, Band)] == pytest.approx([rho] if frame.key == "push" else [])
        expected = [log.X.var(axis=0).sum() * w @ w / 2, 2 * hinge(log, f).sum(), -5 * rho]
        assert terms(log, frame.index) == pytest.approx(expected, abs=1e-4)
        if frame.key != "push":
            assert np.array_equal((f > parts(pane, Rule)[-1].x)[log.given < 0], frame.labels[log.given < 0] == 1)


def test_with_the_rbf_kernel_the_terms_add_up_to_the_objective_that_is_told():
    log = record(MeanS3VM(kernel="rbf"), *IRIS)
    for frame in steps(log, "push"):
        assert sum(terms(log, frame.index)) == pytest.approx(frame.metrics["objective"], abs=1e-3)


def test_each_bar_counts_the_errors_that_an_answer_mends_and_adds():
    log = record(S4VM(kernel="linear", c_unlabeled=5, risk=2), *CORNERS)
    y0, truths = log[0].labels, [frame.labels for frame in steps(log, "candidate")]
    assert len(truths) > 1

    def outcomes(y):
        return [[((y0 != z) & (y == z)).sum(), -2 * ((y0 == z) & (y != z)).sum()] for z in truths]

    for frame in steps(log, "candidate"):
        assert [bar.lengths for bar in view(log, frame.index).bars] == outcomes(frame.labels)
    for frame in steps(log, "candidate", "together", "choose", "keep", "done"):
        assert terms(log, frame.index) == min(outcomes(frame.labels), key=sum)
    worst = [min(outcomes(y), key=sum) for y in [y0, *truths]]
    assert [bar.lengths for bar in view(log, steps(log, "together")[0].index).bars] == worst


def test_the_safe_choice_stands_beside_the_bets_that_it_beats():
    log = run_to_end(example(S4VM.guide)).log
    *others, safe = (sum(bar.lengths) for bar in view(log, len(log) - 1).bars)
    assert safe == (log[-1].labels != log[0].labels).sum() >= max(others) and min(others) < 0


def test_changing_only_what_all_candidates_call_wrong_loses_nothing():
    log = run_to_end(example(S4VM.guide)).log
    agreed = np.all([frame.labels != log[0].labels for frame in steps(log, "candidate")], axis=0).sum()
    assert agreed > 0
    assert view(log, steps(log, "together")[0].index).bars[-1].lengths == [agreed, 0]


def test_the_starts_settle_where_the_candidates_are(monkeypatch):
    monkeypatch.setattr("ssl_core.algorithms.svm.s4vm.separators._ITERATIONS_PER_FIT", 2000)
    log = record(S4VM(kernel="linear", c_unlabeled=5, n_starts=30), *CORNERS)
    spots = parts(view(log, steps(log, "search")[-1].index), Spot)
    best, candidate = min(spots, key=lambda spot: spot.y), steps(log, "candidate")[0]
    assert len(spots) == 30
    assert best.x == (candidate.labels != log[0].labels).sum()
    assert best.y == pytest.approx(candidate.say["objective"], rel=2e-3)


def test_why_says_that_the_safe_choice_overrules_the_svm_only_where_it_did():
    X, truth = load_iris(return_X_y=True)
    log = record(S4VM(kernel="linear"), X, np.where(np.arange(150) % 17 == 0, truth, -1))
    starts, choices = steps(log, "start"), steps(log, "choose", "keep")
    for point in np.flatnonzero(log.given < 0):
        c, said = log[-1].labels[point], " ".join(map(str, S4VM.explain(log, len(log) - 1, point)))
        assert ("overrules" in said) == (starts[c].labels[point] != choices[c].labels[point])
