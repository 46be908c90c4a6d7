"""What a user's function and an outside estimator share when they stand among sslviz's own algorithms."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Algorithm, Classifier
from ssl_core.own.description import Description
from ssl_core.own.models import NearestPointField, asked_field
from ssl_core.recording import Teller
from ssl_core.scenes.scene import MOST_CLASSES
from ssl_core.steps import UNDECIDED, Step
from ssl_core.text import InputError


class Wrapper(Classifier):
    """Its parameters are kept in `settings`, since the user's names may be those of an estimator's attributes."""

    def __init__(self, description: Description) -> None:
        self.description, self.settings = description, dict(description.defaults)
        self._is_recorded = False
        self._tell_of_this_fit(params=())

    def _tell_of_this_fit(self, **changes: Any) -> None:
        self.__dict__["guide"] = replace(self.__dict__.get("guide", self.description.guide), **changes)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return dict(self.settings)

    def set_params(self, **params: Any) -> Self:
        for name in params:
            self.description.guide.param(name)
        self.settings = self.settings | params
        return self

    def __sklearn_clone__(self) -> Self:
        made = copy(self)
        for name in [name for name in vars(made) if name.endswith("_")]:
            delattr(made, name)
        return made

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return f"{self.guide.name}({', '.join(f'{name}={value!r}' for name, value in self.settings.items())})"

    def fit(self, X: Any, y: Any = None, **inputs: Any) -> Self:
        self._is_recorded = False
        return super().fit(X, y, **inputs)

    def iter_fit(self, X: Any, y: Any = None, **inputs: Any) -> Iterator[Step]:
        self._is_recorded = True
        return super().iter_fit(X, y, **inputs)

    def _encode(self, y: Any, n_points: int) -> Ints:
        self.__dict__.pop("classes_", None)
        return super()._encode(y, n_points) if self.guide.uses_labels else np.full(n_points, UNDECIDED)

    @property
    def _n_classes(self) -> int:
        """For a clustering, the most that can be shown."""
        return len(self.classes_) if self.guide.uses_labels else MOST_CLASSES

    def _predict_with(self, model: Any, X: Floats, result: Ints) -> None:
        """Without a model the method says nothing of new points, and an experiment does not score it on them."""
        self._tell_of_this_fit(inductive=model is not None)
        nearest = NearestPointField(X, np.eye(self._n_classes + 1)[result, :-1])
        self._field = nearest if model is None else asked_field(model, X, self._n_classes)

    def _keep(self, result: Ints) -> None:
        if not self.guide.uses_labels:
            self.labels_ = result
        elif (result >= 0).all():
            self.transduction_ = self.classes_[result]
        else:
            self.transduction_ = np.array([*self.classes_.tolist(), UNDECIDED], dtype=object)[result]

    def predict(self, X: Any) -> np.ndarray:
        X = self._check_new(X)
        scores = self._field.scores(X)
        codes = np.asarray(self._field.classes or range(scores.shape[1]))[scores.argmax(axis=1)]
        return self.classes_[codes] if self.guide.uses_labels else codes


def teller_of(estimator: Algorithm) -> Teller:
    """What a log keeps of an estimator."""
    return estimator.description if isinstance(estimator, Wrapper) else type(estimator)


def refuse(thing: Any) -> InputError:
    return InputError(
        "{name} is not an algorithm. Give a function of X and y, a classifier or a clustering.",
        name=getattr(thing, "__name__", type(thing).__name__),
    )
