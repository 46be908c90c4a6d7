"""Places for texts, pictures and sparse points: ever better layouts by t-SNE."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ssl_core.arrays import Floats
from ssl_core.scenes.scene import Scene
from ssl_core.scenes.sparse_points import Form, in_form

_SAMPLES = 1_000, 6_000
"""t-SNE lays out so many points, and each other point joins the nearest of them. So time grows only in proportion."""
_FEWEST_POINTS = 5
_PERPLEXITY, _ROUNDS = 30, 500
_SCATTER = 0.7


def awaits_layout(scene: Scene) -> bool:
    is_wide = scene.is_sparse or (
        bool(scene.texts or scene.thumbnails) and len(scene.features) > 2 and not scene.is_reduced
    )
    has_places = scene.layout is not None or scene.view is not None or scene.edges is not None
    return is_wide and not has_places and len(scene) >= _FEWEST_POINTS


def improving_layouts(scene: Scene, samples: tuple[int, ...] = _SAMPLES) -> Iterator[Floats]:
    """From the features alone, and never from labels."""
    X = in_form(scene, Form.DENSE) if scene.is_sparse else scene.points
    for size in sorted({min(size, len(X)) for size in samples}):
        yield _layout(X / (np.abs(X).max() or 1), size)


@lru_cache(maxsize=4)
def laid_out(scene: Scene) -> Scene:
    """With its best layout, if it awaits one. That takes seconds."""
    return replace(scene, layout=next(improving_layouts(scene, _SAMPLES[-1:]))) if awaits_layout(scene) else scene


def _layout(X: Floats, size: int) -> Floats:
    from sklearn.manifold import TSNE
    from sklearn.metrics import pairwise_distances_argmin

    random = np.random.default_rng(0)
    sample, others = np.split(random.permutation(len(X)), [size])
    places = random.normal(0, _SCATTER, (len(X), 2))
    if X.shape[1] > 1 and np.ptp(X[sample], axis=0).any():
        tsne = TSNE(perplexity=min(_PERPLEXITY, (size - 1) / 3), max_iter=_ROUNDS, angle=0.8, random_state=0)
        places[sample] = tsne.fit_transform(X[sample])
    if len(others):
        places[others] += places[sample[pairwise_distances_argmin(X[others], X[sample])]]
    return places.round(3)
