"""`show`, which a user's function calls to make a step."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

listener: ContextVar[Callable[..., None] | None] = ContextVar("listener", default=None)


def show(
    labels: Any,
    sentence: str = "",
    *,
    model: Any = None,
    focus: Any = None,
    means: Any = None,
    covariances: Any = None,
    edges: Any = None,
    **numbers: float,
) -> None:
    """Make one step of your own algorithm. Outside a recording it does nothing.

    Parameters
    ----------
    labels : array-like of shape (n_points,)
        Each point's class number from 0, or -1 for none yet. The unlabeled points' labels alone will do too.
    sentence : str
        What happened, for the caption.
    model : anything with `decision_function`, `predict_proba` or `predict`, or a PyTorch module
        Its boundary is drawn as it is now, until a later step shows another.
    focus : a row number, several, or a mask
        The points that this step is about.
    means : array-like of shape (n_classes, n_features)
        They are drawn as k-means draws its own.
    covariances : array-like of shape (n_classes, n_features, n_features)
        With `means`, they are drawn as Gaussians.
    edges : the matrix W, or rows of two row numbers and perhaps a weight
        A graph.
    **numbers
        Each becomes a chart.
    """
    if hear := listener.get():
        shapes = {"means": means, "covariances": covariances, "edges": edges}
        hear(labels, sentence, model, focus, {name: it for name, it in shapes.items() if it is not None}, numbers)
