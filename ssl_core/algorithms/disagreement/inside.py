"""What the inside views of co-training and tri-training share: a learner's plot, and its opinion of a point."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.sparse import issparse
from sklearn.decomposition import PCA

from ssl_core.algorithms.disagreement.committee import Member
from ssl_core.algorithms.disagreement.narration import NAMES
from ssl_core.algorithms.disagreement.panes import Trip
from ssl_core.arrays import Floats, Ints, dense_rows
from ssl_core.fields import lead
from ssl_core.inside import Moment
from ssl_core.panes import Axis, Bar, Bars, Curves, Dots, Line, Pane, SmallPlot, nothing_yet
from ssl_core.recording import Frame, Recording
from ssl_core.scenes.sparse_points import sketch
from ssl_core.steps import UNDECIDED, Focus
from ssl_core.text import Text

MOST_POINTS, MOST_FEATURES = 5_000, 300
"""Every learner is asked about every point."""


def too_large(log: Recording) -> Pane | None:
    if len(log.given) <= MOST_POINTS and (issparse(log.X) or log.X.shape[1] <= MOST_FEATURES):
        return None
    return nothing_yet(Text("This picture takes at most {n} points and {d} features.", n=MOST_POINTS, d=MOST_FEATURES))


def learners_at(frame: Frame) -> list[Member]:
    """Those that have been trained."""
    return list(frame.boundaries.fields) if frame.boundaries else []


@lru_cache(maxsize=12)
def beliefs_of(learner: Member, log: Recording) -> Floats:
    return learner.scores(log.X)


@lru_cache(maxsize=12)
def _on_its_own_columns(learner: Member) -> Member:
    """The same object at every step, so that its regions are traced once."""
    return Member(learner.model)


@lru_cache(maxsize=4)
def _projected(log: Recording, columns: tuple[int, ...]) -> Floats:
    if issparse(log.X):
        return sketch(log.X[:, list(columns)])
    with np.errstate(invalid="ignore"):  # A view that is constant has no variance to share out.
        return PCA(2, svd_solver="full").fit_transform(log.X[:, columns])


def learner_plot(moment: Moment, j: int, columns: Ints, labels: Ints, title: Text) -> Pane:
    """The points as learner j sees them, colored by `labels`, with its opinion of them once it is trained."""
    log, learners = moment.log, learners_at(moment.frame)
    beliefs = beliefs_of(learners[j], log) if j < len(learners) else None
    seen = dense_rows(log.X[:, columns[:2]], slice(None))
    if len(columns) == 1:
        curve = _belief_curve(seen[:, 0], beliefs, labels, len(log.class_names), title)
        # Arrows and tags cross between the plots, so only the first has words on its axis.
        bare = replace(curve.y, name=None, ticks=[(share, Text("")) for share, _ in curve.y.ticks])
        return replace(curve, y=bare) if j else curve
    if len(columns) == 2:
        marks = [_on_its_own_columns(learner) for learner in learners[j : j + 1]]
        return SmallPlot(seen, marks, labels, np.ones(len(seen)), title=title)
    positions = moment.positions if len(columns) == log.X.shape[1] else _projected(log, tuple(columns))
    if beliefs is None:
        return SmallPlot(positions, labels=log.given, title=title)
    # Regions would be false in a projection, so the points themselves show the learner's opinion.
    return SmallPlot(positions, labels=beliefs.argmax(axis=1), confidence=lead(beliefs), title=title)


def _belief_curve(xs: Floats, beliefs: Floats | None, labels: Ints, n_classes: int, title: Text) -> Curves:
    if beliefs is None:
        ys = np.full(len(xs), 1 / n_classes)
    else:
        ys = beliefs[:, 1] if n_classes == 2 else beliefs.max(axis=1)
    name = Text("belief in {c:class}", c=1) if n_classes == 2 else Text("belief in the likeliest class")
    order, known = np.argsort(xs), np.flatnonzero(labels >= 0)
    parts: list[Line | Dots] = [
        Line(xs[order], ys[order], ink="muted", style="thin"),
        Dots(np.arange(len(xs)), xs, ys, np.full(len(xs), UNDECIDED)),
        Dots(known, xs[known], ys[known], labels[known]),
    ]
    ticks = [(share, Text("{share:.0%}", share=share)) for share in (0.0, 0.5, 1.0)]
    return Curves(Axis(), Axis(name, -0.06, 1.06, ticks=ticks), parts, title=title)


def marked(frame: Frame, trips: list[Trip]) -> list[Focus]:
    """The point that the words are about, for a main plot on which the step names none."""
    return [Focus([trips[0].point])] if trips and frame.focus is None else []


def most_disputed(moment: Moment) -> int:
    """The unlabeled point, if there is one, on which the learners' beliefs lie farthest apart."""
    beliefs = [beliefs_of(learner, moment.log) for learner in learners_at(moment.frame)]
    apart = np.ptp(beliefs, axis=0).max(axis=1) if len(beliefs) > 1 else 1 - beliefs[0].max(axis=1)
    return int(np.where(moment.log.given < 0, apart, -1).argmax())


def opinion_bars(moment: Moment, point: int, together: Text) -> Bars:
    """Each learner's belief in every class, and at the end theirs `together`."""
    frame, log = moment.frame, moment.log
    rows = [(name, beliefs_of(learner, log)[point]) for name, learner in zip(NAMES, learners_at(frame), strict=False)]
    if frame.field is not None:
        rows.append((together, frame.field.scores(log.X[[point]])[0]))
    bars = [
        Bar(name, row, range(len(row)), Text("{belief:.0%} for {c:class}", belief=row.max(), c=row.argmax()))
        for name, row in rows
    ]
    return Bars(bars, Axis(None, 0, 1, "hidden"), title=Text("What each learner believes of {i:point}", i=point))
