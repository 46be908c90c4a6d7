"""What scikit-learn's users look for on a fitted classifier."""

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.datasets import make_blobs
from sklearn.linear_model import RidgeClassifier
from sklearn.svm import SVC

from ssl_core import TSVM, CoTraining, LabelPropagation, MeanS3VM, SelfTraining, UncertaintySampling
from ssl_core.algorithms import catalog

pytestmark = pytest.mark.filterwarnings("ignore::ssl_core.estimator.FitWarning")

MODELS = [algorithm() for algorithm in catalog.algorithms().values() if is_classifier(algorithm())]
MODELS = [model.set_params(n_updates=30) if "n_updates" in model.get_params() else model for model in MODELS]
VARIANTS = [LabelPropagation(induction="retrain"), SelfTraining(strategy="all"), UncertaintySampling("knn")]


def blobs(classes):
    X, truth = make_blobs(15 * classes, 4, centers=classes, cluster_std=2, random_state=1)
    return X, np.where(np.arange(len(X)) < 6 * classes, truth, -1)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", MODELS + VARIANTS, ids=lambda model: model.guide.name)
def test_every_classifier_has_scores_that_agree_with_predict(model, classes):
    X, y = blobs(classes)
    model = clone(model).fit(X, y)
    assert hasattr(model, "predict_proba") or hasattr(model, "decision_function")
    if hasattr(model, "predict_proba"):
        shares = model.predict_proba(X)
        assert shares.sum(axis=1) == pytest.approx(1) and np.array_equal(shares.argmax(axis=1), model.predict(X))
    if hasattr(model, "decision_function"):
        f = model.decision_function(X)
        assert f.shape == ((len(X),) if classes == 2 else (len(X), 3))
        assert np.array_equal(f > 0 if classes == 2 else f.argmax(axis=1), model.predict(X))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "model",
    [TSVM(), MeanS3VM(), SelfTraining(RidgeClassifier()), UncertaintySampling()],
    ids=repr,
)
def test_a_linear_model_has_the_coefficients_of_its_decision_values(model, classes):
    X, y = blobs(classes)
    assert not hasattr(model, "coef_")
    model = clone(model).fit(X, y)
    assert model.coef_.shape == (1 if classes == 2 else 3, 4) and model.intercept_.shape == model.coef_.shape[:1]
    assert (X @ model.coef_.T + model.intercept_).squeeze() == pytest.approx(model.decision_function(X))


def test_logistic_coefficients_are_in_the_units_of_the_data():
    X, y = blobs(2)
    model = SelfTraining().fit(10 * X + 7, y)
    odds = np.diff(np.log(model.predict_proba(X)))
    assert X @ model.coef_.T + model.intercept_ == pytest.approx(odds, abs=1e-6)


@pytest.mark.parametrize(
    "model", [TSVM(kernel="rbf"), SelfTraining("knn"), SelfTraining(SVC(kernel="linear"))], ids=repr
)
def test_other_models_have_no_coefficients(model):
    assert not hasattr(model.fit(*blobs(3)), "coef_")


@pytest.mark.parametrize("learner", ["logistic", "linear-svm", "rbf-svm", RidgeClassifier()])
@pytest.mark.parametrize("algorithm", [SelfTraining, UncertaintySampling])
def test_the_last_learner_is_kept(algorithm, learner):
    X, y = blobs(3)
    model = algorithm(learner).fit(X, np.array(["a", "b", "c", None])[y])
    assert np.array_equal(model.classes_[model.estimator_.predict(X)], model.predict(X))
    assert model.estimator_ is not learner


def test_typed_views_count_from_one():
    X, y = blobs(2)
    assert [list(view) for view in CoTraining(views="1+3-4/2").fit(X, y).views_] == [[0, 2, 3], [1]]


@pytest.mark.parametrize("views", ["1-2", "0/1", "3-1/2", "1/", "a/b", "1/2/3", "1/5", "1/2-999999999"])
def test_bad_typed_views_are_refused(views):
    with pytest.raises(ValueError, match="views"):
        CoTraining(views=views).fit(*blobs(2))
