"""The whole picture: heading, legend, one to four plots with their sentences, and the panes around them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import cast

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from ssl_core.arrays import Mask
from ssl_core.panes import Group, Pane, Slide, nothing_yet
from ssl_core.teaching.run_panes import code_pane
from ssl_core.text import Text

from ..i18n import say, tr
from .axes import axis_margins
from .boxes import cut_bottom, cut_left, cut_right, cut_top
from .captions import (
    LINE_HEIGHT,
    Heading,
    draw_heading,
    draw_score,
    draw_sentence,
    draw_title,
    progress,
    question_height,
)
from .legend import ROW_HEIGHT, Legend
from .look import Look
from .panes.context import Link, PaneContext, draw_pane, light_up
from .pens import fill
from .plot import draw_plot
from .shot import Shot
from .shot_panes import chart_panes, formula_of, inside_of, why_of, with_inside_marks
from .type import draw_line, text_width
from .viewport import Bounds, Viewport

NATURAL_SIZE = QSizeF(960, 540)
"""Type and symbols are sized for this; a slide or a full screen scales them all."""

_MARGIN, _GUTTER = 10, 12
_HEADING, _TITLE, _SENTENCE, _CHARTS = 46, 24, 56, 124
_FORMULA, _OBJECTIVE = 46, 112
_SLIDE_MARGINS = QMarginsF(40, 24, 40, 24)
MOST_SHOTS_WITH_PANES = 2
"""With more plots there is no room for an inside view or a formula beside each."""
_NARROWEST_CELL = 0.55
"""Width over height, for a comparison's plots in one row."""
_UPRIGHT_PLOT, _UPRIGHT_COMPARED_PLOT, _UPRIGHT_INSIDE = (230, 285), (190, 230), 340
"""Heights in an upright stage. A plot has a least and a greatest, which a phone on its side can still show."""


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
    links: list[Link] = field(default_factory=list)
    """Where the panes show points. Drawing fills it."""


def magnification(size: QSizeF) -> float:
    return min(size.width() / NATURAL_SIZE.width(), size.height() / NATURAL_SIZE.height())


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


def _with_fitting_panes(stage: Stage) -> Stage:
    if len(stage.shots) > MOST_SHOTS_WITH_PANES:
        return replace(stage, look=replace(stage.look, inside=None, formula=False))
    return stage


def upright_height(stage: Stage, width: int) -> int:
    """What an upright stage needs for its legend, plots and panes. A heading or a slide needs more."""
    stage = _with_fitting_panes(stage)
    look, bounds, plane = stage.look, stage.bounds, stage.shots[0].plane
    is_alone, margins = len(stage.shots) == 1, axis_margins(plane)
    plot = (width - margins.left() - 2 * _MARGIN) * bounds.height / (bounds.width * plane.aspect or 1e-300)
    cell = np.clip(plot, *(_UPRIGHT_PLOT if is_alone and look.inside is None else _UPRIGHT_COMPARED_PLOT))
    cell += margins.bottom() + LINE_HEIGHT + (_SENTENCE * look.caption if is_alone else _TITLE + 80 * look.caption)
    cell += _UPRIGHT_INSIDE * (look.inside is not None) + _OBJECTIVE * look.formula
    cell += _CHARTS * _has_charts_beneath(stage)
    above = 2 * ROW_HEIGHT * look.legend + LINE_HEIGHT * (plane.note is not None) + 14
    return round(above + len(stage.shots) * cell + _upright_side_height(stage))


def _upright_side_height(stage: Stage) -> int:
    look, is_alone = stage.look, len(stage.shots) == 1
    rows = 340 * (look.pseudocode and is_alone) + (420 if stage.shots[0].scene.picture else 210) * look.why * len(
        stage.shots
    )
    return (rows + 280 * (look.charts and not _has_charts_beneath(stage)) + 70 * is_alone) * _has_side(stage)


def draw_stage(painter: QPainter, size: QSizeF, stage: Stage) -> list[Viewport]:
    """Paint the stage, and tell where each plot went."""
    stage = _with_fitting_panes(stage)
    if stage.look.inside is not None:
        stage = replace(stage, shots=[with_inside_marks(shot, stage.look) for shot in stage.shots])
    look, theme = stage.look, stage.look.theme
    free = QRectF(QPointF(), size)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.fillRect(free, QColor(theme.paper))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if stage.heading is not None:
        height = question_height(stage.heading.words, free.width() - 24, _HEADING) if stage.heading.urgent else _HEADING
        draw_heading(painter, cut_top(free, height), stage.heading, look)
    if stage.slide is not None:
        box = (
            cut_left(free, round(free.width() * 0.4)).adjusted(20, 14, -8, -12)
            if stage.shots
            else free - _SLIDE_MARGINS
        )
        draw_pane(stage.slide, box, PaneContext(painter, cast(Shot, None), look, []))  # A slide reads no shot.
    if not stage.shots:
        return []
    free = free.marginsRemoved(QMarginsF(_MARGIN / 2, 6, _MARGIN, 4))
    if _has_side(stage) and look.upright:
        _draw_side(painter, cut_bottom(free, _upright_side_height(stage)).adjusted(4, 6, 0, 0), stage)
    elif _has_side(stage):
        share, widest = (0.36, 340) if look.inside is None and len(stage.shots) == 1 else (0.3, 290)
        side = cut_right(free, round(min(free.width() * share, widest)) + _GUTTER)
        _draw_side(painter, side.adjusted(_GUTTER, 2, 0, -6), stage)
    plane = stage.shots[0].plane
    indent = axis_margins(plane).left()
    covered = 0
    if look.legend:
        legend = Legend(stage.shots, look, free.width() - indent)
        legend.draw(painter, cut_top(free, legend.height + 4).topLeft() + QPointF(indent, 0))
        covered = ROW_HEIGHT * (look.steady and legend.height > ROW_HEIGHT)
    if plane.note is not None:
        draw_line(painter, cut_top(free, LINE_HEIGHT).adjusted(indent, -3, 0, 0), say(plane.note), 13, theme.muted)
    disputed = None if look.truth else disputed_points(stage.shots)  # The crosses say more.
    views = []
    for place, box in enumerate(_cells(free.adjusted(0, -covered, 0, 0), len(stage.shots), look.upright)):
        lost = covered * (box.top() < free.top())
        views.append(_draw_cell(painter, box.adjusted(0, lost, 0, 0), lost, stage, place, disputed))
    if look.point is not None:
        light_up(painter, stage.links, look.point, theme)
    return views


def _has_side(stage: Stage) -> bool:
    look = stage.look
    return look.why or (look.pseudocode and len(stage.shots) == 1) or (look.charts and not _has_charts_beneath(stage))


def _has_charts_beneath(stage: Stage) -> bool:
    """Where the side has no room for them, or where a side for them alone would squeeze the inside view."""
    look = stage.look
    is_crowded = look.pseudocode and look.why
    return (
        look.charts
        and len(stage.shots) == 1
        and (is_crowded or (look.inside is not None and not (look.pseudocode or look.why)))
    )


def _draw(painter: QPainter, box: QRectF, pane: Pane | None, stage: Stage, shot: Shot) -> None:
    if pane is not None:
        draw_pane(pane, box, PaneContext(painter, shot, stage.look, stage.links))


def _draw_side(painter: QPainter, box: QRectF, stage: Stage) -> None:
    """The pseudocode, the charts and "Why?", one above another."""
    look, first = stage.look, stage.shots[0]
    if first.run is None:
        return
    fill(painter, look.theme.panel)
    painter.drawRoundedRect(box, 6, 6)
    rows: list[tuple[Pane | None, Shot, float, int]] = []  # Each with its share of the height, and its side margin.
    if len(stage.shots) == 1:
        log = first.run.log
        draw_line(painter, cut_top(box, 34).adjusted(10, 0, -6, 0), tr(log.guide.title), 17, look.theme.ink, bold=True)
        draw_score(painter, cut_bottom(box, 28).adjusted(10, 0, -10, 0), first, look)
        if look.pseudocode:
            rows.append((code_pane(log.guide, log.params, first.frame.lines if first.frame else ()), first, 5, 0))
    if look.charts and not _has_charts_beneath(stage):
        rows += [(pane, first, 2, 8) for pane in chart_panes(stage.shots)[: 2 if rows or look.why else None]]
    if look.why:
        rows += [(why_of(shot, look), shot, 7 if shot.scene.picture else 3, 8) for shot in stage.shots]
    unit = box.height() / sum(share for _, _, share, _ in rows) if rows else 0
    for pane, shot, share, margin in rows:
        _draw(painter, cut_top(box, unit * share).adjusted(margin, margin / 2, -margin, 0), pane, stage, shot)


def _cells(free: QRectF, count: int, upright: bool) -> list[QRectF]:
    columns = count if count <= 2 or free.width() > _NARROWEST_CELL * count * free.height() else 2
    columns = 1 if upright else columns
    rows = -(-count // columns)
    width, height = (free.width() - 4 * (columns - 1)) / columns, free.height() / rows
    return [
        QRectF(free.left() + (width + 4) * (place % columns), free.top() + height * (place // columns), width, height)
        for place in range(count)
    ]


def _draw_cell(painter: QPainter, free: QRectF, lost: int, stage: Stage, place: int, disputed: Mask | None) -> Viewport:
    """The plot keeps the scale that it had before its cell `lost` its top pixels."""
    shot, look = stage.shots[place], stage.look
    margins = axis_margins(shot.plane)
    free = free.marginsRemoved(QMarginsF(margins.left(), 0, 0, 0))
    if len(stage.shots) == 1:
        if look.caption:
            draw_sentence(painter, cut_bottom(free, _SENTENCE).adjusted(8 - margins.left(), 0, 0, 0), shot, 19, look)
        if look.score and not _has_side(stage):
            draw_score(painter, cut_bottom(free, LINE_HEIGHT), shot, look)
    elif len(stage.shots) > 2 and not look.upright and free.width() > 1.4 * free.height():
        _draw_words_beside(painter, free, stage, place)
    else:
        _draw_words_around(painter, free, stage, place)
    _draw_panes(painter, free, stage, shot)
    room = free.adjusted(0, -lost, 0, -margins.bottom())
    view = Viewport.showing(stage.bounds, room, shot.plane.aspect, shot.plane.is_stretched).without_top(lost)
    draw_plot(painter, shot, view, look, disputed)
    if look.point is not None and look.point < len(shot.scene):
        pixels = view.to_pixels(shot.plane.positions[[look.point]])
        if view.contains(pixels)[0]:
            stage.links.append(Link(np.array([look.point]), np.hstack([pixels - 14, pixels + 14]), True))
    return view


def _draw_panes(painter: QPainter, free: QRectF, stage: Stage, shot: Shot) -> None:
    """The formula, the charts beneath and the inside view. `free` shrinks to what is left for the plot."""
    look, to_edge = stage.look, -axis_margins(shot.plane).left()
    if look.formula:
        pane = formula_of(shot, look)
        if isinstance(pane, Group) and free.width() > 600:
            pane = replace(pane, stacked=False)
        height = _FORMULA if not isinstance(pane, Group) else _OBJECTIVE if pane.stacked else _OBJECTIVE * 0.7
        _draw(painter, cut_bottom(free, height).adjusted(to_edge + 4, 4, 0, 0), pane, stage, shot)
    if _has_charts_beneath(stage):
        _draw(painter, cut_bottom(free, _CHARTS).adjusted(to_edge, 0, 0, 0), Group(chart_panes([shot])), stage, shot)
    if look.inside is None:
        return
    if look.upright:
        box = cut_bottom(free, _UPRIGHT_INSIDE).adjusted(to_edge + 4, 4, 0, 0)
    elif len(stage.shots) == 1 and free.width() > 1.2 * free.bottom():  # A second row of the legend must not tip this.
        box = cut_right(free, round(free.width() * 0.52)).adjusted(_GUTTER, 0, 0, -2)
    else:
        box = cut_bottom(free, round(free.height() * 0.55)).adjusted(to_edge, 0, 0, 0)
    _draw(painter, box, inside_of(shot, look) or nothing_yet(Text("The inside view appears with a run.")), stage, shot)


def _draw_words_around(painter: QPainter, free: QRectF, stage: Stage, place: int) -> None:
    """The title above and the rest below. `free` shrinks to what is left for the plot."""
    shot, look = stage.shots[place], stage.look
    title_fits = all(text_width(say(each.title), 15, True) < free.width() for each in stage.shots if each.title)
    draw_title(painter, cut_top(free, _TITLE if title_fits else 40), shot, _title_color(stage, place), centered=True)
    if look.caption:
        height = 44 if free.height() < 300 else 62 if free.width() > 400 else 80
        draw_sentence(painter, cut_bottom(free, height), shot, 16 if free.width() > 400 else 15, look)
    draw_score(painter, cut_bottom(free, LINE_HEIGHT), shot, look)


def _draw_words_beside(painter: QPainter, free: QRectF, stage: Stage, place: int) -> None:
    """In a low cell, words above and below would leave the plot no height."""
    shot, look = stage.shots[place], stage.look
    free.setTop(free.top() + 4)
    column = free.adjusted(free.width() - min(free.width() * 0.4, 230), 0, 0, -axis_margins(shot.plane).bottom())
    free.setRight(column.left() - 10)
    draw_title(painter, cut_top(column, 42), shot, _title_color(stage, place), centered=False)
    step, accuracy = progress(shot)
    draw_line(painter, cut_bottom(column, 17), step, 13, look.theme.muted)
    draw_line(painter, cut_bottom(column, LINE_HEIGHT), accuracy, 15, look.theme.ink, bold=True)
    if look.caption:
        draw_sentence(painter, column, shot, 15, look, centered=False)


def _title_color(stage: Stage, place: int) -> str:
    return stage.look.theme.accent if place == stage.active else stage.look.theme.ink
