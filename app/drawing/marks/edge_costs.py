"""What a graph's edges cost: the dearer, the wider and redder."""

from collections.abc import Iterator, Sequence

import numpy as np

from ssl_core.algorithms.svm.marks import DEAR_SHARE, EdgeCosts
from ssl_core.text import Text

from ..pens import draw_segments, outline
from ..theme import Theme, mix
from .table import Depth, LegendEntry, Plot, draws, line_swatch

_GRADES = 6
_WIDEST = 9.0
_MOST_DRAWN = 1000


def _legend(marks: Sequence[EdgeCosts], theme: Theme) -> Iterator[LegendEntry]:
    if any(mark.costs.max(initial=0) > DEAR_SHARE * mark.full > 0 for mark in marks):
        yield LegendEntry(Text("costly edges"), line_swatch(theme.alert, 5))


@draws(EdgeCosts, Depth.TIES, legend=_legend)
def draw_edge_costs(plot: Plot, edges: EdgeCosts) -> None:
    dearest = np.argsort(-edges.costs)[:_MOST_DRAWN]
    dearest = dearest[edges.costs[dearest] > DEAR_SHARE * edges.full]
    if not (len(dearest) and edges.full > 0):
        return
    ends, theme = plot.pixels[edges.pairs[dearest]], plot.theme
    grades = np.ceil(np.sqrt(edges.costs[dearest] / edges.full).clip(0, 1) * _GRADES)
    for grade in np.unique(grades):
        share = grade / _GRADES
        outline(plot.painter, mix(theme.paper, theme.alert, 0.4 + 0.6 * share), _WIDEST * share)
        draw_segments(plot.painter, ends[grades == grade])
