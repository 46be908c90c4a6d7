"""The whole picture: heading, legend, one to four plots with their sentences, and the pseudocode."""

import html
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from ssl_core.arrays import Mask
from ssl_core.panes import Code
from ssl_core.runs import ACCURACY

from ..i18n import say, tr
from .axes import axis_margins
from .boxes import cut_bottom, cut_right, cut_top
from .legend import ROW_HEIGHT, Legend
from .look import Look
from .panes.context import PaneContext, draw_pane
from .pens import fill
from .plot import draw_plot
from .shot import Shot
from .type import Align, document, draw_fitted, draw_line, short_name, text_width
from .viewport import Bounds, Viewport

NATURAL_SIZE = QSizeF(960, 540)
"""Type and symbols are sized for this; a slide or a full screen scales them all."""

_MARGIN, _GUTTER = 10, 12
_HEADING, _TITLE, _NOTE = 46, 24, 20
_NARROWEST_CELL = 0.55
"""Width over height, for a comparison's plots in one row."""


@dataclass(frozen=True)
class Heading:
    """A line above everything: the scene's title, or with `urgent` a question or its answer."""

    words: str
    urgent: bool = False


@dataclass(frozen=True, eq=False)
class Stage:
    shots: Sequence[Shot]
    bounds: Bounds
    look: Look
    heading: Heading | None = None
    active: int = 0
    """The shot whose pseudocode is shown."""


def magnification(size: QSizeF) -> float:
    return min(size.width() / NATURAL_SIZE.width(), size.height() / NATURAL_SIZE.height())


def question_height(words: str, width: float, least: float) -> float:
    """A long question takes room from the plot, since the class must read all of it."""
    return min(max(document(html.escape(words), 14, width).size().height() + 4, least), NATURAL_SIZE.height() / 3)


def sentence_of(shot: Shot, rich: bool = False, short_names: bool = False) -> str:
    names = [short_name(name) if short_names else name for name in shot.run.log.class_names] if shot.run else []
    if shot.message is not None:
        return say(shot.message, names, rich)
    return say(shot.run.log.text(shot.frame.index), names, rich) if shot.run and shot.frame else ""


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


def draw_stage(painter: QPainter, size: QSizeF, stage: Stage) -> list[Viewport]:
    """Paint the stage, and tell where each plot went."""
    look, theme = stage.look, stage.look.theme
    free = QRectF(QPointF(), size)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.fillRect(free, QColor(theme.paper))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if stage.heading is not None:
        height = question_height(stage.heading.words, free.width() - 24, _HEADING) if stage.heading.urgent else _HEADING
        _draw_heading(painter, cut_top(free, height), stage.heading, look)
    free = free.marginsRemoved(QMarginsF(_MARGIN / 2, 6, _MARGIN, 4))
    if look.pseudocode and len(stage.shots) == 1:
        side = cut_right(free, round(min(free.width() * 0.36, 340)) + _GUTTER)
        _draw_side(painter, side.adjusted(_GUTTER, 2, 0, -6), stage.shots[0], look)
    plane = stage.shots[0].plane
    indent = axis_margins(plane).left()
    covered = 0
    if look.legend:
        legend = Legend(stage.shots, look, free.width() - indent)
        legend.draw(painter, cut_top(free, legend.height + 4).topLeft() + QPointF(indent, 0))
        covered = ROW_HEIGHT * (look.steady and legend.height > ROW_HEIGHT)
    if plane.note is not None:
        draw_line(painter, cut_top(free, _NOTE).adjusted(indent, -3, 0, 0), say(plane.note), 13, theme.muted)
    disputed = None if look.truth else disputed_points(stage.shots)  # The crosses say more.
    views = []
    for place, box in enumerate(_cells(free.adjusted(0, -covered, 0, 0), len(stage.shots))):
        lost = covered * (box.top() < free.top())
        views.append(_draw_cell(painter, box.adjusted(0, lost, 0, 0), lost, stage, place, disputed))
    return views


def _cells(free: QRectF, count: int) -> list[QRectF]:
    columns = count if count <= 2 or free.width() > _NARROWEST_CELL * count * free.height() else 2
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
            _draw_sentence(painter, cut_bottom(free, 56).adjusted(8 - margins.left(), 0, 0, 0), shot, 19, look)
        if look.score and not look.pseudocode:
            _draw_score(painter, cut_bottom(free, _NOTE), shot, look)
    elif len(stage.shots) > 2 and free.width() > 1.4 * free.height():
        _draw_words_beside(painter, free, stage, place)
    else:
        _draw_words_around(painter, free, stage, place)
    view = Viewport.showing(stage.bounds, free.adjusted(0, -lost, 0, -margins.bottom()), shot.plane.aspect).without_top(
        lost
    )
    draw_plot(painter, shot, view, look, disputed)
    return view


def _draw_words_around(painter: QPainter, free: QRectF, stage: Stage, place: int) -> None:
    """The title above and the rest below. `free` shrinks to what is left for the plot."""
    shot, look = stage.shots[place], stage.look
    title_fits = all(text_width(say(each.title), 15, True) < free.width() for each in stage.shots if each.title)
    _draw_title(painter, cut_top(free, _TITLE if title_fits else 40), stage, place, centered=True)
    if look.caption:
        height = 44 if free.height() < 300 else 62 if free.width() > 400 else 80
        _draw_sentence(painter, cut_bottom(free, height), shot, 16 if free.width() > 400 else 15, look)
    _draw_score(painter, cut_bottom(free, _NOTE), shot, look)


def _draw_words_beside(painter: QPainter, free: QRectF, stage: Stage, place: int) -> None:
    """In a low cell, words above and below would leave the plot no height."""
    shot, look = stage.shots[place], stage.look
    free.setTop(free.top() + 4)
    column = free.adjusted(free.width() - min(free.width() * 0.4, 230), 0, 0, -axis_margins(shot.plane).bottom())
    free.setRight(column.left() - 10)
    _draw_title(painter, cut_top(column, 42), stage, place, centered=False)
    step, accuracy = _progress(shot)
    draw_line(painter, cut_bottom(column, 17), step, 13, look.theme.muted)
    draw_line(painter, cut_bottom(column, _NOTE), accuracy, 15, look.theme.ink, bold=True)
    if look.caption:
        _draw_sentence(painter, column, shot, 15, look, centered=False)


def _draw_title(painter: QPainter, box: QRectF, stage: Stage, place: int, centered: bool) -> None:
    if title := stage.shots[place].title:
        color = stage.look.theme.accent if place == stage.active else stage.look.theme.ink
        draw_fitted(painter, box, f"<b>{say(title, rich=True)}</b>", 15, color, centered)


def _draw_sentence(painter: QPainter, box: QRectF, shot: Shot, size: int, look: Look, centered: bool = True) -> None:
    color = look.theme.alert if shot.failed else look.theme.ink
    draw_fitted(painter, box, sentence_of(shot, rich=True, short_names=True), size, color, centered)


def _progress(shot: Shot) -> tuple[str, str]:
    """The step's number, and the accuracy where the truth is known."""
    if shot.run is None or shot.frame is None or shot.message is not None:
        return "", ""
    step = tr("step {i} / {n}", i=shot.frame.index + 1, n=len(shot.run.log))
    accuracy = shot.frame.metrics.get(ACCURACY)
    if accuracy is None:
        return step, ""
    if (shot.frame.labels < 0).any():
        return step, tr("{share:.0%} right so far", share=accuracy)
    return step, tr("accuracy {share:.1%}", share=accuracy)


def _draw_score(painter: QPainter, box: QRectF, shot: Shot, look: Look) -> None:
    step, accuracy = _progress(shot)
    draw_line(painter, box, accuracy, 15, look.theme.ink, bold=True)
    rest = box.adjusted(text_width(accuracy, 15, True) + 6, 0, 0, 0)
    draw_line(painter, rest, step, 13, look.theme.muted, Align.AlignRight)


def _draw_heading(painter: QPainter, box: QRectF, heading: Heading, look: Look) -> None:
    fill(painter, look.theme.highlight if heading.urgent else look.theme.panel)
    painter.drawRect(box)
    words = html.escape(heading.words)
    draw_fitted(
        painter, box.adjusted(12, 1, -12, -1), words if heading.urgent else f"<b>{words}</b>", 19, look.theme.ink
    )


def _draw_side(painter: QPainter, box: QRectF, shot: Shot, look: Look) -> None:
    if shot.run is None:
        return
    fill(painter, look.theme.panel)
    painter.drawRoundedRect(box, 6, 6)
    guide = shot.run.log.guide
    draw_line(painter, cut_top(box, 34).adjusted(10, 0, -6, 0), tr(guide.title), 17, look.theme.ink, bold=True)
    _draw_score(painter, cut_bottom(box, 28).adjusted(10, 0, -10, 0), shot, look)
    draw_pane(Code(guide.pseudocode, shot.frame.lines if shot.frame else ()), box, PaneContext(painter, look.theme))
