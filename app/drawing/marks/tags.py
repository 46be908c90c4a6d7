"""Short names on boundaries."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from ssl_core.arrays import Floats
from ssl_core.scenes.space import Plane, Space
from ssl_core.steps import Boundaries, BoundaryTags
from ssl_core.text import Text

from ...i18n import say
from ..pens import pen
from ..type import SMALLEST, document, draw_document
from ..viewport import Viewport
from .field import border_pixels
from .table import Depth, Plot, draws

_RADIUS = 12
_MOST_PLACES_TRIED = 120


def _draw_badge(plot: Plot, place: Floats, name: Text) -> None:
    words, at = document(f"<b>{say(name, rich=True)}</b>", SMALLEST), QPointF(*place.tolist())
    plot.painter.setPen(pen(plot.theme.ink, 1.2))
    plot.painter.setBrush(QColor(plot.theme.paper))
    plot.painter.drawEllipse(at, _RADIUS, _RADIUS)
    draw_document(plot.painter, at - QRectF(QPointF(), words.size()).center(), words, plot.theme.ink)


@lru_cache(maxsize=8)
def _clear_places(boundaries: Boundaries, space: Space, plane: Plane, view: Viewport) -> dict[int, Floats]:
    """On each boundary in view, the place that is farthest from the other boundaries, their tags and the points."""
    lines = [border_pixels(field, space, view, _MOST_PLACES_TRIED) for field in boundaries.fields]
    points, places = view.to_pixels(plane.positions[:: len(plane.positions) // 300 + 1]), dict[int, Floats]()
    for number, line in enumerate(lines):
        if len(line := line[view.contains(line, margin=-_RADIUS - 3)]):
            others = np.vstack([points, *lines[:number], *lines[number + 1 :]])
            room = np.linalg.norm(line[:, None] - others, axis=2).min(axis=1)
            for taken in places.values():
                room -= 10 * np.maximum(2 * _RADIUS + 2 - np.linalg.norm(line - taken, axis=1), 0)
            places[number] = line[room.argmax()]
    return places


@draws(BoundaryTags, Depth.MODEL, needs="regions")
def draw_boundary_tags(plot: Plot, tags: BoundaryTags) -> None:
    assert plot.shot.frame is not None
    for number, place in _clear_places(plot.shot.frame.boundaries, plot.space, plot.shot.plane, plot.view).items():
        if plot.shows(str(plot.shot.frame.boundaries.names[number])):
            _draw_badge(plot, place, tags.names[number])
