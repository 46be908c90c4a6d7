"""Inside FixMatch: each weak copy's prediction against its strong copy's."""

from ssl_core.algorithms.neural import inside as neural
from ssl_core.algorithms.neural.marks import Batch
from ssl_core.inside import Moment
from ssl_core.panes import Pane
from ssl_core.text import Text


def _weak_against_strong(moment: Moment, batch: Batch) -> Pane:
    note = Text("Only the points in the shaded strips pass τ. Training pulls each into its strip's corner.")
    return neural.before_and_after(batch, neural.sure_strips(batch, moment.log.params["threshold"]), note)


VIEWS = neural.views_with(_weak_against_strong)
