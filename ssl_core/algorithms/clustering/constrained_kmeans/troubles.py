"""What constrained k-means refuses, and what it warns of."""

from collections.abc import Iterator

import numpy as np

from ssl_core.algorithms.clustering.constrained_kmeans.links import Links, Refusal
from ssl_core.algorithms.clustering.narration import still_moving
from ssl_core.arrays import Floats, Ints
from ssl_core.guide import Remedy
from ssl_core.text import InputError, Text

MOST_CLUSTERS = 100

Warnings = Iterator[tuple[Text, Remedy | None]]


def misshapen_init(n_features: int) -> InputError:
    return InputError("init must hold one mean in each row, with {n} {n:column|columns}.", n=n_features)


def refuse_bad_count(k: int, n_means: int, n_points: int) -> None:
    if n_means != k:
        raise InputError(
            "There {n:is|are} {n} first {n:mean|means}, but {k} {k:cluster|clusters} (n_clusters). "
            "Pick as many means as clusters, or leave the number automatic.",
            n=n_means,
            k=k,
        )
    if k > MOST_CLUSTERS:
        raise InputError("There are {n} first means; the limit is {limit}.", n=k, limit=MOST_CLUSTERS)
    if k > n_points:
        raise InputError(
            "{n} {n:sample is|samples are} too few for {k} clusters. Add points, or ask for fewer.", n=n_points, k=k
        )


def dead_end(i: int, refusals: list[Refusal]) -> InputError:
    return InputError(
        "Dead end: every cluster refuses {i:point}, because of where {partners:points} went. "
        "The book's method fails here. Turn on the search (recover=True) to look for a way out.",
        i=i,
        partners=[refusal.partner for refusal in refusals],
    )


def of_ending(ending: str, passes: int) -> Warnings:
    if ending == "cycle":
        yield Text("The means went round in a cycle, so the run was stopped. Every link is kept."), None
    if ending == "stopped":
        yield still_moving(passes)


def of_clusters(C: Ints, d: Floats, links: Links, may_change_k: bool) -> Warnings:
    k = int(np.count_nonzero(np.bincount(C)))
    if n := d.shape[1] - k:
        empty = Text("{n} {n:cluster is|clusters are} empty: the other points are must-linked or coincide.", n=n)
        fewer = Remedy(Text("Ask for {k} {k:cluster|clusters}", k=k), {"n_clusters": k})
        yield empty, fewer if may_change_k else None
    if links.drags_a_group(C, d.argmin(axis=1)):
        dragged = Text(
            "A must-link group followed its first point, though most of its points are nearest to another "
            "mean. The points are placed in order, so another order may give other clusters."
        )
        yield dragged, None
