"""A point's slack, as a segment to its own margin."""

from collections.abc import Sequence

import numpy as np

from ssl_core.algorithms.svm.tsvm.inside import Slacks
from ssl_core.text import Text

from ..pens import draw_segments, outline
from ..theme import Theme, mix
from .table import Depth, LegendEntry, Plot, draws, line_swatch


def _legend(marks: Sequence[Slacks], theme: Theme) -> list[LegendEntry]:
    return [LegendEntry(Text("slack"), line_swatch(theme.muted, 1.4))] * any(len(mark.points) for mark in marks)


@draws(Slacks, Depth.LINKS, needs="regions", legend=_legend)
def draw_slacks(plot: Plot, slacks: Slacks) -> None:
    frame, ends = plot.shot.frame, slacks.ends.copy()
    assert frame is not None
    if before := plot.before(Slacks):
        _, old, new = np.intersect1d(before.points, slacks.points, return_indices=True)
        ends[new] = plot.shot.glide(before.ends[old], ends[new])
    segments = np.stack([plot.pixels[slacks.points], plot.to_pixels(ends)], axis=1)
    labels = frame.labels[slacks.points]
    for stressed, width, strength in (False, 1.2, 0.5), (True, 3.6, 1):
        for label in np.unique(labels).tolist():
            outline(plot.painter, mix(plot.theme.paper, plot.color(label), strength), width)
            draw_segments(plot.painter, segments[(labels == label) & (slacks.stressed == stressed)])
