"""What VAT shows on the plot."""

from dataclasses import dataclass

from ssl_core.arrays import Floats, Ints
from ssl_core.mark import Mark


@dataclass(frozen=True, eq=False)
class Shifts(Mark, name="shifts"):
    """An arrow from each of `points` to its place in `ends`. `pulls` says how far the prediction moves, from 0 to 1."""

    lasts = False

    points: Ints
    ends: Floats
    pulls: Floats
