"""What self-training and active learning offer after a fit: the last learner, and whatever scores it has."""

from typing import Any

import numpy as np
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_array, check_is_fitted

from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import MarginClassifier
from ssl_core.fields import Field, ModelField, decision_values
from ssl_core.solvers.learners import make_learner


class FittedSvm:
    """The warm-started SVM as a fitted classifier of class indexes."""

    def __init__(self, field: Field, n_classes: int) -> None:
        self._field, self.classes_ = field, np.arange(n_classes)
        if linear := field.linear():
            self.coef_, self.intercept_ = np.atleast_2d(linear.weights.T), np.atleast_1d(linear.bias)

    def decision_function(self, X: Any) -> Floats:
        return decision_values(self._scores(X))

    def predict(self, X: Any) -> Ints:
        return self._scores(X).argmax(axis=1)

    def _scores(self, X: Any) -> Floats:
        return self._field.scores(check_array(X, accept_sparse="csr"))


class LearnerClassifier(MarginClassifier):
    estimator: Any

    def _learner(self) -> Any:
        """A name from `LEARNERS`, or the user's classifier."""
        return self.estimator

    def _takes_sparse(self) -> bool:
        return True  # A learner that cannot says so itself.

    def _has(self, method: str) -> bool:
        return hasattr(make_learner(self._learner()), method)

    @property
    def estimator_(self) -> Any:
        """The last learner. It predicts indexes into `classes_`."""
        check_is_fitted(self)
        return self._field.model if isinstance(self._field, ModelField) else FittedSvm(self._field, len(self.classes_))

    @available_if(lambda self: self._has("predict_proba") or not self._has("decision_function"))
    def predict_proba(self, X: Any) -> Floats:
        """The last learner's probabilities. One that can only predict gives its class all of it."""
        X = self._check_new(X)
        return self._field.scores(X)

    @available_if(lambda self: self._has("decision_function"))
    def decision_function(self, X: Any) -> Floats:
        """The last learner's decision values."""
        X = self._check_new(X)
        return self.estimator_.decision_function(X)
