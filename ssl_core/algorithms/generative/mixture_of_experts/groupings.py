"""Ways to share each class's labels among its first Gaussians."""

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.fields import squared_distances

_PASSES = 3
_DIRECTIONS = 4


def groupings(Z: Floats, codes: Ints, per_class: int, random: np.random.RandomState) -> list[Floats]:
    """Distinct tables of weights (points, classes × per_class): by nearness, and by place along a few directions."""
    angles = np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS
    plane = Z if Z.shape[1] == 2 else Z @ random.normal(size=(Z.shape[1], 2))
    along = np.hsplit(plane @ np.array([np.cos(angles), np.sin(angles)]), _DIRECTIONS)
    found: dict[frozenset[bytes], Floats] = {}
    for seen in (Z, *along):
        weights = np.zeros((len(Z), codes.max() + 1, per_class))
        for c in range(codes.max() + 1):
            weights[codes == c, c] = _groups(seen[codes == c], per_class)
        table = weights.reshape(len(Z), -1)
        found.setdefault(frozenset(column.tobytes() for column in table.T), table)
    return list(found.values())


def _groups(Z: Floats, k: int) -> Floats:
    """Share points among k groups, none empty: k-means from far-apart starts. Groups that coincide split a point."""
    means = Z.mean(axis=0, keepdims=True)
    for found in range(k):
        farthest = Z[[squared_distances(Z, means).min(axis=1).argmax()]]
        means = np.vstack([means[:found], farthest])
    for _ in range(_PASSES):
        distances = squared_distances(Z, means)
        member = distances <= distances.min(axis=1, keepdims=True) + 1e-8
        member[distances.argmin(axis=0), np.arange(k)] |= ~member.any(axis=0)
        weights = member / member.sum(axis=1, keepdims=True)
        means = weights.T @ Z / weights.sum(axis=0)[:, None]
    return weights
