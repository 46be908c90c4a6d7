"""Real data with no settings: what the graph methods reach, and what an experiment says when a method fails."""

import numpy as np
import pytest
from sklearn.semi_supervised import LabelSpreading

from ssl_core import HarmonicFunction, LabelPropagation, SeededKMeans
from ssl_core.experiments.evaluation import estimators_for, run_experiment
from ssl_core.experiments.plan import Plan, split_rows
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.scenes.space import prepare
from ssl_core.text import InputError


def experiment(dataset, algorithm, plan):
    scene = builtin(dataset)
    return run_experiment({dataset: scene}, estimators_for([Setup(algorithm)]), plan, 1)


def label_spreading(scene, plan, kernel):
    """scikit-learn's mean accuracy on the unlabeled points of the same splits."""
    accuracies = []
    for repeat in range(plan.repeats):
        labeled, unlabeled, _ = split_rows(scene.truth, plan, repeat, plan.labeled)
        train = np.concatenate([labeled, unlabeled])
        y = np.append(scene.truth[labeled], [-1] * len(unlabeled))
        found = LabelSpreading(kernel).fit(prepare(scene, True, train).X[train], y).transduction_
        accuracies.append(np.mean(found[len(labeled) :] == scene.truth[unlabeled]))
    return np.mean(accuracies)


@pytest.mark.parametrize("labeled", [2, 10])
@pytest.mark.parametrize(("dataset", "repeats"), [("iris", 30), ("wine", 10), ("breast-cancer", 5), ("digits", 1)])
def test_label_propagation_is_no_worse_than_label_spreading(dataset, repeats, labeled):
    plan = Plan(repeats=repeats, labeled=labeled)
    ours = experiment(dataset, "label-propagation", plan).results[0].unlabeled.accuracy
    assert ours >= max(label_spreading(builtin(dataset), plan, kernel) for kernel in ("rbf", "knn"))


@pytest.mark.parametrize("labeled", [2, 10])
@pytest.mark.parametrize(("dataset", "repeats"), [("iris", 10), ("wine", 10), ("breast-cancer", 5), ("digits", 1)])
def test_the_harmonic_function_keeps_up_with_the_labels_alone(dataset, repeats, labeled):
    report = experiment(dataset, "harmonic", Plan(repeats=repeats, labeled=labeled))
    assert report.results[0].unlabeled.gain > -0.03


def test_a_result_far_below_the_labels_alone_stays_and_has_a_note():
    estimators = {"too far": LabelPropagation(alpha=0.99), "sound": SeededKMeans()}
    report = run_experiment({"wine": builtin("wine")}, estimators, Plan(repeats=4, labeled=10), 1)
    failed, sound = report.as_dict()["results"]
    pairs = zip(failed["unlabeled"]["accuracies"], failed["unlabeled"]["supervised_accuracies"], strict=True)
    own, supervised = min(pairs, key=lambda pair: pair[0] - pair[1])
    note = failed["warnings"][-1]
    assert f"{own:.2f} against {supervised:.2f}" in note and LabelPropagation.guide.assumption in note
    assert f"too far: {note}" in str(report) and not sound["warnings"]


def test_constrained_kmeans_names_its_clusters_soundly():
    report = experiment("breast-cancer", "constrained-kmeans", Plan(repeats=10, labeled=10))
    assert min(report.results[0].unlabeled.accuracies) > 0.85


def test_an_experiment_on_a_drawn_scene_says_that_it_has_no_truth():
    drawn = Scene(np.random.default_rng(0).normal(size=(20, 2)), labels=np.array([0, 1] + [-1] * 18))
    with pytest.raises(InputError, match="no hidden true class"):
        run_experiment({"": drawn}, {"harmonic": HarmonicFunction()}, Plan(repeats=1), 1)


def test_numbers_too_large_to_compute_with_are_refused():
    X, y = np.eye(3), [0, 1, -1]
    with pytest.raises(InputError, match="sigma must be"):
        LabelPropagation(sigma=10**400).fit(X, y)
    with pytest.raises(InputError, match="too far away"):
        LabelPropagation().fit(X, y, new_points=[[1e300, 0, 0]])
