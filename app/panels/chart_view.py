"""One chart, with a cursor at the current step. A click seeks."""

import html
import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QSizePolicy, QVBoxLayout, QWidget

from ssl_core.teaching.run_panes import Series
from ssl_core.text import Text, short_number

from ..drawing.marks.field import learner_style
from ..drawing.theme import Theme, mix
from ..drawing.type import SMALLEST, document, font, text_width, tick_width
from ..i18n import say
from ..styled import styled

_SMALL = 13 / SMALLEST
_TICK_ROOM, _VALUE_ROOM, _LOWEST_PLOT, _NARROWEST_AXIS = 15, 56, 116, 46


class _ShortAxis(pg.AxisItem):
    is_share = False

    def make_room(self, low: float, high: float) -> None:
        """pyqtgraph leaves out a label that is wider than the axis."""
        ((spacing, values),) = self.tickValues(low, high, max(self.height(), 10 * _TICK_ROOM))
        widest = max((tick_width(label) for label in self.tickStrings(values, 1, spacing)), default=0)
        self.setWidth(max(_NARROWEST_AXIS, widest + 10))

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        """As many round values as have room for their labels."""
        rough = (high - low) * _TICK_ROOM / max(pixels, 1) or 1
        spacing = next(step for m in (1, 2, 5, 10) if (step := m * 10 ** math.floor(math.log10(rough))) >= rough)
        return [(spacing, [n * spacing for n in range(math.ceil(low / spacing), math.floor(high / spacing) + 1)])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.is_share:
            return [f"{100 * value:.3g}%" for value in values]
        short = [short_number(value) for value in values]
        return short if len(set(short)) == len(short) else [f"{value:.6g}" for value in values]


class ChartView(QWidget):
    clicked = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        of_learners = [learner_style(place, theme)[0] for place in range(4)]  # Those of the learners' boundaries.
        self._palette = of_learners + [theme.classes[slot] for slot in (0, 2, 1, 4)]
        self._colors: list[str] = []
        self._title, self._is_share = "", False
        self.curves: Sequence[Series] = ()
        self.heading = styled(QLabel(textFormat=Qt.TextFormat.RichText), "small")
        self.heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._axis = _ShortAxis("left")
        self.plot = pg.PlotWidget(background=theme.paper, axisItems={"left": self._axis}, enableMenu=False)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMinimumHeight(_LOWEST_PLOT)
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for side in ("left", "bottom"):
            axis = self.plot.getAxis(side)
            axis.setPen(theme.rule)
            axis.setTextPen(theme.muted)
            axis.setStyle(tickFont=font(12), maxTickLevel=1, maxTextLevel=1, hideOverlappingLabels=False)
        self.plot.hideAxis("bottom")
        self.plot.getPlotItem().layout.setContentsMargins(0, 6, 4, 6)
        self.cursor_line = pg.InfiniteLine(pen=pg.mkPen(theme.muted, width=2))
        self.plot.addItem(self.cursor_line, ignoreBounds=True)
        self._lines: list[pg.PlotDataItem] = []
        self._ends = pg.ScatterPlotItem(size=7, pen=None)  # A value that comes only at the end has no line.
        self.plot.addItem(self._ends)
        self.stages = pg.BarGraphItem(
            x0=[], x1=[], y0=0, y1=1, pen=pg.mkPen(None), brush=mix(theme.paper, theme.muted, 0.12)
        )
        self.stages.setZValue(-1)
        self.plot.addItem(self.stages, ignoreBounds=True)
        self.plot.scene().sigMouseClicked.connect(self._clicked)
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 2, 4, 0)
        column.setSpacing(0)
        column.addWidget(self.heading)
        column.addWidget(self.plot, 1)

    def show_curves(self, title: str, curves: Sequence[Series], length: int, is_share: bool) -> None:
        self._title, self.curves, self._is_share = title, curves, is_share
        self._axis.is_share = is_share
        while len(self._lines) < len(curves):
            self._add_line()
        for line, curve in zip(self._lines, [*curves, *[Series(Text(""), (), ())] * len(self._lines)], strict=False):
            # A value holds until the next one replaces it.
            steps = np.repeat([*curve.steps, length - 1], 2)[1:-1] + 1
            line.setData(steps, np.repeat(curve.values, 2), connect="finite", antialias=len(steps) < 1000)
        values = [value for curve in curves for value in curve.values if math.isfinite(value)] or [0]
        low, high = min(values), max(values)
        room = (high - low) * 0.1 or abs(high) * 0.1 or 0.1
        self.plot.setYRange(low - room, high + room, padding=0)
        self._axis.make_room(low - room, high + room)
        self._ends.setData(
            [length] * len(curves), [curve.values[-1] for curve in curves], brush=self._colors[: len(curves)]
        )
        self.plot.setXRange(1, max(length, 2), padding=0.02)

    def shade(self, stretches: Sequence[tuple[int, int]]) -> None:
        (starts, ends), (low, high) = np.reshape(stretches, (-1, 2)).T, self.plot.viewRange()[1]
        self.stages.setOpts(x0=starts, x1=ends, y0=low, y1=high)

    def _add_line(self) -> None:
        self._colors.append(self._palette[len(self._lines) % len(self._palette)])
        self._lines.append(self.plot.plot(pen=pg.mkPen(self._colors[-1], width=2), antialias=True))
        self._lines[0].setZValue(1)

    def show_step(self, index: int) -> None:
        self.cursor_line.setValue(index + 1)
        parts = []
        for curve, color in zip(self.curves, self._colors, strict=False):
            place = bisect_right(curve.steps, index) - 1
            value = "–" if place < 0 else self._number(curve.values[place])
            name = f"{say(curve.name, rich=True)}&nbsp;" if len(self.curves) > 1 else ""
            parts.append(f'<nobr style="color: {color}">{name}<b>{value}</b></nobr>')
        legend = "".join(gap + part for gap, part in zip(self._gaps(), parts, strict=True))
        self.heading.setText(f"<b>{html.escape(self._title)}</b>{legend}")

    def _gaps(self) -> list[str]:
        """A space or a line break before each curve's name. The values play no part, so the chart keeps its height."""
        named = len(self.curves) > 1
        widths = [
            (document(say(curve.name, rich=True), SMALLEST).idealWidth() * _SMALL + _VALUE_ROOM) * named
            for curve in self.curves
        ]
        room, used, gaps = self.heading.width(), text_width(self._title, SMALLEST, True) * _SMALL, []
        if used + sum(widths) > room:
            used = math.inf  # The title then has a line of its own.
        for width in widths:
            fits = used + width <= room
            gaps.append("&nbsp; " if fits else "<br>")
            used = used + width if fits else width
        return gaps

    def _number(self, value: float) -> str:
        return f"{value:.1%}" if self._is_share else short_number(value)

    def _clicked(self, event: Any) -> None:
        self.clicked.emit(round(self.plot.getViewBox().mapSceneToView(event.scenePos()).x()) - 1)
