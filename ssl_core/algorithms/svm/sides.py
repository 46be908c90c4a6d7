"""Any number of classes as two-sided problems: one column for two classes, else each class against the rest."""

import numpy as np

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.fields import lead
from ssl_core.steps import REST

_STARVED = 0.2


def targets(codes: Ints, n_classes: int) -> Floats:
    """Shape (points, columns): ±1 for a labeled point and 0 for an unlabeled one."""
    positive = [1] if n_classes == 2 else range(n_classes)
    return np.where(codes[:, None] == positive, 1.0, -1.0) * (codes >= 0)[:, None]


def each(codes: Ints, n_classes: int) -> list[tuple[tuple[int, int], Floats]]:
    """For each problem: its negative and its positive class, and its column of the targets."""
    return [((0, 1) if n_classes == 2 else (REST, c), y) for c, y in enumerate(targets(codes, n_classes).T)]


def as_labels(codes: Ints, positive: Mask, pair: tuple[int, int]) -> Ints:
    """One two-sided labeling as a `labels` mark. Given labels stay."""
    return np.where(codes >= 0, codes, np.where(positive, pair[1], pair[0]))


def winners(codes: Ints, f: Floats) -> Ints:
    """Each point's class by its decision values. Given labels stay."""
    return np.where(codes >= 0, codes, f[:, 0] > 0 if f.shape[1] == 1 else f.argmax(axis=1))


def changed(codes: Ints, before: Floats, after: Floats) -> int:
    """How many points two sets of decision values put into different classes."""
    return int((winners(codes, before) != winners(codes, after)).sum())


def starves_a_class(codes: Ints, result: Ints) -> bool:
    """Some class has under a fifth of the unlabeled points that its share of the labels would give it."""
    given = np.bincount(codes[codes >= 0])
    found = np.bincount(result[codes < 0], minlength=len(given))
    expected = given / given.sum() * found.sum()
    return bool(((found < _STARVED * expected) & (expected >= 1)).any())


def leads(f: Floats) -> Floats:
    """How clearly each point's class wins; 1 on the margin."""
    if f.shape[1] == 1:
        return np.abs(f[:, 0])
    return lead(f) / 2
