"""The inside view of both kinds of k-means: one point's distance to each mean, and what each cluster costs."""

from functools import lru_cache

import numpy as np

from ssl_core.algorithms.clustering.constrained_kmeans.links import Refusal
from ssl_core.algorithms.clustering.constrained_kmeans.narration import detours_of
from ssl_core.algorithms.clustering.kmeans import squared_to_means
from ssl_core.algorithms.clustering.marks import Spokes
from ssl_core.arrays import Floats, Ints
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Axis, Bar, Bars, Group, Objective, Pane, Term
from ssl_core.recording import Frame, Recording
from ssl_core.steps import Centers, Focus
from ssl_core.text import Text

_MOST_BARS = 8
_MOST_SPOKES = 600
_AFTER_A_MOVE = ("move", "stopped", "cycle")
"""At these steps the means are no longer the ones that the points chose between."""
_ABOUT_ALL_POINTS = ("done", "placed", *_AFTER_A_MOVE)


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
    candidates = frame.labels >= 0
    if frame.key in ("batch", "held batch"):
        candidates &= log[frame.index - 1].labels < 0
    rows = np.flatnonzero(candidates if candidates.any() else frame.labels >= 0)
    own = np.eye(squared.shape[1], dtype=bool)[frame.labels[rows]]
    distances = np.sqrt(squared[rows])
    # The smallest lead is that of a point held from a nearer mean, or else of the closest call.
    return int(rows[(np.where(own, np.inf, distances).min(axis=1) - distances[own]).argmin()])


def _link(refusal: Refusal) -> Text:
    i, refused, j, c, a, b = refusal
    if c != refused:
        return Text("must-link to {j:point}", j=j) if (a, b) == (i, j) else Text("must-links to {j:point}", j=j)
    return (
        Text("cannot-link to {j:point}", j=j) if (a, b) == (i, j) else Text("cannot-link {a:point}–{b:point}", a=a, b=b)
    )


def _choice(moment: Moment, point: int, distances: Floats) -> tuple[dict[int, Text], Text]:
    """Why the point is kept from some clusters, and a note on its choice."""
    log, frame = moment.log, moment.frame
    c, seed, nearest = int(frame.labels[point]), int(log.given[point]), int(distances.argmin())
    if seed >= 0:
        nearer = {r: Text("it is a seed") for r in np.flatnonzero(distances < distances[seed]).tolist()}
        return nearer, Text(
            "{i:point} is a seed: it stays in cluster {c:class}, whichever mean is nearest.", i=point, c=seed
        )
    if frame.key in _AFTER_A_MOVE:
        if nearest == c:
            return {}, Text("After the move, {i:point} is nearest to the mean of its own cluster.", i=point)
        return {}, Text("After the move, {i:point} is in cluster {c:class}, but nearer to another mean.", i=point, c=c)
    refusals, moved = detours_of(log, frame.index, point)
    if moved:
        return {}, moved
    struck = {refusal.cluster: _link(refusal) for refusal in refusals}
    if len(struck) == len(distances):
        return struck, Text("Every cluster is struck out, so {i:point} has nowhere to go.", i=point)
    if struck and c < 0:
        return struck, Text(
            "A link strikes out the nearest cluster that was left, so {i:point} tries the next.", i=point
        )
    if struck:
        return struck, Text("{i:point} takes the nearest mean that no link strikes out.", i=point)
    if c < 0:
        return {}, Text("At its turn, {i:point} will try the means from the nearest to the farthest.", i=point)
    return {}, Text("{i:point} takes the nearest mean, and adds its squared distance to that cluster's sum.", i=point)


def _distance_bars(moment: Moment, point: int, distances: Floats, struck: dict[int, Text]) -> Bars:
    bars = []
    for r in np.argsort(distances, kind="stable")[:_MOST_BARS].tolist():
        words = Text("{value}", value=distances[r])
        words = Text("{name}: {value}", name=words, value=struck[r]) if r in struck else words
        is_own = r == moment.frame.labels[point]
        if is_own and moment.frame.key in _AFTER_A_MOVE and distances[r] > distances.min():
            words = Text("{name}: {value}", name=words, value=Text("its cluster so far"))
        name = Text("cluster {c:class}", c=r)
        bars.append(Bar(name, [distances[r]], [r], words, symbol=r, is_lit=is_own, is_struck=r in struck))
    title = Text("From {i:point} to each mean, nearest first", i=point)
    if len(distances) > _MOST_BARS:
        title = Text("From {i:point} to the {n} nearest means", i=point, n=_MOST_BARS)
    return Bars(bars, Axis(None, 0, max(_longest_bars(moment.log)[0], distances.max()) or 1, "hidden"), title=title)


def _size_bars(frame: Frame) -> Bars:
    sizes = np.bincount(frame.labels, minlength=len(frame.centers.positions))
    bars = [
        Bar(Text("cluster {c:class}", c=r), [sizes[r]], [r], Text("{value}", value=sizes[r]), symbol=r)
        for r in np.sort(np.argsort(-sizes, kind="stable")[:_MOST_BARS]).tolist()
    ]
    return Bars(bars, Axis(None, 0, sizes.max(), "hidden"), title=Text("The points in each cluster"))


def _cost_bars(moment: Moment, squared: Floats) -> Bars:
    log, frame = moment.log, moment.frame
    costs = before = _costs(squared, frame.labels)
    if frame.key == "move":
        before = _costs(_squared(log, log[frame.index - 1].centers), frame.labels)
    bars = []
    for r in np.sort(np.argsort(-costs, kind="stable")[:_MOST_BARS]).tolist():
        words = Text("{value}", value=costs[r])
        if frame.key == "move":
            words = Text("{before} → {after}", before=before[r], after=costs[r])
        lengths = [costs[r], max(before[r] - costs[r], 0)]
        bars.append(Bar(Text("cluster {c:class}", c=r), lengths, [r, "faint"], words, symbol=r))
    title = Text("Each cluster's sum of squared distances")
    if len(costs) > _MOST_BARS:
        title = Text("The {n} largest sums of squared distances", n=_MOST_BARS)
    return Bars(bars, Axis(None, 0, max(_longest_bars(log)[1], before.max()) or 1, "hidden"), title=title)


def _distances(moment: Moment) -> Pane:
    frame = moment.frame
    squared = _squared(moment.log, frame.centers)
    point = _subject(moment, squared)
    distances = np.sqrt(squared[point])
    struck, note = _choice(moment, point, distances)
    spokes = Spokes(np.full(len(distances), point), np.arange(len(distances)))
    if frame.key in _ABOUT_ALL_POINTS and moment.point is None:
        rows = np.arange(0, len(squared), -(-len(squared) // _MOST_SPOKES))
        spokes = Spokes(rows, frame.labels[rows])
        if frame.key == "placed":
            note = Text("Each line adds its squared length to its cluster's sum. Next, the means move to shorten them.")
            return Group([_size_bars(frame), _cost_bars(moment, squared)], stacked=True, note=note, on_plot=[spokes])
        c, nearest = frame.labels[point], distances.argmin()
        if frame.key == "move" and distances[nearest] < distances[c] and not struck:
            note = Text(
                "Gray is what the move saved. {i:point} is still in cluster {c:class}, but cluster {other:class} is "
                "nearer: the next pass places it anew.",
                i=point,
                c=c,
                other=nearest,
            )
        elif frame.key == "move":
            note = Text("No place has a smaller sum than a cluster's average. The gray part is what the move saved.")
        elif frame.key == "done":
            note = Text("Each mean is already its cluster's average, so another pass would repeat this one.")
    marked = list(frame.focus.points) if frame.focus else []
    focus = [] if point in marked else [Focus([point, *marked], ties=frame.focus.ties if frame.focus else ())]
    panes = [_distance_bars(moment, point, distances, struck), _cost_bars(moment, squared)]
    return Group(panes, stacked=True, note=note, on_plot=[spokes, *focus])


def objective(moment: Moment) -> Objective:
    log, frame = moment.log, moment.frame
    value = _costs(_squared(log, frame.centers), frame.labels).sum() if frame.labels.max() >= 0 else None
    goal = Text("Minimize, seeds held") if log.guide.uses_labels else Text("Minimize, links kept")
    return Objective(goal, [Term(r"\sum_j\sum_{x\in C_j}\|x-\mu_j\|^2", value, Text("over the points placed so far"))])


VIEWS = (InsideView("distances", "Distances to the means", _distances),)
