"""The weighted points behind each component of a mixture."""

from collections.abc import Callable, Hashable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from ssl_core.algorithms.generative.marks import WeightedPoints
from ssl_core.arrays import Ints
from ssl_core.recording import Frame
from ssl_core.steps import Gaussians

from ..boxes import cut_top
from ..layers import draw_layer
from ..marks.model import draw_gaussians
from ..marks.table import Plot
from ..pens import outline, restore_clip
from ..symbols import draw_discs, point_radius
from ..theme import mix
from ..type import SMALLEST, draw_fitted
from ..viewport import Bounds, Viewport
from .context import PaneContext, draws_pane

_NAME, _GAP = 22, 6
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

    columns, views = min(range(count, 0, -1), key=unit), []
    for place, name in enumerate(pane.names):
        room = cell(place, columns)
        draw_fitted(on.painter, cut_top(room, _NAME), on.say(name), SMALLEST, on.theme.ink)
        views.append(Viewport.showing(bounds, room, plane.aspect))
    shot, frame = on.shot, on.shot.frame
    assert frame is not None
    sizes = np.rint(np.sqrt(pane.weights.clip(0, 1)) * _SIZES).astype(int)

    def layer(name: str, key: Hashable, draw: Callable[[Plot, int], None]) -> None:
        def paint(painter: QPainter) -> None:
            for place, view in enumerate(views):
                painter.save()
                painter.setClipRect(view.box, Qt.ClipOperation.IntersectClip)
                draw(_plot_of(pane.components[place], view, replace(on, painter=painter)), place)
                restore_clip(painter)

        draw_layer(on.painter, name, box, (shot.run, plane, on.theme, *pane.components, key), paint)

    def draw_points(plot: Plot, place: int) -> None:
        _draw_discs(plot, sizes[place], plot.color(pane.classes[place]))
        if pane.earlier and plot.space.matrix is not None:
            plot.painter.setOpacity(0.35)
            draw_gaussians(replace(plot, shot=replace(shot, before=None)), _one(pane.earlier, pane.components[place]))

    # E changes only the weights and M only the model, so one of the two layers always stands still.
    layer("weights", (sizes.tobytes(), pane.earlier, *pane.classes), draw_points)
    is_gliding = shot.is_moving and shot.before is not None and shot.before.field is not frame.field
    layer("components", (frame.field, is_gliding and (shot.before, shot.blend)), _draw_model)
    for view in views:
        pixels = view.to_pixels(plane.positions)
        outline(on.painter, on.theme.rule, 1)
        on.painter.drawRect(view.box)
        outline(on.painter, on.theme.focus, 2.4)
        for point in on.focus:
            on.painter.drawEllipse(QPointF(*pixels[point]), 8, 8)
        on.link(np.arange(len(pixels)), np.hstack([pixels - 6, pixels + 6]), is_round=True)


def _plot_of(component: int, view: Viewport, on: PaneContext) -> Plot:
    shot, pixels = on.shot, view.to_pixels(on.shot.plane.positions)
    radius = max(point_radius(min(len(pixels), _MOST_DRAWN), view.width * view.height) * 1.5, 2.5)
    frame, before = (each and _only(each, component) for each in (shot.frame, shot.before))
    drawn = shot.given | (np.arange(len(pixels)) % (len(pixels) // _MOST_DRAWN + 1) == 0)
    return Plot(on.painter, replace(shot, frame=frame, before=before), view, on.look, pixels, drawn, radius, None)


def _draw_model(plot: Plot, _place: int) -> None:
    frame = plot.shot.frame
    if frame and frame.gaussians and plot.space.matrix is not None:
        draw_gaussians(plot, frame.gaussians)


def _draw_discs(plot: Plot, sizes: Ints, color: str) -> None:
    """A disc's area is its weight. A point without weight is a gray speck."""
    inks = [plot.theme.undecided] * 2 + [mix(plot.theme.paper, color, 0.75)] * (_SIZES - 1)
    discs = tuple((ink, max(2 * plot.radius * size / _SIZES, 1.5)) for size, ink in enumerate(inks))
    draw_discs(plot.painter, plot.pixels[plot.visible], sizes[plot.visible], discs)


def _one(gaussians: Gaussians, i: int) -> Gaussians:
    return Gaussians(gaussians.means[[i]], gaussians.covariances[[i]], gaussians.class_shares[[i]])


def _only(frame: Frame, i: int) -> Frame:
    """The frame with no marks but one component's."""
    return replace(frame, marks={"gaussians": frame.gaussians and _one(frame.gaussians, i)})
