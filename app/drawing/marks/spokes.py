"""Lines from points to means, each in the color of its mean."""

from collections.abc import Sequence

import numpy as np

from ssl_core.algorithms.clustering.marks import Spokes
from ssl_core.text import Text

from ..pens import draw_segments, outline
from ..theme import Theme, mix
from .model import center_pixels
from .table import Depth, LegendEntry, Plot, draws, line_swatch

_FEW = 40


def _entry(marks: Sequence[Spokes], theme: Theme) -> list[LegendEntry]:
    return [LegendEntry(Text("distance"), line_swatch(theme.undecided, 1.8))] * any(len(mark.points) for mark in marks)


@draws(Spokes, Depth.GRAPH, needs="places", legend=_entry)
def draw_spokes(plot: Plot, spokes: Spokes) -> None:
    assert plot.shot.frame is not None
    centers = plot.shot.frame.centers
    ends = np.stack([plot.pixels[spokes.points], center_pixels(plot, centers)[spokes.centers]], axis=1)
    strength, width = (0.85, 1.8) if len(ends) <= _FEW else (0.5, 1)
    for center in np.unique(spokes.centers):
        outline(plot.painter, mix(plot.theme.paper, plot.color(centers.classes[center]), strength), width)
        draw_segments(plot.painter, ends[spokes.centers == center])
