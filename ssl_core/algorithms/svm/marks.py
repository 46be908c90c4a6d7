"""The mark that shows what a graph's edges cost."""

from dataclasses import dataclass

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.mark import Mark

DEAR_SHARE = 0.02
"""An edge that costs less than this share of `full` is not marked."""


@dataclass(frozen=True, eq=False)
class EdgeCosts(Mark, name="edge_costs"):
    """An edge is drawn wider the more it costs, and widest at `full`. The dearest has its cost written beside it."""

    pairs: Ints
    costs: Floats
    full: float


NO_COSTS = EdgeCosts(np.zeros((0, 2), dtype=int), np.zeros(0), 0.0)
"""For the steps without costs, so that the legend keeps its entry and stands still."""
