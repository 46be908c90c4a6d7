"""The whole picture: heading, legend, one to four plots with their sentences, and the panes around them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from ssl_core.arrays import Mask
from ssl_core.panes import Formula, Group, Pane, Slide, nothing_yet
from ssl_core.scenes.slides import is_title_page
from ssl_core.teaching.run_panes import code_pane
from ssl_core.text import Text

from ..i18n import language, tr
from . import layout as layouts
from .axes import axis_margins
from .boxes import cut_top
from .captions import Heading, draw_heading, draw_note, draw_score, draw_sentence, draw_title
from .choices import draw_choices
from .layout import FORMULA_HEIGHT, OBJECTIVE_HEIGHT, Layout, PlacedPane, covered_by_legend, lay_out
from .layout import MOST_SHOTS_WITH_PANES as MOST_SHOTS_WITH_PANES
from .legend import Legend, Switch, drag_key
from .look import Look
from .panes.context import Link, PaneContext, draw_pane, light_up
from .panes.slide import Anchor, draw_slide
from .pens import fill
from .plot import draw_plot
from .shot import Shot
from .shot_panes import chart_panes, formula_of, inside_of, why_of, with_inside_marks
from .slides.screens import last_screen_fits
from .type import SMALLEST, draw_line
from .viewport import Bounds, Viewport

NATURAL_SIZE = QSizeF(960, 36 * SMALLEST)
"""Type and symbols are sized for this height; a slide or a full screen scales them all."""
_NARROWEST = 400
_LEAST_CHART = QSizeF(190, 115)
_last_arranged: dict[Hashable, tuple[Legend, Layout]] = {}


@dataclass(frozen=True, eq=False)
class Stage:
    shots: Sequence[Shot]
    bounds: Bounds
    look: Look
    heading: Heading | None = None
    active: int = 0
    """The shot whose title stands out."""
    slide: Slide | None = None
    """Beside the plots, or with no shots in their place."""
    turns_screens: bool = False
    """A slide that runs on has arrows to click."""
    anchors: list[Anchor] = field(default_factory=list)
    """Where the slide has its links and arrows. Drawing fills it."""
    links: list[Link] = field(default_factory=list)
    """Where the panes show points. Drawing fills it."""
    switches: list[Switch] = field(default_factory=list)
    """Where the legend has its entries. Drawing fills it."""
    choice_boxes: list[QRectF] = field(default_factory=list)
    """Where the heading has its choices. Drawing fills it."""
    left_out: list[str] = field(default_factory=list)
    """The panes that had no room. Drawing fills it."""


def magnification(size: QSizeF, natural: QSizeF = NATURAL_SIZE) -> float:
    """It follows the height, so that the smallest letters keep their share of it. Only a tall strip gets less."""
    return min(
        size.height() / min(natural.height(), NATURAL_SIZE.height()), size.width() / min(natural.width(), _NARROWEST)
    )


def disputed_points(shots: Sequence[Shot]) -> Mask | None:
    """Where two plots have decided differently. Clusters are compared by the class that most of their points have."""
    decided = sorted((shot for shot in shots if shot.run and shot.frame), key=_is_clustering)
    if len(decided) < 2:
        return None
    rows, reference = [], decided[0].point_slots
    for shot in decided:
        slots = shot.point_slots
        if _is_clustering(shot) and (both := (slots >= 0) & (reference >= 0)).any():
            counts = np.zeros((slots.max() + 1, reference.max() + 1))
            np.add.at(counts, (slots[both], reference[both]), 1)
            slots = np.where(slots >= 0, counts.argmax(axis=1)[slots.clip(0)], slots)
        rows.append(slots)
    table = np.array(rows)
    return ((table >= 0) & (table != table.max(axis=0))).any(axis=0)


def _is_clustering(shot: Shot) -> bool:
    return shot.run is not None and len(shot.run.class_ids) == 0


def upright_height(stage: Stage, width: int) -> int:
    return layouts.upright_height(stage.shots, stage.bounds, stage.look, Legend(stage.shots, stage.look), width)


def layout_of(stage: Stage, size: QSizeF, legend: Legend | None = None) -> Layout:
    legend = legend or Legend(stage.shots, stage.look)
    has_own_title = stage.slide is not None and is_title_page(stage.slide.text)
    heading = stage.heading
    if has_own_title and heading:
        heading = replace(heading, title="") if heading.urgent else None
    return lay_out(size, stage.shots, stage.look, legend, heading, stage.slide is not None)


def _arranged(stage: Stage, size: QSizeF) -> tuple[Legend, Layout]:
    """All the frames of a step's motion share them, and so do most pictures of a drag."""
    is_drag = not stage.look.panes and all(
        shot.is_glimpse and shot.ghost and not shot.scene.target for shot in stage.shots
    )
    steps = [
        (drag_key(shot), shot.plane.is_layout, shot.plane.axis_names, shot.plane.note)
        if is_drag
        else (shot.scene, shot.plane, shot.ghost, shot.run, len(shot.run.log), shot.frame.index)
        for shot in stage.shots
        if shot.run and shot.frame
    ]
    slide = stage.slide and stage.slide.text
    key = (*steps, len(stage.shots), stage.look, stage.heading, slide, size.toTuple(), language())
    if key not in _last_arranged or not any(is_drag or shot.is_moving for shot in stage.shots):
        legend = Legend(stage.shots, stage.look)
        _last_arranged.clear()
        _last_arranged[key] = legend, layout_of(stage, size, legend)
    return _last_arranged[key]


def draw_stage(painter: QPainter, size: QSizeF, stage: Stage) -> list[Viewport]:
    """Paint the stage, and tell where each plot went."""
    look, theme = stage.look, stage.look.theme
    legend, layout = _arranged(stage, size)
    stage.left_out[:] = layout.left_out
    if any(pane.name == "inside" for pane in layout.panes):
        stage = replace(stage, shots=[with_inside_marks(shot, look) for shot in stage.shots])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.fillRect(QRectF(QPointF(), size), QColor(theme.paper))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _draw_heading(painter, layout, stage)
    if stage.slide is not None and not _gives_way(stage, layout):
        stage.anchors[:] = draw_slide(painter, layout.slide, stage.slide, not stage.shots, theme, stage.turns_screens)
    if not stage.shots:
        return []
    disputed = None if look.truth else disputed_points(stage.shots)  # The crosses say more.
    draw_note(painter, layout.note, stage.shots, theme.muted)
    for placed in layout.panes:
        _draw_pane(painter, placed, stage)
    views = [_draw_cell(painter, layout, stage, place) for place in range(len(stage.shots))]
    unseen = [draw_plot(painter, shot, view, look, disputed) for shot, view in zip(stage.shots, views, strict=True)]
    if look.legend:
        is_disputed = disputed is not None and bool(disputed.any())
        stage.switches[:] = legend.draw(painter, layout.legend, stage.shots, unseen, is_disputed)
    if look.point is not None:
        light_up(painter, stage.links, look.point, theme)
    return views


def _draw_heading(painter: QPainter, layout: Layout, stage: Stage) -> None:
    if (heading := stage.heading) is None or layout.heading.isEmpty():
        return
    if not layout.title.isEmpty():
        draw_heading(painter, layout.title, Heading(heading.title), stage.look)
    size = 19 if stage.shots or not heading.urgent else 24 if stage.slide else 30
    draw_heading(painter, layout.heading, heading, stage.look, size)
    if heading.choices and layout.grid:
        stage.choice_boxes[:] = draw_choices(painter, layout.choices, layout.grid, heading.choices, stage.look.theme)


def _gives_way(stage: Stage, layout: Layout) -> bool:
    """Once the run is under way the slide has been read, so it leaves rather than shrink past reading."""
    frame = stage.shots[0].frame if stage.shots else None
    if stage.slide is None or layout.grid is None or frame is None or frame.index == 0:
        return False
    return not last_screen_fits(stage.slide.text, layout.slide.size())


def _draw_cell(painter: QPainter, layout: Layout, stage: Stage, place: int) -> Viewport:
    """Draws the words around a plot, and gives the room between them."""
    shot, look, cell, is_alone = stage.shots[place], stage.look, layout.cells[place], len(stage.shots) == 1
    if not cell.title.isEmpty():
        draw_title(painter, cell.title, shot, look.theme.accent if place == stage.active else look.theme.ink)
    if not cell.sentence.isEmpty():
        draw_sentence(painter, cell.sentence, shot, 20 if is_alone else 16, look)
    if not cell.score.isEmpty():
        draw_score(painter, cell.score, shot, look)
    room, covered = cell.plot - axis_margins(shot.plane), covered_by_legend(layout, cell, look)
    view = Viewport.showing(stage.bounds, room.adjusted(0, -covered, 0, 0), shot.plane.aspect, shot.plane.stretch)
    view = view.without_top(covered)
    if look.point is not None and look.point < len(shot.scene):
        pixels = view.to_pixels(shot.plane.positions[[look.point]])
        if view.contains(pixels)[0]:
            stage.links.append(Link(np.array([look.point]), np.hstack([pixels - 14, pixels + 14]), True))
    return view


def _draw_pane(painter: QPainter, placed: PlacedPane, stage: Stage) -> None:
    shot, look, box = stage.shots[placed.shot], stage.look, QRectF(placed.box)
    pane: Pane | None = None
    if placed.name == "inside":
        pane = inside_of(shot, look) or nothing_yet(Text("The inside view appears with a run."))
    elif placed.name == "formula":
        pane = _fitted_formula(formula_of(shot, look), box)
    elif placed.name == "charts":
        pane = _fitted_charts(chart_panes(stage.shots), box)
    elif shot.run is not None:
        fill(painter, look.theme.panel)
        painter.drawRoundedRect(box, 6, 6)
        if placed.name == "why":
            pane, box = why_of(shot, look), box - QMarginsF(8, 4, 8, 2)
        else:
            log, title = shot.run.log, cut_top(box, 32).adjusted(10, 0, -6, 0)
            draw_line(painter, title, tr(log.guide.title), 17, look.theme.ink, bold=True)
            pane = code_pane(log.guide, log.params, shot.frame.lines if shot.frame else ())
    if pane is not None:
        draw_pane(pane, box, PaneContext(painter, shot, look, stage.links))


def _fitted_formula(pane: Pane | None, box: QRectF) -> Pane | None:
    """The step's formula stands beneath the objective, or beside it, or else in its place."""
    if not isinstance(pane, Group):
        return pane
    if box.height() >= OBJECTIVE_HEIGHT + FORMULA_HEIGHT:
        return replace(pane, shares=(OBJECTIVE_HEIGHT + 10, FORMULA_HEIGHT - 5))
    if box.width() > 700:
        return replace(pane, stacked=False, shares=(5, 4))
    objective, step = pane.panes
    return step if cast(Formula, step).latex else objective


def _fitted_charts(charts: Sequence[Pane], box: QRectF) -> Pane | None:
    across, down = int(box.width() / _LEAST_CHART.width()), int(box.height() / _LEAST_CHART.height())
    return Group(charts[: max(across, down)], stacked=down >= across) if charts else None
