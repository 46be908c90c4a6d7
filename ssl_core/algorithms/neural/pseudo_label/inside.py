"""Inside pseudo-labels: only a sure guess costs anything."""

import numpy as np

from ssl_core.algorithms.neural import inside as neural
from ssl_core.algorithms.neural.marks import Batch
from ssl_core.algorithms.neural.network import confident, cross_entropy
from ssl_core.inside import Moment
from ssl_core.panes import Pane
from ssl_core.text import Text


def _sure_costs(moment: Moment, batch: Batch) -> Pane:
    tau = moment.log.params["threshold"]
    note = Text("Only the points in the shaded strips pass τ. Their cost asks them to be surer, right or wrong.")
    highest, strips = -np.log(max(tau, 1 / batch.guesses.shape[1])), neural.sure_strips(batch, tau)
    return neural.costs(batch, lambda p: cross_entropy(p, confident(p, tau))[0], highest, note, strips)


VIEWS = neural.views_with(_sure_costs)
