"""Several learners as one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from ssl_core.arrays import Floats, Ints
from ssl_core.fields import Field
from ssl_core.solvers.learners import confidences

_LEAST_CONFIDENCE = 1e-300  # Where each learner rules out what the other allows, they tie.


@dataclass(frozen=True, eq=False)
class Member(Field):
    """A learner that was fitted on class indexes, and sees only `columns` (all, by default)."""

    model: Any
    columns: Ints | None = None

    def scores(self, X: Floats) -> Floats:
        return confidences(self.model, X if self.columns is None else X[:, self.columns])

    def predict(self, X: Floats) -> Ints:
        return self.scores(X).argmax(axis=1)


@dataclass(frozen=True, eq=False)
class Product(Field):
    """The members' confidences multiplied, as independent evidence is."""

    members: Sequence[Member]

    def scores(self, X: Floats) -> Floats:
        return softmax(np.sum([np.log(m.scores(X) + _LEAST_CONFIDENCE) for m in self.members], axis=0), axis=1)


@dataclass(frozen=True, eq=False)
class Vote(Field):
    """Each class's share of the votes. Confidence only breaks ties."""

    members: Sequence[Member]

    def scores(self, X: Floats) -> Floats:
        each = np.array([member.scores(X) for member in self.members])
        return (np.eye(each.shape[2])[each.argmax(axis=2)] + 1e-6 * each).mean(axis=0)
