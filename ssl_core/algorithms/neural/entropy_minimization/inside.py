"""Inside entropy minimization: the points on the hill of the entropy."""

import numpy as np

from ssl_core.algorithms.neural import inside as neural
from ssl_core.algorithms.neural.marks import Batch
from ssl_core.algorithms.neural.network import entropy
from ssl_core.inside import Moment
from ssl_core.panes import Pane
from ssl_core.text import Text


def _entropies(moment: Moment, batch: Batch) -> Pane:
    note = Text("Training rolls each point down the hill, on whichever side it already is.")
    return neural.costs(batch, lambda p: entropy(p, p)[0], np.log(batch.guesses.shape[1]), note)


VIEWS = neural.views_with(_entropies)
