"""The mark that shows what a graph's edges cost."""

from dataclasses import dataclass

from ssl_core.arrays import Floats, Ints
from ssl_core.mark import Mark

DEAR_SHARE = 0.02
"""An edge that costs less than this share of `full` is not marked."""


@dataclass(frozen=True, eq=False)
class EdgeCosts(Mark, name="edge_costs"):
    """An edge is drawn wider the more it costs, and widest at `full`."""

    pairs: Ints
    costs: Floats
    full: float
