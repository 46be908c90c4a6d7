"""The class share that holds every candidate, and whether another would serve better."""

import numpy as np

from ssl_core.algorithms.svm.s4vm.separators import Candidate, finish
from ssl_core.arrays import Floats
from ssl_core.solvers.svm import Svm

_TOLERANCE = 0.1
_FAR_LOWER = 0.6
"""Any more lopsided share lowers the objective a little. Only one that finds a gap brings it below this fraction."""


def least_counts(y: Floats, share: float | None) -> tuple[int, int]:
    """How many points every candidate must call negative, and positive. Without a share, the labels give it."""
    given = y[y != 0]
    mean = given.mean() if share is None else (given.sum() + (2 * share - 1) * np.sum(y == 0)) / len(y)
    lowest, highest = mean - _TOLERANCE, mean + _TOLERANCE
    if share is None and abs(given.sum()) == 1:
        # An odd number of labels cannot be even, so a lead of one label must not rule out equal classes.
        lowest, highest = min(lowest, -_TOLERANCE), max(highest, _TOLERANCE)
    negative, positive = (max(int(np.ceil(len(y) * part / 2 - 1e-9)), 0) for part in (1 - highest, 1 + lowest))
    return negative, positive


def is_held(candidates: Floats, least: tuple[int, int]) -> bool:
    """Whether every candidate has one side as small as the share allows."""
    return bool((((candidates < 0).sum(axis=1) <= least[0]) | ((candidates > 0).sum(axis=1) <= least[1])).all())


def better_share(svm: Svm, y: Floats, y0: Floats, costs: Floats, best: Candidate) -> float | None:
    """The supervised SVM's share, if a search from its answer then ends in a gap, far below the `best` candidate."""
    share = round(float(np.clip(np.mean(y0[y == 0] > 0), 0.01, 0.99)), 2)
    least = least_counts(y, share)
    (freed,) = finish(svm, y0[None], y, costs, least)
    return share if freed.objective < _FAR_LOWER * best.objective and not is_held(freed.signs[None], least) else None
