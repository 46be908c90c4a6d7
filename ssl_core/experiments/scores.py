"""An algorithm's scores beside its supervised counterpart's, on one set of rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ssl_core.arrays import Floats


@dataclass(frozen=True)
class Accuracies:
    """The first six are over the repeats."""

    accuracy: float
    supervised_accuracy: float
    gain: float
    gain_low: float | None
    gain_high: float | None
    """The 95% Student interval of the mean paired gain, cut to what is possible. None for one repeat."""
    hurt: float
    """The share of repeats in which the counterpart was better."""
    accuracies: tuple[float, ...]
    supervised_accuracies: tuple[float, ...]

    @property
    def means(self) -> tuple[float, float]:
        return self.accuracy, self.supervised_accuracy

    @classmethod
    def of(cls, pairs: Sequence[tuple[float, float]]) -> Self:
        own, supervised = np.array(pairs).T
        return cls(*_summary(own, supervised, own - supervised, most_gain=1))


@dataclass(frozen=True)
class SquaredErrors:
    """The same for a numeric target. The gain is how much lower the mean squared error is than the counterpart's."""

    squared_error: float
    supervised_squared_error: float
    gain: float
    gain_low: float | None
    gain_high: float | None
    hurt: float
    squared_errors: tuple[float, ...]
    supervised_squared_errors: tuple[float, ...]

    @property
    def means(self) -> tuple[float, float]:
        return self.squared_error, self.supervised_squared_error

    @classmethod
    def of(cls, pairs: Sequence[tuple[float, float]]) -> Self:
        own, supervised = np.array(pairs).T
        return cls(*_summary(own, supervised, supervised - own, most_gain=np.inf))


Scores = Accuracies | SquaredErrors


def _summary(own: Floats, supervised: Floats, gains: Floats, most_gain: float) -> tuple[Any, ...]:
    """The eight fields of either kind of scores."""
    from scipy.special import stdtrit

    low = high = None
    if len(gains) > 1:
        unit = np.abs(gains).max() or 1  # The square of a squared error can overflow.
        half = stdtrit(len(gains) - 1, 0.975) * (gains / unit).std(ddof=1) * unit / np.sqrt(len(gains))
        low, high = np.clip([gains.mean() - half, gains.mean() + half], -most_gain, most_gain).tolist()
    means = float(own.mean()), float(supervised.mean()), float(gains.mean())
    return *means, low, high, float((gains < 0).mean()), tuple(own.tolist()), tuple(supervised.tolist())
