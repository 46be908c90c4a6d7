"""Which change mends a warning depends on the data, so a small fit tries each before it offers one."""

import warnings
from collections.abc import Iterable

from sklearn.base import clone

from ssl_core.arrays import Floats, Ints
from ssl_core.estimator import Algorithm, FitWarning
from ssl_core.guide import Remedy

_MOST_POINTS = 1_000


def first_that_mends(model: Algorithm, remedies: Iterable[Remedy], X: Floats, codes: Ints) -> Remedy | None:
    """The first remedy with which the fit ends without a warning. A trial makes no trials of its own."""
    if X.shape[0] > _MOST_POINTS or hasattr(model, "_is_trial"):
        return None
    for remedy in remedies:
        trial = clone(model).set_params(**remedy.params)
        trial._is_trial = True
        with warnings.catch_warnings(action="ignore", category=FitWarning):
            if not trial.fit(X, codes).warnings_:
                return remedy
    return None
