"""Points that EM shares among the classes, as pies."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from ssl_core.algorithms.generative.marks import WHOLE, Responsibilities
from ssl_core.text import Text

from ..pens import fill, outline
from ..theme import Theme, mix
from .table import Depth, LegendEntry, Plot, draws

_MOST_PIES = 300
_TURN = 360 * 16


def _draw_pie(painter: QPainter, at: QPointF, radius: float, slices: Sequence[tuple[str, float]], theme: Theme) -> None:
    box, start = QRectF(at.x() - radius, at.y() - radius, 2 * radius, 2 * radius), 0.25
    for color, share in slices:
        fill(painter, color)
        painter.drawPie(box, round(start * _TURN), round(share * _TURN))
        start += share
    outline(painter, mix(theme.paper, theme.ink, 0.75), 1)
    painter.drawEllipse(box)


def _entries(marks: Sequence[Responsibilities], theme: Theme) -> Iterator[LegendEntry]:
    slices = [(theme.muted, 0.65), (theme.paper, 0.35)]
    if any((mark.shares.max(axis=1, initial=0) < WHOLE).any() for mark in marks):
        yield LegendEntry(Text("shared by γ"), lambda painter, at: _draw_pie(painter, at, 7, slices, theme))


@draws(Responsibilities, Depth.ON_POINTS, legend=_entries)
def draw_responsibilities(plot: Plot, mark: Responsibilities) -> None:
    """In a crowd, only the most evenly split points."""
    if len(mark.shares) == 0 or plot.look.truth:
        return
    old = plot.before(Responsibilities)
    shares = plot.shot.glide(old.shares if old else None, mark.shares)

    def paint(painter: QPainter) -> None:
        largest = shares.max(axis=1)
        split = np.flatnonzero((largest < WHOLE) & plot.visible & ~plot.shot.given)
        split = split[np.argsort(largest[split])[:_MOST_PIES][::-1]]
        colors = [plot.color(label) for label in range(shares.shape[1])]
        for (x, y), own in zip(plot.pixels[split].tolist(), shares[split].tolist(), strict=True):
            slices = [(color, share) for color, share in zip(colors, own, strict=True) if share > 0.005]
            _draw_pie(painter, QPointF(x, y), plot.radius * 1.35 + 1.5, slices, plot.theme)

    if np.array_equal(shares, mark.shares):
        plot.draw_still("pies", (plot.shot.scene, plot.shot.plane, shares.tobytes()), paint)
    else:
        paint(plot.painter)
