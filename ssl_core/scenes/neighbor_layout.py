"""Places in the plane that keep each point near its nearest neighbors, by scikit-learn's t-SNE."""

import numpy as np

from ssl_core.arrays import Floats
from ssl_core.scenes.scene import Scene
from ssl_core.scenes.space import prepare
from ssl_core.text import InputError, Text

_FEWEST_POINTS, _MOST_POINTS = 5, 20_000
_PERPLEXITY = 30


def obstacle_to_layout(scene: Scene) -> Text | None:
    if scene.is_reduced:
        return Text("The algorithm cannot run on a t-SNE layout. First let it use all features.")
    if not _FEWEST_POINTS <= len(scene) <= _MOST_POINTS:
        return Text("t-SNE takes from {fewest} to {most} points.", fewest=_FEWEST_POINTS, most=_MOST_POINTS)
    return None


def neighbor_layout(scene: Scene) -> Floats:
    """From the features alone, and never from labels. It takes seconds, or minutes for many thousand points."""
    from sklearn.manifold import TSNE

    if problem := obstacle_to_layout(scene):
        raise InputError("{note}", note=problem)
    X = prepare(scene, one_hot=True).X
    extent = np.ptp(X, axis=0).max()
    if extent == 0:
        raise InputError("All points are the same, so there is nothing to lay out.")
    tsne = TSNE(perplexity=min(_PERPLEXITY, (len(X) - 1) / 3), random_state=0)
    # t-SNE works in single precision, and three decimals keep the saved scene small.
    return tsne.fit_transform((X - X[0]) / extent).astype(float).round(3)
