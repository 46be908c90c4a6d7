"""Learners side by side, and the points that travel from one to another."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from ssl_core.algorithms.disagreement.panes import Learners, Station, Trip
from ssl_core.panes import Pane, SmallPlot

from ..marks.focus import draw_tag
from ..pens import draw_arrow, outline
from ..symbols import SHADES, draw_symbol
from .context import Link, PaneContext, draw_pane, draws_pane
from .kept import draw_kept

_RING, _GAP, _AXIS_ROOM = 8, 10, 56


@draws_pane
def draw_learner_plots(pane: Learners, box: QRectF, on: PaneContext) -> None:
    shot, count = on.shot, len(pane.panes)
    assert shot.frame is not None
    # The trips say what the step is about, and the plots' own name tags would bury them.
    quiet = replace(on, shot=replace(shot, frame=replace(shot.frame, marks={**shot.frame.marks, "focus": None})))
    width, middles = (box.width() + _GAP) / count, []
    for j, plot in enumerate(pane.panes):
        links = _draw_plot(plot, QRectF(box.left() + j * width, box.top(), width - _GAP, box.height()), quiet)
        middles += [(link.boxes[:, :2] + link.boxes[:, 2:]) / 2 for link in links[:1]]
    if len(middles) < count:  # There was no room for the plots.
        return

    def place(trip: Trip, station: Station) -> QPointF:
        return QPointF(*middles[station.plot][trip.point])

    for trip in pane.trips:
        for teacher in trip.teachers:
            _draw_way(QLineF(place(trip, teacher), place(trip, trip.to)), trip.label, on)
        for station in (*trip.teachers, trip.to):
            if trip.label >= 0:
                draw_symbol(on.painter, place(trip, station), shot.slot(trip.label), SHADES - 1, 4.5, on.theme)
            outline(on.painter, on.theme.focus, 2.6)
            on.painter.drawEllipse(place(trip, station), _RING, _RING)
    told = [(place(trip, station), station.words) for trip in pane.trips for station in (*trip.teachers, trip.to)]
    taken = [QRectF(at.x() - _RING, at.y() - _RING, 2 * _RING, 2 * _RING) for at, _ in told]
    ways = [np.linspace(at.toTuple(), told[-1][0].toTuple(), 150) for at, _ in told]
    axis = _AXIS_ROOM * (not isinstance(pane.panes[0], SmallPlot))
    crowd, room = np.vstack([*middles, *ways]), box.adjusted(axis, 24, 0, 0)
    for at, words in told:
        if words:
            taken.append(draw_tag(on.painter, at, _RING, f"<b>{on.say(words)}</b>", room, taken, crowd, on.theme))


def _draw_plot(plot: Pane, box: QRectF, on: PaneContext) -> Sequence[Link]:
    """A small plot changes only when its learner does, so it is kept from step to step."""
    key: Hashable = plot
    if isinstance(plot, SmallPlot):
        arrays = (None if each is None else each.tobytes() for each in (plot.labels, plot.confidence))
        key = (on.say(plot.title), *plot.marks, *arrays)
    return draw_kept(key, box, on, partial(draw_pane, plot, box))


def _draw_way(way: QLineF, label: int, on: PaneContext) -> None:
    """While the step moves, the point flies along its arrow."""
    if way.length() > 3 * _RING:
        gap = _RING / way.length()
        start, end = way.pointAt(gap), way.pointAt(gap + (1 - 2 * gap) * (on.shot.blend if on.shot.is_moving else 1))
        draw_arrow(on.painter, start, end, on.theme.focus, 2.6)
        if on.shot.is_moving:
            draw_symbol(on.painter, way.pointAt(on.shot.blend), on.shot.slot(label), SHADES - 1, 7, on.theme)
