"""`show`, which a user's function calls to make a step."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

listener: ContextVar[Callable[..., None] | None] = ContextVar("listener", default=None)


def show(labels: Any, sentence: str = "", *, model: Any = None, focus: Any = None, **numbers: float) -> None:
    """Make one step of your own algorithm. Outside a recording it does nothing.

    Parameters
    ----------
    labels : array-like of shape (n_points,)
        Each point's class number from 0, or -1 for none yet.
    sentence : str
        What happened, for the caption.
    model : anything with `decision_function`, `predict_proba` or `predict`
        Its boundary is drawn as it is now, until a later step shows another.
    focus : a row number, several, or a mask
        The points that this step is about.
    **numbers
        Each becomes a chart.
    """
    if hear := listener.get():
        hear(labels, sentence, model, focus, numbers)
