"""The mark, the pane and the facts that only the generative methods' inside views use."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from ssl_core.arrays import Floats
from ssl_core.mark import Facts, Mark
from ssl_core.panes import Pane
from ssl_core.steps import Gaussians
from ssl_core.text import Text

WHOLE = 0.95
"""A point with at least this share of one class is not shown as split."""


@dataclass(frozen=True, eq=False)
class FirstGroups(Facts):
    """How the first model shares the labeled points among its components: shape (labeled points, components)."""

    weights: Floats


@dataclass(frozen=True, eq=False)
class Responsibilities(Mark, name="responsibilities"):
    """Each point's share of every class, shape (points, classes). A point that is split is drawn as a pie."""

    shares: Floats


@dataclass(frozen=True, eq=False)
class WeightedPoints(Pane):
    """A small plot for each of `components`: the points, as large as their weights, under its Gaussian or its bars."""

    glides: ClassVar = ("weights",)
    components: Sequence[int]
    weights: Floats
    """Shape (components shown, points)."""
    classes: Sequence[int]
    names: Sequence[Text]
    earlier: Gaussians | None = None
    """Those that this step replaces."""
