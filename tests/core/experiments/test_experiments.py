import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split
from sklearn.neighbors import NearestCentroid
from sklearn.preprocessing import StandardScaler

from ssl_core import TSVM, LabelPropagation, SeededKMeans, evaluate
from ssl_core.algorithms import catalog
from ssl_core.experiments.evaluation import estimators_for, run_experiment
from ssl_core.experiments.plan import Plan, one_against_rest, setup_names, split_rows
from ssl_core.experiments.scores import Accuracies
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Feature, Scene, Setup
from ssl_core.scenes.space import prepare
from ssl_core.text import InputError

X, Y = load_iris(return_X_y=True)


def test_splits_are_stratified_disjoint_and_nested():
    known = np.repeat([0, 1, 2, -1], [100, 50, 50, 7])
    split = split_rows(known, Plan(), 3, None)
    assert sorted(np.concatenate(split)) == list(range(207))
    assert np.bincount(known[split.labeled]).tolist() == [10, 5, 5]
    assert np.bincount(known[split.test]).tolist() == [30, 15, 15]
    few, more = (split_rows(known, Plan(), 3, count) for count in (2, 9))
    assert np.bincount(known[few.labeled]).tolist() == [2, 2, 2] and set(few.labeled) < set(more.labeled)
    assert few.test.tolist() == more.test.tolist() == split.test.tolist()
    assert set(split_rows(known, Plan(), 4, None).test) != set(split.test)


def test_a_rare_class_keeps_a_label():
    known = np.repeat([0, 1, 2], [200, 2, 1])
    for repeat in range(5):
        assert set(known[split_rows(known, Plan(), repeat, None).labeled]) == {0, 1, 2}


def test_an_unstratified_split_is_scikit_learns():
    train, test = train_test_split(np.arange(150), test_size=0.3, random_state=12)
    unlabeled, labeled = train_test_split(train, test_size=1 / 7, random_state=12)
    split = split_rows(Y, Plan(seed=12, stratify=False), 0, None)
    assert [rows.tolist() for rows in split] == [labeled.tolist(), unlabeled.tolist(), test.tolist()]


@pytest.mark.parametrize(
    ("name", "positive", "expected"),
    [("iris", ["versicolor"], (0.7111, 0.7333)), ("digits", "56789", (0.7685, 0.7704))],
)
def test_exercise_13_4(name, positive, expected):
    scenes = {name: one_against_rest(builtin(name), list(positive))}
    scores = run_experiment(scenes, {"tsvm": TSVM()}, Plan(repeats=1, seed=12, stratify=False)).results[0].test
    assert (round(scores.supervised_accuracy, 4), round(scores.accuracy, 4)) == expected


def test_the_counterpart_is_scored_as_by_hand():
    result = evaluate(SeededKMeans(), X, Y, repeats=3, standardize=True, random_state=5).results[0]
    for repeat in range(3):
        labeled, unlabeled, test = split_rows(Y, Plan(seed=5), repeat, None)
        Z = StandardScaler().fit(X[np.concatenate([labeled, unlabeled])]).transform(X)
        model = NearestCentroid().fit(Z[labeled], Y[labeled])
        assert result.test.supervised_accuracies[repeat] == pytest.approx(model.score(Z[test], Y[test]))
        assert result.unlabeled.supervised_accuracies[repeat] == pytest.approx(model.score(Z[unlabeled], Y[unlabeled]))


def test_every_fit_gets_the_same_split_and_no_test_row(monkeypatch):
    seen, fit = [], SeededKMeans.fit
    monkeypatch.setattr(SeededKMeans, "fit", lambda self, X, y: seen.append((X, y)) or fit(self, X, y))
    numbered = np.column_stack([np.arange(150), X])
    evaluate([SeededKMeans(), SeededKMeans()], numbered, Y, repeats=1, n_jobs=1, standardize=False)
    labeled, unlabeled, _ = split_rows(Y, Plan(), 0, None)
    assert [set(rows[:, 0]) for rows, _ in seen] == [{*labeled, *unlabeled}, set(labeled)] * 2
    assert all(set(rows[~np.isnan(y), 0]) == set(labeled) for rows, y in seen)


@pytest.mark.parametrize("view", [{}, {"only_view": True}, {"only_view": True, "view": (0, 2)}])
def test_test_rows_do_not_move_the_scaling_the_encoding_or_the_projection(view):
    features = (*map(Feature, "abcd"), Feature("kind", ("u", "v", "w")))
    scene = Scene(np.column_stack([X, np.arange(150) % 2]), truth=Y, features=features, standardize=True, **view)
    train, changed = np.arange(100), scene.points.copy()
    changed[100:] = [50, -80, 7, 1e4, 2]
    before, after = (prepare(each, True, train).X for each in (scene, replace(scene, points=changed)))
    assert np.array_equal(before[train], after[train]) and not np.allclose(before[100:], after[100:])


def test_the_interval_is_that_of_a_paired_t_test():
    own, supervised = np.random.default_rng(0).uniform(0.6, 1, (2, 12))
    scores = Accuracies.of(list(zip(own, supervised, strict=True)))
    assert (scores.gain_low, scores.gain_high) == pytest.approx(stats.ttest_rel(own, supervised).confidence_interval())
    assert scores.hurt == (own < supervised).sum() / 12
    assert Accuracies.of([(0.5, 0.5)]).gain_low is None and Accuracies.of([(0.5, 0.5)]).hurt == 0


@pytest.mark.parametrize("name", [name for name, each in catalog.algorithms().items() if not each.guide.is_regression])
def test_every_algorithm_takes_part_and_only_inductive_ones_have_a_test_accuracy(name):
    random, y = np.random.default_rng(0), np.arange(60) % 2
    algorithm = catalog.algorithm(name)
    result = evaluate(algorithm(), random.normal(size=(60, 2)) + 12 * y[:, None], y, repeats=1).results[0]
    assert result.error is None and result.unlabeled.accuracy > 0.9
    assert (result.test is not None) == algorithm.guide.inductive


def test_s4vm_is_purely_transductive():
    assert not catalog.algorithm("s4vm").guide.inductive


def test_rows_of_unknown_class_are_used_but_not_scored():
    y = [None if row % 3 == 0 else "abc"[label] for row, label in enumerate(Y)]
    report = evaluate(SeededKMeans(), X, y, repeats=2)
    result = report.results[0]
    assert (result.n_labeled, result.n_unlabeled, result.n_test, result.n_unknown) == (10, 110, 30, 50)
    assert result.unlabeled.accuracy > 0.8 and "never scored" in str(report)


def test_the_results_do_not_depend_on_the_number_of_processes():
    one, two = (evaluate(LabelPropagation(), X, Y, repeats=2, curve=[1, 3], n_jobs=n).as_dict() for n in (1, 2))
    assert json.dumps(one) == json.dumps(two) and [point["n_labeled"] for point in one["curve"]] == [3, 9]


def test_one_failure_keeps_the_other_results():
    report = evaluate({"bad": TSVM(c_labeled=-1), "good": SeededKMeans()}, X, Y, repeats=2)
    assert [result.repeats for result in report.results] == [0, 2] and "bad did not finish 2 of 2" in str(report)
    with pytest.raises(InputError, match="c_labeled must be"):
        evaluate(TSVM(c_labeled=-1), X, Y, repeats=2)


def test_progress_counts_up_and_the_table_comes_before_the_curve():
    events, estimators = [], estimators_for([Setup("seeded-kmeans")])
    report = run_experiment(
        {"iris": builtin("iris")},
        estimators,
        Plan(repeats=2, curve=(1,)),
        1,
        lambda *n: events.append(n),
        events.append,
    )
    early = events.pop(3)
    assert events == [(done, 4) for done in range(5)]
    assert early.results == report.results and not early.curve and report.curve


def test_an_algorithm_that_comes_twice_is_told_apart():
    setups = [Setup("tsvm"), Setup("tsvm", {"balanced": True}), Setup("tsvm"), Setup("harmonic", {"n_neighbors": 3})]
    assert setup_names(setups) == ["tsvm", "tsvm:balanced=true", "tsvm (2)", "harmonic"]


@pytest.mark.parametrize(
    "options", [{"split": (0, 70, 30)}, {"split": (10, 90)}, {"repeats": 0}, {"random_state": -1}, {"curve": [0]}]
)
def test_a_bad_plan_is_refused(options):
    with pytest.raises(InputError):
        evaluate(TSVM(), X, Y, **options)


def test_an_unexpected_error_is_not_blamed_on_the_data(monkeypatch):
    monkeypatch.setattr(TSVM, "fit", lambda *_: 1 / 0)
    failed = evaluate([TSVM(), SeededKMeans()], X, Y, repeats=1, n_jobs=1).results[0]
    assert "inside sslviz: ZeroDivisionError" in str(failed.error)
