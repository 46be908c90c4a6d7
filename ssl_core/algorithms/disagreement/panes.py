"""The pane that only co-training's and tri-training's inside views use."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ssl_core.panes import Pane
from ssl_core.text import Text


class Station(NamedTuple):
    """Where a point is ringed: the place of a plot among the learners', and any words for beside it."""

    plot: int
    words: Text | None = None


class Trip(NamedTuple):
    """A point that goes with its label from the teachers' plots to the plot of the learner `to`."""

    point: int
    label: int
    teachers: Sequence[Station]
    to: Station


@dataclass(frozen=True, eq=False)
class Learners(Pane):
    """One plot per learner, side by side. All the trips are those of one point."""

    panes: Sequence[Pane]
    trips: Sequence[Trip] = ()
