"""Must-links and cannot-links, closed under what they imply (exercise 13.10)."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ssl_core.algorithms.clustering.constrained_kmeans import coloring
from ssl_core.arrays import Floats, Ints
from ssl_core.text import InputError

MOST_LINKS = 100_000
_SEARCH_BUDGET = 30_000


class Refusal(NamedTuple):
    """`point` may not join `cluster` because of where `partner` sits."""

    point: int
    cluster: int
    partner: int
    partner_cluster: int
    a: int
    b: int
    """The link at work: `point` and `partner` themselves, or else points that must-links tie to them."""


class Links:
    """Must-links join points into groups. Two groups are rivals if a cannot-link runs between them."""

    def __init__(self, must_link: Any, cannot_link: Any, n_points: int) -> None:
        must, cannot = _pairs(must_link, "must_link", n_points), _pairs(cannot_link, "cannot_link", n_points)
        if len(must) + len(cannot) > MOST_LINKS:
            raise InputError("There are {n} links; the limit is {limit}.", n=len(must) + len(cannot), limit=MOST_LINKS)
        self._must = sparse.csr_array((np.ones(len(must)), tuple(must.T)), shape=(n_points, n_points))
        self.groups: Ints = csgraph.connected_components(self._must, directed=False)[1]
        self.points: Ints = np.union1d(must, cannot)
        """The points that have a link."""
        self._group = dict(zip(self.points.tolist(), self.groups[self.points].tolist(), strict=True))
        self._members: dict[int, list[int]] = defaultdict(list)
        self._partners: dict[int, list[int]] = defaultdict(list)
        self._rivals: dict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
        for point, group in self._group.items():
            self._members[group].append(point)
        for a, b in np.vstack([must, must[:, ::-1]]).tolist():
            self._partners[a].append(b)
        # In this order, the link that stands for two rivals is the one between their earliest points.
        for a, b in sorted(np.vstack([cannot, cannot[:, ::-1]]).tolist()):
            if self._group[a] == self._group[b]:
                raise self._contradiction(a, b)
            self._rivals[self._group[a]].setdefault(self._group[b], (a, b))

    def candidates(self, squared: Floats) -> Iterator[tuple[int, list[int]]]:
        """Each linked point in order, with the clusters from its nearest mean to its farthest."""
        return zip(self.points.tolist(), squared[self.points].argsort(axis=1, kind="stable").tolist(), strict=True)

    def refusal(self, point: int, cluster: int, placed: dict[int, int]) -> Refusal | None:
        """Why `point` may not join `cluster`, given the clusters of the linked points placed so far."""
        group = self._group[point]
        first = self._members[group][0]
        if first in placed:  # The group's cluster was checked against its rivals when its first point joined.
            if placed[first] == cluster:
                return None
            for partner in self._partners[point]:
                if partner in placed:
                    return Refusal(point, cluster, partner, placed[first], point, partner)
            return Refusal(point, cluster, first, placed[first], point, self._partners[point][0])
        for rival, (a, b) in self._rivals[group].items():
            if placed.get(self._members[rival][0]) == cluster:
                return Refusal(point, cluster, b if b in placed else self._members[rival][0], cluster, a, b)
        return None

    def path(self, refusal: Refusal) -> list[int]:
        """The points along the links that lead from a refused point to the partner in its way."""
        if refusal.partner_cluster != refusal.cluster:
            return self._chain(refusal.point, refusal.partner)
        return self._chain(refusal.point, refusal.a) + self._chain(refusal.b, refusal.partner)

    def search(self, point: int, squared: Floats, previous: Ints | None) -> dict[int, int]:
        """Clusters for `point` and everything linked to it that keep every link, leaning to near means.

        If the search takes too long, the `previous` pass's clusters will do.
        """
        groups, k = coloring.component(self._rivals, self._group[point]), squared.shape[1]
        costs = [squared[self._members[group]].sum(axis=0) for group in groups]
        preferences = dict(zip(groups, np.argsort(costs, axis=1, kind="stable").tolist(), strict=True))
        try:
            clusters = coloring.color(self._rivals, preferences, _SEARCH_BUDGET if previous is None else len(groups))
        except coloring.Impossible as impossible:
            raise InputError(
                "No way of forming {k} {k:cluster|clusters} keeps the links among {rows:points}. "
                "Remove one of their cannot-links, or ask for more clusters.",
                k=k,
                rows=self._ends_among(coloring.culprits(self._rivals, impossible.nodes, k)),
            ) from None
        except coloring.GaveUp:
            if previous is None:
                raise InputError(
                    "A long search found no way of forming {k} clusters that keeps the links among {rows:points}. "
                    "Remove some cannot-links, or ask for more clusters.",
                    k=k,
                    rows=self._ends_among(groups),
                ) from None
            clusters = {group: int(previous[self._members[group][0]]) for group in groups}
        return {member: cluster for group, cluster in clusters.items() for member in self._members[group]}

    def drags_a_group(self, labels: Ints, nearest: Ints) -> bool:
        """Whether a must-link group sits at its first point's nearest mean, with most of its points nearest another."""
        _, firsts, sizes = np.unique(self.groups, return_index=True, return_counts=True)
        strangers = np.bincount(self.groups, weights=labels != nearest)
        return bool(((labels == nearest)[firsts] & (2 * strangers > sizes)).any())

    def _chain(self, start: int, end: int) -> list[int]:
        """The shortest way along must-links, with both its ends."""
        if start == end or end in self._partners[start]:
            return list(dict.fromkeys((start, end)))
        toward_end = csgraph.breadth_first_order(self._must, end, directed=False)[1]
        chain = [start]
        while chain[-1] != end:
            chain.append(int(toward_end[chain[-1]]))
        return chain

    def _contradiction(self, a: int, b: int) -> InputError:
        if a == b:
            return InputError("{a:point} has a cannot-link to itself. Remove it.", a=a)
        return InputError(
            "{a:point} and {b:point} have a cannot-link, but must-links join them: {chain:points}. Remove one link.",
            a=a,
            b=b,
            chain=self._chain(a, b),
        )

    def _ends_among(self, groups: list[int]) -> list[int]:
        inside = set(groups)
        return sorted({a for group in groups for rival, (a, _) in self._rivals[group].items() if rival in inside})


def _pairs(links: Any, name: str, n_points: int) -> Ints:
    try:
        pairs = np.array([] if links is None else list(links), dtype=float)
    except (TypeError, ValueError):
        pairs = np.array([np.nan])
    if pairs.size == 0:
        return np.empty((0, 2), dtype=int)
    if pairs.ndim != 2 or pairs.shape[1] != 2 or (pairs != pairs.round()).any():
        raise InputError("{name} must be a list of pairs of row numbers.", name=name)
    if len(outside := pairs[(pairs < 0) | (pairs >= n_points)]):
        raise InputError(
            "{name} names row {row:.0f}, but the rows go from 0 to {last}.",
            name=name,
            row=outside[0],
            last=n_points - 1,
        )
    return pairs.astype(int)
