"""Figure 13.7 leaves ties open, has a random start, and does not say how far links reach."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from ssl_core.algorithms.check import Figure, Parting, Reading
from ssl_core.algorithms.check_scenes import trials, with_links
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.scenes.scene import Scene
from ssl_core.text import Text

_TIE = 1e-9
_MOST_PASSES = 50


def _means(X: Floats, labels: Ints, clusters: Sequence[int] | Ints) -> Floats:
    return np.array([X[labels == cluster].mean(axis=0) for cluster in clusters])


class ConstrainedFigure(Figure):
    """Figure 13.7. From any start it promises this: the links are kept, and one more pass would change nothing."""

    spellings = {"n_clusters": ("k", "clusters", "numclusters")}

    def scenes(self) -> list[Scene]:
        """With labels only if the user's code has no other way to know the number of clusters."""
        scenes = [with_links(scene, seed) for seed, scene in enumerate(trials(143, 3))]
        return (
            [scene.with_labels_kept(0) for scene in scenes] if "n_clusters" in {**self.hints, **self.stated} else scenes
        )

    def settings_for(self, scene: Scene) -> dict[str, Any]:
        return {"n_clusters": len(scene.classes)} if "n_clusters" in self.stated else {}

    def readings(self) -> list[Reading]:
        counts = [None] if "n_clusters" in self.stated else dict.fromkeys([self.hints.get("n_clusters"), None, 2, 3])
        return [{"n_clusters": count} for count in counts]

    def our_settings(self, scene: Scene, reading: Reading, result: Ints) -> Reading:
        return {"n_clusters": reading["n_clusters"] or len(scene.classes)}

    def allows(self, scene: Scene, reading: Reading, result: Ints) -> bool:
        k, found = reading["n_clusters"] or len(scene.classes), len(np.unique(result))
        if (result < 0).any():  # That is one way to report a dead end.
            return self.may_fail(scene, reading, False)
        if _broken_link(scene, result) or found > k:
            return False
        if found < k:
            return "empty" in _mishaps(scene, k)
        return any(_comes_back(scene.points, result, links) for links in _reaches(scene))

    def may_fail(self, scene: Scene, reading: Reading, is_endless: bool) -> bool:
        # An empty cluster has no mean, and a mean that is not a number never stops changing.
        causes = {"cycle", "empty"} if is_endless else {"dead end", "empty", "cycle"}
        return not causes.isdisjoint(_mishaps(scene, reading["n_clusters"] or len(scene.classes)))

    def parting(self, scene: Scene, reading: Reading, steps: Sequence[Ints]) -> Parting:
        k, last = reading["n_clusters"] or len(scene.classes), len(steps) - 1
        whole = [(step, labels) for step, labels in enumerate(steps) if (labels >= 0).all()]
        if (steps[-1] < 0).any():
            point = int(steps[-1].argmin())
            return Parting(last, point, Text("Yours leaves {i:point} without a cluster.", i=point))
        for step, labels in whole if _broken_link(scene, steps[-1]) else ():
            if broken := _broken_link(scene, labels):
                return Parting(step, *broken)
        if (found := len(np.unique(steps[-1]))) != k:
            return Parting(last, None, Text("Yours ends with {n} {n:cluster|clusters}, not {k}.", n=found, k=k))
        for (_, before), (step, labels) in pairwise([*whole, whole[-1]]):
            if step < last and np.array_equal(before, labels):
                continue
            passes = [_next_pass(scene.points, before, links, labels) for links in _reaches(scene)]
            if all(after is not None and not np.array_equal(after, labels) for after in passes):
                after = passes[-1]
                assert after is not None
                point = int((after != labels).argmax())
                why = Text(
                    "Yours has {i:point} in cluster {yours}. With the means of its last clusters, the nearest that "
                    "breaks no link is cluster {books}.",
                    i=point,
                    yours=int(labels[point]) + 1,
                    books=int(after[point]) + 1,
                )
                return Parting(step, point, why)
        return Parting(last, None, Text("One more pass would change the clusters."))


def _broken_link(scene: Scene, labels: Ints) -> tuple[int, Text] | None:
    for i, j in np.sort(scene.must_link).tolist():
        if labels[i] != labels[j]:
            return j, Text("Yours separates {j:point} from {i:point}, although they have a must-link.", i=i, j=j)
    for i, j in np.sort(scene.cannot_link).tolist():
        if labels[i] == labels[j]:
            return j, Text("Yours puts {j:point} with {i:point}, although they have a cannot-link.", i=i, j=j)
    return None


def _reaches(scene: Scene) -> list[tuple[Mask, Mask]]:
    """Line 10 may look at the links as given, at chains of must-links too, or also at what those imply."""
    must, cannot = np.zeros((2, len(scene), len(scene)), bool)
    must[tuple(scene.must_link.T)] = cannot[tuple(scene.cannot_link.T)] = True
    must, cannot = must | must.T, cannot | cannot.T
    groups = connected_components(must)[1]
    chained = groups[:, None] == groups
    return [(must, cannot), (chained, cannot), (chained, chained @ cannot @ chained)]


def _one_pass(X: Floats, means: Floats, links: tuple[Mask, Mask], leaning: Ints | None = None) -> Ints | None:
    """Lines 3 to 21, or None at a dead end. A tie goes to the cluster in `leaning`."""
    must, cannot = links
    d = cdist(X, means)
    if leaning is not None:
        d -= _TIE * (leaning[:, None] == np.arange(len(means)))
    labels = d.argmin(axis=1)
    for i in np.flatnonzero(np.tril(must | cannot, -1).any(axis=1)):
        partners, rivals = set(labels[:i][must[i, :i]]), set(labels[:i][cannot[i, :i]])
        if not (free := [r for r in np.argsort(d[i], kind="stable") if partners <= {r} and r not in rivals]):
            return None
        labels[i] = free[0]
    return labels


def _next_pass(X: Floats, labels: Ints, links: tuple[Mask, Mask], leaning: Ints) -> Ints | None:
    clusters = np.unique(labels)
    after = _one_pass(X, _means(X, labels, clusters), links, np.searchsorted(clusters, leaning))
    return None if after is None else clusters[after]


def _comes_back(X: Floats, result: Ints, links: tuple[Mask, Mask]) -> bool:
    """Whether the passes stay at `result` or go round through it. At a dead end, any way out will do."""
    labels = result
    for passes in range(_MOST_PASSES):
        after = _next_pass(X, labels, links, labels)
        if after is None or len(np.unique(after)) < len(np.unique(result)):
            return passes == 0
        if np.array_equal(after, result) or np.array_equal(after, labels):
            return np.array_equal(after, result)
        labels = after
    return False


def _mishaps(scene: Scene, k: int) -> Iterator[str]:
    """What goes wrong with the figure as printed, from one start after another."""
    X, starts = scene.points, np.random.default_rng(0).permutation(list(combinations(range(len(scene)), k)))
    for links in _reaches(scene)[::2]:
        followed: set[bytes] = set()
        for start in starts:
            means, path = X[start], []
            while (labels := _one_pass(X, means, links)) is not None and labels.tobytes() not in followed:
                followed.add(labels.tobytes())
                path.append(labels.tobytes())
                if len(np.unique(labels)) < k:
                    yield "empty"
                    break
                means = _means(X, labels, range(k))
            else:
                if labels is None:
                    yield "dead end"
                elif labels.tobytes() in path[:-1]:
                    yield "cycle"
