import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.semi_supervised import SelfTrainingClassifier
from sklearn.svm import SVC

from ssl_core import TSVM, SelfTraining, record
from ssl_core.estimator import FitWarning
from ssl_core.scenes.builtin import builtin
from ssl_core.solvers.learners import LEARNERS, logistic_regression

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    "learner", [logistic_regression(10, max_iter=500), GaussianNB(), KNeighborsClassifier()], ids=str
)
@pytest.mark.parametrize("name", ["overlap", "iris"])
@pytest.mark.parametrize("rule", [{"threshold": 0.75}, {"threshold": 0.9}, {"k_best": 25}], ids=str)
def test_confident_agrees_with_scikit_learn(learner, name, rule):
    scene = builtin(name)
    X, y = scene.points, scene.labels
    ours = SelfTraining(learner, **rule).fit(X, y)
    theirs = SelfTrainingClassifier(learner, criterion=next(iter(rule)), max_iter=None, **rule).fit(X, y)
    assert np.array_equal(ours.labeled_iter_, theirs.labeled_iter_)
    assert np.array_equal(
        ours.transduction_, np.where(theirs.transduction_ < 0, theirs.predict(X), theirs.transduction_)
    )
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))


@pytest.mark.filterwarnings("ignore::ssl_core.estimator.FitWarning")
def test_mean_accuracies_on_touching_squares():
    accuracies = []
    for seed in range(30):
        scene = builtin("overlap", seed=seed)
        X, y, hidden = scene.points, scene.labels, scene.labels < 0
        found = [SelfTraining(strategy="all").counterpart().fit(X[~hidden], y[~hidden]).predict(X)]
        found += [
            m.fit(X, y).transduction_ for m in (SelfTraining(strategy="all"), SelfTraining(strategy="ramp"), TSVM())
        ]
        accuracies.append((found == scene.truth)[:, hidden].mean(axis=1))
    assert np.mean(accuracies, axis=0).round(2).tolist() == [0.74, 0.80, 0.89, 0.91]


@pytest.mark.parametrize("strategy", ["confident", "all", "ramp"])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_warm_svm_gives_what_a_cold_svc_gives(strategy, kernel):
    scene = builtin("overlap", points=200, seed=2)
    X, y = scene.points, scene.labels
    svc = SVC(kernel=kernel, C=5, gamma=1 / X.var(axis=0).sum(), tol=1e-6)
    warm, cold = (SelfTraining(svm, strategy, c_labeled=5).fit(X, y) for svm in (f"{kernel}-svm", svc))
    assert warm.n_iter_ == cold.n_iter_ > 1
    assert np.array_equal(warm.transduction_, cold.transduction_)


@pytest.mark.parametrize(
    ("learner", "strategy"),
    [(name, s) for name in LEARNERS for s in ("confident", "all", "ramp") if (name, s) != ("knn", "ramp")],
)
def test_every_learner_finds_three_clean_blobs(learner, strategy):
    scene = builtin("blobs", points=45, noise=0.3, labeled=4)
    model = SelfTraining(learner, strategy, c_unlabeled=0.1)
    log = record(model, scene.points, scene.labels)
    assert np.array_equal(log[-1].labels, scene.truth) and np.array_equal(model.predict(scene.points), scene.truth)
    assert max(len(frame.sentence) for frame in log) <= 130


def test_a_learner_without_probabilities_is_judged_by_its_margin():
    scene = builtin("overlap")
    X, y = scene.points, scene.labels
    model = SelfTraining(RidgeClassifier(), threshold=0.8).fit(X, y)
    margins = np.abs(RidgeClassifier().fit(X[y >= 0], y[y >= 0]).decision_function(X))
    sure = (y < 0) & (margins > np.log(0.8 / 0.2) / 2)
    assert 0 < sure.sum() < 90 and np.array_equal(model.labeled_iter_ == 1, sure)
    assert not hasattr(model, "predict_proba")


def test_an_adopted_point_never_changes_and_says_why_it_was_adopted():
    scene = builtin("overlap")
    X, y, model = scene.points, scene.labels, SelfTraining(logistic_regression(10))
    log = record(model, X, y)
    assert all(len(log.history(point)) == (y[point] < 0) for point in range(len(X)))
    point = np.flatnonzero(model.labeled_iter_ == 1)[0]
    confidence = logistic_regression(10).fit(X[y >= 0], y[y >= 0]).predict_proba(X[[point]]).max()
    assert f"at step 4, with confidence {confidence:.3g}." in str(SelfTraining.explain(log, len(log) - 1, point)[-1])
    assert np.array_equal(log[-1].focus.points, np.flatnonzero(model.labeled_iter_ < 0))


def test_the_ramp_doubles_up_to_the_full_weight():
    scene = builtin("overlap")
    log = record(SelfTraining(strategy="ramp", c_labeled=3, c_unlabeled=0.5), scene.points, scene.labels)
    assert list(dict.fromkeys(frame.say["cu"] for frame in log if frame.key == "refit weighted")) == [0.5, 1, 2, 3]


def test_labels_that_never_settle_are_cut_short():
    class Contrary(DummyClassifier):
        def predict_proba(self, X):
            return 1 - super().predict_proba(X)

    with pytest.warns(FitWarning, match="did not settle"):
        model = SelfTraining(Contrary(), "all").fit(np.arange(6.0)[:, None], [0, 1, -1, -1, -1, -1])
    assert not model.converged_ and model.n_iter_ == 3


def test_runs_that_go_nowhere_name_the_remedy():
    scene = builtin("overlap")
    with pytest.warns(FitWarning, match="Lower the threshold"):
        SelfTraining(logistic_regression(0.01)).fit(scene.points, scene.labels)
    with pytest.warns(FitWarning, match="standardize"):
        SelfTraining(strategy="all").fit(
            np.array([[0, 0.01, 0.3, 0.02, 0.03, 0.31, 0.32]]).T, [0, 0, 1, -1, -1, -1, -1]
        )


@pytest.mark.parametrize(
    ("params", "points", "message"),
    [
        ({"estimator": "knn", "strategy": "ramp"}, 100, "cannot weigh"),
        ({"estimator": KNeighborsClassifier(), "strategy": "ramp"}, 100, "cannot weigh"),
        ({"estimator": "rbf-svm"}, 5_001, "at most 5,000"),
        ({"k_best": 2}, 2_500, "k_best to 3 or more"),
    ],
)
def test_what_cannot_be_done_is_refused_before_any_step(params, points, message):
    scene = builtin("overlap", points=points)
    with pytest.raises(ValueError, match=message):
        SelfTraining(**params).iter_fit(scene.points, scene.labels)
