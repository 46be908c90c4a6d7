"""The inside views and remedies of TSVM, self-training and active learning, against independent computations."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from ssl_core import TSVM, SelfTraining, UncertaintySampling, record
from ssl_core.algorithms.svm.tsvm.landscape import best_objectives
from ssl_core.estimator import FitWarning
from ssl_core.inside import Moment
from ssl_core.lessons.files import load_lesson
from ssl_core.panes import Curves, Dots, Group, Line, Spot, Words
from ssl_core.runs.running import run_to_end
from ssl_core.teaching.run_panes import code_pane

pytestmark = pytest.mark.filterwarnings("ignore::ssl_core.estimator.FitWarning")


def clusters(n=30, classes=2, features=2, seed=1):
    truth = np.arange(n) % classes
    X = np.random.default_rng(seed).normal(size=(n, features))
    X[:, 0] += 2 * truth
    return X, np.where(np.arange(n) < 2 * classes, truth, -1), truth


def moments(log, truth=None, point=None):
    return [Moment(log, frame, log.X[:, :2], log.given if truth is None else truth, point) for frame in log]


def shown(moment, view=0):
    return moment.log.algorithm.inside[view].show(moment)


def parts(pane, kind):
    return [part for part in pane.parts if isinstance(part, kind)]


def values(moment):
    return [term.value for term in moment.log.algorithm.objective(moment).terms]


def stuck_scene():
    scene = load_lesson(next((Path(__file__).parents[3] / "assets/lessons").glob("*tsvm-swaps.md"))).scenes[1]
    return moments(run_to_end(scene, scene.setups[0]).log)


def test_points_sit_on_their_hinge_and_a_swap_moves_its_pair_to_the_other():
    X, y, _ = clusters(44, seed=6)
    swaps = 0
    for moment in moments(record(TSVM(c_unlabeled=0.05), X, y))[2:]:
        frame, pane = moment.frame, shown(moment)
        f, sign = X @ frame.field.weights + frame.field.bias, 2 * frame.labels - 1
        (dots,) = parts(pane, Dots)
        assert dots.xs == pytest.approx(f)
        assert dots.ys == pytest.approx(np.maximum(1 - sign * f, 0), abs=1e-5)
        (slacks,) = pane.on_plot
        assert set(slacks.points) == set(np.flatnonzero(sign * f < 1 - 1e-6))
        assert slacks.ends @ frame.field.weights + frame.field.bias == pytest.approx(sign[slacks.points])
        lengths = np.linalg.norm(slacks.ends - X[slacks.points], axis=1)
        assert lengths * np.linalg.norm(frame.field.weights) == pytest.approx(dots.ys[slacks.points])
        if frame.key == "swap":
            swaps += 1
            old, new = np.array([line.ys for line in parts(pane, Line) if line.style == "arrow"]).T
            assert new == pytest.approx(dots.ys[frame.focus.points])
            assert old == pytest.approx(1 + (sign * f)[frame.focus.points])
    assert swaps


@pytest.mark.parametrize("params", [{"kernel": "linear"}, {"kernel": "rbf"}, {"kernel": "linear", "balanced": True}])
def test_the_objective_has_the_terms_of_libsvms_solution(params):
    X, y, _ = clusters()
    log = record(TSVM(c_labeled=2, c_unlabeled=0.3, gamma=0.5, **params), X, y)
    for moment in (each for each in moments(log) if each.frame.key.startswith("solve")):
        sign, say = 2 * moment.frame.labels - 1, moment.frame.say
        costs = np.where(y >= 0, 2, np.where(sign > 0, say["cu_plus"], say["cu"]))
        K = X @ X.T if params["kernel"] == "linear" else rbf_kernel(X, gamma=0.5)
        svc = SVC(kernel="precomputed", tol=1e-5, max_iter=100_000).fit(K, sign, sample_weight=costs)
        paid, duals = costs * np.maximum(1 - sign * svc.decision_function(K), 0), svc.dual_coef_[0]
        guessed = [paid[(y < 0) & (sign == side)].sum() for side in (1, -1)]
        expected = [duals @ K[np.ix_(svc.support_, svc.support_)] @ duals / 2, paid[y >= 0].sum()]
        assert values(moment) == pytest.approx(
            expected + (guessed if "balanced" in params else [sum(guessed)]), abs=1e-3
        )


@pytest.mark.parametrize("seed", range(6))
def test_the_landscape_is_the_least_over_all_labelings_with_those_counts(seed):
    random = np.random.default_rng(seed)
    z, unlabeled = random.normal(size=8) * 2, np.arange(8) >= 3
    y, objectives = np.array([1, 1, -1, 1, 1, -1, -1, -1.0]), []
    for positives in combinations(range(3, 8), 2):
        sign = np.where(np.isin(range(8), [0, 1, *positives]), 1, -1)
        costs = np.where(unlabeled, np.where(sign > 0, 0.6, 0.4), 1.5)
        svc = SVC(kernel="linear", tol=1e-5, max_iter=100_000).fit(z[:, None], sign, sample_weight=costs)
        objectives.append(
            svc.coef_.item() ** 2 / 2 + costs @ np.maximum(1 - sign * svc.decision_function(z[:, None]), 0)
        )
    assert best_objectives(np.array([z, -z]), y, unlabeled, 1.5, 0.4, 0.6).min() == pytest.approx(min(objectives), 1e-3)


def test_the_stuck_lesson_ends_beside_a_far_deeper_valley():
    run = stuck_scene()
    first, last = shown(run[1], 1), shown(run[-1], 1)
    assert (parts(first, Spot)[0].x, parts(first, Spot)[0].y) == pytest.approx((0, min(parts(first, Line)[0].ys)))
    now, lowest = parts(last, Spot)
    assert (now.y, lowest.y) == pytest.approx((3.44, 0.31), abs=0.005)
    assert "A deeper valley" in str(last.note)
    (curve,) = parts(last, Line)
    assert np.interp(now.x, curve.xs, curve.ys) == pytest.approx(now.y, rel=0.02)


def test_confidences_and_wrong_adoptions_are_those_of_a_refitted_learner():
    X, y, truth = clusters(60)
    log = record(SelfTraining(LogisticRegression(), threshold=0.7), X, y)
    refits = [moment for moment in moments(log, truth) if moment.frame.key == "refit"]
    for moment in refits:
        labels = moment.frame.labels
        p = LogisticRegression().fit(X[labels >= 0], labels[labels >= 0]).predict_proba(X)
        (dots,) = parts(shown(moment), Dots)
        assert dots.ys == pytest.approx(np.where(labels >= 0, p[range(60), labels], p.max(axis=1))[y < 0])
        assert list(dots.crossed) == list(((labels >= 0) & (labels != truth))[y < 0])
        assert dots.xs[labels[y < 0] >= 0].max() < dots.xs[labels[y < 0] < 0].min()
        assert values(moment) == pytest.approx([p[labels < 0].max(), -0.7])
    assert len(refits) > 1 and dots.crossed.any()


def test_the_other_rules_count_disagreements_and_name_the_last_pick():
    X, y, _ = clusters(60)
    relabels = [each for each in moments(record(SelfTraining(strategy="ramp"), X, y)) if each.frame.key == "relabel"]
    changes = [(each.log[each.frame.index - 1].labels != each.frame.labels).sum() for each in relabels]
    assert changes and [values(each)[0] for each in relabels] == changes
    pick = moments(record(SelfTraining(LogisticRegression(), k_best=20), X, y))[2]
    assert values(pick) == pytest.approx(
        [np.sort(LogisticRegression().fit(X[:4], y[:4]).predict_proba(X[4:]).max(1))[-20]]
    )


@pytest.mark.parametrize("strategy", ["confident", "all", "ramp"])
def test_the_pseudocode_has_the_chosen_strategy_and_a_line_for_each_of_its_steps(strategy):
    log = record(SelfTraining(strategy=strategy, c_unlabeled=0.1), *clusters()[:2])
    code = "\n".join(code_pane(log.guide, log.params).lines)
    assert ("surest" in code, "double" in code) == (strategy == "confident", strategy == "ramp")
    assert all(len(code_pane(log.guide, log.params, frame.lines).lit) == len(frame.lines) for frame in log)


def test_the_first_bar_is_the_question_and_the_curve_is_its_accuracy():
    X, y, truth = clusters(40, classes=3)
    model = UncertaintySampling(LogisticRegression(), budget=4)
    asks = [each for each in moments(record(model, X, y, oracle=truth)) if each.frame.key == "ask"]
    known, accuracies = y >= 0, []
    for moment, asked in zip(asks, model.asked_, strict=True):
        p = LogisticRegression().fit(X[known], truth[known]).predict_proba(X)
        accuracies.append(np.mean((known | (p.argmax(axis=1) == truth))[y < 0]))
        doubts, gains = shown(moment).panes
        assert doubts.bars[0].point == asked
        assert all(bar.lengths == pytest.approx(p[bar.point]) and not known[bar.point] for bar in doubts.bars)
        assert sum(values(moment)) == pytest.approx(np.diff(np.sort(p[~known]))[:, -1].min())
        assert parts(gains, Line)[0].ys == pytest.approx(accuracies)
        known[asked] = True


AWKWARD = {
    "three classes": clusters(15, classes=3),
    "four features": clusters(12, features=4),
    "one side": ([[-1], [1], [2], [3]], [0, 1, -1, -1], [0, 1, 1, 1]),
    "one place": ([[3, 3]] * 4, [0, 1, -1, -1], [0, 1, -1, -1]),
    "all labeled": ([[0, 0], [1, 1]], [0, 1], [0, 1]),
    "far away": (clusters(12)[0] * 1e4 + 1e9, *clusters(12)[1:]),
}
MODELS = [
    TSVM(c_unlabeled=0.2, swaps_per_step=3, balanced=True, last_solve=True),
    TSVM(c_unlabeled=0.4, kernel="rbf", start="share"),
    TSVM(c_unlabeled=2),
    SelfTraining(),
    SelfTraining("tree", k_best=4),
    SelfTraining(strategy="ramp", c_unlabeled=0.3),
    UncertaintySampling(budget=3),
]


def assert_drawable(pane):
    for inner in pane.panes if isinstance(pane, Group) else ():
        assert_drawable(inner)
    if isinstance(pane, Curves):
        assert pane.x.low < pane.x.high and pane.y.low < pane.y.high
        assert all(np.isfinite([part.xs, part.ys]).all() for part in parts(pane, Line | Dots))
    assert "nan" not in str(pane.note)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("scene", AWKWARD)
@pytest.mark.parametrize("model", MODELS, ids=str)
def test_every_view_and_objective_exists_at_every_step(model, scene):
    X, y, truth = map(np.asarray, AWKWARD[scene])
    log = record(clone(model), X, y, **({"oracle": truth} if model.guide.inputs else {}))
    run = moments(log, truth, len(X) - 1)
    for moment in run:
        for view in model.inside:
            assert_drawable(view.show(moment))
        assert all(value is None or np.isfinite(value) for value in values(moment))
    assert len({len(values(moment)) for moment in run}) == 1


def test_a_large_scene_is_sampled_and_has_no_landscape():
    X, y, _ = clusters(3000)
    moment = moments(record(TSVM(c_unlabeled=0.6, swaps_per_step=100), X, y), point=2999)[-1]
    (dots,) = parts(shown(moment), Dots)
    assert len(dots.points) < 610 and 2999 in dots.points
    assert isinstance(shown(moment, 1), Words)


def upright_bars(left, right):
    """Labeled near opposite corners, so that the first boundary is slanted and off center."""
    random, truth = np.random.default_rng(0), np.repeat([0, 1], [left, right])
    heights = np.concatenate([np.linspace(-2.1, 2.1, count) for count in (left, right)])
    y = np.full(len(truth), -1)
    y[0], y[-5] = 0, 1
    return np.column_stack([4 * truth - 2 + random.normal(0, 0.27, len(truth)), heights]), y, truth


def mended(model, X, y):
    model.fit(X, y)
    (remedy,) = model._remedies
    return clone(model).set_params(**remedy.params).fit(scale(X) if remedy.standardize else X, y)


@pytest.mark.parametrize("sizes", [(60, 60), (54, 66)])
def test_two_upright_bars_are_mended_by_the_remedy_of_their_warning(sizes):
    X, y, truth = upright_bars(*sizes)
    with pytest.warns(FitWarning, match=f"With {sizes[1] - 1}, .* Start by share"):
        assert (TSVM().fit(X, y).transduction_ != truth).sum() >= 4
    better = mended(TSVM(), X, y)
    assert list(better.transduction_) == list(truth) and not better.warnings_


@pytest.mark.parametrize("model", [TSVM(), SelfTraining(strategy="all")], ids=str)
def test_standardizing_mends_tiny_clusters(model):
    truth = np.arange(40) % 2
    X = np.random.default_rng(0).normal(0, 0.03, (40, 2)) + 0.3 * truth[:, None]
    better = mended(model, X, np.where(np.arange(40) < 3, truth, -1))
    assert list(better.transduction_) == list(truth) and not better.warnings_


@pytest.mark.parametrize(
    "model", [TSVM(c_labeled=0.5, c_unlabeled=0.5), SelfTraining("rbf-svm", threshold=0.99)], ids=str
)
def test_a_run_that_does_nothing_offers_a_setting_that_does(model):
    X, y, _ = clusters()
    better = mended(model, X, y)
    assert not better.warnings_ and any(frame.key in ("solve", "adopt") for frame in record(better, X, y))
