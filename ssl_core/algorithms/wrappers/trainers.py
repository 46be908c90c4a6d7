"""Fitting a base learner again and again on the same points, as their labels and weights change.

Points with a negative label play no part.
"""

from typing import Any, NamedTuple

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.fields import Field, ModelField, lead
from ssl_core.solvers.learners import confidences, fit_learner, make_learner, margin_confidences, weight_keyword
from ssl_core.solvers.svm import side_by_side, svm_for


class Opinion(NamedTuple):
    """A fitted learner, and its confidence in each class at each point."""

    field: Field
    confidences: Floats

    def guesses(self) -> Ints:
        return self.confidences.argmax(axis=1)

    def completing(self, labels: Ints) -> Ints:
        """The labels, with a guess wherever there is none."""
        return np.where(labels >= 0, labels, self.guesses())

    def sureness(self) -> Floats:
        return self.confidences.max(axis=1)

    def lead(self) -> Floats:
        """How far the likeliest class is ahead of the next."""
        return lead(self.confidences)


class ColdTrainer:
    """Any learner, fitted from nothing each time."""

    converged = True

    def __init__(self, X: Floats, learner: Any) -> None:
        self._X, self._learner = X, learner

    def fit(self, labels: Ints, weights: Floats | None = None) -> Opinion:
        used = labels >= 0
        weighting = {} if weights is None else {weight_keyword(self._learner): weights[used]}
        model = fit_learner(make_learner(self._learner), self._X[used], labels[used], **weighting)
        return Opinion(ModelField(model), confidences(model, self._X))


class SvmTrainer:
    """An SVM that starts from its last solution; with more than two classes, one for each against the rest."""

    def __init__(self, X: Floats, n_classes: int, cost: float, gamma: float | None = None) -> None:
        first = svm_for(X, gamma)
        self._svms = {1: first} if n_classes == 2 else {positive: first.copy() for positive in range(n_classes)}
        self._cost = cost

    @property
    def converged(self) -> bool:
        return all(svm.converged for svm in self._svms.values())

    def fit(self, labels: Ints, weights: Floats | None = None) -> Opinion:
        costs = self._cost * (labels >= 0) * (1.0 if weights is None else weights)
        f = [svm.solve(np.where(labels == positive, 1.0, -1.0), costs) for positive, svm in self._svms.items()]
        fields = [svm.field() for svm in self._svms.values()]
        field, f = (fields[0], [np.zeros(len(labels)), *f]) if len(f) == 1 else (side_by_side(fields), f)
        return Opinion(field, margin_confidences(np.array(f).T))


Trainer = ColdTrainer | SvmTrainer
