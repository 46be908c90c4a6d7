"""Any number of classes as two-sided problems: one column for two classes, else each class against the rest."""

import numpy as np

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.fields import lead
from ssl_core.params import Number
from ssl_core.steps import REST
from ssl_core.text import InputError, Text

_STARVED = 0.2

POSITIVE_SHARE = Number(
    "positive_share",
    "Class 2 share",
    "With two classes: the share of the unlabeled points in the second. Automatic: its share of the labels.",
    slider=(0.05, 0.95),
    auto=True,
    above=0,
    below=1,
)


def check_share(share: float | None, n_classes: int) -> None:
    if share is not None and n_classes > 2:
        raise InputError("positive_share needs two classes, and there are {n}. Leave it automatic.", n=n_classes)


def positive_classes(n_classes: int) -> range:
    """The class on the positive side of each column."""
    return range(1, 2) if n_classes == 2 else range(n_classes)


def targets(codes: Ints, n_classes: int) -> Floats:
    """Shape (points, columns): ±1 for a labeled point and 0 for an unlabeled one."""
    return np.where(codes[:, None] == positive_classes(n_classes), 1.0, -1.0) * (codes >= 0)[:, None]


def pair(c: int, n_classes: int) -> tuple[int, int]:
    """The negative and the positive side while class `c` is fitted."""
    return (0 if n_classes == 2 else REST, c)


def as_labels(codes: Ints, positive: Mask, pair: tuple[int, int]) -> Ints:
    """One two-sided labeling as a `labels` mark. Given labels stay."""
    return np.where(codes >= 0, codes, np.where(positive, pair[1], pair[0]))


def winners(codes: Ints, f: Floats) -> Ints:
    """Each point's class by its decision values. Given labels stay."""
    return np.where(codes >= 0, codes, f[:, 0] > 0 if f.shape[1] == 1 else f.argmax(axis=1))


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


def verdict(scores: Floats) -> Text:
    """What one place's row of `Field.scores` says."""
    second, best = np.argsort(-scores, kind="stable")[[1, 0]]
    if len(scores) == 2:
        return Text("f = {f} here, on the side of {c:class}.", f=float(scores[1]), c=int(best))
    return Text(
        "Against the rest, {c:class} scores highest here, f = {f}; {other:class} comes next with {g}.",
        c=int(best),
        f=float(scores[best]),
        other=int(second),
        g=float(scores[second]),
    )
