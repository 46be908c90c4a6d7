"""Places for texts, pictures and sparse points: ever better layouts by t-SNE."""

import re
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from functools import lru_cache
from io import StringIO
from typing import Any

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


def improving_layouts(scene: Scene, samples: tuple[int, ...] = _SAMPLES, prints: bool = False) -> Iterator[Floats]:
    """From the features alone, and never from labels."""
    X = in_form(scene, Form.DENSE) if scene.is_sparse else scene.points
    for size in sorted({min(size, len(X)) for size in samples}):
        yield _layout(X / (np.abs(X).max() or 1), size, prints)


@lru_cache(maxsize=4)
def laid_out(scene: Scene, progress_bar: Callable[..., Any] | None = None) -> Scene:
    """With its best layout, if it awaits one. That takes seconds. `progress_bar` makes a bar like tqdm's."""
    if not awaits_layout(scene):
        return scene
    if progress_bar is None:
        return replace(scene, layout=next(improving_layouts(scene, _SAMPLES[-1:])))
    with progress_bar("t-SNE", total=_ROUNDS, unit=" rounds") as bar, redirect_stdout(_Listener(bar)):
        return replace(scene, layout=next(improving_layouts(scene, _SAMPLES[-1:], prints=True)))


class _Listener(StringIO):
    """scikit-learn tells of its progress only by printing."""

    def __init__(self, bar: Any) -> None:
        super().__init__()
        self._bar = bar

    def write(self, words: str) -> int:
        done = re.search(r"Iteration (\d+)", words)
        self._bar.update(int(done[1]) - self._bar.n if done else 0)
        return len(words)


def _layout(X: Floats, size: int, prints: bool) -> Floats:
    from sklearn.manifold import TSNE
    from sklearn.metrics import pairwise_distances_argmin

    random = np.random.default_rng(0)
    sample, others = np.split(random.permutation(len(X)), [size])
    places = random.normal(0, _SCATTER, (len(X), 2))
    if X.shape[1] > 1 and np.ptp(X[sample], axis=0).any():
        tsne = TSNE(perplexity=min(_PERPLEXITY, (size - 1) / 3), max_iter=_ROUNDS, angle=0.8, random_state=0)
        places[sample] = tsne.set_params(verbose=2 * prints).fit_transform(X[sample])
    if len(others):
        places[others] += places[sample[pairwise_distances_argmin(X[others], X[sample])]]
    return places.round(3)
