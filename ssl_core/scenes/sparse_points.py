"""A scene's sparse points, in the form that an algorithm can take."""

from enum import Enum
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.scenes.scene import Scene

DIRECTIONS = 100


class Form(Enum):
    COUNTS = "as the scene holds them"
    WEIGHTS = "still sparse, with words weighted by TF-IDF"
    DENSE = "the weights along their main directions"


def word_columns(scene: Scene) -> list[range]:
    """For each column of texts, the features that count its words."""
    ends = accumulate((texts.n_words for texts in scene.texts if texts.n_words), initial=0)
    return [range(start, end) for start, end in pairwise(ends)]


def in_form(scene: Scene, form: Form, train: Ints | None = None) -> Any:
    """Only the rows in `train`, by default all, decide the weights and the directions."""
    if form is Form.COUNTS:
        return scene.points
    weights = _weights(scene, train)
    if form is Form.WEIGHTS:
        return weights
    from sklearn.preprocessing import normalize

    places = _along_main_directions(weights, DIRECTIONS, train)
    return normalize(places) if scene.has_words else places


def _weights(scene: Scene, train: Ints | None) -> Any:
    """Otherwise distances would be about the texts' lengths and their commonest words."""
    if not (scene.has_words and len(scene)):
        return scene.points
    from scipy import sparse
    from sklearn.feature_extraction.text import TfidfTransformer

    blocks = (scene.points[:, columns.start : columns.stop] for columns in word_columns(scene))
    weighted = [TfidfTransformer().fit(X if train is None else X[train]).transform(X) for X in blocks]
    return sparse.csr_array(sparse.hstack(weighted))


def sketch(X: Any) -> Floats:
    """Places along the second and third main directions. The first tells only how typical a point is."""
    places = np.zeros((X.shape[0], 3))
    if X.nnz:
        found = _along_main_directions(X, 3)
        places[:, : found.shape[1]] = found
    return places[:, 1:]


def _along_main_directions(X: Any, n: int, train: Ints | None = None) -> Floats:
    """Truncated SVD. There are `n` columns, or as many as the data has directions."""
    from sklearn.utils.extmath import randomized_svd

    X = X[:, np.unique(X.indices)] if X.nnz else X[:, :1]  # Memory would go to every empty column too.
    seen = X if train is None else X[train]
    return X @ randomized_svd(seen, min(n, *seen.shape), n_iter=4, random_state=0)[2].T
