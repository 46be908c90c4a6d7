"""Signs that the local search has ended badly, each with the change that mends it."""

from typing import Any

import numpy as np
from scipy.sparse import issparse

from ssl_core.algorithms.svm.sides import starves_a_class
from ssl_core.algorithms.svm.trying import first_that_mends
from ssl_core.algorithms.svm.tsvm import narration
from ssl_core.algorithms.svm.tsvm.gaps import Gap, widest_gap
from ssl_core.arrays import Floats, Ints
from ssl_core.solvers.svm import AnySvm, default_gamma
from ssl_core.text import Text

_MOST_POINTS_SEARCHED = 1_000
_SMALL_VARIANCE = 0.5
"""Below this mean variance of the features, standardizing makes slack dearer."""
_FAR_LOWER = 0.5
"""Another labeling is worth a warning if it brings the objective below this fraction of the run's."""
_SMALL_SHIFT = 0.1


def doubt_the_sides(model: Any, X: Floats, codes: Ints, result: Ints) -> None:
    """Only the result counts: a class that no line parts from the rest loses its own turn, yet may win points."""
    if model.start_ == "predicted" and starves_a_class(codes, result):
        is_small = not issparse(X) and 1 / default_gamma(X) < _SMALL_VARIANCE * X.shape[1]
        model._warn(narration.ONE_SIDED, narration.STANDARDIZE if is_small else narration.by_share(None))


def doubt_the_search(model: Any, X: Floats, svm: AnySvm, codes: Ints, y_hat: Floats) -> Text | None:
    """Warn if two classes could be parted far better. It returns what the last step says of that."""
    is_planar = not issparse(X) and X.shape[1] == 2 and model.kernel == "linear"
    gap = widest_gap(X, codes) if is_planar and len(X) <= _MOST_POINTS_SEARCHED and (codes < 0).any() else None
    # Between rival gaps lies a small cluster that either class may own, so moving just that is a toss of a coin.
    least_shift = _SMALL_SHIFT * (codes < 0).sum() if gap and gap.has_rival else 1
    _doubt_the_counts(model, svm, codes, y_hat, least_shift)
    # A margin that fills the gap leaves no slack, and has |w| = 2 / width.
    if gap and _FAR_LOWER * svm.objective() * gap.width**2 > 2:
        return _why_the_gap_was_missed(model, X, codes, y_hat, gap, least_shift)
    return None


def _doubt_the_counts(model: Any, svm: AnySvm, codes: Ints, y_hat: Floats, least_shift: float) -> None:
    """If pseudo-labels end on the wrong side, line 2 may have fixed bad class counts. Try two other counts."""
    Du = np.flatnonzero(codes < 0)
    if model.start_ != "predicted" or model.warnings_ or (y_hat * svm.scores)[Du].min(initial=0) >= 0:
        return
    ranked = Du[np.argsort(-svm.scores[Du])]
    by_share = round(codes[codes >= 0].mean() * len(Du))
    near = np.arange(max(by_share // 2, 1), (by_share + len(Du) + 1) // 2)
    gaps = svm.scores[ranked[near - 1]] - svm.scores[ranked[near]]
    trial, y, lowest = svm.copy(), y_hat.copy(), {}
    for count in dict.fromkeys([by_share, *near[np.argsort(-gaps)[:1]].tolist()]):
        y[ranked[:count]], y[ranked[count:]] = 1, -1
        trial.solve(y, svm.costs)
        lowest[count] = trial.objective()
    best, found = min(lowest, key=lowest.__getitem__), int((y_hat[Du] > 0).sum())
    if abs(best - found) >= least_shift and lowest[best] < _FAR_LOWER * svm.objective():
        share = None if best == by_share else best / len(Du)
        model._warn(narration.wrong_counts(found, best), narration.by_share(share))


def _why_the_gap_was_missed(model: Any, X: Floats, codes: Ints, y_hat: Floats, gap: Gap, least_shift: float) -> Text:
    Du = codes < 0
    found, better = int((y_hat[Du] > 0).sum()), gap.on_side_of_1 - int(codes[~Du].sum())
    shares = [narration.by_share(better / Du.sum())] if better != found and 0 < better < Du.sum() else []
    remedy = first_that_mends(model, shares, X, codes)
    if not model.warnings_:  # An earlier warning names a likelier cause.
        if not remedy:
            model._warn(narration.STUCK_WARNING, narration.USE_LDS)
        elif abs(better - found) >= least_shift:
            model._warn(narration.counts_miss_the_gap(found, better), remedy)
    return narration.COUNTS_HELD if remedy else narration.STUCK
