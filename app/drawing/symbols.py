"""Point symbols. Classes differ in shape as well as in color."""

import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import shiboken6
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPixmap, QTransform

from ssl_core.arrays import Floats, Ints

from .pens import fill, is_raster, outline, pen, pixel_ratio, polygon
from .theme import Theme, mix

SHADES = 6
"""Looks 0 to SHADES - 1 are pseudo-labels, from unsure to sure. The others follow."""
GIVEN, SMALL_GIVEN, UNREACHED, RING, BOLD_RING, WRONG, DISPUTED = range(SHADES, SHADES + 7)
_LOOKS = DISPUTED + 1
_FRACTIONS = 4

Disc = tuple[str, float]
"""A color and a diameter."""


class Symbols(NamedTuple):
    """Where to draw, and each symbol's class slot and look."""

    pixels: Floats
    slots: Ints
    looks: Ints


def point_radius(n_points: int, area: float) -> float:
    """Smaller as the plot fills up, in half pixels so that few sprite sheets are needed."""
    return min(max(round(0.27 * math.sqrt(area / max(n_points, 1))) / 2, 1.5), 6.0)


def given_radius(radius: float) -> float:
    return max(radius * 1.35, 5.5)


def _corners(count: int, radius: float, turn: float = 0, inner: float | None = None) -> Floats:
    count *= 1 if inner is None else 2
    angles = 2 * np.pi * (np.arange(count) / count + turn)
    radii = np.where(np.arange(count) % 2, inner or radius, radius)
    return np.column_stack([radii * np.sin(angles), -radii * np.cos(angles)])


@cache
def _shape(slot: int, radius: float) -> QPainterPath:
    # After eight classes the colors repeat, so the shapes shift by one.
    corners = [
        None,
        _corners(3, 1.32),
        _corners(4, 1.24, 1 / 8),
        _corners(4, 1.28),
        _corners(3, 1.32, 1 / 2),
        _corners(5, 1.4, inner=0.66),
        _corners(5, 1.12),
        _corners(4, 1.45, 1 / 8, inner=0.62),
    ][(slot + slot // 8) % 8 if slot >= 0 else 0]
    path = QPainterPath()
    if corners is None:
        path.addEllipse(QPointF(), radius, radius)
    else:
        path.addPolygon(polygon(corners * radius))
        path.closeSubpath()
    return path


def draw_symbol(painter: QPainter, at: QPointF, slot: int, look: int, radius: float, theme: Theme) -> None:
    color, line = theme.class_color(slot), min(radius / 4, 1.3)
    if look in (GIVEN, SMALL_GIVEN):
        radius = given_radius(radius) if look == GIVEN else radius + 0.5
        painter.setPen(pen(theme.ink, min(radius / 2.8, 2.6 if look == GIVEN else 1.8)))
        painter.setBrush(QColor(theme.paper))
        painter.drawEllipse(at, radius * 1.45, radius * 1.45)
        painter.setPen(pen(mix(color, theme.ink, 0.35), min(radius / 5, 1)))
        painter.setBrush(QColor(color))
        painter.drawPath(_shape(slot, radius * 0.95).translated(at))
    elif look < SHADES:
        sureness = 1.0 if slot < 0 else 0.22 + 0.78 * look / (SHADES - 1)
        painter.setPen(pen(mix(color, theme.ink, 0.1), line * 0.8) if radius > 2 and slot >= 0 else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(mix(theme.paper, color, sureness if radius > 2 else 0.3 + 0.7 * sureness)))
        painter.drawPath(_shape(slot, radius * (0.85 if slot < 0 or radius > 3 else 1)).translated(at))
    elif look in (RING, BOLD_RING):
        # In the point's own color, a ring differs from the gray edges and from a given label's dark ring.
        color = theme.muted if slot < 0 else color
        outline(
            painter, mix(theme.paper, color, 0.55) if look == RING else color, line * (0.9 if look == RING else 1.4)
        )
        painter.drawEllipse(at, radius * 1.65, radius * 1.65)
    elif look == DISPUTED:
        fill(painter, theme.disputed)
        painter.drawEllipse(at, radius * 1.6 + 1.5, radius * 1.6 + 1.5)
    else:
        outline(painter, theme.muted if look == UNREACHED else theme.alert, line * 1.5)
        reach = radius * (0.9 if look == UNREACHED else 1.35)
        painter.drawLine(at + QPointF(-reach, -reach), at + QPointF(reach, reach))
        painter.drawLine(at + QPointF(-reach, reach), at + QPointF(reach, -reach))


@lru_cache(maxsize=16)
def _sheet(n_slots: int, radius: float, ratio: float, theme: Theme) -> tuple[QPixmap, Floats]:
    """Every symbol in a grid, and for each of them the ten numbers of a `QPainter.PixmapFragment`."""
    reach = np.full(_LOOKS, radius * 1.8 + 1)
    reach[:SHADES] = radius * 1.4 + (radius > 2)
    reach[[SMALL_GIVEN, DISPUTED]] = radius * 1.7 + 3
    reach[GIVEN] = given_radius(radius) * 1.45 + 2
    sizes = 2 * np.round(reach * ratio)
    cell = int(sizes.max())
    image = QImage(cell * _LOOKS, cell * (n_slots + 2), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        for slot in range(-2, n_slots):
            for look in range(_LOOKS):
                draw_symbol(painter, QPointF(look + 0.5, slot + 2.5) * (cell / ratio), slot, look, radius, theme)
    fragments = np.zeros((n_slots + 2, _LOOKS, 10))
    fragments[..., 2] = (np.arange(_LOOKS) + 0.5) * cell - sizes / 2
    fragments[..., 3] = (np.arange(n_slots + 2)[:, None] + 0.5) * cell - sizes / 2
    fragments[..., 4] = fragments[..., 5] = sizes
    fragments[..., [6, 7, 9]] = 1
    return QPixmap.fromImage(image), fragments.reshape(-1, 10)


def draw_symbols(painter: QPainter, symbols: Symbols, radius: float, theme: Theme, opacity: float = 1) -> None:
    pixels, slots, looks = symbols
    if len(pixels) == 0:
        return
    if not is_raster(painter):
        for (x, y), slot, look in zip(pixels.tolist(), slots.tolist(), looks.tolist(), strict=True):
            draw_symbol(painter, QPointF(x, y), slot, look, radius, theme)
        return
    ratio = pixel_ratio(painter)
    sheet, blanks = _sheet(8 * (max(int(slots.max()), 0) // 8 + 1), radius, ratio, theme)
    fragments = (blanks * ([1] * 9 + [opacity])).take((slots.astype(int) + 2) * _LOOKS + looks, axis=0)
    to_device = painter.deviceTransform()
    fragments[:, 0] = np.rint(pixels[:, 0] * ratio + to_device.dx())
    fragments[:, 1] = np.rint(pixels[:, 1] * ratio + to_device.dy())
    _stamp(painter, sheet, fragments)


def _stamp(painter: QPainter, sheet: QPixmap, fragments: Floats) -> None:
    """One call stamps all points from a sprite sheet, on whole device pixels so that nothing is resampled."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setTransform(QTransform(painter.deviceTransform().inverted()[0]), combine=True)
    first = shiboken6.wrapInstance(fragments.ctypes.data, QPainter.PixmapFragment)
    painter.drawPixmapFragments(first, len(fragments), sheet)  # type: ignore[arg-type]
    painter.restore()


@lru_cache(maxsize=32)
def _disc_sheet(discs: tuple[Disc, ...], ratio: float) -> tuple[QPixmap, int]:
    """Each disc at every fraction of a pixel, since small ones would show their rounding; and the side of a cell."""
    cell = 2 * math.ceil(max(diameter for _, diameter in discs) * ratio / 2) + 2
    image = QImage(cell * _FRACTIONS, cell * _FRACTIONS * len(discs), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for kind, row, column in np.ndindex(len(discs), _FRACTIONS, _FRACTIONS):
            color, diameter = discs[kind]
            middle = QPointF(column + 0.5, kind * _FRACTIONS + row + 0.5) * cell + QPointF(column, row) / _FRACTIONS
            fill(painter, color)
            painter.drawEllipse(middle, diameter * ratio / 2, diameter * ratio / 2)
    return QPixmap.fromImage(image), cell


def draw_discs(painter: QPainter, pixels: Floats, kinds: Ints, discs: tuple[Disc, ...]) -> None:
    """At each place the disc that `kinds` picks from `discs`. Later kinds lie on top."""
    if not is_raster(painter):
        for kind in np.unique(kinds):
            painter.setPen(QPen(QColor(discs[kind][0]), discs[kind][1], c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints(polygon(pixels[kinds == kind]))
    elif len(pixels):
        to_device, ratio, order = painter.deviceTransform(), pixel_ratio(painter), np.argsort(kinds, kind="stable")
        sheet, cell = _disc_sheet(discs, ratio)
        places = pixels[order] * ratio + (to_device.dx(), to_device.dy())
        whole, cells = np.divmod(np.rint(places * _FRACTIONS), _FRACTIONS)
        cells[:, 1] += kinds[order] * _FRACTIONS
        fragments = np.tile([0.0, 0, 0, 0, cell, cell, 1, 1, 0, 1], (len(pixels), 1))
        fragments[:, :2], fragments[:, 2:4] = whole, cells * cell
        _stamp(painter, sheet, fragments)
