"""How co-training's two learners come to differ: by views, by algorithm or by parameters."""

from typing import Any, NamedTuple

import numpy as np

from ssl_core.algorithms.disagreement.co_training.views import blind_axis, has_blind_view, split_views
from ssl_core.algorithms.disagreement.narration import MOST_POINTS_IF_SLOW
from ssl_core.algorithms.generative.gaussians import Units
from ssl_core.arrays import Floats, Ints
from ssl_core.solvers.learners import NamedLearner


class TwoLearners(NamedTuple):
    key: str
    """Of the step that says how they differ."""
    learners: list[Any]
    views: list[Ints]
    has_blind_view: bool = False


def by_parameters(X: Floats, first_order: float, second_order: float) -> TwoLearners:
    return TwoLearners("parameters", [Neighbors(first_order), Neighbors(second_order)], [np.arange(X.shape[1])] * 2)


def by_views_or_algorithms(
    X: Floats, codes: Ints, wanted: str | None, given: list[Ints] | None, first: Any, second: Any
) -> TwoLearners:
    everything = [np.arange(X.shape[1])] * 2
    if reason := why_no_views(X, codes, wanted, given is not None):
        return TwoLearners(reason, [first, second], everything)
    if given:
        return TwoLearners("views", [first, first], given)
    views = list(split_views(X, codes))
    is_blind = X.shape[1] > 2 and has_blind_view(X, codes, views)
    if is_blind and wanted == "sufficient-views" and len(X) <= MOST_POINTS_IF_SLOW:
        return TwoLearners("blind view found", [first, second], everything)
    return TwoLearners("views found", [first, first], views, is_blind)


def why_no_views(X: Floats, codes: Ints, wanted: str | None, are_given: bool) -> str | None:
    """The reason to differ by algorithm, as a step's key, if one is known before any search for views."""
    if wanted == "algorithms":
        return "algorithms"
    if are_given:
        return None
    if Units.of(X).varying.sum() < 2:
        return "one view"
    return "blind view" if wanted == "sufficient-views" and blind_axis(X, codes) is not None else None


class Neighbors(NamedLearner):
    """Nearest neighbors under the Minkowski distance of one order."""

    name, random_state = "knn", 0

    def __init__(self, order: float = 2) -> None:
        self.order = order

    def _new_model(self, y: Any) -> Any:
        return super()._new_model(y).set_params(p=self.order)
