"""The small seeded scenes that a check runs on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ssl_core.arrays import Ints
from ssl_core.scenes.scene import Scene
from ssl_core.text import Text

KINDS = {
    "apart": Text("clusters far apart"),
    "overlap": Text("overlapping clusters"),
    "unequal": Text("one large cluster"),
    "stretched": Text("long, thin clusters"),
    "slanted": Text("labels whose boundary cuts across the clusters"),
    "stray": Text("a label inside another class"),
    "dense": Text("a tight and a loose cluster"),
    "shifted": Text("points far from the origin"),
    "line": Text("points on a line"),
    "uniform": Text("no clusters"),
    "copies": Text("copies of points"),
    "grid": Text("a grid with equal distances"),
}
_SIZES = (5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 20, 22, 24)


def trials(seeds: Iterable[int], most_classes: int, kinds: Sequence[str] = tuple(KINDS)) -> list[Scene]:
    """One for each seed, which also chooses its kind and size. A scene's title is its kind."""
    return [
        _scene(kinds[seed % len(kinds)], _SIZES[seed % len(_SIZES)], most_classes, np.random.default_rng(seed))
        for seed in seeds
    ]


def is_crowded(scene: Scene) -> bool:
    """Whether one point would hide another on the plot."""
    gaps = np.linalg.norm(scene.points[:, None] - scene.points, axis=2)[np.triu_indices(len(scene), 1)]
    return bool(gaps.min() < 0.04 * np.ptp(scene.points, axis=0).max())


def _scene(kind: str, n: int, most_classes: int, random: np.random.Generator) -> Scene:
    if kind == "slanted":
        return _slanted(n, random)
    k = int(random.integers(2, most_classes + 1)) if n > 6 else 2
    truth = np.arange(n) % k
    if kind == "unequal":
        truth[2 * k :] = random.integers(k)
    truth = random.permutation(truth)
    angles = random.uniform(0, 2 * np.pi) + 2 * np.pi * np.arange(k) / k
    centers = np.column_stack([np.cos(angles), np.sin(angles)]) * {"apart": 4.0, "overlap": 0.8}.get(kind, 1.4)
    noise = random.normal(size=(n, 2))
    if kind == "stretched":
        noise = noise * (2, 0.4) @ np.linalg.qr(random.normal(size=(2, 2)))[0]
    noise *= np.where(truth == 0, 0.3, 1.2)[:, None] if kind == "dense" else 0.5 if kind == "apart" else 1
    points = random.uniform(-2.5, 2.5, (n, 2)) if kind == "uniform" else centers[truth] + noise
    labels = np.full(n, -1)
    for label in range(k):
        rows = np.flatnonzero(truth == label)
        labels[rows[: random.integers(1, min(3, len(rows) // 2 + 1), endpoint=len(rows) > 5) if n > 7 else 1]] = label
    unlabeled = np.flatnonzero(labels < 0)
    match kind:
        case "stray":
            labels[unlabeled[0]] = truth[unlabeled[0]] = (truth[unlabeled[0]] + 1) % k
        case "shifted":
            points += (6, -4)
        case "line":
            points = np.column_stack([1.5 * (truth - 0.5) + noise[:, 0], np.ones(n)])
        case "copies":
            points[unlabeled[::2]] = points[random.integers(n, size=len(unlabeled[::2]))]
        case "grid":
            points = np.column_stack(np.divmod(random.permutation(25)[:n], 5)) - 2.0
    return Scene(points.round(3), labels, truth, classes=tuple("ABC"[:k]), title=kind)


def _slanted(n: int, random: np.random.Generator) -> Scene:
    """The labels alone give a boundary that cuts across both clusters, so the unlabeled points have work to do."""
    truth = random.permutation(np.arange(n) % 2)
    side = 2 * truth - 1
    points = np.column_stack([random.uniform(-0.7, 0.7, n), side * random.uniform(1.4, 2.6, n)])
    labels = np.full(n, -1)
    for label in (0, 1):
        labels[first := int((truth == label).argmax())] = label
        points[first] = side[first] * random.uniform((1.4, 0), (2.6, 0.3))
    return Scene(points.round(3), labels, truth, title="slanted")


def with_links(scene: Scene, seed: int) -> Scene:
    """Links that the hidden classes keep, so that they can all be kept. Some scenes get none of a kind."""
    random = np.random.default_rng(seed)
    pairs = random.permuted(random.permutation(np.transpose(np.triu_indices(len(scene), 1))), axis=1)
    alike = scene.truth[pairs[:, 0]] == scene.truth[pairs[:, 1]]

    def some(links: Ints) -> Ints:
        return links[: random.integers(min(4, len(scene) // 2))]

    return replace(scene, must_link=some(pairs[alike]), cannot_link=some(pairs[~alike]))
