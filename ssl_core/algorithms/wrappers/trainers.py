"""Fitting a base learner again and again on the same points, as their labels and weights change."""

from typing import Any, NamedTuple

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.fields import Field, ModelField
from ssl_core.solvers.learners import confidences, fit_learner, make_learner, margin_confidences
from ssl_core.solvers.svm import Svm, side_by_side
from ssl_core.text import Text


class Opinion(NamedTuple):
    """A fitted learner, and its confidence in each class at each point."""

    field: Field
    confidences: Floats

    def guesses(self) -> Ints:
        return self.confidences.argmax(axis=1)

    def sureness(self) -> Floats:
        return self.confidences.max(axis=1)

    def lead(self) -> Floats:
        """How far the likeliest class is ahead of the next."""
        if self.confidences.shape[1] == 2:
            return np.abs(self.confidences[:, 1] - self.confidences[:, 0])
        second, first = np.partition(self.confidences, -2, axis=1)[:, -2:].T
        return first - second


class ColdTrainer:
    """Any learner, fitted from nothing each time."""

    converged = True

    def __init__(self, X: Floats, learner: Any) -> None:
        self._X, self._learner = X, learner

    def fit(self, labels: Ints, weights: Floats | None = None) -> Opinion:
        """Points with a negative label play no part."""
        used = labels >= 0
        weighting = {} if weights is None else {"sample_weight": weights[used]}
        model = fit_learner(make_learner(self._learner), self._X[used], labels[used], **weighting)
        return Opinion(ModelField(model), confidences(model, self._X))


class SvmTrainer:
    """An SVM that starts from its last solution; with more than two classes, one for each against the rest."""

    def __init__(self, X: Floats, n_classes: int, cost: float, gamma: float | None = None) -> None:
        first = Svm(X, gamma)
        self._svms = {1: first} if n_classes == 2 else {positive: first.copy() for positive in range(n_classes)}
        self._cost = cost

    @property
    def converged(self) -> bool:
        return all(svm.converged for svm in self._svms.values())

    def fit(self, labels: Ints, weights: Floats | None = None) -> Opinion:
        """Points with a negative label play no part."""
        costs = self._cost * (labels >= 0) * (1.0 if weights is None else weights)
        scores = [svm.solve(np.where(labels == positive, 1.0, -1.0), costs) for positive, svm in self._svms.items()]
        fields = [svm.field() for svm in self._svms.values()]
        if len(fields) == 1:
            return Opinion(fields[0], margin_confidences(np.array([np.zeros(len(labels)), scores[0]]).T))
        return Opinion(side_by_side(fields), margin_confidences(np.array(scores).T))


Trainer = ColdTrainer | SvmTrainer


def confidences_at(field: Field, place: Floats) -> Floats:
    """What the trainer that gave `field` thought of one place."""
    if isinstance(field, ModelField):
        return confidences(field.model, place[None])[0]
    return margin_confidences(field.scores(place[None]))[0]


def describe_confidences(field: Field, place: Floats) -> list[Text]:
    found = confidences_at(field, place)
    ranked = [Text("{c:class}: {score}", c=c, score=round(found[c], 3)) for c in np.argsort(-found, kind="stable")]
    reasons = [Text("The learner's confidence here: {confidences}.", confidences=ranked)]
    model = field.model if isinstance(field, ModelField) else None
    if model is None or (hasattr(model, "decision_function") and not hasattr(model, "predict_proba")):
        scores = field.scores(place[None])[0]
        listed = [Text("{c:class}: {score}", c=c, score=scores[c]) for c in np.argsort(-found, kind="stable")]
        reasons.append(Text("It has no probabilities, so p is in proportion to exp(2f). Here f is {f}.", f=listed))
    return reasons
