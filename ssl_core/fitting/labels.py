"""The one place that decides which entries of `y` mean "unlabeled"."""

from typing import Any

import numpy as np

from ssl_core.arrays import Ints, Mask
from ssl_core.steps import UNDECIDED
from ssl_core.text import InputError


def as_column(y: Any) -> np.ndarray:
    if type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "iuf":
        return y
    from sklearn.utils.validation import column_or_1d  # The window loads this file before it appears.

    # NumPy would turn the list ["cat", nan] into the words "cat" and "nan".
    return column_or_1d(np.asarray(y, dtype=object if isinstance(y, list | tuple) else None), warn=True)


def unlabeled_rows(y: np.ndarray, minus_one_is_class: bool = False) -> Mask:
    """None, NaN and blank text if there are any; otherwise -1, as in scikit-learn."""
    if y.dtype.kind in "OSTU":
        missing = np.array([_is_missing(value) for value in y], dtype=bool)
    else:
        missing = np.isnan(y) if y.dtype.kind == "f" else np.zeros(len(y), dtype=bool)
    if missing.any() or minus_one_is_class:
        return missing
    return is_minus_one(y)


def _is_missing(value: Any) -> bool:
    if isinstance(value, str | bytes):
        return not value.strip()
    # NaN differs from itself, and pandas' NA compares to something that is not a boolean.
    equals_itself = value == value
    return value is None or not (isinstance(equals_itself, bool | np.bool_) and equals_itself)


def is_minus_one(y: np.ndarray) -> Mask:
    if y.dtype.kind in "if":  # Comparing numbers with a word is slow.
        return y == -1
    return np.asarray((y == -1) | (y == "-1"), dtype=bool)


def plain_values(y: np.ndarray) -> np.ndarray:
    """Objects as an array of numbers or of words."""
    return np.array(y.tolist()) if y.dtype.kind == "O" else y


def scored_rows(y: Any, n_points: int, classes: np.ndarray) -> tuple[Mask, np.ndarray]:
    """The rows that can test a model of these classes, and their labels."""
    y = _one_per_point(y, n_points)
    labeled = ~unlabeled_rows(y, minus_one_is_class=bool(is_minus_one(classes).any()))
    if not labeled.any():
        raise InputError("No row has a label to score against.")
    return labeled, plain_values(y[labeled])


def _one_per_point(y: Any, n_points: int) -> np.ndarray:
    if y is None:
        raise InputError("This method requires y to be passed, but the target y is None.")
    y = as_column(y)
    if len(y) != n_points:
        raise InputError("There are {n} points but {labels} entries in y.", n=n_points, labels=len(y))
    return y


def encode(y: Any, n_points: int) -> tuple[np.ndarray, Ints]:
    """The sorted classes, and each point's class index or `UNDECIDED`."""
    y = _one_per_point(y, n_points)
    unlabeled = unlabeled_rows(y)
    given = plain_values(y[~unlabeled])
    if len(given) == 0:
        raise InputError("No point has a label. Label at least one point of each of two classes.")
    classes, indexes = np.unique(given, return_inverse=True)
    if classes.dtype.kind == "f" and not (np.isfinite(classes) & (classes == classes.round())).all():
        raise InputError("Unknown label type: y is continuous. Classes must be whole numbers or names.")
    if len(classes) == 1:
        if unlabeled.any() and str(y[unlabeled][0]) in ("-1", "-1.0"):
            raise InputError(
                "Only one class is labeled, because -1 means unlabeled. If -1 is a class, mark the unlabeled points "
                "with None or NaN, or number the classes 0 and 1. Otherwise label a point of a second class."
            )
        raise InputError("Only one class is labeled. Label a point of a second class.")
    codes = np.full(n_points, UNDECIDED)
    codes[~unlabeled] = indexes
    return classes, codes
