"""The nearest points to each place of a grid. A drag moves few points, so most of the last answer still holds."""

from typing import NamedTuple

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.solvers.graphs import NeighborIndex

_MOST_MOVED, _MOST_GRIDS = 8, 4


class _Answer(NamedTuple):
    points: Floats
    squared: Floats
    rows: Ints


_latest: dict[tuple[bytes, bytes, int, int], _Answer] = {}


def nearest_on_grid(points: Floats, xs: Floats, ys: Floats, k: int) -> tuple[Floats, Ints]:
    """Squared distances and rows, nearest first, of shape (k, places). The places run along x first."""
    key = xs.tobytes(), ys.tobytes(), len(points), k
    last = _latest.pop(key, None)
    if last is None or len(moved := np.flatnonzero((last.points != points).any(axis=1))) > _MOST_MOVED:
        shape = min(k, len(points)), len(xs) * len(ys)
        squared, rows, stale = np.empty(shape), np.empty(shape, np.intp), np.arange(shape[1])
    else:
        squared, rows, is_stale = last.squared.copy(), last.rows.copy(), np.zeros(last.rows.shape[1], bool)
        for row in moved:
            now = (ys[:, None] - points[row, 1]) ** 2 + (xs - points[row, 0]) ** 2
            is_stale |= (rows == row).any(axis=0) | (now.ravel() <= squared[-1])
        stale = np.flatnonzero(is_stale)
    if len(stale):
        places = np.column_stack([xs[stale % len(xs)], ys[stale // len(xs)]])
        distances, nearest = NeighborIndex(points).nearest(places, k)
        squared[:, stale], rows[:, stale] = distances.T**2, nearest.T
    if len(_latest) >= _MOST_GRIDS:
        _latest.pop(next(iter(_latest)), None)
    _latest[key] = _Answer(points.copy(), squared, rows)
    return squared, rows
