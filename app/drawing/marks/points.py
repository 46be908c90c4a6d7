"""The points, and the rings and crosses on them."""

import numpy as np
from PySide6.QtGui import QPainter

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.recording import Frame

from ..layers import draw_layer
from ..shot import Shot
from ..symbols import (
    BOLD_RING,
    DISPUTED,
    GIVEN,
    RING,
    SHADES,
    SMALL_GIVEN,
    UNREACHED,
    WRONG,
    Symbols,
    draw_symbols,
    given_radius,
)
from ..theme import Theme
from .table import Depth, Plot, draws

_MOST_UNLAYERED = 8000
_ROOM_PER_GIVEN = 5000
"""Square pixels. With less, full-sized labels would bury the other points."""
MOST_RINGED = 3000
"""In a denser cloud the rings would hide the points."""


def _appearance(shot: Shot, frame: Frame | None, show_truth: bool) -> tuple[Ints, Ints]:
    if frame is None:
        slots, looks = shot.scene.labels, np.full(len(shot.scene), SHADES - 1)
    else:
        slots = shot.point_slots if frame is shot.frame else shot.slots(frame.labels)
        looks = (frame.confidence * (SHADES - 1) + 0.5).astype(int)
        looks[frame.unreached] = UNREACHED
    if show_truth:
        known = shot.scene.truth >= 0
        slots, looks = np.where(known, shot.scene.truth, slots), np.where(known, SHADES - 1, looks)
    return np.where(shot.given, shot.scene.labels, slots), looks


@draws(None, Depth.GLOW)
def draw_disputed(plot: Plot) -> None:
    if plot.disputed is not None:
        draw_overlay(plot.painter, plot.pixels[plot.disputed & plot.visible], DISPUTED, plot.radius, plot.theme)


@draws(None, Depth.POINTS)
def draw_points(plot: Plot) -> None:
    if plot.shot.scene.target is not None:
        return  # See regression.py.
    painter, shot, view, theme, show_truth = plot.painter, plot.shot, plot.view, plot.theme, plot.look.truth
    pixels, visible, radius = plot.pixels, plot.visible, plot.radius

    def stamp(mask: Mask, slots: Ints, looks: Ints, opacity: float = 1, onto: QPainter = painter) -> None:
        rows = np.flatnonzero(mask & visible)
        draw_symbols(onto, Symbols(pixels.take(rows, axis=0), slots[rows], looks[rows]), radius, theme, opacity)

    slots, looks = _appearance(shot, shot.frame, show_truth)
    steady = ~shot.given
    if shot.is_moving:
        old_slots, old_looks = _appearance(shot, shot.before, show_truth)
        fading = steady & ((old_slots != slots) | (old_looks != looks))
        steady &= ~fading
        stamp(fading, old_slots, old_looks, min(1, 2 - 2 * shot.blend))
        stamp(fading, slots, looks, shot.blend)
    if shot.frame and len(slots) > _MOST_UNLAYERED and shot.is_moving and shot.before:
        key = (shot.scene, shot.plane, shot.run, shot.frame.index, shot.before.index, view, theme, show_truth)
        draw_layer(painter, "points", view.box, key, lambda layer: stamp(steady, slots, looks, onto=layer))
    else:
        stamp(steady, slots, looks)
    ring = shot.frame.ring.mask if shot.frame and shot.frame.ring and visible.sum() <= MOST_RINGED else None
    if ring is not None:
        stamp(ring & ~shot.given, slots, np.full(len(slots), BOLD_RING if ring.mean() < 1 / 8 else RING))
    crowded = np.count_nonzero(shot.given & visible) * _ROOM_PER_GIVEN > view.width * view.height
    stamp(shot.given, slots, np.full(len(slots), SMALL_GIVEN if crowded else GIVEN))
    if ring is not None:
        outer = radius + 1.5 if crowded else round(given_radius(radius) * 2.3) / 2
        draw_overlay(painter, pixels[ring & shot.given & visible], RING, outer, theme)
    if show_truth and shot.run is not None and len(shot.run.class_ids):
        wrong = (shot.scene.truth >= 0) & (shot.point_slots >= 0) & (shot.point_slots != shot.scene.truth)
        stamp(wrong & ~shot.given, slots, np.full(len(slots), WRONG))


def draw_overlay(painter: QPainter, pixels: Floats, look: int, radius: float, theme: Theme) -> None:
    """One look that does not depend on the class, at every place."""
    draw_symbols(painter, Symbols(pixels, np.full(len(pixels), -1), np.full(len(pixels), look)), radius, theme)
