"""The base of algorithms that predict a number."""

from typing import Any

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_array, column_or_1d

from ssl_core.arrays import Floats
from ssl_core.estimator import Algorithm
from ssl_core.recording import Recording
from ssl_core.solvers.neighbor_means import Regressors
from ssl_core.text import InputError, Text

_LARGEST_VALUE = 1e100


def as_targets(y: Any, n_points: int) -> Floats:
    """One number per point, and NaN where it has none."""
    if y is None:
        raise InputError("A regressor requires y to be passed, but the target y is None.")
    try:
        values = check_array(y, dtype=np.float64, ensure_2d=False, ensure_all_finite="allow-nan", input_name="y")
    except (ValueError, TypeError) as error:
        why = str(error).splitlines()[0]
        raise InputError("y must hold numbers, with NaN for an unlabeled point. {why}", why=why) from None
    values = column_or_1d(values, warn=True)
    if len(values) != n_points:
        raise InputError("X has {n} rows, but y has {m} values.", n=n_points, m=len(values))
    if np.isnan(values).all():
        raise InputError("No point has a value. Label a few points.")
    if np.nanmax(np.abs(values)) > _LARGEST_VALUE:
        raise InputError("A value of the target is larger than 1e100, too large to square. Rescale it.")
    return values


class Regressor(RegressorMixin, Algorithm):
    """`_steps` gets each point's value, or NaN. It sets `_model`, and returns a value for every point."""

    _model: Regressors
    _X: Floats

    def _encode(self, y: Any, n_points: int) -> Any:
        return as_targets(y, n_points)

    def _keep(self, result: Any) -> None:
        self.transduction_ = result

    def _filled(self, X: Floats, y: Floats) -> Floats:
        """Keep the points for `predict`, and give `y` with a prediction in place of each NaN."""
        self._X, filled = X.copy(), y.copy()
        filled[np.isnan(y)] = self._model.predict(X, X[np.isnan(y)])
        return filled

    def predict(self, X: Any) -> Floats:
        """The value of each new point."""
        X = self._check_new(X)
        return self._model.predict(self._X, X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² on the labeled rows."""
        predicted = self.predict(X)
        values = as_targets(y, len(predicted))
        labeled = ~np.isnan(values)
        weights = None if sample_weight is None else np.asarray(sample_weight)[labeled]
        return float(r2_score(values[labeled], predicted[labeled], sample_weight=weights))

    @classmethod
    def explain(cls, log: Recording, index: int, point: int) -> list[Text]:
        model, place, reasons, guesses = log[index].regressors, log.X[[point]], [], []
        for j, member in enumerate(model.members, start=1):
            (neighbors,) = member.nearest(log.X, place)[1]
            guesses.append(float(member.values[neighbors].mean()))
            values = [
                Text("{i:point} = {y}", i=member.points[n], y=member.values[n])
                if n < model.n_given
                else Text("{i:point} ≈ {y} (guessed)", i=member.points[n], y=member.values[n])
                for n in neighbors
            ]
            reasons.append(Text("Regressor {j} predicts {y}, the mean of {values}.", j=j, y=guesses[-1], values=values))
        return [*reasons, Text("Together they predict {y}.", y=float(np.mean(guesses)))]
