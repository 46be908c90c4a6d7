"""The passes of figure 13.7, from many starts at once."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.scenes.scene import Scene

Links = tuple[Mask, Mask]
"""Must and cannot. Row i holds the points that are looked at when point i is placed."""

_TIE = 1e-9
MOST_PASSES = 50


def as_given(scene: Scene) -> Links:
    must, cannot = np.zeros((2, len(scene), len(scene)), bool)
    must[tuple(scene.must_link.T)] = cannot[tuple(scene.cannot_link.T)] = True
    return must, cannot


def reaches(scene: Scene) -> list[Links]:
    """Line 10 may look at the links as given, at chains of must-links too, or also at what those imply."""
    must, cannot = (links | links.T for links in as_given(scene))
    groups = connected_components(must)[1]
    chained = groups[:, None] == groups
    return [(must, cannot), (chained, cannot), (chained, chained @ cannot @ chained)]


def means_of(X: Floats, labels: Ints, k: int) -> Floats:
    """For each row of `labels`, in which no cluster is empty."""
    members = labels[..., None, :] == np.arange(k)[:, None]
    return members @ X / members.sum(axis=-1, keepdims=True)


def placed(d: Floats, links: Links, leaning: Ints | None = None) -> Ints:
    """Lines 3 to 21 for each table of distances. A dead end gives -1. A tie goes to the cluster in `leaning`."""
    (must, cannot), clusters = links, np.arange(d.shape[-1])
    if leaning is not None:
        d = d - _TIE * (leaning[:, None] == clusters)
    labels = d.argmin(axis=-1)
    for i in np.flatnonzero(np.tril(must | cannot, -1).any(axis=1)):
        holds = labels[..., :i, None] == clusters
        is_barred = (~holds[..., must[i, :i], :]).any(axis=-2) | holds[..., cannot[i, :i], :].any(axis=-2)
        labels[..., i] = np.where(is_barred.all(axis=-1), -1, np.where(is_barred, np.inf, d[..., i, :]).argmin(axis=-1))
    return labels


def distances(X: Floats, means: Floats) -> Floats:
    return np.hypot(X[:, None, 0] - means[..., None, :, 0], X[:, None, 1] - means[..., None, :, 1])


def from_every_start(X: Floats, k: int, links: Links) -> Iterator[tuple[Floats, Ints]]:
    """For each pass, the means and the labels of all runs that have not yet ended or joined another."""
    means = X[np.array(list(combinations(range(len(X)), k)), int).reshape(-1, k)]
    for _ in range(MOST_PASSES):
        if not len(means):
            return
        labels = placed(distances(X, means), links)
        yield means, labels
        goes_on = (labels >= 0).all(axis=1) & is_full(labels, k)
        moved = means_of(X, labels[goes_on], k)
        moved = moved[(moved != means[goes_on]).any(axis=(1, 2))]
        means = np.array(list({each.tobytes(): each for each in moved}.values()))


def is_full(labels: Ints, k: int) -> Mask:
    """Whether no cluster is empty."""
    return (labels[..., None] == np.arange(k)).any(axis=-2).all(axis=-1)


def mishaps(scene: Scene, k: int) -> Iterator[str]:
    """What goes wrong with the figure as printed, from some start."""
    for links in reaches(scene)[::2]:
        for passes, (_, labels) in enumerate(from_every_start(scene.points, k, links), 1):
            is_stuck = (labels < 0).any(axis=1)
            if is_stuck.any():
                yield "dead end"
            if not is_full(labels[~is_stuck], k).all():
                yield "empty"
            if passes == MOST_PASSES:
                yield "cycle"
