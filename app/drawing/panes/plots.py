"""Small plots of the scene's points, and points as pictures."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QMarginsF, QRectF
from PySide6.QtGui import QColor, QImage

from ssl_core.panes import Pictures, SmallPlot
from ssl_core.runs.running import Run
from ssl_core.scenes.space import Plane, Space
from ssl_core.text import Text

from ..axes import axis_margins
from ..pens import outline
from ..plot import draw_plot
from ..type import SMALLEST, draw_fitted
from ..viewport import Bounds, Viewport
from .context import PaneContext, draws_pane

_FLAT = Space(np.empty((0, 2)), np.zeros(2, bool), np.eye(2), np.zeros(2))
_LARGEST_PICTURE, _PICTURE_MARGIN, _CAPTION = 110, 4, 21


@lru_cache(maxsize=4)
def _in_the_plane(run: Run) -> Run:
    return replace(run, space=_FLAT)


@draws_pane
def draw_small_plot(pane: SmallPlot, box: QRectF, on: PaneContext) -> None:
    shot, frame = on.shot, on.shot.frame
    assert shot.run is not None and frame is not None
    frame = replace(
        frame,
        labels=frame.labels if pane.labels is None else pane.labels,
        confidence=frame.confidence if pane.confidence is None else pane.confidence.clip(0, 1),
        marks={"focus": frame.focus} | {mark.mark_name: mark for mark in pane.marks},
    )
    plane = Plane(pane.positions, pane.axis_names or (Text(""), Text("")), None, pane.aspect)
    shot = replace(shot, plane=plane, run=_in_the_plane(shot.run), frame=frame, before=None, blend=1, ghost=None)
    inner = box.marginsRemoved(axis_margins(plane)) if pane.axis_names else box
    view = Viewport.showing(Bounds.around(pane.positions), inner.adjusted(1, 1, -1, -1), pane.aspect)
    draw_plot(on.painter, shot, view, replace(on.look, numbers=False))
    pixels = view.to_pixels(pane.positions)
    on.link(np.arange(len(pixels)), np.hstack([pixels - 9, pixels + 9]), is_round=True)


@draws_pane
def draw_pictures(pane: Pictures, box: QRectF, on: PaneContext) -> None:
    count, caption = len(pane.points), _CAPTION * bool(pane.captions)

    def side_with(columns: int) -> float:
        return min(box.width() / columns, box.height() / -(-count // columns) - caption, _LARGEST_PICTURE)

    columns = max(range(count, 0, -1), key=side_with, default=1)
    side = side_with(columns) if count else 0
    if side <= 2 * _PICTURE_MARGIN:
        return
    left = box.center().x() - columns * side / 2
    paper, ink = (np.array(QColor(name).getRgb())[:3] for name in (on.theme.paper, on.theme.ink))
    for place, (image, point) in enumerate(zip(pane.images, pane.points, strict=True)):
        row, column = divmod(place, columns)
        cell = QRectF(left + column * side, box.top() + row * (side + caption), side, side)
        frame = cell - QMarginsF(*[_PICTURE_MARGIN] * 4)
        colors = image if image.ndim == 3 else paper + (ink - paper) * image.clip(0, 1)[..., None]
        pixels, (height, width) = np.ascontiguousarray(colors, np.uint8), image.shape[:2]
        spare = frame.width() / 2 * (1 - np.array([width, height]) / max(width, height))
        frame -= QMarginsF(*spare, *spare)
        picture = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888)
        # Enlarged first, so that no viewer blurs it.
        on.painter.drawImage(frame, picture.scaled(picture.size() * max(128 // max(width, height), 1)))
        outline(on.painter, on.theme.class_color(int(on.shot.point_slots[point])), 2.5)
        on.painter.drawRect(frame)
        if point in on.focus:
            outline(on.painter, on.theme.focus, 2)
            on.painter.drawRect(cell.adjusted(1, 1, -1, -1))
        on.link([point], np.array([cell.getCoords()]))
        if pane.captions:
            below = QRectF(cell.left(), cell.bottom() - 2, side, _CAPTION)
            draw_fitted(on.painter, below, on.say(pane.captions[place]), SMALLEST, on.theme.ink)
