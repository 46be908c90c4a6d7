"""The plot's frame, ticks and axis names."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF
from PySide6.QtGui import QPainter

from ssl_core.scenes.space import Plane

from ..i18n import language, say
from .layers import draw_layer
from .pens import outline
from .theme import Theme
from .type import SMALLEST, Align, draw_line, draw_tick, elided, tick_width
from .viewport import Viewport

_NAME_ROOM = 19


def ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    """At most about `most` round values, each with its label."""
    rough = (high - low) / max(most, 1)
    if not 1e-300 < rough < 1e300:
        return []
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    values = [step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
    digits = max(math.ceil(math.log10(max(abs(low), abs(high), step) / step)) + 1, 7)
    return [(value, f"{value:.{digits}g}".replace("-", "−")) for value in values]


def two_or_more(shown: Callable[[int], list[tuple[float, str]]], most: int) -> list[tuple[float, str]]:
    """One tick gives no scale. Asks for finer ones until two are `shown`, if any so fine have room."""
    return next((found for finer in range(most, 3 * most) if len(found := shown(finer)) > 1), None) or shown(most)


def _has_names(plane: Plane) -> bool:
    return tuple(map(str, plane.axis_names)) != ("x", "y")


def axis_margins(plane: Plane) -> QMarginsF:
    if plane.is_layout:
        return QMarginsF(5, 0, 0, 4)
    names = _NAME_ROOM * _has_names(plane)
    return QMarginsF(19 + names, 0, 0, 19 + names)


def draw_axes(painter: QPainter, plane: Plane, view: Viewport, theme: Theme) -> None:
    box = view.box
    outline(painter, theme.rule, 1)
    rim = box.adjusted(-0.5, -0.5, 0.5, 0.5)
    around = [rim.topLeft(), rim.topRight(), rim.bottomRight(), rim.bottomLeft(), rim.topLeft()]
    painter.drawLines([QLineF(start, end) for start, end in pairwise(around)])  # Quicker than a smoothed rectangle.
    room = axis_margins(plane).left()
    strips = (
        QRectF(box.left(), box.bottom(), box.width(), room),
        QRectF(box.left() - room, box.top(), room, box.height()),
    )
    for axis, strip in enumerate(strips):
        if str(plane.axis_names[axis]):  # Data with one feature has no y axis.
            paint = partial(_draw_axis, axis=axis, plane=plane, view=view, theme=theme)
            draw_layer(painter, "axis", strip, (plane.axis_names, plane.categories, view, theme, language()), paint)


def _with_room(placed: Iterable[tuple[float, str]], length: float) -> list[tuple[float, str]]:
    kept, free_from = [], -math.inf
    for along, label in placed:
        half = tick_width(label) / 2
        if half <= along <= length - half and along - half > free_from:
            free_from = along + half + 6
            kept.append((along, label))
    return kept


def _draw_axis(painter: QPainter, axis: int, plane: Plane, view: Viewport, theme: Theme) -> None:
    box, length = view.box, (view.width, view.height)[axis]
    low, high = view.from_pixels(np.array([[box.left(), box.bottom()], [box.right(), box.top()]]))[:, axis]
    room = max(length / max(high - low, 5) - 8, 60)
    categories = [elided(name, SMALLEST, room * 1.2) for name in plane.categories[axis] or ()]
    painter.save()
    # The y axis is the x axis turned, so that long numbers need no more room.
    painter.translate(box.bottomLeft())
    painter.rotate(-90 * axis)

    def shown(most: int) -> list[tuple[float, str]]:
        found = enumerate(categories) if categories else ticks(low, high, most)
        return _with_room((((value - low) / (high - low) * length, label) for value, label in found), length)

    for along, label in two_or_more(shown, max(int(length / 70), 4)):
        outline(painter, theme.rule, 1)
        painter.drawLine(QPointF(along, 0), QPointF(along, -4 if axis else 4))
        draw_tick(painter, QPointF(along - tick_width(label) / 2, -11 if axis else 11), label, theme.muted)
    if _has_names(plane):
        name_box = QRectF(0, -19 - _NAME_ROOM if axis else 18, length, _NAME_ROOM)
        draw_line(painter, name_box, say(plane.axis_names[axis]), SMALLEST, theme.ink, Align.AlignHCenter)
    painter.restore()
