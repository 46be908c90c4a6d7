"""An experiment's scores where the target is a number."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


def student_interval(gains: np.ndarray) -> tuple[float, float] | None:
    """The 95% interval of the mean. One repeat has none."""
    from scipy.special import stdtrit

    if len(gains) < 2:
        return None
    unit = np.abs(gains).max() or 1  # The square of a squared error can overflow.
    half = stdtrit(len(gains) - 1, 0.975) * (gains / unit).std(ddof=1) * unit / np.sqrt(len(gains))
    return float(gains.mean() - half), float(gains.mean() + half)


@dataclass(frozen=True)
class SquaredErrors:
    """A regressor's mean squared error beside its supervised counterpart's. The first six are over the repeats."""

    squared_error: float
    supervised_squared_error: float
    gain: float
    """How much lower the error is than the counterpart's."""
    gain_low: float | None
    gain_high: float | None
    hurt: float
    squared_errors: tuple[float, ...]
    supervised_squared_errors: tuple[float, ...]

    @property
    def is_clear(self) -> bool:
        """Whether the interval excludes 0."""
        return self.gain_low is not None and self.gain_high is not None and (self.gain_low > 0 or self.gain_high < 0)

    @property
    def means(self) -> tuple[float, float]:
        return self.squared_error, self.supervised_squared_error

    @classmethod
    def of(cls, pairs: Sequence[tuple[float, float]]) -> "SquaredErrors":
        own, supervised = np.array(pairs).T
        gains = supervised - own
        low, high = student_interval(gains) or (None, None)
        means = float(own.mean()), float(supervised.mean()), float(gains.mean())
        return cls(*means, low, high, float((gains < 0).mean()), tuple(own.tolist()), tuple(supervised.tolist()))
