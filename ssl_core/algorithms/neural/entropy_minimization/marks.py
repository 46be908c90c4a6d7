"""What entropy minimization shows on the plot."""

from dataclasses import dataclass

from ssl_core.arrays import Floats, Ints
from ssl_core.mark import Mark


@dataclass(frozen=True, eq=False)
class Doubts(Mark, name="doubts"):
    """The entropy at each of `points`, as a share of the largest that is possible."""

    lasts = False

    points: Ints
    shares: Floats
