"""Curves, and points on them."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath

from ssl_core.arrays import Floats
from ssl_core.panes import Band, Curves, Dots, Line, Rule, Spot
from ssl_core.text import Text

from ..boxes import cut_top
from ..marks.focus import MOST_TAGS, draw_tag
from ..marks.model import draw_center
from ..pens import DASHED, DOTTED, draw_arrow, draw_curve, draw_segments, fill, outline, pen, polygon, restore_clip
from ..symbols import SHADES, SMALL_GIVEN, WRONG, Symbols, draw_symbols, point_radius
from ..theme import mix
from ..type import SMALLEST, document, draw_document, draw_fitted, draw_tick, fitted, tick_width
from .context import PaneContext, draws_pane
from .scales import Scale

_NAME_ROOM = 21
_MOST_ENLARGED = 20
_TICK_HEIGHT = 14
_LEAST_UNDER_KEY = 75
_STROKES = {"thin": (1.2, ()), "dashed": (2.0, DASHED), "dotted": (2.4, DOTTED)}


@draws_pane
def draw_curves(pane: Curves, box: QRectF, on: PaneContext) -> None:
    named = {part.name: part for part in pane.parts if isinstance(part, Line) and part.name}
    draw_key(list(named.values()), box, on)
    x = Scale(pane.x, [_extent(part, "x") for part in pane.parts])
    y = Scale(pane.y, [_extent(part, "y") for part in pane.parts])
    box = _draw_axes(x, y, box.adjusted(0, 6, -4, 0), on)
    if box.isEmpty():
        return
    painter = on.painter
    painter.save()
    painter.setClipRect(box.adjusted(-5, -5, 5, 5), Qt.ClipOperation.IntersectClip)
    tags: list[tuple[QPointF, str]] = []
    crowd = [np.empty((0, 2))]
    for part in pane.parts:
        if isinstance(part, Line):
            crowd.append(_draw_line(part, x, y, box, on))
        elif isinstance(part, Dots):
            crowd.append(np.column_stack([x.to_pixels(part.xs), y.to_pixels(part.ys)]))
            tags += _draw_dots(part, crowd[-1], box, on)
        elif isinstance(part, Spot):
            at = QPointF(float(x.to_pixels(part.x)), float(y.to_pixels(part.y)))
            _draw_spot(part, at, on)
            tags += [(at, on.say(part.name))] if part.name else []
        elif isinstance(part, Band):
            _draw_band(part, x, box, on)
        else:
            draw_rule(part, x, y, box, on)
    restore_clip(painter)
    taken = [QRectF(at.x() - 9, at.y() - 9, 18, 18) for at, _ in tags]
    for at, words in tags:
        if box.adjusted(-5, -5, 5, 5).contains(at):
            taken.append(draw_tag(painter, at, 9, words, box, taken, np.vstack(crowd), on.theme))


def _extent(part: Line | Dots | Rule | Spot | Band, axis: str) -> Floats:
    """The values along one axis that must be in view."""
    if isinstance(part, Line | Dots):
        stands_on_zero = axis == "y" and isinstance(part, Line) and part.style in ("area", "columns")
        return np.append(getattr(part, axis + "s"), [0.0] * stands_on_zero)
    value = getattr(part, axis, None)
    return np.array([] if value is None else [value], dtype=float)


def draw_key(lines: Sequence[Line], box: QRectF, on: PaneContext) -> None:
    """The lines' names, in rows that are taken from the top of `box`."""
    row, left = QRectF(), box.right()
    for line in lines:
        words = fitted(on.say(line.name), SMALLEST, box.width() - 24, 0)
        if left + 24 + words.idealWidth() > box.right():
            if box.height() < _LEAST_UNDER_KEY:
                return
            row, left = cut_top(box, _NAME_ROOM), box.left()
        start = QPointF(left, row.center().y())
        if line.style in ("area", "columns", "region"):
            fill(on.painter, _wash(line, on))
            on.painter.drawRect(QRectF(left + 4, start.y() - 6, 15, 12))
        else:
            outline(on.painter, on.color(line.ink), *_STROKES.get(line.style, (2.6, ())))
            on.painter.drawLine(start, start + QPointF(19, 0))
        draw_document(on.painter, start + QPointF(24, -words.size().height() / 2), words, on.theme.ink)
        left += 36 + words.idealWidth()


def _draw_axes(x: Scale, y: Scale, box: QRectF, on: PaneContext) -> QRectF:
    """Lay both scales into `box`, and give the room that is left between them. With none, nothing is drawn."""
    painter, theme = on.painter, on.theme
    inner = box.adjusted(_NAME_ROOM * bool(y.axis.name), 0, 0, -x.room - _NAME_ROOM * bool(x.axis.name))
    y.lay(inner.bottom(), inner.top())
    y_ticks = y.ticks(on, 42 if inner.height() > 150 else 20)
    widest = max((tick_width(label) for _, label in y_ticks), default=-5)
    inner.setLeft(inner.left() + 5 + (max(widest, 26) if y_ticks else widest))
    if inner.isEmpty():
        return inner
    x.lay(inner.left(), inner.right())
    last = np.inf
    for at, label in y_ticks:
        outline(painter, mix(theme.paper, theme.rule, 0.5), 1)
        painter.drawLine(QPointF(inner.left(), at), QPointF(inner.right(), at))
        if abs(at - last) >= _TICK_HEIGHT:
            draw_tick(painter, QPointF(inner.left() - 5 - tick_width(label), last := at), label, theme.muted)
    draw_x_axis(x, inner, on)
    if y.axis.name:
        painter.save()
        painter.translate(box.left(), inner.bottom())
        painter.rotate(-90)
        draw_fitted(painter, QRectF(0, -1, inner.height(), _NAME_ROOM + 1), on.say(y.axis.name), SMALLEST, theme.ink)
        painter.restore()
    return inner


def draw_x_axis(x: Scale, box: QRectF, on: PaneContext) -> None:
    """Beneath `box`."""
    painter, theme = on.painter, on.theme
    outline(painter, theme.muted, 1)
    painter.drawLine(box.bottomLeft(), box.bottomRight())
    free_from = -np.inf
    for at, label in sorted(x.ticks(on, 62)):
        outline(painter, theme.muted, 1)
        painter.drawLine(QPointF(at, box.bottom()), QPointF(at, box.bottom() + 3))
        width = tick_width(label)
        if (left := min(at - width / 2, box.right() + 4 - width)) > free_from:
            draw_tick(painter, QPointF(left, box.bottom() + 11), label, theme.muted)
            free_from = left + width + 4
    if x.axis.name:
        place = QRectF(box.left(), box.bottom() + x.room - 1, box.width(), _NAME_ROOM + 1)
        draw_fitted(painter, place, on.say(x.axis.name), SMALLEST, theme.ink)


def _wash(line: Line, on: PaneContext) -> QColor:
    color = QColor(on.color(line.ink))
    color.setAlphaF(0.8 if line.style == "columns" else 0.25)
    return color


def _draw_line(line: Line, x: Scale, y: Scale, box: QRectF, on: PaneContext) -> Floats:
    """Gives the pixels that it passes, for tags to avoid."""
    painter, pixels = on.painter, np.column_stack([x.to_pixels(line.xs), y.to_pixels(line.ys)])
    ground = min(float(np.nan_to_num(y.to_pixels(0.0), nan=box.bottom())), box.bottom())
    if line.style == "steps":
        pixels = np.column_stack([pixels[:, 0].repeat(2)[1:], pixels[:, 1].repeat(2)[:-1]])
    is_known = np.isfinite(pixels).all(axis=1)
    if line.style == "columns":
        width = 0.85 * np.abs(np.diff(pixels[:, 0])).min(initial=box.width() / 6)
        tops = pixels[is_known]
        outline(painter, on.color(line.ink), max(width, 1))
        painter.setOpacity(0.8)
        draw_segments(painter, np.stack([tops, np.column_stack([tops[:, 0], np.full(len(tops), ground)])], axis=1))
        painter.setOpacity(1)
        return tops
    if line.style == "region":
        region, frame = QPainterPath(), QPainterPath()
        region.addPolygon(polygon(pixels[is_known]))
        frame.addRect(box)
        painter.fillPath(region.intersected(frame), _wash(line, on))  # Qt's SVG ignores a painter's clipping.
        return pixels[is_known]
    if line.style == "thin":  # One call, since a graph's edges come as hundreds of short pieces.
        outline(painter, on.color(line.ink), *_STROKES["thin"])
        draw_segments(painter, np.stack([pixels[:-1], pixels[1:]], axis=1)[is_known[:-1] & is_known[1:]])
        return pixels[is_known]
    start = 0
    for known, run in groupby(is_known.tolist()):
        piece, start = pixels[start : (end := start + len(list(run)))], end
        if known and line.style == "area":
            fill(painter, _wash(line, on))
            painter.drawPolygon(polygon(np.vstack([(piece[0, 0], ground), piece, (piece[-1, 0], ground)])))
        elif known and line.style == "arrow":
            draw_arrow(painter, QPointF(*piece[0]), QPointF(*piece[-1]), on.color(line.ink), 2.4)
        elif known:
            outline(painter, on.color(line.ink), *_STROKES.get(line.style, (2.6, ())))
            draw_curve(painter, piece)
    return pixels[is_known]


def _draw_dots(dots: Dots, pixels: Floats, box: QRectF, on: PaneContext) -> list[tuple[QPointF, str]]:
    """Gives the tags of the points that the step is about."""
    shot, points = on.shot, np.asarray(dots.points, dtype=int)
    slots = shot.point_slots[points] if dots.labels is None else shot.slots(dots.labels)
    looks = np.where(shot.given[points], SMALL_GIVEN, SHADES - 1)
    radius = min(point_radius(len(points), box.width() * box.height()), 4.5)
    known = np.isfinite(pixels).all(axis=1)
    rows = np.flatnonzero(known)[np.argsort(looks[known], kind="stable")]  # Given labels go on top.
    lit, is_few = np.flatnonzero(np.isin(points, on.focus) & known), len(on.focus) <= MOST_TAGS
    if not is_few:  # Rings on so many would bury the dots, so they get a glow from behind.
        _draw_discs(pixels[lit], radius * 2, mix(on.theme.paper, on.theme.focus, 0.3), on)
    draw_symbols(on.painter, Symbols(pixels[rows], slots[rows], looks[rows]), radius, on.theme)
    if dots.crossed is not None:
        rows = np.flatnonzero(dots.crossed & known)
        size = radius * (1.5 if len(rows) <= _MOST_ENLARGED else 1)
        _draw_discs(pixels[rows], size * 1.3, on.theme.paper, on)
        for look in (looks[rows], np.full(len(rows), WRONG)):
            draw_symbols(on.painter, Symbols(pixels[rows], slots[rows], look), size, on.theme)
    on.link(points[known], np.hstack([pixels[known] - 9, pixels[known] + 9]), is_round=True)
    tags = [(QPointF(*pixels[place]), f"<b>x{points[place] + 1}</b>") for place in lit if is_few]
    outline(on.painter, on.theme.focus, 2.6)
    for at, _ in tags:
        on.painter.drawEllipse(at, 9, 9)
    return tags


def _draw_discs(pixels: Floats, radius: float, color: str, on: PaneContext) -> None:
    fill(on.painter, color)
    for x, y in pixels.tolist():
        on.painter.drawEllipse(QPointF(x, y), radius, radius)


def _draw_spot(spot: Spot, at: QPointF, on: PaneContext) -> None:
    if spot.is_mean:
        draw_center(on.painter, at, on.color(spot.ink), on.theme, size=10)
    else:
        on.painter.setPen(pen(on.theme.paper, 1.5))
        on.painter.setBrush(QColor(on.color(spot.ink)))
        on.painter.drawEllipse(at, 6.5, 6.5)


def _draw_band(band: Band, x: Scale, box: QRectF, on: PaneContext) -> None:
    left, right = np.clip(x.to_pixels([band.low, band.high]), box.left(), box.right()).tolist()
    place, color = QRectF(left, box.top(), right - left, box.height()), QColor(on.color(band.ink))
    color.setAlphaF(0.12)
    on.painter.fillRect(place, color)
    if band.name and document(on.say(band.name), SMALLEST).idealWidth() + 3 < place.width():
        draw_fitted(
            on.painter,
            cut_top(place, _NAME_ROOM).adjusted(3, 0, 0, 0),
            on.say(band.name),
            SMALLEST,
            on.theme.muted,
            False,
        )


def draw_rule(rule: Rule, x: Scale, y: Scale | None, box: QRectF, on: PaneContext) -> None:
    words, color = document(on.say(rule.name or Text("")), SMALLEST), on.color(rule.ink)
    width, height = words.idealWidth(), words.size().height()
    outline(on.painter, color, 1.6, DASHED)
    if rule.x is not None:
        at = float(x.to_pixels(rule.x))
        on.painter.drawLine(QPointF(at, box.top()), QPointF(at, box.bottom()))
        corner = QPointF(at + 4 if at + 4 + width < box.right() else at - 4 - width, box.top())
    else:
        assert rule.y is not None and y is not None
        at = float(y.to_pixels(rule.y))
        on.painter.drawLine(QPointF(box.left(), at), QPointF(box.right(), at))
        corner = QPointF(box.right() - width - 2, at - height if at - height > box.top() else at + 1)
    if corner.x() >= box.left() - 5:
        draw_document(on.painter, corner, words, mix(color, on.theme.ink, 0.3))
