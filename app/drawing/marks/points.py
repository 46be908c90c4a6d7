"""The points, and the rings and crosses on them."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QPainter

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.own.description import Description
from ssl_core.recording import Frame
from ssl_core.steps import REST, UNDECIDED

from ..layers import Paint, draw_fading_layer
from ..look import Look
from ..pens import is_raster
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


def appearance(shot: Shot, frame: Frame | None, show_truth: bool) -> tuple[Ints, Ints]:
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


def class_switch(slot: int) -> str:
    """A class goes by its number, which stays when it is renamed."""
    return {UNDECIDED: "unlabeled", REST: "other classes"}.get(slot, f"class {slot + 1}")


def without_hidden(points: Mask, shot: Shot, look: Look) -> Mask:
    """Less the points of the classes that are switched off."""
    if not shot.hidden or shot.scene.target is not None:
        return points
    slots, looks = appearance(shot, shot.frame, look.truth)
    is_off = np.array([class_switch(slot) in shot.hidden for slot in range(REST, slots.max(initial=0) + 1)])
    return points & ~np.where(looks == UNREACHED, "unreached" in shot.hidden, is_off[slots - REST])


def wrongly_labeled(shot: Shot, look: Look) -> Mask:
    truth, is_judged = shot.scene.truth, look.truth and shot.run is not None and len(shot.run.class_ids) > 0
    return (truth >= 0) & (shot.point_slots >= 0) & (shot.point_slots != truth) & ~shot.given & is_judged


@draws(None, Depth.GLOW)
def draw_disputed(plot: Plot) -> None:
    if plot.disputed is not None and plot.shows("methods differ"):
        draw_overlay(plot.painter, plot.pixels[plot.disputed & plot.visible], DISPUTED, plot.radius, plot.theme)


@draws(None, Depth.POINTS)
def draw_points(plot: Plot) -> None:
    if plot.shot.scene.target is not None:
        return  # See regression.py.
    painter, shot, show_truth = plot.painter, plot.shot, plot.look.truth
    if len(shot.scene) > _MOST_UNLAYERED and is_raster(painter):
        _draw_cloud(plot)
    else:
        _draw_unlabeled(plot)
    is_ringed = shot.frame and shot.frame.ring and plot.shows(str(shot.frame.ring.name))
    is_ringed = is_ringed and np.count_nonzero(plot.visible) <= MOST_RINGED
    ring = shot.frame.ring.mask if shot.frame and is_ringed else None
    if ring is not None:
        slots = appearance(shot, shot.frame, show_truth)[0]
        _stamp(plot, ring & ~shot.given, slots, BOLD_RING if ring.mean() < 1 / 8 else RING)
    draw_given(plot)
    if ring is not None:
        outer = plot.radius + 1.5 if _is_crowded(plot) else round(given_radius(plot.radius) * 2.3) / 2
        draw_overlay(painter, plot.pixels[ring & shot.given & plot.visible], RING, outer, plot.theme)
    if show_truth and plot.shows("labeled wrongly"):
        _stamp(plot, wrongly_labeled(shot, plot.look), shot.scene.truth, WRONG)


def _is_crowded(plot: Plot) -> bool:
    room = plot.view.width * plot.view.height
    return int(np.count_nonzero(plot.shot.given & plot.visible)) * _ROOM_PER_GIVEN > room


def draw_given(plot: Plot) -> None:
    look = SMALL_GIVEN if _is_crowded(plot) else GIVEN
    shot, slots = plot.shot, plot.shot.scene.labels
    if shot.run and isinstance(shot.run.log.algorithm, Description) and not plot.look.truth:
        slots = np.where(shot.point_slots >= 0, shot.point_slots, slots)  # A user's code may move a seed.
    _stamp(plot, shot.given, slots, look if plot.shows("given label") else SHADES - 1)


def _stamp(plot: Plot, mask: Mask, slots: Ints, looks: Ints | int, opacity: float = 1) -> None:
    rows = np.flatnonzero(mask & plot.visible)
    looks = np.full(len(rows), looks) if isinstance(looks, int) else looks[rows]
    symbols = Symbols(plot.pixels.take(rows, axis=0), slots[rows], looks)
    draw_symbols(plot.painter, symbols, plot.radius, plot.theme, opacity)


def _draw_unlabeled(plot: Plot) -> None:
    shot, steady = plot.shot, ~plot.shot.given
    slots, looks = appearance(shot, shot.frame, plot.look.truth)
    if shot.is_moving:
        old_slots, old_looks = appearance(shot, shot.before, plot.look.truth)
        fading = steady & ((old_slots != slots) | (old_looks != looks))
        steady &= ~fading
        _stamp(plot, fading, old_slots, old_looks, min(1, 2 - 2 * shot.blend))
        _stamp(plot, fading, slots, looks, shot.blend)
    _stamp(plot, steady, slots, looks)


def _draw_cloud(plot: Plot) -> None:
    """So many points are stamped once for each step, and one step's picture fades into the next."""
    shot = plot.shot

    def state(frame: Frame | None) -> tuple[Hashable, Paint]:
        def paint(layer: QPainter) -> None:
            _stamp(replace(plot, painter=layer), ~shot.given, *appearance(shot, frame, plot.look.truth))

        return (shot.scene, shot.plane, shot.run, frame and frame.index, plot.view, plot.theme, plot.look.truth), paint

    frames = [shot.before, shot.frame] if shot.is_moving else [shot.frame]
    draw_fading_layer(plot.painter, "points", plot.view.box, list(map(state, frames)), shot.blend)


def draw_overlay(painter: QPainter, pixels: Floats, look: int, radius: float, theme: Theme) -> None:
    """One look that does not depend on the class, at every place."""
    draw_symbols(painter, Symbols(pixels, np.full(len(pixels), -1), np.full(len(pixels), look)), radius, theme)
