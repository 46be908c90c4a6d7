import re
from decimal import Decimal
from itertools import pairwise

import numpy as np
import pytest
from sklearn.svm import SVC

from ssl_core import TSVM, record
from ssl_core.estimator import FitWarning
from ssl_core.scenes.builtin import builtin
from ssl_core.solvers.svm import Svm
from tests.benchmarks.cold_tsvm import cold_tsvm, exercise

pytestmark = pytest.mark.filterwarnings("error")


def data(name, **options):
    scene = builtin(name, **options)
    return scene.points, scene.labels


def figures(words):
    """The numbers in a sentence, as they are read; point numbers are left out."""
    return [Decimal(found.replace("−", "-")) for found in re.findall(r"(?<![\w.])−?\d+(?:\.\d+)?", words)]


@pytest.mark.parametrize(
    ("name", "alone", "tsvm", "swaps"), [("iris", 0.7111, 0.7333, 1), ("digits", 0.7685, 0.7704, 6)]
)
def test_exercise_13_4(name, alone, tsvm, swaps):
    X, y, X_test, y_test = exercise(name)
    model = TSVM().fit(X, y)
    assert round(TSVM().fit(X[y >= 0], y[y >= 0]).score(X_test, y_test), 4) == alone
    assert (round(model.score(X_test, y_test), 4), model.n_swaps_) == (tsvm, swaps)


def test_the_last_solve_is_optional():
    X, y, X_test, y_test = exercise("digits")
    assert round(TSVM(last_solve=True).fit(X, y).score(X_test, y_test), 4) == 0.7667
    for last_solve, last_cost in ((False, 1e-4 * 2**13), (True, 1)):
        log = record(TSVM(last_solve=last_solve), *data("overlap"))
        assert [frame.say["cu"] for frame in log if frame.key == "solve"][-1] == last_cost


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "params",
    [
        {},
        {"kernel": "rbf", "gamma": 2.0},
        {"balanced": True},
        {"swaps_per_step": 4},
        {"c_labeled": 10, "c_unlabeled": 0.01},
    ],
    ids=str,
)
def test_makes_the_swaps_of_figure_13_4_with_a_cold_svc(params, seed):
    X, y = data("overlap", seed=seed)
    model, reference = TSVM(**params).fit(X, y), cold_tsvm(X, y, tol=1e-6, **params)
    assert np.array_equal(model.transduction_, reference.labels)
    assert model.n_swaps_ == reference.swaps
    assert model.decision_function(X) == pytest.approx(reference.model.decision_function(X), abs=1e-3)


def test_separated_squares_need_no_swap():
    scene = builtin("separated")
    model = TSVM().fit(scene.points, scene.labels)
    assert model.n_swaps_ == 0 and np.array_equal(model.transduction_, scene.truth)


@pytest.mark.parametrize("params", [{}, {"kernel": "rbf"}, {"balanced": True, "swaps_per_step": 3}], ids=str)
def test_swaps_keep_the_counts_and_lower_the_objective(params):
    log = record(TSVM(**params), *data("overlap", points=200))
    fits = [frame for frame in log if "objective" in frame.metrics][1:]
    assert len({frame.labels.sum() for frame in fits}) == 1
    refits = [(before, after) for before, after in pairwise(fits) if after.key == "refit"]
    assert refits
    for before, after in refits:
        assert after.metrics["objective"] < before.metrics["objective"]


def test_the_objective_and_support_vectors_shown_are_those_of_the_boundary_shown():
    X, y = data("overlap")
    for frame in record(TSVM(), X, y):
        if frame.key == "solve":
            margins = (2 * frame.labels - 1) * (X @ frame.field.weights + frame.field.bias)
            slack = np.where(y < 0, frame.say["cu"], 1) @ np.maximum(1 - margins, 0)
            assert frame.metrics["objective"] == pytest.approx(frame.field.weights @ frame.field.weights / 2 + slack)
            assert frame.ring.mask[margins < 0.999].all() and not frame.ring.mask[margins > 1.001].any()


@pytest.mark.parametrize("swaps_per_step", [1, 3])
def test_sentences_read_true_after_rounding(swaps_per_step):
    log = record(TSVM(swaps_per_step=swaps_per_step), *data("overlap", points=600))
    close_calls = 0
    for frame in log:
        assert len(frame.sentence) <= 95
        if frame.key in ("pair", "many pairs"):
            first, second = (figures(str(note))[0] for note in frame.focus.notes[:2])
            assert first > 0 and second > 0 and first + second > 2
            close_calls += first + second < 2.004
            _, _, slack = figures(str(TSVM.explain(log, frame.index, frame.say["i"])[0]))
            assert (slack > 1) == ("wrong side" in str(TSVM.explain(log, frame.index, frame.say["i"])[1]))
        elif frame.key in ("swap", "swap many"):
            before, after = figures(frame.sentence)[-2:]
            assert before > after
    assert close_calls


def test_the_last_step_points_out_pseudo_labels_on_the_wrong_side():
    counts = []
    for seed in range(6):
        X, y = data("overlap", seed=seed)
        model = TSVM()
        last = record(model, X, y)[-1]
        strays = np.flatnonzero((model.predict(X) != model.transduction_) & (y < 0))
        assert list(last.focus.points if last.focus else []) == list(strays)
        assert ("wrong side" in last.sentence) == bool(len(strays))
        counts.append(len(strays))
    assert max(counts) > 0


@pytest.mark.parametrize(("share", "positives"), [(None, 45), (0.2, 18)])
def test_joachims_start_gives_the_top_scores_a_fixed_share(share, positives):
    X, y = data("overlap")
    log = record(TSVM(start="share", positive_share=share), X, y)
    first = next(frame for frame in log if frame.key == "label by share").labels[y < 0]
    scores = SVC(kernel="linear").fit(X[y >= 0], y[y >= 0]).decision_function(X[y < 0])
    assert set(np.flatnonzero(first)) == set(np.argsort(-scores)[:positives])
    assert log[-1].labels[y < 0].sum() == positives


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_more_classes_are_each_fitted_against_the_rest(kernel):
    scene = builtin("blobs", labeled=3)
    X, y = scene.points, scene.labels
    model = TSVM(kernel=kernel).fit(X, y)
    singles = [TSVM(kernel=kernel).fit(X, np.where(y < 0, -1, y == c)) for c in range(3)]
    assert pytest.approx(np.array([s.decision_function(X) for s in singles]), abs=1e-5) == model.decision_function(X).T
    assert model.n_swaps_ == sum(single.n_swaps_ for single in singles)
    assert (model.transduction_ == scene.truth).mean() > 0.9


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("side", [0, 1])
def test_a_side_without_pseudo_labels_ends_with_no_swap(balanced, side):
    with pytest.warns(FitWarning, match="almost no unlabeled"):
        model = TSVM(balanced=balanced).fit([[-1], [1], [2], [3]], [1 - side, side, -1, -1])
    assert model.n_swaps_ == 0 and list(model.transduction_) == [1 - side, side, side, side]


def test_blobs_with_labels_two_to_one_warn_at_unit_scale_and_each_remedy_works():
    truth, y = np.repeat([0, 1], 30), np.full(60, -1)
    X = np.random.default_rng(0).normal(0, 0.05, (60, 2)) + np.where(truth[:, None], 0.75, 0.25)
    y[[0, 1, 30]] = 0, 0, 1
    with pytest.warns(FitWarning, match="standardize the features, raise Cl, or start by share"):
        assert (TSVM().fit(X, y).transduction_ == truth).mean() < 0.6
    for model, points in (
        (TSVM(), 10 * X),
        (TSVM(), (X - X.mean(axis=0)) / X.std(axis=0)),
        (TSVM(c_labeled=100), X),
        (TSVM(start="share", positive_share=29 / 57), X),
    ):
        assert np.array_equal(model.fit(points, y).transduction_, truth)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_an_offset_and_a_constant_column_change_nothing(kernel):
    X, y = data("overlap")
    plain, moved = (TSVM(kernel=kernel).fit(points, y) for points in (X, np.c_[X + 1e6, np.full(len(X), 7e8)]))
    assert np.array_equal(plain.transduction_, moved.transduction_) and plain.n_swaps_ == moved.n_swaps_ > 0


def test_a_vertical_boundary_and_no_boundary_are_exact():
    upright = record(TSVM(), [[-1, 0], [1, 0], [-2, 1], [2, 1], [-2, -1], [2, -1]], [0, 1, -1, -1, -1, -1])[-1].field
    assert [*upright.weights, upright.bias] == pytest.approx([1, 0, 0], abs=1e-6)
    assert list(record(TSVM(), [[3, 3]] * 3, [0, 1, -1])[-1].field.weights) == [0, 0]


def test_an_inexact_solver_cannot_make_the_swaps_cycle(monkeypatch):
    def contrary(svm, signs, costs):
        svm.scores = -signs if costs.all() else signs * [1, 1, -1, 1]
        return svm.scores

    solve = Svm.solve
    monkeypatch.setattr(Svm, "solve", lambda *given: (solve(*given), contrary(*given))[1])
    with pytest.warns(FitWarning, match="circle"):
        assert not TSVM().fit([[-2], [2], [1], [-1]], [0, 1, -1, -1]).converged_


def test_a_first_cost_that_skips_the_loop_is_pointed_out():
    with pytest.warns(FitWarning, match="Lower Cu"):
        assert TSVM(c_unlabeled=1).fit(*data("overlap")).n_swaps_ == 0


@pytest.mark.parametrize(
    ("params", "name", "points", "message"),
    [
        ({"kernel": "rbf"}, "overlap", 5_001, "linear kernel"),
        ({}, "overlap", 50_001, "swaps_per_step"),
        ({"start": "share", "positive_share": 0.3}, "blobs", 30, "two classes"),
    ],
)
def test_what_cannot_be_done_is_refused_before_any_step(params, name, points, message):
    with pytest.raises(ValueError, match=message):
        TSVM(**params).iter_fit(*data(name, points=points))


def test_rounding_does_not_decide_between_two_classes_whose_margins_hold_a_point():
    for seed in range(12):
        scene = builtin("wine", seed=seed)
        X = (scene.points - scene.points.mean(axis=0)) / scene.points.std(axis=0)
        # The order of the columns changes nothing but the rounding.
        first, second = (TSVM().fit(columns, scene.labels).transduction_ for columns in (X, X[:, ::-1]))
        assert (first == second).all(), seed
