"""Where everything on a stage goes. The plots keep their share of it, and a pane that has no room gives way."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QMarginsF, QRectF, QSizeF

from ssl_core.panes import Group
from ssl_core.text import Text

from .axes import axis_margins
from .boxes import cut_bottom, cut_left, cut_right, cut_top
from .captions import LINE_HEIGHT, Heading, note_height, question_height
from .choices import Grid, grid_of
from .legend import ROW_HEIGHT, Legend
from .look import Look
from .shot import Shot
from .shot_panes import formula_of
from .viewport import Bounds

PLOT_SHARE = 0.4
"""Of the stage's area, for the plots with their axes."""
MOST_SHOTS_WITH_PANES = 2
"""With more plots there is no room for an inside view or a formula beside each."""
PANE_TITLES = {
    "inside": Text("Inside view"),
    "why": Text("Why?"),
    "formula": Text("Objective and formula"),
    "pseudocode": Text("Pseudocode"),
    "charts": Text("Charts"),
}
OBJECTIVE_HEIGHT, FORMULA_HEIGHT = 86, 52

_MARGINS, _SLIDE_MARGINS = QMarginsF(5, 6, 10, 4), QMarginsF(40, 24, 40, 24)
_GUTTER, _HEADING, _TITLE, _SENTENCE = 12, 42, 22, 52
_QUESTION_UNDER_SLIDE = 72
_CHOICES_MARGINS = QMarginsF(12, 6, 12, 0)
_MOST_ROOM_KEPT = 84
"""For choices above a plot, at the steps that ask nothing. Taller ones move the plot when they come."""
_LOWEST_PLOT, _LOWEST_COVERED = 140, 250
_SLIDE_SHARES = (0.4, 0.37, 0.34, 0.31)
_NARROWEST_CELL = 0.45
"""Width over height, for a comparison's plots in one row."""
_UPRIGHT_PLOT, _UPRIGHT_PLOT_OVER_INSIDE, _UPRIGHT_COMPARED_PLOT = (230, 285), (190, 230), (190, 215)
"""A plot's least and greatest height in an upright stage. A phone shrinks a taller stage, and its letters with it."""


class _Needs(NamedTuple):
    narrowest: float
    widest: float
    lowest: float
    upright: float
    """Its height beneath an upright plot."""
    growth: float
    """Its share of a column's spare height."""


_NEEDS = {  # The last gives way first.
    "inside": _Needs(270, 640, 255, 360, 6),
    "why": _Needs(240, 340, 140, 230, 3),
    "formula": _Needs(270, 440, FORMULA_HEIGHT, FORMULA_HEIGHT, 0.1),
    "pseudocode": _Needs(240, 370, 140, 400, 5),
    "charts": _Needs(220, 340, 115, 280, 2),
}
_TOP_TO_BOTTOM = ("inside", "pseudocode", "formula", "charts", "why")
_NEIGHBORS_HEIGHT, _LOWEST_COMPARED_INSIDE = 120, 170


@dataclass
class Cell:
    """One shot's boxes. An empty box is not drawn."""

    plot: QRectF
    """With its axes."""
    title: QRectF = field(default_factory=QRectF)
    score: QRectF = field(default_factory=QRectF)
    sentence: QRectF = field(default_factory=QRectF)


class PlacedPane(NamedTuple):
    name: str
    shot: int
    box: QRectF


@dataclass
class Layout:
    heading: QRectF = field(default_factory=QRectF)
    title: QRectF = field(default_factory=QRectF)
    """Above a slide alone, whose heading is a question beneath it."""
    choices: QRectF = field(default_factory=QRectF)
    grid: Grid | None = None
    slide: QRectF = field(default_factory=QRectF)
    legend: QRectF = field(default_factory=QRectF)
    note: QRectF = field(default_factory=QRectF)
    cells: list[Cell] = field(default_factory=list)
    panes: list[PlacedPane] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """The panes that were asked for, and have no room."""

    @property
    def plot_area(self) -> float:
        return sum(max(cell.plot.width(), 0) * max(cell.plot.height(), 0) for cell in self.cells)


def lay_out(
    size: QSizeF, shots: Sequence[Shot], look: Look, legend: Legend, heading: Heading | None, has_slide: bool
) -> Layout:
    """Rather than lose a pane for the whole run, the plot moves when a question's choices come."""
    layout = _laid_out(size, shots, look, legend, heading, has_slide)
    if layout.left_out and heading is not None and heading.room_for:
        tighter = _laid_out(size, shots, look, legend, replace(heading, room_for=()), has_slide)
        return min(layout, tighter, key=lambda each: len(each.left_out))
    return layout


def _laid_out(
    size: QSizeF, shots: Sequence[Shot], look: Look, legend: Legend, heading: Heading | None, has_slide: bool
) -> Layout:
    frame, free = Layout(), QRectF(0, 0, size.width(), size.height())
    if heading is not None and heading.urgent and not shots:
        return slide_with_question(free, heading, has_slide, _HEADING * bool(heading.title))
    if heading is not None:
        height = question_height(heading.words, free.width() - 24, _HEADING) if heading.urgent else _HEADING
        frame.heading = cut_top(free, height)
        if shots and not has_slide:
            frame.choices, frame.grid = cut_choices_above_plots(free, heading)
    if not shots:
        return replace(frame, slide=free - _SLIDE_MARGINS)
    least = PLOT_SHARE * size.width() * size.height()
    shares = _SLIDE_SHARES if has_slide else (0,)
    # Only a long question, or many plots, take so much room that the sentences must go.
    for caption, share in product((look.caption, False), shares):
        rest = QRectF(free)
        frame.slide = cut_left(rest, round(rest.width() * share)).adjusted(20, 14, -8, -12)
        rest -= _MARGINS
        indent = QMarginsF(axis_margins(shots[0].plane).left(), 0, 0, 0)
        if look.legend:
            frame.legend = cut_top(rest, legend.height(rest.width() - indent.left()) + 3) - indent
        frame.note = cut_top(rest, note_height(shots, rest.width() - indent.left())) - indent
        planner = _Planner(frame, rest, shots, replace(look, caption=caption), least)
        if look.upright:
            return planner.upright()
        if (layout := planner.plain()).plot_area >= least and layout.cells[0].plot.height() >= _LOWEST_PLOT:
            break
    for name in _asked(look):
        more = [*dict.fromkeys(pane.name for pane in layout.panes), name]
        if _suits(name, shots) and (wider := planner.with_panes(more)) and wider.plot_area >= least:
            layout = wider
    if has_slide and heading is not None and heading.choices:
        layout.choices, layout.grid = cut_choices_above_slide(layout.slide, heading.choices.words)
    shown = {pane.name for pane in layout.panes}
    return replace(layout, left_out=[name for name in _asked(look) if name not in shown])


def slide_with_question(stage: QRectF, heading: Heading, has_slide: bool, title_height: float) -> Layout:
    """They stand in the order in which they are read: the title, the slide, the question and its choices."""
    layout, free = Layout(), QRectF(stage)
    layout.title = cut_top(free, title_height)
    asking = question_height(heading.words, free.width() - 24, _QUESTION_UNDER_SLIDE * (1 if has_slide else 1.5))
    margins, room = QMarginsF(40, 14, 40, 18), free.height() - asking - 32
    if heading.choices:
        largest, wanted, most = (22, 0.35 * room, 0.6 * room) if has_slide else (28, room, room)
        layout.grid = grid_of(heading.choices.words, free.width() - 80, largest, wanted, most)
    below = layout.grid.height + 32 if layout.grid else 0
    if has_slide:
        layout.slide = cut_top(free, free.height() - asking - below) - QMarginsF(40, 24, 40, 12)
    else:
        cut_top(free, (free.height() - asking - below) / 3)
    layout.heading = cut_top(free, asking)
    layout.choices = cut_top(free, below) - margins
    return layout


def cut_choices_above_plots(free: QRectF, heading: Heading) -> tuple[QRectF, Grid | None]:
    width, most = (free - _CHOICES_MARGINS).width(), 0.3 * free.height()
    grid = grid_of(heading.choices.words, width, 20, 40, most) if heading.choices else None
    others = (grid_of(words, width, 20, 40, most).height for words in heading.room_for)
    height = max([grid.height if grid else 0, *(height for height in others if height <= _MOST_ROOM_KEPT)])
    return cut_top(free, height + _CHOICES_MARGINS.top() * bool(height)) - _CHOICES_MARGINS, grid


def cut_choices_above_slide(slide: QRectF, words: tuple[str, ...]) -> tuple[QRectF, Grid]:
    """They take their room from the slide, so that the plot beside it stands still."""
    grid = grid_of(words, slide.width(), 20, 0.36 * slide.height(), 0.8 * slide.height())
    return cut_top(slide, grid.height + _GUTTER).adjusted(0, 0, 0, -_GUTTER), grid


def upright_height(shots: Sequence[Shot], bounds: Bounds, look: Look, legend: Legend, width: int) -> int:
    """What an upright stage needs for its legend, plots and panes. A heading or a slide needs more."""
    plane, tall = shots[0].plane, 10_000
    margins, cells = axis_margins(plane), lay_out(QSizeF(width, tall), shots, look, legend, None, False).cells
    plot = (cells[0].plot.width() - margins.left()) * bounds.height / (bounds.width * plane.aspect or 1e-300)
    alone = _UPRIGHT_PLOT if look.inside is None else _UPRIGHT_PLOT_OVER_INSIDE
    plot = np.clip(plot, *(alone if len(shots) == 1 else _UPRIGHT_COMPARED_PLOT))
    return round(tall + sum(plot + margins.bottom() - cell.plot.height() for cell in cells))


def covered_by_legend(layout: Layout, cell: Cell, look: Look) -> int:
    """While editing, a second row of the legend covers the top of the plots beneath it, and moves no point."""
    is_first_row = cell.plot.top() == layout.cells[0].plot.top()
    has_margin = cell.plot.height() >= _LOWEST_COVERED
    return ROW_HEIGHT * (look.steady and is_first_row and has_margin and layout.legend.height() >= 2 * ROW_HEIGHT)


def _asked(look: Look) -> list[str]:
    names = {name.partition(":")[0] for name in look.panes}
    return [name for name in _NEEDS if name in names]


def _suits(name: str, shots: Sequence[Shot]) -> bool:
    most = {"pseudocode": 1, "inside": MOST_SHOTS_WITH_PANES, "formula": MOST_SHOTS_WITH_PANES}
    return len(shots) <= most.get(name, len(shots))


@dataclass
class _Planner:
    """Ways to divide the room `free` that the heading, the slide and the legend leave."""

    frame: Layout
    free: QRectF
    shots: Sequence[Shot]
    look: Look
    least_area: float

    def plain(self) -> Layout:
        return replace(self.frame, cells=self._cells(QRectF(self.free)))

    def with_panes(self, names: Sequence[str]) -> Layout | None:
        """None if they do not fit."""
        if list(names) == ["formula"]:
            return self._with_formulas_beneath()
        if len(self.shots) == 1:
            return self._with_column(names)
        return self._with_rows(names) if {"inside", "formula"} & set(names) else self._with_shared_column(names)

    def upright(self) -> Layout:
        """The page scrolls, so every pane has room."""
        free, names = QRectF(self.free), [name for name in _asked(self.look) if _suits(name, self.shots)]
        own = [name for name in names if name in ("inside", "formula")]
        shared = self._slots([name for name in names if name not in own])
        panes = [self._cut_upright(free, *slot) for slot in reversed(shared)]
        height, cells = free.height() / len(self.shots), list[Cell]()
        for place in range(len(self.shots)):
            cells.append(cell := self._cell(cut_top(free, height)))
            panes += [self._cut_upright(cell.plot, name, place) for name in reversed(own)]
        return replace(self.frame, cells=cells, panes=panes)

    def _cut_upright(self, free: QRectF, name: str, place: int) -> PlacedPane:
        height = self._needs(name, place).upright
        return PlacedPane(name, place, cut_bottom(free, height + 6).adjusted(4, 6, 0, 0))

    def _needs(self, name: str, place: int) -> _Needs:
        needs, shot = _NEEDS[name], self.shots[place]
        if name == "formula" and isinstance(formula_of(shot, self.look), Group):
            return needs._replace(lowest=OBJECTIVE_HEIGHT, upright=OBJECTIVE_HEIGHT + FORMULA_HEIGHT)
        if name == "inside" and len(self.shots) > 1:
            return needs._replace(lowest=_LOWEST_COMPARED_INSIDE)
        if name == "why" and shot.scene.has_pictures:
            return needs._replace(lowest=needs.lowest + _NEIGHBORS_HEIGHT, upright=needs.upright + 200)
        return needs

    def _slots(self, names: Sequence[str]) -> list[tuple[str, int]]:
        """Each shot has its own "Why?"."""
        ordered = sorted(names, key=_TOP_TO_BOTTOM.index)
        return [(name, place) for name in ordered for place in range(len(self.shots) if name == "why" else 1)]

    def _cells(self, free: QRectF) -> list[Cell]:
        count = len(self.shots)
        columns = count if count <= 2 or free.width() > _NARROWEST_CELL * count * free.height() else 2
        width, height = (free.width() + 4) / columns, free.height() / -(-count // columns)
        corners = [(place % columns * width, place // columns * height) for place in range(count)]
        return [self._cell(QRectF(free.left() + x, free.top() + y, width - 4, height)) for x, y in corners]

    def _cell(self, free: QRectF) -> Cell:
        cell, look, width = Cell(free), self.look, free.width()
        indent = QMarginsF(axis_margins(self.shots[0].plane).left(), 0, 0, 0)
        if len(self.shots) == 1:
            cell.sentence = cut_bottom(free, look.caption * (_SENTENCE if width > 560 else _SENTENCE + 14))
            cell.score = cut_bottom(free, look.score * LINE_HEIGHT) - indent
        else:
            cell.title = cut_top(free, _TITLE if width > 330 or free.height() < 250 else 2 * _TITLE) - indent
            lines = 2 if free.height() < 250 else 3 if width > 380 else 5
            cell.sentence = cut_bottom(free, look.caption * (lines * LINE_HEIGHT + 4)).adjusted(8, 0, 0, 0)
            cell.score = cut_bottom(free, LINE_HEIGHT) - indent
        return cell

    def _with_formulas_beneath(self) -> Layout:
        layout = replace(self.plain(), panes=[])
        for place, cell in enumerate(layout.cells):
            needs = self._needs("formula", place)
            height = needs.lowest if cell.plot.width() > 760 else needs.upright
            layout.panes.append(PlacedPane("formula", place, cut_bottom(cell.plot, height + 4).adjusted(4, 4, 0, 0)))
        return layout

    def _with_column(self, names: Sequence[str]) -> Layout | None:
        """Code is long, so it gets the whole height, unless the sentence needs the whole width."""
        free, cell = QRectF(self.free), Cell(QRectF())
        is_tall = "pseudocode" in names and "inside" not in names and free.width() > 880
        sentence = self._cell(QRectF(free)).sentence.height()
        if not is_tall:
            cell.sentence = cut_bottom(free, sentence)
        column = self._cut_column(free, names, free.height() - sentence * is_tall, self.least_area)
        if is_tall:
            cell.sentence = cut_bottom(free, sentence)
        cell.plot, cell.score = free, cut_bottom(column, LINE_HEIGHT * self.look.score)
        panes = self._stack(column, self._slots(names))
        return replace(self.frame, cells=[cell], panes=panes) if panes else None

    def _with_shared_column(self, names: Sequence[str]) -> Layout | None:
        free = QRectF(self.free)
        column = self._cut_column(free, names, self.plain().plot_area / free.width(), self.least_area)
        panes = self._stack(column, self._slots(names))
        return replace(self.frame, cells=self._cells(free), panes=panes) if panes else None

    def _with_rows(self, names: Sequence[str]) -> Layout | None:
        """Each plot of a comparison has a row, with its own panes beside it."""
        if "charts" in names:
            return None
        layout, free = replace(self.frame, cells=[], panes=[]), QRectF(self.free)
        for place in range(len(self.shots)):
            row = cut_top(free, self.free.height() / len(self.shots))
            sentence = cut_bottom(row, self.look.caption * (LINE_HEIGHT + 2))
            column = self._cut_column(row, names, row.height() - _TITLE, self.least_area / len(self.shots))
            title = cut_top(row, _TITLE)
            layout.cells.append(Cell(row, title, cut_right(title, min(title.width() / 2, 270)), sentence))
            if not (panes := self._stack(column, [(name, place) for name in _TOP_TO_BOTTOM if name in names])):
                return None
            layout.panes += panes
        return layout

    def _cut_column(self, free: QRectF, names: Sequence[str], plot_height: float, plot_area: float) -> QRectF:
        """As wide as leaves the plot its area even within its axes, but no narrower than the panes need."""
        margins, needs = axis_margins(self.shots[0].plane), [_NEEDS[name] for name in names]
        spare = free.width() - _GUTTER - margins.left() - plot_area / max(plot_height - margins.bottom(), 1) - 2
        width = max(min(spare, max(each.widest for each in needs)), *(each.narrowest for each in needs))
        return cut_right(free, int(width) + _GUTTER).adjusted(_GUTTER, 0, 0, 0)

    def _stack(self, column: QRectF, slots: Sequence[tuple[str, int]]) -> list[PlacedPane]:
        """Empty if the column is too low. A step's formula gets its room before any pane grows."""
        needs = [self._needs(*slot) for slot in slots]
        room = column.height() - _GUTTER / 2 * (len(slots) - 1)
        full = [
            each.upright if name == "formula" else each.lowest for (name, _), each in zip(slots, needs, strict=True)
        ]
        heights = full if sum(full) <= room else [each.lowest for each in needs]
        if (spare := room - sum(heights)) < 0:
            return []
        unit, panes = spare / sum(each.growth for each in needs), []
        for slot, height, each in zip(slots, heights, needs, strict=True):
            panes.append(PlacedPane(*slot, cut_top(column, height + unit * each.growth)))
            cut_top(column, _GUTTER / 2)
        return panes
