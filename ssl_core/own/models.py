"""A user's model as a field that holds none of the user's code, so that the window can draw it."""

import io
import pickle
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import numpy as np

from ssl_core.arrays import Floats
from ssl_core.fields import Field, ModelField, squared_distances
from ssl_core.own.tensors import Network, is_module, untensored
from ssl_core.text import InputError

_METHODS = ("predict_proba", "decision_function", "predict")
_LIBRARIES = {"builtins", "collections", "copyreg", "numpy", "scipy", "sklearn", "ssl_core"}
_GRID = 72


@dataclass(frozen=True, eq=False)
class _AskedField(Field):
    """Asks the model itself."""

    model: Any
    n_columns: int

    def scores(self, X: Floats) -> Floats:
        if hasattr(self.model, "predict_proba") or hasattr(self.model, "decision_function"):
            scores = np.asarray(ModelField(self.model).scores(X), dtype=float).reshape(len(X), -1)
            return np.hstack([1 - scores, scores]) if scores.shape[1] == 1 else scores
        # A model of two classes may answer -1 and +1.
        predicted = np.maximum(np.reshape(untensored(self.model.predict(X)), (len(X), 1)), 0)
        return (predicted == np.arange(self.n_columns)).astype(float)


@dataclass(frozen=True, eq=False)
class SampledField(Field):
    """A model's scores on a grid of two features, with straight lines between them."""

    xs: Floats
    ys: Floats
    values: Floats

    def scores(self, X: Floats) -> Floats:
        from scipy.interpolate import interpn

        inside = X.clip([self.xs[0], self.ys[0]], [self.xs[-1], self.ys[-1]])
        return interpn((self.ys, self.xs), self.values.astype(float), inside[:, ::-1])


@dataclass(frozen=True, eq=False)
class NearestPointField(Field):
    """Each place has the class of its nearest point."""

    points: Floats
    shares: Floats

    def scores(self, X: Floats) -> Floats:
        blocks = np.array_split(X, 1 + len(X) * len(self.points) // 4_000_000)
        return np.vstack([self.shares[squared_distances(block, self.points).argmin(axis=1)] for block in blocks])


class _LibraryPickler(pickle.Pickler):
    def reducer_override(self, part: Any) -> Any:
        if isinstance(part, type | FunctionType) and str(part.__module__).partition(".")[0] not in _LIBRARIES:
            raise pickle.PicklingError
        return NotImplemented


def asked_field(model: Any, X: Floats, n_classes: int) -> Field:
    model = Network(model) if is_module(model) else model
    if not any(hasattr(model, name) for name in _METHODS):
        raise InputError(
            "model must have decision_function, predict_proba or predict, and {name} has none of them.",
            name=type(model).__name__,
        )
    width = _AskedField(model, max(n_classes, 2)).scores(X[:2]).shape[1]
    known = np.asarray(getattr(model, "classes_", ())).tolist()
    classes = tuple(map(int, known)) if len(known) == width and set(known) <= set(range(n_classes)) else None
    if classes is None and width > max(n_classes, 2):
        raise InputError(
            "The model has {width} classes, and the data has {n}. Fit it without the rows whose label is -1.",
            width=width,
            n=n_classes,
        )
    has_margin = hasattr(model, "support_") and not hasattr(model, "predict_proba") and width == 2
    return _AskedField(model, width, classes=classes, margins=has_margin)


def kept_field(model: Any, X: Floats, n_classes: int) -> Field | None:
    """The model as it is now. One that the user wrote is sampled, which can be done in a plane only."""
    field = asked_field(model, X, n_classes)
    try:
        _LibraryPickler(io.BytesIO()).dump(field)
    except (pickle.PicklingError, TypeError, AttributeError):
        if X.shape[1] != 2:
            return None
        xs, ys = _ticks(X)
        values = field.on_grid(xs, ys).astype(np.float32)
        return SampledField(xs, ys, values, classes=field.classes, margins=field.margins)
    return field


def _ticks(X: Floats) -> Floats:
    """Close together among the points, and ever wider apart around them."""
    extent = np.ptp(X, axis=0)
    extent = np.where(extent > 0, extent, extent.max() or 1.0)
    around = np.geomspace(0.58, 30, 24)
    shares = np.concatenate([-around[::-1], np.linspace(-0.55, 0.55, _GRID), around])
    return ((X.min(axis=0) + X.max(axis=0)) / 2 + shares[:, None] * extent).T
