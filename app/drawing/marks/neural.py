"""What the unlabeled term of a network looks at: noisy copies, worst shifts, and doubt."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from ssl_core.algorithms.neural.entropy_minimization.marks import Doubts
from ssl_core.algorithms.neural.marks import Copies, Unsure
from ssl_core.algorithms.neural.vat.marks import Shifts
from ssl_core.arrays import Floats
from ssl_core.steps import UNDECIDED
from ssl_core.text import Text

from ..pens import draw_segments, fill, outline
from ..symbols import SHADES, Symbols, draw_symbol, draw_symbols
from ..theme import Theme, mix
from .points import draw_given
from .table import Depth, LegendEntry, Plot, draws, line_swatch

_LEAST_PULL, _LEAST_DOUBT = 0.1, 0.02
_MOST_PULLS = 3
"""More lines than this would hide each other."""
_COPY_RADIUS = 2.0


def _draw_weak_copy(painter: QPainter, at: QPointF, theme: Theme) -> None:
    fill(painter, theme.ink)
    painter.drawRect(QRectF(at.x() - 3.5, at.y() - 3.5, 7, 7))


def _copy_entry(marks: Sequence[Copies], theme: Theme) -> list[LegendEntry]:
    dot = partial(draw_symbol, slot=UNDECIDED, look=SHADES - 1, radius=2.6, theme=theme)
    drawn = [copies for copies in marks if len(copies.points)]
    return [LegendEntry(Text("strong copy") if each.is_first_weak else Text("noisy copy"), dot) for each in drawn[:1]]


def _pull_entries(marks: Sequence[Copies], theme: Theme) -> list[LegendEntry]:
    pulling = [copies for copies in marks if (copies.pulls > _LEAST_PULL).any()]
    pull = LegendEntry(Text("worst pairs"), line_swatch(theme.focus, 3.5))
    weak = LegendEntry(Text("weak copy"), partial(_draw_weak_copy, theme=theme))
    return [weak] * any(copies.is_first_weak for copies in pulling) + [pull] * bool(pulling)


def _copy_symbols(plot: Plot, places: Floats, labels: np.ndarray) -> Symbols:
    pixels = plot.to_pixels(places.reshape(labels.size, places.shape[-1]))
    return Symbols(pixels, plot.shot.slots(labels.ravel()), np.full(labels.size, SHADES - 1))


@draws(Copies, Depth.GRAPH, needs="places", fades_in=True, legend=_copy_entry)
def draw_copies(plot: Plot, copies: Copies) -> None:
    """A weak copy would only speckle its own point, so it is drawn for the worst pairs alone."""
    first = int(copies.is_first_weak)
    symbols = _copy_symbols(plot, copies.places[:, first:], copies.labels[:, first:])
    draw_symbols(plot.painter, symbols, min(_COPY_RADIUS, plot.radius), plot.theme, 0.7)


@draws(Copies, Depth.MODEL, needs="places", fades_in=True, legend=_pull_entries)
def draw_pulls(plot: Plot, copies: Copies) -> None:
    """The pairs that disagree most: a line from one copy through its point to the other, as thick as the pull."""
    rows = np.argsort(-copies.pulls)[:_MOST_PULLS]
    rows = rows[copies.pulls[rows] > _LEAST_PULL]
    symbols = _copy_symbols(plot, copies.places[rows], copies.labels[rows])
    for row, pair in zip(rows, symbols.pixels.reshape(-1, 2, 2), strict=True):
        point = plot.pixels[copies.points[row]]
        if plot.shows("worst pairs"):
            outline(plot.painter, plot.theme.focus, 2 + 1.5 * float(copies.pulls[row]))
            draw_segments(plot.painter, np.array([(pair[0], point), (point, pair[1])]))
            fill(plot.painter, plot.theme.focus)
            plot.painter.drawEllipse(QPointF(*point), 2.6, 2.6)
        if copies.is_first_weak and plot.shows("weak copy"):
            _draw_weak_copy(plot.painter, QPointF(*pair[0]), plot.theme)
    if copies.is_first_weak:
        symbols = _copy_symbols(plot, copies.places[rows, 1:], copies.labels[rows, 1:])
    draw_symbols(plot.painter, symbols, max(plot.radius, 4), plot.theme)


def _draw_hollow(painter: QPainter, at: QPointF, radius: float, theme: Theme) -> None:
    outline(painter, theme.muted, 1.3)
    painter.setBrush(QColor(theme.paper))
    painter.drawEllipse(at, radius, radius)


def _unsure_entry(marks: Sequence[Unsure], theme: Theme) -> list[LegendEntry]:
    return [LegendEntry(Text("below τ"), partial(_draw_hollow, radius=5.5, theme=theme))] * any(
        len(mark.points) for mark in marks
    )


@draws(Unsure, Depth.ON_POINTS, fades_in=True, legend=_unsure_entry)
def draw_unsure(plot: Plot, unsure: Unsure) -> None:
    """They turn hollow, so that only the points that pass keep their color."""
    for place in plot.pixels[unsure.points[plot.visible[unsure.points]]]:
        _draw_hollow(plot.painter, QPointF(*place), 1.25 * plot.radius, plot.theme)
    draw_given(plot)  # The hollow points would cover them.


def _arrows(starts: Floats, ends: Floats, head: float) -> Floats:
    """Three segments for each: the shaft, and the two sides of the head."""
    lengths = np.maximum(np.hypot(*(ends - starts).T), 1e-9)[:, None]
    back = (starts - ends) / lengths * np.minimum(head, lengths / 2)
    side = back[:, ::-1] * (0.5, -0.5)
    return np.concatenate([np.stack([tail, ends], axis=1) for tail in (starts, ends + back + side, ends + back - side)])


def _arrow_swatch(painter: QPainter, at: QPointF, theme: Theme) -> None:
    outline(painter, theme.focus, 2.2)
    draw_segments(painter, _arrows(np.array([(at.x() - 10, at.y())]), np.array([(at.x() + 10, at.y())]), 7))


def _shift_entry(marks: Sequence[Shifts], theme: Theme) -> list[LegendEntry]:
    return [LegendEntry(Text("worst shift"), partial(_arrow_swatch, theme=theme))] * any(
        len(mark.points) for mark in marks
    )


@draws(Shifts, Depth.TIES, needs="places", fades_in=True, legend=_shift_entry)
def draw_shifts(plot: Plot, shifts: Shifts) -> None:
    starts, ends, pulling = plot.pixels[shifts.points], plot.to_pixels(shifts.ends), shifts.pulls > _LEAST_PULL
    outline(plot.painter, mix(plot.theme.paper, plot.theme.muted, 0.5), 1)
    draw_segments(plot.painter, _arrows(starts[~pulling], ends[~pulling], 5))
    outline(plot.painter, plot.theme.focus, 2.2)
    draw_segments(plot.painter, _arrows(starts[pulling], ends[pulling], 8))


def _draw_halo(painter: QPainter, at: QPointF, radius: float, theme: Theme) -> None:
    fill(painter, mix(theme.paper, theme.focus, 0.3))  # Opaque, or a crowd of halos would bury the points.
    painter.drawEllipse(at, radius, radius)


def _doubt_entry(marks: Sequence[Doubts], theme: Theme) -> list[LegendEntry]:
    has_doubts = any((mark.shares > _LEAST_DOUBT).any() for mark in marks)
    return [LegendEntry(Text("doubt"), partial(_draw_halo, radius=9, theme=theme))] * has_doubts


@draws(Doubts, Depth.GLOW, fades_in=True, legend=_doubt_entry)
def draw_doubts(plot: Plot, doubts: Doubts) -> None:
    """A halo's area, outside its point, is in proportion to the entropy."""
    for point, share in zip(doubts.points, doubts.shares, strict=True):
        if share > _LEAST_DOUBT:
            _draw_halo(
                plot.painter, QPointF(*plot.pixels[point]), plot.radius * float(1 + 12 * share) ** 0.5, plot.theme
            )
