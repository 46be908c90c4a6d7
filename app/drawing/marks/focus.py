"""The points that a step is about: halos, ties and name tags."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from ssl_core.arrays import Floats, Ints
from ssl_core.steps import Focus

from ...i18n import say
from ..pens import fill, outline, pen
from ..symbols import given_radius
from ..theme import Theme, mix
from ..type import SMALLEST, draw_document, fitted, short_name
from .model import center_pixels
from .table import Depth, Plot, draws

MOST_TAGS = 4
_MOST_HALOS = 300
_GLOW = 9
_DIRECTIONS = np.array([(1, -1), (-1, -1), (1, 1), (-1, 1), (1, 0), (-1, 0), (0, -1), (0, 1)])
_UNIT_DIRECTIONS = _DIRECTIONS / np.linalg.norm(_DIRECTIONS, axis=1, keepdims=True)


def _centers(plot: Plot) -> Floats | None:
    centers = plot.shot.frame and plot.shot.frame.centers
    return center_pixels(plot, centers) if centers and plot.space.matrix is not None else None


@draws(Focus, Depth.TIES)
def draw_ties(plot: Plot, focus: Focus) -> None:
    painter, pixels, centers, theme = plot.painter, plot.pixels, _centers(plot), plot.theme
    for tie in focus.ties:
        others = centers if tie.to_center else pixels
        if others is None:
            continue
        start, end = QPointF(*pixels[tie.point]), QPointF(*others[tie.other])
        refused = tie.tone == "refused"
        outline(painter, theme.paper, 6)
        painter.drawLine(start, end)
        # Red is for the link that refuses. The way to the refused mean is gray, and crossed out.
        color = theme.focus if not refused else theme.muted if tie.to_center else theme.alert
        outline(painter, color, 3.4 if color == theme.alert else 2.6)
        painter.drawLine(start, end)
        if refused and tie.to_center:
            outline(painter, theme.alert, 3.4)
            for slant in (QPointF(7, 7), QPointF(7, -7)):
                painter.drawLine((start + end) / 2 - slant, (start + end) / 2 + slant)


def _reach(plot: Plot, points: Ints) -> Floats:
    """The radius of each one's halo."""
    few, radius = len(points) <= MOST_TAGS, plot.radius
    plain = max(radius * 2.2, 11) if few else radius * 1.9
    reach = np.where(plot.shot.given[points], given_radius(radius) * 1.45 + 5, plain)
    if few and (centers := _centers(plot)) is not None:
        under_a_mean = (np.abs(plot.pixels[points][:, None] - centers) < 3).all(axis=2).any(axis=1)
        reach = np.where(under_a_mean, 18, reach)
    return reach


@draws(Focus, Depth.GLOW)
def draw_glow(plot: Plot, focus: Focus) -> None:
    """The largest patch of color on the plot, so that the eye goes there first."""
    points = np.asarray(focus.points, dtype=int)
    if len(points) <= MOST_TAGS:
        fill(plot.painter, mix(plot.theme.paper, plot.theme.focus, 0.25))
        for point, size in zip(points, _reach(plot, points) + _GLOW, strict=True):
            plot.painter.drawEllipse(QPointF(*plot.pixels[point]), size, size)


@draws(Focus, Depth.FOCUS)
def draw_focus(plot: Plot, focus: Focus) -> None:
    painter, shot, pixels, radius, theme = plot.painter, plot.shot, plot.pixels, plot.radius, plot.theme
    points = np.asarray(focus.points, dtype=int)
    if len(points) > _MOST_HALOS:
        return
    few, reach = len(points) <= MOST_TAGS, _reach(plot, points)
    pulse = 1 + 0.5 * math.sin(math.pi * shot.blend) * few
    outline(painter, theme.focus, 3.6 if few else min(radius / 2.6, 2.2))
    for point, size in zip(points, reach * pulse, strict=True):
        painter.drawEllipse(QPointF(*pixels[point]), size, size)
    if not few:
        return
    assert shot.run is not None
    taken = [QRectF(x - r, y - r, 2 * r, 2 * r) for (x, y), r in zip(pixels[points], reach, strict=True)]
    ties = [np.linspace(pixels[tie.point], pixels[tie.other], 40) for tie in focus.ties if not tie.to_center]
    marks = np.vstack([pixels[:: len(pixels) // 500 + 1], *ties])
    names = [short_name(name) for name in shot.run.log.class_names]
    for place, point in enumerate(points):
        if plot.view.box.contains(at := QPointF(*pixels[point])):
            note = say(focus.notes[place], names, rich=True) if place < len(focus.notes) else ""
            words = f"<b>x{point + 1}</b>" + (f"&nbsp; {note}" if note else "")
            taken.append(draw_tag(painter, at, reach[place], words, plot.view.box, taken, marks, theme))


def draw_tag(
    painter: QPainter,
    at: QPointF,
    gap: float,
    html: str,
    room: QRectF,
    taken: list[QRectF],
    marks: Floats,
    theme: Theme,
    may_stand_off: bool = False,
) -> QRectF:
    """Words beside a place, on the side where they hide least. If they may stand off, a line leads to them."""
    words = fitted(html, 17 if room.width() > 420 else SMALLEST, room.width() - 16, 46)
    width, height = words.idealWidth() + 12, words.size().height() + 4

    half, gaps = np.array([width, height]) / 2, gap + 3 + np.array([0, 25, 50] if may_stand_off else [0])
    middles = (at.toTuple() + gaps[:, None, None] * _UNIT_DIRECTIONS + _DIRECTIONS * half).reshape(-1, 2)
    apart = np.abs(marks[:, 0] - middles[:, :1]), np.abs(marks[:, 1] - middles[:, 1:])
    hidden = np.count_nonzero((apart[0] < half[0] + 4) & (apart[1] < half[1] + 4), axis=1)
    boxes = [QRectF(left, top, width, height) for left, top in (middles - half).tolist()]
    others = [other.adjusted(2, 2, -2, -2) for other in taken]
    misfits = [1e4 * (not room.contains(box)) + 1e3 * sum(map(box.intersects, others)) for box in boxes]
    box = boxes[int((hidden + misfits).argmin())]
    box.moveLeft(max(min(box.left(), room.right() - width), room.left()))
    box.moveTop(max(min(box.top(), room.bottom() - height), room.top()))
    painter.setPen(pen(theme.focus, 1.2))
    if may_stand_off:
        painter.drawLine(at, box.center())
    painter.setBrush(QColor(theme.paper))
    painter.drawRoundedRect(box, 5, 5)
    draw_document(painter, box.topLeft() + QPointF(6, 2), words, theme.ink)
    return box
