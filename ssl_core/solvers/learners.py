"""The base learners that self-training, co-training, tri-training and active learning are built around."""

from math import ceil
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, softmax
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import has_fit_parameter

from ssl_core.arrays import Floats, Ints, dense_rows
from ssl_core.fields import ModelField
from ssl_core.text import InputError, Text

LEARNERS: dict[str | None, str] = {
    name: label.template
    for name, label in {
        "logistic": Text("Logistic regression"),
        "linear-svm": Text("Linear SVM"),
        "rbf-svm": Text("RBF SVM"),
        "knn": Text("Nearest neighbors"),
        "naive-bayes": Text("Gaussian naive Bayes"),
        "tree": Text("Decision tree"),
    }.items()
}
"""Each name with its label, as the options of a `Choice`."""
COST = 10.0
"""C of the SVMs and of logistic regression, for points whose mean variance is 1."""

_WITH_MARGIN = ("linear-svm", "rbf-svm")
_NEIGHBORS = 5
_FOLDS = 5
_PRIOR_VARIANCE = 0.25
_LBFGS = {"maxiter": 1000, "maxls": 50, "gtol": 1e-4, "ftol": 64 * np.finfo(float).eps}
_LOGISTIC_TAKES_ALPHA = "alpha" in LogisticRegression().get_params()


def make_learner(learner: Any, random_state: int = 0) -> Any:
    """An unfitted learner: the one with that name, or a clone of a scikit-learn classifier."""
    return NamedLearner(learner, random_state) if isinstance(learner, str) else clone(learner)


def logistic_regression(cost: float, **settings: Any) -> LogisticRegression:
    """`LogisticRegression(C=cost)` in any scikit-learn: version 1.10 replaces C with alpha = 1 / C."""
    return LogisticRegression(**({"alpha": 1 / cost} if _LOGISTIC_TAKES_ALPHA else {"C": cost}), **settings)


def can_weigh(model: Any) -> bool:
    return can_weigh(model[-1]) if isinstance(model, Pipeline) else has_fit_parameter(model, "sample_weight")


def weight_keyword(model: Any) -> str:
    """A Pipeline's weights go to its last step."""
    return f"{model.steps[-1][0]}__{weight_keyword(model[-1])}" if isinstance(model, Pipeline) else "sample_weight"


def fit_learner(model: Any, X: Floats, y: Ints, **weighting: Floats) -> Any:
    """Fit `model`. One that calibrates by cross-validation gets enough copies of the rows to fill its folds."""
    fewest = np.unique(y, return_counts=True)[1].min()
    if isinstance(model, NamedLearner) or (copies := _copies_needed(model, fewest)) == 1:
        return model.fit(X, y, **weighting)
    rows = np.tile(np.arange(len(y)), copies)
    return model.fit(X[rows], np.asarray(y)[rows], **{name: weights[rows] for name, weights in weighting.items()})


def _copies_needed(model: Any, fewest: int) -> int:
    for part in (model, *model.get_params().values()):
        if isinstance(part, CalibratedClassifierCV) and isinstance(part.cv, int | None):
            return ceil((part.cv or _FOLDS) / fewest)
        if getattr(part, "probability", None) is True and fewest == 1:
            return _FOLDS  # libsvm does not fail, but learns the probabilities upside down.
    return 1


def confidences(model: Any, X: Floats) -> Floats:
    """A fitted learner's confidence in each of its `classes_`, in rows that sum to 1.

    These are its probabilities if it has any. Otherwise they come from its margin, 0.88 where that is 1.
    """
    scores = ModelField(model).scores(X)
    if hasattr(model, "predict_proba") or not hasattr(model, "decision_function"):
        return scores
    return margin_confidences(scores)


def margin_confidences(scores: Floats) -> Floats:
    """Confidences from a column of decision values per class."""
    return softmax(2 * scores, axis=1)


def _inverse_square(distances: Floats) -> Floats:
    return 1 / (distances**2 + 1e-12)


class _GaussianBayes:
    """scikit-learn's `GaussianNB` with a prior on the variances, and without the checks that took most of its time."""

    def fit(self, X: Any, y: Ints, sample_weight: Floats | None = None) -> Self:
        self.classes_ = np.unique(y)
        members = (np.asarray(y) == self.classes_[:, None]) * (1.0 if sample_weight is None else sample_weight)
        self._counts = members.sum(axis=1, keepdims=True)
        self._means = members @ X / self._counts
        if sparse.issparse(X):
            scatter = members @ X.power(2) - self._counts * self._means**2
        else:
            scatter = np.array([share @ (X - mean) ** 2 for share, mean in zip(members, self._means, strict=True)])
        # One label has no variance, and a few have too little. The prior fades as the class grows.
        self._variances = (scatter + _PRIOR_VARIANCE) / self._counts
        return self

    def predict_proba(self, X: Any) -> Floats:
        classes = zip(self._means, 1 / self._variances, strict=True)
        if sparse.issparse(X):
            misfits = [X.power(2) @ weight - 2 * (X @ (mean * weight)) + mean**2 @ weight for mean, weight in classes]
        else:
            misfits = [(X - mean) ** 2 @ weight for mean, weight in classes]
        return softmax(np.log(self._counts.T) - (np.column_stack(misfits) + np.log(self._variances).sum(axis=1)) / 2, 1)


class _TwoClassLogistic:
    """scikit-learn's `LogisticRegression`, with its loss and its solver's settings, and without its slow checks."""

    def fit(self, X: Any, y: Ints, sample_weight: Floats | None = None) -> Self:
        self.classes_ = np.unique(y)
        signs = np.where(np.asarray(y) == self.classes_[1], 1.0, -1.0)
        weights = np.ones(len(signs)) if sample_weight is None else sample_weight
        shares, penalty = weights / weights.sum(), 1 / (COST * weights.sum())

        def loss_and_gradient(theta: Floats) -> tuple[float, Floats]:
            w = theta[:-1]
            misfits = -signs * (X @ w + theta[-1])
            slopes = -signs * shares * expit(misfits)
            loss = shares @ np.logaddexp(0, misfits) + penalty / 2 * (w @ w)
            return loss, np.append(slopes @ X + penalty * w, slopes.sum())

        theta = minimize(loss_and_gradient, np.zeros(X.shape[1] + 1), method="L-BFGS-B", jac=True, options=_LBFGS).x
        self.coef_, self.intercept_ = theta[None, :-1], theta[-1:]
        return self

    def predict_proba(self, X: Any) -> Floats:
        p = expit(X @ self.coef_[0] + self.intercept_)
        return np.column_stack([1 - p, p])


class NamedLearner(ClassifierMixin, BaseEstimator):
    """One of `LEARNERS`, which gives the same answers at any offset and scale of the coordinates.

    All features share one scale: a scale for each, taken from two or three labeled points, would distort the plane.
    """

    def __init__(self, name: str = "logistic", random_state: int = 0) -> None:
        self.name = name
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Floats | None = None) -> Self:
        """All but "knn" take weights."""
        self._is_sparse = sparse.issparse(X)
        if self._is_sparse:  # Centering would make it dense.
            shares = np.ones(len(y)) / len(y) if sample_weight is None else sample_weight / sample_weight.sum()
            self._origin, variance = np.zeros(X.shape[1]), max((shares @ X.power(2) - (shares @ X) ** 2).mean(), 0)
        else:
            X = np.asarray(X, dtype=float)
            self._origin = X[0] + np.average(X - X[0], axis=0, weights=sample_weight)  # Exact for a constant column.
            variance = np.average(((X - self._origin) ** 2).mean(axis=1), weights=sample_weight)
        self._scale = float(np.sqrt(variance)) or 1.0
        weighting = {} if sample_weight is None else {"sample_weight": sample_weight}
        with config_context(assume_finite=True, skip_parameter_validation=True):
            self._model = self._new_model(y).fit(self._scaled(X), y, **weighting)
        self.classes_ = self._model.classes_
        return self

    def _new_model(self, y: Any) -> Any:
        match self.name:
            case "logistic":
                return _TwoClassLogistic() if len(np.unique(y)) == 2 else logistic_regression(COST, max_iter=1000)
            case "linear-svm":
                return SVC(kernel="linear", C=COST, break_ties=True)
            case "rbf-svm":
                return SVC(C=COST, gamma="auto", break_ties=True)
            case "knn":
                return KNeighborsClassifier(min(_NEIGHBORS, len(y)), weights=_inverse_square)
            case "naive-bayes":
                return _GaussianBayes()
            case "tree":
                return DecisionTreeClassifier(random_state=self.random_state)
        raise ValueError(f"No learner is named {self.name!r}.")

    def _scaled(self, X: Any) -> Floats:
        if self._is_sparse:
            return sparse.csr_array(X) / self._scale
        if sparse.issparse(X):
            raise InputError("This learner was fitted on dense data, so it cannot predict from sparse data.")
        return (np.asarray(X, dtype=float) - self._origin) / self._scale

    @property
    def coef_(self) -> Floats:
        """Of logistic regression, or of the linear SVM with two classes, in the units of X."""
        if self.name == "linear-svm" and len(self.classes_) > 2:
            raise AttributeError("This SVM has a boundary for each pair of classes, and no coef_ for each class.")
        return dense_rows(self._model.coef_, slice(None)) / self._scale

    @property
    def intercept_(self) -> Floats:
        return self._model.intercept_ - self.coef_ @ self._origin

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[ModelField(self).scores(X).argmax(axis=1)]

    @available_if(lambda self: self.name not in _WITH_MARGIN)
    def predict_proba(self, X: Any) -> Floats:
        return self._model.predict_proba(self._scaled(X))

    @available_if(lambda self: self.name in _WITH_MARGIN)
    def decision_function(self, X: Any) -> Floats:
        return self._model.decision_function(self._scaled(X))
