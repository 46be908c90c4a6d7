"""What an algorithm tells about itself: steps, and the marks that they carry.

Marks count points from 0, name classes by their index, and give places with all of the model's features.
"""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, Literal

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.fields import Field
from ssl_core.mark import Facts, Mark, mark_named
from ssl_core.text import Text

UNDECIDED = -1
"""The label of a point that has none yet."""
REST = -2
"""The other side while one class is fitted against the rest."""


class Clear(Enum):
    CLEAR = "clear"


CLEAR = Clear.CLEAR


@dataclass(frozen=True, eq=False)
class Ring(Mark, name="ring"):
    """A set of points with a name for the legend: support vectors, the pool, ..."""

    name: Text
    mask: Mask


@dataclass(frozen=True, eq=False)
class Edges(Mark, name="edges"):
    """A graph: `pairs` of shape (m, 2), each edge once, with `weights` in [0, 1]."""

    pairs: Ints
    weights: Floats


@dataclass(frozen=True, eq=False)
class Centers(Mark, name="centers"):
    """Means of shape (k, features), each with its class index. `joined` draws a line through them."""

    positions: Floats
    classes: Sequence[int]
    joined: bool = False


@dataclass(frozen=True, eq=False)
class Gaussians(Mark, name="gaussians"):
    """Components: means (k, d), covariances (k, d, d), and each one's share of every class (k, classes)."""

    means: Floats
    covariances: Floats
    class_shares: Floats


@dataclass(frozen=True, eq=False)
class Cells(Mark, name="cells"):
    """For a model of two features: each axis's bin edges (bins + 1,) and class histograms (classes, bins)."""

    edges: Sequence[Floats]
    histograms: Sequence[Floats]


@dataclass(frozen=True, eq=False)
class Boundaries(Mark, name="boundaries"):
    """Several learners' boundaries as lines. Those with equal names share a style and a legend entry."""

    fields: Sequence[Field]
    names: Sequence[Text]
    active: int | None = None
    """The one that this step is about."""
    show_disagreement: bool = False


@dataclass(frozen=True, eq=False)
class NewPoints(Mark, name="new_points"):
    """Points that were not in the fit, with their classes, and the known points that voted on the last one."""

    positions: Floats
    labels: Sequence[int]
    voters: Sequence[int] = ()
    votes: Sequence[float] = ()


@dataclass(frozen=True, eq=False)
class BoundaryTags(Mark, name="boundary_tags"):
    """A name on each of the step's `Boundaries`, in their order."""

    names: Sequence[Text]


@dataclass(frozen=True, eq=False)
class Tie:
    """A line from `point` to the point, or with `to_center` the center, numbered `other`."""

    point: int
    other: int
    to_center: bool = False
    tone: Literal["plain", "refused"] = "plain"


@dataclass(frozen=True, eq=False)
class Focus(Mark, name="focus"):
    """The points that this step is about. A few get their number written beside them, with their `notes`."""

    lasts = False

    points: Sequence[int] | Ints
    notes: Sequence[Text] = ()
    ties: Sequence[Tie] = ()
    asks: bool = False
    """The run has stopped to ask the user for the class of the first point."""


class Step:
    """One event. It holds only what it changes.

    `key` picks the pseudocode lines and the sentence from the guide, and `say` fills the sentence. Per point, `labels`
    has a class index, `UNDECIDED` or `REST`, and `confidence` a number from 0 to 1 that shades the pseudo-label.
    `metrics` has values for the guide's charts. Any other keyword is the name of a mark.
    """

    def __init__(
        self,
        key: str,
        say: Mapping[str, Any] | None = None,
        labels: Ints | None = None,
        confidence: Floats | None = None,
        unreached: Mask | None = None,
        *,
        metrics: Mapping[str, float] | None = None,
        facts: Facts | Sequence[Facts] = (),
        **marks: Mark | Clear | None,
    ) -> None:
        for name, mark in marks.items():
            if mark is not None and mark is not CLEAR and getattr(mark, "mark_name", None) != name:
                raise TypeError(f"Step got {name}={type(mark).__name__}(...), which is no mark of that name.")
        self.key, self.say, self.metrics = key, say, metrics
        self.labels, self.confidence, self.unreached = labels, confidence, unreached
        self.marks: dict[str, Mark | Clear] = {name: mark for name, mark in marks.items() if mark is not None}
        self.marks |= {each.mark_name: each for each in ([facts] if isinstance(facts, Facts) else facts)}

    def __getattr__(self, name: str) -> Any:
        """A mark that this step leaves as it was is None."""
        if name.startswith("_"):
            raise AttributeError(name)
        return mark_named(name, self.marks, self)


Event = Step | Callable[[], Step]
"""`yield lambda: Step(...)` where building the step costs anything: `fit()` never calls it."""

Steps = Generator[Event, None, Ints]
"""An algorithm. It returns the class index of every point, which is also its last `labels` mark."""
