"""The widest empty strip between points in the plane, which is evidence that a local search has got stuck."""

import numpy as np

from ssl_core.arrays import Floats, Ints

_ANGLES = np.radians(np.arange(0, 180, 3))
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_LEAST_SIDE = 0.2
"""A strip with a smaller share of the points on one side only cuts off some outliers."""


def widest_gap(X: Floats, codes: Ints) -> float:
    """The width of the widest strip without points that parts the labels 0 from the labels 1, or 0 if none does.

    It tries a direction every three degrees, so the very widest may be a little wider.
    """
    z = _DIRECTIONS @ (X - X.mean(axis=0)).T
    first, second = z[:, codes == 0], z[:, codes == 1]
    low = np.minimum(first.max(axis=1), second.max(axis=1))
    high = np.maximum(first.min(axis=1), second.min(axis=1))
    parted, least = low < high, max(round(_LEAST_SIDE * len(X)), 1)
    ranked = np.sort(z[parted], axis=1)[:, least - 1 : len(X) - least + 1]
    between = (ranked[:, :-1] >= low[parted, None]) & (ranked[:, 1:] <= high[parted, None])
    return float(np.diff(ranked, axis=1).max(initial=0, where=between))
