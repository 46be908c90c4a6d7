"""Short names on the plot, so that an inside view's words can point at its curves and ellipses."""

from collections.abc import Sequence
from dataclasses import dataclass

from ssl_core.arrays import Floats
from ssl_core.mark import Mark
from ssl_core.text import Text


@dataclass(frozen=True, eq=False)
class PlaceTags(Mark, name="place_tags"):
    """A name beside each of `positions`, which have all of the model's features."""

    positions: Floats
    names: Sequence[Text]


@dataclass(frozen=True, eq=False)
class BoundaryTags(Mark, name="boundary_tags"):
    """A name on each of the step's `Boundaries`, in their order."""

    names: Sequence[Text]
