"""Decision fields and boundaries, traced as contours so that they are vectors in every format."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from ssl_core.arrays import Floats
from ssl_core.fields import Field, LinearField
from ssl_core.runs.running import Run
from ssl_core.scenes.space import Space
from ssl_core.steps import Boundaries, Cells
from ssl_core.text import Text

from ..layers import Paint, draw_layer
from ..pens import DASHED, DOTTED, Dashes, draw_curve, draw_segments, fill, outline, polygon, restore_clip
from ..shot import Shot
from ..theme import FIELD_BANDS, Theme, mix
from ..viewport import Viewport
from .table import Depth, LegendEntry, Plot, draws, line_swatch, shows_fields

_GRID_CELLS, _GLIMPSE_CELLS = 16_000, 1_500
_TIE = 1e-9
_BAND_LEVELS = np.linspace(_TIE, 1, FIELD_BANDS).tolist()
_SURE_ODDS = 19
"""Odds that get the deepest shade."""
_CLOUD_RADIUS = 1.5
"""Points this small are so many that they would bury a line under them."""
_LINE_STYLES = ((), (5.0, 2.0), (1.2, 1.4), (6.0, 1.5, 1.2, 1.5))


class _Grid(NamedTuple):
    """Where a field is sampled: pixels from the viewport's left and top edge."""

    xs: tuple[float, ...]
    ys: tuple[float, ...]


def _is_flat(field: Field) -> bool:
    """A plane is exact between its corners."""
    return isinstance(field, LinearField) and field.weights.size == 2


@lru_cache(maxsize=16)
def _even_grid(width: float, height: float, flat: bool, cells: int = _GRID_CELLS) -> _Grid:
    """With an odd number of lines, so that every other one still reaches both edges."""
    pair = np.inf if flat else 2 * np.sqrt(width * height / cells)
    return _Grid(*(tuple(np.linspace(0, side, 2 * int(side / pair) + 3).tolist()) for side in (width, height)))


def _grid_of_cells(cells: Cells, space: Space, view: Viewport) -> _Grid:
    """Just inside both ends of each bin, so that the boundary runs exactly along the bins' edges."""
    axes = []
    for axis, (start, side) in enumerate(((view.left, view.width), (view.top, view.height))):
        edges = view.to_pixels(space.to_canvas(np.column_stack([cells.edges[axis]] * 2)))[:, axis] - start
        axes.append(tuple(np.unique(np.concatenate([[0, side], edges - 0.05, edges + 0.05]).clip(0, side)).tolist()))
    return _Grid(*axes)


@lru_cache(maxsize=48)
def _scores(field: Field, space: Space, view: Viewport, grid: _Grid) -> Floats:
    """Shape (classes, rows, columns)."""
    xs = view.x + (np.array(grid.xs) - view.width / 2) * view.unit_x
    ys = view.y - (np.array(grid.ys) - view.height / 2) * view.unit_y
    if space.is_canvas:
        scores = field.on_grid(space.from_canvas(xs, 0), space.from_canvas(ys, 1))
    else:
        scores = np.repeat(field.scores(space.from_canvas(xs, 0)[:, None])[None], len(ys), axis=0)
    scores = np.ascontiguousarray(scores.transpose(2, 0, 1), dtype=float)
    if not np.isfinite(scores).all():
        scores = np.nan_to_num(scores)
    if scores.min() >= 0 and np.abs(scores.sum(axis=0) - 1).max() < 1e-5:
        # Probabilities jump where their logarithms slope, so only those trace smoothly and slide between steps.
        return np.log(np.maximum(scores, 1e-200)) / np.log(_SURE_ODDS)
    return scores


def _regions_of(shot: Shot, field: Field, old: Field | None, view: Viewport) -> "Regions":
    """On the way from the `old` field, if the shot is moving."""
    assert shot.run is not None and shot.frame is not None
    if not shot.is_moving or old is None or old.classes != field.classes:
        old = field
    if shot.frame.cells:
        grid = _grid_of_cells(shot.frame.cells, shot.run.space, view)
    else:
        cells = _GLIMPSE_CELLS if shot.is_glimpse else _GRID_CELLS
        grid = _even_grid(view.width, view.height, _is_flat(field) and _is_flat(old), cells)
    if shot.is_glimpse:
        return Regions(_scores(field, shot.run.space, view, grid), view, grid, is_moving=True)
    if old is field:
        return _still_regions(field, shot.run.space, view, grid)
    # In motion the eye cannot tell half the resolution.
    stride = 1 if shot.frame.cells else 2
    scores = shot.glide(*(_scores(each, shot.run.space, view, grid)[:, ::stride, ::stride] for each in (old, field)))
    return Regions(scores, view, _Grid(grid.xs[::stride], grid.ys[::stride]), is_moving=True)


@lru_cache(maxsize=48)
def _still_regions(field: Field, space: Space, view: Viewport, grid: _Grid) -> "Regions":
    return Regions(_scores(field, space, view, grid), view, grid)


def _leads(scores: Floats) -> Floats:
    """Each class's score less the best of the others'."""
    if len(scores) == 2:
        return scores - scores[::-1]
    second, best = np.partition(scores, -2, axis=0)[-2:]
    return scores - np.where(scores == best, second, best)


@lru_cache(maxsize=16)
def _mesh(grid: _Grid, left: float, top: float) -> tuple[Floats, ...]:
    return np.meshgrid(np.add(grid.xs, left), np.add(grid.ys, top))


class _Contours:
    def __init__(self, heights: Floats, xs: Floats, ys: Floats) -> None:
        self.highest = heights.max()
        # The checks of `contour_generator` take longer than tracing a coarse grid.
        self._tracer = SerialContourGenerator(
            xs,
            ys,
            heights,
            None if (known := np.isfinite(heights)).all() else ~known,  # type: ignore[arg-type]
            corner_mask=True,
            line_type=LineType.Separate,
            fill_type=FillType.ChunkCombinedOffset,
            quad_as_tri=False,
            z_interp=ZInterp.Linear,
        )
        self._paths: dict[float, QPainterPath] = {}
        self._lines: dict[float, list[Floats]] = {}

    def above(self, level: float) -> QPainterPath:
        if level in self._paths:
            return self._paths[level]
        path = self._paths[level] = QPainterPath()
        (corners,), (offsets,) = self._tracer.filled(level, np.inf)  # type: ignore[misc]
        if corners is not None and offsets is not None:
            for start, end in pairwise(offsets.tolist()):
                path.addPolygon(polygon(corners[start:end]))
        return path

    def lines(self, level: float) -> list[Floats]:
        if level not in self._lines:
            self._lines[level] = [np.asarray(line) for line in self._tracer.lines(level)]
        return self._lines[level]

    def draw_level(self, painter: QPainter, level: float, is_moving: bool) -> None:
        for line in self.lines(level):
            draw_curve(painter, line, is_moving)


class Regions:
    """Where each column of a field's scores is in the lead."""

    def __init__(self, scores: Floats, view: Viewport, grid: _Grid, is_moving: bool = False) -> None:
        self.is_moving = is_moving
        xs, ys = _mesh(grid, view.left, view.top)
        leads = enumerate(_leads(scores))
        self.contours = {column: _Contours(lead, xs, ys) for column, lead in leads if lead.max() > _TIE}

    @cached_property
    def border_box(self) -> QRectF:
        """With room for the pen."""
        lines = [line for region in self.contours.values() for line in region.lines(0)]
        return polygon(np.vstack(lines)).boundingRect().adjusted(-3, -3, 3, 3) if lines else QRectF()

    def draw_borders(self, painter: QPainter) -> None:
        # Two regions share one border; tracing it twice would fill the gaps of a dashed line.
        regions = list(self.contours.values())
        for region in regions if len(regions) > 2 else regions[1:]:
            region.draw_level(painter, 0, self.is_moving)


def border_pixels(field: Field, space: Space, view: Viewport, count: int) -> Floats:
    """`count` places along the longest piece of a field's boundary, or none if it is out of view."""
    regions = _still_regions(field, space, view, _even_grid(view.width, view.height, _is_flat(field)))
    line = max((line for region in regions.contours.values() for line in region.lines(0)), key=len, default=None)
    if line is None:
        return np.empty((0, 2))
    along = np.linspace(0, len(line) - 1, count)
    return np.column_stack([np.interp(along, np.arange(len(line)), axis) for axis in line.T])


@lru_cache(maxsize=1)
def _field_regions(plot: Plot, field: Field) -> Regions:
    """The bands and the boundary share one tracing."""
    return _regions_of(plot.shot, field, plot.before(Field), plot.view)  # type: ignore[type-abstract]


def _bands_swatch(painter: QPainter, at: QPointF, theme: Theme) -> None:
    for slot in (0, 1):
        painter.fillRect(
            QRectF(at.x() - 10 + 10 * slot, at.y() - 7, 10, 14), QColor(theme.band_color(slot, FIELD_BANDS))
        )


def _bands_entry(fields: Sequence[Field], theme: Theme) -> list[LegendEntry]:
    return [LegendEntry(Text("regions"), partial(_bands_swatch, theme=theme))]


@draws(Field, Depth.BANDS, needs="regions", fades_in=True, legend=_bands_entry)
def draw_bands(plot: Plot, field: Field) -> None:
    regions = _field_regions(plot, field)

    def paint(painter: QPainter) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for column, region in regions.contours.items():
            slot = plot.shot.slot(field.classes[column] if field.classes else column)
            for band, level in enumerate(_BAND_LEVELS):
                if level < region.highest:
                    painter.fillPath(region.above(level), QColor(plot.theme.band_color(slot, band)))
        painter.restore()

    _draw_regions(plot, "bands", regions, paint)


def _draw_regions(plot: Plot, name: str, regions: Regions, paint: Paint) -> None:
    if regions.is_moving:
        paint(plot.painter)
    else:
        plot.draw_still(name, regions, paint)


@draws(None, Depth.BOUNDARIES)
def draw_ghost(plot: Plot) -> None:
    ghost, view = plot.shot.ghost, plot.view
    field = ghost and _last_field(ghost, len(ghost.log))
    if ghost and field and shows_fields(ghost.space) and plot.shows("before the edit"):
        regions = _still_regions(field, ghost.space, view, _even_grid(view.width, view.height, _is_flat(field)))

        def paint(painter: QPainter) -> None:
            outline(painter, plot.theme.undecided, 3, DOTTED)
            regions.draw_borders(painter)

        if plot.shot.is_glimpse:
            draw_layer(plot.painter, "ghost", regions.border_box & view.box, (regions, plot.theme), paint)
        else:
            paint(plot.painter)


@lru_cache(maxsize=4)
def _last_field(run: Run, length: int) -> Field | None:
    return run.log[length - 1].get(Field)  # type: ignore[type-abstract]


def _boundary_entries(fields: Sequence[Field], theme: Theme) -> Iterator[LegendEntry]:
    yield LegendEntry(Text("boundary"), line_swatch(theme.ink, 2))
    if any(field.margins for field in fields):
        yield LegendEntry(Text("margin"), line_swatch(theme.muted, 1.4, DASHED))


@draws(Field, Depth.BOUNDARIES, needs="regions", fades_in=True, legend=_boundary_entries)
def draw_boundary_under_points(plot: Plot, field: Field) -> None:
    if plot.radius > _CLOUD_RADIUS:
        _draw_boundary(plot, field)


@draws(Field, Depth.ON_POINTS, needs="regions", fades_in=True)
def draw_boundary_over_a_cloud(plot: Plot, field: Field) -> None:
    if plot.radius <= _CLOUD_RADIUS:
        _draw_boundary(plot, field)


def _draw_boundary(plot: Plot, field: Field) -> None:
    if plot.shot.frame and plot.shot.frame.boundaries:
        return
    regions = _field_regions(plot, field)
    if len(regions.contours) < 2:
        plot.out_of_view.add("boundary")
    if all(region.highest < 1 for region in regions.contours.values()):
        plot.out_of_view.add("margin")

    def paint(painter: QPainter) -> None:
        if field.margins and plot.shows("margin"):
            outline(painter, plot.theme.muted, 1.4, DASHED)
            for region in regions.contours.values():
                region.draw_level(painter, 1, regions.is_moving)
        if plot.shows("boundary"):
            outline(painter, plot.theme.ink, 2)
            regions.draw_borders(painter)

    _draw_regions(plot, "boundary", regions, paint)


def learner_style(place: int, theme: Theme) -> tuple[str, Dashes]:
    """A color and dashes for the boundaries of one name. The colors are those that classes get last."""
    return (theme.ink, theme.classes[5], theme.classes[3], theme.muted)[place % 4], _LINE_STYLES[place % 4]


def _learner_entries(marks: Sequence[Boundaries], theme: Theme) -> Iterator[LegendEntry]:
    for place, name in enumerate(dict.fromkeys(name for mark in marks for name in mark.names)):
        color, dashes = learner_style(place, theme)
        yield LegendEntry(name, line_swatch(color, 2.2, dashes))
    if any(mark.show_disagreement for mark in marks):
        yield LegendEntry(Text("they disagree"), partial(_hatched_swatch, theme=theme))


@draws(Boundaries, Depth.BOUNDARIES, needs="regions", fades_in=True, legend=_learner_entries)
def draw_learners(plot: Plot, boundaries: Boundaries) -> None:
    painter, shot, view, theme = plot.painter, plot.shot, plot.view, plot.theme
    earlier = old.fields if (old := plot.before(Boundaries)) else ()
    olds = earlier if len(earlier) == len(boundaries.fields) else [None] * len(boundaries.fields)
    regions = [_regions_of(shot, new, old, view) for new, old in zip(boundaries.fields, olds, strict=True)]
    if boundaries.show_disagreement and plot.shows("they disagree"):
        _hatch(painter, _disagreement(*regions), view, theme)
    assert shot.run is not None
    names = _learner_names(shot.run, len(shot.run.log))
    for place, name in enumerate(boundaries.names):
        color, dashes = learner_style(names.index(name), theme)
        plain_width = 1.7 if len(boundaries.fields) > 4 else 2.4
        outline(painter, color, 3.8 if place == boundaries.active else plain_width, dashes)
        if plot.shows(str(name)):
            regions[place].draw_borders(painter)


@lru_cache(maxsize=4)
def _learner_names(run: Run, length: int) -> list[Text]:
    """Every boundary's name in the log, so that a learner keeps its style from step to step."""
    return list(dict.fromkeys(name for _, mark in run.log.stated(Boundaries) for name in mark.names))


@lru_cache(maxsize=4)
def _disagreement(*regions: Regions) -> QPainterPath:
    """Where the first learner's class is not some other learner's."""
    path = QPainterPath()
    for column, region in regions[0].contours.items():
        own = region.above(0)
        for other in (each.contours.get(column) for each in regions[1:]):
            path = path.united(own.subtracted(other.above(0)) if other else own)
    return path


def _hatch(painter: QPainter, area: QPainterPath, view: Viewport, theme: Theme) -> None:
    painter.save()
    fill(painter, theme.paper)
    painter.drawPath(area)
    painter.setClipPath(area, Qt.ClipOperation.IntersectClip)
    hatching = partial(_draw_hatching, corner=view.box.topLeft(), width=view.width, height=view.height, theme=theme)
    draw_layer(painter, "hatching", view.box, (view, theme), hatching)
    restore_clip(painter)


def _hatched_swatch(painter: QPainter, at: QPointF, theme: Theme) -> None:
    box = QRectF(at.x() - 10, at.y() - 7, 20, 14)
    painter.save()
    painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
    _draw_hatching(painter, box.topLeft(), box.width(), box.height(), theme)
    restore_clip(painter)
    outline(painter, theme.rule, 1)
    painter.drawRect(box)


def _draw_hatching(painter: QPainter, corner: QPointF, width: float, height: float, theme: Theme) -> None:
    starts = corner.x() + np.arange(0, width + height, 9)
    tops = np.column_stack([starts, np.full(len(starts), corner.y())])
    outline(painter, mix(theme.paper, theme.muted, 0.35), 1)
    draw_segments(painter, np.stack([tops, tops + (-height, height)], axis=1))
