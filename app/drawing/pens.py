"""Pens, and NumPy arrays as Qt geometry without a Python loop over the points."""

from functools import lru_cache
from typing import Any

import numpy as np
import shiboken6
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen, QPolygonF

from ssl_core.arrays import Floats

Dashes = tuple[float, ...]
DASHED = (4.0, 3.0)
DOTTED = (1.0, 2.0)
_OVERLAP = 0.5
"""In device pixels."""


@lru_cache(maxsize=256)
def pen(color: str, width: float, dashes: Dashes = ()) -> QPen:
    made = QPen(QColor(color), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashes:
        made.setDashPattern(list(dashes))
    return made


def outline(painter: QPainter, color: str, width: float, dashes: Dashes = ()) -> None:
    """Set the painter to draw lines and empty shapes."""
    painter.setPen(pen(color, width, dashes))
    painter.setBrush(Qt.BrushStyle.NoBrush)


def fill(painter: QPainter, color: str | QColor) -> None:
    """Set the painter to draw shapes without an edge."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))


def polygon(points: Floats) -> QPolygonF:
    made = QPolygonF()
    made.resize(len(points))
    memory: Any = shiboken6.VoidPtr(made.data(), 16 * len(points), True)  # type: ignore[call-arg, arg-type]
    np.frombuffer(memory, np.float64).reshape(-1, 2)[:] = points
    return made


def draw_segments(painter: QPainter, ends: Floats) -> None:
    """`ends` has shape (segments, 2, 2)."""
    if len(ends):
        ends = np.ascontiguousarray(ends, dtype=np.float64)
        painter.drawLines(shiboken6.wrapInstance(ends.ctypes.data, QLineF), len(ends))  # type: ignore[call-overload]


def draw_curve(painter: QPainter, points: Floats, is_moving: bool = False) -> None:
    """A line of many short pieces, in the ways that Qt draws quickest.

    Pieces that are drawn one by one take a third of the time, and while they move the eye cannot see their joints.
    """
    given, quick = painter.pen(), QPen(painter.pen())
    if given.dashPattern() and is_raster(painter):
        quick.setStyle(Qt.PenStyle.SolidLine)
        painter.setPen(quick)
        draw_segments(painter, _dashes(points, np.multiply(given.dashPattern(), given.widthF())))
    elif is_moving and is_raster(painter) and painter.opacity() == 1:
        draw_segments(painter, _overlapping_pieces(points, _OVERLAP / pixel_ratio(painter)))
    else:
        quick.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
        painter.setPen(quick)
        painter.drawPolyline(polygon(points))
    painter.setPen(given)


def draw_arrow(painter: QPainter, start: QPointF, end: QPointF, color: str, width: float) -> None:
    length = QLineF(start, end).length()
    if length < 1:
        return
    back = (start - end) * (min(4 + 2.4 * width, 0.7 * length) / length)
    across = QPointF(back.y(), -back.x()) * 0.45
    outline(painter, color, width)
    painter.drawLine(start, end + back * 0.9)
    fill(painter, color)
    painter.drawPolygon(QPolygonF([end, end + back + across, end + back - across]))


def _overlapping_pieces(points: Floats, overlap: float) -> Floats:
    """Each reaches a little past its ends, so that no pale seam shows between two."""
    ways = points[1:] - points[:-1]
    reach = ways * (overlap / np.maximum(np.hypot(*ways.T), overlap))[:, None]
    return np.hstack([points[:-1] - reach, points[1:] + reach]).reshape(-1, 2, 2)


def _dashes(points: Floats, pattern: Floats) -> Floats:
    """Each dash as a chord of the curve. `pattern` holds the lengths of dashes and gaps in turn."""
    along = np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])
    stops = np.arange(0, along[-1], pattern.sum())[:, None] + (pattern.cumsum() - pattern)
    return np.stack([np.interp(stops, along, axis) for axis in points.T], axis=-1).reshape(-1, 2, 2)


def is_raster(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def pixel_ratio(painter: QPainter) -> float:
    """Device pixels per unit of drawing."""
    return painter.deviceTransform().m11()


def restore_clip(painter: QPainter) -> None:
    """`restore`, after a clip within a clip. An SVG would keep the inner one."""
    painter.restore()
    if painter.hasClipping() and not is_raster(painter):
        painter.setClipRect(painter.clipBoundingRect(), Qt.ClipOperation.IntersectClip)
