"""Inside the TSVM: each point's loss, the landscape that the search walks in, and the objective's terms."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from ssl_core.algorithms.svm.tsvm.landscape import best_objectives
from ssl_core.algorithms.svm.tsvm.problem import NO_SLACK, Costs
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.fields import KernelField, LinearField
from ssl_core.inside import InsideView, Moment
from ssl_core.mark import Mark
from ssl_core.panes import Axis, Curves, Dots, Line, Objective, Pane, Spot, Term, nothing_yet
from ssl_core.recording import Frame, Recording
from ssl_core.steps import UNDECIDED
from ssl_core.text import Text

_MOST_DOTS = 600
_MOST_SEGMENTS = 200
_MOST_ARROWS = 20
_MOST_LANDSCAPE_POINTS = 1_000
_TURNS = np.arange(-90.0, 91.0)
_PAIR, _SWAP = ("pair", "many pairs"), ("swap", "swap many")


@dataclass(frozen=True, eq=False)
class Slacks(Mark, name="slacks"):
    """Segments from `points` to `ends`, the nearest places on their own margins. The `stressed` ones stand out."""

    points: Ints
    ends: Floats
    stressed: Mask


class _Solution(NamedTuple):
    """The two-sided problem as it stands at one step."""

    frame: Frame
    field: LinearField | KernelField
    costs: Costs
    sides: tuple[int, ...]
    """The negative and the positive class."""
    f: Floats
    y: Floats
    """±1. A point without a pseudo-label has the side that it lies on."""
    xi: Floats
    unlabeled: Mask

    def terms(self) -> list[float]:
        """½|w|², and the cost of the slack of the labeled, the positive and the negative pseudo-labeled points."""
        field, xi, costs = self.field, self.xi, self.costs
        norm = field.weights @ field.weights if isinstance(field, LinearField) else field.coefficients @ self.f
        plus, minus = xi[self.unlabeled & (self.y > 0)].sum(), xi[self.unlabeled & (self.y < 0)].sum()
        return [float(norm) / 2, costs.Cl * xi[~self.unlabeled].sum(), costs.Cu_plus * plus, costs.Cu * minus]


@lru_cache(maxsize=8)
def _solution(log: Recording, index: int) -> _Solution | None:
    frame = log[index]
    if frame.field is None:
        return None
    if frame.field.classes is None:  # The classes have been combined. The last one's problem stays in view.
        return _solution(log, index - 1)
    f, costs = _scores(log, frame.field), frame.get(Costs)
    assert costs is not None
    y = np.where(np.where(frame.labels == UNDECIDED, f > 0, frame.labels == frame.field.classes[1]), 1.0, -1.0)
    xi = 1 - y * f
    return _Solution(
        frame, frame.field, costs, frame.field.classes, f, y, np.where(xi > NO_SLACK, xi, 0), log.given < 0
    )


@lru_cache(maxsize=8)
def _scores(log: Recording, field: LinearField | KernelField) -> Floats:
    return field.scores(log.X)[:, 1]


def objective(moment: Moment) -> Objective:
    now, key = _solution(moment.log, moment.frame.index), moment.frame.key
    norm, labeled, plus, minus = now.terms() if now else [None] * 4
    if not (now and now.costs.Cu):
        plus = minus = None
    is_lit = key in ("cheap", "double", "reach", *_SWAP)
    fall = None
    if now and key in ("refit", *_SWAP) and (before := _solution(moment.log, moment.frame.index - 1)):
        fall = sum(before.terms()) - sum(now.terms())
    terms = [
        Term(r"\frac{1}{2}\|w\|^2", norm, Text("complexity")),
        Term(r"+\ C_l \sum \xi_l", labeled, Text("labeled")),
    ]
    if moment.log.params["balanced"]:
        terms.append(Term(r"+\ C_u^+ \sum \xi_+", plus, Text("positive"), is_lit))
        terms.append(Term(r"+\ C_u^- \sum \xi_-", minus, Text("negative"), is_lit))
        return Objective(Text("Minimize (13.10)"), terms, fall)
    both = None if plus is None or minus is None else plus + minus
    terms.append(Term(r"+\ C_u \sum \xi_u", both, Text("unlabeled"), is_lit))
    return Objective(Text("Minimize (13.9)"), terms, fall)


def losses(moment: Moment) -> Pane:
    title, now = Text("What each point costs"), _solution(moment.log, moment.frame.index)
    if now is None:
        return nothing_yet(Text("After the first fit, each point has a score f(x) and a slack."), title)
    negative, positive = now.sides
    pairs = np.asarray(now.frame.focus.points) if now.frame.key in _PAIR + _SWAP else np.empty(0, int)
    top = max(2.5, ceil(max(now.xi.max(), np.abs(now.f[pairs]).max(initial=0) + 1) + 0.2) if now.xi.any() else 0)
    reach = max(2.0, top - 1)
    other = Text("the rest") if negative < 0 else Text("{c:class}", c=negative)
    lines = [
        Line([-reach, 1, reach], [reach + 1, 0, 0], Text("as {c:class}", c=positive), positive),
        Line([-reach, -1, reach], [0, 0, reach + 1], Text("as {other}", other=other), negative),
        Line([-1, 0, 1], [0, 1, 0], Text("hat loss"), "muted", "area"),
    ]
    for point in pairs[:_MOST_ARROWS].tolist():
        f, old = now.f[point], now.y[point] * (1 if now.frame.key in _PAIR else -1)
        lines.append(Line([f, f], [max(1 - old * f, 0), max(1 + old * f, 0)], None, "focus", "arrow"))
    worst = [int(np.where(now.unlabeled & (now.y == side), now.xi, -1).argmax()) for side in (1, -1)]
    sample = range(0, len(now.f), ceil(len(now.f) / _MOST_DOTS))
    shown = np.unique([*sample, *worst, *pairs[:_MOST_ARROWS], moment.point or 0])
    dots = Dots(shown, now.f[shown], now.xi[shown], now.frame.labels[shown])
    x, y = Axis(Text("score f(x)"), -reach, reach, "whole"), Axis(Text("slack ξ"), -0.04 * top, top, "whole")
    note, segments = _loss_note(now.frame.key), _segments(moment, now, pairs)
    return Curves(x, y, [*lines, dots], title=title, note=note, on_plot=segments)


def _loss_note(key: str) -> Text:
    if key == "fit":
        return Text("An unlabeled point may take either line. The lower one is the hat.")
    if key in _PAIR + _SWAP:
        return Text("A swap moves each point onto the other line.")
    return Text("A point above the hat would cost less with the other label.")


def _segments(moment: Moment, now: _Solution, pairs: Ints) -> list[Mark]:
    """Only a straight margin in the plane has a nearest place that the plot shows truly."""
    X, field = moment.log.X, now.field
    if not isinstance(field, LinearField) or X.shape[1] != 2 or now.frame.index != moment.frame.index:
        return []
    points = np.flatnonzero((now.xi > 0) & (now.frame.labels != UNDECIDED) & (field.weights @ field.weights > 0))
    stressed = np.isin(points, [*pairs[:_MOST_ARROWS], -1 if moment.point is None else moment.point])
    kept = np.lexsort((-now.xi[points], ~stressed))[:_MOST_SEGMENTS]
    points = points[kept]
    ends = X[points] + np.outer((now.y * now.xi)[points], field.weights) / (field.weights @ field.weights or 1)
    return [Slacks(points, ends, stressed[kept])]


def landscape(moment: Moment) -> Pane:
    log, title = moment.log, Text("Lowest cost for each tilt of the boundary")
    if log.params["kernel"] != "linear" or log.X.shape[1] != 2:
        return nothing_yet(Text("Only a straight boundary in two features has a single direction to turn."), title)
    if len(log.X) > _MOST_LANDSCAPE_POINTS:
        return nothing_yet(Text("The landscape is drawn for up to {n} points.", n=_MOST_LANDSCAPE_POINTS), title)
    now = _solution(log, moment.frame.index)
    if now is None:
        return nothing_yet(Text("The landscape appears with the first fit."), title)
    first = next(step for step, costs in reversed(log.stated(Costs, now.frame.index)) if not costs.Cu)
    start = _angle(log[first].field.weights)
    guessed = tuple(np.flatnonzero(log.given == now.sides[1])), int((now.y[now.unlabeled] > 0).sum())
    values = _landscape(log, start, *guessed, now.costs)
    assert isinstance(now.field, LinearField)
    turn, value = (_angle(now.field.weights) - start + 90) % 180 - 90, sum(now.terms())
    lowest = int(values.argmin())
    parts: list[Line | Spot] = [Line(_TURNS, values), Spot(turn, value, Text("now {value}", value=value))]
    if not now.costs.Cu:
        note = Text("The plain SVM lies at the bottom of the labeled points' valley.")
    elif values[lowest] < 0.99 * value and _has_ridge(values, round(turn) + 90):
        parts.append(Spot(_TURNS[lowest], values[lowest], Text("lowest {value}", value=values[lowest]), "muted"))
        note = Text("A deeper valley lies beyond a ridge, and swaps only go downhill.")
    else:
        note = Text("Swaps roll the dot downhill. More trust in the pseudo-labels reshapes the hills.")
    ticks = [(angle, Text("{angle}°", angle=angle)) for angle in range(-90, 91, 45)]
    x = Axis(Text("turn from the first boundary"), -90, 90, ticks=ticks)
    y = Axis(Text("objective"), 0, 1.08 * max(values.max(), value))
    return Curves(x, y, parts, title=title, note=note)


def _angle(w: Floats) -> float:
    return float(np.degrees(np.arctan2(w[1], w[0])))


def _has_ridge(values: Floats, place: int) -> bool:
    """Whether both ways from `place` to the lowest value lead over higher ground. A half turn closes the circle."""
    around = np.roll(values[:-1], -place)
    lowest = int(around.argmin())
    return bool(min(around[: lowest + 1].max(), around[lowest:].max()) > 1.01 * around[0]) and lowest > 0


@lru_cache(maxsize=64)
def _landscape(log: Recording, start: float, positives: tuple[int, ...], n_plus: int, costs: Costs) -> Floats:
    unlabeled, y = log.given < 0, np.full(len(log.X), -1.0)
    y[[*positives, *np.flatnonzero(unlabeled)[:n_plus]]] = 1
    angles = np.radians(start + _TURNS)
    z = np.column_stack([np.cos(angles), np.sin(angles)]) @ (log.X - log.X.mean(axis=0)).T
    # Either side of a boundary may be the positive one.
    return np.minimum(*(best_objectives(side * z, y, unlabeled, costs.Cl, costs.Cu, costs.Cu_plus) for side in (1, -1)))


VIEWS = (
    InsideView(
        "losses",
        "Hinge losses",
        losses,
        "Each point sits at its score f(x), on the hinge of its label. A point above the hat has the costlier"
        " label, and a swap moves two of them onto the other hinge. On the plot, a line shows each slack.",
    ),
    InsideView(
        "landscape",
        "Landscape",
        landscape,
        "The least objective for each direction of the boundary, with the present class counts. The dot is the"
        " run, which a higher valley can catch. It needs the linear kernel, two features and at most 1,000"
        " points.",
    ),
)
