"""The least that (13.9) can be for each direction of w, with the counts of the pseudo-labels held."""

import numpy as np

from ssl_core.arrays import Floats, Mask


def best_objectives(z: Floats, y: Floats, unlabeled: Mask, Cl: float, Cu: float, Cu_plus: float) -> Floats:
    """One exact value for each row of `z`, which has every point's place along one direction.

    `y` is ±1. Of the unlabeled points, only the count of each sign matters: the farthest along are the positive ones.
    """
    ranked, n_minus = np.sort(z[:, unlabeled], axis=1), np.count_nonzero(y[unlabeled] < 0)
    plus = _nearest_first(z[:, ~unlabeled & (y > 0)], Cl, ranked[:, n_minus:], Cu_plus)
    minus = _nearest_first(-z[:, ~unlabeled & (y < 0)], Cl, -ranked[:, :n_minus], Cu)

    # Along one direction the SVM's dual is to maximize 2m − ½|w|², where m is the sum of α on each side. For a given m,
    # |w| is least when the points nearest to the other side fill their α first. So |w| is piecewise linear in m.
    ends, bends = (np.hstack(parts) for parts in zip(plus[1:], minus[1:], strict=True))
    order = ends.argsort(axis=1)
    ends, bends = np.take_along_axis(ends, order, 1), np.take_along_axis(bends, order, 1)
    ends = np.minimum(ends, np.minimum(plus[1][:, -1:], minus[1][:, -1:]))
    lengths = np.diff(ends, axis=1, prepend=0)
    slopes = plus[0] + minus[0] + bends.cumsum(axis=1) - bends
    starts = (slopes * lengths).cumsum(axis=1) - slopes * lengths
    # Within each piece, the dual is largest where |w| · slope = 2.
    with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
        along = np.where(slopes > 0, (2 / slopes - starts) / slopes, np.inf).clip(0, lengths)
    return (2 * (ends - lengths + along) - np.maximum(starts + slopes * along, 0) ** 2 / 2).max(axis=1)


def _nearest_first(labeled: Floats, Cl: float, guessed: Floats, Cu: float) -> tuple[Floats, Floats, Floats]:
    """One side's first place, the m at which each point's α is full, and how much farther the next point lies."""
    z = np.hstack([labeled, guessed])
    order = z.argsort(axis=1)
    z = np.take_along_axis(z, order, 1)
    return z[:, :1], np.where(order < labeled.shape[1], Cl, Cu).cumsum(axis=1), np.diff(z, axis=1, append=z[:, -1:])
