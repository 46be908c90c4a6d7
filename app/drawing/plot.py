"""One plot: every mark of a shot, back to front."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from ssl_core.arrays import Floats, Mask
from ssl_core.scenes.space import Plane

from .axes import draw_axes
from .look import Look
from .marks.points import without_hidden
from .marks.table import TABLE, Plot, is_switched_off
from .pens import is_raster, restore_clip
from .shot import Shot
from .symbols import point_radius
from .viewport import Viewport

_MOST_VECTOR_POINTS, _MOST_VECTOR_EDGES = 5_000, 30_000
_EMBEDDED_RATIO = 3
_LAYOUT_RADIUS = 3.0


def draw_plot(painter: QPainter, shot: Shot, view: Viewport, look: Look, disputed: Mask | None = None) -> set[str]:
    """Gives the entries of the legend whose marks are out of view."""
    out_of_view = set[str]()
    n_edges = len(shot.frame.edges.pairs) if shot.frame and shot.frame.edges else 0
    if is_raster(painter) or (len(shot.scene) <= _MOST_VECTOR_POINTS and n_edges <= _MOST_VECTOR_EDGES):
        out_of_view = _draw_marks(painter, shot, view, look, disputed)
    else:
        painter.drawImage(view.box, _as_picture(shot, view, look, disputed))
    draw_axes(painter, shot.plane, view, look.theme)
    return out_of_view


def _as_picture(shot: Shot, view: Viewport, look: Look, disputed: Mask | None) -> QImage:
    """For a plot with more shapes than a PDF or SVG viewer can bear."""
    picture = QImage((view.box.size() * _EMBEDDED_RATIO).toSize(), QImage.Format.Format_RGB32)
    picture.fill(look.theme.paper)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(_EMBEDDED_RATIO, _EMBEDDED_RATIO)
        painter.translate(-view.left, -view.top)
        _draw_marks(painter, shot, view, look, disputed)
    return picture


@lru_cache(maxsize=4)
def _placed(plane: Plane, view: Viewport) -> tuple[Floats, Mask, float]:
    """Each point's pixel, which points are in view, and their radius."""
    pixels = view.to_pixels(plane.positions)
    visible = view.contains(pixels, margin=12)
    pixels.flags.writeable = visible.flags.writeable = False
    count, area = int(visible.sum()), view.width * view.height
    radius = point_radius(count, area)
    if plane.is_layout:  # It has no regions, so its symbols alone must show the classes.
        radius = max(radius, min(point_radius(count, 3 * area), _LAYOUT_RADIUS))
    return pixels, visible, radius


def _draw_marks(painter: QPainter, shot: Shot, view: Viewport, look: Look, disputed: Mask | None) -> set[str]:
    pixels, visible, radius = _placed(shot.plane, view)
    plot = Plot(painter, shot, view, look, pixels, without_hidden(visible, shot, look), radius, disputed)
    painter.save()
    painter.setClipRect(view.box, Qt.ClipOperation.IntersectClip)
    for row in TABLE:
        if row.kind is None:
            row.draw(plot)
        elif shot.frame and (mark := shot.frame.get(row.kind)) and row.is_true_in(plot.space):
            if is_switched_off(row, mark, shot, look.theme):
                continue
            # A mark that the step before did not have has nowhere to glide from.
            is_new = row.fades_in and shot.is_moving and plot.before(row.kind) is None
            painter.setOpacity(shot.blend if is_new else 1)
            row.draw(plot, mark)
            painter.setOpacity(1)
    restore_clip(painter)
    return plot.out_of_view
