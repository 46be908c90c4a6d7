"""The inside view of both kinds of k-means: a point's distance to each mean, or else what each cluster costs."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from ssl_core.algorithms.clustering.kmeans import squared_to_means
from ssl_core.algorithms.clustering.marks import Spokes
from ssl_core.arrays import Floats, Ints
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Axis, Bar, Bars, Ink, Objective, Pane, Term
from ssl_core.recording import Recording
from ssl_core.steps import Centers, Focus
from ssl_core.text import Text

_MOST_BARS = 8
_MOST_SPOKES = 600
_ABOUT_ALL_POINTS = ("placed", "placed held", "move", "done", "stopped", "cycle")

Hindrances = Callable[[Moment, int, Floats], tuple[dict[int, Text], Text | None]]
"""For a point and its distances: why it is kept from some clusters, and what placed it if its own turn did not."""


@lru_cache(maxsize=4)
def _squared(log: Recording, centers: Centers) -> Floats:
    return squared_to_means(log.X, centers.positions)


def _costs(squared: Floats, labels: Ints) -> Floats:
    """Each cluster's sum of squared distances, over the points placed so far."""
    placed = np.flatnonzero(labels >= 0)
    return np.bincount(labels[placed], squared[placed, labels[placed]], squared.shape[1])


@lru_cache(maxsize=4)
def _longest_bars(log: Recording) -> tuple[float, float]:
    """The largest distance and cost with the first means, which keep the axes still."""
    squared = _squared(log, log[0].centers)
    return np.sqrt(squared.max()), 1.15 * _costs(squared, squared.argmin(axis=1)).max()


def _subject(moment: Moment, squared: Floats) -> int:
    """Where the step names no point: the next to be placed, or one that shows best what the step did."""
    log, frame = moment.log, moment.frame
    if moment.point is not None or (frame.key != "start" and moment.subject is not None):
        return int(moment.subject or 0)
    if frame.key in ("start", "clear"):
        return int(frame.labels.argmin())
    placed = frame.labels >= 0
    fresh = placed & (log[frame.index - 1].labels < 0)
    rows = np.flatnonzero(fresh if fresh.any() else placed)
    own = np.eye(squared.shape[1], dtype=bool)[frame.labels[rows]]
    distances = np.sqrt(squared[rows])
    # The smallest lead is that of a point held from a nearer mean, or else of the closest call.
    return int(rows[(np.where(own, np.inf, distances).min(axis=1) - distances[own]).argmin()])


def _distance_bars(hindrances: Hindrances, moment: Moment, squared: Floats) -> Bars:
    frame, point = moment.frame, _subject(moment, squared)
    distances, bars = np.sqrt(squared[point]), []
    struck, note = hindrances(moment, point, distances)
    for r in np.argsort(distances, kind="stable")[:_MOST_BARS].tolist():
        words = struck.get(r) or Text("{value}", value=distances[r])
        name, is_own = Text("cluster {c:class}", c=r), r == frame.labels[point]
        bars.append(Bar(name, [distances[r]], [r], words, symbol=r, is_lit=is_own, is_struck=r in struck))
    title = Text("From {i:point} to each mean", i=point)
    if len(distances) > _MOST_BARS:
        title = Text("From {i:point} to the {n} nearest means", i=point, n=_MOST_BARS)
    marked = list(frame.focus.points) if frame.focus else []
    focus = [] if point in marked else [Focus([point, *marked], ties=frame.focus.ties if frame.focus else ())]
    spokes = Spokes(np.full(len(distances), point), np.arange(len(distances)))
    axis = Axis(None, 0, max(_longest_bars(moment.log)[0], distances.max()) or 1, "hidden")
    return Bars(bars, axis, title=title, note=note, on_plot=[spokes, *focus])


def _cost_bars(moment: Moment, squared: Floats) -> Bars:
    log, frame, has_moved = moment.log, moment.frame, moment.frame.key == "move"
    costs = _costs(squared, frame.labels)
    before = _costs(_squared(log, log[frame.index - 1].centers), frame.labels) if has_moved else costs
    bars = []
    for r in np.sort(np.argsort(-costs, kind="stable")[:_MOST_BARS]).tolist():
        lengths, words = [costs[r], max(before[r] - costs[r], 0)], Text("{value}", value=costs[r])
        bars.append(Bar(Text("cluster {c:class}", c=r), lengths, [r, "faint"], words, symbol=r))
    title = Text("Each cluster's sum of squared distances")
    if len(costs) > _MOST_BARS:
        title = Text("The {n} largest sums of squared distances", n=_MOST_BARS)
    rows = np.arange(0, len(squared), -(-len(squared) // _MOST_SPOKES))
    axis = Axis(None, 0, max(_longest_bars(log)[1], before.max()) or 1, "hidden")
    key: list[tuple[Ink, Text]] = [("faint", Text("saved by the move"))] if has_moved else []
    return Bars(bars, axis, key=key, title=title, on_plot=[Spokes(rows, frame.labels[rows])])


def _distances(hindrances: Hindrances, moment: Moment) -> Pane:
    squared = _squared(moment.log, moment.frame.centers)
    if moment.frame.key in _ABOUT_ALL_POINTS and moment.point is None:
        return _cost_bars(moment, squared)
    return _distance_bars(hindrances, moment, squared)


def views(hindrances: Hindrances) -> tuple[InsideView, ...]:
    return (
        InsideView(
            "distances",
            "Distances to the means",
            partial(_distances, hindrances),
            "One point's distance to each mean, with the clusters that it may not join struck out. After a pass,"
            " each cluster's sum of squares, and what the move saves.",
        ),
    )


def objective(goal: Text, moment: Moment) -> Objective:
    """Over the points placed so far."""
    log, frame = moment.log, moment.frame
    value = _costs(_squared(log, frame.centers), frame.labels).sum() if frame.labels.max() >= 0 else None
    return Objective(goal, [Term(r"\sum_j\sum_{x\in C_j}\|x-\mu_j\|^2", value)])
