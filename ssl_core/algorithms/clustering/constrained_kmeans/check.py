"""Figure 13.7 leaves ties open, has a random start, and does not say how far links reach."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from ssl_core.algorithms.check import Figure, Mistake, Parting, Reading
from ssl_core.algorithms.check_scenes import trials, with_links
from ssl_core.algorithms.clustering.constrained_kmeans.check_passes import (
    MOST_PASSES,
    Links,
    as_given,
    distances,
    from_every_start,
    is_full,
    means_of,
    mishaps,
    placed,
    reaches,
)
from ssl_core.arrays import Floats, Ints
from ssl_core.scenes.scene import Scene
from ssl_core.text import Text

_MISTAKES = (
    Mistake("no links", Text("line 10 of figure 13.7 never refuses a cluster, so this is plain k-means")),
    Mistake("no must-links", Text("line 10 of figure 13.7 ignores the must-links")),
    Mistake("no cannot-links", Text("line 10 of figure 13.7 ignores the cannot-links")),
    Mistake(
        "links one way",
        Text("line 10 of figure 13.7 looks at a link from only one of its two ends"),
        amounts=("first", "second"),
    ),
    Mistake("city blocks", Text("line 5 of figure 13.7 adds up absolute differences, in place of Euclidean distance")),
    Mistake("medians", Text("line 23 of figure 13.7 takes medians, in place of means")),
    Mistake(
        "not emptied",
        Text("line 3 of figure 13.7 is missing, so line 10 sees points where the last pass left them"),
    ),
    Mistake(
        "one pass",
        Text("the first pass is the last, but lines 23 and 25 of figure 13.7 move the means and go on"),
        least_share=0.5,
    ),
    Mistake("one mean stays", Text("line 25 of figure 13.7 stops when one mean stands still, in place of all")),
)


class ConstrainedFigure(Figure):
    """Figure 13.7. From any start it promises this: the links are kept, and one more pass would change nothing."""

    spellings = {"n_clusters": ("k", "clusters", "numclusters")}
    seeds = (
        0, 7, 19, 21, 25, 40, 50, 56, 61, 73, 87, 89, 90, 96, 111, 118, 119, 129, 138, 141, 150, 158, 165, 187,
        188, 191, 194, 200, 205, 206, 214, 215, 218, 225, 239, 243, 245, 249, 258, 261, 269, 281, 282, 285,
    )  # fmt: skip
    mistakes = _MISTAKES

    def scenes(self) -> list[Scene]:
        """With labels only if the user's code has no other way to know the number of clusters."""
        scenes = list(map(with_links, trials(self.seeds, 3), self.seeds))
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

    def allows(self, scene: Scene, reading: Reading, result: Ints) -> bool | None:
        k, (clusters, labels) = reading["n_clusters"] or len(scene.classes), np.unique(result, return_inverse=True)
        if mistake := reading.get("mistake"):
            if (result < 0).any() or len(clusters) < k:
                return None
            return len(clusters) == k and _comes_of(scene, labels, mistake, reading["amount"])
        if (result < 0).any():  # That is one way to report a dead end.
            return self.may_fail(scene, reading, False)
        if _broken_link(scene, result) or len(clusters) > k:
            return False
        if len(clusters) < k:
            return "empty" in mishaps(scene, k)
        return any(_comes_back(scene.points, labels, links) for links in reaches(scene))

    def may_fail(self, scene: Scene, reading: Reading, is_endless: bool) -> bool:
        # An empty cluster has no mean, and a mean that is not a number never stops changing.
        causes = {"cycle", "empty"} if is_endless else {"dead end", "empty", "cycle"}
        return not causes.isdisjoint(mishaps(scene, reading["n_clusters"] or len(scene.classes)))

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
            clusters, codes = np.unique(before, return_inverse=True)
            d = distances(scene.points, means_of(scene.points, codes, len(clusters)))
            passes = [placed(d, links, np.searchsorted(clusters, labels)) for links in reaches(scene)]
            if all((after >= 0).all() and (clusters[after] != labels).any() for after in passes):
                after = passes[0]
                point = int((clusters[after] != labels).argmax())
                why = Text(
                    "Yours has {i:point} in cluster {yours}. Lines 9 and 10 of figure 13.7 take the nearest mean that "
                    "breaks no link, which is that of cluster {books}: the distances to your last means are {d}.",
                    i=point,
                    yours=int(labels[point]) + 1,
                    books=int(clusters[after[point]]) + 1,
                    d=d[point].tolist(),
                )
                return Parting(step, point, why)
        return Parting(last, None, Text("One more pass would change the clusters, so line 25 of figure 13.7 goes on."))


def _broken_link(scene: Scene, labels: Ints) -> tuple[int, Text] | None:
    for i, j in np.sort(scene.must_link).tolist():
        if labels[i] != labels[j]:
            return j, Text(
                "Yours separates {j:point} from {i:point}, but line 10 of figure 13.7 keeps their must-link.", i=i, j=j
            )
    for i, j in np.sort(scene.cannot_link).tolist():
        if labels[i] == labels[j]:
            return j, Text(
                "Yours puts {j:point} with {i:point}, but line 10 of figure 13.7 keeps their cannot-link.", i=i, j=j
            )
    return None


def _comes_back(X: Floats, result: Ints, links: Links, mistake: str | None = None) -> bool:
    """Whether the passes stay at `result` or go round through it. At a dead end, any way out will do."""
    labels, k = result, result.max() + 1
    for passes in range(MOST_PASSES):
        if mistake == "medians":
            means = np.array([np.median(X[labels == cluster], axis=0) for cluster in range(k)])
        else:
            means = means_of(X, labels, k)
        after = placed(cdist(X, means, "cityblock" if mistake == "city blocks" else "euclidean"), links, labels)
        if (after < 0).any() or not is_full(after, k):
            return passes == 0
        if np.array_equal(after, result) or np.array_equal(after, labels):
            return np.array_equal(after, result)
        labels = after
    return False


def _comes_of(scene: Scene, result: Ints, mistake: str, amount: str | None) -> bool | None:
    """Whether the figure with this mistake can end at `result`, which has all its clusters."""
    X, k, ways = scene.points, result.max() + 1, reaches(scene)
    (must, cannot), nothing = ways[0], np.zeros((len(X), len(X)), bool)
    match mistake:
        case "no links":
            return _comes_back(X, result, (nothing, nothing))
        case "no must-links":
            return _comes_back(X, result, (nothing, cannot))
        case "no cannot-links":
            return any(_comes_back(X, result, (must, nothing)) for must, _ in ways[:2])
        case "links one way":
            must, cannot = as_given(scene)
            return _comes_back(X, result, (must, cannot) if amount == "first" else (must.T, cannot.T))
    if _broken_link(scene, result):
        return False
    match mistake:
        case "not emptied":
            holds, d = result[:, None] == np.arange(k), distances(X, means_of(X, result, k))
            d[must @ ~holds | cannot @ holds] = np.inf
            return bool(np.allclose(d[holds], d.min(axis=1)))
        case "one pass" | "one mean stays":
            is_found = any(_is_stopped_at(X, result, links, mistake) for links in ways[::2])
            return is_found or (None if scene.title in ("grid", "copies") else False)  # Ties may go another way.
    return any(_comes_back(X, result, links, mistake) for links in ways)


def _is_stopped_at(X: Floats, result: Ints, links: Links, mistake: str) -> bool:
    k = result.max() + 1
    firsts = np.unique(result, return_index=True)[1]
    for means, labels in from_every_start(X, k, links):
        # A run numbers its clusters in its own way.
        is_alike = (labels[:, firsts[result]] == labels).all(axis=1) & is_full(labels, k) & (labels >= 0).all(axis=1)
        if mistake == "one pass":
            return bool(is_alike.any())
        if np.isclose(means_of(X, labels[is_alike], k), means[is_alike]).any():
            return True
    return False
