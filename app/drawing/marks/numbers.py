"""The points' numbers, each on the side of its point where it hides least."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPainterPathStroker

from ssl_core.scenes.scene import Scene
from ssl_core.scenes.space import Plane

from ..layers import draw_layer
from ..pens import pen
from ..symbols import given_radius
from ..type import SMALLEST, draw_words, font, text_width
from ..viewport import Viewport
from .focus import MOST_TAGS
from .table import Depth, Plot, draws

_MOST_NUMBERED = 40
_ROOM_PER_NUMBER = 3000
_MOST_OVERLAP = 2
"""Pixels. A number that would cover more of other points and numbers is left out."""
_SIZE, _HALF_HEIGHT = SMALLEST, 6
_SIDES = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1)])


@draws(None, Depth.ON_POINTS)
def draw_numbers(plot: Plot) -> None:
    """Nothing, unless few enough points are in view."""
    shot, view, theme = plot.shot, plot.view, plot.theme
    if not plot.look.numbers or plot.visible.sum() > min(_MOST_NUMBERED, view.width * view.height / _ROOM_PER_NUMBER):
        return
    focus = shot.frame.focus.points if shot.frame and shot.frame.focus else ()
    tagged = tuple(map(int, focus)) if len(focus) <= MOST_TAGS else ()

    def paint(onto: QPainter) -> None:
        shown = tuple(np.flatnonzero(plot.visible).tolist())
        for point, baseline in _baselines(shot.scene, shot.plane, view, shown, shot.given.tobytes(), plot.radius):
            if point not in tagged:
                onto.fillPath(_halo(str(point + 1)).translated(baseline), QColor(theme.paper))
                draw_words(onto, baseline, str(point + 1), _SIZE, theme.muted)

    draw_layer(
        plot.painter,
        "numbers",
        view.box,
        (shot.scene, shot.plane, shot.run, view, tagged, theme, plot.visible.tobytes()),
        paint,
    )


@lru_cache(maxsize=8)
def _baselines(
    scene: Scene, plane: Plane, view: Viewport, shown: tuple[int, ...], given: bytes, radius: float
) -> list[tuple[int, QPointF]]:
    """They are the same at every step. `given` is the mask of the points with a given label."""
    pixels, points, placed = view.to_pixels(plane.positions), np.array(shown, int), []
    gaps = np.where(np.frombuffer(given, bool)[points], given_radius(radius) * 1.45 + 5, radius + 6)
    gaps[np.isin(points, scene.first_means)] = 14
    # Only what stands still is avoided, so that the numbers stand still too.
    links = pixels[np.vstack([scene.must_link, scene.cannot_link])[:_MOST_NUMBERED]]
    along = np.linspace(0, 1, 24)[:, None, None]
    taken = np.vstack([pixels[points], (links[:, 0] * along + links[:, 1] * (1 - along)).reshape(-1, 2)])
    room = np.concatenate([gaps, np.full(len(taken) - len(points), 3)])
    for point, gap in zip(points, gaps, strict=True):
        half = np.array([text_width(str(point + 1), _SIZE) / 2, _HALF_HEIGHT])
        middles = pixels[point] + _SIDES * (gap / np.hypot(*_SIDES.T)[:, None] + half - 1)
        distances = np.hypot(*np.maximum(np.abs(middles[:, None] - taken) - half, 0).T).T
        cost = np.maximum(room - 2 - distances, 0).sum(axis=1) + 100 * ~view.contains(middles, margin=-half[0])
        if cost.min() > _MOST_OVERLAP:
            continue
        middle = middles[cost.argmin()]
        taken, room = np.vstack([taken, middle]), np.append(room, half[0] + 3)
        placed.append((point, QPointF(middle[0] - half[0], middle[1] + half[1])))
    return placed


@lru_cache(maxsize=256)
def _halo(words: str) -> QPainterPath:
    """The digits, fattened, to keep them readable over a line."""
    letters = QPainterPath()
    letters.addText(QPointF(), font(_SIZE), words)
    return QPainterPathStroker(pen("black", 3)).createStroke(letters)
