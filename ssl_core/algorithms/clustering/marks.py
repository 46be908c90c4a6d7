"""A mark for the distances that k-means measures."""

from dataclasses import dataclass

from ssl_core.arrays import Ints
from ssl_core.mark import Mark


@dataclass(frozen=True, eq=False)
class Spokes(Mark, name="spokes"):
    """A line from each of `points` to the step's center that has the same place in `centers`."""

    points: Ints
    centers: Ints
