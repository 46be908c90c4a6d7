"""With no settings, EM, co-training, tri-training and k-means do not collapse on real data."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.feature_extraction.text import TfidfTransformer

from ssl_core import (
    COREG,
    ConstrainedKMeans,
    CoTraining,
    GaussianMixtureEM,
    MixtureOfExperts,
    NaiveBayesEM,
    SelfTraining,
    record,
)
from ssl_core.estimator import FitWarning
from ssl_core.experiments.evaluation import estimators_for, run_experiment
from ssl_core.experiments.plan import Plan
from ssl_core.runs.labels_only import fit_counterpart
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Feature, Scene, Setup
from ssl_core.scenes.target import Target
from tests.benchmarks.model_defaults import accuracy, some_labels, table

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


def mean_accuracy(model, X, truth, per_class, seeds=range(5)):
    return np.mean([accuracy(model, X, truth, some_labels(truth, per_class, seed)) for seed in seeds])


@pytest.mark.parametrize(
    ("model", "dataset", "least"),
    [(GaussianMixtureEM(), "breast-cancer", 0.89), (CoTraining(), "wine", 0.94), (GaussianMixtureEM(), "iris", 0.93)],
)
def test_three_labels_a_class_are_enough_with_no_arguments(model, dataset, least):
    assert mean_accuracy(model, *table(dataset), 3) > least


@pytest.mark.parametrize(
    ("kind", "dataset", "per_class", "form"),
    [
        (GaussianMixtureEM, "moons", 1, "full"),
        (GaussianMixtureEM, "iris", 1, "full"),
        (GaussianMixtureEM, "breast-cancer", 3, "diagonal"),
        (GaussianMixtureEM, "breast-cancer", 30, "full"),
        (GaussianMixtureEM, "digits", 2, "round"),
        (MixtureOfExperts, "moons", 1, "full"),
        (MixtureOfExperts, "iris", 2, "full"),
        (MixtureOfExperts, "wine", 3, "round"),
    ],
)
def test_the_covariance_suits_the_data_and_the_counterpart_has_the_same(kind, dataset, per_class, form):
    X, truth = table(dataset)
    model, y = kind(tol=1), some_labels(truth, per_class, 0)
    assert record(model, X, y).params["covariance"] == model.chosen_["covariance"] == form
    assert fit_counterpart(kind(), X, y).covariance_ == form


def test_columns_in_different_units_get_no_round_gaussians():
    model = MixtureOfExperts()
    assert mean_accuracy(model, *load_wine(return_X_y=True), 3) > 0.88 and model.covariance_ == "diagonal"


def test_smoothing_does_not_drown_small_word_weights():
    random, truth = np.random.default_rng(0), np.arange(300) % 2
    shares = random.dirichlet(np.full(3000, 0.3)) * random.lognormal(0, 1, (2, 3000))
    counts = np.array([random.multinomial(80, shares[c] / shares[c].sum()) for c in truth])
    weights, model = TfidfTransformer().fit_transform(counts), NaiveBayesEM(model="multinomial")
    assert mean_accuracy(model, counts, truth, 5) > 0.95
    assert model.smoothing_ == pytest.approx(300 * 80 / 2 / 3000 / 20)
    assert fit_counterpart(model, counts, some_labels(truth, 5, 0)).smoothing_ == model.smoothing_
    assert model.fit(10 * counts, truth).smoothing_ == 1
    assert mean_accuracy(model, weights, truth, 5) > 0.9
    assert model.smoothing_ == pytest.approx(weights.data.mean() ** 2)
    assert mean_accuracy(model.set_params(smoothing=1), weights, truth, 5) < 0.8


def test_coreg_evens_out_different_units_unless_its_scene_is_told_not_to():
    random = np.random.default_rng(0)
    even = random.random((200, 3))
    X, truth = even * [1, 1, 1000], even[:, 0] + even[:, 1]
    y = np.where(np.arange(200) < 40, truth, np.nan)
    model, raw = COREG(max_iter=3).fit(X, y), COREG(max_iter=3, standardize=False).fit(X, y)
    assert model.predict(X) == pytest.approx(COREG(max_iter=3).fit(X / X.std(axis=0), y).predict(X / X.std(axis=0)))
    assert model.score(X, truth) > 0.7 > 0.2 > raw.score(X, truth)
    assert model.chosen_ == {"standardize": True} and not COREG(max_iter=0).fit(even, y).standardize_
    assert COREG(max_iter=0).fit(even * [1, 1000, 1000], y).standardize_
    assert not COREG(max_iter=0).fit(random.poisson(np.geomspace(0.02, 4, 20), (200, 20)), y).standardize_
    scene = Scene(X, features=tuple(map(Feature, "abc")), classes=(), target=Target.framed("y", y, truth))
    assert run_to_end(scene, Setup("coreg", {"max_iter": 3})).log[-1].predictions.values == pytest.approx(
        raw.transduction_
    )
    with pytest.raises(ValueError, match="standardize must be"):
        COREG(standardize="no").fit(X, y)


@pytest.mark.parametrize(
    ("model", "dataset", "warning", "gain"),
    [
        (GaussianMixtureEM("full"), "breast-cancer", "far fewer labels per Gaussian", 0.08),
        (CoTraining("views"), "digits", "cannot tell the classes apart", 0.2),
        (SelfTraining(strategy="ramp"), "iris", "taught itself mistakes", 0.15),
    ],
)
def test_a_warning_comes_only_off_the_defaults_and_its_remedy_helps(model, dataset, warning, gain):
    X, truth = (part[:600] for part in table(dataset))
    gains = []
    for y in (some_labels(truth, 2, seed) for seed in range(3)):
        before = accuracy(model, X, truth, y)
        if model.warnings_:
            assert warning in str(model.warnings_[0])
            gains.append(accuracy(clone(model).set_params(**model._remedies[0].params), X, truth, y) - before)
        assert not type(model)().fit(X, y).warnings_
    assert gains and np.mean(gains) > gain


def test_co_training_takes_views_only_where_they_are_given_or_asked_for():
    iris, digits = (builtin(name, labeled=2) for name in ("iris", "digits"))

    def second_step(model, scene):
        return record(model.set_params(max_iter=1), scene.points, scene.labels)[1].key

    assert second_step(model := CoTraining(), iris) == model.differ_by_ == "algorithms"
    assert second_step(model := CoTraining(views="1-2/3-4"), iris) == model.differ_by_ == "views"
    assert second_step(CoTraining("sufficient-views"), digits) == "blind view found"
    assert second_step(model := CoTraining("sufficient-views"), iris) == "views found"
    again = CoTraining(max_iter=1, views=model.chosen_["views"]).fit(iris.points, iris.labels)
    assert [view.tolist() for view in again.views_] == [view.tolist() for view in model.views_]
