"""The weighted points behind each component of a mixture."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen

from ssl_core.algorithms.generative.pictures import WeightedPoints
from ssl_core.arrays import Floats
from ssl_core.recording import Frame
from ssl_core.steps import Cells, Gaussians

from ..boxes import cut_top
from ..marks.model import draw_cells, draw_gaussians
from ..marks.table import Plot
from ..pens import outline, polygon
from ..symbols import point_radius
from ..theme import mix
from ..type import draw_fitted
from ..viewport import Bounds, Viewport
from .context import PaneContext, draws_pane

_NAME, _GAP = 20, 6
_SIZES = 8
_MOST_DRAWN = 2000


@draws_pane
def draw_weighted_points(pane: WeightedPoints, box: QRectF, on: PaneContext) -> None:
    plane, count = on.shot.plane, len(pane.components)
    bounds = Bounds.around(plane.positions)

    def cell(place: int, columns: int) -> QRectF:
        width, height = (box.width() + _GAP) / columns, box.height() / -(-count // columns)
        return QRectF(box.left() + place % columns * width, box.top() + place // columns * height, width - _GAP, height)

    def unit(columns: int) -> float:
        return Viewport.showing(bounds, cell(0, columns).adjusted(0, _NAME, 0, 0), plane.aspect).unit_x

    columns = min(range(count, 0, -1), key=unit)
    for place, name in enumerate(pane.names):
        room = cell(place, columns)
        draw_fitted(on.painter, cut_top(room, _NAME), on.say(name), 14, on.theme.ink)
        _draw_component(pane, place, Viewport.showing(bounds, room, plane.aspect), on)


def _draw_component(pane: WeightedPoints, place: int, view: Viewport, on: PaneContext) -> None:
    painter, shot, component = on.painter, on.shot, pane.components[place]
    pixels = view.to_pixels(shot.plane.positions)
    radius = max(point_radius(min(len(pixels), _MOST_DRAWN), view.width * view.height) * 1.5, 2.5)
    frame, before = (each and _only(each, component) for each in (shot.frame, shot.before))
    plot = Plot(painter, replace(shot, frame=frame, before=before), view, on.look, pixels, shot.given, radius, None)
    assert frame is not None
    outline(painter, on.theme.rule, 1)
    painter.drawRect(view.box)
    painter.save()
    painter.setClipRect(view.box, Qt.ClipOperation.IntersectClip)
    if frame.cells and plot.space.is_canvas:
        draw_cells(plot, frame.cells)
    rows = shot.given | (np.arange(len(pixels)) % (len(pixels) // _MOST_DRAWN + 1) == 0)
    _draw_discs(pixels[rows], pane.weights[place, rows], radius, on.color(pane.classes[place]), on)
    if frame.gaussians and plot.space.matrix is not None:
        if pane.earlier:
            painter.setOpacity(0.35)
            draw_gaussians(replace(plot, shot=replace(shot, before=None)), _one(pane.earlier, component))
            painter.setOpacity(1)
        draw_gaussians(plot, frame.gaussians)
    outline(painter, on.theme.focus, 2.4)
    for point in on.focus:
        painter.drawEllipse(QPointF(*pixels[point]), 8, 8)
    painter.restore()
    on.link(np.arange(len(pixels)), np.hstack([pixels - 6, pixels + 6]), is_round=True)


def _draw_discs(pixels: Floats, weights: Floats, radius: float, color: str, on: PaneContext) -> None:
    """A disc's area is its weight. A point without weight is a gray speck."""
    sizes = np.rint(np.sqrt(weights.clip(0)) * _SIZES)
    for size in np.unique(sizes):
        ink = mix(on.theme.paper, color, 0.75) if size > 1 else on.theme.undecided
        on.painter.setPen(QPen(QColor(ink), max(2 * radius * size / _SIZES, 1.5), c=Qt.PenCapStyle.RoundCap))
        on.painter.drawPoints(polygon(pixels[sizes == size]))


def _one(gaussians: Gaussians, i: int) -> Gaussians:
    return Gaussians(gaussians.means[[i]], gaussians.covariances[[i]], gaussians.class_shares[[i]])


def _only(frame: Frame, i: int) -> Frame:
    """The frame with no marks but one component's."""
    gaussians, cells = frame.gaussians and _one(frame.gaussians, i), frame.cells
    if cells:
        cells = Cells(cells.edges, [bars * (np.arange(len(bars)) == i)[:, None] for bars in cells.histograms])
    return replace(frame, marks={"gaussians": gaussians, "cells": cells})
