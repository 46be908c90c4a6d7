"""What can stand beside the plot. A pane states numbers and names; the app chooses pixels, fonts and colors.

Whatever names a point by its number is linked with the plot: it lights up when the step is about that point, or when
the point is hovered or selected in any pane. The fields that `glides` names slide from one step's value to the next.
"""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, ClassVar, Literal

import numpy as np

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.mark import Mark
from ssl_core.text import Text

Ink = int | Literal["ink", "muted", "faint", "accent", "focus", "alert", "first", "second", "third", "fourth"]
"""A class index for that class's color, or a role. "first" to "fourth" are the colors of the learners' boundaries."""

Numbers = Floats | Sequence[float]


@dataclass(frozen=True, eq=False)
class Pane:
    _: KW_ONLY
    title: Text | None = None
    note: Text | None = None
    """One short sentence beneath, which says what to see at this step."""
    on_plot: Sequence[Mark] = ()
    """Marks that the main plot gets for as long as this pane is shown."""


@dataclass(frozen=True, eq=False)
class Group(Pane):
    """Panes side by side, or with `stacked` one above another. `shares` divides the room; by default evenly."""

    panes: Sequence[Pane]
    shares: Sequence[float] = ()
    stacked: bool = False


@dataclass(frozen=True, eq=False)
class Words(Pane):
    """Paragraphs, such as the reasons for a point's label, or why there is nothing to show yet."""

    paragraphs: Sequence[Text]
    is_quiet: bool = False
    """Gray and centered, in place of a picture."""


@dataclass(frozen=True, eq=False)
class Code(Pane):
    """Pseudocode. `lit` counts its lines from 1."""

    lines: tuple[str, ...]
    lit: Sequence[int] = ()


@dataclass(frozen=True, eq=False)
class Slide(Pane):
    """A lecturer's Markdown with formulas, and the files of the pictures that it names."""

    text: str
    images: Mapping[str, bytes] = field(default_factory=dict)
    clicks: int | None = None
    """How much of it has been revealed; by default all of one screen."""
    screen: int = 0
    """Of a slide that runs on, where no clicks are given."""


@dataclass(frozen=True, eq=False)
class Term:
    """A part of an objective. `latex` has neither words nor numbers that change, and starts with its own + or −."""

    latex: str
    value: float | None
    """With its sign. None until the run has one."""
    name: Text | None = None
    is_lit: bool = False


@dataclass(frozen=True, eq=False)
class Objective(Pane):
    """What an algorithm works toward: its terms with their present values, and their sum."""

    goal: Text
    """Such as "Minimize (13.9)"."""
    terms: Sequence[Term]
    fall: float | None = None
    """How far this step lowered the sum, which its three digits may not show."""


@dataclass(frozen=True, eq=False)
class Formula(Pane):
    """LaTeX without words."""

    latex: str


@dataclass(frozen=True, eq=False)
class Axis:
    """Without `low` or `high` it fits the data. Ends that stay the same through a run are easier to follow."""

    glides: ClassVar = ("low", "high")
    name: Text | None = None
    low: float | None = None
    high: float | None = None
    scale: Literal["plain", "log", "share", "whole", "hidden"] = "plain"
    """A share is shown as a percentage, "whole" has ticks at whole numbers only, and "hidden" has none."""
    ticks: Sequence[tuple[float, Text]] = ()
    """In place of round numbers."""


@dataclass(frozen=True, eq=False)
class Line:
    """A NaN leaves a gap. "steps" holds each value until the next x; "area" and "columns" stand on y = 0.

    A "region" is the inside of the closed line.
    """

    glides: ClassVar = ("xs", "ys")
    xs: Numbers
    ys: Numbers
    name: Text | None = None
    ink: Ink = "ink"
    style: Literal["solid", "thin", "dashed", "dotted", "steps", "area", "columns", "arrow", "region"] = "solid"


@dataclass(frozen=True, eq=False)
class Dots:
    """The scene's `points`, drawn as on the plot, or with `labels` as those classes."""

    glides: ClassVar = ("xs", "ys")
    points: Ints
    xs: Floats
    ys: Floats
    labels: Ints | None = None
    crossed: Mask | None = None


@dataclass(frozen=True, eq=False)
class Rule:
    """A line across the pane at `x` or at `y`, such as a threshold."""

    glides: ClassVar = ("x", "y")
    x: float | None = None
    y: float | None = None
    name: Text | None = None
    ink: Ink = "muted"


@dataclass(frozen=True, eq=False)
class Spot:
    """One place that is not a point of the scene, such as the present solution. A mean has the plot's plus sign."""

    glides: ClassVar = ("x", "y")
    x: float
    y: float
    name: Text | None = None
    ink: Ink = "focus"
    is_mean: bool = False


@dataclass(frozen=True, eq=False)
class Band:
    """A shaded stretch of the x axis."""

    glides: ClassVar = ("low", "high")
    low: float
    high: float
    name: Text | None = None
    ink: Ink = "muted"


@dataclass(frozen=True, eq=False)
class Curves(Pane):
    """Two axes with anything on them, drawn in the order given."""

    x: Axis
    y: Axis
    parts: Sequence[Line | Dots | Rule | Spot | Band]


@dataclass(frozen=True, eq=False)
class Side:
    """A matrix's rows or its columns: the scene's `points`, or `classes`, or others with `names`."""

    points: Ints | None = None
    classes: Sequence[int] | None = None
    names: Sequence[Text] = ()
    blocks: Sequence[tuple[int, Text | None]] = ()
    """The size and the name of each block, in order. Lines part them."""
    lit: int | None = None
    """The place of one row or column to frame."""


@dataclass(frozen=True, eq=False)
class Matrix(Pane):
    """A heat map, with the numbers themselves where they fit. Matrices side by side keep their rows level."""

    values: Floats
    rows: Side = field(default_factory=Side)
    columns: Side = field(default_factory=Side)
    """Columns of classes take their colors."""
    darkest: float | None = None
    """The value with the full color; by default the largest."""
    decades: int = 0
    """Shade by the logarithm, over this many powers of ten below `darkest`."""
    signs: tuple[Ink, Ink] | None = None
    """The inks of negative and of positive values, where the sign is a class."""


@dataclass(frozen=True, eq=False)
class Bar:
    """`lengths` are laid end to end, each in its ink: positive ones to the right of zero, negative ones to the left."""

    glides: ClassVar = ("lengths",)
    name: Text
    lengths: Numbers
    inks: Sequence[Ink]
    words: Text | None = None
    """At the bar's end: its value, or why it is struck out."""
    symbol: int | None = None
    """A class whose symbol stands before the name."""
    point: int | None = None
    is_lit: bool = False
    is_struck: bool = False


@dataclass(frozen=True, eq=False)
class Bars(Pane):
    bars: Sequence[Bar]
    axis: Axis = field(default_factory=Axis)
    rules: Sequence[Rule] = ()
    key: Sequence[tuple[Ink, Text]] = ()
    """What the inks mean."""


@dataclass(frozen=True, eq=False)
class SmallPlot(Pane):
    """The scene's points at other `positions`, drawn like the main plot. `marks` are in those two coordinates."""

    glides: ClassVar = ("positions",)
    positions: Floats
    marks: Sequence[Mark] = ()
    """Without a focus among them, it gets the step's."""
    labels: Ints | None = None
    confidence: Floats | None = None
    """Like `labels`, by default the step's."""
    axis_names: tuple[Text, Text] | None = None
    """Without them there are no ticks either."""
    aspect: float = 1.0
    """Units of y that are drawn as long as one unit of x."""
    enters_from: Floats | None = None
    """Where the points glide from if the step before showed another kind of pane."""


@dataclass(frozen=True, eq=False)
class Pictures(Pane):
    """Points that are pictures. An image has rows from 0 for paper to 1 for ink, or rows of RGB bytes."""

    images: Sequence[Any]
    points: Sequence[int]
    captions: Sequence[Text] = ()


def nothing_yet(why: Text, title: Text | None = None) -> Pane:
    """In place of a picture that does not exist at this step, or at this size."""
    return Words([why], is_quiet=True, title=title)


def _subject(shown: Bar | Bars) -> object:
    return str(shown.title) if isinstance(shown, Bars) else (str(shown.name), shown.point, list(shown.inks))


def between(old: Any, new: Any, share: float) -> Any:
    """The pane `new`, with whatever glides only `share` of the way there from `old`.

    If nothing glides, it is `new` itself, so that its picture can be kept.
    """
    if isinstance(new, SmallPlot) and not isinstance(old, SmallPlot) and new.enters_from is not None:
        old = replace(new, positions=new.enters_from)
    if type(old) is not type(new):
        return new
    if isinstance(new, list | tuple):
        # Parts may come and go, so each is matched with the one of its own kind that has its place among them.
        earlier = {kind: iter([part for part in old if type(part) is kind]) for kind in set(map(type, new))}
        parts = [between(next(earlier[type(part)], None), part, share) for part in new]
        return new if all(map(operator.is_, parts, new)) else parts
    if isinstance(new, Dots) and not np.array_equal(old.points, new.points):
        return new
    if isinstance(new, Bar | Bars) and _subject(old) != _subject(new):
        return new  # One point's scores must never stand beside another's name.
    changes: dict[str, Any] = {}
    if isinstance(new, Pane):
        holders: Mapping[str, Any] = vars(new)
        inner = (name for name in ("panes", "parts", "bars", "x", "y", "axis") if name in holders)
        changes = {name: between(getattr(old, name), holders[name], share) for name in inner}
        changes = {name: part for name, part in changes.items() if part is not holders[name]}
    for name in getattr(new, "glides", ()):
        start, end = getattr(old, name), getattr(new, name)
        is_comparable = start is not None and end is not None and np.shape(start) == np.shape(end)
        if is_comparable and np.not_equal(start, end).any():
            changes[name] = np.multiply(start, 1 - share) + np.multiply(end, share)
    return replace(new, **changes) if changes else new
