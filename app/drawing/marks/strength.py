"""A glow in each point's color, as wide as its hold on that class is strong."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from ssl_core.algorithms.graph.marks import Strength

from ..pens import fill
from ..symbols import SHADES, draw_symbol
from ..theme import Theme, mix
from .table import Depth, LegendEntry, Plot, draws

_TINT = 0.3
_MOST_UNCROWDED = 600
_WIDEST = 3.6
"""In radii of a point, beyond the point itself."""


def _swatch(painter: QPainter, at: QPointF, size: float, theme: Theme) -> None:
    fill(painter, mix(theme.paper, theme.undecided, _TINT))
    painter.drawEllipse(at, 2.4 * (1 + _WIDEST * size), 2.4 * (1 + _WIDEST * size))
    draw_symbol(painter, at, -1, SHADES - 1, 2.4, theme)


def _entries(marks: Sequence[Strength], theme: Theme) -> list[LegendEntry]:
    return [LegendEntry(name, partial(_swatch, size=size, theme=theme), "strength") for size, name in marks[0].key]


@draws(Strength, Depth.BANDS, legend=_entries)
def draw_strength(plot: Plot, strength: Strength) -> None:
    old, slots = plot.before(Strength), plot.shot.point_slots
    sizes = plot.shot.glide(old.sizes, strength.sizes) if old else strength.sizes
    shown = plot.visible & (sizes > 0) & (slots >= 0)
    radii = plot.radius * (1 + _WIDEST * sizes * (1 if plot.visible.sum() <= _MOST_UNCROWDED else 0.4))
    tints = {slot: mix(plot.theme.paper, plot.theme.class_color(slot), _TINT) for slot in set(slots[shown].tolist())}
    # The widest go first, so that they hide no weak neighbor of another class.
    for point in np.flatnonzero(shown)[np.argsort(-sizes[shown], kind="stable")]:
        fill(plot.painter, tints[slots[point]])
        plot.painter.drawEllipse(QPointF(*plot.pixels[point]), radii[point], radii[point])
