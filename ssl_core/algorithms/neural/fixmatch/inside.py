"""Inside FixMatch: each weak copy's prediction against its strong copy's."""

from ssl_core.algorithms.neural import inside as neural
from ssl_core.algorithms.neural.marks import Batch
from ssl_core.inside import Moment
from ssl_core.panes import Band, Pane
from ssl_core.text import Text


def _weak_against_strong(moment: Moment, batch: Batch) -> Pane:
    tau = moment.log.params["threshold"]
    ends = [(tau, 1), (0, 1 - tau)] if batch.guesses.shape[1] == 2 else [(tau, 1)]
    strips, note = (
        [Band(low, high, ink="focus") for low, high in ends],
        Text("Only the sure points, in the strips, are pulled to agree."),
    )
    return neural.two_predictions(batch, Text("weak copy"), Text("strong copy"), strips, note)


VIEWS = neural.views_with(_weak_against_strong)
