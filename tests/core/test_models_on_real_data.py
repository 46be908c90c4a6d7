"""With no settings, EM, co-training, tri-training and k-means do not collapse on real data."""

import numpy as np
import pytest

from ssl_core import ConstrainedKMeans, CoTraining, record
from ssl_core.estimator import FitWarning
from ssl_core.experiments.evaluation import estimators_for, run_experiment
from ssl_core.experiments.plan import Plan
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Setup

ALGORITHMS = (
    "gaussian-mixture",
    "mixture-of-experts",
    "naive-bayes",
    "co-training",
    "tri-training",
    "constrained-kmeans",
    "seeded-kmeans",
)


def results(dataset, algorithms, **plan):
    scene = builtin(dataset)
    estimators = estimators_for([Setup(name) for name in algorithms])
    return run_experiment({dataset: scene}, estimators, Plan(**plan), n_jobs=1).results


@pytest.mark.parametrize("labeled", [2, 10])
@pytest.mark.parametrize("dataset", ["iris", "wine", "breast-cancer", "digits"])
def test_no_method_falls_far_below_its_labels_alone(dataset, labeled):
    for result in results(dataset, ALGORITHMS, labeled=labeled, repeats=1 if dataset == "digits" else 3):
        assert result.error is None and result.unlabeled.accuracy > 0.7, result.algorithm
        assert result.unlabeled.gain > (-0.15 if result.warnings else -0.07), result.algorithm


@pytest.mark.parametrize("labeled", [2, 10])
@pytest.mark.parametrize("dataset", ["iris", "wine", "breast-cancer"])
def test_an_untypical_label_does_not_drag_its_class_into_another_cluster(dataset, labeled):
    (result,) = results(dataset, ["constrained-kmeans"], labeled=labeled, repeats=10)
    assert min(result.unlabeled.accuracies) > 0.8


def test_a_group_that_follows_its_first_point_away_is_reported():
    X = np.array([9, 0, 0.5, -1, -0.5, 1, 1.5, 8, 9.5, 10, 10.5, 11, 12, 9.8, 10.2, 11.5])[:, None]
    model, links = ConstrainedKMeans(init=[[0], [10]]), [(0, 1), (1, 2)]
    with pytest.warns(FitWarning, match="followed its first point"):
        assert model.fit(X, must_link=links).labels_[:3].tolist() == [1, 1, 1]
    X[[0, 1]] = X[[1, 0]]
    assert model.fit(X, must_link=links).labels_[:3].tolist() == [0, 0, 0] and not model.warnings_


def test_full_covariances_that_lead_em_away_from_the_labels_are_reported():
    (few,) = results("breast-cancer", ["gaussian-mixture"], labeled=2, repeats=3)
    (enough,) = results("iris", ["gaussian-mixture"], labeled=10, repeats=3)
    assert few.unlabeled.gain < 0 and "far fewer labels per Gaussian than features" in str(few.warnings[0])
    assert not enough.warnings


def test_automatic_co_training_gives_up_views_only_where_one_is_blind():
    iris, digits = (builtin(name, labeled=2) for name in ("iris", "digits"))
    assert record(CoTraining(max_iter=1), iris.points, iris.labels)[1].key == "views found"
    log = record(CoTraining(), digits.points, digits.labels)
    assert log[1].key == "blind view found" and np.mean(log[-1].labels == digits.truth) > 0.7
    with pytest.warns(FitWarning, match="cannot tell the classes apart"):
        assert record(CoTraining("views", max_iter=1), digits.points, digits.labels)[1].key == "views found"
