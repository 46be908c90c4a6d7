"""Inside the TSVM: each point's loss, the landscape that the search walks in, and the objective's terms."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from ssl_core.algorithms.svm.tsvm.landscape import best_objectives
from ssl_core.algorithms.svm.tsvm.narration import NO_SLACK, Costs
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.fields import KernelField, LinearField
from ssl_core.inside import InsideView, Moment
from ssl_core.mark import Mark
from ssl_core.panes import Axis, Curves, Dots, Group, Line, Objective, Pane, Spot, Term, nothing_yet
from ssl_core.recording import Frame, Recording
from ssl_core.steps import UNDECIDED
from ssl_core.text import Text

_CROWDED = 40
_CLOSE_UPS = (0.02, 0.05, 0.1, 0.2, 0.5)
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
    margin, labeled, plus, minus = now.terms() if now else [None] * 4
    if not (now and now.costs.Cu):
        plus = minus = None
    is_lit = key in ("cheap", "double", "reach", *_SWAP)
    fall = None
    if now and key in ("refit", *_SWAP) and (before := _solution(moment.log, moment.frame.index - 1)):
        fall = sum(before.terms()) - sum(now.terms())
    terms = [
        Term(r"\frac{1}{2}\|w\|^2", margin, Text("margin")),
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
    panes = [Curves(x, y, [*lines, dots], title=title)]
    if len(now.f) > _CROWDED:
        panes.append(_close_up(lines, dots, np.abs(now.f[pairs[:2] if len(pairs) else worst]).max()))
    note, segments = _loss_note(now, pairs), _segments(moment, now, pairs)
    return Group(panes, (3, 2)[: len(panes)], note=note, on_plot=segments)


def _close_up(lines: list[Line], dots: Dots, farthest: float) -> Curves:
    """Among many points, a pair lies so near the top of the hat that its drop would not show."""
    reach = next((reach for reach in _CLOSE_UPS if reach > 1.25 * farthest), 1.0)
    ticks = [(f, Text("{f}", f=f)) for f in (-reach / 2, reach / 2)]
    x, y = Axis(Text("score f(x)"), -reach, reach, ticks=ticks), Axis(None, 1 - 1.1 * reach, 1 + 1.1 * reach, "hidden")
    positive, negative, hat, *arrows = lines
    fs = np.array([-reach, 0, reach])
    cut = [replace(line, xs=fs, ys=np.interp(fs, line.xs, line.ys), name=None) for line in (positive, negative, hat)]
    return Curves(x, y, [*cut, *arrows, dots], title=Text("The top, enlarged"))


def _loss_note(now: _Solution, pairs: Ints) -> Text:
    key, plus, minus = now.frame.key, *(now.xi[now.unlabeled & (now.y == side)] for side in (1, -1))
    if key == "fit" or not now.unlabeled.any():
        return Text("An unlabeled point may take either line. The lower one is the hat, highest on the boundary.")
    if key in _PAIR:
        gain = (2 * now.xi[pairs] - 2 - np.maximum(now.xi[pairs] - 2, 0)).sum()
        if key == "pair" and now.xi[pairs].max() <= 2:
            return Text(
                "A swap turns each slack ξ into 2 − ξ. So it saves twice the excess over 2: 2 × {excess} = {gain}.",
                excess=gain / 2,
                gain=gain,
            )
        return Text("A swap moves each point onto the other line. That would save {gain} of slack.", gain=gain)
    if key in _SWAP:
        return Text(
            "Each swapped point is now on the other line. The objective falls by the slack saved, times its cost."
        )
    if key in ("label", "label by share", "cheap"):
        return Text("Each point sits on the line of its label. One above the hat would cost less with the other label.")
    if not (len(plus) and len(minus)):
        return Text("All pseudo-labels are on one line, so there is no pair to swap.")
    worst = {"a": plus.max(), "b": minus.max()}
    if min(worst.values()) == 0:
        return Text("A swap needs an unlabeled point with slack on each line, and there is no such pair.")
    pays = sum(worst.values()) > 2 + NO_SLACK
    verdict = Text("Their sum is over 2, so a swap pays.") if pays else Text("A swap needs a sum over 2.")
    return Text("The largest unlabeled slacks on the two lines are {a} and {b}. {verdict}", verdict=verdict, **worst)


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
    log, title = moment.log, Text("The best objective for each direction")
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
        note = Text("Only the labeled points count so far, and the first SVM is at the bottom of their valley.")
    elif values[lowest] < 0.99 * value and _has_ridge(values, round(turn) + 90):
        parts.append(Spot(_TURNS[lowest], values[lowest], Text("lowest {value}", value=values[lowest]), "muted"))
        note = Text("At C~u~ = {cu} a deeper valley lies beyond a ridge, and swaps only go downhill.", cu=now.costs.Cu)
    else:
        note = Text("At C~u~ = {cu}, with the class counts held. Each swap and refit lowers the dot.", cu=now.costs.Cu)
    ticks = [(angle, Text("{angle}°", angle=angle)) for angle in range(-90, 91, 45)]
    x = Axis(Text("turn from the first boundary, counterclockwise"), -90, 90, ticks=ticks)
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


VIEWS = (InsideView("losses", "Hinge losses", losses), InsideView("landscape", "Landscape", landscape))
