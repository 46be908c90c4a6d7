"""The widest empty strip between points in the plane, which is evidence that a local search has got stuck."""

from typing import NamedTuple

import numpy as np

from ssl_core.arrays import Floats, Ints

_ANGLES = np.radians(np.arange(0, 180, 3))
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_LEAST_SIDE = 0.2
"""A strip with a smaller share of the points on one side only cuts off some outliers."""
_NEARLY_AS_WIDE = 0.5


class Gap(NamedTuple):
    width: float
    on_side_of_1: int
    """A number of points."""
    has_rival: bool
    """Another strip, nearly as wide, parts the points in another way."""


def widest_gap(X: Floats, codes: Ints) -> Gap:
    """The widest empty strip between the labels 0 and 1. Its width is 0 if there is none.

    It tries a direction every three degrees, so the very widest may be a little wider.
    """
    z = _DIRECTIONS @ (X - X.mean(axis=0)).T
    first, second = z[:, codes == 0], z[:, codes == 1]
    low = np.minimum(first.max(axis=1), second.max(axis=1))
    high = np.maximum(first.min(axis=1), second.min(axis=1))
    parted, least = low < high, max(round(_LEAST_SIDE * len(X)), 1)
    ranked = np.sort(z[parted], axis=1)[:, least - 1 : len(X) - least + 1]
    between = (ranked[:, :-1] >= low[parted, None]) & (ranked[:, 1:] <= high[parted, None])
    widths = np.diff(ranked, axis=1) * between
    if not widths.any():
        return Gap(0.0, 0, False)
    directions, places = np.nonzero(widths >= _NEARLY_AS_WIDE * widths.max())
    above = z[parted][directions] > ranked[directions, places, None]
    labelings = above == above[:, [np.argmax(codes == 1)]]
    widest = labelings[widths[directions, places].argmax()]
    return Gap(float(widths.max()), int(widest.sum()), bool((labelings != widest).any()))
