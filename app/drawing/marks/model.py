"""Edges, links, means, Gaussians, cells and new points."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPolygonF

from ssl_core.arrays import Floats
from ssl_core.mark import Mark
from ssl_core.steps import Cells, Centers, Edges, Gaussians, NewPoints
from ssl_core.text import Text

from ..layers import draw_layer
from ..pens import DASHED, draw_curve, draw_segments, fill, is_raster, outline, pen, polygon
from ..symbols import SHADES, draw_symbol
from ..theme import Theme, mix
from .table import Depth, LegendEntry, Plot, draws, line_swatch

_EDGE_GRADES = 4
_MOST_SMOOTH_EDGES = 6000
_RADIUS_FOR_FULL_EDGES = 4
"""Between smaller symbols the edges are thinner, or they would outweigh them."""
_SHORTEST_BARS, _TALLEST_BARS = 16, 46
_BARS = Text("bars: a class's share in each bin")
_CIRCLE = np.column_stack([np.cos(np.linspace(0, 2 * np.pi, 91)), np.sin(np.linspace(0, 2 * np.pi, 91))])


def edges_entry(marks: Sequence[Edges], theme: Theme) -> list[LegendEntry]:
    return [LegendEntry(Text("edge"), line_swatch(theme.undecided, 1.4))] * any(len(mark.pairs) for mark in marks)


@draws(Edges, Depth.GRAPH, fades_in=True, legend=edges_entry)
def draw_edges(plot: Plot, edges: Edges) -> None:
    painter, view, theme = plot.painter, plot.view, plot.theme
    width = min(plot.radius / _RADIUS_FOR_FULL_EDGES, 1) ** 2

    def paint(layer: QPainter) -> None:
        ends = plot.pixels[edges.pairs]
        _stroke_edges(layer, ends, edges.weights, 1, theme, width)
        layer.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationIn)
        layer.fillRect(view.box.adjusted(-2, -2, 2, 2), QColor.fromRgbF(0, 0, 0, _edge_strength(ends)))

    if len(edges.pairs) == 0:
        return
    if is_raster(painter) and not plot.shot.is_glimpse:
        draw_layer(painter, "edges", view.box, (edges, plot.shot.plane, view, theme), paint)
    else:
        ends = plot.pixels.take(edges.pairs, axis=0)
        _stroke_edges(painter, ends, edges.weights, _edge_strength(ends), theme, 0 if plot.shot.is_glimpse else width)


@draws(None, Depth.GRAPH)
def draw_given_edges(plot: Plot) -> None:
    """A run draws them itself, if it uses them."""
    if plot.shot.frame is None and plot.shot.scene.edges is not None and plot.shows("edge"):
        draw_edges(plot, plot.shot.scene.edges.mark)


def _edge_strength(ends: Floats) -> float:
    """Crowded edges merge into an area, which must stay paler than the points on it."""
    xs, ys = np.ascontiguousarray(ends.T)
    ink = np.sqrt((xs[1] - xs[0]) ** 2 + (ys[1] - ys[0]) ** 2).sum()
    crowding = ink / (xs.max() - xs.min() + 10) / (ys.max() - ys.min() + 10)
    return float(np.interp(crowding, (0.1, 0.6), (0.6, 0.24)))


def _stroke_edges(
    painter: QPainter, ends: Floats, weights: Floats, strength: float, theme: Theme, width: float
) -> None:
    grades = np.minimum(weights * _EDGE_GRADES, _EDGE_GRADES - 1).astype(int)
    smooth = len(ends) <= _MOST_SMOOTH_EDGES
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, smooth)
    for grade in range(_EDGE_GRADES):
        # Qt has a far quicker way for hairlines (width 0).
        outline(
            painter,
            mix(theme.paper, theme.muted, (0.58 + 0.14 * grade) * strength),
            (1 + 0.2 * grade) * width * smooth,
        )
        draw_segments(painter, ends.compress(grades == grade, axis=0))
    painter.restore()


@draws(None, Depth.LINKS)
def draw_links(plot: Plot) -> None:
    if plot.shot.takes("links") and plot.shows("must-link"):
        draw_link(plot.painter, plot.pixels[plot.shot.scene.must_link], True, plot.theme)
    if plot.shot.takes("links") and plot.shows("cannot-link"):
        draw_link(plot.painter, plot.pixels[plot.shot.scene.cannot_link], False, plot.theme)


def draw_link(painter: QPainter, ends: Floats, must: bool, theme: Theme) -> None:
    """`ends` has shape (links, 2, 2). A must-link is a double line, unlike any boundary."""
    weight = 1 if len(ends) < 25 else 0.55
    strokes = [(theme.ink, 4.6, ()), (theme.paper, 2, ())] if must else [(theme.alert, 2.2, DASHED)]
    for color, width, dashes in strokes:
        outline(painter, color, width * weight, dashes)
        draw_segments(painter, ends)


@cache
def _cross(size: float) -> QPolygonF:
    arm = 0.36
    quarter = np.array([(arm, -1), (arm, -arm), (1, -arm)])
    turns = [np.linalg.matrix_power(np.array([[0, 1], [-1, 0]]), turn) for turn in range(4)]
    return polygon(size * np.vstack([quarter @ turn for turn in turns]))


def draw_center(painter: QPainter, at: QPointF, color: str, theme: Theme, size: float = 13) -> None:
    cross = _cross(size).translated(at)
    outline(painter, theme.paper, size * 0.4)
    painter.drawPolygon(cross)
    painter.setPen(pen(theme.ink, 1.8))
    painter.setBrush(QColor(color))
    painter.drawPolygon(cross)


def mean_entry(marks: Sequence[Mark], theme: Theme) -> list[LegendEntry]:
    return [LegendEntry(Text("mean"), partial(draw_center, color=theme.undecided, theme=theme, size=8))]


@draws(None, Depth.MODEL)
def draw_chosen_places(plot: Plot) -> None:
    """Until there is a run, the first means and the new points stand where the user put them."""
    if plot.shot.run is None:
        for cluster, point in enumerate(plot.shot.scene.first_means if plot.shows("mean") else ()):
            draw_center(plot.painter, QPointF(*plot.pixels[point]), plot.theme.class_color(cluster), plot.theme)
        for position in plot.shot.scene.new_points if plot.shows("new point") else ():
            draw_new_point(plot.painter, plot.view.to_point(position), -1, plot.theme)


def center_pixels(plot: Plot, centers: Centers) -> Floats:
    old = plot.before(Centers)
    return plot.to_pixels(plot.shot.glide(old.positions if old else None, centers.positions))


@draws(Gaussians, Depth.MODEL, needs="places", fades_in=True, legend=mean_entry)
def draw_kept_gaussians(plot: Plot, gaussians: Gaussians) -> None:
    """At an E step they stand still, so they are painted once."""
    shot, old = plot.shot, plot.before(Gaussians)

    def paint(painter: QPainter) -> None:
        draw_gaussians(replace(plot, painter=painter), gaussians)

    if shot.is_moving and old not in (None, gaussians):
        draw_gaussians(plot, gaussians)
    else:
        key = (gaussians, shot.run, shot.plane, plot.view, plot.theme)
        draw_layer(plot.painter, "gaussians", plot.view.box, key, paint)


def draw_gaussians(plot: Plot, gaussians: Gaussians) -> None:
    """Ellipses at one and two standard deviations. In a projection they are the marginals', so still true."""
    painter, shot, space, view, theme = plot.painter, plot.shot, plot.space, plot.view, plot.theme
    assert space.matrix is not None
    old = plot.before(Gaussians)
    means = space.to_canvas(shot.glide(old.means if old else None, gaussians.means))
    is_gliding = shot.is_moving and old is not None and not np.array_equal(old.means, gaussians.means)
    units = np.array([view.unit_x, view.unit_y])
    to_pixels = space.matrix / units  # In the data's own units, tiny or huge variances would leave floating point.
    covariances = shot.glide(
        to_pixels.T @ old.covariances @ to_pixels if old else None, to_pixels.T @ gaussians.covariances @ to_pixels
    )
    shares = shot.glide(old.class_shares if old else None, gaussians.class_shares)
    class_colors = np.array([QColor(plot.color(c)).getRgbF() for c in range(shares.shape[1])])
    tints = np.clip(shares @ class_colors / np.maximum(shares.sum(axis=1, keepdims=True), 1e-12), 0, 1)
    variances, axes = np.linalg.eigh(covariances)
    circle = _CIRCLE if min(view.width, view.height) > 260 else _CIRCLE[::3]
    rims = (circle * np.sqrt(np.maximum(variances, 0))[:, None]) @ axes.transpose(0, 2, 1) * units
    inner, outer = (view.to_pixels(means[:, None] + deviations * rims) for deviations in (1, 2))
    for i, middle in enumerate(view.to_pixels(means).tolist()):
        color = QColor.fromRgbF(*tints[i, :3]).name()
        for rim, width in ((inner[i], 3.2), (outer[i], 1.8)):
            outline(painter, mix(color, theme.ink, 0.3), width)
            draw_curve(painter, rim, is_gliding)
        draw_center(painter, QPointF(*middle), color, theme, size=9)


@draws(Centers, Depth.MODEL, needs="places", legend=mean_entry)
def draw_centers(plot: Plot, centers: Centers) -> None:
    pixels, size = center_pixels(plot, centers), 13 if min(plot.view.width, plot.view.height) > 260 else 9
    if centers.joined:
        outline(plot.painter, plot.theme.ink, 1.8, DASHED)
        plot.painter.drawPolyline(polygon(pixels))
    for place, label in zip(pixels, centers.classes, strict=True):
        draw_center(plot.painter, QPointF(*place), plot.color(label), plot.theme, size)


def _bins_entry(marks: Sequence[Mark], theme: Theme) -> list[LegendEntry]:
    return [LegendEntry(Text("bins"), line_swatch(mix(theme.paper, theme.muted, 0.45), 1))]


def _bin_ends(plot: Plot, cells: Cells, axis: int) -> Floats:
    return plot.to_pixels(np.column_stack([cells.edges[axis]] * 2))[:, axis]


@draws(Cells, Depth.GRAPH, needs="regions", legend=_bins_entry)
def draw_bins(plot: Plot, cells: Cells) -> None:
    painter, theme, box = plot.painter, plot.theme, plot.view.box
    outline(painter, mix(theme.paper, theme.muted, 0.45), 1)
    for x in _bin_ends(plot, cells, 0)[1:-1]:  # The outer bins have no end.
        painter.drawLine(QPointF(x, box.top()), QPointF(x, box.bottom()))
    for y in _bin_ends(plot, cells, 1)[1:-1]:
        painter.drawLine(QPointF(box.left(), y), QPointF(box.right(), y))


def _bars_entry(marks: Sequence[Cells], theme: Theme) -> list[LegendEntry]:
    def swatch(painter: QPainter, at: QPointF) -> None:
        for slot, (left, height) in enumerate(((-8, 15), (0, 9))):
            fill(painter, theme.class_color(slot))
            painter.drawRect(QRectF(at.x() + left, at.y() + 7 - height, 8, height))

    return [LegendEntry(_BARS, swatch, "bars")] * any(bars.any() for mark in marks for bars in mark.histograms)


@draws(Cells, Depth.GRAPH, needs="regions", legend=_bars_entry)
def draw_histograms(plot: Plot, cells: Cells) -> None:
    """They stand on the bottom and the left edge, and stop short of the points."""
    box, old, pixels = plot.view.box, plot.before(Cells), plot.pixels[plot.view.contains(plot.pixels)]
    for axis, histogram in enumerate(cells.histograms):
        shares, ends = plot.shot.glide(old.histograms[axis] if old else None, histogram), _bin_ends(plot, cells, axis)
        if not shares.any():
            continue
        shares, spans = shares / shares.max(), np.diff(ends)
        widths = np.copysign(np.minimum(np.abs(spans) * 0.8 / len(shares), 16), spans)
        starts = ends[:-1] + spans / 2 + widths * (np.arange(len(shares))[:, None] - len(shares) / 2)
        free = (box.bottom() - pixels[:, 1] if axis == 0 else pixels[:, 0] - box.left()) - plot.radius - 3
        near = free < _TALLEST_BARS
        is_over = np.abs(pixels[near, axis, None, None] - starts - widths / 2) < np.abs(widths) / 2 + plot.radius
        fitting = (free[near, None, None] / np.maximum(shares, 1e-9))[is_over].min(initial=_TALLEST_BARS)
        for (label, cell), height in np.ndenumerate(shares * max(fitting, _SHORTEST_BARS)):
            color, start, width = QColor(plot.color(label)), starts[label, cell], widths[cell]
            color.setAlphaF(0.75)
            fill(plot.painter, color)
            bar = (start, box.bottom(), width, -height) if axis == 0 else (box.left(), start, height, width)
            plot.painter.drawRect(QRectF(*bar).normalized())


def draw_new_point(painter: QPainter, at: QPointF, slot: int, theme: Theme, size: float = 12) -> None:
    painter.setPen(pen(theme.ink, 1.8))
    painter.setBrush(QColor(theme.paper))
    painter.drawRoundedRect(QRectF(at.x() - size, at.y() - size, 2 * size, 2 * size), 3, 3)
    draw_symbol(painter, at, slot, SHADES - 1, size * 0.55, theme)


def new_point_entry(marks: Sequence[Mark], theme: Theme) -> list[LegendEntry]:
    return [LegendEntry(Text("new point"), partial(draw_new_point, slot=-1, theme=theme, size=8))]


@draws(NewPoints, Depth.MODEL, needs="places", legend=new_point_entry)
def draw_new_points(plot: Plot, new: NewPoints) -> None:
    for place, label in zip(plot.to_pixels(new.positions), new.labels, strict=True):
        draw_new_point(plot.painter, QPointF(*place), plot.shot.slot(label), plot.theme)


@draws(NewPoints, Depth.TIES, needs="places")
def draw_votes(plot: Plot, new: NewPoints) -> None:
    """A line from each voter to the newest point, as thick as its vote."""
    at, strongest = QPointF(*plot.to_pixels(new.positions)[-1]), max(new.votes, default=0) or 1
    for voter, vote in zip(new.voters, new.votes, strict=True):
        outline(plot.painter, plot.theme.class_color(int(plot.shot.point_slots[voter])), 1 + 5 * vote / strongest)
        plot.painter.drawLine(QPointF(*plot.pixels[voter]), at)
